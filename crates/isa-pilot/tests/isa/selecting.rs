//! The whole analysis, and what its selectors claim.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use isa_pilot::ndarray::Axis;
use isa_pilot::{
    Analyzer, Budget, Classifier, Columns, Dataset, Goal, Observer, Progress, Settings, StopReason,
    analyze,
};
use itertools::Itertools;

use crate::made_up::{assert_close, dataset, named, rival_data, rivals, uniform};

#[test]
fn the_claimed_gain_comes_true_on_new_instances() {
    for (goal, classifier) in
        [(Goal::maximize(), Classifier::Neighbours), (Goal::minimize(), Classifier::Svm)]
    {
        let mut settings = Settings::new(goal);
        settings.pythia.classifier = classifier;
        let analysis = analyze(&rival_data(400, 1), settings).unwrap();
        let claimed = analysis.validation.as_ref().unwrap();
        assert!(claimed.selector.gap_closed > 0.8 && claimed.space.gap_closed > 0.5, "{claimed:?}");
        assert_eq!(
            (claimed.held_out, claimed.oracle.gap_closed, claimed.single_best.gap_closed),
            (400, 1.0, 0.0)
        );

        let (features, results) = rivals(2_000, 2);
        let placements = analysis.model.place(&named("f", features)).unwrap();
        let got = placements
            .iter()
            .enumerate()
            .map(|(row, it)| results[[row, it.recommended[1..].parse().unwrap()]]);
        assert_close([&(got.sum::<f64>() / 2_000.0)], [&claimed.selector.mean], 0.04);
    }
}

#[test]
fn noise_is_not_sold_as_a_gain() {
    let gains = (0..6).map(|seed| {
        // Among so many features some fit by chance, which would show if the folds shared them.
        let mut settings = Settings::new(Goal::maximize());
        settings.sifting.as_mut().unwrap().clusters = 30;
        let analysis =
            analyze(&dataset(uniform(100, 200, seed), uniform(100, 2, seed + 50)), settings)
                .unwrap();
        let scores = analysis.validation.unwrap();
        assert!(scores.favours_forests() || !analysis.model.selector().switches());
        [scores.forest.gap_closed / 6.0, scores.space.gap_closed / 6.0]
    });
    let means = gains.reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).unwrap();
    assert_close(&means, &[0.0, 0.0], 0.15);
}

#[test]
fn the_selector_may_lose_and_then_is_not_followed() {
    let (mut losses, mut followed) = (0, 0);
    for seed in 0..40 {
        let noise = dataset(uniform(40, 3, seed), uniform(40, 3, seed + 50));
        let summary = analyze(&noise, Goal::maximize()).unwrap().summary();
        let scores = summary.validation.unwrap();
        assert_eq!(scores.favours_forests(), summary.switches);
        assert!(!summary.switches || scores.selector.mean > summary.techniques[0].mean);
        losses += usize::from(scores.selector.mean < scores.single_best.mean);
        followed += usize::from(summary.switches);
    }
    assert!(losses >= 4 && followed <= 1, "{losses} losses, {followed} followed");
}

#[test]
fn the_order_of_techniques_and_the_number_of_threads_change_nothing() {
    let (features, results) = rivals(200, 3);
    let tied = results.mapv(|result| (result * 3.0).round());
    let summary = |order: [usize; 3], threads| {
        let results =
            Columns::new(order.map(|at| format!("t{at}")), tied.select(Axis(1), &order)).unwrap();
        let data =
            Dataset::new((0..200).map(|it| it.to_string()), named("f", features.clone()), results)
                .unwrap();
        Analyzer::new(Goal::maximize()).threads(threads).run(&data).unwrap().summary()
    };
    let (first, shuffled) = (summary([0, 1, 2], 1), summary([2, 0, 1], 1));
    assert_eq!(first, summary([0, 1, 2], 3));
    assert!(first.ties > 30);
    assert_eq!(first.validation, shuffled.validation);
    for (a, b) in first.techniques.iter().zip(&shuffled.techniques) {
        assert_eq!((&a.name, a.best), (&b.name, b.best));
        assert_close(
            [&a.best_footprint.area, &a.good_footprint.area],
            [&b.best_footprint.area, &b.good_footprint.area],
            1e-6,
        );
    }
}

#[test]
fn the_model_places_its_own_instances_where_they_were() {
    for dimensions in [2, 3] {
        let (data, mut settings) = (rival_data(150, 4), Settings::new(Goal::maximize()));
        (settings.pilot.dimensions, settings.sifting) = (dimensions, None);
        let analysis = analyze(&data, settings).unwrap();
        let placements = analysis
            .model
            .place(&data.features().only(&["F3", "f2", "f1", "f0"]).unwrap())
            .unwrap();
        assert_eq!(analysis.coordinates.ncols(), dimensions);
        assert_close(placements.iter().flat_map(|it| &it.coordinates), &analysis.coordinates, 0.0);
        let inside = placements.iter().filter(|it| it.footprints.contains(&"t0".into())).count();
        assert_eq!(inside, analysis.model.footprints().good[0].instances);
        assert!(inside > 20 && placements.iter().all(|it| it.out_of_range.is_empty()));
    }
}

/// Cancels once this many fits are done.
struct After(u64, AtomicU64);

impl Observer for After {
    fn progress(&self, progress: &Progress<'_>) {
        self.1.store(progress.done, Ordering::Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.1.load(Ordering::Relaxed) >= self.0
    }
}

#[test]
fn a_stopped_analysis_keeps_its_model_and_its_whole_folds() {
    let (data, mut settings) = (rival_data(100, 5), Settings::new(Goal::maximize()));
    settings.pythia.classifier = Classifier::Svm;
    settings.sifting = Some(changed!(isa_pilot::Sifting::default(), clusters: 2));
    let held_out = (0..4).map(|fits| {
        let analysis = Analyzer::new(settings).observer(&After(fits, 0.into())).run(&data).unwrap();
        assert_eq!((analysis.stop, analysis.recommended.len()), (StopReason::Cancelled, 100));
        analysis.validation.map(|it| it.held_out)
    });
    assert_eq!(held_out.collect_vec(), [None, None, Some(20), Some(40)]);
    let late = Analyzer::new(settings).budget(Budget::time(Duration::ZERO)).run(&data).unwrap();
    assert_eq!(late.stop, StopReason::Time);

    let on = |threads| Analyzer::new(settings).seed(3).threads(threads).run(&data).unwrap();
    let (alone, together) = (on(1), on(3));
    assert_eq!((alone.stop, alone.model), (StopReason::Converged, together.model));
    let refusal = Analyzer::new(settings).budget(Budget::evaluations(9)).run(&data).unwrap_err();
    assert!(refusal.to_string().contains("a time alone"), "{refusal}");
}
