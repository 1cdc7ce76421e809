//! A suite as a problem for other solvers, and as stored data.

use test_selector::{Coverage, Files, Problem, Required, Seed, Suite, Test, select, synthetic};

use crate::folder_with;

fn demanding() -> Suite {
    let tests =
        [("a", 1.0), ("b", 2.0), ("c", 2.5), ("d", 4.0)].map(|(name, cost)| Test::new(name, cost));
    let suite =
        Suite::new(tests.into_iter().chain([Test::new("e", 9.0).required(Required::Always)]));
    let lines = [("a", "x"), ("b", "y"), ("c", "x y"), ("d", "x"), ("e", "x")];
    let coverage = Coverage::from_iter(lines.map(|(test, lines)| (test, lines.split(' '))));
    let faults = Coverage::from_iter([("d", ["bug"])]);
    suite.unwrap().with_coverage(&coverage).unwrap().with_faults(&faults).unwrap()
}

#[test]
fn the_problem_and_its_qubo_have_the_optimum_of_select() {
    let generated = (0..5).map(|seed| synthetic::suite(10, 15, Seed::new(seed)).unwrap());
    for suite in generated.chain([demanding()]) {
        let (selection, count) = (select(&suite).unwrap(), suite.tests().len());
        let cost = |taken: Vec<bool>| {
            let evaluation = suite.evaluate(&taken);
            if evaluation.is_feasible() { evaluation.objectives()[0] } else { f64::INFINITY }
        };
        let subsets =
            (0..1 << count).map(|bits| (0..count).map(|at| bits >> at & 1 == 1).collect());
        let least = subsets.map(cost).fold(f64::INFINITY, f64::min);
        let settings = qubo_anneal::Settings::new().reads(8).sweeps(200);
        let annealed = suite.to_qubo().unwrap().solve_with(&qubo_anneal::Auto, &settings).unwrap();
        for found in [selection.cost, cost(suite.taken(&selection)), cost(annealed.bits())] {
            assert!((found - least).abs() < 1e-9, "{found} for {least}");
        }
    }
}

#[test]
fn a_suite_and_its_coverage_come_back_from_json_and_are_checked() {
    let text = serde_json::to_string(&demanding()).unwrap();
    let back: Suite = serde_json::from_str(&text).unwrap();
    assert_eq!(crate::sorted(&select(&back).unwrap()), ["b", "d", "e"]);
    assert!(serde_json::from_str::<Suite>(&text.replace("[0,1]", "[0,2]")).is_err());

    let text = serde_json::to_string(&Coverage::from_iter([("a", ["x", "y"])])).unwrap();
    assert_eq!(serde_json::from_str::<Coverage>(&text).unwrap().covered_by("a"), Some(&[0, 1][..]));
    assert!(serde_json::from_str::<Coverage>(&text.replace("[0,1]", "[0,2]")).is_err());
}

#[test]
fn coverage_of_the_whole_run_is_refused() {
    let lcov = "SF:a.py\nDA:1,1\nend_of_record\n";
    let folder = folder_with(&[("tests.csv", "test,cost\na,1\nb,2\n"), ("coverage.lcov", lcov)]);
    let coverage = Some(folder.path().join("coverage.lcov"));
    let files = Files { coverage, ..Files::new([folder.path().join("tests.csv")]) };
    assert!(files.read().unwrap_err().to_string().starts_with("no name matches"));
}
