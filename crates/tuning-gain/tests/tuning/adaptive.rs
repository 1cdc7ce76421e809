use tuning_gain::*;

use crate::{noise, number_of, populations, subjects};

const POPULATIONS: [f64; 5] = [4.0, 10.0, 50.0, 100.0, 200.0];

fn changed(tuned: &Tuned) -> usize {
    tuned.subjects.iter().filter(|subject| !subject.changes.is_empty()).count()
}

fn population(tuned: &Tuned, subject: usize) -> f64 {
    tuned.configurations[subject]["population"].as_f64().unwrap()
}

/// The first five subjects each like another population, by `lead`. The others do not care.
fn needles(trial: &Trial, lead: f64) -> f64 {
    100.0 + lead * f64::from(POPULATIONS.get(number_of(trial)) == Some(&trial.number("population")))
}

#[test]
fn without_noise_it_finds_each_needle_and_leaves_the_rest_alone() {
    for seed in 0..10 {
        let tuner = Tuner::new(populations(), subjects(12)).seed(seed);
        let tuned = tuner.run(|trial| needles(trial, 7.0), Budget::evaluations(100)).unwrap();
        assert_eq!((tuned.trials, tuned.stop), (100, StopReason::Evaluations));
        assert_eq!(
            Vec::from_iter((0..5).map(|subject| population(&tuned, subject))),
            POPULATIONS,
            "seed {seed}"
        );
        assert_eq!(changed(&tuned), 4);
        let held_out = tuned.held_out.unwrap();
        assert_eq!((held_out.gain, held_out.error), (7.0 * held_out.subjects as f64, 0.0));
    }
}

#[test]
fn with_noise_it_finds_most_needles_and_moves_few_others() {
    let (mut found, mut wrongly_changed) = (0, 0);
    for seed in 0..10 {
        let tuner = Tuner::new(populations(), subjects(12)).seed(seed);
        let tuned = tuner
            .run(|trial| needles(trial, 5.0) + noise(trial), Budget::evaluations(200))
            .unwrap();
        found +=
            (0..5).filter(|&subject| population(&tuned, subject) == POPULATIONS[subject]).count();
        wrongly_changed += (5..12).filter(|&subject| population(&tuned, subject) != 50.0).count();
    }
    assert!(found >= 48 && wrongly_changed <= 7, "{found} of 50, and {wrongly_changed} of 70");
}

#[test]
fn noise_alone_rarely_moves_a_default() {
    for (space, count, trials) in
        [(populations(), 3, 40), (populations(), 20, 300), (Space::paper(), 10, 200)]
    {
        let run = |seed| {
            Tuner::new(space.clone(), subjects(count))
                .seed(seed)
                .run(noise, Budget::evaluations(trials))
        };
        let moved: usize = (0..12).map(|seed| changed(&run(seed).unwrap())).sum();
        assert!(moved * 10 <= 12 * count, "{moved} of {}", 12 * count);
    }
}

#[test]
fn what_subjects_share_reaches_those_without_a_trial() {
    let generator = |trial: &Trial| 2.0 * trial.number("population").ln() + noise(trial);
    let tuned =
        Tuner::new(populations(), subjects(100)).run(generator, Budget::evaluations(80)).unwrap();
    assert!(tuned.subjects.iter().filter(|subject| subject.trials == 0).count() >= 50);
    assert!((0..100).filter(|&subject| population(&tuned, subject) >= 100.0).count() >= 95);

    let newcomers = Tuner::new(populations(), Subjects::new(["new"]).unwrap());
    let warm =
        newcomers.clone().warm_start(&tuned.runs).run(generator, Budget::evaluations(0)).unwrap();
    assert!(population(&warm, 0) >= 100.0);
    assert_eq!(changed(&newcomers.run(generator, Budget::evaluations(0)).unwrap()), 0);
}

#[test]
fn a_misleading_warm_start_is_overruled() {
    let tuner = Tuner::new(populations(), subjects(10));
    let slope = |sign: f64| {
        move |trial: &Trial| sign * 3.0 * trial.number("population").ln() + noise(trial)
    };
    let earlier = tuner.run(slope(1.0), Budget::evaluations(200)).unwrap();
    let tuned = tuner.warm_start(&earlier.runs).run(slope(-1.0), Budget::evaluations(150)).unwrap();
    assert!(
        (0..10).all(|subject| population(&tuned, subject) <= 10.0),
        "{:?}",
        tuned.configurations
    );
}

#[test]
fn ranges_and_conditions_are_searched() {
    let space = Space::new([
        Parameter::real("rate", 0.001..=1.0, 0.5).log(),
        Parameter::values("selection", ["rank", "roulette", "tournament"], "rank"),
        Parameter::integer("size", 1..=100, 5).when("selection", ["tournament"]),
    ]);
    let quality = |rate: f64, is_tournament: bool, size: f64| {
        -(rate.log10() + 2.0).powi(2)
            + if is_tournament { 2.0 - ((size - 70.0) / 40.0).powi(2) } else { 0.0 }
    };
    let generator = |trial: &Trial| {
        assert!(trial.has("selection", "tournament") || trial.has("size", 5));
        quality(trial.number("rate"), trial.has("selection", "tournament"), trial.number("size"))
            + 0.1 * noise(trial)
    };
    let tuned =
        Tuner::new(space.unwrap(), subjects(2)).run(generator, Budget::evaluations(120)).unwrap();
    assert_eq!(tuned.failures, 0);
    for values in tuned.configurations.values() {
        let number = |name: &str| values[name].as_f64().unwrap();
        assert!(
            quality(number("rate"), values["selection"] == "tournament".into(), number("size"))
                > 1.8,
            "{values:?}"
        );
    }
}

#[test]
fn a_crash_is_no_score_of_zero_and_is_avoided() {
    let generator = |trial: &Trial| match trial.number("population") {
        200.0 => Err("out of memory"),
        4.0 => Ok(f64::NAN),
        population => Ok(-1000.0 + population + noise(trial)),
    };
    let tuned =
        Tuner::new(populations(), subjects(4)).run(generator, Budget::evaluations(100)).unwrap();
    assert!((0..4).all(|subject| population(&tuned, subject) == 100.0));
    assert!((2..=14).contains(&tuned.failures), "{}", tuned.failures);
}

#[test]
fn a_subject_that_always_fails_takes_little_and_a_failing_default_is_left() {
    let generator = |trial: &Trial| match number_of(trial) {
        0 => None,
        1 => Some(1.0).filter(|_| !trial.has("population", 50)),
        _ => Some(noise(trial)),
    };
    let tuned =
        Tuner::new(populations(), subjects(4)).run(generator, Budget::evaluations(120)).unwrap();
    assert!(
        tuned.subjects[0].trials <= 12 && tuned.subjects[0].best_score.is_none(),
        "{:?}",
        tuned.subjects[0]
    );
    assert_eq!(population(&tuned, 0), 50.0);
    assert_ne!(population(&tuned, 1), 50.0, "{:?}", tuned.subjects[1]);
}

#[test]
fn a_default_that_fails_everywhere_is_not_raced_and_kept_by_no_subject() {
    let generator = |trial: &Trial| {
        let score = -((number_of(trial) + 1) as f64) * (trial.number("population") - 10.0).abs();
        Some(score).filter(|_| !trial.has("population", 50))
    };
    let sized = subjects(6).feature("branches", (1..=6).map(|size| f64::from(100 * size)));
    let tuner = Tuner::new(populations(), sized.unwrap()).check_share(0.0);
    let tuned = tuner.run(generator, Budget::evaluations(100)).unwrap();
    // It takes three failures to be sure, and a round is planned before they are known.
    assert!(tuned.failures <= 6 * 5, "{}", tuned.failures);
    assert!((0..6).all(|subject| population(&tuned, subject) != 50.0), "{:?}", tuned.subjects);
}

#[test]
fn longer_runs_go_to_large_subjects_and_only_if_they_help() {
    let lengths = Parameter::values("seconds", [60, 180, 300], 60).run_length();
    let space = Space::new([populations().parameters()[0].clone(), lengths]).unwrap();
    let sized = subjects(40)
        .feature("branches", (0..40).map(|number| if number < 10 { 1000.0 } else { 10.0 }));
    let tuner = Tuner::new(space, sized.unwrap());
    let longer = |tuned: &Tuned| {
        Vec::from_iter((0..40).filter(|&s| tuned.subjects[s].changes.contains_key("seconds")))
    };

    let helps = |trial: &Trial| {
        (if number_of(trial) < 10 { 100.0 } else { 1.0 }) * (2.0 * trial.cost.ln() + noise(trial))
    };
    let tuned = tuner.run(helps, Budget::evaluations(100)).unwrap();
    assert!((99.0..=100.0).contains(&tuned.spent) && tuned.trials < 100);
    let (large, small): (Vec<_>, Vec<_>) = longer(&tuned).into_iter().partition(|&s| s < 10);
    assert!(large.len() >= 9 && small.len() < 10, "{large:?}, {small:?}");

    let tuned = tuner.run(|trial| trial.number("population"), Budget::evaluations(300)).unwrap();
    assert_eq!(longer(&tuned), [0usize; 0]);
}

/// This would take minutes if each subject without runs were worked out by itself.
#[test]
fn a_round_among_many_subjects_in_a_large_space_is_planned() {
    let space = Space::new((0..64).map(|at| Parameter::real(format!("p{at}"), 0.0..=1.0, 0.5)));
    let tuner = Tuner::new(space.unwrap(), subjects(20_000));
    assert_eq!(tuner.run(noise, Budget::evaluations(4)).unwrap().trials, 4);
}

#[test]
fn the_scale_of_the_scores_changes_nothing() {
    let run = |scale: f64| {
        let generator = |trial: &Trial| scale * (needles(trial, 5.0) + noise(trial));
        Tuner::new(populations(), subjects(6))
            .run(generator, Budget::evaluations(80))
            .unwrap()
            .configurations
    };
    assert_eq!(run(2f64.powi(-100)), run(1.0));
    assert_eq!(run(2f64.powi(100)), run(1.0));
}
