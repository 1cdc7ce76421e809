//! IBEA's selection: drop the point whose loss a binary quality indicator would notice least.

use std::f64::consts::LOG2_E;

use core_metrics::Points;

use super::{Indicator, Survivor};
use crate::columns::Columns;
use crate::math::{exp2, max, min, vectorized};

pub(super) fn select(
    points: &Points,
    keep: usize,
    indicator: Indicator,
    kappa: f64,
) -> Vec<Survivor> {
    let scaled = points.normalized();
    let pairs = Pairs::new(&scaled, indicator);
    let mut row = vec![0.0; pairs.width];
    // Each point's burden is the negative of the paper's fitness.
    let mut burden = vec![0.0; pairs.width];
    let mut alive = vec![true; points.len()];
    vectorized!({
        // Rows are computed again rather than stored, which keeps the memory linear.
        let scale = -LOG2_E / (kappa * max(pairs.largest(&mut row), f64::MIN_POSITIVE.sqrt()));
        for point in 0..points.len() {
            pairs.fill(point, &mut row);
            press(&mut burden, point, &row, scale, 1.0);
        }
        burden[points.len()..].fill(f64::NEG_INFINITY);
        for _ in keep..points.len() {
            let heaviest = fold_lanes(&burden, f64::NEG_INFINITY, max);
            let worst = burden.iter().position(|&own| own == heaviest).unwrap_or(0);
            alive[worst] = false;
            burden[worst] = f64::NEG_INFINITY;
            pairs.fill(worst, &mut row);
            press(&mut burden, worst, &row, scale, -1.0);
        }
    });
    let survivors = (0..points.len()).filter(|&index| alive[index]);
    survivors.map(|index| Survivor { index, fitness: burden[index] }).collect()
}

/// Adds or takes back the pressure of `point` on all the others.
#[inline(always)]
fn press(burden: &mut [f64], point: usize, row: &[f64], scale: f64, sign: f64) {
    let own = burden[point];
    burden.iter_mut().zip(row).for_each(|(burden, value)| *burden += sign * exp2(value * scale));
    burden[point] = own;
}

/// Rows are padded to a multiple of this, so that no loop has a scalar remainder.
const LANES: usize = 8;

#[inline(always)]
fn fold_lanes(values: &[f64], start: f64, combine: impl Fn(f64, f64) -> f64) -> f64 {
    let mut lanes = [start; LANES];
    for chunk in values.as_chunks::<LANES>().0 {
        lanes = std::array::from_fn(|lane| combine(lanes[lane], chunk[lane]));
    }
    lanes.into_iter().fold(start, combine)
}

/// The indicator's value for every ordered pair of points in the unit cube.
struct Pairs<'a> {
    points: &'a Points,
    columns: Columns,
    indicator: Indicator,
    /// What each point dominates, as a share of what the ideal point would.
    volumes: Vec<f64>,
    width: usize,
}

impl<'a> Pairs<'a> {
    fn new(points: &'a Points, indicator: Indicator) -> Self {
        let width = points.len().next_multiple_of(LANES);
        let padded = points.rows().cycle().take(width);
        let volumes = match indicator {
            Indicator::Hypervolume { reference } => {
                let volume = |row: &[f64]| row.iter().map(|&x| edge(x, reference)).product();
                padded.clone().map(volume).collect()
            }
            Indicator::Epsilon => Vec::new(),
        };
        Self {
            points,
            columns: Columns::of(padded, points.objectives()),
            indicator,
            volumes,
            width,
        }
    }

    /// Sets `row[other]` to I(point, other): what `point` lacks to be as good as `other`.
    #[inline(always)]
    fn fill(&self, point: usize, row: &mut [f64]) {
        let objectives = self.columns.iter().zip(self.points.row(point));
        match self.indicator {
            Indicator::Epsilon => {
                row.fill(f64::NEG_INFINITY);
                for (column, &own) in objectives {
                    row.iter_mut()
                        .zip(column)
                        .for_each(|(most, other)| *most = max(*most, own - other));
                }
            }
            Indicator::Hypervolume { reference } => {
                row.fill(1.0);
                for (column, &own) in objectives {
                    let shared = row.iter_mut().zip(column);
                    shared.for_each(|(shared, &other)| {
                        *shared *= min(edge(own, reference), edge(other, reference))
                    });
                }
                let own = self.volumes[point];
                for (shared, &other) in row.iter_mut().zip(&self.volumes) {
                    // A point that shares all of its volume is dominated.
                    *shared = other - if *shared == other { own } else { *shared };
                }
            }
        }
    }

    /// The largest absolute value, by which the paper scales them all.
    #[inline(always)]
    fn largest(&self, row: &mut [f64]) -> f64 {
        if self.indicator == Indicator::Epsilon {
            // The two ends of any objective that varies are 1 apart.
            return 1.0;
        }
        let mut largest = 0.0;
        for point in 0..self.points.len() {
            self.fill(point, row);
            largest = fold_lanes(row, largest, |most, value| max(most, value.abs()));
        }
        largest
    }
}

#[inline(always)]
fn edge(value: f64, reference: f64) -> f64 {
    1.0 - value * (1.0 / reference)
}

#[cfg(test)]
mod tests {
    use core_metrics::{indicators, pareto};

    use super::*;
    use crate::survival::tests::{clouds, indices};

    fn by_definition(indicator: Indicator, a: &[f64], b: &[f64]) -> f64 {
        let set = |rows: &[&[f64]]| Points::from_rows(rows).unwrap();
        let volume =
            |rows: &[&[f64]]| indicators::hypervolume(&set(rows), &vec![2.0; a.len()]).unwrap();
        match indicator {
            Indicator::Epsilon => indicators::additive_epsilon(&set(&[a]), &set(&[b])).unwrap(),
            _ if pareto::dominates(a, b) => volume(&[b]) - volume(&[a]),
            _ => volume(&[a, b]) - volume(&[a]),
        }
    }

    #[test]
    fn equals_the_published_definition() {
        for indicator in [Indicator::Epsilon, Indicator::Hypervolume { reference: 2.0 }] {
            for points in clouds() {
                let points = points.select(&(0..37).collect::<Vec<_>>());
                let scaled = points.normalized();
                let row = |a| scaled.rows().map(|b| by_definition(indicator, a, b)).collect();
                let values: Vec<Vec<f64>> = scaled.rows().map(row).collect();
                let c = values.iter().flatten().fold(0.0, |c, value| value.abs().max(c));
                let mut expected: Vec<usize> = (0..37).collect();
                while expected.len() > 15 {
                    let burden = |x: usize| -> f64 {
                        let others = expected.iter().filter(|&&y| y != x);
                        others.map(|&y| (-values[y][x] / (c * 0.05)).exp()).sum()
                    };
                    let worst = *expected
                        .iter()
                        .max_by(|&&a, &&b| burden(a).total_cmp(&burden(b)))
                        .unwrap();
                    expected.retain(|&i| i != worst);
                }
                assert_eq!(indices(&select(&points, 15, indicator, 0.05)), expected);
            }
        }
    }
}
