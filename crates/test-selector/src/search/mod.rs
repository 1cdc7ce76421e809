//! What the solvers share. Here a test is a *column*, and something to cover is a *row*.
//!
//! The problem is to choose columns of least cost `Σ cost[c]` so that each row `r` lies in at least
//! `demand[r]` of them. Give each row a *price* `p[r] ≥ 0`. A column's *income* is the sum of the prices of
//! its rows, and its *reduced cost* is its cost less its income. For any prices, no solution costs less than
//!
//! ```text
//! bound(p) = Σ p[r] · demand[r] + Σ min(0, reduced cost of c)
//! ```
//!
//! which is the Lagrangian bound. [`ascent`] moves the prices to raise it, and [`tree`] branches where
//! it falls short of the *incumbent*, the best solution known. The trade-off under a limit has the same
//! shape with another [`Goal`].
//!
//! A [`Node`] is the problem that is left once some columns have their [`Fate`]. Work is counted by a
//! [`Meter`] in entries visited and never in time, so a run repeats at any number of threads.

mod ascent;
mod incumbent;
mod knapsack;
mod matrix;
mod meter;
mod sets;
mod tally;
mod tree;
mod turns;

use std::cmp::Ordering;

pub use ascent::sum_at;
pub use incumbent::Incumbent;
pub use knapsack::fill_knapsack;
pub use matrix::{Empty, Fate, Matrix, Node, pick};
pub use meter::{Allowance, Meter};
pub use sets::{GONE, Sets};
pub use tally::Tally;
pub use tree::{Goal, Tree};
pub use turns::{PARALLEL_EFFORT, efforts, take_turns};

/// A column in a heap: the highest score comes first, and among equals the lowest column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ranked {
    pub score: f64,
    pub column: u32,
}

impl Eq for Ranked {}

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(other.column.cmp(&self.column))
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The generator of the hot loops.
pub fn fast_rng(seed: sbst_traits::Seed) -> moea_engine::SearchRng {
    rand::SeedableRng::from_rng(&mut seed.rng())
}
