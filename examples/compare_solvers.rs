//! Gives one selection problem to the solvers of three crates, and tests which does better.
//!
//! They share a `Problem` and a `Seed`. `test_selector::Method` has ready-made forms of all three.

use anyhow::{Result, ensure};
use core_metrics::comparison::{Observations, Settings, compare};
use moea_engine::{Binary, Nsga2, Search};
use qubo_anneal::constraints::Constraints;
use qubo_anneal::{Model, SimulatedAnnealing};
use sbst_report::Table;
use sbst_traits::{Budget, Evaluation, Problem, Seed};
use test_selector::{Method, Selector, Suite, synthetic};

/// Minimize the cost and the number of the tests taken, and cover every element.
struct Cover<'a>(&'a Suite);

impl Problem<[bool]> for Cover<'_> {
    fn evaluate(&self, taken: &[bool]) -> Evaluation {
        let tests = || (0..taken.len()).filter(|&test| taken[test]);
        let mut is_missed = vec![true; self.0.elements().len()];
        for &element in tests().filter_map(|test| self.0.covered_by(test)).flatten() {
            is_missed[element as usize] = false;
        }
        let cost = tests().map(|test| self.0.tests()[test].cost).sum();
        let missed = is_missed.into_iter().map(f64::from);
        Evaluation::from([cost, tests().count() as f64]).subject_to(missed)
    }
}

fn greedy(suite: &Suite) -> Result<Vec<bool>> {
    let selected = Selector::new(suite).method(Method::Greedy).select()?.selected;
    Ok(suite.tests().iter().map(|test| selected.contains(&test.name)).collect())
}

fn nsga2(suite: &Suite, seed: Seed) -> Result<Vec<bool>> {
    let encoding = Binary::new(suite.tests().len());
    let mut search = Search::builder(encoding, Nsga2::new(50)).seed(seed).build()?;
    let mut front = search.run(&Cover(suite), Budget::evaluations(10_000))?.solutions;
    // A front is sorted by its first objective.
    Ok(front.swap_remove(0).solution)
}

fn annealing(suite: &Suite, seed: Seed) -> Result<Vec<bool>> {
    let tests = 0..suite.tests().len();
    let cost = Model::qubo(tests.clone().map(|test| (test, test, suite.tests()[test].cost)))?;
    let mut rules = Constraints::new();
    for (name, element) in suite.elements().iter().zip(0..) {
        let covers = |&test: &usize| suite.covered_by(test).is_some_and(|it| it.contains(&element));
        rules.at_least_one(name, tests.clone().filter(covers));
    }
    let settings = qubo_anneal::Settings::from(Budget::evaluations(32)).seed(seed);
    Ok(rules.apply(&cost)?.solve_with(&SimulatedAnnealing::new(), &settings)?.bits())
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
            let evaluation = Cover(&suite).evaluate(&taken);
            ensure!(evaluation.is_feasible(), "{solver} lost coverage of suite {number}");
            costs.add(solver, &number.to_string(), evaluation.objectives()[0] / least)?;
        }
    }

    println!("The cost of each solver's cover, over that of the cheapest.");
    let comparison = compare(&costs, &Settings { lower_is_better: true, ..Settings::default() })?;
    for cells in [comparison.standings_table(), comparison.pairs_table()] {
        println!("\n{}\n", cells.caption);
        println!("{}", Table::from(cells).to_markdown());
    }
    Ok(())
}
