//! One target, run in two versions by turns.

use std::time::Duration;

use core_metrics::stats::quantile;
use sbst_traits::{Deadline, Observer};

use super::execute::{self, Obstacle};
use super::suite::{Suite, Target};
use super::{Runner, Status, TargetRun};
use crate::Result;
use crate::detection::{Change, Rule, Sequential, Trimmed, Verdict};
use crate::harness::{Fork, Results, Sample};

const OLD: usize = 0;
const NEW: usize = 1;

pub(super) struct Duel<'a> {
    /// The old version, if it has the target and can run it, and the new one.
    sides: [Option<(&'a Suite, &'a Target)>; 2],
    /// What each gave in each pair.
    forks: Vec<[Results; 2]>,
    /// Its changes are those that are settled.
    pub outcome: TargetRun,
    is_over: bool,
}

impl<'a> Duel<'a> {
    pub fn new(
        old: Option<(&'a Suite, &'a Target)>,
        new: (&'a Suite, &'a Target),
        reason: &str,
    ) -> Self {
        let outcome = TargetRun {
            target: new.1.name.clone(),
            reason: reason.to_owned(),
            status: Status::Skipped,
            problem: None,
            seconds: 0.0,
            forks: 0,
            changes: Vec::new(),
        };
        Self { sides: [old, Some(new)], forks: Vec::new(), outcome, is_over: false }
    }

    pub fn is_open(&self, most_pairs: usize) -> bool {
        let can_compare = self.sides[OLD].is_some() || self.forks.is_empty();
        !self.is_over && can_compare && self.forks.len() < most_pairs
    }

    /// Runs one more pair. The versions take turns to go first, so that a trend favours neither.
    pub fn run_pair(&mut self, runner: &Runner<'_>, clock: &Deadline<'_>) -> Result<()> {
        let mut pair = [Results::default(), Results::default()];
        for side in if self.forks.len().is_multiple_of(2) { [OLD, NEW] } else { [NEW, OLD] } {
            let Some((suite, target)) = self.sides[side] else { continue };
            if clock.cancelled() {
                return Ok(());
            }
            let (left, watch) = (clock.left().unwrap_or(Duration::MAX), Deadline::new(&(), None));
            let limit = left.min(runner.timeout);
            let attempt =
                execute::attempt(suite, target, 1, limit, &runner.reader, runner.observer)?;
            self.outcome.seconds += watch.elapsed().as_secs_f64();
            let failure = attempt.results.samples().iter().find_map(Sample::problem);
            let (status, problem) = match (attempt.obstacle, failure) {
                (None, None) => {
                    pair[side] = attempt.results;
                    continue;
                }
                (None, Some(problem)) => (Status::Failed, problem.to_owned()),
                (Some(Obstacle::Failure(problem)), _) => (Status::Failed, problem),
                (Some(Obstacle::Time), _) if runner.timeout <= left => {
                    (Status::TimedOut, format!("it took over {:?}", runner.timeout))
                }
                _ => return Ok(()),
            };
            if side == NEW {
                (self.outcome.status, self.outcome.problem) = (status, Some(problem));
                self.is_over = true;
                return Ok(());
            }
            // The new version may be the fix.
            log::warn!("`{}` gave no result in the old version: {problem}", target.name);
            self.sides[OLD] = None;
        }
        self.forks.push(pair);
        (self.outcome.status, self.outcome.forks) = (Status::Ran, self.forks.len());
        Ok(())
    }

    /// All forks of the new version.
    pub fn results(&self) -> Results {
        self.results_of(NEW)
    }

    fn results_of(&self, side: usize) -> Results {
        self.forks.iter().flat_map(|pair| pair[side].samples()).cloned().collect()
    }

    /// The logarithm of the new cost over the old, in each pair that has both.
    pub fn pairs(&self, benchmark: &str, higher_is_better: bool) -> Vec<f64> {
        let ratio = |pair: &[Results; 2]| {
            let new = pair[NEW].get(benchmark)?;
            let old = pair[OLD].get(benchmark)?.in_unit(&new.unit)?;
            let log =
                (undisturbed(new, higher_is_better)? / undisturbed(&old, higher_is_better)?).ln();
            log.is_finite().then_some(if higher_is_better { -log } else { log })
        };
        self.forks.iter().filter_map(ratio).collect()
    }

    /// Settles what the pairs can tell. With `is_last`, the rest is unknown.
    pub fn judge(&mut self, rule_of: impl Fn(&Sample) -> (Rule, Sequential), is_last: bool) {
        let (old, mut is_open) = (self.results_of(OLD), false);
        for new in self.results().samples() {
            if self.outcome.changes.iter().any(|change| change.benchmark == new.benchmark) {
                continue;
            }
            let (rule, test) = rule_of(new);
            let old = old.get(&new.benchmark).and_then(|old| old.in_unit(&new.unit));
            let (change, is_settled) = match old {
                Some(old) => self.weigh(&old, new, &rule, &test),
                None => (Change::unknown(new, "the old version has no such result"), true),
            };
            if is_settled || is_last {
                self.outcome.changes.push(rule.qualify(change));
            }
            is_open |= !is_settled && rule.can_fail();
        }
        self.is_over |= !is_open && !self.forks.is_empty();
    }

    fn weigh(&self, old: &Sample, new: &Sample, rule: &Rule, test: &Sequential) -> (Change, bool) {
        if let Some(change) = rule.judge_count(old, new) {
            return (change, true);
        }
        let pairs = self.pairs(&new.benchmark, rule.higher_is_better);
        let unknown = |reason| Change { old: old.mean(), ..Change::unknown(new, reason) };
        let Some(seen) = Trimmed::of(&pairs) else {
            return (
                unknown("too few of its forks have a ratio"),
                self.forks.len() > pairs.len() + 1,
            );
        };
        let rounding = old.log_rounding() + new.log_rounding();
        let settled = test.verdict(&pairs);
        let (verdict, reason) = match settled {
            Some(Verdict::Same) => (Verdict::Same, "the pairs rule out a slowdown that counts"),
            Some(_) if seen.centre.abs() <= rounding => {
                (Verdict::Unknown, "too few digits were printed")
            }
            Some(verdict) => (verdict, "the pairs of forks agree on it"),
            None => (Verdict::Unknown, "too noisy to tell with the forks and the time that it had"),
        };
        let (low, high) = seen.interval(rule.detector.confidence);
        let [ratio, low, high] = [seen.centre, low, high].map(|log| log.exp().min(f64::MAX));
        let suspect = settled.is_none() && seen.centre >= test.resolution / 2.0 && low > 1.0;
        let (ratio, interval) = (Some(ratio), Some((low, high)));
        (Change { verdict, suspect, ratio, interval, ..unknown(reason) }, settled.is_some())
    }
}

/// Other work on the machine only ever slows an iteration, so the better ones say the most.
fn undisturbed(sample: &Sample, higher_is_better: bool) -> Option<f64> {
    let share = if higher_is_better { 0.9 } else { 0.1 };
    let values: Vec<_> = sample.forks.iter().flat_map(Fork::values).copied().collect();
    quantile(&values, share).ok()
}
