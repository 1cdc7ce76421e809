use serde::{Deserialize, Serialize};

use super::descent::Descent;
use super::row::Row;
use super::weights::safe_weights;
use crate::model::{precise_sum, within_limit};
use crate::{Auto, Error, Label, Model, SampleSet, Sampler, Settings, Vartype};

/// No further sample is improved after this many terms were looked at, in some tens of milliseconds.
const MOST_DESCENT: usize = 10_000_000;

/// An objective with its constraints as penalties. Made by [`Constraints::apply`](super::Constraints::apply).
#[derive(Debug, Clone)]
pub struct Penalized {
    objective: Model,
    rows: Vec<Row>,
    weights: Vec<f64>,
    qubo: Model,
}

/// Values for the objective's variables, without the slack variables.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The values by index, of the objective's own type.
    pub values: Vec<i8>,
    /// The labels of the variables that are 1.
    pub chosen: Vec<Label>,
    /// The objective's energy, without penalties.
    pub objective: f64,
    /// The constraints that do not hold.
    pub violations: Vec<Violation>,
}

/// A constraint that does not hold.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Violation {
    /// The constraint's name.
    pub name: String,
    /// How far its sum is from being allowed.
    pub excess: u64,
}

impl Solution {
    /// For each variable, whether it is 1.
    pub fn bits(&self) -> Vec<bool> {
        self.values.iter().map(|&value| value == 1).collect()
    }

    /// Whether every constraint holds.
    pub fn is_feasible(&self) -> bool {
        self.violations.is_empty()
    }
}

impl Penalized {
    pub(super) fn new(
        objective: &Model,
        rows: Vec<Row>,
        weight: Option<f64>,
    ) -> Result<Self, Error> {
        let binary = objective.as_qubo();
        let weights =
            weight.map_or_else(|| safe_weights(&binary, &rows), |weight| vec![weight; rows.len()]);
        let (mut terms, mut constants): (Vec<_>, _) =
            (binary.terms().collect(), vec![binary.offset()]);
        let mut variables = binary.variables();
        for (row, &weight) in rows.iter().zip(&weights) {
            constants.push(row.expand(variables, weight, &mut terms));
            variables += row.slacks();
        }
        let mut linear = binary.linear().to_vec();
        linear.resize(within_limit(variables)?, 0.0);
        let qubo = Model::new(Vartype::Binary, linear, terms, precise_sum(constants))?;
        Ok(Self { objective: objective.clone(), rows, weights, qubo })
    }

    /// The QUBO to sample: the objective's variables by index, then the slack variables. With the
    /// best slack, its energy is the objective's where all constraints hold, and higher elsewhere.
    pub fn model(&self) -> &Model {
        &self.qubo
    }

    /// Each constraint's name and penalty weight.
    pub fn weights(&self) -> impl Iterator<Item = (&str, f64)> {
        self.rows.iter().map(|row| row.name.as_str()).zip(self.weights.iter().copied())
    }

    /// Solves with [`Auto`] and default settings.
    pub fn solve(&self) -> Result<Solution, Error> {
        self.solve_with(&Auto, &Settings::new())
    }

    /// Samples, improves the feasible samples by flips of one or two variables that keep them so,
    /// and returns the best. To judge a sampler by itself, give its samples to [`best`](Self::best).
    /// Warm starts hold the objective's variables only.
    pub fn solve_with(
        &self,
        sampler: &dyn Sampler,
        settings: &Settings<'_>,
    ) -> Result<Solution, Error> {
        let starts = settings.warm_starts.iter().map(|values| self.encode(values));
        let mut settings = settings.clone();
        settings.warm_starts = starts.collect::<Result<_, _>>()?;
        let samples = sampler.sample(&self.qubo, &settings)?;
        let mut best = self.best(&samples)?;
        let binary = self.objective.as_qubo();
        let mut descent = Descent::new(&binary, &self.rows);
        for sample in samples.samples() {
            let mut values = sample.values.clone();
            descent.improve(&mut values[..binary.variables()]);
            let improved = self.decode(&values)?;
            if improved.is_feasible() && improved.objective < best.objective {
                best = improved;
            }
            if descent.work > MOST_DESCENT {
                break;
            }
        }
        Ok(best)
    }

    /// The feasible sample with the lowest objective, or failing that the one with the least total
    /// excess. Check [`Solution::is_feasible`].
    pub fn best(&self, samples: &SampleSet) -> Result<Solution, Error> {
        let rank = |solution: &Solution| {
            let excesses = solution.violations.iter().map(|broken| u128::from(broken.excess));
            (excesses.sum::<u128>(), solution.objective)
        };
        let mut best = self.decode(&samples.best().values)?;
        for sample in &samples.samples()[1..] {
            let solution = self.decode(&sample.values)?;
            if rank(&solution) < rank(&best) {
                best = solution;
            }
        }
        Ok(best)
    }

    /// What a sample of [`model`](Self::model) means. It fails for a sample of another model.
    pub fn decode(&self, sample: &[i8]) -> Result<Solution, Error> {
        Vartype::Binary.check(sample, self.qubo.variables())?;
        let own = &sample[..self.objective.variables()];
        let values: Vec<_> =
            own.iter().map(|&value| self.objective.vartype().value(value == 1)).collect();
        let broken = self.rows.iter().map(|row| (row, row.excess(own))).filter(|row| row.1 > 0);
        let ones = (0..own.len()).filter(|&variable| own[variable] == 1);
        Ok(Solution {
            chosen: ones.map(|variable| self.objective.label_set().at(variable)).collect(),
            objective: self.objective.energy(&values)?,
            violations: broken
                .map(|(row, excess)| Violation { name: row.name.clone(), excess })
                .collect(),
            values,
        })
    }

    /// The sample of [`model`](Self::model) for the objective's `values`, with the best slack.
    pub fn encode(&self, values: &[i8]) -> Result<Vec<i8>, Error> {
        self.objective.vartype().check(values, self.objective.variables())?;
        let slacks = self.rows.iter().flat_map(|row| row.best_slacks(values));
        Ok(values.iter().map(|&value| value == 1).chain(slacks).map(i8::from).collect())
    }
}
