use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::distances::Row;
use super::shelf::{Place, Shelf};
use super::{Target, Test};

/// The shortest test for each covered target. Of equally short ones it keeps the first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Archive<S> {
    tests: Shelf<Test<S>>,
    shortest: Vec<Option<Place>>,
    /// The covered targets, in the order in which they were covered.
    covered: Vec<Target>,
}

impl<S: Clone> Archive<S> {
    pub fn new(targets: usize) -> Self {
        Self { tests: Shelf::new(), shortest: vec![None; targets], covered: Vec::new() }
    }

    pub fn offer(&mut self, solution: &S, length: usize, row: &Row) {
        let covers = || row.iter().filter(|entry| entry.1 == 0.0).map(|entry| entry.0 as usize);
        let mut added = None;
        for target in covers() {
            if self.shortest[target].is_some_and(|held| self.tests[held].length <= length) {
                continue;
            }
            let place = *added.get_or_insert_with(|| {
                let covers = covers().collect();
                self.tests.add(Test { solution: solution.clone(), length, covers })
            });
            match self.shortest[target].replace(self.tests.hold(place)) {
                Some(longer) => self.tests.release(longer),
                None => self.covered.push(target as Target),
            }
        }
        added.into_iter().for_each(|place| self.tests.release(place));
    }

    pub fn covered(&self) -> &[Target] {
        &self.covered
    }

    pub fn is_covered(&self, target: Target) -> bool {
        self.shortest[target as usize].is_some()
    }

    pub fn uncovered_count(&self) -> usize {
        self.shortest.len() - self.covered.len()
    }

    pub fn solution_for(&self, target: Target) -> Option<&S> {
        self.shortest[target as usize].map(|place| &self.tests[place].solution)
    }

    /// Each test once, in the order of the first target that it is kept for.
    pub fn tests(&self) -> Vec<Test<S>> {
        let mut seen = BTreeSet::new();
        let places = self.shortest.iter().flatten();
        let firsts = places.filter(|&&place| seen.insert(place));
        firsts.map(|&place| self.tests[place].clone()).collect()
    }
}
