//! `sbst optimize`, as a user calls it.

use assert_cmd::cargo::cargo_bin_cmd;
use moea_engine::Problem;
use moea_engine::problems::TestProblem;
use serde_json::Value;

fn optimize(arguments: &str) -> assert_cmd::Command {
    let mut command = cargo_bin_cmd!("sbst");
    command.arg("optimize").args(arguments.split(' '));
    command
}

fn json(command: &mut assert_cmd::Command) -> Value {
    serde_json::from_slice(&command.arg("--json").assert().success().get_output().stdout).unwrap()
}

#[test]
fn every_algorithm_prints_solutions_that_evaluate_to_their_objectives() {
    let problem = TestProblem::zdt(1).unwrap();
    for name in ["nsga2", "nsga3", "spea2", "ibea", "ibea-epsilon", "mocell", "paes", "random"] {
        let reply = json(&mut optimize(&format!(
            "--problem zdt1 --algorithm {name} --population 30 --evaluations 1001"
        )));
        assert_eq!(reply["evaluations"], 1001);
        assert!(reply["igd_plus"].as_f64() < reply["igd_plus_at_start"].as_f64(), "{name}");
        let solutions = reply["solutions"].as_array().unwrap();
        assert!((1..=30).contains(&solutions.len()));
        for solution in solutions {
            let numbers =
                |key: &str| serde_json::from_value::<Vec<f64>>(solution[key].clone()).unwrap();
            assert_eq!(problem.evaluate(&numbers("variables")).objectives(), numbers("objectives"));
        }
    }
}

#[test]
fn only_the_seed_changes_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("front.html");
    let run = |more: &str| optimize(&format!("--problem dtlz2 --evaluations 2000 {more}"));
    let plain = json(&mut run("--threads 1"));
    assert_eq!(plain, json(run("--threads 3 --report").arg(&page)));
    assert_ne!(plain, json(&mut run("--seed 1")));
    assert!(std::fs::read_to_string(page).unwrap().contains("<h1>DTLZ2 by "));
}

#[test]
fn time_alone_sets_no_limit_on_evaluations() {
    assert_eq!(json(&mut optimize("--problem wfg1 --time 50ms"))["stop"], "time");
}

#[test]
fn bad_usage_names_its_cause() {
    for (arguments, cause) in [
        ("--problem zdt5", "1, 2, 3, 4 or 6"),
        ("--problem zdt1 --population 0", "the population is 0"),
        ("--problem zdt1 --population 999999999999", "too large"),
        ("--problem zdt1 --algorithm ants", "nsga2"),
    ] {
        let refusal = optimize(arguments).assert().code(2).stdout("");
        assert!(
            String::from_utf8_lossy(&refusal.get_output().stderr).contains(cause),
            "{arguments}"
        );
    }
}
