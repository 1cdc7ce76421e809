use moea_engine::problems::TestProblem;
use moea_engine::{Budget, Nsga2, Problem, Search};
use serde::Deserialize;

#[derive(Deserialize)]
struct Cases {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    problem: String,
    n_var: usize,
    n_obj: usize,
    lower: Vec<f64>,
    upper: Vec<f64>,
    instance: Option<u32>,
    optimum: Option<f64>,
    points: Vec<Point>,
}

#[derive(Deserialize)]
struct Point {
    x: Vec<f64>,
    f: Vec<f64>,
    #[serde(default)]
    violation: f64,
}

fn cases(json: &str, count: usize) -> Vec<Case> {
    let Cases { cases } = serde_json::from_str(json).unwrap();
    assert_eq!(cases.len(), count);
    cases
}

fn close(ours: f64, theirs: f64) -> bool {
    (ours - theirs).abs() <= 1e-9 * theirs.abs().max(1.0)
}

fn check_values(problem: TestProblem, case: Case) {
    assert_eq!((problem.to_string(), problem.variables()), (case.problem, case.n_var));
    let bounds = problem.encoding().domains().iter().map(|range| (range.0, range.1)).unzip();
    assert_eq!((case.lower, case.upper), bounds);
    let optima = (problem.optimum(), case.optimum);
    assert!(
        matches!(optima, (None, None)) || close(optima.0.unwrap(), optima.1.unwrap()),
        "{problem}: {optima:?}"
    );
    for Point { x, f, violation } in case.points {
        let ours = problem.evaluate(&x);
        assert_eq!(ours.objectives().len(), f.len());
        for (&ours, theirs) in
            ours.objectives().iter().zip(f).chain([(&ours.violation(), violation)])
        {
            assert!(close(ours, theirs), "{problem} at {x:?}: {ours}, not {theirs}");
        }
    }
}

#[test]
fn values_and_bounds_agree_with_other_libraries() {
    let classic = cases(include_str!("../data/problems.json"), 53);
    for case in classic.into_iter().chain(cases(include_str!("../data/harder_problems.json"), 54)) {
        check_values(TestProblem::named(&case.problem, Some(case.n_obj)).unwrap(), case);
    }
}

#[test]
fn bbob_instances_are_those_of_coco() {
    for case in cases(include_str!("../data/bbob.json"), 51) {
        let problem = TestProblem::named(&case.problem, None).unwrap();
        let problem = problem.with_instance(case.instance.unwrap()).unwrap();
        check_values(problem.with_variables(case.n_var).unwrap(), case);
    }
}

#[test]
fn an_instance_is_the_same_after_many_others() {
    let value = |instance| {
        let problem = TestProblem::bbob(10).unwrap().with_variables(2).unwrap();
        problem.with_instance(instance).unwrap().evaluate(&[1.0, 2.0])
    };
    let first: Vec<_> = (1..=600).map(value).collect();
    assert!(first.iter().cloned().eq((1..=600).map(value)));
}

#[test]
fn a_solution_with_nan_fails() {
    for name in (1..=24).map(|number| format!("bbob{number}")) {
        let mut x = [1.0; 10];
        x[3] = f64::NAN;
        assert!(TestProblem::named(&name, None).unwrap().evaluate(&x).is_failed(), "{name}");
    }
}

/// No feasible solution beats the stated front, and a search comes near to every part of it.
#[test]
fn stated_fronts_are_those_that_a_search_finds() {
    let others = ["mw2", "c1dtlz1", "c1dtlz3", "c2dtlz2", "c3dtlz4", "idtlz1", "idtlz2"];
    for name in (1..=10).map(|number| format!("uf{number}")).chain(others.map(String::from)) {
        let problem = TestProblem::named(&name, None).unwrap();
        let problem = problem.with_variables(2 * problem.objectives() - 1).unwrap();
        let truth = problem.pareto_front(300).unwrap();
        let found = (0..3).flat_map(|seed| {
            let search = Search::builder(problem.encoding(), Nsga2::new(100)).seed(seed);
            search.build().unwrap().run(&problem, Budget::evaluations(10_000)).unwrap().solutions
        });
        let found: Vec<_> = found.filter(|found| found.evaluation.is_feasible()).collect();
        let mut total = 0.0;
        for point in truth.rows() {
            let behind = found.iter().map(|found| {
                found.objectives().iter().zip(point).map(|(f, p)| f - p).fold(f64::MIN, f64::max)
            });
            let least = behind.fold(f64::MAX, f64::min);
            assert!(least > -1e-9, "{name} at {point:?}");
            total += least;
        }
        assert!(total / (truth.len() as f64) < 0.15, "{name}: {total}");
    }
}

#[test]
fn optimal_solutions_lie_on_the_stated_front() {
    let optima = [
        ("zdt1", 0.0),
        ("zdt2", 0.0),
        ("zdt3", 0.0),
        ("zdt4", 0.0),
        ("zdt6", 0.0),
        ("dtlz1", 0.5),
        ("dtlz3", 0.5),
        ("wfg4", 0.35),
        ("wfg7", 0.35),
    ];
    for (name, optimum) in optima {
        let problem = TestProblem::named(name, Some(2)).unwrap();
        let mut x: Vec<f64> =
            problem.encoding().domains().iter().map(|range| optimum * range.1).collect();
        x[0] = 0.06;
        let point = problem.evaluate(&x);
        let distance =
            |row: &[f64]| (row[0] - point.objectives()[0]).hypot(row[1] - point.objectives()[1]);
        assert!(
            problem.pareto_front(5_000).unwrap().rows().any(|row| distance(row) < 2e-3),
            "{name}"
        );
    }
}

#[test]
fn impossible_problems_are_refused() {
    for (name, objectives) in
        [("zdt5", None), ("zdt1", Some(3)), ("wfg", None), ("é1", None), ("dtlz2", Some(1))]
    {
        assert!(TestProblem::named(name, objectives).is_err(), "{name}");
    }
    for name in ["bbob0", "bbob25", "uf11", "mw15", "c2dtlz1", "idtlz3", "spring1", ""] {
        assert!(TestProblem::named(name, None).is_err(), "{name}");
    }
    for name in ["bbob1", "uf1", "mw1", "truss"] {
        let problem = TestProblem::named(name, None).unwrap();
        assert!(TestProblem::named(name, Some(3)).is_err(), "{name}");
        assert!(problem.with_variables(1).is_err() && problem.with_instance(0).is_err(), "{name}");
        assert_eq!(problem.with_instance(2).is_ok(), name == "bbob1");
    }
    let wfg2 = TestProblem::wfg(2, 3).unwrap();
    assert!(wfg2.with_variables(4).is_err() && wfg2.with_variables(7).is_err());
    assert!(wfg2.with_position_variables(3).is_err());
    assert_eq!(wfg2.with_position_variables(6).unwrap().with_variables(8).unwrap().variables(), 8);
    assert!(wfg2.evaluate(&[0.5]).is_failed());
}
