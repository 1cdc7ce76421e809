//! Selection by how far each point is from being dominated.
//!
//! A point's *lead* over another is the length of its advantages alone, with the objectives in which it is
//! behind left out. Its *isolation* is its least lead over any other. That is small both for a crowded point and
//! for one that has converged poorly, and it assumes nothing of the front's shape. Li, Yang and Liu, "Shift-Based
//! Density Estimation for Pareto-Based Algorithms in Many-Objective Optimization".

use core_metrics::Points;

use super::{Survivor, by_fronts};
use crate::math::vectorized;

/// Rows are padded to a multiple of this, so that no loop has a scalar remainder.
const LANES: usize = 16;
/// Where the padding and the removed points lie: so far behind that no lead over them is the least.
const FAR: f32 = 1e9;

pub(crate) fn select(points: &Points, keep: usize) -> Vec<Survivor> {
    by_fronts(points, keep, thin)
}

/// Removes the least isolated point until `room` are left, and gives those with their isolation.
pub(crate) fn thin(front: &Points, room: usize) -> Vec<(usize, f64)> {
    let mut crowd = Crowd::new(&front.normalized());
    let mut squared = vec![f32::INFINITY; crowd.width()];
    vectorized!({
        for (point, squared) in squared.iter_mut().enumerate().take(front.len()) {
            *squared = crowd.squared_isolation(point);
        }
        // A removal only ever raises an isolation, so it is enough to renew the lowest until that one holds.
        let mut left = front.len();
        while left > room {
            let lowest = least(&squared);
            let point = squared.iter().position(|&own| own == lowest).unwrap_or(0);
            squared[point] = crowd.squared_isolation(point);
            if squared[point] == lowest {
                crowd.remove(point);
                squared[point] = f32::INFINITY;
                left -= 1;
            }
        }
        let mut kept = Vec::with_capacity(left);
        for point in (0..front.len()).filter(|&point| squared[point].is_finite()) {
            let renewed =
                if left < front.len() { crowd.squared_isolation(point) } else { squared[point] };
            kept.push((point, f64::from(renewed.sqrt().min(1.0))));
        }
        kept
    })
}

/// Points of the unit cube, objective by objective.
struct Crowd {
    columns: Vec<Vec<f32>>,
    leads: Vec<f32>,
}

impl Crowd {
    fn new(points: &Points) -> Self {
        let width = (points.len() + 1).next_multiple_of(LANES);
        let column = |objective| {
            let mut column: Vec<f32> = points.column(objective).map(|value| value as f32).collect();
            column.resize(width, FAR);
            column
        };
        Self { columns: (0..points.objectives()).map(column).collect(), leads: vec![0.0; width] }
    }

    fn width(&self) -> usize {
        self.leads.len()
    }

    fn remove(&mut self, point: usize) {
        self.columns[0][point] = FAR;
    }

    #[inline(always)]
    fn squared_isolation(&mut self, point: usize) -> f32 {
        self.leads.fill(0.0);
        self.leads[point] = FAR * FAR;
        for column in &self.columns {
            let own = column[point];
            let chunks =
                self.leads.as_chunks_mut::<LANES>().0.iter_mut().zip(column.as_chunks::<LANES>().0);
            for (leads, others) in chunks {
                *leads = std::array::from_fn(|lane| {
                    let advantage = if others[lane] > own { others[lane] - own } else { 0.0 };
                    leads[lane] + advantage * advantage
                });
            }
        }
        least(&self.leads)
    }
}

/// The bits of numbers from 0 up are in the order of the numbers, and integers reduce in any order.
#[inline(always)]
fn least(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().fold(u32::MAX, |least, value| least.min(value.to_bits())))
}

#[cfg(test)]
mod tests {
    use super::super::tests::front;
    use super::*;

    #[test]
    fn it_removes_what_trying_every_pair_does() {
        for (seed, objectives) in (0..12).zip((2..6).cycle()) {
            // On a flat front, two points would lead each other equally.
            let bent = front(40, objectives, seed).into_flat().into_iter().map(f64::sqrt).collect();
            let points = Points::new(objectives, bent).unwrap().normalized();
            let lead = |a: usize, b: usize| -> f64 {
                points.row(a).iter().zip(points.row(b)).map(|(a, b)| (b - a).max(0.0).powi(2)).sum()
            };
            let mut left: Vec<usize> = (0..40).collect();
            while left.len() > 12 {
                let isolation = |a: usize| {
                    left.iter().filter(|&&b| b != a).map(|&b| lead(a, b)).fold(f64::MAX, f64::min)
                };
                let least = (0..left.len())
                    .min_by(|&a, &b| isolation(left[a]).total_cmp(&isolation(left[b])));
                left.remove(least.unwrap());
            }
            assert_eq!(Vec::from_iter(thin(&points, 12).into_iter().map(|(point, _)| point)), left);
        }
    }
}
