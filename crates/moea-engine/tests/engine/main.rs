//! The engine through its public interface.

mod automatic;
mod budgets;
mod checkpoints;
mod constraints;
mod coverage;
mod encodings;
mod misleading;
mod own;
mod perm;
mod problems;
mod quality;
mod seeds;
mod settings;
mod stored;

use moea_engine::algorithm::Indicator;
use moea_engine::*;

fn multi_objective(population: usize) -> Vec<Algorithm> {
    vec![
        Algorithm::Auto,
        Nsga2::new(population).into(),
        Nsga2::classic(population).into(),
        Nsga2::new(population).offspring(1).into(),
        Nsga3::new(population).into(),
        Nsga3::classic(population).into(),
        Spea2::new(population).into(),
        Spea2::classic(population).into(),
        Ibea::new(population).into(),
        Ibea::new(population).indicator(Indicator::Epsilon).into(),
        MoCell::new(population).into(),
        MoCell::classic(population).batch(population).into(),
        Paes::new(population).into(),
        RandomSearch::new(population).into(),
        AdaptivePareto::new().population(population).into(),
        AgeMoea::new(population).into(),
        MoeaD::new(population).into(),
        MoeaD::classic(population).into(),
        SmsEmoa::new(population).into(),
        SmsEmoa::classic(population).into(),
    ]
}

fn single_objective(population: usize) -> Vec<Algorithm> {
    vec![
        GeneticAlgorithm::new(population).into(),
        GeneticAlgorithm::new(population).elites(0).into(),
        DifferentialEvolution::new(population.max(4)).into(),
        HillClimbing::new().into(),
        Annealing::new().into(),
        CmaEs::new().into(),
        CmaEs::classic().population(population.max(4)).into(),
        ModelBased::new().batch(population).into(),
        Shade::new().into(),
        Shade::classic().population(population.max(4)).into(),
    ]
}

/// Every algorithm with each number of objectives that it takes, up to three.
fn every_case(population: usize) -> impl Iterator<Item = (Algorithm, usize)> {
    let many =
        (1..=3).flat_map(move |m| multi_objective(population).into_iter().map(move |a| (a, m)));
    many.chain(single_objective(population).into_iter().map(|algorithm| (algorithm, 1)))
}

fn unit_cube() -> Real {
    Real::uniform(4, 0.0..=1.0)
}

/// The squared distances to the ends of the first axes.
fn bowls(x: &[f64], objectives: usize) -> Evaluation {
    let to_axis =
        |axis| x.iter().enumerate().map(|(i, x)| (x - f64::from(i == axis)).powi(2)).sum();
    Evaluation::new((0..objectives).map(to_axis))
}

/// A problem full of ties, with a constraint and a region that fails.
fn awkward(x: &[f64], objectives: usize) -> Evaluation {
    let coarse: Vec<f64> = x.iter().map(|x| (x * 6.0).round() / 6.0).collect();
    let failure = if x[3] > 0.8 { f64::NAN } else { 0.0 };
    bowls(&coarse, objectives).subject_to([0.4 - coarse[2], failure])
}
