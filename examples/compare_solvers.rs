//! Gives one selection problem to the solvers of three crates, and tests which does better.
//!
//! A `Suite` is a `Problem`. `test_selector::Method` has ready-made forms of all three.

use anyhow::{Result, ensure};
use core_metrics::comparison::{Observations, Settings, compare};
use moea_engine::{Binary, Nsga2, Search};
use qubo_anneal::SimulatedAnnealing;
use sbst_traits::{Budget, Problem, Seed};
use test_selector::{Method, Selector, Suite, synthetic};

fn greedy(suite: &Suite) -> Result<Vec<bool>> {
    Ok(suite.taken(&Selector::new(suite).method(Method::Greedy).select()?))
}

fn nsga2(suite: &Suite, seed: Seed) -> Result<Vec<bool>> {
    let encoding = Binary::new(suite.tests().len());
    let mut search = Search::builder(encoding, Nsga2::new(50)).seed(seed).build()?;
    let mut front = search.run(suite, Budget::evaluations(10_000))?.solutions;
    // A front is sorted by its first objective.
    Ok(front.swap_remove(0).solution)
}

fn annealing(suite: &Suite, seed: Seed) -> Result<Vec<bool>> {
    let settings = qubo_anneal::Settings::new().reads(32).seed(seed);
    Ok(suite.to_qubo()?.solve_with(&SimulatedAnnealing::new(), &settings)?.bits())
}

fn main() -> Result<()> {
    let mut costs = Observations::default();
    // Greedy is not random, so the evidence comes from more suites and not from more runs.
    for number in 0..12 {
        let seed = Seed::new(number);
        let suite = synthetic::suite(50, 120, seed)?;
        let least = test_selector::select(&suite)?.cost;
        let answers = [
            ("greedy", greedy(&suite)?),
            ("NSGA-II", nsga2(&suite, seed.split(0))?),
            ("annealing", annealing(&suite, seed.split(1))?),
        ];
        for (solver, taken) in answers {
            let evaluation = suite.evaluate(&taken);
            ensure!(evaluation.is_feasible(), "{solver} lost coverage of suite {number}");
            costs.add(solver, &number.to_string(), evaluation.objectives()[0] / least)?;
        }
    }

    println!("The cost of each solver's cover, over that of the cheapest.");
    println!("{}", compare(&costs, &Settings { lower_is_better: true, ..Settings::default() })?);
    Ok(())
}
