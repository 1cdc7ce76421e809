//! Weighs a sample against what a history keeps: a value and an error for each version.
//!
//! The last value and its error stand for the old run. A *step* is the log ratio of two neighbouring
//! values. Once there are five, their spread gives a second interval, and the result spans both.

use core_metrics::stats::median;

use super::estimate::{Estimate, student_interval};
use super::{Change, Detector, Evidence, Pair};
use crate::harness::Sample;
use crate::{History, Measurement, Unit};

/// How many of the latest steps between versions tell the usual one.
const STEPS: std::ops::RangeInclusive<usize> = 5..=30;
/// A history does not say how many forks were behind an error.
const ASSUMED_FORKS: u64 = 3;
/// A step counts as at most this many median steps: three standard deviations of normal data.
const LONGEST_STEP: f64 = 4.5;
/// The degrees of freedom that each step adds. Neighbouring steps share a value.
const FREEDOM_PER_STEP: f64 = 0.6;

/// Each benchmark's latest values before some version: as many as [`weigh_against`] looks at.
pub(crate) struct Pasts<'a> {
    history: &'a History,
    /// By the history's numbers of the benchmarks, oldest first.
    values: Vec<Vec<Measurement>>,
}

impl<'a> Pasts<'a> {
    /// A version that the history lacks comes after all that it has.
    pub fn before(version: Option<&str>, history: &'a History) -> Self {
        let earlier = history.place_of(version);
        let mut values = vec![Vec::new(); history.benchmarks.len()];
        for entry in history.versions[..earlier].iter().rev().flat_map(|entries| entries.iter()) {
            let past = &mut values[entry.benchmark];
            if entry.value.is_some() && past.len() <= *STEPS.end() {
                let (value, error) = (entry.value, entry.error);
                let unit = history.units[entry.unit].to_string();
                past.push(Measurement { value, error, unit, ..Measurement::default() });
            }
        }
        values.iter_mut().for_each(|past| past.reverse());
        Self { history, values }
    }

    /// The row that keeps the sample in the history, with its change since the value before.
    pub fn row(&self, detector: &Detector, sample: &Sample) -> Measurement {
        let number = self.history.benchmarks.find(sample.benchmark.trim());
        let past = number.map_or(&[][..], |number| &self.values[number]);
        let change = weigh_against(detector, past.last(), past, sample);
        Measurement { change: change.percent(), ..sample.measurement() }
    }
}

/// Compares a sample with the value of its `past` that stands for the old run.
pub(crate) fn weigh_against(
    detector: &Detector,
    old: Option<&Measurement>,
    past: &[Measurement],
    new: &Sample,
) -> Change {
    let Some(last) = old else {
        return Change::unknown(new, "it has no earlier value");
    };
    // A history does not keep the rounding, but the same harness printed the last value.
    let rounding = if last.unit == new.unit { new.rounding } else { 0.0 };
    // An error of 0 says that several forks agreed.
    let forks = last.value.into_iter().chain(last.value.filter(|_| last.error == Some(0.0)));
    let old = Sample { rounding, ..Sample::new(&new.benchmark, &last.unit, forks) };
    Pair::new(&old, new, |old, new| {
        let (old_mean, new_mean) = (old.mean()?, new.mean()?);
        let share = last.error.zip(last.value).map(|(error, value)| error / value);
        let error = old_mean * share.unwrap_or(0.0) / (ASSUMED_FORKS as f64).sqrt();
        let by_forks = Estimate::of_summary(old_mean, error, ASSUMED_FORKS, share.is_some())
            .zip(Estimate::of(new))
            .and_then(|(old, new)| detector.welch([old, new]));

        let by_steps = usual_step(past, &new.unit).and_then(|(deviation, freedom)| {
            let step = (new_mean / old_mean).ln();
            student_interval(step, deviation.powi(2), freedom, detector.confidence)
        });
        let Some((low, high)) = by_steps else { return by_forks };
        // The steps show how processes differ, so nothing has to be allowed for that.
        let own = by_forks.map_or((low, high), |evidence| evidence.interval);
        Some(Evidence { interval: (low.min(own.0), high.max(own.1)), allowance: 0.0 })
    })
    .judge(0.0, detector)
}

/// The standard deviation of a step in the logarithm, and its degrees of freedom. Long steps are
/// cut short, since they may be real changes.
fn usual_step(past: &[Measurement], unit: &str) -> Option<(f64, f64)> {
    let unit = Unit::new(unit);
    let values = past.iter().rev().filter_map(|m| Unit::new(&m.unit).convert(m.value?, &unit));
    let logs: Vec<_> =
        values.filter(|&value| value > 0.0).map(f64::ln).take(STEPS.end() + 1).collect();
    let steps: Vec<_> = logs.windows(2).map(|pair| (pair[0] - pair[1]).abs()).collect();
    let typical = median(&steps).ok().filter(|&size| size > 0.0 && STEPS.contains(&steps.len()))?;
    let squares: f64 = steps.iter().map(|step| step.min(LONGEST_STEP * typical).powi(2)).sum();
    let count = steps.len() as f64;
    Some(((squares / count).sqrt(), FREEDOM_PER_STEP * count))
}
