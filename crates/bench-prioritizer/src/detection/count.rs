//! Counts, such as allocations or instructions, which need no test if every fork agrees.

use super::{Change, Verdict};
use crate::Unit;
use crate::harness::Sample;

/// Go prints it as a whole number that does not depend on the machine, so one fork is enough.
const EXACT_UNIT: &str = "allocs/op";

/// The verdict on two samples of one unit, if it is a count that is exact or leaves 0 for good.
pub(super) fn judge(old: &Sample, new: &Sample, min_change: f64) -> Option<Change> {
    if !Unit::new(&new.unit).is_count() {
        return None;
    }
    let (before, after) = (values(old)?, values(new)?);
    let is_exact = |values: &[f64]| values.iter().all(|&value| value == values[0]);
    let is_apart = |zero: &[f64], other: &[f64]| {
        zero.iter().all(|&value| value == 0.0) && other.iter().all(|&value| value > 0.0)
    };
    let (from, to) = (old.mean()?, new.mean()?);
    let is_clear = is_exact(&before) && is_exact(&after)
        || is_apart(&before, &after)
        || is_apart(&after, &before);
    if !is_clear || from.min(to) < 0.0 {
        return None;
    }
    let ratio = if from == to { Some(1.0) } else { Some(to / from).filter(|it| it.is_normal()) };
    let is_small = ratio.is_some_and(|ratio| ratio.ln().abs() < min_change.ln_1p().max(1e-12));
    let (verdict, reason) = match to > from {
        _ if from == to => (Verdict::Same, "the count is the same"),
        _ if is_small => (Verdict::Same, "the change is too small to count"),
        true => (Verdict::Slower, "the count rose in every fork"),
        false => (Verdict::Faster, "the count fell in every fork"),
    };
    let interval = ratio.map(|ratio| (ratio, ratio));
    Some(Change { verdict, ratio, interval, old: Some(from), ..Change::unknown(new, reason) })
}

/// The forks' means, if there are enough to show that they agree.
fn values(sample: &Sample) -> Option<Vec<f64>> {
    let needed = if sample.unit == EXACT_UNIT { 1 } else { 2 };
    sample.fork_means().filter(|means| means.len() >= needed)
}
