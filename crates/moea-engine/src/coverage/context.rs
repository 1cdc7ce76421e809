use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Target;
use super::archive::Archive;
use super::distances::Row;
use super::targets::Graph;
use crate::{Encoding, SearchRng};

/// How often an unchanged test is mutated before it is let through; a space may have no other.
const ATTEMPTS: usize = 16;

/// A test that has been run. A failed one has reached nothing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Case<S> {
    pub solution: S,
    pub length: usize,
    pub row: Row,
    /// The targets that it was the first to cover.
    pub firsts: Vec<Target>,
}

/// What every algorithm works with. The archive already holds the cases that it is given.
pub(super) struct Context<'a, E: Encoding> {
    pub encoding: &'a E,
    pub graph: &'a Graph,
    pub archive: &'a Archive<E::Solution>,
    pub rng: &'a mut SearchRng,
}

impl<E: Encoding> Context<'_, E> {
    pub fn sample(&mut self) -> E::Solution {
        self.encoding.sample(self.rng)
    }

    pub fn mutant(&mut self, parent: &E::Solution) -> E::Solution {
        let mut child = parent.clone();
        self.mutate_away(&mut child, &[parent]);
        child
    }

    /// A mutant of a mutant, and so on for this many `steps`.
    pub fn descendant(&mut self, test: E::Solution, steps: usize) -> E::Solution {
        (0..steps).fold(test, |test, _| self.mutant(&test))
    }

    /// Mutates `child` until it is none of its `parents`, since running one again tells nothing.
    pub fn mutate_away(&mut self, child: &mut E::Solution, parents: &[&E::Solution]) {
        for _ in 0..ATTEMPTS {
            self.encoding.mutate(child, self.rng);
            if !parents.contains(&&*child) {
                break;
            }
        }
    }

    /// The test of a random covered target, or a random test while there is none.
    pub fn archived(&mut self) -> E::Solution {
        let share = self.rng.random();
        self.archived_at(share)
    }

    /// The same for the target that was covered after this `share` of the others.
    pub fn archived_at(&mut self, share: f64) -> E::Solution {
        let covered = self.archive.covered();
        let target = covered.get((share * covered.len() as f64) as usize).or(covered.last());
        let solution = target.and_then(|&target| self.archive.solution_for(target));
        solution.cloned().unwrap_or_else(|| self.sample())
    }

    /// Whether a target is not covered, and is behind none or behind a covered one.
    pub fn is_open(&self, target: Target) -> bool {
        let parents = self.graph.parents(target);
        !self.archive.is_covered(target)
            && (parents.is_empty() || parents.iter().any(|&parent| self.archive.is_covered(parent)))
    }
}
