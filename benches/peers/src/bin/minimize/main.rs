//! Our side of `default_search.py` and `default_fronts.py`, and the problems that they share with us.

mod cases;
mod with_cmaes;

use std::io::stdin;

use moea_engine::encoding::{Value, Variable};
use moea_engine::problems::TestProblem;
use moea_engine::rand::SeedableRng;
use moea_engine::{
    Budget, Encoding, Nsga3, Outcome, Permutation, Problem, Search, SearchRng, minimize_with_seed,
};
use sbst_peers::timed;
use serde_json::json;

use crate::cases::{Ordering, Tuning};

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |at: usize| arguments[at].parse::<u64>().expect("a number");
    let name = arguments[1].as_str();
    let problem = || TestProblem::named(name, Some(number(2) as usize)).expect("a test problem");
    let bbob = || {
        TestProblem::named(name, None)
            .and_then(|problem| problem.with_instance(number(3) as u32))
            .expect("a BBOB function")
    };
    let budget = |at: usize| Budget::evaluations(number(at));
    let found = match arguments[0].as_str() {
        "front" => {
            let problem = problem();
            let (outcome, seconds) =
                timed(|| minimize_with_seed(problem.encoding(), &problem, budget(3), number(4)));
            json!({ "front": feasible(&outcome.expect("a search")), "seconds": seconds })
        }
        "extent" => json!(extent(problem())),
        "bbob" => {
            let problem = bbob();
            let (outcome, seconds) =
                timed(|| minimize_with_seed(problem.encoding(), &problem, budget(2), number(3)));
            json!({ "regret": best(outcome) - problem.optimum().expect("BBOB's optimum"), "seconds": seconds })
        }
        "cmaes" => {
            let problem = bbob();
            let (best, seconds) =
                timed(|| with_cmaes::run(&problem, number(2) as usize, number(3)));
            json!({ "regret": best - problem.optimum().expect("BBOB's optimum"), "seconds": seconds })
        }
        "function" => {
            let (problem, rng) = (bbob(), &mut SearchRng::seed_from_u64(number(3)));
            let encoding = problem.encoding();
            let points = Vec::from_iter((0..number(2)).map(|_| encoding.sample(rng)));
            let values = points.iter().map(|point| problem.evaluate(point).objectives()[0]);
            let (best, seconds) = timed(|| values.fold(f64::INFINITY, f64::min));
            json!({ "regret": best - problem.optimum().expect("BBOB's optimum"), "seconds": seconds })
        }
        "optimum" => json!(bbob().optimum()),
        "tune" => {
            let case = Tuning::named(name, number(3));
            let cost = |values: &[Value]| case.cost(values);
            let (outcome, seconds) =
                timed(|| minimize_with_seed(case.encoding(), &cost, budget(2), number(3)));
            json!({ "best": best(outcome), "seconds": seconds })
        }
        "order" => {
            let case = Ordering::named(name);
            let cost = |order: &[usize]| case.cost(order);
            let (outcome, seconds) = timed(|| {
                minimize_with_seed(Permutation::new(case.items), &cost, budget(2), number(3))
            });
            json!({ "best": best(outcome), "seconds": seconds })
        }
        "serve-tune" => {
            let case = Tuning::named(name, number(2));
            let value = |(variable, &x): (&Variable, &f64)| match variable {
                Variable::Real(_) => Value::Real(x),
                Variable::Integer(_) => Value::Integer(x as i64),
                _ => Value::Choice(x as usize),
            };
            return serve(|row| {
                case.cost(&Vec::from_iter(case.variables.iter().zip(row).map(value)))
            });
        }
        "serve-order" => {
            let case = Ordering::named(name);
            return serve(|row| case.cost(&Vec::from_iter(row.iter().map(|&item| item as usize))));
        }
        other => panic!("nothing is called {other}"),
    };
    println!("{found}");
}

fn best<S>(outcome: moea_engine::Result<Outcome<S>>) -> f64 {
    outcome.expect("a search").solutions[0].objectives()[0]
}

fn feasible(outcome: &Outcome<Vec<f64>>) -> Vec<Vec<f64>> {
    let solutions = outcome.solutions.iter().filter(|found| found.evaluation.is_feasible());
    solutions.map(|found| found.objectives().to_vec()).collect()
}

/// Points that span the true front: its own where it is known, and else those of a long search.
fn extent(problem: TestProblem) -> Vec<Vec<f64>> {
    if problem.to_string().starts_with("WFG") {
        return vec![
            vec![0.0; problem.objectives()],
            (1..=problem.objectives()).map(|k| 2.0 * k as f64).collect(),
        ];
    }
    if let Some(front) = problem.pareto_front(1_000) {
        return front.rows().map(<[f64]>::to_vec).collect();
    }
    let long = Budget::evaluations(300_000);
    let start =
        minimize_with_seed(problem.encoding(), &problem, long.clone(), 0).expect("a search");
    let builder = Search::builder(problem.encoding(), Nsga3::new(100))
        .warm_start(start.solutions.into_iter().map(|found| found.solution));
    feasible(&builder.build().and_then(|mut search| search.run(&problem, long)).expect("a search"))
}

/// Answers each line, a JSON list of solutions, with the list of their costs.
fn serve(cost: impl Fn(&[f64]) -> f64) {
    for line in stdin().lines() {
        let rows: Vec<Vec<f64>> = serde_json::from_str(&line.expect("a line")).expect("solutions");
        println!("{}", json!(Vec::from_iter(rows.iter().map(|row| cost(row)))));
    }
}
