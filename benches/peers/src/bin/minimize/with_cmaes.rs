//! The `cmaes` crate, restarted with a doubled population until the evaluations are spent.

use cmaes::{CMAESOptions, DVector};
use moea_engine::Problem;
use moea_engine::problems::TestProblem;
use moea_engine::rand::{RngExt, SeedableRng};

/// The best value within exactly this many evaluations.
pub fn run(problem: &TestProblem, evaluations: usize, seed: u64) -> f64 {
    let mut rng = moea_engine::SearchRng::seed_from_u64(seed);
    let (mut spent, mut best, mut population) = (0, f64::INFINITY, 10);
    while spent < evaluations {
        let start: Vec<f64> =
            (0..problem.variables()).map(|_| rng.random_range(-4.0..4.0)).collect();
        let options = CMAESOptions::new(start, 2.0)
            .population_size(population)
            .max_function_evals(evaluations - spent)
            .seed(rng.random());
        let objective = |x: &DVector<f64>| {
            let value =
                problem.evaluate(x.as_slice()).objectives().first().copied().unwrap_or(f64::MAX);
            spent += 1;
            if spent <= evaluations {
                best = best.min(value);
            }
            value
        };
        let _ = options.build(objective).expect("sound options").run();
        population *= 2;
    }
    best
}
