//! The settings of the algorithms that differ only in how a generation is selected from.

use sbst_traits::{SettingError, require_within};
use serde::{Deserialize, Serialize};

use super::generational::Generations;
use super::{MOST_MEMBERS, State, Task};
use crate::Error;
use crate::survival::volume::NEAR_REFERENCE;
use crate::survival::{
    DEFAULT_INDICATOR, DEFAULT_KAPPA, Geometry, Indicator, Niching, Rule, Truncation,
};

/// NSGA-II: survival by front, then by crowding distance.
///
/// Deb, Pratap, Agarwal and Meyarivan, "A Fast and Elitist Multiobjective Genetic Algorithm".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nsga2 {
    population: usize,
    offspring: usize,
    truncation: Truncation,
}

impl Nsga2 {
    /// With [`Truncation::Stepwise`], which spreads the front more evenly.
    pub fn new(population: usize) -> Self {
        Self { population, offspring: population, truncation: Truncation::Stepwise }
    }

    /// As published, with [`Truncation::AtOnce`].
    pub fn classic(population: usize) -> Self {
        Self { truncation: Truncation::AtOnce, ..Self::new(population) }
    }

    /// Sets the children in each generation; 1 is steady state. The default is the population.
    #[must_use]
    pub fn offspring(self, offspring: usize) -> Self {
        Self { offspring, ..self }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        let mut generations = Generations::new(self.population, Rule::Crowding(self.truncation));
        generations.offspring = self.offspring;
        let state = generations.start()?;
        require_within("offspring", self.offspring, 1..=MOST_MEMBERS)?;
        Ok(state)
    }
}

/// NSGA-III: survival by front, then by reference direction.
///
/// Deb and Jain, "An Evolutionary Many-Objective Optimization Algorithm Using Reference-Point-Based
/// Nondominated Sorting Approach, Part I".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Nsga3 {
    population: usize,
    directions: Option<Vec<Vec<f64>>>,
    classic: bool,
}

impl Nsga3 {
    /// With as many even directions as the population can serve: 91 for 92 in three objectives.
    /// Better fronts win mating tournaments, and a direction prefers a slightly farther point if
    /// that has converged more.
    pub fn new(population: usize) -> Self {
        Self { population, directions: None, classic: false }
    }

    /// As published: mating is random, and a direction takes its closest point.
    pub fn classic(population: usize) -> Self {
        Self { classic: true, ..Self::new(population) }
    }

    /// Sets the reference directions, each with one weight for each objective.
    /// [`das_dennis`](crate::das_dennis) gives even ones.
    #[must_use]
    pub fn directions(self, directions: Vec<Vec<f64>>) -> Self {
        Self { directions: Some(directions), ..self }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        if let Some(directions) = &self.directions {
            require_within(
                "the number of reference directions",
                directions.len(),
                1..=MOST_MEMBERS,
            )?;
            let usable = |direction: &&Vec<f64>| {
                direction.len() == directions[0].len()
                    && direction.iter().all(|&weight| weight >= 0.0)
                    && direction.iter().map(|weight| weight * weight).sum::<f64>().is_normal()
            };
            if let Some(direction) = directions.iter().find(|direction| !usable(direction)) {
                let expected = "as long as the first, finite, not negative and not all zero";
                return Err(SettingError::new(
                    "a reference direction",
                    format_args!("{direction:?}"),
                    expected,
                )
                .into());
            }
        }
        let niching = Niching::new(self.directions.clone(), self.classic);
        Generations::new(self.population, Rule::Niching(niching)).start()
    }
}

/// SPEA2: survival by the strength of a member's dominators, then by distance to its neighbours.
/// The archive is as large as the population.
///
/// Zitzler, Laumanns and Thiele, "SPEA2: Improving the Strength Pareto Evolutionary Algorithm".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spea2 {
    population: usize,
    classic: bool,
}

impl Spea2 {
    /// Scales each objective to its range, so that units do not matter, and measures density by the
    /// nearest neighbour. Once the archive is all non-dominated, mating is random: the loneliest
    /// members tend to be the least converged.
    pub fn new(population: usize) -> Self {
        Self { population, classic: false }
    }

    /// As published: raw distances, and mating by the distance to the √(population + archive)th
    /// neighbour.
    pub fn classic(population: usize) -> Self {
        Self { population, classic: true }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        Generations::new(self.population, Rule::Strength { classic: self.classic }).start()
    }
}

/// Adaptive IBEA: survival by what a quality indicator would lose with each member.
///
/// Zitzler and Künzli, "Indicator-Based Selection in Multiobjective Search".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ibea {
    population: usize,
    indicator: Indicator,
    kappa: f64,
}

impl Ibea {
    /// With the hypervolume from reference 2, and `kappa` 0.03, which holds on to more of the front.
    pub fn new(population: usize) -> Self {
        Self::classic(population).kappa(DEFAULT_KAPPA)
    }

    /// As published, with `kappa` 0.05.
    pub fn classic(population: usize) -> Self {
        Self { population, indicator: DEFAULT_INDICATOR, kappa: 0.05 }
    }

    /// Sets the indicator.
    #[must_use]
    pub fn indicator(self, indicator: Indicator) -> Self {
        Self { indicator, ..self }
    }

    /// Sets the fitness scaling factor.
    #[must_use]
    pub fn kappa(self, kappa: f64) -> Self {
        Self { kappa, ..self }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        // Below this, e^(1 / kappa) overflows.
        require_within("kappa", self.kappa, 0.002..=1000.0)?;
        if let Indicator::Hypervolume { reference } = self.indicator {
            require_within("the hypervolume's reference", reference, 1.001..=1000.0)?;
        }
        let rule = Rule::Indicator { indicator: self.indicator, kappa: self.kappa };
        Generations::new(self.population, rule).start()
    }
}

/// SMS-EMOA: survival by front, then by the hypervolume that each member alone adds. Beyond three objectives
/// that is estimated.
///
/// Beume, Naujoks and Emmerich, "SMS-EMOA: Multiobjective Selection Based on Dominated Hypervolume".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SmsEmoa {
    population: usize,
    classic: bool,
}

impl SmsEmoa {
    /// With a whole generation of children at a time, binary tournaments, and the reference point a tenth of
    /// the front's range beyond it.
    pub fn new(population: usize) -> Self {
        Self { population, classic: false }
    }

    /// As published: one child at a time, from random parents. The reference point is a whole range beyond the front.
    pub fn classic(population: usize) -> Self {
        Self { population, classic: true }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        let reference = if self.classic { 2.0 } else { NEAR_REFERENCE };
        let mut generations = Generations::new(self.population, Rule::Volume { reference });
        if self.classic {
            (generations.offspring, generations.tournament) = (1, 1);
        }
        generations.start()
    }
}

/// AGE-MOEA: survival by front, then by distances in the norm that fits the front's shape.
///
/// Panichella, "An Adaptive Evolutionary Algorithm Based on Non-Euclidean Geometry for Many-Objective Optimization".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgeMoea {
    population: usize,
}

impl AgeMoea {
    /// As published, with the objectives scaled as [`Nsga3`] does it.
    pub fn new(population: usize) -> Self {
        Self { population }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        Generations::new(self.population, Rule::Geometry(Geometry::default())).start()
    }
}

/// The generational genetic algorithm, for one objective: children replace all but the elites.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GeneticAlgorithm {
    population: usize,
    elites: usize,
    tournament: usize,
}

impl GeneticAlgorithm {
    /// With two elites and binary tournaments.
    pub fn new(population: usize) -> Self {
        Self { population, elites: population.min(2), tournament: 2 }
    }

    /// Sets how many of the best parents compete with the children for the next generation.
    #[must_use]
    pub fn elites(self, elites: usize) -> Self {
        Self { elites, ..self }
    }

    /// Sets the entrants in each mating tournament.
    #[must_use]
    pub fn tournament(self, entrants: usize) -> Self {
        Self { tournament: entrants, ..self }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        require_within("elites", self.elites, 0..=self.population)?;
        require_within("the tournament", self.tournament, 1..=self.population.max(2))?;
        let mut generations = Generations::new(self.population, Rule::Lowest);
        (generations.elites, generations.tournament) = (self.elites, self.tournament);
        generations.start()
    }
}

/// Random search: independent samples, of which the best are kept as NSGA-II would keep them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RandomSearch {
    archive: usize,
}

impl RandomSearch {
    /// Keeps up to `archive` solutions, and draws as many at a time.
    pub fn new(archive: usize) -> Self {
        Self { archive }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        let mut generations = Generations::new(self.archive, Rule::Crowding(Truncation::Stepwise));
        generations.tournament = 0;
        generations.start()
    }
}
