//! BootQA: anneals random subsets of the tests, and keeps whatever any of them keeps.

use itertools::Itertools;
use qubo_anneal::{Model as Qubo, Vartype};
use rand::seq::IndexedRandom;
use sbst_traits::{StopReason, require};
use serde::{Deserialize, Serialize};

use super::annealer::{Annealer, Terms};
use crate::Result;
use crate::search::{fast_rng, pick};
use crate::tradeoff::Field;

/// Without a number of subsets, they are drawn until this share of the tests has been in one.
const DRAWN: f64 = 0.9;

/// The settings of BootQA, which looks only at tests that have failed and not at coverage. In each
/// subset it minimizes the sum of three squares: of the selected tests' costs over the highest
/// cost, of the failure rates left out, and of the number of tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct BootQa {
    /// The tests in a subset, from 1 to 5,000. By default 30.
    pub size: usize,
    /// The number of subsets. By default as many as it takes to draw nine tests in ten.
    pub subsets: Option<u64>,
}

impl Default for BootQa {
    fn default() -> Self {
        Self { size: 30, subsets: None }
    }
}

impl BootQa {
    pub(crate) fn validate(self) -> Result<()> {
        Ok(require(
            (1..=5_000).contains(&self.size),
            "the subset size",
            self.size,
            "from 1 to 5000",
        )?)
    }

    pub(crate) fn select(
        self,
        field: &Field<'_>,
        annealer: &Annealer<'_>,
    ) -> Result<(Vec<u32>, StopReason)> {
        let Terms { costs, rates } = Terms::of(field);
        let failing = field.matrix().all_columns().filter(|&at| rates[at as usize] > 0.0);
        let failing = failing.collect_vec();
        let mut rng = fast_rng(annealer.seed);
        let (mut is_drawn, mut drawn, mut kept) = (vec![false; costs.len()], 0, Vec::new());
        let mut stop = StopReason::Converged;
        for index in 0..self.subsets.unwrap_or(u64::MAX) {
            if self.subsets.is_none() && f64::from(drawn) >= DRAWN * failing.len() as f64 {
                break;
            }
            let subset = failing.sample(&mut rng, self.size).copied().collect_vec();
            let qubo = objective(&pick(&costs, &subset), &pick(&rates, &subset))?;
            for (test, bit) in subset.into_iter().zip(annealer.minimize(&qubo, index, None)?.0) {
                drawn += u32::from(!std::mem::replace(&mut is_drawn[test as usize], true));
                kept.extend(bit.then_some(test));
            }
            if let Some(reason) = annealer.allowance.deadline.reason() {
                stop = reason;
                break;
            }
        }
        Ok((field.node.with(&kept.into_iter().unique().collect_vec()), stop))
    }
}

/// The three squares, multiplied out. The paper's constant factor moves no minimum.
fn objective(costs: &[f64], rates: &[f64]) -> Result<Qubo> {
    let total: f64 = rates.iter().sum();
    let product = |i: usize, j: usize| costs[i] * costs[j] + rates[i] * rates[j] + 1.0;
    let linear = (0..costs.len()).map(|i| product(i, i) - 2.0 * total * rates[i]).collect_vec();
    let couplers = (0..costs.len()).tuple_combinations().map(|(i, j)| (i, j, 2.0 * product(i, j)));
    Ok(Qubo::new(Vartype::Binary, linear, couplers, total * total)?)
}
