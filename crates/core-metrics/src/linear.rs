//! The singular value decomposition, for least squares and principal components.

use nalgebra::DMatrix;
/// The version of `ndarray` that matrices are given in.
pub use ndarray;
use ndarray::{Array1, Array2, ArrayView2};

/// A singular value below this share of the largest is rounding.
const RANK_TOLERANCE: f64 = 1e-9;

/// A matrix as `left · diag(values) · right`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Svd {
    /// A column for each value.
    pub left: Array2<f64>,
    /// The singular values, the largest first, without those that are only rounding.
    pub values: Array1<f64>,
    /// A row for each value.
    pub right: Array2<f64>,
}

impl Svd {
    /// A matrix that is empty or not finite has no values.
    pub fn of(matrix: ArrayView2<'_, f64>) -> Self {
        let (rows, columns) = matrix.dim();
        // nalgebra's iteration would never end on NaN.
        let is_sound = !matrix.is_empty() && matrix.iter().all(|value| value.is_finite());
        let (u, values, v_t) = is_sound
            .then(|| DMatrix::from_fn(rows, columns, |i, j| matrix[[i, j]]))
            .and_then(|copy| {
                copy.try_svd(true, true, 5.0 * f64::EPSILON, 1_000 * rows.min(columns))
            })
            .and_then(|svd| Some((svd.u?, svd.singular_values.as_slice().to_vec(), svd.v_t?)))
            .unwrap_or_default();
        let rank = values.iter().take_while(|&&value| value > values[0] * RANK_TOLERANCE).count();
        Self {
            left: Array2::from_shape_fn((rows, rank), |at| u[at]),
            values: values[..rank].iter().copied().collect(),
            right: Array2::from_shape_fn((rank, columns), |at| v_t[at]),
        }
    }

    /// The pseudo-inverse.
    pub fn inverse(&self) -> Array2<f64> {
        (&self.right.t() / &self.values).dot(&self.left.t())
    }

    /// The first `count` right singular vectors as rows. Those beyond the rank are 0.
    pub fn leading(&self, count: usize) -> Array2<f64> {
        let shape = (count, self.right.ncols());
        Array2::from_shape_fn(shape, |at| self.right.get(at).copied().unwrap_or(0.0))
    }
}
