//! The strategies that search, set up on `moea-engine`.

use core_metrics::pareto::pick_by_weights;
use core_metrics::ranking::Gains;
use moea_engine::encoding::Neighbourhood;
use moea_engine::{
    Algorithm, GeneticAlgorithm, HillClimbing, Ibea, MoCell, Nsga2, Nsga3, Paes, Permutation,
    Search, Spea2,
};
use sbst_traits::{Budget, Observer, Seed, StopReason};
use serde::{Deserialize, Serialize};

use super::suite::{Proposal, Suite};
use super::{Preset, Settings, Strategy};
use crate::Result;

const POPULATION: usize = 250;
/// MOCell's grid is square.
const CELLS: usize = 256;
const GENERATIONS: u64 = 100;
const CROSSOVER_RATE: f64 = 0.9;

/// How a search went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
    seed: Seed,
    observer: &dyn Observer,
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

    let mut budget =
        Budget::evaluations(settings.evaluations.unwrap_or(GENERATIONS * population as u64));
    budget.time = settings.time;
    let runner = search.runner(budget).observer(observer);
    let outcome = match strategy.goal() {
        Some(goal) => {
            // Lifting all keys by the same amount adds the same to every order's area.
            let keys = objectives.weighted_shares(goal.weights(settings.weights));
            let lowest = keys.iter().copied().fold(0.0, f64::min);
            let gains = Gains::new(&keys.iter().map(|key| key - lowest).collect::<Vec<_>>())?;
            runner.run(&|order: &Vec<usize>| -gains.area(order.iter().copied()))?
        }
        None => runner.run(&|order: &Vec<usize>| objectives.aptec(order).minimized())?,
    };

    let chosen = match outcome.front().filter(|front| front.len() > 1 && strategy.goal().is_none())
    {
        Some(front) => pick_by_weights(&front, &settings.weights)?,
        None => 0,
    };
    let search = Some(SearchSummary { evaluations: outcome.evaluations, stop: outcome.stop });
    let mut orders: Vec<_> = outcome.solutions.into_iter().map(|scored| scored.solution).collect();
    if orders.is_empty() {
        // Stopped before the first evaluation.
        let weights = strategy.goal().map_or(settings.weights, |g| g.weights(settings.weights));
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
