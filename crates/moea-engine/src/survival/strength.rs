//! SPEA2's selection: by the strength of a point's dominators, then by its distance to others.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use core_metrics::{Points, pareto};

use super::Survivor;
use super::nearest::{Near, Sweep};
use crate::columns::{BETTER, Columns};

/// How many neighbours truncation compares. Only exact ties in all of them would need more.
const COMPARED: usize = 3;

pub(super) fn select(points: &Points, keep: usize, classic: bool) -> Vec<Survivor> {
    let scaled = if classic { points.clone() } else { points.normalized() };
    let all = LazyCell::new(|| Sweep::new(&scaled));
    let k = if classic { points.len().isqrt() } else { 1 };
    let mut near = vec![Near::NOBODY; k];
    let mut density = |index| {
        all.nearest(index, &mut near);
        1.0 / (near[k - 1].squared.sqrt() + 2.0)
    };

    let front = pareto::non_dominated(points);
    if front.len() >= keep {
        let kept = truncate(&scaled.select(&front), keep).into_iter().map(|at| front[at]);
        let survivor =
            |index| Survivor { index, fitness: if classic { density(index) } else { 0.0 } };
        return kept.map(survivor).collect();
    }
    // Density is below 1, so it matters only up to the raw fitness of the last survivor.
    let raw = raw_fitness(points);
    let worst = *raw.clone().select_nth_unstable(keep - 1).1;
    let contenders = (0..points.len()).filter(|&index| raw[index] <= worst);
    let survivor = |index: usize| Survivor { index, fitness: raw[index] as f64 + density(index) };
    let mut survivors: Vec<_> = contenders.map(survivor).collect();
    survivors.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
    survivors.truncate(keep);
    survivors
}

/// For each point, the sum over its dominators of how many points they dominate.
fn raw_fitness(points: &Points) -> Vec<u64> {
    let columns = Columns::of(points.rows(), points.objectives());
    let mut raw = vec![0; points.len()];
    let mut relations = Vec::new();
    for point in points.rows() {
        columns.compare(point, &mut relations);
        let dominated = |relation: &u8| u64::from(*relation == BETTER);
        let strength: u64 = relations.iter().map(dominated).sum();
        if strength > 0 {
            raw.iter_mut().zip(&relations).for_each(|(raw, r)| *raw += strength * dominated(r));
        }
    }
    raw
}

/// Removes the point whose distances to its neighbours are lexicographically least, until `keep`
/// remain.
fn truncate(front: &Points, keep: usize) -> Vec<usize> {
    let mut sweep = Sweep::new(front);
    let mut near = vec![[Near::NOBODY; COMPARED]; front.len()];
    near.iter_mut().enumerate().for_each(|(index, near)| sweep.nearest(index, near));
    let key = |near: &[Near; COMPARED]| near.map(|near| near.squared.to_bits());
    // A removal only lengthens other points' distances, so a stale entry is a lower bound, and
    // needs a new search only when it comes to the top.
    let entry = |index: usize, near: &[Near; COMPARED]| Reverse((key(near), index));
    let mut queue: BinaryHeap<_> =
        near.iter().enumerate().map(|(index, near)| entry(index, near)).collect();
    let mut removed = vec![false; front.len()];
    while queue.len() > keep
        && let Some(Reverse((_, index))) = queue.pop()
    {
        if near[index].iter().any(|near| removed.get(near.index) == Some(&true)) {
            sweep.nearest(index, &mut near[index]);
            queue.push(entry(index, &near[index]));
        } else {
            sweep.remove(index);
            removed[index] = true;
        }
    }
    sweep.remaining().to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survival::tests::{clouds, indices};

    fn sorted_distances(points: &Points, from: usize, among: &[usize]) -> Vec<f64> {
        let distance = |&other: &usize| {
            let pairs = points.row(from).iter().zip(points.row(other));
            pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
        };
        let mut distances: Vec<f64> = among.iter().filter(|&&i| i != from).map(distance).collect();
        distances.sort_by(f64::total_cmp);
        distances
    }

    #[test]
    fn equals_the_published_definition() {
        for points in clouds() {
            let all: Vec<usize> = (0..40).collect();
            let beats = |a: usize, b: usize| pareto::dominates(points.row(a), points.row(b));
            let strength = |a: usize| all.iter().filter(|&&b| beats(a, b)).count();
            let raw = |b: usize| {
                all.iter().filter(|&&a| beats(a, b)).map(|&a| strength(a)).sum::<usize>()
            };
            let density = |i: usize| 1.0 / (sorted_distances(&points, i, &all)[5] + 2.0);
            let fitness: Vec<f64> = all.iter().map(|&i| raw(i) as f64 + density(i)).collect();

            let mut expected = all.clone();
            expected.sort_by(|&a, &b| fitness[a].total_cmp(&fitness[b]));
            expected.truncate(fitness.iter().filter(|&&f| f < 1.0).count().max(15));
            while expected.len() > 15 {
                let key = |&i: &usize| sorted_distances(&points, i, &expected);
                let crowded =
                    *expected.iter().min_by(|a, b| key(a).partial_cmp(&key(b)).unwrap()).unwrap();
                expected.retain(|&i| i != crowded);
            }
            expected.sort_unstable();

            let survivors = select(&points, 15, true);
            assert_eq!(indices(&survivors), expected);
            assert!(survivors.iter().all(|s| (s.fitness - fitness[s.index]).abs() < 1e-12));
        }
    }
}
