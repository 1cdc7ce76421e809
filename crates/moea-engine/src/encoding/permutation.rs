use std::marker::PhantomData;

use rand::seq::SliceRandom;
use sbst_traits::require_within;
use serde::{Deserialize, Serialize};

use super::{Encoding, Item, MOST_GENES, check_length};
use crate::{Error, SearchRng, operators};

/// An order of the items `0..n`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Permutation<I = usize> {
    items: usize,
    #[serde(skip)]
    item: PhantomData<I>,
    crossover: PermutationCrossover,
    mutation: PermutationMutation,
    neighbourhood: Neighbourhood,
}

/// How two orders are crossed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PermutationCrossover {
    /// [`operators::partially_mapped_crossover`], which preserves positions.
    Pmx,
    /// [`operators::order_crossover`], which preserves which item follows which.
    Order,
    /// [`operators::edge_crossover`], which preserves which items are neighbours, as on a round trip.
    Edge,
}

/// How an order is mutated. One mutation is one move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PermutationMutation {
    /// [`operators::swap_mutation`].
    Swap,
    /// [`operators::insert_mutation`].
    Insert,
    /// [`operators::inversion_mutation`].
    Inversion,
}

impl PermutationMutation {
    const ALL: [Self; 3] = [Self::Swap, Self::Insert, Self::Inversion];

    fn apply<I>(self, order: &mut [I], rng: &mut SearchRng) {
        match self {
            Self::Swap => operators::swap_mutation(order, rng),
            Self::Insert => operators::insert_mutation(order, rng),
            Self::Inversion => operators::inversion_mutation(order, rng),
        }
    }
}

/// The swaps that hill climbing tries.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Neighbourhood {
    /// Any two items: n(n - 1) / 2 swaps.
    AllPairs,
    /// Each item with the next: n - 1 swaps.
    Adjacent,
    /// The first item with each other one: n - 1 swaps.
    FirstWithEach,
}

impl Permutation {
    /// The orders of `items` items, with PMX, swap mutation and all pairs as the neighbourhood.
    pub fn new(items: usize) -> Self {
        Self::compact(items)
    }
}

impl<I: Item> Permutation<I> {
    /// Like [`new`](Permutation::new), with items of a smaller type: `Permutation::<u16>::compact(n)`.
    /// A population of long orders then fits the processor's cache, and is faster to breed.
    pub fn compact(items: usize) -> Self {
        Self {
            items,
            item: PhantomData,
            crossover: PermutationCrossover::Pmx,
            mutation: PermutationMutation::Swap,
            neighbourhood: Neighbourhood::AllPairs,
        }
    }

    /// Sets the crossover.
    #[must_use]
    pub fn with_crossover(self, crossover: PermutationCrossover) -> Self {
        Self { crossover, ..self }
    }

    /// Sets the mutation.
    #[must_use]
    pub fn with_mutation(self, mutation: PermutationMutation) -> Self {
        Self { mutation, ..self }
    }

    /// Sets hill climbing's neighbourhood.
    #[must_use]
    pub fn with_neighbourhood(self, neighbourhood: Neighbourhood) -> Self {
        Self { neighbourhood, ..self }
    }
}

impl<I: Item> Encoding for Permutation<I> {
    type Solution = Vec<I>;

    fn sample(&self, rng: &mut SearchRng) -> Vec<I> {
        let mut order: Vec<I> = (0..self.items).map(I::from_index).collect();
        order.shuffle(rng);
        order
    }

    fn mutate(&self, order: &mut Vec<I>, rng: &mut SearchRng) {
        self.mutation.apply(order, rng);
    }

    fn mutations(&self) -> usize {
        PermutationMutation::ALL.len()
    }

    fn mutate_with(&self, order: &mut Vec<I>, kind: usize, rng: &mut SearchRng) {
        PermutationMutation::ALL.get(kind).unwrap_or(&self.mutation).apply(order, rng);
    }

    fn crossover(&self, a: &mut Vec<I>, b: &mut Vec<I>, rng: &mut SearchRng) {
        match self.crossover {
            PermutationCrossover::Pmx => operators::partially_mapped_crossover(a, b, rng),
            PermutationCrossover::Order => operators::order_crossover(a, b, rng),
            PermutationCrossover::Edge => operators::edge_crossover(a, b, rng),
        }
    }

    fn crossover_into(
        &self,
        [a, b]: [&Vec<I>; 2],
        [first, second]: [&mut Vec<I>; 2],
        rng: &mut SearchRng,
    ) {
        if self.crossover != PermutationCrossover::Pmx {
            return super::cross_copies(self, [a, b], [first, second], rng);
        }
        first.resize(a.len(), I::from_index(0));
        second.resize(b.len(), I::from_index(0));
        operators::partially_mapped_children([a, b], [first, second], rng);
    }

    fn validate(&self) -> Result<(), Error> {
        Ok(require_within(
            "the number of items",
            self.items,
            1..=MOST_GENES.min(I::MOST.saturating_add(1)),
        )?)
    }

    fn check(&self, order: &Vec<I>) -> Result<(), String> {
        check_length(order.len(), self.items)?;
        let mut seen = vec![false; self.items];
        order.iter().map(|item| item.index()).try_for_each(|item| {
            match seen.get_mut(item).map(|seen| std::mem::replace(seen, true)) {
                Some(false) => Ok(()),
                Some(true) => Err(format!("item {item} appears twice")),
                None => Err(format!("item {item} is not below {}", self.items)),
            }
        })
    }

    fn fingerprint(&self, order: &Vec<I>) -> u64 {
        super::hash(order.iter().map(|item| item.index()))
    }

    fn moves(&self) -> usize {
        let others = self.items.saturating_sub(1);
        match self.neighbourhood {
            Neighbourhood::AllPairs => self.items.saturating_mul(others) / 2,
            Neighbourhood::Adjacent | Neighbourhood::FirstWithEach => others,
        }
    }

    fn make_move(&self, order: &mut Vec<I>, index: usize, _rng: &mut SearchRng) -> bool {
        let n = self.items;
        let (i, j) = match self.neighbourhood {
            // Around a circle: every pair one apart, then two apart, up to halfway.
            Neighbourhood::AllPairs => (index % n, (index % n + index / n + 1) % n),
            Neighbourhood::Adjacent => (index, index + 1),
            Neighbourhood::FirstWithEach => (0, index + 1),
        };
        order.swap(i, j);
        true
    }
}
