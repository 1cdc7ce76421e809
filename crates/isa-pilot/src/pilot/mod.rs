//! PILOT (Muñoz, Villanova, Baatar and Smith-Miles, "Instance Spaces for Machine Learning
//! Classification"): the projection from which features and performance are best read off linearly.
//!
//! With features `X` and scores `Y`, it seeks the *coordinates* `Z = X Aᵀ` and the *trends* `B` and
//! `C` that minimize `|X - Z B|² + weight · |Y - Z C|²`. That is a regression of reduced rank, which
//! two singular value decompositions solve exactly. Any invertible change of `Z` has the same error.
//! So a *stretch* then makes distances agree best with those of the features, and a *turn* makes the
//! picture the same each time.

mod orientation;
mod preservation;

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, concatenate, s};
use sbst_traits::Seed;
use serde::{Deserialize, Serialize};

use self::preservation::Pairs;
use crate::error::{Error, Result, SettingError, require, require_len};
use crate::matrix::{Svd, check, correlations, moments, ratio};

/// How instances are projected.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pilot {
    /// 2 or 3. With 3, the first two axes span the plane that shows performance best.
    pub dimensions: usize,
    /// The weight of the error in performance, beside 1 for that in features.
    pub weight: f64,
    /// Takes the toolkits' analytic solution, which is not the optimum, and only turns it.
    pub analytic: bool,
    /// About how many pairs of instances measure topological preservation, if there are more.
    pub pairs: usize,
}

impl Default for Pilot {
    fn default() -> Self {
        Self { dimensions: 2, weight: 1.0, analytic: false, pairs: 1 << 20 }
    }
}

/// A fitted projection.
///
/// The coordinates' variances add up to the number of features, unless it is the analytic one. The
/// hard instances' centre lies up and to the left, at 135°, and the feature that weighs most across
/// that line grows up and to the right.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projection {
    /// `A`: each coordinate's weight for each feature.
    pub matrix: Array2<f64>,
    /// `B` and `C` side by side: each coordinate's weight in each feature, then in each technique.
    pub trends: Array2<f64>,
    /// The squared error of those trends, which PILOT minimizes.
    pub error: f64,
    /// The share of variance that the trends explain in each feature, then in each technique.
    pub r_squared: Vec<f64>,
    /// The correlation of distances between instances before and after the projection.
    pub preservation: f64,
}

impl Pilot {
    /// Fits scaled `features` and `scores`. `easy` says of each instance whether it is, which only
    /// turns the picture; the seed only samples pairs.
    pub fn fit(
        &self,
        features: ArrayView2<'_, f64>,
        scores: ArrayView2<'_, f64>,
        easy: &[bool],
        seed: Seed,
    ) -> Result<Projection> {
        self.check()?;
        check("the matrix of features", features, easy.len())?;
        check("the matrix of scores", scores, easy.len())?;
        let (count, root) = (features.ncols(), self.weight.sqrt());
        let targets = concatenate![Axis(1), features, &scores * root];

        // A reduced-rank regression: the best few directions of the least-squares fit.
        let svd = Svd::of(features);
        let fit = svd.left.t().dot(&targets);
        let directions = Svd::of(if self.analytic { targets.view() } else { fit.view() });
        let trends = directions.leading(self.dimensions);
        let matrix = trends.dot(&fit.t()).dot(&(&svd.right / &svd.values.insert_axis(Axis(1))));
        let coordinates = features.dot(&matrix.t());
        let estimates = coordinates.dot(&trends);

        // Any invertible change of coordinates has the same error.
        let pairs = Pairs::new(features, self.pairs, seed);
        let (stretch, preservation) = if self.analytic {
            (Array2::eye(self.dimensions), pairs.preservation(coordinates.view()))
        } else {
            let (stretch, preservation) = pairs.best_stretch(coordinates.view());
            let deviations = moments(coordinates.dot(&stretch.t()).view()).1;
            (stretch * ratio(count as f64, deviations.dot(&deviations)).sqrt(), preservation)
        };
        let stretched = coordinates.dot(&stretch.t());
        let turn = orientation::convention(stretched.view(), &stretch.dot(&matrix), scores, easy);
        let change = turn.dot(&stretch);
        let mut trends = Svd::of(change.view()).inverse().t().dot(&trends);
        trends.slice_mut(s![.., count..]).mapv_inplace(|weight| weight / root);

        let explained = |(a, b): (ArrayView1<'_, f64>, ArrayView1<'_, f64>)| {
            correlations(a.insert_axis(Axis(1)), b.insert_axis(Axis(1)))[[0, 0]].powi(2)
        };
        let fitted = Projection {
            matrix: change.dot(&matrix),
            trends,
            r_squared: targets
                .columns()
                .into_iter()
                .zip(estimates.columns())
                .map(explained)
                .collect(),
            error: (targets - estimates).iter().map(|miss| miss * miss).sum(),
            preservation,
        };
        let figures = itertools::chain!(
            &fitted.matrix,
            &fitted.trends,
            &fitted.r_squared,
            [&fitted.error, &preservation]
        );
        let is_finite = figures.copied().all(f64::is_finite);
        match is_finite {
            true => Ok(fitted),
            false => {
                Err(Error::data("the values are too far apart in size to project; normalize them"))
            }
        }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        let Self { dimensions, weight, pairs, .. } = *self;
        require(matches!(dimensions, 2 | 3), "the number of dimensions", dimensions, "2 or 3")?;
        require((1e-6..=1e6).contains(&weight), "PILOT's weight", weight, "from 1e-6 to 1e6")?;
        require((1..=1 << 28).contains(&pairs), "the number of pairs", pairs, "from 1 to 2^28")
    }
}

impl Projection {
    /// The coordinates of scaled `features`. Equal rows get equal coordinates, to the last bit.
    pub fn apply(&self, features: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        require_len("the number of features", features.ncols(), self.matrix.ncols())?;
        Ok(Array2::from_shape_fn((features.nrows(), self.matrix.nrows()), |(row, axis)| {
            features.row(row).iter().zip(self.matrix.row(axis)).map(|(x, a)| x * a).sum()
        }))
    }
}
