//! Copies of an instance must not make noise look like a gain.

use isa_pilot::ndarray::{Array2, Axis, s};
use isa_pilot::{Classifier, Dataset, Goal, Seed, Selector, Settings, analyze};
use itertools::Itertools;

use crate::made_up::{dataset, named, rivals, uniform};

/// Each row five times, every value moved by up to `jitter`.
fn copied(matrix: &Array2<f64>, jitter: f64) -> Array2<f64> {
    let rows = (0..matrix.nrows()).cycle().take(5 * matrix.nrows()).collect_vec();
    matrix.select(Axis(0), &rows) + uniform(rows.len(), matrix.ncols(), 99) * jitter
}

#[test]
fn copies_of_noise_show_no_gain() {
    let (features, results) = (uniform(60, 14, 1), uniform(60, 3, 2));
    let mut numbered = copied(&features, 0.0);
    numbered.column_mut(0).assign(&uniform(300, 1, 3).column(0));
    let mut measured_anew = copied(&features, 0.0);
    measured_anew.slice_mut(s![.., ..8]).assign(&uniform(300, 8, 4));
    let kinds = [
        (measured_anew, 0.0, Classifier::Neighbours),
        (copied(&features, 0.5), 0.0, Classifier::Neighbours),
        (copied(&features, 0.0), 0.0, Classifier::Neighbours),
        (copied(&features, 0.0), 0.1, Classifier::Svm),
        (copied(&features, 0.05), 0.1, Classifier::Neighbours),
        (numbered, 0.0, Classifier::Neighbours),
    ];
    for (features, noise, classifier) in kinds {
        let mut settings = Settings::new(Goal::maximize());
        settings.pythia.classifier = classifier;
        let data = dataset(features, copied(&results, noise));
        let summary = analyze(&data, settings).unwrap().summary();
        assert!(summary.notes[0].contains("or nearly: 240"), "{:?}", summary.notes);
        assert!(!summary.switches && summary.techniques.iter().all(|own| own.accuracy < 0.85));
        let scores = summary.validation.unwrap();
        assert!(scores.selector.gap_closed < 0.3 && scores.space.gap_closed < 0.3, "{scores:?}");
    }
}

#[test]
fn a_selector_alone_is_not_fooled_out_of_the_bag() {
    let fooled = (0..10).filter(|&seed| {
        let features = copied(&uniform(60, 4, seed), 0.01);
        let results = named("t", copied(&uniform(60, 2, seed + 50), 0.0));
        Selector::fit(features.view(), &results, &Goal::maximize(), Seed::new(0))
            .unwrap()
            .switches()
    });
    assert!(fooled.count() <= 4);
}

#[test]
fn a_real_gain_is_still_found_and_copies_do_not_make_it_surer() {
    let (features, results) = rivals(100, 1);
    let [once, five_times] = [
        dataset(features.clone(), results.clone()),
        dataset(copied(&features, 0.0), copied(&results, 0.0)),
    ]
    .map(|data| analyze(&data, Goal::maximize()).unwrap().validation.unwrap().selector);
    assert!(once.gap_closed > 0.7 && (once.gap_closed - five_times.gap_closed).abs() < 0.05);
    assert!(five_times.gap_closed_error > 0.8 * once.gap_closed_error);
}

#[test]
fn instances_that_share_a_flag_are_no_copies() {
    let flag = uniform(100, 1, 1).mapv(f64::round);
    let results = Array2::from_shape_fn((100, 2), |(row, own)| (flag[[row, 0]] - own as f64).abs());
    let results = results + uniform(100, 2, 2) * 0.1;
    let found = analyze(&dataset(flag.clone(), results.clone()), Goal::maximize()).unwrap();
    assert!(found.validation.unwrap().selector.gap_closed > 0.9);

    // Under two names they are two instances, and one says nothing of the other.
    let names = flag.iter().map(f64::to_string).collect_vec();
    let data = Dataset::new(names, named("f", flag), named("t", results)).unwrap();
    let scores = analyze(&data, Goal::maximize()).unwrap().validation.unwrap();
    assert!(scores.held_out == 100 && !scores.favours_forests());
}
