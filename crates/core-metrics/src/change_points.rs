//! Where a series changes its level.
//!
//! The *noise* is the median step between neighbours. A *spike* is cut back to four times that
//! from the running median. The series then starts as short *segments*, and the weakest boundary
//! between two is removed until all are strong, in three passes:
//!
//! 1. A boundary must raise the likelihood of normal segments, each with its own mean and spread,
//!    by more than a penalty. Those that are left move to their best places.
//! 2. The medians on its two sides must differ visibly: by enough of their spread, of the noise and
//!    of the series' range. This drops changes of the spread alone. Drift becomes a few steps.
//! 3. Where values of each level also occur on the other side, the sides must differ in how often.
//!    Machines of two speeds give a few slow runs in a row by chance.
//!
//! It takes `O(n log n)` time. The constants were chosen on series that people had labelled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, check_finite, in_range};
use crate::stats::{Welch, mean, median, quantiles};

/// The values of a running median.
const SPAN: usize = 9;
/// How far a value may lie from that median, in units of the noise.
const SPIKE: f64 = 4.0;
/// From this length on, the first segments have two values and not one, which halves the work.
const LONG: usize = 100;
/// Twice the logarithm of the likelihood must rise by this many times `ln n`.
const PENALTY: f64 = 6.0;
/// The sweeps that drop the boundaries which reach only this share of the penalty.
const SWEEPS: usize = 5;
const FEEBLE: f64 = 0.025;
/// How many values on each side of a boundary are compared, and how far it may move.
const SIDE: usize = 20;
/// The share of the series' range that counts as noise.
const RANGE_SHARE: f64 = 0.05;
/// The least shift, as a share of all that counts as noise.
const VISIBLE: f64 = 0.6;
/// The values on each side that are sorted into the two levels.
const WIDE_SIDE: usize = 100;
/// If this share of them lie at the other side's level, the table's G statistic must reach `APART`.
const MIXED: f64 = 0.1;
const APART: f64 = 12.0;
/// The standard error of a normal sample's median, times `√n`, in interquartile ranges.
const MEDIAN_ERROR: f64 = 0.929;

/// A lasting change of level.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChangePoint {
    /// The first value after the change.
    pub index: usize,
    /// The median of up to 20 values before it, back to the change before.
    pub before: f64,
    /// The same from it on.
    pub after: f64,
    /// The test of `after - before`, with its interval. It does not allow for the search that chose
    /// the place, so its p-value serves to rank changes.
    pub test: Welch,
}

/// The changes of level in `values`, in order. A level lasts for three values, or for up to five in
/// a long series. `resolution` is added to the noise: it is a shift too small to be of interest.
///
/// For times, pass their logarithms, and a `resolution` such as 0.005.
///
/// ```
/// let values: Vec<_> = (0..40).map(|i| f64::from(i % 3 + 10 * (i / 25))).collect();
/// let changes = core_metrics::change_points::find(&values, 0.0)?;
/// assert!(changes.iter().map(|change| change.index).eq([25]));
/// # Ok::<(), core_metrics::Error>(())
/// ```
pub fn find(values: &[f64], resolution: f64) -> Result<Vec<ChangePoint>> {
    check_finite("value", values)?;
    if !(0.0..f64::INFINITY).contains(&resolution) {
        let (what, expected) = ("the resolution", "finite and not negative");
        return Err(Error::Argument { what, value: resolution, expected });
    }
    let (count, shortest) = (values.len(), (values.len() / 50).clamp(3, 5));
    if count < 2 * shortest {
        return Ok(Vec::new());
    }
    let noise = noise(values)?;
    if noise == 0.0 {
        return Ok(Vec::new());
    }
    let sums = Sums::new(&without_spikes(values, noise));
    let blocks = (0..count).step_by(if count < LONG { 1 } else { 2 }).chain([count]).collect();
    let penalty = PENALTY * (count as f64).ln();
    let mut bounds = merge(sums.thin_out(blocks, penalty), penalty, |around| sums.gain(around));
    for at in 1..bounds.len() - 1 {
        bounds[at] = sums.best_place([bounds[at - 1], bounds[at], bounds[at + 1]]);
    }

    let [low, high] = quantiles(values, [0.01, 0.99])?;
    let blur = noise / 2.0 + RANGE_SHARE * in_range("the range", high - low)? + resolution;
    let bounds = merge(bounds, VISIBLE, |around| {
        let [before, after] = Side::both(values, around);
        let spread = (before.spread + after.spread) / 2.0;
        let length = before.count.min(after.count);
        let shift = (after.median - before.median).abs() / (spread + blur);
        if length < shortest {
            // The shortest segment goes first, and joins the neighbour that is more like it.
            shift.min(VISIBLE) * length as f64 / shortest as f64
        } else {
            shift * (length as f64 / SIDE as f64).powf(0.25)
        }
    });
    let bounds = merge(bounds, APART, |around| separation(values, around));
    let describe = |&around: &[usize; 3]| {
        let [before, after] = Side::both(values, around);
        let test =
            Welch::of_estimates(after.median - before.median, [before.error(), after.error()]);
        ChangePoint { index: around[1], before: before.median, after: after.median, test }
    };
    Ok(bounds.array_windows().map(describe).collect())
}

fn noise(values: &[f64]) -> Result<f64> {
    let steps: Vec<_> = values.array_windows().map(|[a, b]| (a - b).abs()).collect();
    let (usual, mean) = (median(&steps)?, mean(&steps)?);
    // Counts and rounded values mostly repeat. The bound keeps the sums of squares exact enough.
    Ok(if usual > 1e-3 * mean { usual } else { mean })
}

/// The values in units of the noise.
fn without_spikes(values: &[f64], noise: f64) -> Vec<f64> {
    let tame = |(at, value): (usize, &f64)| {
        let near = &values[at.saturating_sub(SPAN / 2)..values.len().min(at + SPAN / 2 + 1)];
        // Most values are no spikes, and counting shows that without a median.
        let is_close = |other: &&f64| (*other - value).abs() <= SPIKE * noise;
        let is_usual = 2 * near.iter().filter(is_close).count() > near.len();
        let centre = if is_usual { *value } else { median(near).unwrap_or(*value) };
        (centre - values[0]) / noise + ((value - centre) / noise).clamp(-SPIKE, SPIKE)
    };
    values.iter().enumerate().map(tame).collect()
}

/// The sum of the values before each place, and of their squares.
struct Sums(Vec<[f64; 2]>);

impl Sums {
    fn new(values: &[f64]) -> Self {
        let running = values.iter().scan([0.0; 2], |sums, value| {
            *sums = [sums[0] + value, sums[1] + value * value];
            Some(*sums)
        });
        Self([[0.0; 2]].into_iter().chain(running).collect())
    }

    /// The noise is added to the variance, so that a few equal values are no perfect fit.
    fn cost(&self, start: usize, end: usize) -> f64 {
        let count = (end - start) as f64;
        let [mean, square] = [0, 1].map(|kind| (self.0[end][kind] - self.0[start][kind]) / count);
        count * ((square - mean * mean).max(0.0) + 1.0).ln()
    }

    fn gain(&self, [start, middle, end]: [usize; 3]) -> f64 {
        self.cost(start, end) - self.cost(start, middle) - self.cost(middle, end)
    }

    /// Drops boundaries that are far too weak without sorting them, which saves most of the work.
    /// A sweep spares the neighbour of one that it drops, so that segments grow evenly.
    fn thin_out(&self, mut bounds: Vec<usize>, penalty: f64) -> Vec<usize> {
        for _ in 0..SWEEPS {
            let (mut kept, mut is_spared) = (vec![0], false);
            for &around in bounds.array_windows() {
                is_spared = !is_spared && self.gain(around) < FEEBLE * penalty;
                kept.extend((!is_spared).then_some(around[1]));
            }
            kept.extend(bounds.last());
            bounds = kept;
        }
        bounds
    }

    fn best_place(&self, [start, middle, end]: [usize; 3]) -> usize {
        let places = middle.saturating_sub(SIDE).max(start + 1)..end.min(middle + SIDE);
        let costs = places.map(|place| (self.cost(start, place) + self.cost(place, end), place));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle, |(_, place)| place)
    }
}

/// The values on one side of a boundary.
struct Side {
    count: usize,
    median: f64,
    /// The interquartile range.
    spread: f64,
}

impl Side {
    fn both(values: &[f64], [start, middle, end]: [usize; 3]) -> [Self; 2] {
        let sides =
            [start.max(middle.saturating_sub(SIDE))..middle, middle..end.min(middle + SIDE)];
        sides.map(|side| {
            let count = side.len();
            let [low, median, high] =
                quantiles(&values[side], [0.25, 0.5, 0.75]).unwrap_or_default();
            Self { count, median, spread: high - low }
        })
    }

    /// The squared standard error of the median, and its degrees of freedom.
    fn error(&self) -> (f64, f64) {
        let count = self.count as f64;
        ((MEDIAN_ERROR * self.spread).powi(2) / count, count - 1.0)
    }
}

/// The G statistic of which side a value is on and which level it is nearer to. It is infinite if
/// nearly every value is nearer to its own.
fn separation(values: &[f64], around: [usize; 3]) -> f64 {
    let ([before, after], [start, middle, end]) = (Side::both(values, around), around);
    let halfway = before.median.midpoint(after.median);
    let is_late = |value: &&f64| (**value > halfway) == (after.median > halfway);
    let [early, late] = [
        &values[start.max(middle.saturating_sub(WIDE_SIDE))..middle],
        &values[middle..end.min(middle + WIDE_SIDE)],
    ]
    .map(|side| (side.iter().filter(is_late).count() as f64, side.len() as f64));
    if (early.0 + late.1 - late.0) / (early.1 + late.1) < MIXED {
        return f64::MAX;
    }
    let term = |part: f64, all: f64| if part > 0.0 { part * (part / all).ln() } else { 0.0 };
    let likelihood = |(hits, all): (f64, f64)| term(hits, all) + term(all - hits, all);
    2.0 * (likelihood(early) + likelihood(late) - likelihood((early.0 + late.0, early.1 + late.1)))
}

/// Removes the weakest of the inner `bounds` until all are stronger than `least`. `strength` gets a
/// boundary between its neighbours.
fn merge(bounds: Vec<usize>, least: f64, strength: impl Fn([usize; 3]) -> f64) -> Vec<usize> {
    let last = bounds.len() - 1;
    let mut links: Vec<_> = (0..=last).map(|at| [at.wrapping_sub(1), at + 1]).collect();
    // The bits of a number that is not negative sort as it does.
    let weigh = |at: usize, [left, right]: [usize; 2]| {
        let is_end = at == 0 || at == last;
        let own = if is_end { f64::MAX } else { strength([left, at, right].map(|at| bounds[at])) };
        own.max(0.0).abs().to_bits()
    };
    let mut keys: Vec<_> = (0..=last).map(|at| Some(weigh(at, links[at]))).collect();
    let entry = |at: usize, key: Option<u64>| {
        Some(Reverse((key.filter(|&key| key <= least.to_bits())?, at)))
    };
    let mut weak: BinaryHeap<_> = (0..=last).filter_map(|at| entry(at, keys[at])).collect();
    while let Some(Reverse((key, at))) = weak.pop() {
        if keys[at].take_if(|current| *current == key).is_none() {
            continue;
        }
        let [left, right] = links[at];
        (links[left][1], links[right][0]) = (right, left);
        for at in [left, right] {
            keys[at] = Some(weigh(at, links[at]));
            weak.extend(entry(at, keys[at]));
        }
    }
    bounds.iter().zip(keys).filter_map(|(&bound, key)| key.and(Some(bound))).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn places(values: &[f64]) -> Vec<usize> {
        find(values, 0.0).unwrap().iter().map(|change| change.index).collect()
    }

    #[test]
    fn a_level_counts_and_a_spike_does_not() {
        let mut values: Vec<_> = (0..200).map(|i| f64::from(i * 37 % 11)).collect();
        values[30] = 500.0;
        assert_eq!(places(&values), [0; 0]);
        values[71..140].iter_mut().for_each(|value| *value += 30.0);
        assert_eq!(places(&values), [71, 140]);
        let (low, high) = find(&values, 0.0).unwrap()[0].test.interval(0.99).unwrap();
        assert!(20.0 < low && low < 30.0 && 30.0 < high && high < 40.0);
    }

    #[test]
    fn exact_counts_short_series_and_bad_input() {
        assert_eq!(places(&[[0.0; 17], [1.0; 17]].concat()), [17]);
        for values in [&[][..], &[1.0], &[2.0; 50]] {
            assert_eq!(places(values), [0; 0]);
        }
        assert!(find(&[f64::NAN], 0.0).is_err() && find(&[1.0], -1.0).is_err());
    }

    #[test]
    fn a_step_in_a_short_series_is_found_at_an_odd_place() {
        assert_eq!(places(&[0.3, -0.9, 0.8, -0.4, 0.5, 9.1, 10.6, 9.7, 10.9, 10.2]), [5]);
    }

    #[test]
    fn a_few_runs_in_a_row_on_the_slower_machine_are_no_level() {
        let is_slow = |at: i32| at % 4 == 1 || (48..55).contains(&at);
        let value = |at: i32| f64::from(at * 37 % 11 + 300 * i32::from(is_slow(at)));
        assert_eq!(places(&Vec::from_iter((0..100).map(value))), [0; 0]);
    }

    proptest! {
        #[test]
        fn a_clear_step_is_found_in_its_place(
            mut values in prop::collection::vec(0.0..1.0, 60..200),
            at in 10..50_usize,
        ) {
            values[at..].iter_mut().for_each(|value| *value += 20.0);
            prop_assert_eq!(places(&values), [at]);
        }

        #[test]
        fn no_numbers_panic(values in prop::collection::vec(prop::num::f64::NORMAL, 0..40)) {
            let changes = find(&values, 0.0).unwrap_or_default();
            prop_assert!(changes.is_sorted_by_key(|change| change.index));
        }
    }
}
