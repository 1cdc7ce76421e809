//! Which benchmarks got slower or faster between two runs.
//!
//! A *fork* is one process, and the iterations within it are not independent. So the model is
//! `ln(mean of a fork) = level of its run + noise`, and a test gives an interval for the difference
//! of two levels. With a single fork, the means of ten batches stand in for forks. They miss what
//! differs between processes, so the interval must then clear an *allowance* for that. It is also
//! widened by the rounding of printed values. A benchmark is slower or faster only if the interval
//! lies to one side, and the same only if the noise could not hide a large change.
//!
//! ```
//! # use bench_prioritizer::detection::{Detector, Verdict};
//! # use bench_prioritizer::harness::Sample;
//! let old = Sample::new("parse", "ns/op", [100.0, 101.0, 99.0]);
//! let new = Sample::new("parse", "us/op", [0.120, 0.121, 0.119]);
//! let change = Detector::default().compare(&old, &new)?;
//! assert_eq!(change.verdict, Verdict::Slower);
//! assert!((change.ratio.unwrap() - 1.2).abs() < 1e-9);
//! # Ok::<(), bench_prioritizer::Error>(())
//! ```

mod bootstrap;
mod change;
mod count;
mod drift;
mod estimate;
mod past;
mod sequential;
pub mod simulation;
mod thresholds;

use rayon::prelude::*;
use sbst_io::Names;
use sbst_traits::{Seed, Threads, require, require_within};
use serde::{Deserialize, Serialize};

pub(crate) use self::change::HUGE_RATIO;
pub use self::change::{Change, Diff, Slowdown, Verdict};
use self::change::{Evidence, Pair};
pub use self::drift::Drift;
use self::estimate::Estimate;
pub(crate) use self::past::{Pasts, weigh_against};
pub(crate) use self::sequential::{FEWEST_PAIRS, Sequential, Trimmed};
pub(crate) use self::thresholds::Rule;
pub use self::thresholds::Thresholds;
use crate::gate::Gate;
use crate::harness::{Results, Sample, spread_failures};
use crate::{Error, History, Measurement, Result};

/// How the interval of a ratio is found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IntervalMethod {
    /// Welch's test on the logarithms of the forks' means. It holds its nominal rate.
    #[default]
    Welch,
    /// The percentile interval of a hierarchical bootstrap of the ratio of means, after Kalibera and
    /// Jones, "Quantifying Performance Changes with Effect Size Confidence Intervals". With few
    /// forks it raises several times as many false alarms as its confidence promises.
    Bootstrap {
        /// How often to resample, from 100 to 10 million.
        replicates: usize,
    },
}

/// The settings of change detection. Change some with `Detector { …, ..Detector::default() }`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Detector {
    /// How the interval is found.
    pub method: IntervalMethod,
    /// The confidence of each interval: 0.99.
    pub confidence: f64,
    /// A smaller change is no change, however significant: 0.01, for 1%.
    pub min_change: f64,
    /// The same for an exact count: 0.
    #[serde(default)]
    pub min_count_change: f64,
    /// How far two processes may differ by chance, where a run has only one: 0.25.
    pub process_noise: f64,
    /// Hold the confidence for all benchmarks together, by Bonferroni's rule.
    pub whole_suite: bool,
    /// If the suite has a [`Drift`], judge each benchmark against it. Only [`Detector::diff`] can.
    pub remove_drift: bool,
    /// The source of the bootstrap's resamples.
    pub seed: Seed,
    /// The most threads at once, or 0 for rayon's current pool.
    pub threads: usize,
}

impl Default for Detector {
    fn default() -> Self {
        Self {
            method: IntervalMethod::Welch,
            confidence: 0.99,
            min_change: 0.01,
            min_count_change: 0.0,
            process_noise: 0.25,
            whole_suite: false,
            remove_drift: false,
            seed: Seed::default(),
            threads: 0,
        }
    }
}

impl Detector {
    /// The paper's: 10,000 bootstrap replicates at 99%, and no other condition.
    pub fn paper() -> Self {
        let method = IntervalMethod::Bootstrap { replicates: 10_000 };
        Self { method, min_change: 0.0, ..Self::default() }
    }

    /// Sets the [`seed`](#structfield.seed).
    #[must_use]
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Sets the number of [`threads`](#structfield.threads).
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Compares the benchmarks that both runs have. It is an error if there is none, unless the
    /// new run has failed.
    pub fn diff(&self, old: &Results, new: &Results) -> Result<Diff> {
        self.diff_with(old, new, &Thresholds::default())
    }

    /// As [`Detector::diff`], with other settings for some benchmarks or metrics.
    pub fn diff_with(&self, old: &Results, new: &Results, thresholds: &Thresholds) -> Result<Diff> {
        self.check()?;
        let old = &*old.named_like(new.names());
        let new = &*new.named_like(old.names());
        let known: Vec<_> = old.samples().iter().map(|sample| &*sample.benchmark).collect();
        let new = &*spread_failures(new, &known);
        let pairs: Vec<_> =
            new.samples().iter().filter_map(|new| Some((old.get(&new.benchmark)?, new))).collect();
        let failed = |sample: &Sample| Some(format!("{}: {}", sample.benchmark, sample.problem()?));
        let mut failures: Vec<_> = new.samples().iter().filter_map(failed).collect();
        failures.extend_from_slice(new.failures());
        point_out_lookalikes(old.names().iter().chain(new.names().iter()));
        if pairs.is_empty() && failures.is_empty() {
            let first = |run: &Results| run.samples().first().map(|s| s.benchmark.clone());
            let [old, new] = [old, new].map(|run| first(run).unwrap_or_default());
            return Err(Error::NothingInCommon { old, new });
        }
        let detector = self.for_suite_of(pairs.len());
        let weigh_all = || pairs.par_iter().map(|(old, new)| detector.weigh(old, new)).collect();
        let weighed: Vec<_> = Threads::new(self.threads)?.install(weigh_all);
        let drift = Drift::of(weighed.iter().filter_map(Pair::log_ratio).collect());
        let shift = match drift {
            Some(drift) if self.remove_drift => drift.ratio.ln(),
            _ => 0.0,
        };
        let only_in = |run: &Results, other: &Results| {
            let names = run.samples().iter().map(|sample| &sample.benchmark);
            names.filter(|name| other.get(name).is_none()).cloned().collect()
        };
        let removed: Vec<_> = only_in(old, new);
        let had_value = |name: &String| old.get(name).is_some_and(|old| old.problem().is_none());
        let judge = |(pair, (_, new)): (Pair, &(&Sample, &Sample))| {
            let rule = thresholds.rule(detector, &new.benchmark, &new.unit);
            rule.qualify(rule.orient(pair.judge(shift, &rule.detector)))
        };
        Ok(Diff {
            changes: weighed.into_iter().zip(&pairs).map(judge).collect(),
            added: only_in(new, old),
            removed_may_have_failed: new.hides_failures && removed.iter().any(had_value),
            removed,
            failures,
            drift,
        })
    }

    /// Compares two samples of one benchmark.
    pub fn compare(&self, old: &Sample, new: &Sample) -> Result<Change> {
        self.check()?;
        Ok(self.weigh(old, new).judge(0.0, self))
    }

    /// Compares a sample with the last value of its `past`, which is oldest first.
    ///
    /// A history keeps no iterations, so this never bootstraps. From six values on, a change must
    /// also stand out from the usual step between versions.
    pub fn compare_with_past(&self, past: &[Measurement], new: &Sample) -> Result<Change> {
        self.check()?;
        Ok(weigh_against(self, past.iter().rfind(|row| row.value.is_some()), past, new))
    }

    /// Short for [`Gate::record`] with these settings.
    pub fn record(
        &self,
        history: &mut History,
        version: &str,
        run: &Results,
    ) -> Result<Vec<Change>> {
        Gate::from(*self).record(history, version, run)
    }

    /// The detector for each of so many benchmarks.
    pub(crate) fn for_suite_of(&self, benchmarks: usize) -> Self {
        let tests = if self.whole_suite { benchmarks.max(1) as f64 } else { 1.0 };
        Self { confidence: 1.0 - (1.0 - self.confidence) / tests, whole_suite: false, ..*self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let is_confidence = (0.5..1.0).contains(&self.confidence);
        require(is_confidence, "the confidence", self.confidence, "at least 0.5 and below 1")?;
        for (name, share) in [
            ("the least change", self.min_change),
            ("the least change of a count", self.min_count_change),
            ("the process noise", self.process_noise),
        ] {
            require((0.0..f64::INFINITY).contains(&share), name, share, "0 or more")?;
        }
        if let IntervalMethod::Bootstrap { replicates } = self.method {
            require_within("the number of replicates", replicates, 100..=10_000_000)?;
        }
        Ok(())
    }

    fn weigh(&self, old: &Sample, new: &Sample) -> Pair {
        Pair::new(old, new, |old, new| {
            let estimates = [Estimate::of(old)?, Estimate::of(new)?];
            match self.method {
                IntervalMethod::Welch => self.welch(estimates),
                IntervalMethod::Bootstrap { replicates } => {
                    let interval =
                        bootstrap::interval(old, new, replicates, self.seed, self.confidence);
                    Some(Evidence { interval: interval?, allowance: 0.0 })
                }
            }
        })
    }

    fn welch(&self, [old, new]: [Estimate; 2]) -> Option<Evidence> {
        let is_replicated = old.is_replicated && new.is_replicated;
        let allowance = if is_replicated { 0.0 } else { self.process_noise.ln_1p() };
        Some(Evidence { interval: old.interval_to(&new, self.confidence)?, allowance })
    }
}

pub(crate) fn point_out_lookalikes<'a>(benchmarks: impl Iterator<Item = &'a str>) {
    benchmarks.collect::<Names>().point_out_lookalikes("benchmarks");
}
