//! The cases of scaling.py that no command reaches: `scaling WORK SHAPE SIZE`.

use std::error::Error;
use std::hint::black_box;

use ::rand::rngs::StdRng;
use ::rand::{Rng, SeedableRng};
use core_metrics::{Points, indicators, pareto, ranking, stats};
use moea_engine::encoding::PermutationCrossover;
use moea_engine::*;
use qubo_anneal::constraints::Constraints;
use qubo_anneal::{Model, Settings};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [work, shape, size] = &arguments[..] else {
        return Err("expected WORK SHAPE SIZE".into());
    };
    let size = size.parse()?;
    match work.split_once(' ') {
        Some((work, objectives)) => fronts(work, shape, size, objectives.parse()?),
        None if work == "statistics" => statistics(shape, size),
        None if work == "constraints" => constraints(shape, size),
        None => search(work, shape, size),
    }
}

fn points(shape: &str, count: usize, objectives: usize, seed: u64) -> Result<Points> {
    let mut rng = StdRng::seed_from_u64(seed);
    let rows = (0..count).map(|_| {
        let mut row: Vec<f64> = (0..objectives).map(|_| rng.random()).collect();
        let (first, sum) = (row[0], row.iter().sum::<f64>());
        for (objective, value) in row.iter_mut().enumerate() {
            *value = match shape {
                "plane" => *value / sum,
                "ties" => (*value / sum * 8.0).round() / 8.0,
                "chain" => first,
                "curve" if objective == 0 => 1.0 - first,
                "curve" => first,
                _ => *value,
            };
        }
        row
    });
    Ok(Points::from_rows(rows)?)
}

fn fronts(work: &str, shape: &str, size: usize, objectives: usize) -> Result {
    let (points, reference) =
        (points(shape, size, objectives, 1)?, points(shape, size, objectives, 2)?);
    let corner = vec![1.1; objectives];
    black_box(match work {
        "sorting" => (pareto::fronts(&points).len() + pareto::non_dominated(&points).len()) as f64,
        "crowding" => pareto::crowding_distances(&points)[pareto::knee(&points)?],
        "hypervolume" => indicators::hypervolume(&points, &corner)?,
        "contributions" => indicators::hypervolume_contributions(&points, &corner)?[0],
        "igd+" => indicators::igd_plus(&points, &reference)?,
        "epsilon" => indicators::additive_epsilon(&points, &reference)?,
        _ => return Err(format!("unknown work {work}").into()),
    });
    Ok(())
}

fn statistics(shape: &str, size: usize) -> Result {
    let points = points(shape, size, 3, 1)?;
    let [x, y] = [0, 1].map(|column| points.column(column).collect::<Vec<_>>());
    black_box((stats::spearman(&x, &y)?, stats::welch(&x, &y)?, stats::mad(&x)?));
    black_box((ranking::apfd_p(&x)?, ranking::ndcg(&x)?, ranking::auc_ratio(&x)?));
    Ok(())
}

fn constraints(shape: &str, size: usize) -> Result {
    let mut rng = StdRng::seed_from_u64(1);
    let objective = Model::qubo((0..size).map(|i| (i, i, -rng.random::<f64>())))?;
    let mut rules = Constraints::new();
    if shape == "knapsack" {
        let weights = (0..size).map(|i| (i, rng.random_range(1..100)));
        rules.at_most("weight", weights, 20 * size as i64);
    } else {
        for first in (0..size).step_by(5) {
            rules.one_hot(first.to_string(), first..size.min(first + 5));
        }
    }
    let settings = Settings::new().reads(2).sweeps(20);
    black_box(rules.apply(&objective)?.solve_with(&qubo_anneal::Auto, &settings)?);
    Ok(())
}

/// `size` is the number of genes, or with `flat`, where all solutions tie, the population.
fn search(algorithm: &str, shape: &str, size: usize) -> Result {
    let population = if shape == "flat" { size } else { 20 };
    let algorithm: Algorithm = match algorithm {
        "ga" => GeneticAlgorithm::new(population).into(),
        "de" => DifferentialEvolution::new(population.max(4)).into(),
        "hill-climbing" => HillClimbing::new().into(),
        "nsga2" => Nsga2::new(population).into(),
        "nsga3" => Nsga3::new(population).into(),
        "spea2" => Spea2::new(population).into(),
        "ibea" => Ibea::new(population).into(),
        "mocell" => MoCell::new(population).into(),
        _ => return Err(format!("unknown work {algorithm}").into()),
    };
    let objectives = if algorithm.is_single_objective() { 1 } else { 2 };
    let budget = Budget::evaluations(5 * population as u64 + 200);
    let ordered = |order: &[usize]| order.windows(2).filter(|two| two[0] > two[1]).count() as f64;
    let order = |crossover| Permutation::new(size).with_crossover(crossover);
    match shape {
        "flat" => {
            let flat = |_: &[f64]| Evaluation::new(vec![0.0; objectives]);
            Search::new(Real::uniform(5, 0.0..=1.0), algorithm)?.run(&flat, budget)?;
        }
        "reals" => {
            let mut search = Search::new(Real::uniform(size, 0.0..=1.0), algorithm)?;
            search.run(&|x: &[f64]| x.iter().sum::<f64>(), budget)?;
        }
        "bits" => {
            let mut search = Search::new(Binary::new(size), algorithm)?;
            search.run(&|x: &[bool]| x.iter().filter(|&&bit| bit).count() as f64, budget)?;
        }
        "pmx" => {
            drop(Search::new(order(PermutationCrossover::Pmx), algorithm)?.run(&ordered, budget)?)
        }
        _ => drop(
            Search::new(order(PermutationCrossover::Order), algorithm)?.run(&ordered, budget)?,
        ),
    }
    Ok(())
}
