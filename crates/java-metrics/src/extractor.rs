//! What to measure, and the run.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use java_model::{Jdk, Model, Sources};
use rayon::prelude::*;
use sbst_traits::{Budget, Deadline, Observer, Progress, StopReason, Threads};

use crate::facts::{self, FileFacts};
use crate::flow::Shapes;
use crate::{Error, Group, Metrics, modules};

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
    budget: Budget,
    threads: usize,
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
        Self {
            sources,
            groups: Group::ALL.into(),
            budget: Budget::unlimited(),
            threads: 0,
            observer: &(),
        }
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

    /// Stops when the time of `budget` is up. Any other limit is refused.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Measures so many files at once. The default, 0, is the caller's rayon pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Reports each file to `observer`, and stops when it says so.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Measures. Fails if there is no group or no `.java` file, or if the sources cannot be read.
    pub fn run(self) -> Result<Metrics, Error> {
        let deadline = Deadline::new(self.observer, self.budget.time_alone()?);
        if self.groups.is_empty() {
            return Err(Error::NoGroups);
        }
        Threads::new(self.threads)?.install(|| measure_all(&self.sources, &self.groups, deadline))
    }
}

fn measure_all(sources: &Sources, groups: &[Group], deadline: Deadline) -> Result<Metrics, Error> {
    let model = Model::load(sources.clone())?;
    if model.files().len() == 0 {
        return Err(Error::NoSources);
    }
    let total = (model.files().len() + model.shadowed_files().len()) as u64;
    let job = Measurement { groups, deadline, shapes: Shapes::default(), done: 0.into(), total };
    let parts = modules::parts(&model, sources);
    if parts.is_empty() {
        return Ok(job.measure(model, &|_| true));
    }
    let mut all = Metrics::empty(groups, StopReason::Converged);
    // Only the first reading has listed the folders.
    let is_about_listing = |path: &Path| parts.iter().all(|part| !part.holds(path));
    all.diagnostics = model.diagnostics();
    all.diagnostics.retain(|note| note.path.as_deref().is_some_and(is_about_listing));
    for part in &parts {
        let model = Model::load(Sources { roots: part.roots(), ..sources.clone() })?;
        let mut metrics = job.measure(model, &|path| part.holds(path));
        if metrics.stop != StopReason::Converged {
            return Ok(metrics);
        }
        metrics.diagnostics.retain(|note| note.path.as_ref().is_none_or(|path| part.holds(path)));
        all.rows.extend(metrics.rows);
        all.diagnostics.extend(metrics.diagnostics);
    }
    all.diagnostics.sort();
    all.diagnostics.dedup();
    Ok(all)
}

/// What the parts of one measurement share.
struct Measurement<'a> {
    groups: &'a [Group],
    deadline: Deadline<'a>,
    shapes: Shapes,
    done: AtomicU64,
    total: u64,
}

impl Measurement<'_> {
    fn measure(&self, mut model: Model, is_wanted: &dyn Fn(&Path) -> bool) -> Metrics {
        let Self { groups, deadline, shapes, done, total } = self;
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
                deadline.reason().map_or(Ok(()), Err)?;
                let facts = FileFacts::of(&model, file, groups, shapes);
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                deadline.progress(&Progress { done, total: Some(*total), best: &[] });
                Ok(facts)
            });
            match facts.collect::<Result<Vec<_>, _>>() {
                Ok(facts) => measured.extend(facts),
                Err(stop) => return Metrics::empty(groups, stop),
            }
            if measured.len() < files.len() {
                model.release_code(batch);
            }
        }
        measured.sort_by_key(|facts| facts.file);
        let mut metrics = facts::tabulate(&model, measured, groups);
        // The only diagnostics without a file are about the JDK and the libraries.
        let resolves = groups.iter().any(|group| group.needs_names_resolved());
        metrics.diagnostics.retain(|note| resolves || note.path.is_some());
        // Nobody needs to wait while the syntax trees are freed.
        rayon::spawn(move || drop(model));
        metrics
    }
}
