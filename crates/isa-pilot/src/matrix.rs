//! Linear algebra that several stages share. A matrix has one row for each instance.

pub(crate) use core_metrics::linear::Svd;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use sbst_traits::Seed;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::error::{Result, SettingError, require, require_len};

/// Refuses a matrix that is empty, has another number of rows, or lacks a value.
pub(crate) fn check(what: &'static str, matrix: ArrayView2<'_, f64>, rows: usize) -> Result<()> {
    require(!matrix.is_empty(), what, "empty", "at least one row and column")?;
    require_len("the number of rows", matrix.nrows(), rows)?;
    match matrix.iter().find(|value| value.is_nan() || value.abs() > 1e150) {
        Some(value) => {
            Err(SettingError::new(format!("a cell of {what}"), format!("{value:e}"), "below 1e150")
                .into())
        }
        None => Ok(()),
    }
}

/// Each column's mean and sample deviation. The deviation of equal values is exactly 0.
pub(crate) fn moments(matrix: ArrayView2<'_, f64>) -> (Array1<f64>, Array1<f64>) {
    let rows = matrix.nrows() as f64;
    let of_column = |column: ArrayView1<'_, f64>| {
        let mean = column[0] + column.fold(0.0, |sum, value| sum + (value - column[0])) / rows;
        let squares = column.fold(0.0, |sum, value| sum + (value - mean).powi(2));
        (mean, (squares / (rows - 1.0).max(1.0)).sqrt())
    };
    let (means, deviations): (Vec<_>, Vec<_>) = matrix.columns().into_iter().map(of_column).unzip();
    (means.into(), deviations.into())
}

/// Each column's lowest and highest value.
pub(crate) fn ranges(matrix: ArrayView2<'_, f64>) -> [Array1<f64>; 2] {
    [(f64::INFINITY, f64::min as fn(f64, f64) -> f64), (f64::NEG_INFINITY, f64::max)]
        .map(|(start, pick)| matrix.fold_axis(Axis(0), start, |&a, &b| pick(a, b)))
}

/// `part / whole`, or 0 of nothing.
pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// The share of `flags` that are set, or 0 of none.
pub(crate) fn share(flags: impl IntoIterator<Item = bool>) -> f64 {
    mean(flags.into_iter().map(f64::from))
}

/// The mean, or 0 of nothing.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    ratio(sum, count)
}

/// Columns with mean 0 and deviation 1. A constant one becomes 0.
pub(crate) fn standardized(matrix: ArrayView2<'_, f64>) -> Array2<f64> {
    let (means, deviations) = moments(matrix);
    (&matrix - &means) * deviations.mapv(|deviation| ratio(1.0, deviation))
}

/// Pearson's correlation of each column of `a` with each of `b`, and 0 with a constant one.
pub(crate) fn correlations(a: ArrayView2<'_, f64>, b: ArrayView2<'_, f64>) -> Array2<f64> {
    standardized(a).t().dot(&standardized(b)) / (a.nrows().max(2) - 1) as f64
}

/// The weakest correlation among `rows` instances whose two-sided p-value is at most `p`.
pub(crate) fn least_significant(rows: usize, p: f64) -> f64 {
    let freedom = rows as f64 - 2.0;
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |student| {
        let t = student.inverse_cdf(1.0 - p / 2.0);
        (1.0 + freedom / (t * t)).sqrt().recip()
    })
}

/// `items` from the lowest `key` to the highest, and in their own order where equal.
pub(crate) fn sorted_by(
    items: impl IntoIterator<Item = usize>,
    key: impl Fn(usize) -> f64,
) -> Vec<usize> {
    // Each sort is much code, so all callers share this one.
    fn sorted(mut keyed: Vec<(f64, usize)>) -> Vec<usize> {
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, item)| item).collect()
    }
    sorted(items.into_iter().map(|item| (key(item), item)).collect())
}

/// All of `rows` in random order.
pub(crate) fn shuffled(rows: usize, seed: Seed) -> Vec<usize> {
    use rand::seq::SliceRandom;
    let mut order: Vec<usize> = (0..rows).collect();
    order.shuffle(&mut seed.rng());
    order
}

/// At most `most` of `rows`, in their order.
pub(crate) fn sample(rows: usize, most: usize, seed: Seed) -> Vec<usize> {
    let mut sample = shuffled(rows, seed);
    sample.truncate(most);
    sample.sort_unstable();
    sample
}
