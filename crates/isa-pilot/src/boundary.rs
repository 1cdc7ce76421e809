//! CLOISTER: where instances could lie.
//!
//! The features' bounding box projects to a zonogon: a polygon with two opposite edges for each
//! feature. So its `2ⁿ` corners need not be listed.

use itertools::Itertools;
use ndarray::{ArrayView2, s};
use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

use crate::data::picked;
use crate::error::{Result, SettingError, require, require_len, require_share};
use crate::geometry::{Point, Region};
use crate::matrix::{check, correlations, least_significant, ranges, sorted_by};

/// Which features are taken to rise and fall together.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cloister {
    /// Their correlation is stronger than this.
    pub correlation: f64,
    /// And its p-value is at most this.
    pub p_value: f64,
}

impl Default for Cloister {
    fn default() -> Self {
        Self { correlation: 0.7, p_value: 0.05 }
    }
}

/// The limits of an instance space, in its first two coordinates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Boundary {
    /// Where every feature is within its range.
    pub whole: Region,
    /// The part where correlated features also agree. If that has no area, it is the whole.
    pub pruned: Region,
}

impl Cloister {
    /// The boundary of scaled `features` under a [`Projection::matrix`](crate::Projection::matrix).
    pub fn fit(
        &self,
        features: ArrayView2<'_, f64>,
        matrix: ArrayView2<'_, f64>,
    ) -> Result<Boundary> {
        self.check()?;
        check("the matrix of features", features, features.nrows())?;
        check("the projection", matrix, matrix.nrows())?;
        require(matrix.nrows() >= 2, "the number of coordinates", matrix.nrows(), "at least 2")?;
        require_len("the number of features", features.ncols(), matrix.ncols())?;
        let plane = matrix.slice(s![..2, ..]);
        let [low, high] = ranges(features);
        let centre = plane.dot(&(&low + &high)) / 2.0;
        let halves = &plane * &((high - low) / 2.0);
        let halves: Vec<Point> =
            halves.columns().into_iter().map(|half| [half[0], half[1]]).collect();

        let outline = |halves| zonogon([centre[0], centre[1]], halves);
        let pruned = self.joined(features, &halves).map(outline);
        let whole = outline(halves);
        let pruned = pruned.filter(|pruned| !pruned.rings().is_empty());
        Ok(Boundary { pruned: pruned.unwrap_or_else(|| whole.clone()), whole })
    }

    /// Half an edge for each group of features that move as one. `None` if their signs conflict.
    fn joined(&self, features: ArrayView2<'_, f64>, halves: &[Point]) -> Option<Vec<Point>> {
        let count = halves.len();
        let least = least_significant(features.nrows(), self.p_value);
        // Feature `i` is high in state `2i` and low in state `2i + 1`.
        let mut together = UnionFind::new(2 * count);
        for ((i, j), &r) in correlations(features, features).indexed_iter() {
            if r.abs() > self.correlation && r.abs() >= least {
                together.union(2 * i, 2 * j + usize::from(r < 0.0));
                together.union(2 * i + 1, 2 * j + usize::from(r > 0.0));
            }
        }
        let mut sums = vec![[0.0; 2]; 2 * count];
        for (feature, half) in halves.iter().enumerate() {
            let [high, low] = [0, 1].map(|state| together.find(2 * feature + state));
            let sign = (high != low).then_some(if high < low { 1.0 } else { -1.0 })?;
            let sum = &mut sums[high.min(low)];
            *sum = [sum[0] + sign * half[0], sum[1] + sign * half[1]];
        }
        Some(sums)
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        require_share("the boundary's correlation", self.correlation)?;
        require_share("the boundary's p-value", self.p_value)
    }
}

/// All points `centre ± halves[0] ± halves[1] …` and what lies between them.
fn zonogon(centre: Point, halves: Vec<Point>) -> Region {
    let upwards = |[x, y]: Point| if (y, x) < (0.0, 0.0) { [-x, -y] } else { [x, y] };
    let angle = |[x, y]: Point| y.abs().atan2(x);
    let halves = halves.into_iter().filter(|&half| half != [0.0; 2]).map(upwards).collect_vec();
    let order = sorted_by(0..halves.len(), |at| angle(halves[at]));
    let halves = picked(&halves, &order);
    let mut corner = halves.iter().fold(centre, |at, half| [at[0] - half[0], at[1] - half[1]]);
    let edges = [2.0, -2.0].into_iter().cartesian_product(&halves);
    let ring = edges.map(|(times, half)| {
        corner = [corner[0] + times * half[0], corner[1] + times * half[1]];
        corner
    });
    Region::new(vec![ring.collect()])
}
