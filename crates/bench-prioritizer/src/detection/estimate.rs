//! The logarithm of a benchmark's value, and how well it is known.

use core_metrics::stats::{Welch, mean, variance};

use super::change::LARGE_RATIO;
use crate::harness::{Fork, Sample};

/// Neighbouring iterations resemble each other; the means of a few long batches much less.
const BATCHES: usize = 10;

pub(super) struct Estimate {
    pub centre: f64,
    /// The squared standard error.
    pub variance: f64,
    /// The number of values behind it.
    pub count: f64,
    /// Whether those come from several forks, and so show how forks differ.
    pub is_replicated: bool,
}

impl Estimate {
    /// `None` for a single value, or one that is not positive.
    pub fn of(sample: &Sample) -> Option<Self> {
        match &sample.forks[..] {
            &[Fork::Summary { mean, error, count }] => Self::of_summary(mean, error, count, false),
            [fork] => {
                let values = fork.values();
                let batches = values.len().min(BATCHES);
                let edge = |batch| batch * values.len() / batches;
                let means = (0..batches).map(|batch| mean(&values[edge(batch)..edge(batch + 1)]));
                Self::of_values(means.collect::<Result<_, _>>().ok()?, false)
            }
            _ => Self::of_values(sample.fork_means()?, true),
        }
    }

    pub fn of_summary(mean: f64, error: f64, count: u64, is_replicated: bool) -> Option<Self> {
        let (centre, variance) = (mean.ln(), (error / mean).powi(2));
        let is_usable = count > 1 && centre.is_finite() && variance.is_finite();
        is_usable.then_some(Self { centre, variance, count: count as f64, is_replicated })
    }

    fn of_values(values: Vec<f64>, is_replicated: bool) -> Option<Self> {
        let logs: Vec<_> = values.into_iter().map(f64::ln).collect();
        let count = logs.len() as f64;
        let (centre, variance) = (mean(&logs).ok()?, variance(&logs).ok()? / count);
        Some(Self { centre, variance, count, is_replicated })
    }

    /// The interval of `new - self`.
    ///
    /// Student's test is exact for an unchanged benchmark, and Welch's allows one run to be noisier.
    /// Welch's is too bold when three forks meet many, so the wider interval counts. But one noisy
    /// run leaves it so few degrees of freedom that it misses a tenfold change, so Student's alone
    /// counts where it shows a large one.
    pub fn interval_to(&self, new: &Self, confidence: f64) -> Option<(f64, f64)> {
        let difference = new.centre - self.centre;
        let sides = [self, new];
        let welch = Welch::of_estimates(difference, sides.map(|s| (s.variance, s.count - 1.0)));
        let (low, high) = welch.interval(confidence).ok()?;
        if !(self.is_replicated && new.is_replicated) {
            return Some((low, high));
        }
        let freedom = self.count + new.count - 2.0;
        let squares: f64 = sides.iter().map(|s| s.variance * s.count * (s.count - 1.0)).sum();
        let pooled = squares / freedom * (self.count.recip() + new.count.recip());
        let student = student_interval(difference, pooled, freedom, confidence)?;
        let is_large = student.0.max(-student.1) > LARGE_RATIO.ln();
        Some(if is_large { student } else { (low.min(student.0), high.max(student.1)) })
    }
}

pub(super) fn student_interval(
    centre: f64,
    variance: f64,
    freedom: f64,
    confidence: f64,
) -> Option<(f64, f64)> {
    Welch::of_estimates(centre, [(variance, freedom), (0.0, freedom)]).interval(confidence).ok()
}
