//! The suite against an earlier commit of itself, on one machine.

use sbst_traits::{Deadline, Observer, Progress, StopReason, require};

use super::checkout::{Checkout, with_own_imports};
use super::duel::Duel;
use super::schedule::{self, Job};
use super::suite::{Suite, Target};
use super::{Run, Runner, TargetRun};
use crate::detection::{FEWEST_PAIRS, Rule, Sequential};
use crate::harness::Sample;
use crate::{Error, History, Result};

/// The pairs of forks that a target gets at most, unless the caller says.
const MOST_PAIRS: usize = 30;

impl Runner<'_> {
    /// Compares the suite as it is in its folder with the suite at `revision`, and records nothing.
    ///
    /// The old version is checked out in a scratch folder. The versions take turns, one fork each,
    /// and a target gets more pairs while one of its verdicts is open. The detector's confidence
    /// holds for the whole suite. `report` gets each outcome once it is settled.
    pub fn against(&self, revision: &str, mut report: impl FnMut(&TargetRun)) -> Result<Run> {
        let clock = Deadline::new(self.observer, self.policy.budget.time);
        self.check_paired()?;
        let (history, (git, prefix)) = (self.history()?, self.repository()?);
        let (old, new) =
            (Checkout::new(self.suite, &prefix)?, with_own_imports(self.suite.clone()));
        let commit = git.commit(revision)?.id;
        if let Some(base) = git.merge_base(&commit, "HEAD")?.filter(|base| *base != commit) {
            log::warn!(
                "`{revision}` has commits that yours lacks, and their gains will look like your \
                 slowdowns; both branches share {base}"
            );
        }
        let jobs = self.jobs(&new, &history, &clock)?;
        let prepared = old
            .switch_to(&git, &commit, self.observer)
            .and_then(|()| self.prepare(&old.suite, &history, &clock));
        let targets = match prepared {
            Err(_) if self.observer.cancelled() => Vec::new(),
            prepared => prepared.map_err(|cause| Error::at_revision(revision, cause))?,
        };
        self.compare((&old.suite, &targets), (&new, &jobs), &clock, &mut report)
    }

    pub(super) fn check_paired(&self) -> Result<()> {
        let (pairs, share) = (self.most_pairs(), self.resolution);
        require(
            pairs >= FEWEST_PAIRS,
            "the number of forks",
            pairs,
            "at least 3 for a paired run",
        )?;
        require(share > 0.0 && share.is_finite(), "the resolution", share, "above 0")?;
        self.check()
    }

    pub(super) fn most_pairs(&self) -> usize {
        self.forks.unwrap_or(MOST_PAIRS)
    }

    /// Builds a version, and orders the targets that the filter leaves.
    pub(super) fn jobs(
        &self,
        suite: &Suite,
        history: &History,
        clock: &Deadline<'_>,
    ) -> Result<Vec<Job>> {
        let mut jobs = schedule::plan(self.prepare(suite, history, clock)?, history, &self.policy)?;
        self.apply_filter(&mut jobs)?;
        Ok(jobs)
    }

    pub(super) fn compare(
        &self,
        (old, targets): (&Suite, &[Target]),
        (new, jobs): (&Suite, &[Job]),
        clock: &Deadline<'_>,
        report: &mut dyn FnMut(&TargetRun),
    ) -> Result<Run> {
        let mut duels = Vec::new();
        for Job { target, reason, .. } in jobs {
            let namesake = targets.iter().find(|own| own.name == target.name);
            duels.push(Duel::new(namesake.map(|own| (old, own)), (new, target), reason));
        }
        let (most, total) = (self.most_pairs(), Some(jobs.len() as u64));
        let mut open: Vec<_> = (0..duels.len()).collect();
        // Every target gets its first pairs before any gets more.
        let (mut round, mut benchmarks) = (FEWEST_PAIRS, None);
        while !open.is_empty() {
            let done = (duels.len() - open.len()) as u64;
            for &at in open.iter().flat_map(|at| std::iter::repeat_n(at, round)) {
                self.observer.progress(&Progress { done, total, best: &[] });
                if duels[at].is_open(most) {
                    duels[at].run_pair(self, clock)?;
                }
            }
            let count = || duels.iter().map(|duel| duel.results().samples().len()).sum();
            let benchmarks = *benchmarks.get_or_insert_with(count);
            let rule_of = |sample: &Sample| self.test_of(sample, benchmarks);
            open.retain(|&at| {
                let duel = &mut duels[at];
                duel.judge(rule_of, false);
                let is_open = duel.is_open(most) && !clock.cancelled();
                if !is_open {
                    duel.judge(rule_of, true);
                    report(&duel.outcome);
                }
                is_open
            });
            round = 1;
        }
        let results = duels.iter().flat_map(Duel::results).collect();
        let outcomes = duels.into_iter().map(|duel| duel.outcome).collect();
        Ok(Run {
            outcomes,
            stop: clock.reason().unwrap_or(StopReason::Converged),
            drift: None,
            results,
        })
    }

    /// The rule and the test for one of so many benchmarks.
    pub(super) fn test_of(&self, sample: &Sample, benchmarks: usize) -> (Rule, Sequential) {
        let rule = self.gate.thresholds.rule(self.gate.detector, &sample.benchmark, &sample.unit);
        let test = Sequential {
            risk: (1.0 - rule.detector.confidence) / benchmarks.max(1) as f64,
            resolution: self.resolution.ln_1p().max(2.0 * rule.detector.min_change.ln_1p()),
            most_pairs: self.most_pairs(),
        };
        (rule, test)
    }
}
