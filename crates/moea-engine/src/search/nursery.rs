//! Makes and keeps the solutions, so that a strategy handles only their numbers.
//!
//! A *slot* is such a number. A new child is *promised* one, and stays in the generation so that `ask`
//! can give all of them as a slice. When the generation ends, it *fills* its slot. A *sweep* frees the
//! slots that no member names, and keeps their solutions as *spare* memory for later children.
//! Every slot that a kept member names is promised or filled.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::steps::{Recipe, Slot};
use crate::{Encoding, SearchRng};

/// How often a clone is mutated before it is let through; a space may have no other solution.
const ATTEMPTS: usize = 16;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Rates {
    pub crossover: f64,
    pub mutation_per_individual: f64,
    pub allow_clones: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Nursery<S> {
    rates: Rates,
    /// The current generation, and the slot promised to each of it.
    generation: Vec<S>,
    promised: Vec<usize>,
    slots: Vec<Content<S>>,
    free: Vec<usize>,
    /// How many slots were in use at the last sweep.
    live: usize,
    #[serde(skip, default = "Vec::new")]
    spare: Vec<S>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Content<S> {
    Free,
    /// To the solution at this place in the current generation.
    Promised(usize),
    Filled(S),
}

impl<S: Clone + PartialEq> Nursery<S> {
    pub fn new(rates: Rates) -> Self {
        let (generation, promised, slots, free, spare) = Default::default();
        Self { rates, generation, promised, slots, free, live: 0, spare }
    }

    pub fn generation(&self) -> &[S] {
        &self.generation
    }

    /// The slot of the generation's `index`th solution.
    pub fn slot(&self, index: usize) -> Slot {
        Slot(self.promised[index])
    }

    #[inline]
    pub fn solution(&self, slot: Slot) -> &S {
        match &self.slots[slot.0] {
            Content::Filled(solution) => solution,
            Content::Promised(index) => &self.generation[*index],
            Content::Free => {
                panic!("a strategy used a member that its `result` and `others` left out")
            }
        }
    }

    /// Adds a solution to the current generation.
    pub fn adopt(&mut self, solution: S) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Content::Free);
            self.slots.len() - 1
        });
        self.slots[slot] = Content::Promised(self.generation.len());
        self.promised.push(slot);
        self.generation.push(solution);
    }

    /// Moves the generation into its slots, and frees those not `in_use`.
    pub fn finish_generation<I: Iterator<Item = Slot>>(&mut self, in_use: impl FnOnce() -> I) {
        for (solution, slot) in self.generation.drain(..).zip(self.promised.drain(..)) {
            self.slots[slot] = Content::Filled(solution);
        }
        // Waiting for half as much again keeps the cost per child constant for algorithms that
        // breed one at a time.
        if 2 * (self.slots.len() - self.free.len()) > 3 * self.live {
            let mut used = vec![false; self.slots.len()];
            in_use().for_each(|slot| used[slot.0] = true);
            self.free.clear();
            for slot in (0..used.len()).filter(|&slot| !used[slot]) {
                self.free.push(slot);
                if let Content::Filled(solution) =
                    std::mem::replace(&mut self.slots[slot], Content::Free)
                {
                    self.spare.push(solution);
                }
            }
            self.spare.truncate(self.free.len());
            self.live = self.slots.len() - self.free.len();
        }
    }

    pub fn make(
        &mut self,
        recipe: Recipe,
        encoding: &impl Encoding<Solution = S>,
        rng: &mut SearchRng,
    ) {
        match recipe {
            Recipe::Random => self.adopt(encoding.sample(rng)),
            Recipe::Children { parents, twins } => {
                let [first, second] = if rng.random::<f64>() < self.rates.crossover {
                    let mut children =
                        parents.map(|slot| self.spare.pop().unwrap_or_else(|| self.copy(slot)));
                    let parents = parents.map(|slot| self.solution(slot));
                    encoding.crossover_into(parents, children.each_mut(), rng);
                    children
                } else {
                    parents.map(|slot| self.copy(slot))
                };
                self.mutate_and_adopt(first, &parents, encoding, rng);
                if twins {
                    self.mutate_and_adopt(second, &parents, encoding, rng);
                } else {
                    self.spare.push(second);
                }
            }
            Recipe::Mutant { parent } => {
                let child = self.copy(parent);
                self.mutate_and_adopt(child, &[parent], encoding, rng);
            }
            Recipe::Variant { parent, kind } => {
                let mut child = self.copy(parent);
                encoding.mutate_with(&mut child, kind, rng);
                self.adopt_as_new(child, &[parent], encoding, rng);
            }
            Recipe::At(coordinates) => self.adopt(match encoding.cube() {
                Some(cube) => cube.solution_at(&coordinates),
                None => encoding.sample(rng),
            }),
            Recipe::Neighbour { of, index } => {
                let mut neighbour = self.copy(of);
                if encoding.make_move(&mut neighbour, index, rng) {
                    self.adopt(neighbour);
                } else {
                    self.spare.push(neighbour);
                }
            }
            Recipe::Trial { target, donors, weight, crossover_rate } => {
                let mut trial = self.copy(target);
                if let Some(differential) = encoding.differential() {
                    let donors = donors.map(|slot| self.solution(slot));
                    differential.mix(&mut trial, donors, weight, crossover_rate, rng);
                }
                self.adopt(trial);
            }
        }
    }

    fn copy(&mut self, slot: Slot) -> S {
        match self.spare.pop() {
            Some(mut spare) => {
                spare.clone_from(self.solution(slot));
                spare
            }
            None => self.solution(slot).clone(),
        }
    }

    fn mutate_and_adopt(
        &mut self,
        mut child: S,
        parents: &[Slot],
        encoding: &impl Encoding<Solution = S>,
        rng: &mut SearchRng,
    ) {
        let rate = self.rates.mutation_per_individual;
        if rate == 1.0 || rng.random::<f64>() < rate {
            encoding.mutate(&mut child, rng);
        }
        self.adopt_as_new(child, parents, encoding, rng);
    }

    /// Mutates `child` for as long as it equals a parent, unless the rates allow that.
    #[inline]
    fn adopt_as_new(
        &mut self,
        mut child: S,
        parents: &[Slot],
        encoding: &impl Encoding<Solution = S>,
        rng: &mut SearchRng,
    ) {
        if !self.rates.allow_clones && self.rates.mutation_per_individual > 0.0 {
            for _ in 0..ATTEMPTS {
                if parents.iter().all(|&parent| *self.solution(parent) != child) {
                    break;
                }
                encoding.mutate(&mut child, rng);
            }
        }
        self.adopt(child);
    }
}
