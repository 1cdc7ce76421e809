use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qubo_anneal::constraints::Constraints;
use qubo_anneal::{Auto, Exact, Model, Sampler, Seed, Settings, Vartype};
use rand::RngExt;

use crate::{all_states, close, plain_energy, random_model};

const SIZE: usize = 5;

/// Terms, a relation (equal, at most, at least) and a bound.
type Rule = (Vec<(usize, i64)>, usize, i64);

fn rule() -> impl Strategy<Value = Rule> {
    let terms = |coefficients| prop::collection::vec((0..SIZE, coefficients), 0..6);
    prop_oneof![
        (terms(-6..=6i64), 0..3usize, -7..=9i64),
        (terms(1..=4), 1..3usize, 1..=5i64),
        (terms(1..=1), 0..3usize, Just(1)),
    ]
}

fn constraints(rules: &[Rule]) -> Constraints {
    let mut all = Constraints::new();
    for (name, (terms, relation, bound)) in rules.iter().cloned().enumerate() {
        let add = [Constraints::equal, Constraints::at_most, Constraints::at_least][relation];
        add(&mut all, name.to_string(), terms, bound);
    }
    all
}

fn excess((terms, relation, bound): &Rule, values: &[i8]) -> u64 {
    let sum: i64 = terms.iter().filter(|term| values[term.0] == 1).map(|term| term.1).sum();
    [(sum - bound).abs(), sum - bound, bound - sum][*relation].max(0) as u64
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_penalty_is_zero_exactly_where_its_constraint_holds(rule in rule()) {
        let nothing = Model::new(Vartype::Binary, [0.0; SIZE], [], 0.0).unwrap();
        let Ok(penalized) = constraints(std::slice::from_ref(&rule)).penalty_weight(1.0).apply(&nothing) else {
            prop_assert!(all_states(Vartype::Binary, SIZE).all(|values| excess(&rule, &values) > 0));
            return Ok(());
        };
        let (qubo, mut least) = (penalized.model(), BTreeMap::new());
        for sample in all_states(Vartype::Binary, qubo.variables()) {
            let least = least.entry(sample[..SIZE].to_vec()).or_insert(f64::INFINITY);
            *least = plain_energy(qubo, &sample).min(*least);
        }
        for (values, penalty) in least {
            let (excess, sample) = (excess(&rule, &values), penalized.encode(&values).unwrap());
            prop_assert!(if excess == 0 { penalty == 0.0 } else { penalty >= 1.0 }, "{:?}", values);
            prop_assert_eq!(plain_energy(qubo, &sample), penalty);
            let violations = penalized.decode(&sample).unwrap().violations;
            let found: Vec<_> = violations.iter().map(|broken| (&*broken.name, broken.excess)).collect();
            prop_assert_eq!(found, Vec::from_iter((excess > 0).then_some(("0", excess))));
        }
    }

    #[test]
    fn the_minimum_is_the_constrained_optimum(rules in prop::collection::vec(rule(), 1..4), seed in 0..999u64) {
        let objective = random_model(SIZE, 0.4, seed - seed % 4 / 3);
        let states = all_states(objective.vartype(), SIZE);
        let feasible = states.filter(|values| rules.iter().all(|rule| excess(rule, values) == 0));
        let optimum = feasible.map(|values| plain_energy(&objective, &values)).reduce(f64::min);
        let solution = constraints(&rules).apply(&objective).and_then(|all| all.solve_with(&Exact, &Settings::new()));
        match (optimum, solution) {
            (Some(optimum), Ok(solution)) => {
                prop_assert!(solution.is_feasible() && close(&objective, solution.objective, optimum));
            }
            (None, solution) => prop_assert!(!solution.is_ok_and(|solution| solution.is_feasible())),
            (Some(_), Err(error)) => prop_assert!(false, "{}", error),
        }
    }
}

#[test]
fn small_constraints_need_no_slack_and_covering_needs_little_weight() {
    let costs = Model::new(Vartype::Binary, [2.0, 50.0, 900.0], [], 0.0).unwrap();
    let covering = Constraints::new()
        .at_least_one("a", [0, 1])
        .at_least_one("b", [1, 2])
        .apply(&costs)
        .unwrap();
    assert!(covering.weights().eq([("a", 3.0), ("b", 75.0)]));
    let exclusive =
        Constraints::new().at_most("c", [(0, 1), (1, 1), (2, 1)], 1).apply(&costs).unwrap();
    assert_eq!((covering.model().variables(), exclusive.model().variables()), (3, 3));
}

/// A chain of one-hot groups, whose optimum dynamic programming gives.
#[test]
fn the_default_sees_a_small_objective_behind_heavy_penalties() {
    let (groups, choices, mut rng) = (30, 5, Seed::default().rng());
    let (mut objective, mut rules) = (Model::builder(Vartype::Binary), Constraints::new());
    let mut cheapest = vec![0.0; choices];
    for group in 0..groups {
        rules.one_hot(format!("group {group}"), (0..choices).map(|choice| (group, choice)));
        if group > 0 {
            let mut step = |from: usize, to: usize| {
                let cost = rng.random_range(0.0..1.0);
                objective.quadratic((group - 1, from), (group, to), cost);
                cheapest[from] + cost
            };
            cheapest = (0..choices)
                .map(|to| (0..choices).map(|from| step(from, to)).fold(f64::MAX, f64::min))
                .collect();
        }
    }
    let (objective, optimum) =
        (objective.build().unwrap(), cheapest.into_iter().fold(f64::MAX, f64::min));
    let penalized = rules.penalty_weight(1e6).apply(&objective).unwrap();
    let samples = Auto.sample(penalized.model(), &Settings::new().reads(4).sweeps(300)).unwrap();
    let solution = penalized.best(&samples).unwrap();
    assert!(solution.is_feasible() && solution.chosen.len() == groups);
    assert!(close(&objective, solution.objective, optimum), "{} {optimum}", solution.objective);
}

#[test]
fn a_feasible_sample_beats_a_lower_one_that_is_not() {
    let gains = Model::new(Vartype::Binary, [-10.0, -12.0], [], 0.0).unwrap();
    let penalized =
        Constraints::new().one_hot("one", [0, 1]).penalty_weight(1.0).apply(&gains).unwrap();
    let all = Exact.sample(penalized.model(), &Settings::new().reads(4)).unwrap();
    assert_eq!(
        (&all.best().values[..], &penalized.best(&all).unwrap().values[..]),
        (&[1, 1][..], &[0, 1][..])
    );
}

#[test]
fn coefficients_are_refused_before_rounding_hides_the_objective() {
    let gains = Model::new(Vartype::Binary, [-0.1, -0.7, -0.3], [], 0.0).unwrap();
    let mut accepted = 0;
    for unit in (16..26).map(|power| 1 << power) {
        let sizes = [(0, unit - 1), (1, unit / 2), (2, unit / 2 - 1)];
        let Ok(penalized) = Constraints::new().at_most("room", sizes, unit).apply(&gains) else {
            continue;
        };
        accepted += 1;
        for values in [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 1]] {
            let energy = penalized.model().energy(&penalized.encode(&values).unwrap()).unwrap();
            assert!((energy - plain_energy(&gains, &values)).abs() < 1e-3, "{unit}: {energy}");
        }
    }
    assert_eq!(accepted, 6);
}

#[test]
fn bad_constraints_are_named() {
    let objective = Model::new(Vartype::Binary, vec![1.0; 20_000], [], 0.0).unwrap();
    let new = Constraints::new;
    for (rules, expected) in [
        (new().at_least_one("line 7", ["test"]), "`line 7` names test, which"),
        (new().at_least_one("line 8", [0; 0]), "`line 8` can never hold"),
        (new().equal("odd", [(0, 2), (1, 4)], 3), "`odd` can never hold"),
        (new().at_most("huge", [(0, i64::MAX), (1, i64::MIN), (2, 1)], 5), "coarser unit"),
        (new().one_hot("wide", 0..20_000), "`wide` takes the penalties past"),
        (new().penalty_weight(0.0), "penalty weight is 0"),
    ] {
        let message = rules.apply(&objective).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn knapsacks_end_near_the_optimum_of_dynamic_programming() {
    let mut rng = Seed::from(3).rng();
    for items in [20, 30, 40, 50] {
        let mut draw = || (0..items).map(|_| rng.random_range(1..100)).collect::<Vec<usize>>();
        let (values, weights, limit) = (draw(), draw(), 20 * items);
        let mut most = vec![0; limit + 1];
        for (&value, &weight) in values.iter().zip(&weights) {
            (weight..=limit)
                .rev()
                .for_each(|room| most[room] = most[room].max(most[room - weight] + value));
        }
        let objective = Model::qubo((0..items).map(|i| (i, i, -(values[i] as f64)))).unwrap();
        let mut rules = Constraints::new();
        rules.at_most("weight", weights.iter().map(|&w| w as i64).enumerate(), limit as i64);
        let settings = Settings::new().reads(100).sweeps(50);
        let solution = rules
            .apply(&objective)
            .unwrap()
            .solve_with(&qubo_anneal::SimulatedAnnealing::new(), &settings)
            .unwrap();
        assert!(solution.is_feasible());
        assert!(
            -solution.objective >= 0.995 * most[limit] as f64,
            "{items}: {solution:?}, {}",
            most[limit]
        );
    }
}
