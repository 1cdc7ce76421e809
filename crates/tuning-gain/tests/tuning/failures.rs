//! A failure is part of a configuration's worth.

use tuning_gain::*;

use crate::{noise, number_of, populations, subjects};

/// Whether the trial is among `percent` in a hundred, by its seed.
fn is_among(trial: &Trial, percent: u64) -> bool {
    Seed::new(trial.seed.into()).split(1).value() % 100 < percent
}

/// A population of 200 scores a fifth more than the others, but fails on 40% of the seeds.
fn tempting(trial: &Trial, level: f64, deviation: f64) -> Option<f64> {
    let score = level + deviation * noise(trial);
    if !trial.has("population", 200) {
        return Some(score);
    }
    (!is_among(trial, 40)).then_some(score + 0.2 * level.abs())
}

fn choosing(tuned: &Tuned, population: i64) -> usize {
    tuned.configurations.values().filter(|values| values["population"] == population.into()).count()
}

#[test]
fn a_higher_score_does_not_pay_for_frequent_failures() {
    for (count, trials) in [(2, 100), (20, 200), (100, 200)] {
        for (level, deviation) in [(10.0, 0.0), (100.0, 3.0), (-100.0, 3.0)] {
            let chosen = (0..10).map(|seed| {
                let tuner = Tuner::new(populations(), subjects(count)).seed(seed);
                let generator = |trial: &Trial| tempting(trial, level, deviation);
                choosing(&tuner.run(generator, Budget::evaluations(trials)).unwrap(), 200)
            });
            let chosen: usize = chosen.sum();
            assert!(chosen * 20 <= 10 * count, "{chosen} times for {count} subjects at {level}");
        }
    }
}

#[test]
fn every_strategy_and_a_warm_start_count_failures() {
    let generator = |trial: &Trial| tempting(trial, 10.0, 0.1);
    let tuner = Tuner::new(populations(), subjects(3)).cutoff(1.0);
    for strategy in ["grid", "random-rs", "global-ga"] {
        let tuner = tuner.clone().strategy(strategy.parse().unwrap());
        let tuned = tuner.run(generator, Budget::evaluations(600)).unwrap();
        assert_eq!(choosing(&tuned, 200), 0, "{strategy}");
        let warm = Tuner::new(populations(), subjects(1)).warm_start(&tuned.runs);
        assert_eq!(choosing(&warm.run(generator, Budget::evaluations(0)).unwrap(), 200), 0);
    }
}

#[test]
fn a_default_that_often_fails_is_left_even_for_a_lower_score() {
    for lead in [0.0, 2.0] {
        let generator = |trial: &Trial| {
            if !trial.has("population", 50) {
                return Some(10.0);
            }
            (!is_among(trial, 45)).then_some(10.0 + lead)
        };
        let tuner = Tuner::new(populations(), subjects(4));
        let tuned = tuner.run(generator, Budget::evaluations(400)).unwrap();
        assert_eq!(choosing(&tuned, 50), 0, "{:?}", tuned.subjects);
        assert!(tuned.held_out.unwrap().gain > 0.0);
    }
}

#[test]
fn accidents_hide_no_small_gain_and_a_large_one_pays_for_rare_failures() {
    let flaky = |trial: &Trial| {
        let score = 100.0 + 5.0 * f64::from(trial.has("population", 200)) + noise(trial);
        (!is_among(trial, 5)).then_some(score)
    };
    let bold = |trial: &Trial| {
        if !trial.has("population", 200) {
            return Some(10.0 + noise(trial));
        }
        (!is_among(trial, 10)).then(|| 30.0 + noise(trial))
    };
    let (mut despite_accidents, mut despite_failures) = (0, 0);
    for seed in 0..10 {
        let tuner = Tuner::new(populations(), subjects(10)).seed(seed);
        despite_accidents += choosing(&tuner.run(flaky, Budget::evaluations(300)).unwrap(), 200);
        despite_failures += choosing(&tuner.run(bold, Budget::evaluations(300)).unwrap(), 200);
    }
    assert!(despite_accidents >= 75, "{despite_accidents} of 100");
    assert!(despite_failures >= 85, "{despite_failures} of 100");
}

#[test]
fn a_failed_check_counts_against_the_held_out_gain() {
    // Only the last tenth of the trials are checks.
    let generator = |trial: &Trial| {
        if !trial.has("population", 200) {
            return Some(10.0);
        }
        (trial.id < 36).then_some(12.0)
    };
    let tuned = Tuner::new(populations(), subjects(1)).run(generator, Budget::evaluations(40));
    let subject = tuned.unwrap().subjects.remove(0);
    assert_eq!(subject.held_out_gain, Some(-10.0));
    assert!(subject.reason.contains("it failed in 2 of"), "{}", subject.reason);
}

#[test]
fn a_replay_meets_the_failures_of_its_table() {
    let generator = |trial: &Trial| tempting(trial, 10.0 + number_of(trial) as f64, 0.0);
    let grid = Tuner::new(populations(), subjects(10)).strategy(Strategy::Grid);
    let runs = grid.run(generator, Budget::evaluations(2_000)).unwrap().runs;
    let replay = Replay::new(&runs).unwrap().splits(ranking::Splits::new(5));
    let score = replay.run(&[Strategy::Grid], &[20.0]).unwrap().scores.remove(0);
    assert!(score.mean < 0.0, "{score:?}");
}

#[test]
fn a_value_that_fails_is_avoided_among_many_parameters_and_only_where_it_fails() {
    let (mut everywhere, mut fragile, mut sturdy) = (0, 0, 0);
    for seed in 0..10 {
        let tuner = Tuner::new(Space::paper(), subjects(6)).seed(seed);
        let tuned = tuner.run(|trial| tempting(trial, 100.0, 3.0), Budget::evaluations(300));
        everywhere += choosing(&tuned.unwrap(), 200);

        let generator = |trial: &Trial| {
            let score = tempting(trial, 100.0, 3.0);
            if number_of(trial) == 0 { score } else { score.or(Some(120.0)) }
        };
        let tuner = Tuner::new(populations(), subjects(6)).seed(seed);
        let tuned = tuner.run(generator, Budget::evaluations(300)).unwrap();
        let on_first = usize::from(tuned.configurations[0]["population"] == 200.into());
        (fragile, sturdy) = (fragile + on_first, sturdy + choosing(&tuned, 200) - on_first);
    }
    assert!(everywhere <= 3 && fragile <= 1 && sturdy >= 45, "{everywhere}, {fragile}, {sturdy}");
}
