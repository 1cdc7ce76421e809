//! One test at one revision.

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, MAIN_SEPARATOR, Path, PathBuf};
use std::time::Instant;

use java_model::Model;
use sbst_traits::{CancelToken, Deadline, Observer, StopReason};
use serde::{Deserialize, Serialize};

use super::carry::Carried;
use super::{Commit, Repository, Setup};
use crate::build::Ranks;
use crate::error::at;
use crate::output::put;
use crate::repair::is_jdk_name;
use crate::verify::Toolchain;
use crate::{Cause, Error, Minimized, Minimizer, Outcome, Repair, Request};

/// With less room than this in the scratch folder, a failure may be the disk's.
const SPARE_BYTES: usize = 1 << 20;

/// How a test ended at one revision or snapshot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// The commit, unless the snapshot is a plain folder or does not exist.
    pub commit: Option<Commit>,
    /// How it ended.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What had to be repaired in the code that it needs. Paths are relative to the top.
    pub repairs: Vec<Repair>,
    /// If it is undecided, the packages that the broken code imports and no jar has.
    #[serde(default)]
    pub missing_packages: Vec<String>,
    /// The wall-clock time that it took.
    pub seconds: f64,
}

impl Probe {
    /// One of no commit, which has needed nothing.
    pub(super) fn undecided(cause: String) -> Self {
        let (commit, repairs, missing_packages, seconds) = Default::default();
        Self { commit, outcome: Outcome::Undecided { cause }, repairs, missing_packages, seconds }
    }

    /// The id of its commit, or nothing.
    pub fn id(&self) -> &str {
        self.commit.as_ref().map_or("", |commit| &commit.id)
    }
}

/// An observer that is also told of each outcome. `()` is the one that does nothing.
pub trait ProbeObserver: Observer {
    /// Called after each revision or snapshot, also for one that an earlier run has stored.
    fn probed(&self, _probe: &Probe, _was_stored: bool) {}

    /// Called if an earlier release has stored outcomes under other rules. They are judged again.
    fn outdated(&self, _outcomes: usize) {}

    /// Called once if the state cannot be stored. The work goes on.
    fn cannot_store(&self, _problem: &str) {}
}

impl ProbeObserver for () {}

impl ProbeObserver for CancelToken {}

impl Repository {
    /// Runs a test at one revision, which is a single step of a bisection. The test is that of
    /// `test_from`, or else the revision's own.
    pub fn probe(
        &self,
        revision: &str,
        test: &str,
        test_from: Option<&str>,
        setup: &Setup,
    ) -> Result<Probe, Error> {
        let (commit, prober) = (self.commit(revision)?, Prober::new(setup)?);
        let from = test_from.map(|from| self.commit(from)).transpose()?;
        let test = prober.take(setup, self, test, from.as_ref())?;
        prober.at_commit(setup, self, commit, &test, &mut |_| Ok(()))
    }
}

/// A test's name, and the commit that it is carried from, if any.
pub(super) struct Test(String, Option<(String, Carried)>);

/// What is to be done with the last attempt, while it exists.
pub(super) type Inspect<'a> = &'a mut dyn FnMut(&Minimized<'_>) -> Result<(), Error>;

/// Runs tests in a scratch work tree.
pub(super) struct Prober<'a> {
    toolchain: Toolchain,
    pub tree: PathBuf,
    limit: Limit<'a>,
}

/// Passes on no progress, as that would be counted in attempts.
struct Limit<'a>(Deadline<'a>);

impl Observer for Limit<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

impl<'a> Prober<'a> {
    pub fn new(setup: &Setup<'a>) -> Result<Self, Error> {
        setup.check()?;
        let limit = Limit(Deadline::new(setup.observer, setup.time));
        let toolchain = Toolchain::new(setup.jdk.as_ref(), setup.cache.as_deref(), &limit)?;
        let tree = toolchain.folder().join("tree");
        let tree = fs::create_dir(&tree).and_then(|()| path::absolute(&tree)).map_err(at(&tree))?;
        Ok(Self { toolchain, tree, limit })
    }

    /// Why the work must stop, if it must.
    pub fn stop(&self) -> Option<StopReason> {
        self.limit.0.reason()
    }

    pub fn take(
        &self,
        setup: &Setup,
        repository: &Repository,
        test: &str,
        from: Option<&Commit>,
    ) -> Result<Test, Error> {
        let Some(Commit { id, .. }) = from else { return Ok(Test(test.into(), None)) };
        repository.check_out(id, &self.tree, &self.limit)?;
        let carried = load(setup, &self.tree).and_then(|minimizer| {
            Carried::new(&minimizer, test, &self.tree, repository.folders(id)?)
        });
        let carried = carried.map_err(|error| match is_of_snapshot(&error) {
            true => {
                let problem = format!("does not have the test: {}", relative(&error, &self.tree));
                Error::Revision { name: id.clone(), problem }
            }
            false => error,
        })?;
        Ok(Test(test.into(), Some((id.clone(), carried))))
    }

    pub fn at_commit(
        &self,
        setup: &Setup,
        repository: &Repository,
        commit: Commit,
        test: &Test,
        inspect: Inspect<'_>,
    ) -> Result<Probe, Error> {
        let tree = &self.tree;
        let probe = self.measure(tree, || {
            repository.check_out(&commit.id, tree, &self.limit)?;
            let Some((from, carried)) = &test.1 else {
                return self.run(setup, &load(setup, tree)?, &test.0, inspect);
            };
            // Roots are found first, because those of the tests may come to lie within them.
            let mut roots = setup.source_roots(tree)?;
            if !carried.folders.is_empty() {
                repository.replace(&carried.folders, from, tree, &self.limit)?;
            }
            roots.retain(|root| !carried.folders.iter().any(|it| root.starts_with(tree.join(it))));
            let mut project = setup.project(tree, [carried.roots.clone(), roots].concat());
            if setup.sources.is_empty() {
                let ranks = Ranks::new(&project.folder, &project.sources, &[]);
                project.sources.sort_by_key(|root| ranks.of(root).is_outside());
            }
            let minimizer = Minimizer::with_overlay(project, carried.texts.clone())?;
            let (mut recodings, mut impostor) = (carried.recodings.clone(), None);
            let mut probe = self.run(setup, &minimizer, &test.0, &mut |minimized| {
                let kept = || minimized.files().iter().filter_map(|file| file.source);
                recodings.retain(|it| kept().any(|id| minimized.model().file(id).path == it.path));
                impostor = carried.impostor(minimized).map(String::from);
                inspect(minimized)
            })?;
            if let Some(class) = impostor {
                let cause = format!("it has no {class}, for which the class path stands in");
                probe.outcome = Outcome::Undecided { cause };
            }
            probe.repairs.extend(recodings);
            probe.missing_packages.retain(|package| !carried.is_of_project(package));
            Ok(probe)
        })?;
        Ok(Probe { commit: Some(commit), ..probe })
    }

    pub fn in_folder(
        &self,
        setup: &Setup,
        top: &Path,
        test: &str,
        inspect: Inspect<'_>,
    ) -> Result<Probe, Error> {
        self.measure(top, || self.run(setup, &load(setup, top)?, test, inspect))
    }

    fn run(
        &self,
        setup: &Setup,
        minimizer: &Minimizer,
        test: &str,
        inspect: Inspect<'_>,
    ) -> Result<Probe, Error> {
        let (minimizer, plan) = minimizer.plan(&Request::new([test]))?;
        let verified = minimizer.verify_with(plan, &setup.run, &self.toolchain, &self.limit)?;
        self.go_on()?;
        let outcome = verified.outcome();
        if outcome != Outcome::Pass {
            let spare = self.toolchain.folder().join("spare");
            put(&spare, &vec![1; SPARE_BYTES])?;
            fs::remove_file(&spare).map_err(at(&spare))?;
        }
        inspect(&verified.minimized)?;
        let repairs = verified.minimized.tree.repairs;
        let missing_packages = match outcome {
            Outcome::Undecided { .. } => missing_packages(&minimizer.model, &repairs),
            _ => Vec::new(),
        };
        Ok(Probe { commit: None, outcome, repairs, missing_packages, seconds: 0.0 })
    }

    fn measure(
        &self,
        top: &Path,
        work: impl FnOnce() -> Result<Probe, Error>,
    ) -> Result<Probe, Error> {
        self.go_on()?;
        let start = Instant::now();
        let mut probe = match work() {
            Err(error) if is_of_snapshot(&error) => Probe::undecided(error.to_string()),
            result => result?,
        };
        if let Outcome::Undecided { cause } = &mut probe.outcome {
            *cause = relative(cause, top);
        }
        let repairs = from_top(probe.repairs, top);
        Ok(Probe { repairs, seconds: start.elapsed().as_secs_f64(), ..probe })
    }

    fn go_on(&self) -> Result<(), Error> {
        if self.limit.cancelled() { Err(Error::Stopped) } else { Ok(()) }
    }
}

fn load(setup: &Setup, top: &Path) -> Result<Minimizer, Error> {
    Minimizer::new(setup.project(top, setup.source_roots(top)?))
}

/// What the files with repairs for a library import, and neither they nor the JDK ever had.
fn missing_packages(model: &Model, repairs: &[Repair]) -> Vec<String> {
    let repairs = repairs.iter().filter(|it| it.cause == Cause::Library);
    let paths: BTreeSet<_> = repairs.map(|it| &it.path).collect();
    let files = model.files().map(|id| model.file(id)).filter(|file| paths.contains(&file.path));
    let packages = files.flat_map(|file| &file.unit().imports).map(|import| {
        let parts = import.path.iter().map(|part| part.name.as_str());
        parts.take_while(|it| !it.starts_with(char::is_uppercase)).collect::<Vec<_>>().join(".")
    });
    let is_missing = |it: &String| {
        !(model.has_source_package(it) || model.has_library_package(it) || is_jdk_name(it))
    };
    packages.collect::<BTreeSet<_>>().into_iter().filter(is_missing).collect()
}

/// Whether another snapshot may well be free of this error.
fn is_of_snapshot(error: &Error) -> bool {
    matches!(
        error,
        Error::Model(_) | Error::NoSources(_) | Error::Unknown { .. } | Error::NotATest { .. }
    )
}

/// A message without the path of the scratch tree, which is gone by the time it is read.
fn relative(message: &dyn ToString, top: &Path) -> String {
    let top = format!("{}{MAIN_SEPARATOR}", top.display());
    message.to_string().replace(&format!("{top};"), "its top;").replace(&top, "")
}

/// Sorted, and each once.
pub(super) fn from_top(mut repairs: Vec<Repair>, top: &Path) -> Vec<Repair> {
    for repair in &mut repairs {
        // JSON has no place for a name that is not UTF-8.
        let path = repair.path.strip_prefix(top).unwrap_or(&repair.path).to_string_lossy();
        repair.path = PathBuf::from(&*path);
    }
    repairs.sort();
    repairs.dedup();
    repairs
}
