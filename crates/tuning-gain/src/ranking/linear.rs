use core_metrics::linear::Svd;
use core_metrics::stats::{mean, variance};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::Result;

/// Least squares. Where features are collinear or outnumber the rows, it is the solution with the
/// smallest standardized coefficients.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Linear {
    intercept: f64,
    slopes: Vec<f64>,
    /// The sizes of the standardized coefficients, as shares of their sum.
    pub importances: Vec<f64>,
}

impl Linear {
    pub fn fit(features: ArrayView2<'_, f64>, targets: &[f64]) -> Result<Self> {
        let (mut centres, mut scales) = (Vec::new(), Vec::new());
        for column in features.columns() {
            let column = column.to_vec();
            centres.push(mean(&column)?);
            scales
                .push(Some(variance(&column)?.sqrt()).filter(|&scale| scale > 0.0).unwrap_or(1.0));
        }
        let level = mean(targets)?;
        let standard = Array2::from_shape_fn(features.dim(), |(row, column)| {
            (features[[row, column]] - centres[column]) / scales[column]
        });
        let centred: Vec<_> = targets.iter().map(|target| target - level).collect();
        let inverse = Svd::of(standard.view()).inverse();
        let weights: Vec<_> = inverse.rows().into_iter().map(|row| dot(&centred, row)).collect();
        let slopes: Vec<_> =
            weights.iter().zip(scales).map(|(weight, scale)| weight / scale).collect();
        let total = weights.iter().map(|weight| weight.abs()).sum::<f64>().max(f64::MIN_POSITIVE);
        Ok(Self {
            intercept: level - dot(&slopes, &centres),
            importances: weights.iter().map(|weight| weight.abs() / total).collect(),
            slopes,
        })
    }

    pub fn predict(&self, features: ArrayView2<'_, f64>) -> Vec<f64> {
        features.rows().into_iter().map(|row| self.intercept + dot(&self.slopes, row)).collect()
    }
}

fn dot<'a>(a: &[f64], b: impl IntoIterator<Item = &'a f64>) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
