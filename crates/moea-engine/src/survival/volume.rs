//! Selection by the hypervolume: remove the point that alone adds the least, again and again.
//!
//! Up to three objectives the contributions are exact. Beyond, they are estimated along fixed *rays* from the
//! reference point: the volume is proportional to the mean of each ray's length, up to where it leaves the dominated
//! region, to the power of the objectives. Shang, Ishibuchi and Ni, "R2-Based Hypervolume Contribution Approximation".

use core_metrics::indicators::hypervolume_contributions;
use core_metrics::{Points, pareto};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::minimum::Minimum;
use crate::SearchRng;
use crate::math::{dot, max, vectorized};

/// A reference point this near the front favours neither its middle nor its edges.
pub(crate) const NEAR_REFERENCE: f64 = 1.1;
const RAYS_PER_POINT: usize = 30;
/// The lengths of all rays to all points are held at once, and this bounds their number.
const MOST_LENGTHS: usize = 1 << 24;

/// The places of up to `room` points of a front, with their contributions. Those beyond the `reference`, which is
/// the same in each objective, go first.
pub(crate) fn thin(front: &Points, room: usize, reference: f64) -> Vec<(usize, f64)> {
    match front.objectives() {
        _ if front.len() <= room => (0..front.len()).map(|point| (point, 0.0)).collect(),
        2 => thin_staircase(front, room, reference),
        1 | 3 => thin_exactly(front, room, reference),
        _ => thin_by_rays(front, room, reference),
    }
}

/// In two objectives a contribution depends only on the two neighbours.
fn thin_staircase(front: &Points, room: usize, reference: f64) -> Vec<(usize, f64)> {
    let order = pareto::sorted_by_objective(front, 0);
    let value = |step: usize, objective: usize| {
        order.get(step).map_or(reference, |&point| front.row(point)[objective].min(reference))
    };
    let area = |step: usize, [before, after]: [usize; 2]| {
        max((value(after, 0) - value(step, 0)) * (value(before, 1) - value(step, 1)), 0.0)
    };
    let mut sides: Vec<[usize; 2]> =
        (0..order.len()).map(|step| [step.wrapping_sub(1), step + 1]).collect();
    let mut areas = Minimum::new(sides.iter().enumerate().map(|(step, &sides)| area(step, sides)));
    for _ in room..order.len() {
        let [before, after] = sides[areas.pop()];
        for (step, side, neighbour) in [(before, 1, after), (after, 0, before)] {
            if let Some(own) = sides.get_mut(step) {
                own[side] = neighbour;
                areas.set(step, area(step, *own));
            }
        }
    }
    areas.remaining().map(|(step, area)| (order[step], area)).collect()
}

fn thin_exactly(front: &Points, room: usize, reference: f64) -> Vec<(usize, f64)> {
    let reference = vec![reference; front.objectives()];
    let mut left: Vec<(usize, f64)> = (0..front.len()).map(|point| (point, 0.0)).collect();
    while left.len() > room {
        let points = front.select(&Vec::from_iter(left.iter().map(|&(point, _)| point)));
        let added = hypervolume_contributions(&points, &reference).unwrap_or_default();
        left.iter_mut().zip(added).for_each(|(own, added)| own.1 = added);
        let least = (0..left.len()).min_by(|&a, &b| left[a].1.total_cmp(&left[b].1));
        left.remove(least.unwrap_or(0));
    }
    left
}

fn thin_by_rays(front: &Points, room: usize, reference: f64) -> Vec<(usize, f64)> {
    let count = front.len();
    let mut lengths =
        ray_lengths(front, (RAYS_PER_POINT * room).min(MOST_LENGTHS / count).max(1), reference);
    let mut is_left = vec![true; count];
    let mut added = vec![0.0; count];
    // For each ray, the two points that it goes farthest for, and how much the first adds.
    let leaders_of = |lengths: &mut [f32], is_left: &[bool]| {
        let (first, longest) = take_longest(lengths, is_left);
        let (second, next) = take_longest(lengths, is_left);
        (lengths[second], lengths[first]) = (next, longest);
        let volume = |length: f32| (f64::from(length) / reference).powi(front.objectives() as i32);
        (first, second, volume(longest) - volume(next))
    };
    let mut leaders: Vec<_> =
        lengths.chunks_mut(count).map(|ray| leaders_of(ray, &is_left)).collect();
    leaders.iter().for_each(|&(first, _, volume)| added[first] += volume);
    for _ in room..count {
        let left = (0..count).filter(|&point| is_left[point]);
        let least = left.min_by(|&a, &b| added[a].total_cmp(&added[b])).unwrap_or(0);
        is_left[least] = false;
        for (own, ray) in leaders.iter_mut().zip(lengths.chunks_mut(count)) {
            if own.0 == least || own.1 == least {
                added[own.0] -= own.2;
                *own = leaders_of(ray, &is_left);
                added[own.0] += own.2;
            }
        }
    }
    (0..count)
        .filter(|&point| is_left[point])
        .map(|point| (point, max(added[point], 0.0)))
        .collect()
}

/// The point with the longest length, which is then set to 0.
fn take_longest(lengths: &mut [f32], is_left: &[bool]) -> (usize, f32) {
    vectorized!({
        // The bits of numbers from 0 up are in the order of the numbers, and integers reduce in any order.
        let bits = lengths
            .iter()
            .zip(is_left)
            .map(|(length, &is_left)| length.to_bits() * u32::from(is_left));
        let longest = bits.clone().fold(0, u32::max);
        let point = bits.into_iter().position(|own| own == longest).unwrap_or(0);
        lengths[point] = 0.0;
        (point, f32::from_bits(longest))
    })
}

/// Ray by ray, how far each ray runs within what each point dominates.
fn ray_lengths(front: &Points, rays: usize, reference: f64) -> Vec<f32> {
    let room_in = |objective| {
        front.column(objective).map(|value| max(reference - value, 0.0) as f32).collect()
    };
    let columns: Vec<Vec<f32>> = (0..front.objectives()).map(room_in).collect();
    let mut rng = SearchRng::seed_from_u64(0);
    let mut lengths = vec![f32::MAX; rays * front.len()];
    let mut ray = vec![0.0; front.objectives()];
    for lengths in lengths.chunks_mut(front.len()) {
        ray.fill_with(|| max(rng.sample::<f64, _>(StandardNormal).abs(), 1e-9));
        let norm = dot(&ray, &ray).sqrt();
        vectorized!({
            for (column, part) in columns.iter().zip(&ray) {
                let stretch = (norm / part) as f32;
                for (length, room) in lengths.iter_mut().zip(column) {
                    *length = if room * stretch < *length { room * stretch } else { *length };
                }
            }
        });
    }
    lengths
}

#[cfg(test)]
mod tests {
    use core_metrics::indicators::hypervolume;

    use super::super::tests::front;
    use super::*;

    fn places(kept: Vec<(usize, f64)>) -> Vec<usize> {
        let mut places: Vec<usize> = kept.into_iter().map(|(point, _)| point).collect();
        places.sort_unstable();
        places
    }

    #[test]
    fn the_staircase_removes_what_recomputing_does() {
        for seed in 0..10 {
            let points = front(50, 2, seed);
            assert_eq!(
                places(thin_staircase(&points, 9, 1.1)),
                places(thin_exactly(&points, 9, 1.1))
            );
        }
    }

    #[test]
    fn rays_keep_nearly_the_volume_that_exact_contributions_do() {
        for objectives in [4, 5] {
            let points = front(80, objectives, 1);
            let volume =
                |kept| hypervolume(&points.select(&places(kept)), &vec![1.1; objectives]).unwrap();
            assert!(
                volume(thin_by_rays(&points, 30, 1.1))
                    > 0.99 * volume(thin_exactly(&points, 30, 1.1))
            );
        }
    }
}
