use std::fmt;

use core_metrics::forest::{Forest, ForestSettings};
use core_metrics::stats::median;
use ndarray::Array2;
use sbst_traits::{Observer, Seed, require};
use serde::{Deserialize, Serialize};

use super::Splits;
use super::descending;
use super::linear::Linear;
use crate::subjects::{BRANCHES, is_alike};
use crate::{Error, IndexMap, Result, Subjects};

/// The forest's leaves are large and its say is halved, since one class's gain is mostly luck.
const CORRECTION_LEAF: usize = 5;
const CORRECTION: f64 = 0.5;
const CORRECTION_TREES: usize = 50;
/// The correction must raise the median AUC ratio by this much, over this many splits.
const CLEAR_LEAD: (f64, usize) = (0.015, 9);
const LEAST_SUBJECTS: usize = 3;

/// A way to rank subjects by their features.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ranker {
    /// `Branches`, unless `Corrected` is clearly better on held-out training subjects.
    #[default]
    Auto,
    /// The branch count, times a forest's estimate of the root of the gain for each branch.
    /// Without a branch count it is the paper's forest.
    Corrected,
    /// The branch count alone. It learns nothing.
    Branches,
    /// The paper's choice: a random forest of 200 trees of depth 5.
    Forest,
    /// Linear regression.
    Linear,
}

impl Ranker {
    /// Every ranker.
    pub const ALL: [Self; 5] =
        [Self::Auto, Self::Corrected, Self::Branches, Self::Forest, Self::Linear];
}

impl fmt::Display for Ranker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Predicts Tuning Gain from features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GainModel {
    /// Each feature, with its median, which stands in for a missing value.
    features: Vec<(String, f64)>,
    fitted: Fitted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Fitted {
    /// The branch count is the first feature here, and in `Branches`.
    Corrected {
        usual: f64,
        forest: Forest,
    },
    Branches,
    Forest(Forest),
    Linear(Linear),
}

impl GainModel {
    /// Learns each subject's gain from its features. It needs three subjects.
    pub fn fit(ranker: Ranker, subjects: &Subjects, gains: &[f64], seed: Seed) -> Result<Self> {
        let count = subjects.len();
        require(
            count >= LEAST_SUBJECTS,
            "the number of subjects to learn from",
            count,
            "at least 3",
        )?;
        require(gains.len() == count, "the number of gains", gains.len(), count)?;
        if let Some(gain) = gains.iter().find(|gain| !(0.0..f64::INFINITY).contains(*gain)) {
            require(false, "a gain", gain, "finite and not negative")?;
        }
        let ranker =
            if ranker == Ranker::Auto { best_ranker(subjects, gains, seed) } else { ranker };
        if ranker == Ranker::Branches {
            return Self::by_size(subjects);
        }
        let size = subjects.size_feature();
        let is_size = |name: &str| size.is_some_and(|size| is_alike(name, size));
        let others = subjects.features().map(|(name, _)| name).filter(|name| !is_size(name));
        let features = medians(subjects, size.into_iter().chain(others))?;
        let matrix = matrix(&features, subjects)?;
        let forest = paper_forest(seed);
        let fitted = match ranker {
            Ranker::Linear => Fitted::Linear(Linear::fit(matrix.view(), gains)?),
            Ranker::Corrected if size == Some(&features[0].0) => {
                let rates = gains
                    .iter()
                    .zip(matrix.column(0))
                    .map(|(gain, &size)| gain.sqrt() / scale(size));
                let rates: Vec<_> = rates.collect();
                let forest = forest
                    .trees(CORRECTION_TREES)
                    .least_leaf(CORRECTION_LEAF)
                    .features_per_split(features.len().div_ceil(3));
                Fitted::Corrected {
                    usual: core_metrics::stats::mean(&rates)?,
                    forest: forest.fit(matrix.view(), &rates)?,
                }
            }
            _ => Fitted::Forest(forest.fit(matrix.view(), gains)?),
        };
        Ok(Self { features, fitted })
    }

    /// The baseline, which needs no runs: it predicts the branch count.
    pub fn by_size(subjects: &Subjects) -> Result<Self> {
        let missing = || {
            let names = BRANCHES.join("`, `");
            Error::Data(format!("ranking without a model needs a feature `{names}` or `wmc`"))
        };
        let size = subjects.size_feature().ok_or_else(missing)?;
        Ok(Self { features: medians(subjects, [size])?, fitted: Fitted::Branches })
    }

    /// Each subject's predicted gain. The subjects must have the features that it was fitted on.
    pub fn predict(&self, subjects: &Subjects) -> Result<Vec<f64>> {
        let matrix = matrix(&self.features, subjects)?;
        let sizes = matrix.rows().into_iter().map(|row| row.get(0).copied().unwrap_or(0.0));
        Ok(match &self.fitted {
            Fitted::Branches => sizes.collect(),
            Fitted::Forest(forest) => forest.predict(matrix.view())?,
            Fitted::Linear(linear) => linear.predict(matrix.view()),
            Fitted::Corrected { usual, forest } => {
                let rates = forest
                    .predict(matrix.view())?
                    .into_iter()
                    .map(|rate| usual + CORRECTION * (rate - usual));
                rates.zip(sizes).map(|(rate, size)| (rate * scale(size)).powi(2)).collect()
            }
        })
    }

    /// The subjects' indices, the highest predicted gain first, and in their own order where equal.
    pub fn order(&self, subjects: &Subjects) -> Result<Vec<usize>> {
        Ok(descending(&self.predict(subjects)?))
    }

    /// Each feature's share of what the model has learned, the largest first.
    pub fn importances(&self) -> Vec<(&str, f64)> {
        let shares = match &self.fitted {
            Fitted::Branches => &[1.0],
            Fitted::Corrected { forest, .. } | Fitted::Forest(forest) => forest.importances(),
            Fitted::Linear(linear) => &linear.importances[..],
        };
        let named = |at: usize| Some((self.features.get(at)?.0.as_str(), shares[at]));
        descending(shares).into_iter().filter_map(named).collect()
    }

    /// A gain is the product of two spreads, and a branch count is like one.
    pub(super) fn sizes(&self, subjects: &Subjects) -> Result<Vec<f64>> {
        let size = |gain: f64| {
            if self.fitted == Fitted::Branches { gain } else { gain.signum() * gain.abs().sqrt() }
        };
        Ok(self.predict(subjects)?.into_iter().map(size).collect())
    }
}

/// Recursive feature elimination: fits, drops the least important feature, and repeats until
/// `keep` are left. Returns them, the most important first. `Corrected` keeps the branch count.
///
/// Once `observer` cancels, the rest are dropped in one step.
pub fn eliminate_features(
    ranker: Ranker,
    subjects: &Subjects,
    gains: &[f64],
    keep: usize,
    seed: Seed,
    observer: &dyn Observer,
) -> Result<Vec<String>> {
    require(keep > 0, "the number of features to keep", keep, "at least 1")?;
    let ranker = if ranker == Ranker::Auto { best_ranker(subjects, gains, seed) } else { ranker };
    let mut left = subjects.clone();
    loop {
        let model = GainModel::fit(ranker, &left, gains, seed)?;
        let mut names: Vec<_> = model.importances().into_iter().map(|(name, _)| name).collect();
        if matches!(model.fitted, Fitted::Corrected { .. }) {
            names.sort_by_key(|&name| name != model.features[0].0);
        }
        if names.len() <= keep || observer.cancelled() {
            return Ok(names.into_iter().take(keep).map(str::to_owned).collect());
        }
        left = left.with_only(&names[..names.len() - 1]);
    }
}

fn best_ranker(subjects: &Subjects, gains: &[f64], seed: Seed) -> Ranker {
    let rivals = [Ranker::Corrected, Ranker::Branches];
    match Splits::new(CLEAR_LEAD.1).seed(seed).score(&rivals, subjects, gains) {
        Ok(scores) if scores[0].auc_ratio > scores[1].auc_ratio + CLEAR_LEAD.0 => Ranker::Corrected,
        // There is no branch count, or too little data to compare.
        _ if GainModel::by_size(subjects).is_err() => Ranker::Corrected,
        _ => Ranker::Branches,
    }
}

pub(crate) fn paper_forest(seed: Seed) -> ForestSettings {
    ForestSettings::new().trees(200).depth(5).seed(seed)
}

/// Keeps the rates of tiny classes from swamping the rest.
fn scale(branches: f64) -> f64 {
    branches.max(0.0) + 10.0
}

/// The features that have any value.
fn medians<'a>(
    subjects: &Subjects,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<(String, f64)>> {
    let with_median = |name: &str| {
        let known: Vec<_> =
            subjects.values(name)?.iter().copied().filter(|value| !value.is_nan()).collect();
        Some((name.to_owned(), median(&known).ok()?))
    };
    let features: IndexMap<_, _> = names.into_iter().filter_map(with_median).collect();
    if features.is_empty() {
        return Err(Error::Data("the subjects have no numeric feature to rank them by".into()));
    }
    Ok(features.into_iter().collect())
}

fn matrix(features: &[(String, f64)], subjects: &Subjects) -> Result<Array2<f64>> {
    let mut matrix = Array2::zeros((subjects.len(), features.len()));
    for ((name, median), mut column) in features.iter().zip(matrix.columns_mut()) {
        let missing = || {
            Error::Data(format!("the model needs the feature `{name}`, which the subjects lack"))
        };
        let values = subjects.values(name).ok_or_else(missing)?;
        column
            .iter_mut()
            .zip(values)
            .for_each(|(cell, value)| *cell = if value.is_nan() { *median } else { *value });
    }
    Ok(matrix)
}
