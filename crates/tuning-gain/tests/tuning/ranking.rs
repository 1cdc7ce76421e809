use rand::RngExt;
use tuning_gain::ranking::*;
use tuning_gain::*;

use crate::{assert_refused, folder_with, subjects};

/// The gain depends on `loops` and on the branches, and not on `a` or `b`.
fn classes() -> (Subjects, Vec<f64>) {
    let mut rng = Seed::default().rng();
    let mut classes = subjects(120);
    for name in ["a", "loops", "branches", "b"] {
        classes =
            classes.feature(name, (0..120).map(|_| f64::from(rng.random_range(1..100)))).unwrap();
    }
    let [loops, branches] = [1, 2].map(|at| classes.features().nth(at).unwrap().1.to_vec());
    (
        classes,
        loops
            .iter()
            .zip(branches)
            .map(|(&loops, branches)| if loops > 70.0 { branches * branches } else { 0.0 })
            .collect(),
    )
}

#[test]
fn tuning_gain_is_deviation_times_the_lead_of_the_best_over_the_median() {
    assert!(
        (tuning_gain(&[1.0, 2.0, 2.0, 10.0, 3.0]).unwrap() - 13.3f64.sqrt() * 8.0).abs() < 1e-12
    );
    assert_eq!(tuning_gain(&[5.0; 4]).unwrap(), 0.0);
    assert!(tuning_gain(&[5.0]).is_err());
}

#[test]
fn the_default_leaves_the_branch_count_only_where_features_help() {
    let (classes, gains) = classes();
    let scores = Splits::new(10).score(&Ranker::ALL, &classes, &gains).unwrap();
    let auc = |name: &str| scores.iter().find(|score| score.name == name).unwrap().auc_ratio;
    assert!(
        auc("auto") > auc("branches") + 0.05
            && auc("forest") > 0.98
            && auc("branches") > auc("random")
    );
    assert_eq!((auc("optimal"), scores[6].ncg, scores[6].splits), (1.0, 1.0, 10));
    assert!((0.2..0.4).contains(&scores[6].cutoff(1.0)));

    let squares = Vec::from_iter(
        classes.features().nth(2).unwrap().1.iter().map(|branches| branches * branches),
    );
    let model = GainModel::fit(Ranker::Auto, &classes, &squares, Seed::default()).unwrap();
    assert_eq!(model, GainModel::by_size(&classes).unwrap());
}

#[test]
fn elimination_keeps_the_features_that_matter() {
    let (classes, gains) = classes();
    for ranker in [Ranker::Forest, Ranker::Linear, Ranker::Corrected] {
        let mut kept =
            eliminate_features(ranker, &classes, &gains, 2, Seed::default(), &()).unwrap();
        kept.sort();
        assert_eq!(kept, ["branches", "loops"], "{ranker}");
    }
    let scores = Splits::new(3)
        .score_with_fewer_features(Ranker::Forest, &classes, &gains, &[1, 2])
        .unwrap();
    assert!(scores[1].auc_ratio > scores[0].auc_ratio);
}

#[test]
fn linear_regression_is_exact_on_a_plane_even_with_repeated_and_constant_features() {
    let (classes, _) = classes();
    let [a, b] = [0, 3].map(|at| classes.features().nth(at).unwrap().1.to_vec());
    let plane = Vec::from_iter(a.iter().zip(&b).map(|(a, b)| 300.0 + 2.0 * a - 3.0 * b));
    let classes = classes.feature("again", a).unwrap().feature("constant", [7.0; 120]).unwrap();
    let predicted = GainModel::fit(Ranker::Linear, &classes, &plane, Seed::default())
        .unwrap()
        .predict(&classes)
        .unwrap();
    assert!(predicted.iter().zip(plane).all(|(predicted, exact)| (predicted - exact).abs() < 1e-8));
}

#[test]
fn models_are_stored_whole_and_damage_is_refused() {
    let ((classes, gains), stored) = (classes(), include_str!("../data/model_format_1.json"));
    let folder = folder_with(&[
        ("old", stored),
        ("looping", &stored.replace("2.5,2]", "2.5,0]")),
        ("cut", &stored[..99]),
    ]);
    for ranker in Ranker::ALL {
        let model = GainModel::fit(ranker, &classes, &gains, Seed::default()).unwrap();
        model.save(folder.path().join("model")).unwrap();
        assert_eq!(GainModel::load(folder.path().join("model")).unwrap(), model);
    }
    let old = GainModel::load(folder.path().join("old")).unwrap();
    let two = subjects(2).feature("branches", [10.0, f64::NAN]).unwrap();
    assert_refused(old.predict(&two), "needs the feature `loops`");
    assert_eq!(old.predict(&two.feature("loops", [3.0, 2.0]).unwrap()).unwrap(), [400.0, 400.0]);
    assert_refused(GainModel::load(folder.path().join("looping")), "damaged");
    assert_refused(GainModel::load(folder.path().join("cut")), "not a whole");
}

#[test]
fn the_parameters_that_matter_least_are_dropped_first() {
    let space = Space::paper().freezing(&["selection"]).unwrap();
    let grid = Tuner::new(space, subjects(2)).strategy(Strategy::Grid);
    let score = |trial: &Trial| {
        trial.number("population")
            + 60.0 * trial.number("elitism")
            + 5.0 * trial.number("crossover_rate")
    };
    let runs = grid.run(score, Budget::evaluations(480)).unwrap().runs;
    assert_eq!(
        least_important_first(&runs, Seed::default()).unwrap()[2..],
        ["crossover_rate", "elitism", "population"]
    );
    let importances = parameter_importances(&runs, Seed::default()).unwrap();
    assert!(
        importances[1].1 > 0.9
            && (importances.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9
    );
}

#[test]
fn elimination_that_is_cancelled_drops_the_rest_at_once() {
    let (classes, gains) = classes();
    let (seed, late) = (Seed::default(), Deadline::new(&(), std::time::Duration::ZERO));
    let model = GainModel::fit(Ranker::Forest, &classes, &gains, seed).unwrap();
    let kept = eliminate_features(Ranker::Forest, &classes, &gains, 3, seed, &late).unwrap();
    assert!(kept.iter().eq(model.importances()[..3].iter().map(|it| it.0)));
}

#[test]
fn the_branch_count_is_found_however_it_is_spelled() {
    for name in ["Total Branches", "Branch-Goals", "feature_branches"] {
        let classes = subjects(2).feature(name, [1.0, 5.0]).unwrap();
        assert_eq!(GainModel::by_size(&classes).unwrap().order(&classes).unwrap(), [1, 0]);
    }
}
