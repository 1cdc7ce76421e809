//! Data with a known answer.

use isa_pilot::ndarray::Array2;
use isa_pilot::{Columns, Dataset, Seed};
use rand::RngExt;

pub fn uniform(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut rng = Seed::new(seed).rng();
    Array2::from_shape_simple_fn((rows, columns), || rng.random())
}

pub fn named(prefix: &str, values: Array2<f64>) -> Columns {
    Columns::new((0..values.ncols()).map(|at| format!("{prefix}{at}")), values).unwrap()
}

pub fn dataset(features: Array2<f64>, results: Array2<f64>) -> Dataset {
    let names = (0..features.nrows()).map(|row| format!("i{row}"));
    Dataset::new(names, named("f", features), named("t", results)).unwrap()
}

/// Four features. `t0` gains with `f0` and `t1` loses with it; `t2` is weak unless `f1` is high.
pub fn rivals(rows: usize, seed: u64) -> (Array2<f64>, Array2<f64>) {
    let (features, noise) = (uniform(rows, 4, seed), uniform(rows, 3, seed + 1_000));
    let result = |(row, technique): (usize, usize)| {
        let (a, b) = (features[[row, 0]], features[[row, 1]]);
        [1.1 + a, 2.0 - a, 0.4 + 1.4 * b][technique] + 0.05 * noise[[row, technique]]
    };
    let results = Array2::from_shape_fn((rows, 3), result);
    (features, results)
}

pub fn rival_data(rows: usize, seed: u64) -> Dataset {
    let (features, results) = rivals(rows, seed);
    dataset(features, results)
}

#[track_caller]
pub fn assert_close<'a>(
    found: impl IntoIterator<Item = &'a f64>,
    expected: impl IntoIterator<Item = &'a f64>,
    tolerance: f64,
) {
    let (found, expected) = (Vec::from_iter(found), Vec::from_iter(expected));
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.into_iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "{found} is not {expected}, at {at}");
    }
}
