//! One test at one revision.

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, MAIN_SEPARATOR, Path, PathBuf};

use java_model::Model;
use sbst_traits::{CancelToken, Deadline, Observer, StopReason};
use serde::{Deserialize, Serialize};

use super::carry::Carried;
use super::{Commit, Repository, Setup};
use crate::build::Ranks;
use crate::error::at;
use crate::output::put;
use crate::repair::is_jdk_name;
use crate::verify::{Session, Toolchain};
use crate::{Cause, Error, IndexSet, Minimized, Minimizer, Repair, Request, TestOutcome};

/// With less room than this in the scratch folder, a failure may be the disk's.
const SPARE_BYTES: usize = 1 << 20;

/// How a test ended at one revision or snapshot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Probe {
    /// The commit, unless the snapshot is a plain folder or does not exist.
    pub commit: Option<Commit>,
    /// How it ended.
    #[serde(flatten)]
    pub outcome: TestOutcome,
    /// What had to be repaired in the code that it needs. Paths are relative to the top.
    pub repairs: Vec<Repair>,
    /// If it is undecided, the packages that the broken code imports and no jar has.
    #[serde(default)]
    pub missing_packages: Vec<String>,
    /// The wall-clock time that it took.
    pub seconds: f64,
    /// `Converged`, unless [`Repository::probe`] was cut short, and so is undecided.
    #[serde(skip, default = "converged")]
    pub stop: StopReason,
}

fn converged() -> StopReason {
    StopReason::Converged
}

impl Probe {
    /// One of no commit, which has needed nothing.
    fn new(outcome: TestOutcome) -> Self {
        let (commit, repairs, missing_packages, seconds) = Default::default();
        Self { commit, outcome, repairs, missing_packages, seconds, stop: converged() }
    }

    pub(super) fn undecided(cause: String) -> Self {
        Self::new(TestOutcome::Undecided { cause })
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
    /// `test_from`, or else the revision's own. It fails as [`Repository::bisect`] does.
    pub fn probe(
        &self,
        revision: &str,
        test: &str,
        test_from: Option<&str>,
        setup: &Setup,
    ) -> Result<Probe, Error> {
        let (commit, prober) = (self.commit(revision)?, Prober::new(setup)?);
        let from = test_from.map(|from| self.commit(from)).transpose()?;
        let test = prober.take(setup, self, test, from.as_ref());
        match test.and_then(|test| prober.at_commit(setup, self, commit, &test, &mut |_| Ok(()))) {
            Ok(probe) => Ok(probe),
            Err(Halt::Stop(stop)) => Ok(Probe { stop, ..Probe::undecided(stop.to_string()) }),
            Err(Halt::Error(error)) => Err(error),
        }
    }
}

/// A test's name, and the commit that it is carried from, if any.
pub(super) struct Test(String, Option<(String, Carried)>);

/// What is to be done with the last attempt, while it exists.
pub(super) type Inspect<'a> = &'a mut dyn FnMut(&Minimized<'_>) -> Result<(), Error>;

/// Runs tests in a scratch work tree.
pub(super) struct Prober<'a> {
    pub toolchain: Toolchain,
    pub tree: PathBuf,
    deadline: Deadline<'a>,
}

/// Why work on revisions has ended early. It never leaves the crate.
#[derive(Debug)]
pub(super) enum Halt {
    Stop(StopReason),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl<'a> Prober<'a> {
    pub fn new(setup: &Setup<'a>) -> Result<Self, Error> {
        setup.check()?;
        // Progress is counted in revisions, not in attempts.
        let deadline = Deadline::new(setup.observer, setup.budget.time_alone()?).quiet();
        let toolchain = Toolchain::new(setup.jdk.as_ref(), setup.cache.as_deref(), &deadline)?;
        let tree = toolchain.folder().join("tree");
        let tree = fs::create_dir(&tree).and_then(|()| path::absolute(&tree)).map_err(at(&tree))?;
        Ok(Self { toolchain, tree, deadline })
    }

    /// For `map_err`: a `git` that we have cut short has not failed.
    fn halt<E: Into<Error>>(&self) -> impl FnOnce(E) -> Halt {
        |of_git| self.deadline.reason().map_or(Halt::Error(of_git.into()), Halt::Stop)
    }

    pub fn take(
        &self,
        setup: &Setup,
        repository: &Repository,
        test: &str,
        from: Option<&Commit>,
    ) -> Result<Test, Halt> {
        let Some(Commit { id, .. }) = from else { return Ok(Test(test.into(), None)) };
        repository.git.check_out(id, &self.tree, &self.deadline).map_err(self.halt())?;
        let carried = load(setup, &self.tree).and_then(|minimizer| {
            Carried::new(&minimizer, test, &self.tree, repository.git.folders(id)?)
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
    ) -> Result<Probe, Halt> {
        let tree = &self.tree;
        let probe = self.measure(tree, || {
            repository.git.check_out(&commit.id, tree, &self.deadline).map_err(self.halt())?;
            let Some((from, carried)) = &test.1 else {
                return self.run(setup, &load(setup, tree)?, &test.0, inspect);
            };
            // Roots are found first, because those of the tests may come to lie within them.
            let mut roots = setup.source_roots(tree)?;
            if !carried.folders.is_empty() {
                repository
                    .git
                    .replace(&carried.folders, from, tree, &self.deadline)
                    .map_err(self.halt())?;
            }
            roots.retain(|root| {
                !carried.folders.iter().any(|folder| root.starts_with(tree.join(folder)))
            });
            let mut project = setup.project(tree, [carried.roots.clone(), roots].concat());
            if setup.sources.is_empty() {
                let ranks = Ranks::new(&project.folder, &project.sources, &[]);
                let outside = project.sources.extract_if(.., |root| ranks.of(root).is_outside());
                let outside: Vec<_> = outside.collect();
                project.sources.extend(outside);
            }
            let minimizer = Minimizer::with_overlay(project, carried.texts.clone())?;
            let (mut recodings, mut impostor) = (carried.recodings.clone(), None);
            let mut probe = self.run(setup, &minimizer, &test.0, &mut |minimized| {
                let kept = || minimized.files().iter().filter_map(|file| file.source);
                recodings.retain(|recoding| {
                    kept().any(|id| minimized.model().file(id).path == recoding.path)
                });
                impostor = carried.impostor(minimized).map(String::from);
                inspect(minimized)
            })?;
            if let Some(class) = impostor {
                let cause = format!("it has no {class}, for which the class path stands in");
                probe.outcome = TestOutcome::Undecided { cause };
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
    ) -> Result<Probe, Halt> {
        self.measure(top, || self.run(setup, &load(setup, top)?, test, inspect))
    }

    fn run(
        &self,
        setup: &Setup,
        minimizer: &Minimizer,
        test: &str,
        inspect: Inspect<'_>,
    ) -> Result<Probe, Halt> {
        let (minimizer, plan) = minimizer.plan(&Request::new([test]))?;
        let verified =
            Session::new(minimizer, &setup.run, &self.toolchain, self.deadline).decide(plan)?;
        if verified.stop != StopReason::Converged {
            return Err(Halt::Stop(verified.stop));
        }
        let outcome = verified.outcome();
        if outcome != TestOutcome::Pass {
            let spare = self.toolchain.folder().join("spare");
            put(&spare, &vec![1; SPARE_BYTES])?;
            fs::remove_file(&spare).map_err(at(&spare))?;
        }
        inspect(&verified.minimized)?;
        let repairs = verified.minimized.tree.repairs;
        let missing_packages = match outcome {
            TestOutcome::Undecided { .. } => missing_packages(&minimizer.model, &repairs),
            _ => Vec::new(),
        };
        Ok(Probe { repairs, missing_packages, ..Probe::new(outcome) })
    }

    fn measure(
        &self,
        top: &Path,
        work: impl FnOnce() -> Result<Probe, Halt>,
    ) -> Result<Probe, Halt> {
        if let Some(reason) = self.deadline.reason() {
            return Err(Halt::Stop(reason));
        }
        let start = self.deadline.elapsed();
        let mut probe = match work() {
            Err(Halt::Error(error)) if is_of_snapshot(&error) => {
                Probe::undecided(error.to_string())
            }
            result => result?,
        };
        if let TestOutcome::Undecided { cause } = &mut probe.outcome {
            *cause = relative(cause, top);
        }
        let repairs = from_top(probe.repairs, top);
        Ok(Probe { repairs, seconds: (self.deadline.elapsed() - start).as_secs_f64(), ..probe })
    }
}

fn load(setup: &Setup, top: &Path) -> Result<Minimizer, Error> {
    Minimizer::new(setup.project(top, setup.source_roots(top)?))
}

/// What the files with repairs for a library import, and neither they nor the JDK ever had.
fn missing_packages(model: &Model, repairs: &[Repair]) -> Vec<String> {
    let repairs = repairs.iter().filter(|repair| repair.cause == Cause::Library);
    let paths: IndexSet<_> = repairs.map(|repair| &*repair.path).collect();
    let files = model.files().map(|id| model.file(id)).filter(|file| paths.contains(&*file.path));
    let packages = files.flat_map(|file| &file.unit().imports).map(|import| {
        let parts = import.path.iter().map(|part| part.name.as_str());
        parts.take_while(|part| !part.starts_with(char::is_uppercase)).collect::<Vec<_>>().join(".")
    });
    let is_missing = |package: &String| {
        !(model.has_source_package(package)
            || model.has_library_package(package)
            || is_jdk_name(package))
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
