//! AGE-MOEA's selection: fit the front with a sphere of the p-norm, and measure everything in that norm.

use core_metrics::{Points, pareto};
use serde::{Deserialize, Serialize};

use super::normalization::Normalization;
use super::{Survivor, by_fronts};
use crate::math::{dot, gap, log2, max, min, pow, vectorized};

/// Beyond these, an estimate of p says more about chance than about the front.
const POWERS: (f64, f64) = (0.1, 20.0);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Geometry(Normalization);

impl Geometry {
    pub(super) fn select(&mut self, points: &Points, keep: usize) -> Vec<Survivor> {
        let (ideal, spans) = self.0.update(points, &pareto::non_dominated(points));
        let scaled = |row: &[f64]| -> Vec<f64> {
            (0..row.len()).map(|k| min(gap(row[k], ideal[k]) / spans[k], 1e9)).collect()
        };
        let mut power = None;
        by_fronts(points, keep, |front, room| {
            let rows: Vec<Vec<f64>> = front.rows().map(scaled).collect();
            match power {
                None => spread(&rows, *power.insert(power_of(&rows)), room),
                Some(power) => nearest_the_ideal(&rows, power, room),
            }
        })
    }
}

/// The place of the row that lies nearest the line through the origin whose direction `along` measures.
fn nearest_line(rows: &[Vec<f64>], along: impl Fn(&[f64]) -> f64) -> usize {
    let squared = |place: usize| dot(&rows[place], &rows[place]) - along(&rows[place]).powi(2);
    (0..rows.len()).min_by(|&a, &b| squared(a).total_cmp(&squared(b))).unwrap_or(0)
}

/// The p for which the most central point has a norm of 1: 1 for a flat front, and 2 for a sphere.
fn power_of(rows: &[Vec<f64>]) -> f64 {
    let objectives = rows[0].len() as f64;
    let central = &rows[nearest_line(rows, |row| row.iter().sum::<f64>() / objectives.sqrt())];
    let power = -log2(objectives) / log2(central.iter().sum::<f64>() / objectives);
    if power > POWERS.0 { min(power, POWERS.1) } else { 1.0 }
}

fn norm(row: &[f64], power: f64) -> f64 {
    max(pow(row.iter().map(|&value| pow(value, power)).sum(), 1.0 / power), 1e-8)
}

fn nearest_the_ideal(rows: &[Vec<f64>], power: f64, room: usize) -> Vec<(usize, f64)> {
    let mut merits: Vec<_> = rows.iter().map(|row| 1.0 / norm(row, power)).enumerate().collect();
    merits.sort_by(|a, b| b.1.total_cmp(&a.1));
    merits.truncate(room);
    merits
}

/// Takes the point nearest each axis. Then it takes, again and again, the one that is farthest from its two
/// nearest taken points, over its distance from the ideal point.
fn spread(rows: &[Vec<f64>], power: f64, room: usize) -> Vec<(usize, f64)> {
    let (count, objectives) = (rows.len(), rows[0].len());
    let norms: Vec<f64> = rows.iter().map(|row| norm(row, power)).collect();
    let columns: Vec<Vec<f64>> =
        (0..objectives).map(|k| rows.iter().map(|row| row[k]).collect()).collect();
    let mut corners: Vec<usize> =
        (0..objectives).map(|k| nearest_line(rows, |row| row[k])).collect();
    let (mut is_taken, mut nearest) = (vec![false; count], vec![[1e30; 2]; count]);
    let (mut taken, mut distances) = (Vec::new(), vec![0.0; count]);
    while taken.len() < room.min(count) {
        let merit = |place: usize| (place, (nearest[place][0] + nearest[place][1]) / norms[place]);
        let farthest = (0..count)
            .filter(|&place| !is_taken[place])
            .map(merit)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        corners.retain(|&corner| !is_taken[corner]);
        let Some((place, merit)) = corners.pop().map(|corner| (corner, f64::MAX)).or(farthest)
        else {
            break;
        };
        is_taken[place] = true;
        taken.push((place, merit));
        distances.fill(0.0);
        vectorized!({
            for (column, own) in columns.iter().zip(&rows[place]) {
                distances
                    .iter_mut()
                    .zip(column)
                    .for_each(|(sum, other)| *sum += pow((own - other).abs(), power));
            }
            distances.iter_mut().for_each(|sum| *sum = pow(*sum, 1.0 / power));
        });
        for (two, &distance) in nearest.iter_mut().zip(&distances) {
            *two = [min(two[0], distance), min(two[1], max(two[0], distance))];
        }
    }
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_power_of_a_front() {
        for power in [0.5, 1.0, 2.0, 4.0] {
            let on_front =
                |row: Vec<f64>| row.iter().map(|share| share.powf(1.0 / power)).collect();
            let rows: Vec<Vec<f64>> =
                crate::das_dennis(3, 9).unwrap().into_iter().map(on_front).collect();
            assert!((power_of(&rows) - power).abs() < 1e-6);
        }
    }
}
