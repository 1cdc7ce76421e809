use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use moea_engine::*;

use crate::{bowls, every_case, unit_cube};

#[test]
fn evaluations_are_exact_at_any_population() {
    for (algorithm, m) in [1, 2, 7].into_iter().flat_map(every_case) {
        for budget in [0, 1, 6, 7, 8, 213] {
            let calls = AtomicU64::new(0);
            let counted = |x: &[f64]| {
                calls.fetch_add(1, Ordering::Relaxed);
                bowls(x, m)
            };
            let mut search = Search::new(unit_cube(), algorithm.clone()).unwrap();
            let outcome = search.run(&counted, Budget::evaluations(budget)).unwrap();
            assert_eq!(
                (calls.into_inner(), outcome.evaluations),
                (budget, budget),
                "{algorithm:?}"
            );
            assert_eq!(outcome.stop, StopReason::Evaluations);
            assert_eq!(outcome.solutions.is_empty(), budget == 0, "{algorithm:?}");
            assert!(outcome.solutions.iter().all(|s| s.evaluation == bowls(&s.solution, m)));
        }
    }
}

#[test]
fn one_objective_returns_the_best_ever_evaluated() {
    for (algorithm, _) in every_case(10).filter(|case| case.1 == 1) {
        let least = Mutex::new(f64::MAX);
        let rugged = |x: &[f64]| {
            let value = (x.iter().sum::<f64>() * 1e4).sin();
            let mut least = least.lock().unwrap();
            *least = least.min(value);
            value
        };
        let outcome = Search::new(unit_cube(), algorithm)
            .unwrap()
            .run(&rugged, Budget::evaluations(995))
            .unwrap();
        assert_eq!(outcome.best().unwrap().objectives(), [least.into_inner().unwrap()]);
    }
}

#[test]
fn a_reached_target_is_in_the_result() {
    for (algorithm, m) in every_case(20) {
        let budget = Budget::evaluations(100_000).or_target(vec![[0.1, 0.7, 0.9][m - 1]; m]);
        let target = budget.target.clone().unwrap();
        let outcome = Search::new(unit_cube(), algorithm.clone())
            .unwrap()
            .run(&|x: &[f64]| bowls(x, m), budget)
            .unwrap();
        assert_eq!(outcome.stop, StopReason::Target, "{algorithm:?}");
        assert!(
            outcome
                .solutions
                .iter()
                .any(|s| core_metrics::pareto::weakly_dominates(s.objectives(), &target))
        );
    }
}

#[test]
fn stagnation_ends_a_run_once_it_has_converged() {
    let budget = || Budget::evaluations(1_000_000).or_stagnation(1_000);
    let flat = minimize(unit_cube(), &|_: &[f64]| 1.0, budget()).unwrap();
    assert!(flat.stop == StopReason::Stagnation && (1_010..1_100).contains(&flat.evaluations));

    for (name, tolerance) in [("zdt1", 0.02), ("dtlz2", 0.04)] {
        let problem = problems::TestProblem::named(name, None).unwrap();
        let outcome = minimize(problem.encoding(), &problem, budget()).unwrap();
        assert!(outcome.stop == StopReason::Stagnation && outcome.evaluations < 100_000, "{name}");
        let distance = core_metrics::indicators::igd_plus(
            &outcome.front().unwrap(),
            &problem.pareto_front(500).unwrap(),
        );
        assert!(distance.unwrap() < tolerance, "{name}");
    }
}

#[test]
fn time_stops_a_run_inside_a_generation() {
    let slow = |x: &[f64]| {
        std::thread::sleep(Duration::from_millis(2));
        x[0]
    };
    let outcome = minimize(unit_cube(), &slow, Budget::time(Duration::from_millis(20))).unwrap();
    assert_eq!(outcome.stop, StopReason::Time);
    assert!(outcome.evaluations <= 11);
}

#[test]
fn cancelling_keeps_every_evaluation_made() {
    for threads in [1, 3] {
        let (token, calls) = (CancelToken::default(), AtomicU64::new(0));
        let problem = |x: &[f64]| {
            if calls.fetch_add(1, Ordering::Relaxed) == 30 {
                token.cancel();
            }
            bowls(x, 2)
        };
        let mut search = Search::new(unit_cube(), Nsga2::new(1_000)).unwrap();
        let outcome = search
            .runner(Budget::unlimited())
            .threads(threads)
            .observer(&token)
            .run(&problem)
            .unwrap();
        assert_eq!(
            (outcome.stop, outcome.evaluations),
            (StopReason::Cancelled, calls.into_inner())
        );
        assert!(outcome.is_feasible());
    }
}

#[test]
fn an_observer_sees_each_generation() {
    struct Log(Mutex<Vec<(u64, f64)>>);
    impl Observer for Log {
        fn progress(&self, progress: &Progress<'_>) {
            assert_eq!(progress.total, Some(25));
            self.0.lock().unwrap().push((progress.done, progress.best[0]));
        }
    }
    let log = Log(Mutex::default());
    let mut search = Search::new(unit_cube(), GeneticAlgorithm::new(10)).unwrap();
    let outcome =
        search.runner(Budget::evaluations(25)).observer(&log).run(&|x: &[f64]| x[0]).unwrap();
    let (done, best): (Vec<_>, Vec<_>) = log.0.into_inner().unwrap().into_iter().unzip();
    assert_eq!(done, [10, 20, 25]);
    assert_eq!(outcome.solutions[0].objectives(), &best[2..]);
}

#[test]
fn a_climb_without_a_budget_ends_if_every_evaluation_fails() {
    let mut search = Search::new(Binary::new(4), HillClimbing::classic()).unwrap();
    let outcome = search.run(&|_: &[bool]| f64::NAN, Budget::unlimited()).unwrap();
    assert_eq!((outcome.stop, outcome.failures), (StopReason::Stagnation, 10_000));
    assert!(outcome.solutions.is_empty());
}

#[test]
fn a_trace_has_what_shorter_runs_would_give_and_changes_nothing() {
    let problem = |x: &[f64]| bowls(x, 2);
    let search = Search::new(unit_cube(), Nsga2::new(10)).unwrap();
    let run = |count| search.clone().run(&problem, Budget::evaluations(count)).unwrap();
    let mut traced = search.clone();
    let runner = traced.runner(Budget::evaluations(100)).trace([47, 0, 10, 47, 500]);
    let outcome = runner.run(&problem).unwrap();
    assert_eq!(outcome.trace, [10, 47].map(|count| (count, run(count).front().unwrap())));
    assert_eq!(outcome.solutions, run(100).solutions);
}
