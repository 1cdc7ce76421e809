use rand::RngExt;
use sbst_traits::require_within;
use serde::{Deserialize, Serialize};

use super::{State, Task, require_population};
use crate::steps::{Member, Recipe, Strategy};
use crate::{Error, SearchRng};

/// Differential evolution, DE/rand/1/bin, for one objective over vectors of genes.
///
/// Storn and Price, "Differential Evolution: A Simple and Efficient Heuristic for Global
/// Optimization over Continuous Spaces". It uses neither the encoding's crossover nor the search's
/// rates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DifferentialEvolution {
    population: usize,
    weight: f64,
    crossover_rate_per_gene: f64,
}

impl DifferentialEvolution {
    /// With weight 0.5 and a crossover rate of 0.9. The population must be at least 4.
    pub fn new(population: usize) -> Self {
        Self { population, weight: 0.5, crossover_rate_per_gene: 0.9 }
    }

    /// Sets F, the weight of the difference.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Sets CR, the chance that each gene comes from the donors.
    #[must_use]
    pub fn crossover_rate_per_gene(self, rate: f64) -> Self {
        Self { crossover_rate_per_gene: rate, ..self }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        require_population(self.population, 4)?;
        require_within("the differential weight", self.weight, 0.0..=2.0)?;
        require_within("crossover_rate_per_gene", self.crossover_rate_per_gene, 0.0..=1.0)?;
        Ok(State::Trials(Trials { settings: self.clone(), population: Vec::new() }))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Trials {
    settings: DifferentialEvolution,
    population: Vec<Member>,
}

impl Strategy for Trials {
    fn first_generation(&self) -> usize {
        self.settings.population
    }

    fn absorb(&mut self, children: &[Member], _rng: &mut SearchRng) {
        let (trials, newcomers) = children.split_at(children.len().min(self.population.len()));
        for (target, trial) in self.population.iter_mut().zip(trials) {
            if trial.by_value(target).is_le() {
                *target = trial.clone();
            }
        }
        if !newcomers.is_empty() {
            self.population.extend_from_slice(newcomers);
            self.population.sort_by(Member::by_value);
            self.population.truncate(self.settings.population);
        }
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        let size = self.population.len();
        plan.extend((0..size).map(|target| {
            let mut chosen = [target; 4];
            for next in 1..4 {
                while chosen[..next].contains(&chosen[next]) {
                    chosen[next] = rng.random_range(0..size);
                }
            }
            if self.population[target].evaluation.is_failed() {
                return Recipe::Random;
            }
            let [target, donors @ ..] = chosen.map(|index| self.population[index].slot);
            let DifferentialEvolution { weight, crossover_rate_per_gene: crossover_rate, .. } =
                self.settings;
            Recipe::Trial { target, donors, weight, crossover_rate }
        }));
    }

    fn result(&self) -> &[Member] {
        &self.population
    }
}
