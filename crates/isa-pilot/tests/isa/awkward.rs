//! Data that is easy to stumble on.

use isa_pilot::ndarray::{Array2, Axis, s};
use isa_pilot::{
    Analysis, Classifier, Columns, Dataset, Goal, Seed, Settings, Sifting, TraceMethod, analyze,
};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::made_up::{dataset, rivals, uniform};

/// Sees that no figure is NaN or infinite, which JSON would show as `null`.
fn checked(settings: &Settings, data: &Dataset) -> isa_pilot::Result<Analysis> {
    let analysis = analyze(data, *settings)?;
    let figures = serde_json::to_string(&(analysis.summary(), &analysis.coordinates)).unwrap();
    assert!(!figures.contains("null"), "{figures}");
    let stored = serde_json::to_string(&analysis.model).unwrap();
    assert_eq!(serde_json::from_str::<isa_pilot::Model>(&stored).unwrap(), analysis.model);
    assert!(!analysis.report().to_html().contains("NaN"));
    Ok(analysis)
}

fn changed(change: impl Fn(&mut Array2<f64>, &mut Array2<f64>)) -> isa_pilot::Result<Analysis> {
    let (mut features, mut results) = rivals(60, 1);
    change(&mut features, &mut results);
    let (data, mut settings) = (dataset(features, results), Settings::new(Goal::maximize()));
    (settings.pythia.classifier, settings.trace.method) = (Classifier::Svm, TraceMethod::Shrinking);
    checked(&settings, &data)?;
    checked(&Settings::new(Goal::maximize()), &data)
}

#[test]
fn useless_features_are_named_and_left_out() {
    let analysis = changed(|features, _| {
        features.column_mut(2).fill(7.0);
        features.slice_mut(s![..20, 3]).fill(f64::NAN);
        features[[5, 1]] = f64::NAN;
    });
    let analysis = analysis.unwrap();
    assert_eq!(analysis.model.features(), ["f0", "f1"]);
    let notes = [
        "Left out, with too many values missing: `f3`.",
        "Left out, as the same for every instance: `f2`.",
        "Gaps are filled with the median: `f1`.",
    ];
    assert_eq!(analysis.data.notes()[..3], notes);
    let error = changed(|features, _| features.fill(1.0)).unwrap_err().to_string();
    assert!(error.contains("no feature is left") && error.contains("`f3`"), "{error}");
}

#[test]
fn a_rare_binary_feature_is_not_flattened() {
    let analysis = changed(|features, results| {
        features.column_mut(3).fill(0.0);
        features.slice_mut(s![..4, 3]).fill(1.0);
        results.slice_mut(s![..4, 2]).fill(9.0);
    });
    let model = analysis.unwrap().model;
    assert!(model.selected_features().any(|name| name == "f3"));
    assert!(model.scaler().columns[3].apply(1.0) > 3.0);
}

#[test]
fn missing_results_name_their_technique() {
    let analysis = changed(|_, results| results[[7, 1]] = f64::NAN).unwrap();
    assert_eq!(analysis.data.instances().len(), 59);
    assert!(analysis.data.notes()[0].contains("such as `i7`, as they have no result for `t1`"));
    let error = changed(|_, results| results.slice_mut(s![..30, 2]).fill(f64::NAN)).unwrap_err();
    assert!(error.to_string().starts_with("column `t2`: 30 of 60 results are missing"), "{error}");
}

#[test]
fn a_technique_may_be_good_always_never_or_twice() {
    let analysis = changed(|_, results| {
        results.column_mut(0).fill(100.0);
        results.slice_mut(s![..2, 1]).fill(101.0);
    });
    let summary = analysis.unwrap().summary();
    let figures: Vec<_> = summary
        .techniques
        .iter()
        .map(|it| (it.good, it.good_footprint.area > 0.25, it.recall))
        .collect();
    assert_eq!(figures, [(1.0, true, 1.0), (2.0 / 60.0, false, 0.0), (0.0, false, 0.0)]);
    assert_eq!(summary.best_on_average, "t0");
}

#[test]
fn points_may_repeat_or_lie_on_a_line() {
    let repeated = changed(|features, _| features.mapv_inplace(f64::round)).unwrap();
    assert!(repeated.model.footprints().hull.area() > 1.0);
    let on_a_line = changed(|features, _| *features = features.select(Axis(1), &[0; 4]));
    let on_a_line = on_a_line.unwrap();
    assert!(on_a_line.model.footprints().good.iter().all(|it| it.area == 0.0));
    assert!(
        on_a_line.adequacy.gaps.is_empty()
            && on_a_line.data.notes().concat().contains("on one line")
    );
    assert!(on_a_line.validation.unwrap().selector.gap_closed > 0.3);
}

#[test]
fn costs_may_be_zero_or_negative() {
    let (features, results) = rivals(80, 2);
    for results in [-&results, results.mapv(|cost| (cost - 1.2).max(0.0)), &results - 1.2] {
        let analysis =
            checked(&Settings::new(Goal::minimize()), &dataset(features.clone(), results)).unwrap();
        assert!(
            analysis
                .outcomes
                .best
                .iter()
                .enumerate()
                .all(|(row, &best)| analysis.outcomes.good[[row, best]])
        );
        assert!(analysis.validation.unwrap().selector.gap_closed > 0.3);
    }
}

#[test]
fn there_may_be_more_features_than_instances() {
    let (data, mut settings) =
        (dataset(uniform(8, 40, 3), uniform(8, 2, 4)), Settings::new(Goal::maximize()));
    assert!(checked(&settings, &data).unwrap().scaled_features.ncols() <= 10);
    settings.sifting = None;
    assert_eq!(checked(&settings, &data).unwrap().scaled_features.dim(), (8, 40));
    let error =
        analyze(&dataset(uniform(3, 4, 3), uniform(3, 2, 4)), Goal::maximize()).unwrap_err();
    assert_eq!(error.to_string(), "an analysis needs 6 instances, not 3.");
}

#[test]
fn a_new_instance_may_lie_beyond_all_others() {
    let model = changed(|_, _| ()).unwrap().model;
    let features =
        [("f0", [1e90, 0.5]), ("f1", [-1e90, 0.5]), ("f2", [0.5, f64::NAN]), ("f3", [0.5, 0.5])];
    let placed = model.place(&Columns::from_named(features).unwrap()).unwrap();
    assert_eq!(
        (&placed[0].out_of_range, &placed[1].missing),
        (&vec!["f0".into(), "f1".into()], &vec!["f2".into()])
    );
    assert!(
        placed[0].coordinates.iter().all(|it| it.abs() < 100.0) && placed[0].footprints.is_empty()
    );
    assert_eq!(placed[0].recommended, "t0");
    let error = model.place(&Columns::from_named(features[..3].to_vec()).unwrap()).unwrap_err();
    assert!(error.to_string().starts_with("column `f3`: it is needed"), "{error}");
}

#[test]
fn any_small_table_gives_figures_or_an_error() {
    const VALUES: [f64; 12] =
        [0.0, 1.0, -0.0, -1.0, 2.0, 1e-300, 1e100, -1e100, 1e-17, 0.95, 1e15, f64::NAN];
    let mut analyzed = 0;
    for seed in 0..400 {
        let mut rng = Seed::new(seed).rng();
        let (rows, features, techniques) =
            (rng.random_range(6..30), rng.random_range(1..7), rng.random_range(1..4));
        let mut matrix = |columns| {
            let pool = &VALUES[..rng.random_range(2..=VALUES.len())];
            Array2::from_shape_simple_fn((rows, columns), || *pool.choose(&mut rng).unwrap())
        };
        let data = dataset(matrix(features), matrix(techniques));
        let mut settings = Settings::new(
            [Goal::maximize(), Goal::minimize(), Goal::minimize().reaching(0.5)][seed as usize % 3],
        );
        settings.sifting = rng
            .random_bool(0.5)
            .then_some(changed!(Sifting::default(), clusters: 2, trees: 5, restarts: 3));
        settings.pythia.classifier =
            *[Classifier::Neighbours, Classifier::Svm].choose(&mut rng).unwrap();
        settings.trace.method =
            *[TraceMethod::Clusters, TraceMethod::Shrinking].choose(&mut rng).unwrap();
        (settings.pilot.dimensions, settings.pilot.analytic) =
            (rng.random_range(2..4), rng.random_bool(0.2));
        (settings.scaling.normalize, settings.trace.predicted) =
            (rng.random_bool(0.8), rng.random_bool(0.3));
        (settings.folds, settings.pythia.candidates) = (2, 3);
        analyzed += usize::from(
            checked(&settings, &data).inspect_err(|error| println!("{seed}: {error}")).is_ok(),
        );
    }
    assert!(analyzed > 350, "{analyzed}");
}

#[test]
fn each_stage_alone_takes_tiny_and_flat_matrices() {
    use isa_pilot::{Cloister, Pilot, Pythia, Region, Scaling, Selector, Trace};

    for seed in (0..300).map(Seed::new) {
        let mut rng = seed.rng();
        let (rows, columns) = (rng.random_range(1..5), rng.random_range(1..5));
        let pool = &[1.0, 0.0, -3.0, 1e-200, 1e30][..rng.random_range(1..6)];
        let [features, results, places] = [columns, 2, 2 + columns % 2].map(|columns| {
            Array2::from_shape_simple_fn((rows, columns), || *pool.choose(&mut rng).unwrap())
        });
        let (results, goal) = (crate::made_up::named("t", results), Goal::minimize());
        let outcomes = goal.judge(&results, seed).unwrap();
        let scores = Scaling::default().scores(outcomes.scores.view()).unwrap();
        let scaler = Scaling::default().fit(features.view()).unwrap();
        let scaled = scaler.apply(features.view()).unwrap();
        let p_value = [0.0, 0.05, 1.0][rng.random_range(0..3)];
        let sifting =
            changed!(Sifting::default(), clusters: 2, restarts: 2, trees: 3, p_value: p_value);
        let good = outcomes.good.view();
        let selection = sifting.select(scaled.view(), scores.view(), good, seed, &()).unwrap();
        assert!(!selection.features.is_empty());
        let pilot = changed!(Pilot::default(), dimensions: places.ncols());
        let projection = pilot.fit(scaled.view(), scores.view(), &outcomes.easy, seed).unwrap();
        let cloister = changed!(Cloister::default(), p_value: p_value);
        let boundary = cloister.fit(scaled.view(), projection.matrix.view()).unwrap();
        assert!(boundary.pruned.area() <= boundary.whole.area() + 1e-9);
        for classifier in [Classifier::Neighbours, Classifier::Svm] {
            let pythia = changed!(Pythia::default(), classifier: classifier, candidates: 2);
            let predictor = pythia.fit(places.view(), &outcomes, seed, &()).unwrap();
            assert_eq!(predictor.predict(places.view()).unwrap().dim(), (rows, 2));
        }
        assert!(Trace::default().fit(places.view(), &outcomes, None).unwrap().hard.area <= 1.0);
        let selector = Selector::fit(features.view(), &results, &goal, seed).unwrap();
        assert_eq!(selector.choose(features.view()).unwrap().len(), rows);
    }
    assert!(Region::hull(&[[0.0, f64::NAN], [1.0, 0.0], [0.0, 1.0]]).is_err());
    assert_eq!(Region::hull(&[]).unwrap().holds(&[[0.0; 2]]).unwrap(), [false]);
}
