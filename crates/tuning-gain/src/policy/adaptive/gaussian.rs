//! Normal distributions over the effects of the parameters.

use std::sync::Arc;

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

/// Runs are few if there are this many dimensions to each.
const THIN: usize = 3;

/// A likelihood, or a distribution, in the form in which multiplying is adding.
#[derive(Clone)]
pub(super) struct Factor {
    pub precision: DMatrix<f64>,
    pub shift: DVector<f64>,
}

impl Factor {
    /// Around zero, with this precision in every direction.
    pub fn isotropic(dimensions: usize, precision: f64) -> Self {
        let precision = DMatrix::from_diagonal_element(dimensions, dimensions, precision);
        Self { precision, shift: DVector::zeros(dimensions) }
    }

    pub fn add(&mut self, weight: f64, other: &Self) {
        self.precision.zip_apply(&other.precision, |own, theirs| *own += weight * theirs);
        self.shift.axpy(weight, &other.shift, 1.0);
    }

    /// The same for `x / scale`, where `x` now strays from it with `variance` in every direction.
    pub fn blurred(&self, scale: f64, variance: f64) -> Self {
        let damping = damping(&self.precision * variance);
        Self {
            precision: damping.solve(&self.precision) * scale.powi(2),
            shift: damping.solve(&self.shift) * scale,
        }
    }
}

/// What some runs say of the effects.
pub(super) enum Likelihood {
    Full(Factor),
    /// Few runs in many dimensions, which need no square matrix: the precision is `root · rootᵀ`.
    Thin {
        root: DMatrix<f64>,
        shift: DVector<f64>,
    },
}

impl Likelihood {
    /// Each value is its column of `vectors` times the effects and the root of `signal`, plus
    /// standard noise.
    pub fn new(vectors: &DMatrix<f64>, values: &DVector<f64>, signal: f64) -> Self {
        let shift = vectors * values * signal.sqrt();
        if THIN * vectors.ncols() <= vectors.nrows() {
            Self::Thin { root: vectors * signal.sqrt(), shift }
        } else {
            Self::Full(Factor { precision: vectors * vectors.transpose() * signal, shift })
        }
    }

    /// As [`Factor::blurred`].
    pub fn blurred(&self, scale: f64, variance: f64) -> Factor {
        match self {
            Self::Full(factor) => factor.blurred(scale, variance),
            Self::Thin { root, shift } => {
                let damped = damping(root.tr_mul(root) * variance).solve(&root.transpose());
                Factor {
                    precision: root * &damped * scale.powi(2),
                    shift: (shift - root * (&damped * shift) * variance) * scale,
                }
            }
        }
    }
}

/// A distribution that is yet to meet likelihoods.
pub(super) struct Prior {
    factor: Factor,
    pub gaussian: Gaussian,
    deviance: f64,
}

impl Prior {
    pub fn new(factor: Factor) -> Self {
        let gaussian = Gaussian::new(factor.clone());
        Self { deviance: gaussian.deviance(&factor.shift), factor, gaussian }
    }

    /// The posterior, and what the effects add to twice the runs' negative log-likelihood.
    pub fn after(&self, likelihood: &Likelihood) -> (Gaussian, f64) {
        let (Likelihood::Full(Factor { shift, .. }) | Likelihood::Thin { shift, .. }) = likelihood;
        let shift = shift + &self.factor.shift;
        let posterior = match likelihood {
            Likelihood::Full(Factor { precision, .. }) => {
                let precision = precision + &self.factor.precision;
                Gaussian::new(Factor { precision, shift: shift.clone() })
            }
            Likelihood::Thin { root, .. } => {
                let precision = Arc::clone(&self.gaussian.precision);
                let lower = precision.l_dirty();
                let narrowing = Narrowing::new(lower.solve_lower_triangular_unchecked(root));
                let mut mean = lower.solve_lower_triangular_unchecked(&shift);
                mean -= narrowing.pull(narrowing.root.tr_mul(&mean));
                lower.tr_solve_lower_triangular_unchecked_mut(&mut mean);
                Gaussian { mean, precision, narrowing: Some(narrowing) }
            }
        };
        let deviance = posterior.deviance(&shift) - self.deviance;
        (posterior, deviance)
    }
}

#[derive(Clone)]
pub(super) struct Gaussian {
    pub mean: DVector<f64>,
    /// Without the narrowing.
    precision: Arc<Cholesky<f64, Dyn>>,
    narrowing: Option<Narrowing>,
}

impl Gaussian {
    pub fn new(factor: Factor) -> Self {
        let precision = Arc::new(factorized(factor.precision));
        Self { mean: precision.solve(&factor.shift), precision, narrowing: None }
    }

    fn deviance(&self, shift: &DVector<f64>) -> f64 {
        let narrowed = self.narrowing.as_ref().map_or(0.0, |thin| thin.damping.ln_determinant());
        self.precision.ln_determinant() + narrowed - self.mean.dot(shift)
    }

    pub fn variance_along(&self, direction: &DVector<f64>) -> f64 {
        let standard = self.precision.l_dirty().solve_lower_triangular_unchecked(direction);
        let explained = |thin: &Narrowing| thin.pull(thin.root.tr_mul(&standard)).dot(&standard);
        standard.norm_squared() - self.narrowing.as_ref().map_or(0.0, explained)
    }

    pub fn draw(&self, rng: &mut impl Rng) -> DVector<f64> {
        let mut noise = |count| DVector::from_fn(count, |_, _| rng.sample(StandardNormal));
        let mut draw = noise(self.mean.len());
        if let Some(narrowing) = &self.narrowing {
            draw -= narrowing.pull(narrowing.root.tr_mul(&draw) + noise(narrowing.root.ncols()));
        }
        self.precision.l_dirty().tr_solve_lower_triangular_unchecked_mut(&mut draw);
        draw + &self.mean
    }
}

/// A thin likelihood, in the coordinates in which the prior is standard. Woodbury's identity turns
/// each solve into one of the size of the runs.
#[derive(Clone)]
struct Narrowing {
    root: DMatrix<f64>,
    damping: Cholesky<f64, Dyn>,
}

impl Narrowing {
    fn new(root: DMatrix<f64>) -> Self {
        Self { damping: damping(root.tr_mul(&root)), root }
    }

    /// How far runs with these values move the effects.
    fn pull(&self, values: DVector<f64>) -> DVector<f64> {
        &self.root * self.damping.solve(&values)
    }
}

/// The identity plus `squares`.
fn damping(squares: DMatrix<f64>) -> Cholesky<f64, Dyn> {
    factorized(DMatrix::identity(squares.nrows(), squares.nrows()) + squares)
}

/// Every matrix here is a sum of squares plus a part of the identity, far above any rounding.
fn factorized(matrix: DMatrix<f64>) -> Cholesky<f64, Dyn> {
    Cholesky::new_unchecked(matrix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    #[test]
    fn a_thin_likelihood_acts_as_the_full_one() {
        let mut rng = Seed::default().rng();
        let mut random =
            |rows, columns| DMatrix::from_fn(rows, columns, |_, _| rng.random::<f64>());
        let (vectors, others) = (random(12, 3) * 3.0, random(12, 12));
        let [values, shift, direction] = [3, 12, 12].map(|rows| random(rows, 1).column(0).into());
        let thin = Likelihood::new(&vectors, &values, 1.0);
        assert!(matches!(thin, Likelihood::Thin { .. }));
        let precision = &vectors * vectors.transpose();
        let full = Likelihood::Full(Factor { precision, shift: &vectors * &values });

        let [a, b] = [&thin, &full].map(|runs| runs.blurred(0.9, 0.2));
        assert!((a.precision - b.precision).norm() + (a.shift - b.shift).norm() < 1e-9);

        let prior = Prior::new(Factor {
            precision: others.tr_mul(&others) + DMatrix::identity(12, 12),
            shift,
        });
        let [(a, of_a), (b, of_b)] = [&thin, &full].map(|runs| prior.after(runs));
        let variance = b.variance_along(&direction);
        assert!((&a.mean - &b.mean).norm() + (of_a - of_b).abs() < 1e-9);
        assert!((a.variance_along(&direction) - variance).abs() < 1e-9);

        for direction in [direction, vectors.column(0).into()] {
            let squares = (0..4_000).map(|_| (a.draw(&mut rng) - &b.mean).dot(&direction).powi(2));
            let ratio = squares.sum::<f64>() / 4_000.0 / b.variance_along(&direction);
            assert!((ratio - 1.0).abs() < 0.1, "{ratio}");
        }
    }
}
