//! What a suite's coverage says about each benchmark.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Awareness, NextVersion};

/// The coverage of a suite's benchmarks, in the suite's order.
pub(super) struct Covered<'a> {
    /// The units that count: under cac, only changed ones.
    units: Vec<Cow<'a, [u32]>>,
    unit_count: usize,
    /// How many changed units each benchmark covers.
    pub changed: Vec<usize>,
}

impl<'a> Covered<'a> {
    pub fn new(names: &[&str], next: &'a NextVersion, awareness: Awareness) -> Self {
        let coverage = next.coverage.as_ref();
        let unit_count = coverage.map_or(0, |coverage| coverage.units().len());
        let mut is_changed = vec![false; unit_count];
        for unit in next.changed.iter().flatten().filter_map(|name| coverage?.units().find(name)) {
            is_changed[unit] = true;
        }
        let (units, changed) = names
            .iter()
            .map(|name| {
                let all = coverage.and_then(|coverage| coverage.covered_by(name)).unwrap_or(&[]);
                let changed = all.iter().copied().filter(|&unit| is_changed[unit as usize]);
                let count = changed.clone().count();
                let units =
                    if awareness == Awareness::Coverage { changed.collect() } else { all.into() };
                (units, count)
            })
            .unzip();
        Self { units, unit_count, changed }
    }

    pub fn sizes(&self) -> Vec<f64> {
        self.units.iter().map(|units| units.len() as f64).collect()
    }

    /// The units that each benchmark shares with another, averaged over all the others.
    pub fn overlaps(&self) -> Vec<f64> {
        let mut coverers = vec![0u64; self.unit_count];
        for units in &self.units {
            units.iter().for_each(|&unit| coverers[unit as usize] += 1);
        }
        let others = self.units.len().saturating_sub(1).max(1) as f64;
        let shared = |units: &[u32]| units.iter().map(|&u| coverers[u as usize] - 1).sum::<u64>();
        self.units.iter().map(|units| shared(units) as f64 / others).collect()
    }

    /// The Additional order, and the units that each benchmark adds in it.
    pub fn additional(&self) -> (Vec<usize>, Vec<f64>) {
        let mut is_covered = vec![false; self.unit_count];
        let (mut order, mut added) = (Vec::new(), vec![0.0; self.units.len()]);
        // What a benchmark adds only ever falls, so a stale count is an upper bound.
        let mut bounds: BinaryHeap<_> = (self.units.iter().enumerate())
            .map(|(benchmark, units)| (units.len(), units.len(), Reverse(benchmark)))
            .collect();
        while let Some((bound, size, Reverse(benchmark))) = bounds.pop() {
            let units = &self.units[benchmark];
            let new = units.iter().filter(|&&unit| !is_covered[unit as usize]).count();
            if new < bound {
                bounds.push((new, size, Reverse(benchmark)));
            } else {
                units.iter().for_each(|&unit| is_covered[unit as usize] = true);
                order.push(benchmark);
                added[benchmark] = new as f64;
            }
        }
        (order, added)
    }
}

impl NextVersion {
    /// The benchmarks that cover a changed unit, for [`Runner::affected`](crate::runner::Runner::affected).
    pub fn affected(&self) -> Vec<String> {
        let names: Vec<_> = self.coverage.iter().flat_map(|all| all.tests().iter()).collect();
        let changed = names.iter().zip(Covered::new(&names, self, Awareness::None).changed);
        changed.filter(|&(_, units)| units > 0).map(|(&name, _)| name.to_owned()).collect()
    }
}
