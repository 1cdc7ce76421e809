//! What SelectQA and BootQA share.

use qubo_anneal::{Model as Qubo, Sampler, Settings, Vartype};
use sbst_traits::{Seed, StopReason};

use crate::Result;
use crate::search::Allowance;
use crate::tradeoff::Field;

/// A fixed number, so that a seed repeats.
const READS: u64 = 8;

pub(crate) struct Annealer<'a> {
    pub sampler: &'a dyn Sampler,
    pub seed: Seed,
    pub allowance: &'a Allowance<'a>,
}

impl Annealer<'_> {
    /// The best sample of the run's `index`th model. Without `sweeps`, the sampler chooses.
    pub fn minimize(
        &self,
        qubo: &Qubo,
        index: u64,
        sweeps: Option<u64>,
    ) -> Result<(Vec<bool>, StopReason)> {
        if qubo.variables() == 0 {
            return Ok((Vec::new(), StopReason::Converged));
        }
        let deadline = self.allowance.deadline;
        let mut settings = Settings::new().reads(READS).seed(self.seed.split(index));
        (settings.time, settings.observer) = (deadline.left(), &deadline);
        settings.sweeps = sweeps;
        let samples = self.sampler.sample(qubo, &settings)?;
        // To the sampler, a deadline that has passed is a cancellation.
        let stop = match samples.stop {
            StopReason::Cancelled => deadline.reason().unwrap_or(samples.stop),
            stop => stop,
        };
        Ok((samples.best().bits(), stop))
    }
}

/// For each open test, its cost over the highest, and its failure rate or else whether it finds a
/// fault of the matrix.
pub(super) struct Terms {
    pub costs: Vec<f64>,
    pub rates: Vec<f64>,
}

impl Terms {
    pub fn of(field: &Field<'_>) -> Self {
        let (model, matrix) = (field.model, field.matrix());
        let highest = matrix.costs.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let finds = |test: u32| f64::from(!model.suite.faults.sets[test].is_empty());
        Self {
            costs: matrix.costs.iter().map(|cost| cost / highest).collect(),
            rates: matrix.column_ids.iter().map(|&t| model.rates[t as usize] + finds(t)).collect(),
        }
    }
}

pub(super) fn linear_model(weights: Vec<f64>) -> Result<Qubo> {
    Ok(Qubo::new(Vartype::Binary, weights, [], 0.0)?)
}
