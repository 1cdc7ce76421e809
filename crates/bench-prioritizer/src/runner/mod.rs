//! Runs a suite in the order that finds changes soonest, and records what it measures.
//!
//! ```no_run
//! # use std::time::Duration;
//! # use bench_prioritizer::Store;
//! # use bench_prioritizer::runner::{Harness, Runner, Suite};
//! let suite = Suite::new(Harness::Criterion, ["cargo", "bench"]);
//! let store = Store::new("benchmarks.csv");
//! let run = Runner::new(&suite, &store)
//!     .record_as("1.4.0")
//!     .time(Duration::from_secs(600))
//!     .run(|outcome| println!("{}: {:?}", outcome.target, outcome.changes))?;
//! assert!(run.passed());
//! # Ok::<(), bench_prioritizer::Error>(())
//! ```

mod against;
mod bisect;
mod checkout;
mod confirm;
mod duel;
mod execute;
mod jmh;
mod ledger;
mod run;
mod schedule;
mod suite;

use std::collections::HashSet;
use std::time::Duration;

use sbst_traits::{Budget, Deadline, Observer, Progress, SettingError, StopReason, require};

pub use self::bisect::{Bisection, Probe};
use self::execute::{Attempt, Obstacle};
use self::ledger::Ledger;
pub use self::run::{Run, Status, TargetRun};
use self::schedule::{Job, Owners, Policy};
pub use self::suite::{Harness, Suite};
use crate::detection::{Change, Detector, Drift, Pasts, Thresholds};
use crate::gate::Gate;
use crate::harness::{Reader, Results, Sample};
use crate::{History, Measurement, OtherColumns, Result, Store};

/// Runs a [`Suite`] one benchmark at a time, by expected change per second.
#[must_use]
pub struct Runner<'a> {
    suite: &'a Suite,
    store: Option<&'a Store>,
    version: Option<&'a str>,
    baseline: Option<&'a Results>,
    reader: Reader,
    gate: Gate,
    policy: Policy<'a>,
    filter: &'a [String],
    timeout: Duration,
    forks: Option<usize>,
    build: &'a [String],
    resolution: f64,
    observer: &'a dyn Observer,
}

impl<'a> Runner<'a> {
    /// Runs all of the suite, compares it with the history in `store`, and records nothing.
    pub fn new(suite: &'a Suite, store: &'a Store) -> Self {
        Self { store: Some(store), ..Self::without_history(suite) }
    }

    /// The same without a history, as for [`Runner::against`] and [`Runner::bisect`].
    pub fn without_history(suite: &'a Suite) -> Self {
        Self {
            suite,
            store: None,
            version: None,
            baseline: None,
            reader: Reader::default(),
            gate: Gate::default(),
            policy: Policy { budget: Budget::unlimited(), patience: 5, first: &[] },
            filter: &[],
            timeout: Duration::from_secs(3600),
            forks: None,
            build: &[],
            resolution: 0.05,
            observer: &(),
        }
    }

    /// Records results under this version as they come, and compares with the versions before it.
    pub fn record_as(self, version: &'a str) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Compares with these results, and not with the history.
    pub fn baseline(self, baseline: &'a Results) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// Says what the other columns mean, if the suite writes plain tables.
    pub fn columns(self, columns: OtherColumns) -> Self {
        Self { reader: Reader { columns, ..self.reader }, ..self }
    }

    /// Sets how changes are detected.
    pub fn detector(self, detector: Detector) -> Self {
        Self { gate: Gate { detector, ..self.gate }, ..self }
    }

    /// Sets the detector, the thresholds and how long a slowdown fails.
    pub fn gate(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    /// Limits the time of the run, counting the build that listing the suite may start. Any other
    /// limit is refused.
    pub fn budget(self, budget: Budget) -> Self {
        Self { policy: Policy { budget, ..self.policy }, ..self }
    }

    /// Short for a [`budget`](Self::budget) of this time.
    pub fn time(self, limit: Duration) -> Self {
        self.budget(Budget::time(limit))
    }

    /// A target that has not run for this many versions goes first: 5.
    pub fn patience(self, versions: usize) -> Self {
        Self { policy: Policy { patience: versions, ..self.policy }, ..self }
    }

    /// Runs these benchmarks, which cover changed code, before all but the overdue ones.
    pub fn affected(self, benchmarks: &'a [String]) -> Self {
        Self { policy: Policy { first: benchmarks, ..self.policy }, ..self }
    }

    /// Runs only the targets whose names hold one of these texts.
    pub fn filter(self, filter: &'a [String]) -> Self {
        Self { filter, ..self }
    }

    /// Limits each target, with all its forks: an hour.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Starts each target this many times: 3, or 1 for JMH, which forks by itself. Against a commit
    /// it is the most pairs: 30.
    pub fn forks(self, forks: usize) -> Self {
        Self { forks: Some(forks), ..self }
    }

    /// Runs this command first in each version's folder, for a harness that does not build itself.
    pub fn build(self, command: &'a [String]) -> Self {
        Self { build: command, ..self }
    }

    /// The slowdown that a run against a commit should not miss: 0.05. Under half of it is no change.
    pub fn resolution(self, share: f64) -> Self {
        Self { resolution: share, ..self }
    }

    /// Lets `observer` count the targets and stop the run. What was measured is kept.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Runs the suite, and hands each outcome to `report` as soon as it is known.
    ///
    /// Against a history those verdicts are provisional. At the end the suite is judged as a whole,
    /// and what looks slower is measured again if there is time; the better measurement counts.
    ///
    /// A benchmark that fails is part of the result. It is an error if the suite cannot be started
    /// or listed, or the history cannot be read or written.
    pub fn run(&self, mut report: impl FnMut(&TargetRun)) -> Result<Run> {
        self.run_all(&mut report)
    }

    fn run_all(&self, report: &mut dyn FnMut(&TargetRun)) -> Result<Run> {
        let clock = Deadline::new(self.observer, self.policy.budget.time);
        let left = || clock.left().unwrap_or(Duration::MAX);
        self.check()?;
        let history = self.history()?;
        let mut ledger = Ledger::new(self.store.zip(self.version));
        // Finds out before any benchmark runs whether the history can be written.
        ledger.store()?;
        let targets = self.prepare(self.suite, &history, &clock)?;
        let mut jobs = schedule::plan(targets, &history, &self.policy)?;
        let owners = Owners::new(jobs.iter().map(|job| &job.target));
        let left_out = self.apply_filter(&mut jobs)?;
        let detector = self.gate.detector.for_suite_of(jobs.iter().flat_map(Job::names).count());
        let pasts = Pasts::before(self.version, &history);
        let gate = Gate { detector, ..self.gate.clone() };

        let (mut outcomes, mut results) = (Vec::new(), Results::default());
        let finished = jobs.iter().try_for_each(|job| {
            let (done, total) = (outcomes.len() as u64, Some(jobs.len() as u64));
            self.observer.progress(&Progress { done, total, best: &[] });
            let is_first = outcomes.iter().all(|o: &TargetRun| o.status == Status::Skipped);
            let (mut outcome, mut samples, took) = self.turn(job, left(), is_first)?;
            // A loose filter in a template also brings the benchmarks of other targets.
            samples.retain(|sample| owners.of(&sample.benchmark) == owners.of(&job.target.name));
            history.hand_on_directions(&mut samples);
            let rows: Vec<_> = samples.iter().map(|sample| pasts.row(&detector, sample)).collect();
            outcome.changes = if let Some(baseline) = self.baseline {
                let old = baseline.named_like(&samples.iter().map(|it| &it.benchmark).collect());
                let compare = |new| compare(detector, &gate.thresholds, &old, new);
                samples.iter().map(compare).collect::<Result<_>>()?
            } else {
                let judged = gate.judge(&history, self.version, &samples, &HashSet::new());
                judged.into_iter().map(|(change, _)| change).collect()
            };
            let stored = ledger.add(if rows.is_empty() { job.blank_rows() } else { rows }, took);
            report(&outcome);
            outcomes.push(outcome);
            results.extend(samples);
            stored
        });
        let finished = finished.and_then(|()| match self.baseline {
            Some(_) => Ok(()),
            None => self.confirm(&history, &jobs, &mut outcomes, &mut results, &mut ledger, &clock),
        });
        left_out.iter().try_for_each(|job| ledger.add(job.blank_rows(), None))?;
        ledger.store().and(finished)?;

        let is_cut = outcomes.iter().any(|o| matches!(o.status, Status::Skipped | Status::TooLong));
        let stop = match is_cut {
            _ if self.observer.cancelled() => StopReason::Cancelled,
            true => StopReason::Time,
            false => StopReason::Converged,
        };
        let ratios = outcomes.iter().flat_map(|o| &o.changes).filter_map(|change| change.ratio);
        Ok(Run { drift: Drift::of(ratios.map(f64::ln).collect()), outcomes, stop, results })
    }

    fn history(&self) -> Result<History> {
        self.store.map_or_else(|| Ok(History::default()), Store::load)
    }

    fn check(&self) -> Result<()> {
        self.policy.budget.time_alone()?;
        require(self.forks != Some(0), "the number of forks", 0, "at least 1")?;
        require(self.policy.patience > 0, "the patience", 0, "at least 1")?;
        require(!self.timeout.is_zero(), "the timeout", 0, "above 0")?;
        if let Some(version) = self.version {
            require(self.store.is_some(), "the history", "missing", "given, to record a version")?;
            History::default().record(version, &[Measurement::new("any benchmark", 1.0, "")])?;
        }
        self.suite.check().and(self.gate.detector.check())
    }

    /// Returns the jobs that the filter leaves out.
    fn apply_filter(&self, jobs: &mut Vec<Job>) -> Result<Vec<Job>> {
        let matches = |job: &Job| self.filter.iter().any(|text| job.target.name.contains(text));
        let left_out: Vec<_> =
            jobs.extract_if(.., |job| !self.filter.is_empty() && !matches(job)).collect();
        if let ([], [example, ..]) = (&jobs[..], &left_out[..]) {
            let expected = format!("part of a benchmark's name, such as `{}`", example.target.name);
            return Err(
                SettingError::new("the filter", format!("{:?}", self.filter), expected).into()
            );
        }
        Ok(left_out)
    }

    /// Runs a job if it fits. Also gives the time to plan with next time, unless it was skipped.
    fn turn(
        &self,
        job: &Job,
        left: Duration,
        is_first: bool,
    ) -> Result<(TargetRun, Vec<Sample>, Option<Duration>)> {
        let clock = Deadline::new(self.observer, left);
        let wanted = self.forks.unwrap_or(if self.suite.harness == Harness::Jmh { 1 } else { 3 });
        let fits = job.is_overdue || job.seconds.is_none_or(|own| own <= left.as_secs_f64());
        let Attempt { results, forks, obstacle } = if fits && !clock.cancelled() {
            let Self { suite, ref reader, observer, .. } = *self;
            execute::attempt(suite, &job.target, wanted, left.min(self.timeout), reader, observer)?
        } else {
            Attempt { results: Results::default(), forks: 0, obstacle: Some(Obstacle::Cancelled) }
        };
        let took = clock.elapsed();
        let failure =
            results.samples().iter().find_map(|sample| sample.problem().map(str::to_owned));
        let (status, problem) = match obstacle {
            Some(Obstacle::Failure(problem)) => (Status::Failed, Some(problem)),
            Some(Obstacle::Time) if self.timeout <= left => {
                (Status::TimedOut, Some(format!("it took over {:?}", self.timeout)))
            }
            _ if failure.is_some() => (Status::Failed, failure),
            _ if forks > 0 => (Status::Ran, None),
            Some(Obstacle::Time) if is_first => {
                (Status::TooLong, Some("it needs more than the whole budget".into()))
            }
            _ => (Status::Skipped, None),
        };
        let (target, reason) = (job.target.name.clone(), job.reason.clone());
        let seconds = took.as_secs_f64();
        let whole = match status {
            Status::Skipped => None,
            Status::Ran => Some(took.mul_f64(wanted as f64 / forks as f64)),
            _ => Some(took),
        };
        let outcome =
            TargetRun { target, reason, status, problem, seconds, forks, changes: Vec::new() };
        Ok((outcome, results.into_iter().collect(), whole))
    }
}

fn compare(
    detector: Detector,
    thresholds: &Thresholds,
    old: &Results,
    new: &Sample,
) -> Result<Change> {
    let rule = thresholds.rule(detector, &new.benchmark, &new.unit);
    match old.get(&new.benchmark) {
        Some(old) => Ok(rule.qualify(rule.orient(rule.detector.compare(old, new)?))),
        None => detector.compare_with_past(&[], new),
    }
}
