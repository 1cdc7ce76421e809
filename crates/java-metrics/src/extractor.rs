//! What to measure, and the run.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use java_model::{Jdk, Model, Sources};
use rayon::prelude::*;
use sbst_traits::{Observer, Progress};

use crate::facts::{self, FileFacts};
use crate::flow::Shapes;
use crate::modules::{self, Part};
use crate::{Error, Group, Metrics};

/// The code of so many files is freed at a time, so that memory grows only with the declarations.
const BATCH: usize = 512;

/// Measures all groups for the `.java` files under some folders, with the installed JDK.
pub fn measure(roots: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<Metrics, Error> {
    Extractor::new().roots(roots).run()
}

/// The sources and the groups to measure.
#[derive(Clone)]
pub struct Extractor<'a> {
    sources: Sources,
    groups: Vec<Group>,
    observer: &'a dyn Observer,
}

impl Default for Extractor<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Extractor<'a> {
    /// All groups, the installed JDK, and no sources yet.
    pub fn new() -> Self {
        Self::of(Sources { jdk: Jdk::find(), ..Sources::default() })
    }

    /// All groups, for sources with a class path, an encoding or a JDK of their own.
    pub fn of(sources: Sources) -> Self {
        Self { sources, groups: Group::ALL.into(), observer: &() }
    }

    /// Adds folders to search for `.java` files, or such files.
    pub fn roots(mut self, roots: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.sources.roots.extend(roots.into_iter().map(Into::into));
        self
    }

    /// Adds a file from memory.
    pub fn text(mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        self.sources.texts.push((path.into(), text.into()));
        self
    }

    /// Measures only these groups. Their columns keep the order of [`Group::ALL`].
    pub fn groups(mut self, groups: impl IntoIterator<Item = Group>) -> Self {
        self.groups = groups.into_iter().collect();
        self.groups.sort_unstable();
        self.groups.dedup();
        self
    }

    /// Reports each file to `observer`, and ends with [`Error::Cancelled`] when it says so.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Measures on all of rayon's threads.
    pub fn run(self) -> Result<Metrics, Error> {
        let Self { sources, groups, observer } = self;
        if groups.is_empty() {
            return Err(Error::NoGroups);
        }
        let model = Model::load(sources.clone())?;
        if model.files().len() == 0 {
            return Err(Error::NoSources);
        }
        let total = model.files().len() + model.shadowed_files().len();
        let run = Run { groups, observer, shapes: Shapes::default(), done: 0.into(), total };
        let parts = modules::parts(&model, &sources);
        let Some((first, others)) = parts.split_first() else {
            return run.measure(model, |_| true);
        };
        let measure = |part: &Part| {
            let model = Model::load(Sources { roots: part.roots(), ..sources.clone() })?;
            let mut metrics = run.measure(model, |path| part.holds(path))?;
            metrics
                .diagnostics
                .retain(|note| note.path.as_ref().is_none_or(|path| part.holds(path)));
            Ok::<_, Error>(metrics)
        };
        let mut all = measure(first)?;
        for part in others {
            let Metrics { rows, diagnostics, .. } = measure(part)?;
            all.rows.extend(rows);
            all.diagnostics.extend(diagnostics);
        }
        // Only the first reading has listed the folders.
        let is_about_listing = |path: &Path| parts.iter().all(|part| !part.holds(path));
        let mut notes = model.diagnostics();
        notes.retain(|note| note.path.as_deref().is_some_and(is_about_listing));
        all.diagnostics.extend(notes);
        all.diagnostics.sort();
        all.diagnostics.dedup();
        Ok(all)
    }
}

/// What the parts of one measurement share.
struct Run<'a> {
    groups: Vec<Group>,
    observer: &'a dyn Observer,
    shapes: Shapes,
    done: AtomicU64,
    total: usize,
}

impl Run<'_> {
    fn measure(
        &self,
        mut model: Model,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Result<Metrics, Error> {
        let Self { groups, observer, shapes, done, total } = self;
        let files: Vec<_> =
            model.files().filter(|&file| is_wanted(&model.file(file).path)).collect();
        let mut measured = Vec::with_capacity(files.len());
        for batch in files.chunks(BATCH) {
            // With the largest first, no thread is left alone with one at the end.
            let mut queue = batch.to_vec();
            queue.sort_by_key(|&file| Reverse(model.file(file).text.len()));
            // Otherwise a thread would wait while another parses a file that both need.
            queue.iter().par_bridge().for_each(|&file| _ = model.file(file).unit());
            let facts = queue.iter().par_bridge().map(|&file| {
                if observer.cancelled() {
                    return Err(Error::Cancelled);
                }
                let facts = FileFacts::of(&model, file, groups, shapes);
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                observer.progress(&Progress { done, total: Some(*total as u64), best: &[] });
                Ok(facts)
            });
            measured.extend(facts.collect::<Result<Vec<_>, _>>()?);
            if measured.len() < files.len() {
                model.release_code(batch);
            }
        }
        measured.sort_by_key(|facts| facts.file);
        let mut metrics = facts::tabulate(&model, measured, groups);
        // The only diagnostics without a file are about the JDK and the libraries.
        let resolves = groups.iter().any(|group| group.needs_names_resolved());
        metrics.diagnostics.retain(|it| resolves || it.path.is_some());
        // Nobody needs to wait while the syntax trees are freed.
        rayon::spawn(move || drop(model));
        Ok(metrics)
    }
}
