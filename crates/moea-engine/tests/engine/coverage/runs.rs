use std::collections::BTreeMap;
use std::sync::Mutex;

use moea_engine::{CancelToken, Encoding, Progress, StopReason};
use proptest::prelude::*;

use super::*;

/// The least length of those `tests` that cover each target.
fn shortest(tests: impl Iterator<Item = Vec<i64>>) -> BTreeMap<usize, usize> {
    let mut lengths = BTreeMap::new();
    for test in tests {
        for target in covered_by(&test) {
            let length = lengths.entry(target).or_insert(usize::MAX);
            *length = test.len().min(*length);
        }
    }
    lengths
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_suite_is_the_best_of_exactly_the_tests_that_ran(seed: u64, budget in 1..900u64, most in 4..60i64) {
        for algorithm in every_algorithm(budget) {
            let ran = Mutex::new(Vec::new());
            let logged = |x: &[i64]| {
                ran.lock().unwrap().push(x.to_vec());
                subject(x)
            };
            let suite = search(most, algorithm, seed).run(&logged, Budget::evaluations(budget)).unwrap();
            let ran = ran.into_inner().unwrap();
            prop_assert_eq!((ran.len() as u64, suite.evaluations), (budget, budget));
            prop_assert_eq!(suite.failures as usize, ran.iter().filter(|x| subject(x).is_none()).count());
            prop_assert!(ran.iter().all(|x| lists(most, 4).check(x).is_ok()));

            let expected = shortest(ran.into_iter());
            prop_assert!(suite.covered.iter().eq(expected.keys()));
            prop_assert_eq!(suite.covered.len() + suite.uncovered.len(), TARGETS);
            for target in 0..TARGETS {
                prop_assert_eq!(suite.shortest_for(target).map(|test| &test.length), expected.get(&target));
            }
            for test in &suite.tests {
                prop_assert_eq!(&test.covers, &covered_by(&test.solution));
                prop_assert!(test.covers.iter().any(|target| expected[target] == test.length));
            }
            let reduced = suite.reduced().into_iter().map(|test| test.solution.clone());
            prop_assert!(shortest(reduced).keys().eq(&suite.covered));
        }
    }

    #[test]
    fn checkpoints_at_any_moment_change_nothing(seed: u64, stops in prop::collection::vec(1..1_200u64, 4)) {
        for algorithm in every_algorithm(1_200) {
            let (mut whole, mut paused) = (search(500, algorithm, seed), search(500, algorithm, seed));
            for &stop in &stops {
                run(&mut paused, stop);
                paused = Search::from_checkpoint(&paused.to_checkpoint().unwrap()).unwrap();
            }
            prop_assert_eq!(run(&mut paused, 1_200), run(&mut whole, 1_200));
            prop_assert_eq!(paused.to_checkpoint().unwrap(), whole.to_checkpoint().unwrap());
        }
    }
}

#[test]
fn every_algorithm_covers_all_that_any_input_does() {
    let digits = |code: u32, length| {
        Vec::from_iter((0..length).map(|at| i64::from(code / 6u32.pow(at) % 6)))
    };
    let all =
        (0..=4).flat_map(|length| (0..6u32.pow(length)).map(move |code| digits(code, length)));
    let possible = Vec::from_iter(shortest(all).into_keys());
    assert_eq!(possible.len(), TARGETS - 1);
    for algorithm in every_algorithm(5_000) {
        assert_eq!(run(&mut search(5, algorithm, 0), 5_000).covered, possible, "{algorithm:?}");
    }
}

#[test]
fn threads_and_stepping_change_nothing() {
    // A cheap batch would stay on the calling thread.
    let slow = |x: &[i64]| {
        std::thread::sleep(std::time::Duration::from_micros(80));
        subject(x)
    };
    for algorithm in every_algorithm(400) {
        let [mut alone, mut shared, mut stepped] = [(); 3].map(|()| search(500, algorithm, 3));
        let expected = run(&mut alone, 400);
        assert_eq!(
            shared.runner(Budget::evaluations(400)).threads(3).run(&slow).unwrap(),
            expected
        );
        for _ in 0..400 {
            let report = subject(&stepped.ask()[0]).into();
            stepped.tell(&[report]).unwrap();
        }
        for other in [shared, stepped] {
            assert_eq!(other.to_checkpoint().unwrap(), alone.to_checkpoint().unwrap());
        }
    }
}

#[test]
fn observers_and_limits_see_the_uncovered_targets() {
    let (token, seen) = (CancelToken::new(), Mutex::new(Vec::new()));
    let watch = |now: &Progress| {
        seen.lock().unwrap().extend_from_slice(now.best);
        if now.done >= 200 {
            token.cancel();
        }
    };
    let fresh = || search(50, Algorithm::default(), 0);
    let observer = (watch, &token);
    let suite = fresh()
        .runner(Budget::unlimited())
        .observer(&observer)
        .trace([5, 50])
        .run(&subject)
        .unwrap();
    assert_eq!(suite.stop, StopReason::Cancelled);
    assert_eq!(seen.lock().unwrap().last(), Some(&(suite.uncovered.len() as f64)));
    assert_eq!(suite.trace, [5, 50].map(|spent| (spent, run(&mut fresh(), spent).covered.len())));

    let enough = fresh().run(&subject, Budget::unlimited().or_target([4.0])).unwrap();
    assert!(enough.stop == StopReason::Target && (2..=4).contains(&enough.uncovered.len()));
    let stalled = fresh().run(&subject, Budget::unlimited().or_stagnation(300)).unwrap();
    assert_eq!(stalled.stop, StopReason::Stagnation);
    assert_eq!(run(&mut fresh(), stalled.evaluations - 300).covered, stalled.covered);
}

#[test]
fn a_warm_start_that_covers_everything_ends_the_search() {
    let by_length = |x: &[i64]| vec![(x.len(), 0.0)];
    for algorithm in every_algorithm(100) {
        let start = |tests: &[Vec<i64>]| {
            let builder = SearchBuilder::new(lists(9, 1), 2).algorithm(algorithm);
            let mut search = builder.warm_start(tests.to_vec()).build().unwrap();
            search.run(&by_length, Budget::evaluations(1_000)).unwrap()
        };
        let suite = start(&[vec![7], vec![]]);
        assert_eq!((suite.evaluations, suite.stop, suite.coverage()), (2, StopReason::Target, 1.0));
        let suite = start(&[vec![7]]);
        assert_eq!((suite.tests.len(), &suite.tests[1].solution), (2, &vec![7]));
    }
}
