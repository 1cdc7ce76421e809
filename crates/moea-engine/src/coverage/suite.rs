use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use sbst_traits::StopReason;
use serde::{Deserialize, Serialize};

/// The tests that a search for coverage found, what they cover, and why it ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suite<S> {
    /// For each covered target the shortest test that was seen to cover it, without repeats.
    pub tests: Vec<Test<S>>,
    /// The targets that they cover, in order.
    pub covered: Vec<usize>,
    /// The other targets, in order.
    pub uncovered: Vec<usize>,
    /// The tests that were run since the search began.
    pub evaluations: u64,
    /// How many of them failed.
    pub failures: u64,
    /// Why the first of them failed.
    pub first_error: Option<String>,
    /// Why the run ended. With everything covered, it is [`StopReason::Target`].
    pub stop: StopReason,
    /// The algorithm's name.
    pub method: String,
    /// The number of covered targets after each number of evaluations that
    /// [`Runner::trace`](crate::Runner::trace) asked for.
    pub trace: Vec<(u64, usize)>,
}

/// One test of a [`Suite`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Test<S> {
    /// The input.
    pub solution: S,
    /// Its [`length`](crate::Encoding::length).
    pub length: usize,
    /// All the targets that it covers, in order.
    pub covers: Vec<usize>,
}

impl<S> Suite<S> {
    /// The share of the targets that are covered; 1 if there are none.
    pub fn coverage(&self) -> f64 {
        match self.covered.len() + self.uncovered.len() {
            0 => 1.0,
            all => self.covered.len() as f64 / all as f64,
        }
    }

    /// The shortest test that covers `target`.
    pub fn shortest_for(&self, target: usize) -> Option<&Test<S>> {
        let covering = self.tests.iter().filter(|test| test.covers.binary_search(&target).is_ok());
        covering.min_by_key(|test| test.length)
    }

    /// Fewer tests that cover the same targets. Each is the one that adds most to those before it.
    pub fn reduced(&self) -> Vec<&Test<S>> {
        let key = |at: usize, adds: usize| (adds, Reverse((self.tests[at].length, at)));
        let mut queue: BinaryHeap<_> =
            self.tests.iter().enumerate().map(|(at, test)| key(at, test.covers.len())).collect();
        let (mut chosen, mut covered) = (Vec::new(), HashSet::<usize>::new());
        while let Some((added, Reverse((_, at)))) = queue.pop() {
            let test = &self.tests[at];
            match test.covers.iter().filter(|target| !covered.contains(target)).count() {
                0 => {}
                adds if adds < added => queue.push(key(at, adds)),
                _ => {
                    covered.extend(&test.covers);
                    chosen.push(test);
                }
            }
        }
        chosen
    }

    /// What was covered and why the run ended, in a sentence or two.
    pub fn summary(&self) -> String {
        let Self { evaluations, failures, stop, .. } = self;
        let (covered, all) = (self.covered.len(), self.covered.len() + self.uncovered.len());
        let tests = match self.tests.len() {
            1 => "one test".to_owned(),
            count => format!("{count} tests"),
        };
        let text = format!(
            "Covered {covered} of {all} targets with {tests} in {evaluations} evaluations, \
             and stopped because {stop}."
        );
        match &self.first_error {
            Some(error) => format!("{text} {failures} failed, the first with: {error}"),
            None => text,
        }
    }
}
