//! SIFTED: the few features that tell good from bad.
//!
//! A *filter* keeps the features that correlate with some technique's scores. If more pass than are
//! wanted, they are put in *clusters* of features that say the same, and a *combination* of one
//! feature from each cluster is chosen.

mod clusters;
mod search;

use core_metrics::stats::mid_ranks;
use itertools::Itertools;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use sbst_traits::{Observer, Seed};
use serde::{Deserialize, Serialize};

use self::search::Contest;
use crate::copies::Copies;
use crate::data::picked;
use crate::error::{Result, SettingError, require_count, require_len, require_share};
use crate::matrix::{check, correlations, least_significant, sorted_by};

/// The filter keeps this many even if they correlate with nothing, so that there is a space.
const FEWEST: usize = 3;
/// Clustering is quadratic in features, so only the strongest go on.
const MOST: usize = 500;

/// How features are selected.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sifting {
    /// Whether the filter correlates ranks, as the paper does, and not values.
    pub spearman: bool,
    /// A feature passes if it correlates this strongly with some technique, or is the strongest
    /// for one.
    pub least_correlation: f64,
    /// Correlations with a higher p-value count as 0.
    pub p_value: f64,
    /// How many features are selected at most: one from each cluster.
    pub clusters: usize,
    /// How often k-means starts anew.
    pub restarts: usize,
    /// How many combinations are tried at most. If there are more, a local search chooses them.
    pub combinations: usize,
    /// The size of the forests that choose among the best combinations.
    pub trees: usize,
}

impl Default for Sifting {
    fn default() -> Self {
        Self {
            spearman: false,
            least_correlation: 0.1,
            p_value: 0.05,
            clusters: 10,
            restarts: 100,
            combinations: 120,
            trees: 50,
        }
    }
}

/// The selected features, and why. Features are numbered as their columns are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Selection {
    /// The selected features, in order.
    pub features: Vec<usize>,
    /// Each feature's strongest correlation with a technique, with its sign.
    pub correlations: Vec<f64>,
    /// The features that passed the filter, in groups that say the same.
    pub clusters: Vec<Vec<usize>>,
    /// The forests' mean out-of-bag error, if there was a choice to make.
    pub error: Option<f64>,
}

impl Sifting {
    /// Selects among scaled `features`, by scaled `scores` and by which techniques are `good`.
    /// If the observer cancels, the best combination so far is taken. Rows with equal features count
    /// as one instance.
    pub fn select(
        &self,
        features: ArrayView2<'_, f64>,
        scores: ArrayView2<'_, f64>,
        good: ArrayView2<'_, bool>,
        seed: Seed,
        observer: &dyn Observer,
    ) -> Result<Selection> {
        self.check()?;
        check("the matrix of features", features, good.nrows())?;
        check("the matrix of scores", scores, good.nrows())?;
        require_len("the number of techniques", good.ncols(), scores.ncols())?;
        self.select_among(features, scores, good, &Copies::equal(features, scores), seed, observer)
    }

    /// As [`select`](Self::select), where the copies are known.
    pub(crate) fn select_among(
        &self,
        features: ArrayView2<'_, f64>,
        scores: ArrayView2<'_, f64>,
        good: ArrayView2<'_, bool>,
        copies: &Copies,
        seed: Seed,
        observer: &dyn Observer,
    ) -> Result<Selection> {
        let all = match self.spearman {
            true => correlations(ranks(features)?.view(), ranks(scores)?.view()),
            false => correlations(features, scores),
        };
        let correlations = strongest_of_each(&all);
        let passed = self.filter(&all, &correlations, copies.groups.len());

        let (mut clusters, mut error) =
            (passed.iter().map(|&feature| vec![feature]).collect_vec(), None);
        let mut chosen = passed.clone();
        if passed.len() > self.clusters {
            let candidates = features.select(Axis(1), &passed);
            let groups = clusters::of(candidates.view(), self, seed.split(0));
            let contest = Contest::new(candidates.view(), good, copies, seed.split(1));
            let (best, its_error) = contest.run(&groups, self, observer)?;
            clusters = groups.iter().map(|group| picked(&passed, group)).collect();
            (chosen, error) = (picked(&passed, &best), Some(its_error));
        }
        chosen.sort_unstable();
        Ok(Selection { features: chosen, correlations, clusters, error })
    }

    /// The features that pass, from the strongest to the weakest.
    fn filter(&self, all: &Array2<f64>, correlations: &[f64], rows: usize) -> Vec<usize> {
        let leaders: Vec<usize> = all.columns().into_iter().map(strongest).collect();
        let significant = least_significant(rows, self.p_value);
        let strength = |feature: usize| correlations[feature].abs();
        let passes = |&(place, feature): &(usize, usize)| {
            let is_strong =
                strength(feature) >= self.least_correlation || leaders.contains(&feature);
            place < FEWEST || (is_strong && strength(feature) >= significant)
        };
        let order = sorted_by(0..all.nrows(), |feature| -strength(feature)).into_iter();
        order.enumerate().filter(passes).map(|(_, feature)| feature).take(MOST).collect()
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        require_share("the least correlation", self.least_correlation)?;
        require_share("the filter's p-value", self.p_value)?;
        require_count("the number of clusters", self.clusters, 2)?;
        require_count("the number of restarts", self.restarts, 1)?;
        require_count("the number of combinations", self.combinations, 1)?;
        require_count("the number of trees", self.trees, 1)
    }
}

impl Selection {
    /// Every feature, each in a cluster of its own.
    pub(crate) fn all(features: ArrayView2<'_, f64>, scores: ArrayView2<'_, f64>) -> Self {
        Self {
            features: (0..features.ncols()).collect(),
            correlations: strongest_of_each(&correlations(features, scores)),
            clusters: (0..features.ncols()).map(|feature| vec![feature]).collect(),
            error: None,
        }
    }
}

fn strongest_of_each(correlations: &Array2<f64>) -> Vec<f64> {
    correlations.rows().into_iter().map(|row| row[strongest(row)]).collect()
}

fn strongest(correlations: ArrayView1<'_, f64>) -> usize {
    correlations.iter().position_min_by(|a, b| b.abs().total_cmp(&a.abs())).unwrap_or(0)
}

fn ranks(matrix: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
    let mut ranks = matrix.to_owned();
    for mut column in ranks.columns_mut() {
        let ranks = mid_ranks(&column.to_vec())?;
        column.assign(&ArrayView1::from(&ranks));
    }
    Ok(ranks)
}
