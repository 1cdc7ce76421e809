//! The three objectives of an order, and the sorts that optimize them.

use core_metrics::ranking::Gains;
use serde::{Deserialize, Serialize};

use super::Goal;
use crate::Result;

/// The sign that makes each objective one to maximize.
const SIGNS: [f64; 3] = [1.0, -1.0, 1.0];
/// 91 weight vectors.
const FRONT_DIVISIONS: usize = 12;

/// The APTEC of an order in each objective; 0 where no benchmark has any of it.
///
/// A random order of `n` benchmarks scores `(n + 1) / 2n` on average.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Aptec {
    /// C, which is better when higher.
    pub coverage: f64,
    /// CO, which is better when lower.
    pub overlap: f64,
    /// CH, which is better when higher.
    pub change_history: f64,
}

impl Aptec {
    pub(super) fn minimized(self) -> [f64; 3] {
        [-self.coverage, self.overlap, -self.change_history]
    }
}

impl Goal {
    pub(super) fn weights(self, of_all: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Coverage => [1.0, 0.0, 0.0],
            Self::Overlap => [0.0, 1.0, 0.0],
            Self::ChangeHistory => [0.0, 0.0, 1.0],
            Self::All => of_all,
        }
    }
}

/// Each benchmark's elements of C, CO and CH.
pub(super) struct Objectives([Gains; 3]);

impl Objectives {
    pub fn new([coverage, overlap, change]: [&[f64]; 3]) -> Result<Self> {
        Ok(Self([Gains::new(coverage)?, Gains::new(overlap)?, Gains::new(change)?]))
    }

    pub fn aptec(&self, order: &[usize]) -> Aptec {
        let [coverage, overlap, change_history] =
            self.0.each_ref().map(|gains| gains.area(order.iter().copied()));
        Aptec { coverage, overlap, change_history }
    }

    /// Each benchmark's weighted sum of its shares of the objectives.
    ///
    /// APTEC is a sum of shares times a factor that falls with the position, and so is any weighted
    /// sum of APTECs. By the rearrangement inequality, sorting by this key maximizes it.
    pub fn weighted_shares(&self, weights: [f64; 3]) -> Vec<f64> {
        self.combine(weights, [0.0; 3])
    }

    /// As [`Self::weighted_shares`], with each objective scaled from 0 to 1 over the suite.
    pub fn weighted_ranges(&self, weights: [f64; 3]) -> Vec<f64> {
        let bound =
            |pick| self.0.each_ref().map(|gains| gains.shares().iter().copied().reduce(pick));
        let [low, high] = [f64::min, f64::max].map(|pick| bound(pick).map(|x| x.unwrap_or(0.0)));
        let scaled =
            |i: usize| if high[i] > low[i] { weights[i] / (high[i] - low[i]) } else { 0.0 };
        self.combine(std::array::from_fn(scaled), low)
    }

    /// The best order at these weights. It is on the Pareto front even if a weight is 0.
    pub fn optimum(&self, weights: [f64; 3]) -> Vec<usize> {
        let mut order = descending(&self.weighted_shares([1.0; 3]));
        sort_descending(&mut order, &self.weighted_shares(weights));
        order
    }

    /// Distinct points of the true front, from evenly spread weights.
    pub fn front(&self) -> Result<Vec<Vec<usize>>> {
        let weights = moea_engine::das_dennis(3, FRONT_DIVISIONS)?;
        let mut orders: Vec<_> = weights.iter().map(|w| self.optimum([w[0], w[1], w[2]])).collect();
        orders.sort_unstable();
        orders.dedup();
        Ok(orders)
    }

    fn combine(&self, weights: [f64; 3], origin: [f64; 3]) -> Vec<f64> {
        let term = |i: usize, benchmark: usize| {
            SIGNS[i] * weights[i] * (self.0[i].shares()[benchmark] - origin[i])
        };
        (0..self.0[0].shares().len()).map(|b| term(0, b) + term(1, b) + term(2, b)).collect()
    }
}

/// The indices by falling key; ties stay in order.
pub(super) fn descending(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<_> = (0..keys.len()).collect();
    sort_descending(&mut order, keys);
    order
}

fn sort_descending(order: &mut [usize], keys: &[f64]) {
    order.sort_by(|&a, &b| keys[b].total_cmp(&keys[a]));
}
