//! Selection by how far each point is from being dominated.
//!
//! A point's *lead* over another is the length of its advantages alone, with the objectives in which it is
//! behind left out. Its *isolation* is its least lead over any other. That is small both for a crowded point and
//! for one that has converged poorly, and it assumes nothing of the front's shape. Li, Yang and Liu, "Shift-Based
//! Density Estimation for Pareto-Based Algorithms in Many-Objective Optimization".

use core_metrics::Points;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::{Survivor, by_fronts, unit_front};

const LANES: usize = 16;
/// Where the padding and the removed points lie: so far behind that no lead over them is the least.
const FAR: f32 = 1e9;

pub(crate) fn select(points: &Points, keep: usize) -> Vec<Survivor> {
    by_fronts(points, keep, thin)
}

/// Removes the least isolated point until `room` are left, and gives those with their isolation.
pub(crate) fn thin(front: &Points, room: usize) -> Vec<(usize, f64)> {
    let mut crowd = Crowd::new(&unit_front(front));
    let mut squared = vec![f32::INFINITY; front.len().next_multiple_of(LANES)];
    dispatch!(Level::new(), simd => {
        for (point, squared) in squared.iter_mut().enumerate().take(front.len()) {
            *squared = crowd.squared_isolation(simd, point);
        }
        // A removal only ever raises an isolation, so it is enough to renew the lowest until that one holds.
        let mut left = front.len();
        while left > room {
            let (point, lowest) = first_lowest(simd, &squared);
            squared[point] = crowd.squared_isolation(simd, point);
            if squared[point] == lowest {
                *crowd.first_value(point) = FAR;
                squared[point] = f32::INFINITY;
                left -= 1;
            }
        }
        let mut kept = Vec::with_capacity(left);
        for point in (0..front.len()).filter(|&point| squared[point].is_finite()) {
            let renewed =
                if left < front.len() { crowd.squared_isolation(simd, point) } else { squared[point] };
            kept.push((point, f64::from(renewed.sqrt().min(1.0))));
        }
        kept
    })
}

/// Points of the unit cube in blocks, each of which has one vector of lanes for each objective.
struct Crowd {
    vectors: Vec<[f32; LANES]>,
    /// The values of the point that is being measured.
    own: Vec<f32>,
}

impl Crowd {
    fn new(points: &Points) -> Self {
        let objectives = points.objectives();
        let mut vectors = vec![[FAR; LANES]; points.len().div_ceil(LANES) * objectives];
        for (point, row) in points.rows().enumerate() {
            for (vector, &value) in vectors[point / LANES * objectives..].iter_mut().zip(row) {
                vector[point % LANES] = value as f32;
            }
        }
        Self { vectors, own: vec![0.0; objectives] }
    }

    #[inline(always)]
    fn first_value(&mut self, point: usize) -> &mut f32 {
        &mut self.vectors[point / LANES * self.own.len()][point % LANES]
    }

    #[inline(always)]
    fn squared_isolation<S: Simd>(&mut self, simd: S, point: usize) -> f32 {
        let block = &self.vectors[point / LANES * self.own.len()..];
        for (own, vector) in self.own.iter_mut().zip(block) {
            *own = vector[point % LANES];
        }
        // The point steps aside, so that it is not compared with itself.
        *self.first_value(point) = FAR;
        let mut least = f32x16::splat(simd, FAR * FAR);
        for block in self.vectors.chunks_exact(self.own.len()) {
            let mut leads = f32x16::splat(simd, 0.0);
            for (others, &own) in block.iter().zip(&self.own) {
                let advantages = (f32x16::from_slice(simd, others) - own).max(0.0);
                leads += advantages * advantages;
            }
            least = least.min(leads);
        }
        *self.first_value(point) = self.own[0];
        least.reduce_min()
    }
}

/// The first place of the lowest value, with that value.
#[inline(always)]
fn first_lowest<S: Simd>(simd: S, values: &[f32]) -> (usize, f32) {
    let blocks = values.as_chunks::<LANES>().0;
    let mut lowest = f32x16::splat(simd, f32::INFINITY);
    for block in blocks {
        lowest = lowest.min(f32x16::from_slice(simd, block));
    }
    let lowest = lowest.reduce_min();
    for (at, block) in blocks.iter().enumerate() {
        let matches = f32x16::from_slice(simd, block).simd_eq(lowest).to_bitmask();
        if matches != 0 {
            return (at * LANES + matches.trailing_zeros() as usize, lowest);
        }
    }
    (0, lowest)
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
