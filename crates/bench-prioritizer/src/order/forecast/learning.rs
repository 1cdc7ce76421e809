//! Learns from a project's own past how much each signal counts there.
//!
//! The model gives a benchmark the share `exp(w s) / Σ exp(w s)` of a version's change. Each recent
//! version is a *lesson*: the signals before it, and the shares that it showed. From the given
//! weights on, each lesson makes one Newton step on its likelihood. The curvature of the earlier
//! lessons holds the step back, and fades. No weight falls below 0.

use std::array::from_fn;

/// The latest versions that are learned from.
pub(in crate::order) const LESSONS: usize = 40;
/// The five signals, and the two that only learning gives a weight.
const SIGNALS: usize = 7;
/// The curvature that the first weights start with. It fades as that of a lesson does.
const TRUST: f64 = 30.0;
/// The curvature that every step has besides.
const CAUTION: f64 = 3.0;
/// The share of its curvature that a lesson keeps with each later one.
const MEMORY: f64 = 0.95;
/// The rounds of coordinate descent for a step.
const SWEEPS: usize = 30;

pub(in crate::order) type Row = [f64; SIGNALS];

/// Each benchmark's signals before a version, and the size of its change in it.
pub(in crate::order) type Lesson = Vec<(Row, f64)>;

pub(in crate::order) fn learn<'a>(
    mut weights: Row,
    lessons: impl Iterator<Item = &'a Lesson>,
) -> Row {
    let mut curvature: [Row; SIGNALS] =
        from_fn(|at| from_fn(|other| if at == other { TRUST } else { 0.0 }));
    for lesson in lessons {
        let total: f64 = lesson.iter().map(|(_, size)| size).sum();
        if total == 0.0 {
            continue;
        }
        let mut shares: Vec<_> = lesson.iter().map(|(row, _)| score(row, &weights)).collect();
        let sum: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= sum);
        let centre: Row =
            from_fn(|at| lesson.iter().zip(&shares).map(|((row, _), share)| share * row[at]).sum());
        let mut slope = [0.0; SIGNALS];
        curvature.as_flattened_mut().iter_mut().for_each(|cell| *cell *= MEMORY);
        for ((row, size), share) in lesson.iter().zip(shares) {
            let row: Row = from_fn(|at| row[at] - centre[at]);
            for at in 0..SIGNALS {
                slope[at] += row[at] * size / total;
                curvature[at] =
                    from_fn(|other| curvature[at][other] + share * row[at] * row[other]);
            }
        }
        let mut step = [0.0; SIGNALS];
        for at in (0..SIGNALS).cycle().take(SWEEPS * SIGNALS) {
            let left = slope[at] - dot(&curvature[at], &step) - CAUTION * step[at];
            step[at] = (step[at] + left / (curvature[at][at] + CAUTION)).max(-weights[at]);
        }
        weights = from_fn(|at| weights[at] + step[at]);
    }
    weights
}

/// The bound keeps sums of scores finite.
pub(in crate::order) fn score(signals: &Row, weights: &Row) -> f64 {
    dot(signals, weights).clamp(-300.0, 300.0).exp()
}

fn dot(a: &Row, b: &Row) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weight_moves_to_the_signal_that_foretells_the_changes() {
        let row = |at: u32| {
            let (useless, telling) = (f64::from(at % 4), f64::from(at / 4));
            ([useless, telling, 0.0, 0.0, 0.0, 0.0, 0.0], telling.exp())
        };
        let lesson: Lesson = (0..16).map(row).collect();
        let weights = learn([1.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0], std::iter::repeat_n(&lesson, 200));
        assert!(
            weights[0] < 0.01 && (weights[1] - 1.0).abs() < 0.01 && weights[2] == 0.5,
            "{weights:?}"
        );
    }
}
