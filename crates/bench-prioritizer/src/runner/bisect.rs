//! The search for the commit where a benchmark changed.

use sbst_io::git::{Answer, Git, GitError, Narrowing, Side};
use sbst_traits::{Deadline, Observer, StopReason};
use serde::{Deserialize, Serialize};

use super::Runner;
use super::checkout::Checkout;
use super::duel::Duel;
use super::suite::Target;
use crate::detection::{Change, Trimmed, Verdict};
use crate::harness::Sample;
use crate::{Error, History, Result};

/// The result of [`Runner::bisect`].
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bisection {
    /// The change between the ends that was searched for; `None` if they show none.
    pub change: Option<Change>,
    /// The full id of the commit where it appears, if one is left.
    pub first_changed: Option<String>,
    /// The ids of those that may be it, the newest first.
    pub candidates: Vec<String>,
    /// Each commit that was measured against the old end, in order.
    pub tried: Vec<Probe>,
    /// `Converged`, unless the time ended or the search was cancelled.
    pub stop: StopReason,
}

/// One commit of a search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Probe {
    /// Its full id.
    pub commit: String,
    /// Whether it has the change; `None` if it was skipped.
    pub has_changed: Option<bool>,
    /// Its cost over that of the old end.
    pub ratio: Option<f64>,
    /// Why it was skipped.
    pub problem: Option<String>,
}

/// What the commits are measured against.
struct Reference<'a> {
    git: &'a Git,
    old: (&'a Checkout, &'a Target),
    /// Where the other commits are built.
    other: &'a Checkout,
    change: &'a Change,
}

enum Halt {
    Stopped,
    Error(Error),
}

impl From<GitError> for Halt {
    fn from(error: GitError) -> Self {
        Self::Error(error.into())
    }
}

impl Runner<'_> {
    /// Finds the commit between `old` and `new` that brought the largest slowdown among the filtered
    /// benchmarks, or without one the largest gain.
    ///
    /// Each commit is measured against `old` as by [`Runner::against`], until it is clear whether it
    /// has over half of the change. One that does not build, or stays unclear, is skipped.
    pub fn bisect(
        &self,
        old: &str,
        new: &str,
        mut report: impl FnMut(&Probe),
    ) -> Result<Bisection> {
        let clock = Deadline::new(self.observer, self.policy.budget.time);
        self.check_paired()?;
        let ((git, prefix), history) = (self.repository()?, History::default());
        let [first, last] = [git.commit(old)?.id, git.commit(new)?.id];
        if first == last || git.merge_base(&first, &last)?.as_ref() != Some(&first) {
            return Err(git.refusal(old, &format!("does not come before `{new}`")).into());
        }
        let [base, other] =
            [Checkout::new(self.suite, &prefix)?, Checkout::new(self.suite, &prefix)?];
        let targets = (base.switch_to(&git, &first, self.observer))
            .and_then(|()| self.prepare(&base.suite, &history, &clock))
            .map_err(|cause| Error::at_revision(old, cause))?;
        let jobs = (other.switch_to(&git, &last, self.observer))
            .and_then(|()| self.jobs(&other.suite, &history, &clock))
            .map_err(|cause| Error::at_revision(new, cause))?;
        let ends =
            self.compare((&base.suite, &targets), (&other.suite, &jobs), &clock, &mut |_| {})?;

        let changes =
            ends.outcomes.iter().flat_map(|it| it.changes.iter().map(move |change| (it, change)));
        let largest = changes
            .filter(|(_, change)| change.verdict <= Verdict::Faster)
            .min_by(|a, b| a.1.verdict.cmp(&b.1.verdict).then(size(b.1).total_cmp(&size(a.1))));
        let (change, candidates, tried) = (largest.map(|it| it.1.clone()), Vec::new(), Vec::new());
        let mut found =
            Bisection { change, first_changed: None, candidates, tried, stop: ends.stop };
        let target = largest.and_then(|(it, _)| targets.iter().find(|own| own.name == it.target));
        let (Some((_, change)), Some(target)) = (largest, target) else { return Ok(found) };

        let reference = Reference { git: &git, old: (&base, target), other: &other, change };
        let mut oracle = |commit: &str, _| {
            let known = found.tried.iter().find(|probe| probe.commit == commit);
            let has_changed = match known {
                _ if commit == first => Some(false),
                Some(probe) => probe.has_changed,
                None => {
                    let probe = self.probe(&reference, commit, &clock);
                    if clock.cancelled() {
                        return Err(Halt::Stopped);
                    }
                    let probe = probe.map_err(Halt::Error)?;
                    report(&probe);
                    found.tried.push(probe.clone());
                    probe.has_changed
                }
            };
            let side = has_changed.map(|has| if has { Side::New } else { Side::Old });
            Ok(side.map_or(Answer::Skip, Answer::Surely))
        };
        let mut narrowing = Narrowing::new(&git, &mut oracle);
        let ended = narrowing.run(&first, &last, false);
        found.candidates = narrowing.candidates;
        match (ended, &found.candidates[..]) {
            (Err(Halt::Error(error)), _) => return Err(error),
            (Err(Halt::Stopped), _) => found.stop = clock.reason().unwrap_or(StopReason::Cancelled),
            (Ok(()), [only]) => found.first_changed = Some(only.clone()),
            (Ok(()), _) => {}
        }
        Ok(found)
    }

    fn probe(
        &self,
        reference: &Reference<'_>,
        commit: &str,
        clock: &Deadline<'_>,
    ) -> Result<Probe> {
        let &Reference { git, old: (base, target), other, change } = reference;
        let skipped = |problem: String| Probe {
            commit: commit.to_owned(),
            has_changed: None,
            ratio: None,
            problem: Some(problem),
        };
        let prepared = (other.switch_to(git, commit, self.observer))
            .and_then(|()| self.prepare(&other.suite, &History::default(), clock));
        let own = match prepared {
            Ok(targets) => targets.into_iter().find(|own| own.name == target.name),
            Err(error @ Error::Git(_)) => return Err(error),
            Err(error) => return Ok(skipped(error.to_string())),
        };
        let Some(own) = own else { return Ok(skipped("it lacks the benchmark".into())) };

        let (rule, test) =
            self.test_of(&Sample::new(&change.benchmark, &change.unit, change.new), 1);
        let mut duel = Duel::new(Some((&base.suite, target)), (&other.suite, &own), "");
        while duel.is_open(test.most_pairs) && !clock.cancelled() {
            match duel.run_pair(self, clock) {
                Err(error @ Error::Process(_)) => return Ok(skipped(error.to_string())),
                ran => ran?,
            }
            let pairs = duel.pairs(&change.benchmark, rule.higher_is_better);
            let has_changed = match change.ratio {
                Some(ratio) => test.look(&pairs).and_then(|(low, high)| {
                    let half = ratio.ln() / 2.0;
                    (low > half || high < half).then_some((low > half) == (ratio > 1.0))
                }),
                // A count went from or to 0, and every fork showed that.
                None => (duel.results().get(&change.benchmark).and_then(Sample::mean))
                    .map(|value| (value == 0.0) == (change.new == Some(0.0))),
            };
            if has_changed.is_some() {
                let ratio = Trimmed::of(&pairs).map(|seen| seen.centre.exp());
                return Ok(Probe { commit: commit.to_owned(), has_changed, ratio, problem: None });
            }
        }
        Ok(skipped(duel.outcome.problem.unwrap_or("too noisy to tell".into())))
    }
}

fn size(change: &Change) -> f64 {
    change.ratio.map_or(f64::INFINITY, |ratio| ratio.ln().abs())
}
