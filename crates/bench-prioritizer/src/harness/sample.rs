use core_metrics::stats::{mean, variance};
use serde::{Deserialize, Serialize};

use crate::{Measurement, Unit};

/// All that one run measured of one benchmark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The benchmark's name, with its parameters.
    pub benchmark: String,
    /// The [`Unit`] of every value.
    pub unit: String,
    /// The independent repetitions.
    pub forks: Vec<Fork>,
    /// Why the values cannot be trusted, such as an error that the harness reported.
    pub failure: Option<String>,
    /// How far the harness may have rounded each value to print it; 0 if it kept all digits.
    #[serde(default)]
    pub rounding: f64,
}

/// One independent repetition of a benchmark, as a rule a process of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fork {
    /// The value of each iteration, in order.
    Iterations(Vec<f64>),
    /// Iterations that each timed many invocations, as in JMH's sample mode.
    Sampled {
        /// The mean of each iteration.
        means: Vec<f64>,
        /// The standard error of each of those means.
        errors: Vec<f64>,
    },
    /// The harness kept no single values.
    Summary {
        /// Their mean.
        mean: f64,
        /// The standard error of that mean.
        error: f64,
        /// How many there were.
        count: u64,
    },
}

impl Sample {
    /// A sample of these forks.
    ///
    /// ```
    /// # use bench_prioritizer::harness::Sample;
    /// let sample = Sample::new("parse", "ns/op", [vec![10.0, 12.0], vec![13.0, 13.0]]);
    /// assert_eq!(sample.mean(), Some(12.0));
    /// ```
    pub fn new(
        benchmark: impl Into<String>,
        unit: impl Into<String>,
        forks: impl IntoIterator<Item: Into<Fork>>,
    ) -> Self {
        let forks = forks.into_iter().map(Into::into).filter(|fork| !fork.values().is_empty());
        Self {
            benchmark: benchmark.into(),
            unit: unit.into(),
            forks: forks.collect(),
            failure: None,
            rounding: 0.0,
        }
    }

    /// A benchmark that gave no result.
    pub fn failed(benchmark: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { failure: Some(reason.into()), ..Self::new(benchmark, "", None::<Fork>) }
    }

    /// The mean of the forks' means. `None` after a failure, or without finite values.
    pub fn mean(&self) -> Option<f64> {
        mean(&self.fork_means()?).ok()
    }

    /// Why it has no [mean](Sample::mean), if so.
    pub fn problem(&self) -> Option<&str> {
        let reason = self.failure.as_deref().unwrap_or("its result is missing or not a number");
        self.mean().is_none().then_some(reason)
    }

    /// The mean of each fork. `None` as for [`Sample::mean`].
    pub fn fork_means(&self) -> Option<Vec<f64>> {
        let means = self.forks.iter().map(|fork| mean(fork.values()).ok());
        if self.failure.is_some() { None } else { means.collect() }
    }

    /// The row for a history. Its error is the standard deviation of the forks' means, and is
    /// empty with one fork.
    pub fn measurement(&self) -> Measurement {
        Measurement {
            benchmark: self.benchmark.clone(),
            value: self.mean(),
            unit: self.unit.clone(),
            error: self.fork_means().and_then(|means| variance(&means).ok()).map(f64::sqrt),
            ..Measurement::default()
        }
    }

    /// The same sample in another unit. `None` if a value does not convert.
    pub fn in_unit(&self, unit: &str) -> Option<Self> {
        let (from, to) = (Unit::new(&self.unit), Unit::new(unit));
        let forks = self.forks.iter().map(|fork| fork.map(|value| from.convert(value, &to)));
        let scale = self.mean().and_then(|mean| Some(from.convert(mean, &to)? / mean));
        Some(Self {
            benchmark: self.benchmark.clone(),
            unit: unit.to_owned(),
            forks: forks.collect::<Option<_>>()?,
            failure: self.failure.clone(),
            rounding: self.rounding * scale.filter(|scale| scale.is_finite()).unwrap_or(0.0),
        })
    }

    /// How far the logarithm of the mean may be from that of the values before they were rounded.
    pub(crate) fn log_rounding(&self) -> f64 {
        let share = self.rounding / self.mean().unwrap_or(f64::INFINITY);
        // A value of one step is the least that is printed as more than 0.
        -(-share.clamp(0.0, 0.5)).ln_1p()
    }

    /// Another metric of `benchmark`, which counts as a benchmark of its own.
    pub(super) fn of_metric(benchmark: &str, unit: &str, value: f64) -> Option<Self> {
        value.is_finite().then(|| Self::new(format!("{benchmark} [{unit}]"), unit, [value]))
    }

    /// Takes over the forks of another sample of this benchmark.
    pub(crate) fn absorb(&mut self, other: Self) {
        if self.forks.is_empty() {
            self.unit.clone_from(&other.unit);
        }
        if other.unit == self.unit {
            self.forks.extend(other.forks);
            self.rounding = self.rounding.max(other.rounding);
        } else if let Some(converted) = other.in_unit(&self.unit) {
            self.forks.extend(converted.forks);
            self.rounding = self.rounding.max(converted.rounding);
        } else {
            self.failure = Some(format!("it has results in `{}` and `{}`", self.unit, other.unit));
        }
        self.failure = self.failure.take().or(other.failure);
    }
}

impl Fork {
    /// The value of each iteration, or the one mean of a summary.
    pub fn values(&self) -> &[f64] {
        match self {
            Self::Iterations(values) | Self::Sampled { means: values, .. } => values,
            Self::Summary { mean, .. } => std::slice::from_ref(mean),
        }
    }

    /// How many values are behind it.
    pub(crate) fn count(&self) -> u64 {
        match self {
            Self::Summary { count, .. } => *count,
            _ => self.values().len() as u64,
        }
    }

    /// A summary from the standard deviation of single values.
    pub(crate) fn of_deviation(mean: f64, deviation: f64, count: u64) -> Self {
        Self::Summary { mean, error: deviation / (count.max(1) as f64).sqrt(), count }
    }

    /// A fork whose iterations list each value with how often it occurred.
    pub(super) fn of_histograms(iterations: &[Vec<(f64, f64)>]) -> Self {
        let summarise = |bins: &Vec<(f64, f64)>| {
            let count: f64 = bins.iter().map(|(_, count)| count).sum();
            let total = |term: &dyn Fn(f64) -> f64| -> f64 {
                bins.iter().map(|&(value, count)| count * term(value)).sum()
            };
            let mean = total(&|value| value) / count;
            (count > 0.0).then(|| (mean, total(&|value| (value - mean).powi(2)).sqrt() / count))
        };
        let (means, errors): (Vec<_>, Vec<_>) = iterations.iter().filter_map(summarise).unzip();
        if iterations.iter().all(|bins| bins.len() <= 1) {
            Self::Iterations(means)
        } else {
            Self::Sampled { means, errors }
        }
    }

    /// Converts each value, and keeps each error in proportion to its value.
    fn map(&self, convert: impl Fn(f64) -> Option<f64>) -> Option<Self> {
        let old = self.values();
        let new: Vec<f64> = old.iter().copied().map(convert).collect::<Option<_>>()?;
        let scale = |index: usize| if old[index] == 0.0 { 0.0 } else { new[index] / old[index] };
        Some(match self {
            Self::Iterations(_) => Self::Iterations(new),
            Self::Sampled { errors, .. } => {
                let errors = (0..old.len()).zip(errors).map(|(i, error)| error * scale(i));
                Self::Sampled { errors: errors.collect(), means: new }
            }
            &Self::Summary { error, count, .. } => {
                Self::Summary { mean: new[0], error: error * scale(0), count }
            }
        })
    }
}

impl From<Vec<f64>> for Fork {
    fn from(iterations: Vec<f64>) -> Self {
        Self::Iterations(iterations)
    }
}

impl From<f64> for Fork {
    fn from(value: f64) -> Self {
        Self::Iterations(vec![value])
    }
}
