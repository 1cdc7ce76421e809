//! Crossover and mutation as plain functions, for use in your own [`Encoding`](crate::Encoding).
//!
//! A crossover turns two parents into two children in place. Parents of different lengths cross
//! only over their common length; permutations of different lengths stay as they are.

mod edges;
pub(crate) mod gene;
mod numeric;
mod permutation;
mod vector;

pub use edges::edge_crossover;
pub use numeric::{polynomial_mutation, simulated_binary_crossover};
pub(crate) use permutation::partially_mapped_children;
pub use permutation::{
    insert_mutation, inversion_mutation, order_crossover, partially_mapped_crossover, swap_mutation,
};
pub use vector::{for_each_chosen_gene, one_point_crossover, uniform_crossover};

use rand::RngExt;

use crate::SearchRng;

/// Two different numbers below `count`, which is at least 2.
#[inline]
pub(crate) fn distinct_pair(count: usize, rng: &mut SearchRng) -> (usize, usize) {
    let first = rng.random_range(0..count);
    let second = rng.random_range(0..count - 1);
    (first, second + usize::from(second >= first))
}
