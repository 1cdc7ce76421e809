//! The strategies that search, set up on `moea-engine`.

use core_metrics::pareto::pick_by_weights;
use core_metrics::ranking::Gains;
use moea_engine::encoding::Neighbourhood;
use moea_engine::{
    Algorithm, GeneticAlgorithm, HillClimbing, Ibea, MoCell, Nsga2, Nsga3, Paes, Permutation,
    Search, Spea2,
};
use sbst_traits::{Evaluation, StopReason};
use serde::{Deserialize, Serialize};

use super::suite::{Effort, Proposal, Suite};
use super::{Preset, Settings, Strategy};
use crate::Result;

const POPULATION: usize = 250;
/// MOCell's grid is square.
const CELLS: usize = 256;
const GENERATIONS: u64 = 100;
const CROSSOVER_RATE: f64 = 0.9;

/// How a search went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchSummary {
    /// The orders that it evaluated.
    pub evaluations: u64,
    /// Why it ended.
    pub stop: StopReason,
}

pub(super) fn run(
    suite: &Suite<'_>,
    strategy: Strategy,
    settings: &Settings,
    Effort { budget, seed, observer }: Effort<'_>,
) -> Result<Proposal> {
    let (size, objectives) = (suite.names.len(), &suite.objectives);
    let is_paper = settings.preset == Preset::Paper;
    let population = if strategy == Strategy::MoCell { CELLS } else { POPULATION };

    let encoding = Permutation::new(size).with_neighbourhood(Neighbourhood::FirstWithEach);
    let algorithm = algorithm(strategy, population, is_paper);
    let mut builder =
        Search::builder(encoding, algorithm).seed(seed).crossover_rate(CROSSOVER_RATE);
    if is_paper {
        builder = builder.mutation_rate_per_individual(1.0 / size as f64).allow_clones(true);
    } else if strategy.goal().is_none() {
        builder = builder.warm_start(objectives.front()?);
    }
    let mut search = builder.build()?;

    let weights = strategy.goal().map_or(settings.weights, |goal| goal.weights(settings.weights));
    let mut single_objective = None;
    if strategy.goal().is_some() {
        // Lifting all keys by the same amount adds the same to every order's area.
        let keys = objectives.weighted_shares(weights);
        let lowest = keys.iter().copied().fold(0.0, f64::min);
        single_objective =
            Some(Gains::new(&keys.iter().map(|key| key - lowest).collect::<Vec<_>>())?);
    }
    let evaluate = |order: &Vec<usize>| match &single_objective {
        Some(gains) => Evaluation::from(-gains.area(order.iter().copied())),
        None => objectives.aptec(order).minimized().into(),
    };
    let mut budget = budget.clone();
    budget
        .evaluations
        .get_or_insert(settings.evaluations.unwrap_or(GENERATIONS * population as u64));
    let outcome = search.runner(budget).observer(observer).run(&evaluate)?;

    let chosen = match outcome.front() {
        Some(front) if front.len() > 1 && strategy.goal().is_none() => {
            pick_by_weights(&front, &weights)?
        }
        _ => 0,
    };
    let search = Some(SearchSummary { evaluations: outcome.evaluations, stop: outcome.stop });
    let mut orders: Vec<_> = outcome.solutions.into_iter().map(|scored| scored.solution).collect();
    if orders.is_empty() {
        // Stopped before the first evaluation.
        orders.push(objectives.optimum(weights));
    }
    Ok(Proposal { orders, chosen, scores: None, search })
}

fn algorithm(strategy: Strategy, population: usize, is_paper: bool) -> Algorithm {
    match strategy {
        Strategy::HillClimbing(_) if is_paper => HillClimbing::classic().into(),
        Strategy::HillClimbing(_) => HillClimbing::new().into(),
        Strategy::Genetic(_) if is_paper => GeneticAlgorithm::new(population).into(),
        // With every child mutated, two elites lose good orders faster than they are found.
        Strategy::Genetic(_) => GeneticAlgorithm::new(population).elites(population / 2).into(),
        Strategy::Ibea if is_paper => Ibea::classic(population).into(),
        Strategy::Ibea => Ibea::new(population).into(),
        Strategy::MoCell if is_paper => MoCell::classic(population).into(),
        Strategy::MoCell => MoCell::new(population).into(),
        Strategy::Nsga3 if is_paper => Nsga3::classic(population).into(),
        Strategy::Nsga3 => Nsga3::new(population).into(),
        Strategy::Paes => Paes::new(population).into(),
        Strategy::Spea2 if is_paper => Spea2::classic(population).into(),
        Strategy::Spea2 => Spea2::new(population).into(),
        _ if is_paper => Nsga2::classic(population).into(),
        _ => Nsga2::new(population).into(),
    }
}
