#![cfg(feature = "forest")]

use core_metrics::forest::ForestSettings;
use core_metrics::forest::ndarray::{Array2, array};
use rand::RngExt;
use sbst_traits::Seed;

#[test]
fn out_of_bag_predictions_know_nothing_of_their_own_row() {
    let features = Array2::from_shape_fn((200, 1), |(row, _)| row as f64);
    let mut targets: Vec<f64> = (0..200).map(|row| f64::from(row / 100)).collect();
    targets[50] = 1_000.0;
    let settings = ForestSettings::new().trees(40);
    let (forest, unseen) = settings.fit_out_of_bag(features.view(), &targets).unwrap();
    assert_eq!(forest, settings.fit(features.view(), &targets).unwrap());
    assert!(forest.predict(features.view()).unwrap()[50] > 400.0);
    assert_eq!([unseen[50], unseen[150]], [Some(0.0), Some(1.0)]);

    let one_tree = settings.trees(1).rows_per_tree(10).fit_out_of_bag(features.view(), &targets);
    assert!((8..=10).contains(&one_tree.unwrap().1.iter().filter(|it| it.is_none()).count()));
}

#[test]
fn a_forest_learns_a_surface_and_is_the_same_on_any_number_of_threads() {
    let mut rng = Seed::default().rng();
    let mut draw = || Array2::from_shape_simple_fn((400, 4), || rng.random::<f64>());
    let surface = |x: &Array2<f64>| Vec::from_iter(x.rows().into_iter().map(|x| 3.0 * x[0] + x[2]));
    let (known, unknown) = (draw(), draw());
    let settings = ForestSettings::new().trees(30).features_per_split(2).least_leaf(2);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| settings.fit(known.view(), &surface(&known)).unwrap())
    });
    assert_eq!(one, three);
    let errors = one.predict(unknown.view()).unwrap().into_iter().zip(surface(&unknown));
    assert!(errors.map(|(found, exact)| (found - exact).abs()).sum::<f64>() / 400.0 < 0.15);
    let shares = one.importances();
    assert!(shares[0] > 0.7 && shares[2] > 2.0 * shares[1].max(shares[3]), "{shares:?}");
}

#[test]
fn degenerate_data_give_a_mean_or_an_error() {
    let fit = |x: Array2<f64>, y: &[f64]| ForestSettings::new().fit(x.view(), y);
    let constant = fit(array![[1.0], [2.0]], &[0.1, 0.1]).unwrap();
    assert_eq!(
        (constant.predict(array![[9.0]].view()).unwrap()[0], constant.importances()),
        (0.1, &[0.0][..])
    );
    let neighbours = array![[1.0], [1.0f64.next_up()]];
    let split = fit(neighbours.clone(), &[0.0, 1e300]).unwrap().predict(neighbours.view()).unwrap();
    assert!(split[0] < split[1]);
    assert!(fit(array![[f64::NAN]], &[1.0]).is_err() && fit(array![[1.0]], &[]).is_err());
    assert!(constant.predict(array![[1.0, 2.0]].view()).is_err());
}
