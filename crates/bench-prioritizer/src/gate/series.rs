//! One benchmark's values in one unit, and the levels that they fall into.

use std::ops::Range;

use core_metrics::change_points;

use super::rules::SETTLING;
use super::window::{RUNS, Track, median};
use crate::history::{Cause, Entry, Mark};
use crate::{History, Measurement, Unit};

/// A smaller shift does not end the level that an unmarked past starts with.
const RESOLUTION: f64 = 0.03;

pub(super) struct Series {
    /// The version of each value, oldest first.
    pub versions: Vec<usize>,
    pub values: Vec<f64>,
    /// Each value's error, as a share of it.
    errors: Vec<Option<f64>>,
    /// The first value of each level, in order.
    starts: Vec<(usize, Cause)>,
    /// -1 if higher is better, and otherwise 1.
    sign: f64,
}

/// A slowdown that was reported and not accepted.
pub(super) struct Debt {
    pub size: f64,
    /// The first version that had it.
    pub since: usize,
}

impl Series {
    /// Values that do not convert to `unit` are left out.
    pub fn new(history: &History, rows: &[(usize, Entry)], unit: &Unit, is_rate: bool) -> Self {
        let (versions, values, errors, starts) = Default::default();
        let sign = if is_rate { -1.0 } else { 1.0 };
        let mut series = Self { versions, values, errors, starts, sign };
        for &(version, entry) in rows {
            let value = entry.value.and_then(|own| history.units[entry.unit].convert(own, unit));
            if let Some(value) = value {
                series.push(version, value, entry.error.zip(entry.value).map(|(e, own)| e / own));
            }
            if let Some(&mark) = history.marks.get(&(version, entry.benchmark)) {
                series.begin(mark);
            }
        }
        series
    }

    pub fn push(&mut self, version: usize, value: f64, error: Option<f64>) {
        self.versions.push(version);
        self.values.push(value);
        self.errors.push(error.filter(|share| share.is_finite()));
    }

    /// Begins a level with the latest values.
    pub fn begin(&mut self, Mark { cause, values }: Mark) {
        let start = self.values.len().saturating_sub(values);
        self.starts.retain(|&(earlier, _)| earlier < start);
        self.starts.push((start, cause));
    }

    /// For a past that was never judged: how many of its values follow its last change.
    pub fn unmarked_level(&self) -> Option<usize> {
        self.starts.is_empty().then(|| {
            let recent = self.costs(self.values.len().saturating_sub(RUNS));
            let changes = change_points::find(&recent, RESOLUTION).unwrap_or_default();
            recent.len() - changes.last().map_or(0, |change| change.index)
        })
    }

    /// The first value of the latest level.
    pub fn start(&self) -> usize {
        self.starts.last().map_or(0, |&(start, _)| start)
    }

    /// The logarithms of the costs from one value on; NaN where there is none.
    pub fn costs(&self, start: usize) -> Vec<f64> {
        let cost = |&value: &f64| if value > 0.0 { self.sign * value.ln() } else { f64::NAN };
        self.values[start..].iter().map(cost).collect()
    }

    /// The values in the window whose runs are these `versions`.
    pub fn track(&self, versions: &[usize]) -> Track {
        let first = self.versions.partition_point(|version| Some(version) < versions.first());
        let costs = self.costs(first);
        let mut track = Track { values: Vec::new(), levels: Vec::new() };
        for version in versions {
            let place = self.versions[first..].binary_search(version);
            track.values.push(place.map_or(f64::NAN, |place| costs[place]));
            track.levels.push(self.level_of(first + place.unwrap_or_else(|next| next)));
        }
        track
    }

    /// The level's values before the new one, as rows of a history.
    pub fn level_so_far(&self, unit: &str) -> Vec<Measurement> {
        let past = self.start().max(self.values.len().saturating_sub(RUNS))..self.values.len() - 1;
        let row = |at: usize| Measurement {
            error: self.errors[at].map(|share| share * self.values[at]),
            ..Measurement::new("", self.values[at], unit)
        };
        past.map(row).collect()
    }

    /// Whether the recent values before the new one have repeated, and moved only between levels.
    pub fn is_exact(&self) -> bool {
        let recent = self.values.len().saturating_sub(RUNS).max(1)..self.values.len() - 1;
        let within: Vec<_> =
            recent.filter(|&at| self.level_of(at) == self.level_of(at - 1)).collect();
        within.len() > 1 && within.iter().all(|&at| self.values[at] == self.values[at - 1])
    }

    /// How far the latest level lies above the last accepted one, if a slowdown led there.
    pub fn debt(&self) -> Option<Debt> {
        let is_agreed =
            |&(_, cause): &(usize, Cause)| matches!(cause, Cause::First | Cause::Accepted);
        // A slowdown in the first run that was judged is measured from the values before it.
        let implied = (self.starts.first()?.0.saturating_sub(SETTLING), Cause::First);
        let starts = [&[implied], &self.starts[..]].concat();
        let mut levels = &starts[starts.iter().rposition(is_agreed)?..];
        // A gain is kept: the next slowdown is measured from it.
        while let [first, next, ..] = levels
            && (next.1 == Cause::Faster
                || self.rise(first.0..next.0, next.0..self.values.len()) <= 0.0)
        {
            levels = &levels[1..];
        }
        let [(accepted, _), (slower, _), ..] = *levels else { return None };
        let end = self.values.len();
        let [size, latest] = [self.start(), end.checked_sub(1)?]
            .map(|start| self.rise(accepted..slower, start..end));
        let reported = self.rise(accepted..slower, slower..end);
        let since = *self.versions.get(slower)?;
        // A fix must pass at once, and not only when it has become the level.
        (size > 0.0 && latest >= reported / 2.0).then_some(Debt { size, since })
    }

    /// From the first values of `old` to those of `new`.
    fn rise(&self, old: Range<usize>, new: Range<usize>) -> f64 {
        let first =
            |range: Range<usize>, count| median(self.values[range].iter().copied().take(count));
        self.sign * (first(new, 3) / first(old, SETTLING)).ln()
    }

    fn level_of(&self, value: usize) -> usize {
        self.starts.partition_point(|&(start, _)| start <= value)
    }
}
