use moea_engine::encoding::RealRange;
use moea_engine::{Error, StopReason};
use proptest::prelude::*;

use super::*;

#[test]
fn an_unknown_target_is_an_error_that_changes_nothing() {
    let mut search = search(9, Algorithm::RandomTesting, 0);
    let before = search.to_checkpoint().unwrap();
    for target in [TARGETS, 1 << 32, usize::MAX] {
        let error = search.tell(&[vec![(0, 0.0)].into(), vec![(target, 1.0)].into()]).unwrap_err();
        assert!(
            matches!(error, Error::UnknownTarget { target: named, count: TARGETS } if named == target)
        );
    }
    assert!(matches!(
        search.tell(&vec![Distances::new(); 51]),
        Err(Error::TooManyEvaluations { .. })
    ));
    assert_eq!(search.to_checkpoint().unwrap(), before);
}

#[test]
fn a_nan_or_negative_distance_fails_its_test() {
    for (algorithm, bad) in
        every_algorithm(700).zip([f64::NAN, -1.0, f64::NEG_INFINITY].into_iter().cycle())
    {
        let suite =
            search(9, algorithm, 0).run(&|_: &[i64]| vec![0.0, bad], Budget::evaluations(700));
        let suite = suite.unwrap();
        assert_eq!((suite.failures, suite.tests.len(), suite.covered.len()), (700, 0, 0));
        assert!(suite.summary().ends_with(&format!("its distance from target 1 is {bad}")));
    }
    let stored = r#"{"reached":[[0,-1.0]],"error":null}"#;
    assert!(serde_json::from_str::<Distances>(stored).unwrap().error().is_some());
}

#[test]
fn bad_settings_are_named() {
    let refusal = |targets: Targets, algorithm| {
        SearchBuilder::new(lists(9, 4), targets)
            .algorithm(algorithm)
            .build()
            .unwrap_err()
            .to_string()
    };
    let depending = |pairs: &[_]| {
        refusal(Targets::new(4).with_dependencies(pairs.to_vec()), Algorithm::default())
    };
    assert!(depending(&[(0, 4)]).starts_with("there is no target 4"));
    assert!(depending(&[(1, 1)]).starts_with("target 1 depends on itself"));
    assert!(depending(&[(0, 2), (2, 1), (2, 3), (3, 2)]).starts_with("target 2 depends on itself"));
    assert!(refusal(usize::MAX.into(), Algorithm::default()).starts_with("the number of targets"));

    let (mut mosa, mut mio, mut suites) = (Mosa::default(), Mio::new(10), SuiteGa::default());
    (mosa.population, mio.random_rate, suites.first_tests) = (0, f64::NAN, 101);
    assert!(refusal(targets(), Algorithm::DynaMosa(mosa)).starts_with("population is 0"));
    assert!(refusal(targets(), Algorithm::Mio(mio)).starts_with("random_rate is NaN"));
    assert!(refusal(targets(), Algorithm::WholeSuite(suites)).starts_with("first_tests is 101"));
    assert!(SearchBuilder::new(lists(9, 4), 1).warm_start([vec![10]]).build().is_err());
    assert!(matches!(
        cover(lists(9, 4), TARGETS, &subject, Budget::unlimited()),
        Err(Error::Endless)
    ));
}

#[test]
fn no_targets_need_no_tests() {
    let suite = cover(lists(9, 4), 0, &subject, Budget::evaluations(10)).unwrap();
    assert_eq!((suite.evaluations, suite.stop, suite.coverage()), (0, StopReason::Target, 1.0));
}

#[test]
fn the_smallest_settings_work_in_a_space_of_one_test() {
    let (mut mosa, mut suites, mut adaptive) =
        (Mosa::default(), SuiteGa::default(), Adaptive::default());
    (mosa.population, mosa.newcomers, adaptive.batch) = (1, 0, 1);
    (suites.population, suites.first_tests, suites.most_tests, suites.rank_bias) = (2, 1, 1, 1.0);
    let algorithms = [
        Algorithm::Mosa(mosa),
        Algorithm::Mio(Mio::new(0)),
        Algorithm::MonotonicGa(suites),
        Algorithm::Adaptive(adaptive),
    ];
    for algorithm in algorithms {
        let builder = SearchBuilder::new(Sequence::of_values(IntegerRange(3, 3), 1..=1), targets());
        let suite = run(&mut builder.algorithm(algorithm).build().unwrap(), 2_000);
        assert_eq!((suite.evaluations, suite.covered), (2_000, vec![0, 3]));
    }
}

#[test]
fn a_long_loop_and_a_long_chain_stay_small() {
    let looping = Distances::from_iter((1..=1_000_000).map(|turn| (turn % 3, 1.0 / turn as f64)));
    assert!(looping.iter().count() < 200_000 && looping.iter().any(|entry| entry == (1, 1e-6)));

    let chain = Targets::new(100_000).with_dependencies((1..100_000).map(|at| (at, at - 1)));
    let builder =
        SearchBuilder::new(lists(9, 4), chain).algorithm(Algorithm::Mosa(Mosa::default()));
    assert_eq!(
        builder
            .build()
            .unwrap()
            .run(&|_: &[i64]| vec![0.0], Budget::evaluations(1))
            .unwrap()
            .covered,
        [0]
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Whatever the distances are, every test is in the space and the state can be stored.
    #[test]
    fn extreme_distances_and_bounds_do_no_harm(
        seed: u64,
        bounds in prop::sample::select(vec![(0.0, 1.0), (-8e307, 8e307), (0.0, 1e-320), (1e15, 1e15 + 1.0), (2.0, 2.0)]),
        scales in prop::collection::vec(prop::sample::select(vec![5e-324, 1e-300, 0.5, 1.0, 1e300, f64::MAX, f64::INFINITY]), 3),
    ) {
        let subject = |x: &[f64]| {
            assert!(x.iter().all(|x| (bounds.0..=bounds.1).contains(x)), "{x:?}");
            let noise = x.iter().fold(seed, |hash, x| (hash ^ x.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            vec![scales[(noise >> 40) as usize % 3], x[0].abs() * scales[0].min(1e300) + 5e-324, 1.0 + scales[1] / (1.0 + x[0].abs())]
        };
        for algorithm in every_algorithm(600) {
            let builder = SearchBuilder::new(Sequence::of_values(RealRange(bounds.0, bounds.1), 1..=3), 3);
            let mut search = builder.algorithm(algorithm).seed(seed).build().unwrap();
            for budget in (40..=600).step_by(40) {
                prop_assert_eq!(search.run(&subject, Budget::evaluations(budget)).unwrap().failures, 0);
                search.to_checkpoint().unwrap();
            }
        }
    }
}
