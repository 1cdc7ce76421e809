//! What one benchmark's measurements add up to, one version at a time.

use core_metrics::stats::median;

use crate::Unit;
use crate::history::Entry;

/// The weight that an observation keeps with each later one.
const DECAY: f64 = 0.9;
/// The values that make the recent median.
const WINDOW: usize = 9;

#[derive(Debug, Clone, Default)]
pub(in crate::order) struct Trend {
    /// The damped sizes of the changes from each measurement to the next.
    pub change: FadingMean,
    /// The damped errors, relative to their values.
    pub noise: FadingMean,
    pub changes_seen: usize,
    /// The sum of all its changes, in percent.
    percent: f64,
    /// The unit and the value of the latest measurement above 0.
    pub latest: Option<(usize, f64)>,
    /// The logarithms of the latest values, in a ring.
    recent: [f64; WINDOW],
    values_seen: usize,
}

/// A mean in which old observations count less.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::order) struct FadingMean {
    pub sum: f64,
    pub weight: f64,
}

impl FadingMean {
    fn add(&mut self, observation: f64) {
        self.sum = self.sum * DECAY + observation;
        self.weight = self.weight * DECAY + 1.0;
    }

    pub fn get(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

/// Keeps one tenfold jump from outweighing years of history.
pub(super) fn damp(share: f64) -> f64 {
    (1.0 + 100.0 * share.abs().min(1e6)).ln()
}

/// The size of the change that has this logarithm, the same for a rate as for its time. Half a
/// percent is taken off, as the scores round down.
pub(in crate::order) fn percent(logarithm: f64) -> f64 {
    (100.0 * logarithm.abs().exp_m1().min(1e6) - 0.5).max(0.0)
}

impl Trend {
    #[inline]
    pub fn observe(&mut self, entry: Entry, units: &[Unit]) {
        let Some(value) = entry.value.filter(|&value| value > 0.0) else { return };
        if let Some((unit, _)) = self.latest.filter(|&(unit, _)| unit != entry.unit) {
            self.convert(&units[unit], &units[entry.unit]);
        }
        let logarithm = value.ln();
        if let Some(previous) = self.last_logarithm() {
            self.change.add(damp(logarithm - previous));
            self.changes_seen += 1;
            self.percent += percent(logarithm - previous);
        }
        if let Some(error) = entry.error {
            self.noise.add(damp(error / value));
        }
        self.recent[self.values_seen % WINDOW] = logarithm;
        self.values_seen += 1;
        self.latest = Some((entry.unit, value));
    }

    /// The logarithm of the latest value over the recent median.
    pub fn deviation(&self) -> f64 {
        let recent = median(&self.recent[..self.values_seen.min(WINDOW)]).ok();
        self.last_logarithm().zip(recent).map_or(0.0, |(last, median)| last - median)
    }

    /// The mean of all its changes, damped.
    pub fn lifelong_change(&self) -> f64 {
        (self.percent / self.changes_seen.max(1) as f64).ln_1p()
    }

    /// The mean change that a return to one of its other recent values would make, damped.
    pub fn way_back(&self) -> f64 {
        let Some(last) = self.last_logarithm() else { return 0.0 };
        let recent = &self.recent[..self.values_seen.min(WINDOW)];
        let sum: f64 = recent.iter().map(|other| percent(other - last)).sum();
        (sum / (recent.len() - 1).max(1) as f64).ln_1p()
    }

    fn last_logarithm(&self) -> Option<f64> {
        Some(self.recent[self.values_seen.checked_sub(1)? % WINDOW])
    }

    /// Values that do not convert are forgotten.
    #[cold]
    fn convert(&mut self, from: &Unit, to: &Unit) {
        for logarithm in &mut self.recent[..self.values_seen.min(WINDOW)] {
            match from.convert(logarithm.exp(), to).filter(|&value| value > 0.0) {
                Some(value) => *logarithm = value.ln(),
                None => self.values_seen = 0,
            }
        }
    }
}
