//! Differential evolution that learns its own settings.
//!
//! Each trial draws its *weight* and *crossover rate* around one of a few remembered pairs, and each
//! generation overwrites one pair with the mean of those that worked. The population shrinks evenly over the
//! run's evaluations.
//!
//! Violations up to a *tolerance* count as none, so that the population can cross infeasible ground and near
//! a constraint from both sides. It falls to zero during the run, as in Takahama and Sakai, "Constrained
//! Optimization by the ε Constrained Differential Evolution with Gradient-Based Mutation and Feasible Elites".

use std::cmp::Ordering;

use rand::RngExt;
use rand_distr::StandardNormal;
use sbst_traits::require;
use serde::{Deserialize, Serialize};

use super::relay::{Course, Relay};
use super::{State, Task, require_population};
use crate::encoding::Axis;
use crate::math::{gap, max, min};
use crate::steps::{Member, Recipe};
use crate::{Error, SearchRng};

const SMALLEST_POPULATION: usize = 4;
const REMEMBERED: usize = 6;
/// The share of the population that counts as its best.
const ELITE: f64 = 0.11;
/// Beaten parents are kept as donors, up to this many times the population.
const DONORS: f64 = 2.6;
/// The share of a run after which no violation is tolerated.
const TOLERANT_FOR: f64 = 0.5;
/// Without a plan, a run has at least this many evaluations for each variable.
pub(super) const USUAL_EVALUATIONS: u64 = 1_000;

/// L-SHADE, an adaptive differential evolution, for one objective over vectors of genes.
///
/// Tanabe and Fukunaga, "Improving the Search Performance of SHADE Using Linear Population Size
/// Reduction". It paces itself by [`plan_for`](crate::SearchBuilder::plan_for), and otherwise makes runs of
/// doubling length. Early in a run it tolerates some violation of the constraints.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shade {
    population: Option<usize>,
    classic: bool,
}

impl Shade {
    /// With a first population that suits the evaluations at hand.
    pub fn new() -> Self {
        Self::default()
    }

    /// As published, with a first population of 18 for each variable.
    pub fn classic() -> Self {
        Self { classic: true, ..Self::new() }
    }

    /// Sets the first population, at least 4.
    #[must_use]
    pub fn population(self, population: usize) -> Self {
        Self { population: Some(population), ..self }
    }

    pub(super) fn start(&self, task: &Task) -> Result<State, Error> {
        require(
            !task.axes.is_empty(),
            "the algorithm for this encoding",
            "SHADE",
            "one that needs no vector of genes, such as annealing",
        )?;
        require_population(self.population.unwrap_or(SMALLEST_POPULATION), SMALLEST_POPULATION)?;
        Ok(State::Relay(Relay::new(Course::Shade(self.clone()), task, SMALLEST_POPULATION)))
    }

    pub(super) fn run(&self, task: &Task, evaluations: u64) -> Run {
        let published = (18 * task.axes.len()).min(super::MOST_MEMBERS);
        let affordable = ((evaluations as f64).sqrt() * 0.7) as usize;
        let usual = if self.classic {
            published
        } else {
            affordable.clamp(SMALLEST_POPULATION, published.max(60))
        };
        Run {
            first_size: self.population.unwrap_or(usual),
            evaluations,
            spent: 0,
            first_tolerance: None,
            population: Vec::new(),
            donors: Vec::new(),
            memory: [Settings { weight: 0.5, crossover_rate: 0.5 }; REMEMBERED],
            tried: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Settings {
    weight: f64,
    crossover_rate: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    first_size: usize,
    evaluations: u64,
    spent: u64,
    /// Set once the first population is whole.
    first_tolerance: Option<f64>,
    /// The best first.
    population: Vec<Member>,
    donors: Vec<Box<[f64]>>,
    /// The oldest first.
    memory: [Settings; REMEMBERED],
    /// Those of the trial that each member has under way.
    tried: Vec<Settings>,
}

impl Run {
    pub fn population(&self) -> &[Member] {
        &self.population
    }

    fn progress(&self) -> f64 {
        min(self.spent as f64 / self.evaluations as f64, 1.0)
    }

    pub fn propose(&mut self, plan: &mut Vec<Recipe>, axes: &[Axis], rng: &mut SearchRng) {
        if self.first_tolerance.is_none() {
            return plan.resize(self.first_size - self.population.len(), Recipe::Random);
        }
        let (best, worst) = (&self.population[0], &self.population[self.population.len() - 1]);
        if self.spent >= self.evaluations || best.coordinates == worst.coordinates {
            return;
        }
        for target in 0..self.population.len() {
            let settings = self.memory[rng.random_range(0..REMEMBERED)].varied(rng);
            self.tried.push(settings);
            let has_failed = self.population[target].evaluation.is_failed();
            plan.push(if has_failed {
                Recipe::Random
            } else {
                Recipe::At(self.trial(target, settings, axes, rng))
            });
        }
    }

    /// The target moves toward one of the best, and by the difference of two others.
    fn trial(
        &self,
        target: usize,
        settings: Settings,
        axes: &[Axis],
        rng: &mut SearchRng,
    ) -> Vec<f64> {
        let size = self.population.len();
        let point = |index: usize| {
            self.population
                .get(index)
                .map_or_else(|| &self.donors[index - size], |member| &member.coordinates)
        };
        let mut draw_except = |count: usize, taken: [usize; 2]| loop {
            let index = rng.random_range(0..count);
            if !taken.contains(&index) {
                break index;
            }
        };
        let plus = draw_except(size, [target; 2]);
        let minus = draw_except(size + self.donors.len(), [target, plus]);
        let leader = rng.random_range(0..((ELITE * size as f64).round() as usize).max(2));
        let [own, leader, plus, minus] = [target, leader, plus, minus].map(point);

        let mut trial = own.to_vec();
        let certain = rng.random_range(0..axes.len());
        for (i, axis) in axes.iter().enumerate() {
            if rng.random::<f64>() >= settings.crossover_rate && i != certain {
                continue;
            }
            trial[i] = if axis.is_ordered() {
                let moved = own[i] + settings.weight * (leader[i] - own[i] + plus[i] - minus[i]);
                let bounded = min(max(moved, 0.0), 1.0);
                if bounded == moved { moved } else { own[i].midpoint(bounded) }
            } else if plus[i] != minus[i] && rng.random::<f64>() < settings.weight / 2.0 {
                // Choices have no difference, only disagreement.
                rng.random()
            } else if rng.random::<f64>() < settings.weight {
                leader[i]
            } else {
                plus[i]
            };
        }
        // Genes with few values soon agree everywhere, and the trial would repeat its target.
        if (0..axes.len()).all(|i| axes[i].snap(trial[i]) == axes[i].snap(own[i])) {
            trial[certain] = rng.random();
        }
        trial
    }

    pub fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        self.spent += children.len() as u64;
        let cooling = max(0.0, 1.0 - self.progress() / TOLERANT_FOR);
        let tolerance = self.first_tolerance.unwrap_or(0.0) * cooling.powi(5);
        let (trials, newcomers) = children.split_at(self.tried.len());
        let mut successes = Vec::new();
        for ((target, trial), settings) in
            self.population.iter_mut().zip(trials).zip(self.tried.drain(..))
        {
            let order = compare(trial, target, tolerance);
            if order.is_le() {
                let beaten = std::mem::replace(target, trial.clone());
                if order.is_lt() && !beaten.evaluation.is_failed() {
                    let gain = max(
                        gap(beaten.objectives()[0], trial.objectives()[0]),
                        beaten.violation() - trial.violation(),
                    );
                    successes.push((gain, settings));
                    self.donors.push(beaten.coordinates);
                }
            }
        }
        if let Some(mean) = Settings::mean(&successes) {
            self.memory.rotate_left(1);
            self.memory[REMEMBERED - 1] = mean;
        }

        self.population.extend_from_slice(newcomers);
        self.population.sort_by(|a, b| compare(a, b, tolerance));
        if self.first_tolerance.is_none() && self.population.len() >= self.first_size {
            let middling = &self.population[self.first_size / 5];
            self.first_tolerance =
                Some(if middling.evaluation.is_failed() { 0.0 } else { middling.violation() });
        }
        let size = self.first_size
            - (self.progress() * (self.first_size - SMALLEST_POPULATION) as f64) as usize;
        self.population.truncate(if self.first_tolerance.is_some() {
            size
        } else {
            self.first_size
        });
        while self.donors.len() as f64 > DONORS * size as f64 {
            self.donors.swap_remove(rng.random_range(0..self.donors.len()));
        }
    }
}

fn compare(a: &Member, b: &Member, tolerance: f64) -> Ordering {
    let key = |member: &Member| {
        (max(member.violation(), tolerance), member.objectives().first().copied())
    };
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

impl Settings {
    fn varied(self, rng: &mut SearchRng) -> Self {
        let mut normal = || rng.sample::<f64, _>(StandardNormal);
        let crossover_rate = (self.crossover_rate + 0.1 * normal()).clamp(0.0, 1.0);
        // The ratio of two normal numbers follows Cauchy's distribution.
        let weight = loop {
            let weight = self.weight + 0.1 * normal() / normal();
            if weight > 0.0 {
                break min(weight, 1.0);
            }
        };
        Self { weight, crossover_rate }
    }

    /// Lehmer's mean, weighted by the gains. It leans to large values, since small steps succeed too easily.
    fn mean(successes: &[(f64, Self)]) -> Option<Self> {
        let largest = successes.iter().map(|&(gain, _)| gain).reduce(max)?;
        let lehmer = |value: fn(&Self) -> f64| {
            let moment = |power| {
                successes
                    .iter()
                    .map(|(gain, own)| gain / largest * value(own).powi(power))
                    .sum::<f64>()
            };
            if moment(1) > 0.0 { moment(2) / moment(1) } else { 0.0 }
        };
        Some(Self {
            weight: lehmer(|own| own.weight),
            crossover_rate: lehmer(|own| own.crossover_rate),
        })
    }
}
