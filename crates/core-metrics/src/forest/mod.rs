//! Random forests for regression (Breiman, "Random Forests"). Needs the feature `forest`.
//!
//! ```
//! use core_metrics::forest::ForestSettings;
//! use ndarray::{Array2, array};
//!
//! let features = Array2::from_shape_fn((40, 2), |(row, column)| [row, row % 3][column] as f64);
//! let targets: Vec<f64> = (0..40).map(|row| if row < 20 { 1.0 } else { 5.0 }).collect();
//! let forest = ForestSettings::new().trees(50).fit(features.view(), &targets)?;
//! assert_eq!(forest.predict(array![[3.0, 0.0], [35.0, 0.0]].view())?, [1.0, 5.0]);
//! assert_eq!(forest.importances(), [1.0, 0.0]);
//! # Ok::<(), core_metrics::Error>(())
//! ```

mod grower;
mod tree;

/// The version of `ndarray` that the features are given in.
pub use ndarray;
use ndarray::ArrayView2;
use rand::{Rng, RngExt};
use rayon::prelude::*;
pub use sbst_traits::Seed;
use serde::{Deserialize, Serialize};

use self::grower::{Grower, Training};
use self::tree::Tree;
use crate::error::{check_count, check_finite, check_len};
use crate::{Error, Result};

/// How a [`Forest`] is grown.
///
/// A fit takes no budget, as `trees` and `rows_per_tree` bound its work. It runs on the caller's
/// rayon pool. The jobs that fit many forests stop between two of them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct ForestSettings {
    trees: usize,
    depth: usize,
    least_leaf: usize,
    features_per_split: usize,
    rows_per_tree: usize,
    seed: Seed,
}

impl Default for ForestSettings {
    fn default() -> Self {
        Self::new()
    }
}

impl ForestSettings {
    /// 100 trees of any depth that try every feature at each split, as in scikit-learn.
    pub fn new() -> Self {
        let unlimited = u32::MAX as usize;
        Self {
            trees: 100,
            depth: unlimited,
            least_leaf: 1,
            features_per_split: unlimited,
            rows_per_tree: unlimited,
            seed: Seed::default(),
        }
    }

    /// Sets the number of trees.
    pub fn trees(self, trees: usize) -> Self {
        Self { trees, ..self }
    }

    /// Sets the most splits between a root and a leaf.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Sets the fewest distinct rows in a leaf.
    pub fn least_leaf(self, rows: usize) -> Self {
        Self { least_leaf: rows, ..self }
    }

    /// Sets how many features each split draws, among those that vary in its rows.
    pub fn features_per_split(self, features: usize) -> Self {
        Self { features_per_split: features, ..self }
    }

    /// Sets the most rows that a tree draws. Otherwise it draws as many as there are.
    pub fn rows_per_tree(self, rows: usize) -> Self {
        Self { rows_per_tree: rows, ..self }
    }

    /// Sets the seed. The forest is the same at any number of threads.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Grows a forest that predicts each row's target from its features. All must be finite.
    pub fn fit(&self, features: ArrayView2<'_, f64>, targets: &[f64]) -> Result<Forest> {
        check_count("trees", 1, self.trees)?;
        check_count("rows in a leaf", 1, self.least_leaf)?;
        check_count("features for a split", 1, self.features_per_split)?;
        check_count("rows for a tree", 1, self.rows_per_tree)?;
        check_count("rows", 1, features.nrows())?;
        check_count("features", 1, features.ncols())?;
        check_len("the list of targets", features.nrows(), targets.len())?;
        check_finite("target", targets)?;
        check_features(features)?;

        let training = Training::new(features, targets)?;
        let (trees, gains): (Vec<_>, Vec<_>) = (0..self.trees as u64)
            .into_par_iter()
            .map_init(
                || Grower::new(&training, self),
                |grower, tree| grower.grow(self.seed.split(tree)),
            )
            .unzip();
        let mut importances = vec![0.0; features.ncols()];
        for gains in gains {
            importances.iter_mut().zip(shares(gains)).for_each(|(sum, share)| *sum += share);
        }
        Ok(Forest { importances: shares(importances), trees })
    }

    /// As [`fit`](Self::fit), and predicts each row from the trees that did not draw it, which
    /// gives an honest error without held-out rows. A row that every tree drew has `None`.
    pub fn fit_out_of_bag(
        &self,
        features: ArrayView2<'_, f64>,
        targets: &[f64],
    ) -> Result<(Forest, Vec<Option<f64>>)> {
        let forest = self.fit(features, targets)?;
        let mut means = vec![Mean::default(); targets.len()];
        for (index, tree) in (0..).zip(&forest.trees) {
            let mut is_drawn = vec![false; targets.len()];
            let mut rng = self.seed.split(index).rng();
            self.draws(targets.len(), &mut rng).for_each(|row| is_drawn[row] = true);
            let unseen: Vec<usize> = (0..targets.len()).filter(|&row| !is_drawn[row]).collect();
            tree.predict(features, &unseen, |row, value| means[row].add(value));
        }
        Ok((forest, means.iter().map(|mean| (mean.count > 0.0).then_some(mean.value)).collect()))
    }

    /// A tree's sample of `rows`. It is the first thing drawn from the tree's seed.
    fn draws(&self, rows: usize, rng: &mut impl Rng) -> impl Iterator<Item = usize> {
        (0..rows.min(self.rows_per_tree)).map(move |_| rng.random_range(0..rows as u32) as usize)
    }
}

/// A fitted random forest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Forest {
    importances: Vec<f64>,
    trees: Vec<Tree>,
}

impl Forest {
    /// For each row, the mean of the trees' predictions.
    pub fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<f64>> {
        check_len("a row of features", self.importances.len(), features.ncols())?;
        check_features(features)?;
        let (mut means, rows) =
            (vec![Mean::default(); features.nrows()], Vec::from_iter(0..features.nrows()));
        for tree in &self.trees {
            tree.predict(features, &rows, |row, value| means[row].add(value));
        }
        Ok(means.iter().map(|mean| mean.value).collect())
    }

    /// Each feature's share of the fall in squared error, averaged over the trees. They add up to
    /// 1, or are all 0 if no tree has a split.
    pub fn importances(&self) -> &[f64] {
        &self.importances
    }
}

/// A running mean neither overflows nor rounds what all trees agree on.
#[derive(Clone, Copy, Default)]
struct Mean {
    count: f64,
    value: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.value += value / self.count - self.value / self.count;
    }
}

#[derive(Deserialize)]
struct Unchecked {
    importances: Vec<f64>,
    trees: Vec<Tree>,
}

impl TryFrom<Unchecked> for Forest {
    type Error = &'static str;

    fn try_from(Unchecked { importances, trees }: Unchecked) -> Result<Self, Self::Error> {
        let is_whole = !trees.is_empty() && trees.iter().all(|t| t.is_whole(importances.len()));
        is_whole.then_some(Self { importances, trees }).ok_or("the forest is damaged")
    }
}

fn check_features(features: ArrayView2<'_, f64>) -> Result<()> {
    match features.indexed_iter().find(|(_, value)| !value.is_finite()) {
        Some(((index, _), &value)) => {
            Err(Error::Element { what: "a feature of row", index, value, expected: "finite" })
        }
        None => Ok(()),
    }
}

fn shares(mut values: Vec<f64>) -> Vec<f64> {
    let total: f64 = values.iter().sum();
    if total > 0.0 {
        values.iter_mut().for_each(|value| *value /= total);
    }
    values
}
