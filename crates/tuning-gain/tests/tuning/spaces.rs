use proptest::prelude::*;
use tuning_gain::execute::SlurmSettings;
use tuning_gain::*;

use crate::{assert_refused, subjects};

#[test]
fn the_papers_spaces_have_its_sizes() {
    let size = |frozen: &[&str]| Space::paper().freezing(frozen).unwrap().grid().unwrap().len();
    let dropped = ["parent_check", "crossover_rate", "selection"];
    assert_eq!([0, 1, 2, 3].map(|count| size(&dropped[..count])), [1_200, 600, 100, 20]);
}

#[test]
fn freezing_a_parent_settles_its_children() {
    let space = Space::new([
        Parameter::values("selection", ["rank", "tournament"], "rank"),
        Parameter::values("bias", [1.2, 1.7], 1.7).when("selection", ["rank"]),
        Parameter::values("size", [2, 5, 10], 5).when("selection", ["tournament"]),
    ]);
    let space = space.unwrap();
    assert_eq!(space.grid().unwrap().len(), 5);
    assert_eq!(space.freezing(&["selection"]).unwrap().grid().unwrap().len(), 2);
    assert_eq!(&space.configuration([("size", 10.into())]).unwrap(), space.default_configuration());
}

#[test]
fn a_range_may_start_at_the_smallest_number() {
    let space = Space::new([Parameter::real("a", 5e-324..=1.0, 0.5).log()]).unwrap();
    assert!(space.grid().unwrap().len() > 30);
}

#[test]
fn a_bad_parameter_is_named() {
    let refused = |parameter, words| {
        assert_refused(Space::new([Parameter::values("a", [1, 2], 1), parameter]), words)
    };
    refused(Parameter::values("b", [1, 2], 3), "`b`: `3` is not one of [1, 2]");
    refused(Parameter::values("b", [1.0, 1.0], 1.0), "listed twice");
    refused(Parameter::values("a", [1], 1), "defined twice");
    refused(Parameter::real("b", 0.0..=f64::NAN, 0.0), "finite bounds");
    refused(Parameter::real("b", 0.0..=1.0, 0.5).log(), "above 0");
    refused(Parameter::integer("b", 0..=i64::MAX, 0), "2^53");
    refused(Parameter::values("b", [30, 60], 60).run_length(), "the shortest");
    refused(Parameter::values("b", [1], 1).when("c", [1]), "earlier list");
    refused(Parameter::values("b", [1], 1).when("a", [3]), "`3` is not one of");
    let wide = (0..5).map(|number| Parameter::real(format!("p{number}"), 0.0..=1.0, 0.0));
    assert_refused(Space::new(wide).unwrap().grid(), "at most a million");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn trials_stay_in_their_ranges(low in -12..12, width in -9..9, most in 2..100_000i64, log: bool, strategy in 0..2usize) {
        let least = 10f64.powi(low);
        let range = least..=least * (1.0 + 10f64.powi(width));
        let parameters = [Parameter::real("real", range.clone(), least), Parameter::integer("whole", 1..=most, 1)];
        let space = Space::new(parameters.map(|parameter| if log { parameter.log() } else { parameter })).unwrap();
        let inside = |trial: &Trial| {
            let whole = matches!(trial.values["whole"], Value::Integer(whole) if (1..=most).contains(&whole));
            Some(trial.number("real")).filter(|real| whole && range.contains(real))
        };
        let tuner = Tuner::new(space, subjects(1)).strategy(["adaptive", "random-de"][strategy].parse().unwrap());
        let tuned = tuner.run(inside, Budget::evaluations(20)).unwrap();
        prop_assert_eq!((tuned.trials, tuned.failures), (20, 0));
    }

    #[test]
    fn arrays_keep_to_their_limits_and_hold_each_trial_once(count in 1..3_000usize, tasks in 1..50usize, trials_per_task in 1..20usize) {
        let (mut settings, trials) = (SlurmSettings::default(), Vec::from_iter(0..count));
        (settings.tasks, settings.trials_per_task) = (tasks, trials_per_task);
        let array: Vec<_> = settings.pack(&trials).collect();
        prop_assert!(array.len() <= tasks && array.iter().all(|task| task.len() <= trials_per_task));
        prop_assert_eq!(&array.concat()[..], &trials[..count.min(tasks * trials_per_task)]);
    }
}
