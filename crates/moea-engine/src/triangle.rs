//! The little linear algebra that CMA-ES and the Gaussian process need.
//!
//! A library's kernels sum in an order that depends on the processor, which would change a seed's search.
//! These are inlined, so that they vectorize within a `vectorized!` block.

use serde::{Deserialize, Serialize};

use crate::math::{add_multiple, dot};

/// An upper triangular matrix `U`, or the upper half of a symmetric one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Triangle {
    size: usize,
    /// The whole square, by rows.
    values: Vec<f64>,
}

impl Triangle {
    /// `value` times the identity.
    pub fn diagonal(size: usize, value: f64) -> Self {
        let mut values = vec![0.0; size * size];
        values.iter_mut().step_by(size + 1).for_each(|own| *own = value);
        Self { size, values }
    }

    /// Row `i`, from the diagonal on.
    #[inline(always)]
    pub fn row(&self, i: usize) -> &[f64] {
        &self.values[i * self.size..][i..self.size]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.values[i * self.size..][i..self.size]
    }

    /// Adds `weight` times `v vᵀ` to a symmetric matrix.
    #[inline(always)]
    pub fn add_square(&mut self, weight: f64, v: &[f64]) {
        for i in 0..self.size {
            add_multiple(self.row_mut(i), weight * v[i], &v[i..]);
        }
    }

    /// Cholesky's factor: the `U` for which `Uᵀ U` is this symmetric matrix. `None` if a pivot is not
    /// above `least`.
    #[inline(always)]
    pub fn factor(mut self, least: f64) -> Option<Self> {
        let size = self.size;
        for i in 0..size {
            let (above, rest) = self.values.split_at_mut(i * size);
            let row = &mut rest[i..size];
            for earlier in above.chunks_exact(size) {
                add_multiple(row, -earlier[i], &earlier[i..]);
            }
            let scale = 1.0 / Some(row[0]).filter(|&pivot| pivot > least)?.sqrt();
            row.iter_mut().for_each(|value| *value *= scale);
        }
        Some(self)
    }

    /// Sets `product` to `Uᵀ v`.
    #[inline(always)]
    pub fn transposed_times(&self, v: &[f64], product: &mut [f64]) {
        product.fill(0.0);
        for (i, &factor) in v.iter().enumerate() {
            add_multiple(&mut product[i..], factor, self.row(i));
        }
    }

    /// `U` times `other`.
    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::diagonal(self.size, 0.0);
        for i in 0..self.size {
            for (offset, &factor) in self.row(i).iter().enumerate() {
                add_multiple(&mut product.row_mut(i)[offset..], factor, other.row(i + offset));
            }
        }
        product
    }

    /// Replaces `v` by `U⁻ᵀ v`. A shorter `v` stands for one that begins with zeros.
    #[inline(always)]
    pub fn solve_transposed(&self, v: &mut [f64]) {
        let skipped = self.size - v.len();
        for i in 0..v.len() {
            let row = self.row(skipped + i);
            let solved = v[i] / row[0];
            v[i] = solved;
            add_multiple(&mut v[i + 1..], -solved, &row[1..]);
        }
    }

    /// Replaces `v` by `U⁻¹ v`.
    #[inline(always)]
    pub fn solve(&self, v: &mut [f64]) {
        for i in (0..self.size).rev() {
            let row = self.row(i);
            v[i] = (v[i] - dot(&row[1..], &v[i + 1..])) / row[0];
        }
    }

    /// The symmetric inverse of `Uᵀ U`.
    #[inline(always)]
    pub fn inverse_of_square(&self) -> Self {
        let mut inverse = Self::diagonal(self.size, 1.0);
        for i in 0..self.size {
            self.solve_transposed(inverse.row_mut(i));
        }
        // The rows are now those of U⁻¹. A product needs only what has not been overwritten yet.
        for i in 0..self.size {
            for offset in 0..self.size - i {
                inverse.row_mut(i)[offset] =
                    dot(&inverse.row(i)[offset..], inverse.row(i + offset));
            }
        }
        inverse
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::SearchRng;

    fn entry(symmetric: &Triangle, i: usize, j: usize) -> f64 {
        symmetric.row(i.min(j))[i.abs_diff(j)]
    }

    #[test]
    fn the_inverse_and_the_solutions_undo_the_matrix() {
        let rng = &mut SearchRng::seed_from_u64(1);
        for size in [1, 2, 9, 21] {
            let mut matrix = Triangle::diagonal(size, 0.1);
            for _ in 0..size {
                matrix
                    .add_square(1.0, &Vec::from_iter((0..size).map(|_| rng.random::<f64>() - 0.5)));
            }
            let factor = matrix.clone().factor(0.0).unwrap();
            let inverse = factor.inverse_of_square();
            for i in 0..size {
                let mut solved: Vec<f64> = (0..size).map(|k| entry(&matrix, i, k)).collect();
                factor.solve_transposed(&mut solved);
                factor.solve(&mut solved);
                for (j, solved) in solved.into_iter().enumerate() {
                    let product: f64 =
                        (0..size).map(|k| entry(&matrix, i, k) * entry(&inverse, k, j)).sum();
                    assert!((product - f64::from(i == j)).abs() < 1e-10);
                    assert!((solved - f64::from(i == j)).abs() < 1e-10);
                }
            }
        }
        assert!(Triangle::diagonal(2, -1.0).factor(0.0).is_none());
    }
}
