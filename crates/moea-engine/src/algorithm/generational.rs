use serde::{Deserialize, Serialize};

use super::{DEFAULT_POPULATION, State, require_population};
use crate::steps::{Member, Recipe, Strategy, Survival, Tournament};
use crate::survival::Rule;
use crate::{Error, SearchRng};

/// The loop of every algorithm that breeds a whole generation and then selects from it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Generations {
    size: usize,
    /// The children in each generation.
    pub offspring: usize,
    /// The entrants in a mating tournament; 0 for random children without parents.
    pub tournament: usize,
    /// How many of the parents compete with their children.
    pub elites: usize,
    survival: Survival,
    population: Vec<Member>,
}

impl Generations {
    /// (μ + μ) with binary tournaments.
    pub fn new(size: usize, rule: Rule) -> Self {
        Self {
            size,
            offspring: size,
            tournament: 2,
            elites: size,
            survival: Survival(rule),
            population: Vec::new(),
        }
    }

    pub fn start(self) -> Result<State, Error> {
        require_population(self.size, 1)?;
        Ok(State::Generations(self))
    }
}

impl Strategy for Generations {
    fn first_generation(&self) -> usize {
        self.size
    }

    fn prepare(&mut self, objectives: usize) -> Result<(), Error> {
        self.survival.prepare(objectives, self.size)
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        self.population.truncate(self.elites);
        // Children go first, so that they win ties and the search can drift across a plateau.
        self.population.splice(..0, children.iter().cloned());
        self.survival.apply(&mut self.population, self.size, rng);
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        // Failures come last, and a population of nothing else has nothing to pass on.
        if self.tournament == 0 || self.population[0].evaluation.is_failed() {
            plan.resize(self.offspring, Recipe::Random);
            return;
        }
        let mut tournament = Tournament::new(&self.population, self.tournament);
        let mut winner = || tournament.winner(rng).slot;
        plan.extend((0..self.offspring).step_by(2).map(|child| Recipe::Children {
            parents: [winner(), winner()],
            twins: child + 1 < self.offspring,
        }));
    }

    fn result(&self) -> &[Member] {
        &self.population
    }
}

/// A (μ + μ) genetic algorithm from random solutions, which ends after so many evaluations.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Genetic {
    generations: Generations,
    left: u64,
}

impl Genetic {
    pub fn new(evaluations: u64) -> Self {
        let size = (evaluations.isqrt() as usize).clamp(2, DEFAULT_POPULATION);
        Self { generations: Generations::new(size, Rule::Lowest), left: evaluations }
    }

    pub fn population(&self) -> &[Member] {
        &self.generations.population
    }

    pub fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        self.left = self.left.saturating_sub(children.len() as u64);
        self.generations.absorb(children, rng);
    }

    pub fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        if self.population().is_empty() {
            plan.resize(self.generations.size, Recipe::Random);
        } else if self.left > 0 {
            self.generations.propose(plan, rng);
        }
    }
}
