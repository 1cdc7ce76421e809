//! The genetic algorithm whose individuals are suites.
//!
//! A suite's *nearness* is the sum over the targets of 1 less its least normalized distance, so a
//! target that no test reached adds nothing. Two children replace their two parents only if the
//! better child is no worse than the better parent. Whole-suite search counts only the targets that
//! the archive lacks, and draws some new tests from it; the monotonic GA does neither.
//!
//! A test is run once, when it is made, and its distances are shared by every suite that has it.

use std::cmp::Ordering;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::SuiteGa;
use super::context::{Case, Context};
use super::shelf::{Place, Shelf};
use crate::Encoding;

/// The chance that a new test is an archived one after up to two mutations, as in EvoSuite.
const REUSE_RATE: f64 = 0.2;
/// A child that does not beat the best suite may be this many times as long.
const MOST_BLOAT: usize = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct State<S> {
    settings: SuiteGa,
    uses_archive: bool,
    tests: Shelf<Case<S>>,
    /// The best first.
    population: Vec<Individual>,
    /// The suites whose new tests are being run, each with the rank of its parent.
    children: Vec<(usize, Vec<Gene>)>,
    /// Each target's nearness while a suite is scored, and otherwise 0.
    #[serde(skip)]
    nearest: Vec<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Individual {
    tests: Vec<Place>,
    nearness: f64,
    length: usize,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Gene {
    Known(Place),
    /// A position in the generation that is being run.
    New(usize),
}

impl Individual {
    fn better_first(&self, other: &Self) -> Ordering {
        other.nearness.total_cmp(&self.nearness).then(self.length.cmp(&other.length))
    }
}

impl<S: Clone + PartialEq> State<S> {
    pub fn new(settings: SuiteGa, uses_archive: bool) -> Self {
        let (population, children, nearest) = Default::default();
        Self { settings, uses_archive, tests: Shelf::new(), population, children, nearest }
    }

    pub fn step<E: Encoding<Solution = S>>(
        &mut self,
        cases: Vec<Case<S>>,
        context: &mut Context<'_, E>,
        next: &mut Vec<S>,
    ) {
        if self.children.is_empty() {
            return self.begin(cases, context, next);
        }
        self.absorb(cases, context);
        while self.children.len() + 1 < self.settings.population {
            self.breed(context, next);
        }
    }

    /// Plans the first suites. Any tests of a warm start are dealt out among them.
    fn begin<E: Encoding<Solution = S>>(
        &mut self,
        warm_start: Vec<Case<S>>,
        context: &mut Context<'_, E>,
        next: &mut Vec<S>,
    ) {
        let SuiteGa { population, first_tests, most_tests, .. } = self.settings;
        for _ in 0..population {
            let size = context.rng.random_range(1..=first_tests);
            let genes = (0..size).map(|_| planned(context.sample(), next));
            self.children.push((0, genes.collect()));
        }
        for (at, case) in warm_start.into_iter().enumerate() {
            let genes = &mut self.children[at % population].1;
            if genes.len() < most_tests {
                // This hold is never released, which costs no more than the warm start did.
                genes.push(Gene::Known(self.tests.add(case)));
            }
        }
    }

    fn absorb<E: Encoding<Solution = S>>(&mut self, cases: Vec<Case<S>>, context: &Context<'_, E>) {
        let mut parents = std::mem::take(&mut self.population);
        if self.uses_archive && cases.iter().any(|case| !case.firsts.is_empty()) {
            parents = parents.into_iter().map(|it| self.scored(it.tests, context)).collect();
        }
        let mut new = Vec::new();
        for mut case in cases {
            case.row.retain(|entry| !(self.uses_archive && context.archive.is_covered(entry.0)));
            new.push(self.tests.add(case));
        }
        let place = |gene| match gene {
            Gene::Known(place) => place,
            Gene::New(at) => new[at],
        };
        let children = std::mem::take(&mut self.children).into_iter().map(|(parent, genes)| {
            (parent, self.scored(genes.into_iter().map(place).collect(), context))
        });
        let children: Vec<_> = children.collect();

        self.population = survivors(&parents, &children);
        self.population.sort_by(Individual::better_first);
        self.population.truncate(self.settings.population);
        for &place in self.population.iter().flat_map(|suite| &suite.tests) {
            self.tests.hold(place);
        }
        let former = parents.into_iter().flat_map(|suite| suite.tests);
        former.chain(new).for_each(|place| self.tests.release(place));
    }

    fn scored<E: Encoding>(&mut self, tests: Vec<Place>, context: &Context<'_, E>) -> Individual {
        self.nearest.resize(context.graph.count(), 0.0);
        let mut reached = Vec::new();
        for &(target, distance) in tests.iter().flat_map(|&place| &self.tests[place].row) {
            let nearest = &mut self.nearest[target as usize];
            if *nearest == 0.0 {
                reached.push(target);
            }
            *nearest = crate::math::max(*nearest, 1.0 / (1.0 + distance));
        }
        // One order of adding lets equally near suites tie, so that their lengths decide.
        reached.sort();
        let mut nearness = 0.0;
        for target in reached {
            let nearest = std::mem::take(&mut self.nearest[target as usize]);
            if !(self.uses_archive && context.archive.is_covered(target)) {
                nearness += nearest;
            }
        }
        let lengths = tests.iter().map(|&place| self.tests[place].length.max(1));
        Individual { length: lengths.fold(0, usize::saturating_add), tests, nearness }
    }

    fn breed<E: Encoding<Solution = S>>(
        &mut self,
        context: &mut Context<'_, E>,
        next: &mut Vec<S>,
    ) {
        let parents = [(); 2].map(|()| self.ranked(context.rng.random()));
        let [mut a, mut b] = parents.map(|parent| self.population[parent].tests.clone());
        if context.rng.random_bool(self.settings.crossover_rate) {
            crate::encoding::cross_at_one_share(&mut a, &mut b, context.rng);
        }
        for (parent, tests) in parents.into_iter().zip([a, b]) {
            let genes = self.mutated(&tests, context, next);
            self.children.push((parent, genes));
        }
    }

    /// Whitley's linear ranking, for a `chance` from 0 to 1.
    fn ranked(&self, chance: f64) -> usize {
        let bias = self.settings.rank_bias;
        let share = 2.0 * chance / (bias + (bias * bias - 4.0 * (bias - 1.0) * chance).sqrt());
        ((share * self.population.len() as f64) as usize).min(self.population.len() - 1)
    }

    fn mutated<E: Encoding<Solution = S>>(
        &self,
        tests: &[Place],
        context: &mut Context<'_, E>,
        next: &mut Vec<S>,
    ) -> Vec<Gene> {
        let gene = |&place: &Place| match context.rng.random_range(0..tests.len()) {
            0 => planned(context.mutant(&self.tests[place].solution), next),
            _ => Gene::Known(place),
        };
        let mut genes: Vec<Gene> = tests.iter().map(gene).collect();
        let mut chance = self.settings.insertion_rate;
        while genes.len() < self.settings.most_tests && context.rng.random_bool(chance) {
            genes.push(planned(self.new_test(context), next));
            chance *= self.settings.insertion_rate;
        }
        genes
    }

    fn new_test<E: Encoding<Solution = S>>(&self, context: &mut Context<'_, E>) -> S {
        if !(self.uses_archive && context.rng.random_bool(REUSE_RATE)) {
            return context.sample();
        }
        let (steps, test) = (context.rng.random_range(0..3), context.archived());
        context.descendant(test, steps)
    }
}

fn planned<S>(test: S, next: &mut Vec<S>) -> Gene {
    next.push(test);
    Gene::New(next.len() - 1)
}

/// The best parent, and of each family either the children or the parents.
fn survivors(parents: &[Individual], children: &[(usize, Individual)]) -> Vec<Individual> {
    let Some(elite) = parents.iter().min_by(|a, b| a.better_first(b)) else {
        return children.iter().map(|(_, child)| child.clone()).collect();
    };
    let mut survivors = vec![elite.clone()];
    for family in children.chunks(2) {
        let is_no_worse = |child: &Individual| {
            family.iter().all(|&(parent, _)| child.better_first(&parents[parent]).is_le())
        };
        let replaces = family.iter().any(|(_, child)| is_no_worse(child));
        for (parent, child) in family {
            let is_bloated = child.nearness <= elite.nearness
                && child.length > elite.length.saturating_mul(MOST_BLOAT);
            survivors.push(if replaces && !is_bloated { child } else { &parents[*parent] }.clone());
        }
    }
    survivors
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suite(nearness: f64, length: usize) -> Individual {
        Individual { tests: Vec::new(), nearness, length }
    }

    #[test]
    fn children_replace_their_parents_together_or_not_at_all() {
        let parents = [suite(9.0, 10), suite(5.0, 4), suite(3.0, 4)];
        let lengths = |a, b| {
            Vec::from_iter(survivors(&parents, &[(1, a), (2, b)]).iter().map(|it| it.length))
        };
        assert_eq!(lengths(suite(4.0, 1), suite(4.0, 2)), [10, 4, 4]);
        assert_eq!(lengths(suite(6.0, 7), suite(0.0, 8)), [10, 7, 8]);
        assert_eq!(lengths(suite(5.0, 5), suite(0.0, 8)), [10, 4, 4]);
        assert_eq!(lengths(suite(5.0, 3), suite(8.0, 21)), [10, 3, 4]);
        assert_eq!(lengths(suite(5.0, 3), suite(9.5, 21)), [10, 3, 21]);
    }
}
