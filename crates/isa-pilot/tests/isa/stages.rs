//! Each stage alone, against brute force or an outside reference.

use isa_pilot::ndarray::{Array2, ArrayView2, Axis, array, concatenate, s};
use isa_pilot::{Distance, Goal, Parameters, Pilot, Pythia, Scaling, Seed, Sifting, Svm, Ties};
use itertools::Itertools;

use crate::made_up::{assert_close, named, rivals, uniform};

const SEED: Seed = Seed::new(0);

#[test]
fn good_and_best_follow_the_goal() {
    let results =
        named("t", array![[1.0, 0.95, 0.9], [0.0, 0.0, 0.0], [-2.0, -2.05, -1.0], [0.5, 3.0, 3.0]]);
    let higher = Goal::maximize().judge(&results, SEED).unwrap();
    assert_eq!(higher.good.mapv(u8::from), array![[1, 1, 0], [1, 1, 1], [0, 0, 1], [0, 1, 1]]);
    assert_eq!((higher.ranking, higher.best), (vec![2, 1, 0], vec![0, 2, 2, 2]));
    assert_eq!(
        (higher.tied, higher.easy),
        (vec![false, true, false, true], vec![true, true, false, true])
    );

    let lower = Goal::minimize().judge(&results, SEED).unwrap();
    assert_eq!(lower.good.mapv(u8::from), array![[0, 0, 1], [1, 1, 1], [1, 1, 0], [1, 0, 0]]);
    let absolute = Goal::minimize().reaching(0.9).judge(&results, SEED).unwrap();
    assert_eq!(absolute.good.mapv(u8::from), array![[0, 0, 1], [1, 1, 1], [1, 1, 1], [1, 0, 0]]);

    let even = named("t", Array2::ones((300, 3)));
    let drawn = changed!(Goal::maximize(), ties: Ties::Random).judge(&even, SEED).unwrap();
    assert!(drawn.best.iter().counts().values().all(|count| (70..130).contains(count)));
}

#[test]
fn the_power_has_the_highest_likelihood_and_can_be_undone() {
    let features = uniform(200, 4, 1) * array![1.0, 3.0, 8.0, 0.01];
    let features = Array2::from_shape_fn((200, 4), |(row, at)| {
        [features[[row, at]].exp(), features[[row, at]].sqrt()][at % 2]
    });
    let scaler = changed!(Scaling::default(), clip: None).fit(features.view()).unwrap();
    for (column, scale) in features.columns().into_iter().zip(&scaler.columns) {
        let shifted = &column - scale.seen[0] + 1.0;
        let likelihood = |lambda: f64| {
            let variance = shifted.mapv(|x| (x.powf(lambda) - 1.0) / lambda).var(0.0);
            -100.0 * variance.ln() + (lambda - 1.0) * shifted.mapv(f64::ln).sum()
        };
        let best = likelihood(scale.lambda().unwrap());
        assert!((-300..300).all(|step| likelihood(f64::from(step) / 10.0 + 0.003) <= best + 1e-6));
        assert_close(&column.mapv(|x| scale.invert(scale.apply(x))), column, 1e-6);
    }
    let scaled = scaler.apply(features.view()).unwrap();
    assert_close(&scaled.mean_axis(Axis(0)).unwrap(), &[0.0; 4], 1e-9);
    assert_close(&scaled.std_axis(Axis(0), 1.0), &[1.0; 4], 1e-9);
}

#[test]
fn sifting_takes_the_cleanest_of_each_group_and_no_noise() {
    let (own, results) = rivals(500, 2);
    let blurred = |amount: f64, seed| &own.slice(s![.., ..2]) + uniform(500, 2, seed) * amount;
    let features = concatenate![Axis(1), blurred(0.9, 3), own, blurred(0.7, 4)];
    let outcomes = Goal::maximize().judge(&named("t", results), SEED).unwrap();
    for (spearman, combinations) in [(false, 100), (true, 7)] {
        let sifting = changed!(Sifting::default(), clusters: 2, least_correlation: 0.25, spearman: spearman, combinations: combinations);
        let chosen = sifting
            .select(features.view(), outcomes.scores.view(), outcomes.good.view(), SEED, &())
            .unwrap();
        assert_eq!(chosen.features, [2, 3]);
        let clusters = chosen.clusters.iter().map(|it| it.iter().copied().sorted().collect_vec());
        assert_eq!(clusters.sorted().collect_vec(), [[0, 2, 6], [1, 3, 7]]);
        assert!(chosen.error.unwrap() < 0.1);
    }
}

fn preservation(features: &Array2<f64>, coordinates: &Array2<f64>) -> f64 {
    let centred_distances = |of: &Array2<f64>| {
        let pairs = (0..of.nrows()).tuple_combinations();
        let all: isa_pilot::ndarray::Array1<f64> =
            pairs.map(|(a, b)| (&of.row(a) - &of.row(b)).pow2().sum().sqrt()).collect();
        &all - all.mean().unwrap()
    };
    let (a, b) = (centred_distances(features), centred_distances(coordinates));
    a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt()
}

/// The error that alternating gradient steps reach from a random start.
fn error_by_descent(features: &Array2<f64>, targets: &Array2<f64>, dimensions: usize) -> f64 {
    let (gram, cross) = (features.t().dot(features), features.t().dot(targets));
    let (mut a, mut b) = (
        uniform(features.ncols(), dimensions, 7) - 0.5,
        uniform(dimensions, targets.ncols(), 8) - 0.5,
    );
    for _ in 0..4_000 {
        let slope = (gram.dot(&a).dot(&b) - &cross) * (0.02 / features.nrows() as f64);
        (a, b) = (&a - &slope.dot(&b.t()), &b - &a.t().dot(&slope));
    }
    (features.dot(&a).dot(&b) - targets).pow2().sum()
}

#[test]
fn pilot_is_optimal_in_error_and_then_in_preservation() {
    for (dimensions, rows, weight) in [(2, 60, 1.0), (3, 61, 1.0), (2, 300, 2.5)] {
        let (features, results) = rivals(rows, 5);
        let mixed = features.dot(&(uniform(4, 5, 6) - 0.3)) + uniform(rows, 5, 9) * 0.2;
        let scaled = |raw: &Array2<f64>| Scaling::default().scores(raw.view()).unwrap();
        let (features, scores) = (scaled(&mixed), scaled(&results));
        let easy = results.column(0).iter().map(|&it| it > 1.6).collect_vec();
        let pilot = changed!(Pilot::default(), dimensions: dimensions, weight: weight);
        let fitted = pilot.fit(features.view(), scores.view(), &easy, SEED).unwrap();
        let coordinates = fitted.apply(features.view()).unwrap();

        let mut misses = coordinates.dot(&fitted.trends) - concatenate![Axis(1), features, scores];
        misses.slice_mut(s![.., 5..]).mapv_inplace(|miss| miss * weight.sqrt());
        assert_close([&misses.pow2().sum()], [&fitted.error], 1e-6);
        let descended = error_by_descent(
            &features,
            &concatenate![Axis(1), features, &scores * weight.sqrt()],
            dimensions,
        );
        assert!(
            fitted.error <= descended + 1e-6 && descended < fitted.error * 1.02,
            "{descended} {}",
            fitted.error
        );

        assert_close([&preservation(&features, &coordinates)], [&fitted.preservation], 1e-9);
        for seed in 0..10 {
            let change = Array2::<f64>::eye(dimensions)
                + (uniform(dimensions, dimensions, seed) - 0.5) * 0.1;
            assert!(
                preservation(&features, &coordinates.dot(&change)) <= fitted.preservation + 1e-7
            );
        }
        assert_close([&coordinates.var_axis(Axis(0), 1.0).sum()], [&5.0], 1e-9);
        let hard = coordinates
            .select(Axis(0), &easy.iter().positions(|easy| !easy).collect_vec())
            .sum_axis(Axis(0));
        assert_close([&hard[1].atan2(hard[0]).to_degrees()], [&135.0], 1e-6);
    }
}

#[test]
fn a_support_vector_machine_decides_as_libsvm_does() {
    // From scikit-learn's SVC with gamma = 1 / scale², and a tolerance of 1e-9.
    let cases = [
        (1.0, 1.0, [-0.42588, 1.56958, -1.44148, -1.23767, -0.01231]),
        (16.0, 0.5, [-0.33294, 0.28375, -0.96251, -1.02143, -0.19218]),
        (0.1, 2.0, [-0.56978, 0.22927, -0.96733, -0.82895, 0.03184]),
        (8.0, 4.0, [-0.45629, 0.95421, -1.54296, -0.84848, 3.17552]),
    ];
    let points = (0..60)
        .map(f64::from)
        .map(|i| [2.0 * (i * 1.7).sin(), 2.0 * (i * i * 0.37).cos()])
        .collect_vec();
    let good = points
        .iter()
        .zip(0..)
        .map(|([x, y], i)| x * y + 0.8 * (f64::from(i) * 5.1).sin() > 0.0)
        .collect_vec();
    let queries = array![[0.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [0.5, -1.5], [3.0, 3.0]];
    for (box_constraint, scale, expected) in cases {
        let machine =
            Svm::fit(ArrayView2::from(&points[..]), &good, box_constraint, scale).unwrap();
        let decisions =
            machine.decide(queries.view()).unwrap().into_iter().map(f64::from).collect_vec();
        assert_close(&decisions, &expected, 5e-3);
    }
}

#[test]
fn neighbours_vote_as_a_search_through_all_instances_does() {
    let (features, results) = rivals(120, 11);
    let outcomes = Goal::maximize().judge(&named("t", results), SEED).unwrap();
    let (known, new) = (features.slice(s![.., ..2]), uniform(50, 2, 12));
    let predictor = Pythia::default().fit(known, &outcomes, SEED, &()).unwrap();
    let (predicted, deviations) =
        (predictor.predict(new.view()).unwrap(), known.std_axis(Axis(0), 1.0));
    for (technique, parameters) in predictor.parameters().into_iter().enumerate() {
        let good = outcomes.good.column(technique);
        let vote = |at: isa_pilot::ndarray::ArrayView1<'_, f64>,
                    count: usize,
                    distance,
                    skipped| {
            let offsets = ((&known - &at) / &deviations).abs();
            let away = if distance == Distance::Euclidean { offsets.pow2() } else { offsets }
                .sum_axis(Axis(1));
            let nearest =
                (0..120).sorted_by(|&a, &b| away[a].total_cmp(&away[b])).skip(skipped).take(count);
            let is_mostly_good = good.iter().filter(|&&it| it).count() >= 60;
            2 * nearest.filter(|&row| good[row]).count() + usize::from(is_mostly_good) > count
        };
        let right = |count, distance| {
            (0..120).filter(|&row| vote(known.row(row), count, distance, 1) == good[row]).count()
        };
        let Parameters::Neighbours { count, distance } = parameters else {
            panic!("{parameters:?}")
        };
        let most = (1..=25)
            .cartesian_product([Distance::Euclidean, Distance::Manhattan])
            .map(|(count, distance)| right(count, distance))
            .max();
        assert_eq!(Some(right(count, distance)), most);
        assert_close(
            [&predictor.confusions()[technique].accuracy()],
            [&(most.unwrap() as f64 / 120.0)],
            1e-12,
        );
        assert!(
            (0..50)
                .all(|row| predicted[[row, technique]] == vote(new.row(row), count, distance, 0))
        );
    }
}
