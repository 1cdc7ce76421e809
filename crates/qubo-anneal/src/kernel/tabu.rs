//! Tabu search by single flips.
//!
//! A *move* makes the flip with the lowest rise among the variables that are not *tabu*. The flipped
//! one is then tabu for its *tenure*, a number of moves. A tabu flip *aspires* if it would give the
//! best energy yet, and is then allowed. So that vectors find the lowest rise without a branch, each
//! variable has a *floor*: `max(rise, floor)` is its rise if it is free, and `T::MAX` if it is tabu.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rand::RngExt;

use super::block::{Block, LANES, Row, Weight};
use super::{Bits, Graph, Noise, Walker};

/// The lowest rises are remembered for runs of this many blocks, so that a flip in a large sparse
/// model rescans only the runs of its neighbours.
const RUN: usize = 32;

pub(crate) struct TabuSearch<'a, T> {
    walker: Walker<'a, T>,
    /// Turns fields into rises.
    steps: Row<T>,
    floors: Row<T>,
    /// A calendar of the variables that become free, with one place for each move.
    releases: Vec<Option<u32>>,
    /// For each run, its lowest rise and the lowest that is not tabu, unless they are out of date.
    lowest: Vec<Option<[T; 2]>>,
    moves: usize,
    best: Vec<u32>,
    /// In the graph's units.
    pub best_energy: f64,
}

impl<'a, T: Weight> TabuSearch<'a, T> {
    /// Starts from the local minimum below `bits`.
    pub fn new(graph: &'a Graph<T>, bits: &[bool], longest_tenure: usize) -> Self {
        let mut walker = Walker::new(graph, bits);
        walker.quench();
        Self {
            steps: Row::new(bits.len(), 1i8.into(), |variable| walker.step(variable)),
            floors: Row::new(bits.len(), T::MAX, |_| -T::MAX),
            releases: vec![None; (2 * longest_tenure + 2).next_power_of_two()],
            lowest: vec![None; walker.ones.len().div_ceil(RUN)],
            moves: 0,
            best: walker.ones.clone(),
            best_energy: walker.energy,
            walker,
        }
    }

    /// About how many cycles a move takes.
    pub fn move_cost(graph: &Graph<T>) -> f64 {
        let (blocks, run) = (graph.variables() as f64 / LANES as f64, RUN as f64);
        let scanned = blocks.min(run * (graph.degree() + 3.0)) * size_of::<T>() as f64;
        250.0 + 2.0 * (graph.flip_cost() + scanned) + 4.0 * blocks / run
    }

    /// Makes `count` moves, after each of which the variable is tabu for a time drawn from
    /// `tenure`. A tabu variable is flipped all the same if that gives the best energy yet.
    pub fn run(&mut self, count: u64, tenure: RangeInclusive<usize>, noise: &mut Noise) {
        dispatch!(Level::new(), simd => {
            for _ in 0..count {
                if let Some(variable) = self.choose(simd, noise) {
                    self.flip(simd, variable);
                    self.forbid(variable, noise.rng.random_range(tenure.clone()));
                }
                self.moves += 1;
                let today = self.moves & (self.releases.len() - 1);
                if let Some(variable) = self.releases[today].take() {
                    self.set_floor(variable as usize, -T::MAX);
                }
            }
        });
    }

    /// Goes back to the best state, and flips `count` variables at random.
    pub fn shake(&mut self, count: usize, noise: &mut Noise) {
        let (variables, mut wanted) = (self.walker.graph.variables(), self.best.clone());
        for variable in (0..count).map(|_| noise.rng.random_range(0..variables)) {
            wanted[variable / LANES] ^= 1 << (variable % LANES);
        }
        dispatch!(Level::new(), simd => for (block, wanted) in wanted.into_iter().enumerate() {
            while wanted != self.walker.ones[block] {
                let lane = (wanted ^ self.walker.ones[block]).trailing_zeros();
                self.flip(simd, block * LANES + lane as usize);
            }
        });
    }

    /// The best state, settled on fields that have not drifted.
    pub fn into_best(mut self) -> Bits {
        self.walker.ones = self.best;
        Walker::new(self.walker.graph, &self.walker.bits()).quenched()
    }

    /// The allowed flip with the lowest rise. Among equals, the first from a random place on.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, noise: &mut Noise) -> Option<usize> {
        let [mut any, mut free] = [T::MAX; 2];
        for run in 0..self.lowest.len() {
            let lowest = match self.lowest[run] {
                Some(known) => known,
                None => self.scan(simd, run),
            };
            self.lowest[run] = Some(lowest);
            (any, free) = (min(any, lowest[0]), min(free, lowest[1]));
        }
        let aspires = self.walker.energy + any.into() < self.best_energy;
        let (rise, kind) = if aspires { (any, 0) } else { (free, 1) };
        if rise == T::MAX {
            return None;
        }
        let start = noise.rng.random_range(0..self.walker.graph.variables());
        let is_lowest = |&run: &usize| self.lowest[run].is_some_and(|lowest| lowest[kind] == rise);
        let run = around(0..self.lowest.len(), start / LANES / RUN).find(is_lowest)?;
        let blocks = run * RUN..self.walker.ones.len().min((run + 1) * RUN);
        for block in around(blocks, run * RUN + start / LANES % RUN) {
            let mut equal = 0u32;
            for lane in Block::<T>::vectors() {
                let [any, free] = self.rises(simd, block, lane);
                equal |=
                    (if aspires { any } else { free }.simd_eq(rise).to_bitmask() as u32) << lane;
            }
            if equal != 0 {
                let skipped = equal.rotate_right(start as u32).trailing_zeros() as usize;
                return Some(block * LANES + (start + skipped) % LANES);
            }
        }
        None
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, run: usize) -> [T; 2] {
        let [mut any, mut free] = [T::Vector::<S>::splat(simd, T::MAX); 2];
        for block in run * RUN..self.walker.ones.len().min((run + 1) * RUN) {
            for lane in Block::<T>::vectors() {
                let rises = self.rises(simd, block, lane);
                (any, free) = (any.min(rises[0]), free.min(rises[1]));
            }
        }
        [any.reduce_min(), free.reduce_min()]
    }

    /// A vector of rises, and the same with those that are tabu raised to the highest number.
    #[inline(always)]
    fn rises<S: Simd>(&self, simd: S, block: usize, lane: usize) -> [T::Vector<S>; 2] {
        let rises =
            self.walker.fields.0[block].load(simd, lane) * self.steps.0[block].load(simd, lane);
        [rises, rises.max(self.floors.0[block].load(simd, lane))]
    }

    #[inline(always)]
    fn flip<S: Simd>(&mut self, simd: S, variable: usize) {
        self.walker.flip(simd, variable);
        *self.steps.at(variable) = self.walker.step(variable);
        let links = self.walker.graph.links(variable);
        if links.len() > 2 * self.lowest.len() {
            self.lowest.fill(None);
        } else {
            for variable in links.iter().map(|link| link.to as usize).chain([variable]) {
                self.lowest[variable / LANES / RUN] = None;
            }
        }
        if self.walker.energy < self.best_energy {
            self.best_energy = self.walker.energy;
            self.best.copy_from_slice(&self.walker.ones);
        }
    }

    #[inline(always)]
    fn forbid(&mut self, variable: usize, tenure: usize) {
        let days = self.releases.len();
        let mut wanted = (self.moves + tenure + 1..self.moves + days).map(|day| day & (days - 1));
        if let Some(day) = wanted.find(|&day| self.releases[day].is_none()) {
            self.releases[day] = Some(variable as u32);
            self.set_floor(variable, T::MAX);
        }
    }

    #[inline(always)]
    fn set_floor(&mut self, variable: usize, floor: T) {
        *self.floors.at(variable) = floor;
        self.lowest[variable / LANES / RUN] = None;
    }
}

/// All of `range`, starting at `start` if that is in it.
#[inline(always)]
fn around(range: std::ops::Range<usize>, start: usize) -> impl Iterator<Item = usize> {
    let start = start.min(range.end);
    (start..range.end).chain(range.start..start)
}

#[inline(always)]
fn min<T: Weight>(a: T, b: T) -> T {
    if a < b { a } else { b }
}
