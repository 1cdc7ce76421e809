//! The search for the commit where a test began to fail, or to pass.

use sbst_io::git::Narrowing;
use sbst_traits::{Progress, StopReason};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::narrow::answer;
use super::probe::{Halt, Prober, Test};
use super::state::State;
use super::{Probe, Repository, Setup};
use crate::{Error, TestOutcome};

/// How often the test runs again on both sides of the commit that was found.
const CONFIRMATIONS: usize = 3;

/// What to search for.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// A revision from before the change.
    pub old: String,
    /// One from after it.
    pub new: String,
    /// The test, as `pkg.Class::method`, or as `pkg.Class` for all of a class or its `main`.
    pub test: String,
    /// The revision that has the test.
    pub test_from: String,
    /// Whether a merged branch counts as one change, made by its merge.
    pub first_parent: bool,
}

impl Search {
    /// A search through all branches, with the test as it is in `new`.
    pub fn new(old: impl Into<String>, new: impl Into<String>, test: impl Into<String>) -> Self {
        let (old, new, test) = (old.into(), new.into(), test.into());
        Self { old, test_from: new.clone(), new, test, first_parent: false }
    }

    /// Takes the test from another revision.
    pub fn test_from(self, revision: impl Into<String>) -> Self {
        Self { test_from: revision.into(), ..self }
    }
}

/// How the outcome changes between the ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// From a pass to a failure.
    Regression,
    /// From a failure to a pass.
    Fix,
}

/// How a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Conclusion {
    /// One commit is left.
    Found,
    /// Several are left, and all but the newest are undecided.
    Hidden,
    /// One commit was left, but the test ended otherwise when it ran again there or just before.
    Flaky,
    /// The test passes at both ends.
    BothPass,
    /// It fails at both ends.
    BothFail,
    /// It is undecided at an end.
    UndecidedEnd,
    /// The observer or the time limit stopped the search.
    Stopped,
}

/// The result of a search.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bisection {
    /// What was searched, by full ids. Ends on different branches give way to their merge base and
    /// the one of them whose outcome differs from it.
    #[serde(flatten)]
    pub search: Search,
    /// How it ended.
    pub conclusion: Conclusion,
    /// `Converged`, unless the conclusion is `Stopped`.
    pub stop: StopReason,
    /// What the ends have shown.
    pub change: Option<Change>,
    /// The id of the commit where the outcome changes, if it was found.
    pub first_changed: Option<String>,
    /// The ids of those that may be it, the newest first.
    pub candidates: Vec<String>,
    /// The ids of those where the test throws another class of exception than at the failing end.
    pub other_failures: Vec<String>,
    /// Each revision that was tried, in order.
    pub tried: Vec<Probe>,
}

impl Bisection {
    /// How the test ended at a commit, if that was tried.
    pub fn probe(&self, id: &str) -> Option<&Probe> {
        self.tried.iter().find(|probe| probe.id() == id)
    }

    fn find_other_failures(&self) -> Vec<String> {
        let fails = |probe: &&Probe| probe.outcome.is_failure();
        let end = [&self.search.new, &self.search.old]
            .into_iter()
            .find_map(|id| self.probe(id).filter(fails));
        let differs =
            |probe: &&Probe| end.is_some_and(|end| !end.outcome.agrees_with(&probe.outcome));
        self.tried.iter().filter(fails).filter(differs).map(|probe| probe.id().into()).collect()
    }
}

impl Repository {
    /// Finds the commit where the outcome of a test changes, be it a regression or a fix.
    ///
    /// Both ends are checked first. Each revision is checked out in a scratch folder, gets the test
    /// laid over it, and is minimized, repaired and run. One that is undecided is skipped.
    ///
    /// Fails for what no other revision would change: an unknown end or test, no JDK, a full disk.
    pub fn bisect(&self, search: &Search, setup: &Setup) -> Result<Bisection, Error> {
        let (old, new) = (self.commit(&search.old)?.id, self.commit(&search.new)?.id);
        let base = self.common_ancestor(search, &old, &new)?;
        let from = self.commit(&search.test_from)?;
        let search = Search { old, new, test_from: from.id.clone(), ..search.clone() };
        let (state, prober) = (State::open("bisect", json!(search), setup)?, Prober::new(setup)?);
        let mut result = Bisection {
            search,
            conclusion: Conclusion::Stopped,
            stop: StopReason::Converged,
            change: None,
            first_changed: None,
            candidates: Vec::new(),
            other_failures: Vec::new(),
            tried: Vec::new(),
        };
        let ended = prober.take(setup, self, &result.search.test, Some(&from)).and_then(|test| {
            let mut bisector =
                Bisector { repository: self, setup, prober, test, state, result: &mut result };
            bisector.result.conclusion = bisector.conclude(base)?;
            bisector.state.finish();
            Ok(())
        });
        result.other_failures = result.find_other_failures();
        match ended {
            Ok(()) => Ok(result),
            Err(Halt::Stop(stop)) => Ok(Bisection { stop, ..result }),
            Err(Halt::Error(error)) => Err(error),
        }
    }

    fn common_ancestor(&self, search: &Search, old: &str, new: &str) -> Result<String, Error> {
        let problem = match self.git.merge_base(old, new)? {
            Some(base) if base != new => return Ok(base),
            Some(base) if base == old => format!("is the same commit as `{}`", search.new),
            Some(_) => format!(
                "comes after `{}`; the old end is the earlier one, also in the search for a fix",
                search.new
            ),
            None => {
                let problem = format!("has no ancestor in common with `{}`", search.new);
                return Err(self.git.refusal(&search.old, &problem).into());
            }
        };
        Err(Error::Revision { name: search.old.clone(), problem })
    }
}

struct Bisector<'a> {
    repository: &'a Repository,
    setup: &'a Setup<'a>,
    prober: Prober<'a>,
    test: Test,
    state: State<Probe>,
    result: &'a mut Bisection,
}

impl Bisector<'_> {
    fn conclude(&mut self, base: String) -> Result<Conclusion, Halt> {
        let Search { old, mut new, first_parent, .. } = self.result.search.clone();
        let mut ends = [self.outcome(&old, None)?, self.outcome(&new, None)?];
        if change(&ends).is_ok() && base != old {
            let at_base = self.outcome(&base, None)?;
            let [at_old, at_new] = ends;
            let is_on_old_branch = change(&[at_base.clone(), at_old.clone()]).is_ok();
            (new, ends) =
                if is_on_old_branch { (old, [at_base, at_old]) } else { (new, [at_base, at_new]) };
            (self.result.search.old, self.result.search.new) = (base.clone(), new.clone());
        }
        match change(&ends) {
            Ok(change) => self.result.change = Some(change),
            Err(conclusion) => return Ok(conclusion),
        }

        let repository = self.repository;
        let mut oracle = |id: &str, candidates| {
            Ok::<_, Halt>(answer(&ends, &self.outcome(id, Some(candidates))?))
        };
        let mut narrowing = Narrowing::new(&repository.git, &mut oracle);
        let ended = narrowing.run(&base, &new, first_parent);
        self.result.candidates = narrowing.candidates;
        ended?;
        let [only] = &self.result.candidates[..] else { return Ok(Conclusion::Hidden) };
        let found = only.clone();
        if self.is_flaky_around(&found)? {
            return Ok(Conclusion::Flaky);
        }
        self.result.first_changed = Some(found);
        Ok(Conclusion::Found)
    }

    /// The finding rests on the outcomes at this commit and its parents, so chance must not have given them.
    fn is_flaky_around(&mut self, id: &str) -> Result<bool, Halt> {
        let Self { repository, setup, prober, test, result, .. } = self;
        let sides = [vec![id.to_owned()], repository.commit(id)?.parents].concat();
        let decided = sides.iter().filter_map(|id| result.probe(id));
        let decided: Vec<_> = decided.filter(|probe| !probe.outcome.is_undecided()).collect();
        for _ in 0..CONFIRMATIONS {
            for first in &decided {
                prober.toolchain.forget_trials();
                let commit = repository.commit(first.id())?;
                let again = prober.at_commit(setup, repository, commit, test, &mut |_| Ok(()))?;
                if again.outcome.is_failure() != first.outcome.is_failure() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn outcome(&mut self, id: &str, candidates: Option<usize>) -> Result<TestOutcome, Halt> {
        if let Some(probe) = self.result.probe(id) {
            return Ok(probe.outcome.clone());
        }
        let done = self.result.tried.len() as u64;
        let total =
            candidates.map(|count| done + u64::from(count.next_power_of_two().ilog2().max(1)));
        self.setup.observer.progress(&Progress { done, total, best: &[] });

        let stored = self.state.done().iter().find(|probe| probe.id() == id).cloned();
        let was_stored = stored.is_some();
        let probe = stored.map_or_else(|| self.run(id), Ok)?;
        self.setup.observer.probed(&probe, was_stored);
        self.result.tried.push(probe.clone());
        Ok(probe.outcome)
    }

    fn run(&mut self, id: &str) -> Result<Probe, Halt> {
        let Self { repository, setup, prober, test, .. } = self;
        let probe =
            prober.at_commit(setup, repository, repository.commit(id)?, test, &mut |_| Ok(()))?;
        self.state.add(probe.clone(), self.setup.observer);
        Ok(probe)
    }
}

/// What lies between two outcomes, or why there is nothing to search for.
fn change(ends: &[TestOutcome; 2]) -> Result<Change, Conclusion> {
    match ends {
        [TestOutcome::Pass, TestOutcome::Fail { .. }] => Ok(Change::Regression),
        [TestOutcome::Fail { .. }, TestOutcome::Pass] => Ok(Change::Fix),
        [TestOutcome::Pass, TestOutcome::Pass] => Err(Conclusion::BothPass),
        [TestOutcome::Fail { .. }, TestOutcome::Fail { .. }] => Err(Conclusion::BothFail),
        _ => Err(Conclusion::UndecidedEnd),
    }
}
