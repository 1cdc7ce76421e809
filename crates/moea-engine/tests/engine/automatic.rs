//! What `minimize` chooses, and how good its answers are beside known optima and brute force.

use std::f64::consts::TAU;

use core_metrics::indicators::{hypervolume, igd_plus};
use moea_engine::encoding::{Value, Variable};
use moea_engine::problems::TestProblem;
use moea_engine::rand::{RngExt, SeedableRng};
use moea_engine::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{awkward, bowls, unit_cube};

fn value<S>(outcome: &Outcome<S>) -> f64 {
    assert!(outcome.is_feasible());
    outcome.solutions[0].objectives()[0]
}

fn median_of_seeds(run: impl Fn(u64) -> f64) -> f64 {
    let mut values: Vec<f64> = (1..=5).map(run).collect();
    values.sort_by(f64::total_cmp);
    values[2]
}

fn solve(problem: &TestProblem, evaluations: u64, seed: u64) -> Outcome<Vec<f64>> {
    minimize_with_seed(problem.encoding(), problem, Budget::evaluations(evaluations), seed).unwrap()
}

fn numbers(count: usize, seed: u64) -> Vec<f64> {
    let mut rng = SearchRng::seed_from_u64(seed);
    (0..count).map(|_| rng.random()).collect()
}

/// Bits about which the engine knows nothing.
#[derive(Clone, Serialize, serde::Deserialize)]
struct Opaque(Binary);

impl Encoding for Opaque {
    type Solution = Vec<bool>;

    fn sample(&self, rng: &mut SearchRng) -> Vec<bool> {
        self.0.sample(rng)
    }

    fn mutate(&self, bits: &mut Vec<bool>, rng: &mut SearchRng) {
        self.0.mutate(bits, rng);
    }
}

fn ones(bits: &[bool]) -> f64 {
    bits.iter().filter(|&&bit| bit).count() as f64
}

#[test]
fn it_says_what_it_chose() {
    let method = |problem: &(dyn Fn(&[f64]) -> Evaluation + Sync), evaluations| {
        minimize(unit_cube(), &problem, Budget::evaluations(evaluations)).unwrap().method.unwrap()
    };
    assert_eq!(method(&|x| bowls(x, 1), 30), "model-based search");
    assert_eq!(method(&|x| bowls(x, 1), 3_000), "a sweep of each variable, then CMA-ES");
    assert!(method(&|x| bowls(x, 1).subject_to([0.5 - x[1]]), 3_000).starts_with("SHADE"));
    assert_eq!(method(&|x| bowls(x, 2), 300), "adaptive Pareto search");
    let bits = minimize(Binary::new(30), &ones, Budget::evaluations(1_000)).unwrap();
    assert_eq!(bits.method.unwrap(), "annealing");
    let own = minimize(Opaque(Binary::new(30)), &ones, Budget::evaluations(3_000)).unwrap();
    assert_eq!(own.method.unwrap(), "annealing, then the genetic algorithm");
}

/// Stops, saves and loads a planned search again and again, and compares it with one run on threads.
fn assert_resumes<E>(
    encoding: E,
    evaluations: u64,
    problem: impl Fn(&E::Solution) -> Evaluation + Sync,
) where
    E: Encoding<Solution: Sync + Serialize + DeserializeOwned + std::fmt::Debug>
        + Clone
        + Serialize
        + DeserializeOwned,
{
    let mut search = Search::builder(encoding, Algorithm::Auto)
        .plan_for(&Budget::evaluations(evaluations))
        .build()
        .unwrap();
    // Running past the plan must work too.
    let all = Budget::evaluations(evaluations * 3 / 2);
    let whole = search.clone().runner(all.clone()).threads(3).run(&problem).unwrap();
    for stop in (3..evaluations * 3 / 2).step_by(evaluations as usize / 11 + 1) {
        search.run(&problem, Budget::evaluations(stop)).unwrap();
        search = Search::from_checkpoint(&search.to_checkpoint().unwrap()).unwrap();
    }
    assert_eq!(search.run(&problem, all).unwrap(), whole);
    assert_eq!(whole.evaluations, evaluations * 3 / 2);
}

#[test]
fn every_choice_resumes_exactly() {
    let mixed = Mixed::new([
        Variable::real(0.0..=1.0),
        Variable::integer(0..=1),
        Variable::choice(3),
        Variable::real(0.0..=1.0),
    ]);
    for evaluations in [2, 60, 300, 4_000] {
        for m in [1, 2, 4] {
            assert_resumes(unit_cube(), evaluations, |x| bowls(x, m));
            assert_resumes(unit_cube(), evaluations, |x| awkward(x, m));
            assert_resumes(mixed.clone(), evaluations, |x| {
                awkward(&Vec::from_iter(x.iter().map(|x| x.as_f64())), m)
            });
            assert_resumes(Permutation::new(9), evaluations, |x| {
                awkward(&Vec::from_iter(x.iter().map(|&x| x as f64 / 9.0)), m)
            });
        }
        assert_resumes(Opaque(Binary::new(20)), evaluations, |x| {
            Evaluation::from(ones(x)).subject_to([3.0 - ones(&x[..9])])
        });
    }
}

#[test]
fn odd_spaces_and_values_neither_stop_nor_derail_it() {
    let spaces = [
        vec![2.0..=2.0],
        vec![0.0..=1.0],
        vec![-8e307..=8e307, 1.0..=1.0],
        vec![0.0..=1e-310; 3],
        vec![1e9..=1e9 + 1e-6; 2],
    ];
    let problems: [fn(f64) -> Evaluation; 5] = [
        |_| 1.0.into(),
        |x| (x.sin() * f64::MAX).into(),
        |x| Evaluation::from(x.sin() * 1e-320).subject_to([x.cos() * f64::MAX]),
        |x| {
            Evaluation::from([x.sin() * f64::MAX, x.cos() * f64::MIN]).subject_to([(x * 1e3).sin()])
        },
        |x| (x.to_bits() % 3 != 1).then_some(x).into(),
    ];
    for (ranges, problem) in
        spaces.iter().flat_map(|ranges| problems.map(|problem| (ranges, problem)))
    {
        let space = Real::new(ranges.clone());
        let checked = |x: &Vec<f64>| {
            space.check(x).unwrap();
            problem(x[0])
        };
        assert_resumes(space.clone(), 40, checked);
        assert_resumes(space.clone(), 1_500, checked);
    }
    for evaluations in [40, 1_500] {
        assert_resumes(Integer::uniform(2, 0..=1), evaluations, |x| (x[0] as f64).into());
        assert_resumes(Permutation::new(1), evaluations, |_| 1.0.into());
    }
}

#[test]
fn it_solves_the_smooth_functions_of_bbob() {
    for function in [1, 2, 5, 6, 10, 11, 14] {
        let problem = TestProblem::bbob(function).unwrap();
        let regret = value(&solve(&problem, 10_000, 1)) - problem.optimum().unwrap();
        assert!(regret < 1e-8, "{problem}: {regret}");
    }
}

#[test]
fn cma_es_needs_as_many_evaluations_as_pycma() {
    // On this rotated ellipsoid pycma takes 4,200 to 14,700 with 21 seeds, and 7,000 in the median.
    let problem = TestProblem::bbob(10).unwrap();
    for algorithm in [CmaEs::new(), CmaEs::classic()] {
        let budget = Budget::evaluations(50_000).or_target([problem.optimum().unwrap() + 1e-8]);
        let spent = median_of_seeds(|seed| {
            let mut search =
                Search::builder(problem.encoding(), algorithm.clone()).seed(seed).build().unwrap();
            search.run(&problem, budget.clone()).unwrap().evaluations as f64
        });
        assert!((4_000.0..8_000.0).contains(&spent), "{algorithm:?}: {spent}");
    }
}

#[test]
fn a_sweep_goes_on_only_while_the_variables_act_independently() {
    let regret = |function| {
        let problem = TestProblem::bbob(function).unwrap();
        median_of_seeds(|seed| {
            let budget = Budget::evaluations(10_000);
            let outcome = minimize_with_seed(problem.encoding(), &problem, budget, seed).unwrap();
            outcome.solutions[0].objectives()[0] - problem.optimum().unwrap()
        })
    };
    // The valleys of the skewed Rastrigin function lie closer than the first sweep's samples.
    assert!(regret(4) < 1e-8);
    // Polishing a sweep's result on Schaffer's rotated function ends near 1.
    assert!(regret(17) < 0.2);
}

#[test]
fn it_finds_the_best_valley_of_each_independent_variable() {
    let rastrigin = |x: &[f64]| {
        x.iter().map(|x| (x - 1.3).powi(2) + 10.0 - 10.0 * (TAU * (x - 1.3)).cos()).sum::<f64>()
    };
    let run = |seed| {
        minimize_with_seed(
            Real::uniform(10, -5.0..=5.0),
            &rastrigin,
            Budget::evaluations(5_000),
            seed,
        )
    };
    assert!(median_of_seeds(|seed| value(&run(seed).unwrap())) < 1e-6);
}

#[test]
fn a_hundred_evaluations_find_a_mixed_optimum() {
    let space = Mixed::new([
        Variable::real(-5.0..=5.0),
        Variable::real(0.0..=900.0),
        Variable::integer(1..=64),
        Variable::choice(4),
    ]);
    let cost = |x: &[Value]| {
        let [a, b, size, kind] = [0, 1, 2, 3].map(|at| x[at].as_f64());
        (a - 1.0).powi(2)
            + (b / 100.0 - 3.0 - a).powi(2)
            + (size - 20.0).powi(2) / 40.0
            + [3.0, 1.0, 0.0, 2.0][kind as usize]
    };
    let run =
        |seed| minimize_with_seed(space.clone(), &cost, Budget::evaluations(100), seed).unwrap();
    assert!(median_of_seeds(|seed| value(&run(seed))) < 0.01);
}

#[test]
fn it_reaches_the_best_known_designs() {
    for name in ["spring", "pressure-vessel", "speed-reducer"] {
        let problem = TestProblem::named(name, None).unwrap();
        let found = median_of_seeds(|seed| value(&solve(&problem, 10_000, seed)));
        assert!((found / problem.optimum().unwrap() - 1.0).abs() < 1e-4, "{name}: {found}");
    }
}

#[test]
fn it_finds_the_round_trip_along_a_circle() {
    let chord = |a: usize, b: usize| 2.0 * (TAU / 120.0 * a.abs_diff(b) as f64).sin();
    let length =
        |trip: &[usize]| (0..60).map(|at| chord(trip[at], trip[(at + 1) % 60])).sum::<f64>();
    let outcome = minimize(Permutation::new(60), &length, Budget::evaluations(30_000)).unwrap();
    assert!(value(&outcome) < 60.0 * chord(0, 1) + 1e-9);
}

#[test]
fn it_packs_a_knapsack_as_well_as_brute_force() {
    for seed in 0..5 {
        let table = numbers(32, seed);
        let knapsack = |taken: &[bool]| {
            let total = |of: &[f64]| {
                of.iter().zip(taken).map(|(x, &taken)| x * f64::from(taken)).sum::<f64>()
            };
            Evaluation::from(-total(&table[..16])).subject_to([total(&table[16..]) - 3.0])
        };
        let all = (0..1 << 16).map(|set: u32| {
            knapsack(&std::array::from_fn::<_, 16, _>(|item| set >> item & 1 == 1))
        });
        let best =
            all.filter(Evaluation::is_feasible).map(|one| one.objectives()[0]).fold(0.0, f64::min);
        assert_eq!(
            value(&minimize(Binary::new(16), &knapsack, Budget::evaluations(3_000)).unwrap()),
            best
        );
    }
}

#[test]
fn a_front_has_a_hundred_points_and_more_volume_than_nsga3_finds() {
    for (name, objectives, reference) in
        [("zdt1", 2, 1.1), ("idtlz2", 5, 1.1), ("mw11", 2, 2.3), ("uf3", 2, 1.1)]
    {
        let problem = TestProblem::named(name, Some(objectives)).unwrap();
        let volume = |outcome: Outcome<_>| {
            hypervolume(&outcome.front().unwrap(), &vec![reference; objectives]).unwrap()
        };
        let nsga3 = |seed| {
            let mut search =
                Search::builder(problem.encoding(), Nsga3::new(100)).seed(seed).build().unwrap();
            volume(search.run(&problem, Budget::evaluations(10_000)).unwrap())
        };
        assert!(
            median_of_seeds(|seed| volume(solve(&problem, 10_000, seed))) > median_of_seeds(nsga3),
            "{name}"
        );
    }
    assert_eq!(solve(&TestProblem::zdt(1).unwrap(), 20_000, 1).solutions.len(), 100);
}

#[test]
fn it_crosses_infeasible_ground() {
    // A wide band lies between the start and the front, and violation falls toward its far side from the front.
    let problem = |x: &[f64]| {
        let distance: f64 = x[1..].iter().sum();
        Evaluation::from([x[0] + distance, 1.0 - x[0] + distance])
            .subject_to([(distance - 0.2).min(0.1 * (3.0 - distance))])
    };
    let outcome =
        minimize(Real::uniform(21, 0.0..=1.0), &problem, Budget::evaluations(15_000)).unwrap();
    assert!(
        outcome.is_feasible()
            && outcome.solutions.iter().all(|found| found.objectives().iter().sum::<f64>() < 1.4)
    );
}

#[test]
fn the_named_algorithms_reach_the_front() {
    let algorithms: [Algorithm; 5] = [
        AgeMoea::new(50).into(),
        MoeaD::new(50).into(),
        MoeaD::classic(50).into(),
        SmsEmoa::new(50).into(),
        SmsEmoa::classic(50).into(),
    ];
    for (name, tolerance) in [("zdt1", 0.03), ("dtlz2", 0.06)] {
        let problem = TestProblem::named(name, None).unwrap();
        for algorithm in &algorithms {
            let mut search = Search::new(problem.encoding(), algorithm.clone()).unwrap();
            let front = search.run(&problem, Budget::evaluations(15_000)).unwrap().front().unwrap();
            let distance = igd_plus(&front, &problem.pareto_front(500).unwrap()).unwrap();
            assert!(distance < tolerance, "{algorithm:?} on {name}: {distance}");
        }
    }
}
