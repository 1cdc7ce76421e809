//! SelectQA: cost against failures, with coverage as a penalty.

use qubo_anneal::constraints::Constraints;
use qubo_anneal::{Model as Qubo, Vartype};
use sbst_traits::{Budget, StopReason, require};
use serde::{Deserialize, Serialize};

use super::annealer::{Annealer, Terms, linear_model};
use crate::cover::greedy;
use crate::cover::reduce::{Subsets, reduce};
use crate::model::Model;
use crate::search::{Allowance, Empty, Fate, Matrix, Node, pick};
use crate::tradeoff::Field;
use crate::{Result, Suite};

/// The published penalties couple nearly every pair of tests.
const MOST_DENSE_TESTS: usize = 5_000;
const MOST_PAIRS: usize = 2_000_000_000;
/// Where most tests overlap, "exactly once" leaves room for only a few, which a short anneal finds.
const EXCLUSIVE_SWEEPS: u64 = 10;

/// The settings of SelectQA. It minimizes the sum over the selected tests of
/// `alpha * cost / highest cost - (1 - alpha) * failure rate`. Without coverage that is all of it,
/// which is the paper's version for two objectives.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SelectQa {
    /// How much cost counts against failures, from 0 to 1. By default 0.5.
    pub alpha: f64,
    /// How coverage enters.
    pub penalty: Penalty,
}

/// How SelectQA asks for each element.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Penalty {
    /// At least once, with slack variables, after the exact reductions. It loses no coverage.
    #[default]
    AtLeastOnce,
    /// The paper's equations 6 to 8, which ask for it exactly once. It loses coverage.
    Paper,
    /// Equation 10 as the authors' package sums it, over pairs of tests. It gives the published
    /// suites, and loses coverage.
    Package,
}

impl Default for SelectQa {
    fn default() -> Self {
        Self::with(Penalty::default())
    }
}

/// SelectQA's model, for an annealer of your own.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Formulation {
    /// The model. Its first variables are the `tests`, and any others are slack.
    pub qubo: Qubo,
    /// The place in [`Suite::tests`] of each variable's test.
    pub tests: Vec<u32>,
    /// The tests that are in the selection whatever the variables say.
    pub fixed: Vec<u32>,
}

impl SelectQa {
    /// With this penalty, and `alpha` 0.5.
    pub fn with(penalty: Penalty) -> Self {
        Self { alpha: 0.5, penalty }
    }

    /// Builds the model without sampling it.
    pub fn formulate(self, suite: &Suite) -> Result<Formulation> {
        self.validate()?;
        let (model, budget) = (Model::new(suite, None, 1), Budget::unlimited());
        let field = Field::new(&model, f64::INFINITY);
        let (qubo, node) = self.build(&field, &Allowance::start(&budget, &()))?;
        Ok(Formulation { qubo, tests: node.matrix.column_ids, fixed: node.taken })
    }

    pub(crate) fn validate(self) -> Result<()> {
        Ok(require((0.0..=1.0).contains(&self.alpha), "alpha", self.alpha, "from 0 to 1")?)
    }

    pub(crate) fn select(
        self,
        field: &Field<'_>,
        annealer: &Annealer<'_>,
    ) -> Result<(Vec<u32>, StopReason)> {
        let (qubo, node) = self.build(field, annealer.allowance)?;
        let is_dense = 4 * qubo.couplers().len() > qubo.variables().pow(2);
        let sweeps = (self.penalty == Penalty::Paper && is_dense).then_some(EXCLUSIVE_SWEEPS);
        let (bits, stop) = annealer.minimize(&qubo, 0, sweeps)?;
        let matrix = &node.matrix;
        let mut chosen: Vec<_> = matrix.all_columns().filter(|&at| bits[at as usize]).collect();
        if self.penalty == Penalty::AtLeastOnce {
            // A sample need not be a minimum, and so may leave something uncovered.
            let mut own = matrix.clone();
            own.column_ids = matrix.all_columns().collect();
            let fate = |at| if bits[at as usize] { Fate::Take } else { Fate::Open };
            let rest = Node::of(&own, fate, Empty::Drop);
            chosen = rest.with(&greedy::cover(&rest.matrix, &mut annealer.allowance.meter(0)));
            greedy::drop_spare(matrix, &mut chosen, |_| true);
        }
        Ok((node.with(&chosen), stop))
    }

    /// The model, and the node whose columns are its first variables.
    fn build(self, field: &Field<'_>, allowance: &Allowance<'_>) -> Result<(Qubo, Node)> {
        let Terms { costs, rates } = Terms::of(field);
        let weigh = |(cost, rate): (&f64, &f64)| self.alpha * cost - (1.0 - self.alpha) * rate;
        let mut node = field.node.clone();
        node.matrix.costs = costs.iter().zip(&rates).map(weigh).collect();
        if self.penalty != Penalty::AtLeastOnce {
            return Ok((self.published(&node.matrix, field.model)?, node));
        }
        let fate = |at: u32| match node.matrix.costs[at as usize] {
            ..0.0 => Fate::Take,
            _ => Fate::Open,
        };
        let node = reduce(node.decide(fate, Empty::Drop), Subsets::Find, &mut allowance.meter(0));
        let node = node.expect("every row has a column");
        let mut constraints = Constraints::new();
        for (tests, &row) in node.matrix.rows().iter().zip(&node.matrix.row_ids) {
            constraints.at_least_one(field.model.examples[row as usize], tests);
        }
        let penalized = constraints.apply(&linear_model(node.matrix.costs.clone())?)?;
        Ok((penalized.model().clone(), node))
    }

    fn published(self, matrix: &Matrix, model: &Model<'_>) -> Result<Qubo> {
        let width = matrix.width();
        if matrix.height() == 0 {
            return linear_model(matrix.costs.clone());
        }
        let pairs: usize = matrix.rows().iter().map(|tests| tests.len().pow(2) / 2).sum();
        let (name, expected) = ("the number of tests", "at most 5000 for the published penalties");
        require(width <= MOST_DENSE_TESTS, name, width, expected)?;
        require(pairs <= MOST_PAIRS, "the number of penalty terms", pairs, "at most 2 billion")?;

        let penalty = 1.0 + matrix.costs.iter().copied().fold(0.0, f64::max);
        let (mut linear, mut shared) = (matrix.costs.clone(), vec![0.0; width * width]);
        for (tests, worth) in matrix.rows().iter().zip(pick(&model.worth, &matrix.row_ids)) {
            let count = worth.elements + worth.faults;
            for (place, &test) in tests.iter().enumerate() {
                let (test, later) = (test as usize, &tests[place + 1..]);
                let rewards = if self.penalty == Penalty::Paper { 1 } else { later.len() };
                linear[test] -= penalty * count * rewards as f64;
                later.iter().for_each(|&other| shared[test * width + other as usize] += count);
            }
        }
        let couplers = (0..).zip(shared).filter(|pair| pair.1 > 0.0);
        let couplers = couplers.map(|(at, count)| (at / width, at % width, 2.0 * penalty * count));
        Ok(Qubo::new(Vartype::Binary, linear, couplers, 0.0)?)
    }
}
