//! The cheapest suite as a problem for solvers of your own.

use qubo_anneal::Model;
use qubo_anneal::constraints::{Constraints, Penalized};
use sbst_traits::{Evaluation, Problem};

use crate::suite::Incidence;
use crate::{Result, Selection, Suite};

/// A solution says for each test whether it is taken. The objectives are the cost and the number of
/// the tests taken, and the violation counts the elements, faults and required tests that it misses.
impl Problem<[bool]> for Suite {
    fn evaluate(&self, taken: &[bool]) -> Evaluation {
        let is_taken = |test: usize| taken.get(test) == Some(&true);
        let tests = || (0..self.tests().len()).filter(|&test| is_taken(test));
        let missed = |incidence: &Incidence| {
            let mut is_missed = vec![true; incidence.names.len()];
            for &thing in tests().flat_map(|test| &incidence.sets[test as u32]) {
                is_missed[thing as usize] = false;
            }
            is_missed.into_iter().filter(|&is_missed| is_missed).count()
        };
        let required = self.required().filter(|&test| !is_taken(test)).count();
        let cost = tests().map(|test| self.tests()[test].cost).sum();
        let misses = [missed(&self.elements), missed(&self.faults), required];
        Evaluation::from([cost, tests().count() as f64])
            .subject_to(misses.map(|count| count as f64))
    }
}

impl Suite {
    /// The cost of the [`Problem`] as a QUBO, with a penalty for each thing that it must not miss.
    pub fn to_qubo(&self) -> Result<Penalized> {
        let mut rules = Constraints::new();
        for Incidence { names, sets } in [&self.elements, &self.faults] {
            for (name, tests) in names.iter().zip(sets.transposed(names.len()).iter()) {
                rules.at_least_one(name, tests.iter().map(|&test| test as usize));
            }
        }
        self.required().for_each(|test| _ = rules.at_least_one(&self.tests()[test].name, [test]));
        let costs = self.tests().iter().enumerate().map(|(at, test)| (at, at, test.cost));
        Ok(rules.apply(&Model::qubo(costs)?)?)
    }

    /// A selection as a solution of the [`Problem`].
    pub fn taken(&self, selection: &Selection) -> Vec<bool> {
        let mut taken = vec![false; self.tests().len()];
        selection
            .selected
            .iter()
            .filter_map(|name| self.find(name))
            .for_each(|at| taken[at] = true);
        taken
    }

    fn required(&self) -> impl Iterator<Item = usize> {
        (0..self.tests().len()).filter(|&test| self.tests()[test].required.is_some())
    }
}
