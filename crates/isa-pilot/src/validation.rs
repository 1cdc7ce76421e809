//! What the selectors are worth on instances that no fitted step has seen.

use core_metrics::stats::variance;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::matrix::{mean, ratio, share};
use crate::{Columns, Goal, Outcomes, Selector};

/// The forests are followed if their gain is this many standard errors.
const EVIDENCE: f64 = 2.0;

/// What each way of choosing took for an instance that was held out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HeldOut {
    pub row: usize,
    /// What the row has in common with its copies.
    pub instance: usize,
    pub forest: usize,
    pub space: usize,
    pub single_best: usize,
}

/// Each way of choosing a technique, cross-validated. Scaling, feature selection, the projection,
/// the classifiers, the forests and the single best are all fitted again in each fold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// How many instances were held out: all, unless the analysis was stopped.
    pub held_out: usize,
    /// Choosing by instance, as each fold's selector did. It may lose to the single best.
    pub selector: Score,
    /// The forests on all features, which are that selector.
    pub forest: Score,
    /// The toolkits' selector, on the coordinates.
    pub space: Score,
    /// Always the technique with the best mean.
    pub single_best: Score,
    /// Always the instance's best technique.
    pub oracle: Score,
    #[serde(default)]
    favours_forests: bool,
}

/// How one way of choosing did.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The mean result.
    pub mean: f64,
    /// The results' standard deviation.
    pub deviation: f64,
    /// The share of choices that are good.
    pub good: f64,
    /// The share of the way from the single best's mean to the oracle's. Below 0 is worse.
    pub gap_closed: f64,
    /// The standard error of `gap_closed`.
    pub gap_closed_error: f64,
}

impl Validation {
    /// `None` if nothing was held out. `fitted` is the selector of all instances.
    pub(crate) fn new(
        held_out: &[HeldOut],
        performance: &Columns,
        outcomes: &Outcomes,
        goal: &Goal,
        fitted: &Selector,
    ) -> Option<Self> {
        let result = |held: &HeldOut, technique: usize| performance.values()[[held.row, technique]];
        let lead = |held: &HeldOut, technique: usize| {
            goal.merit(result(held, technique) - result(held, held.single_best))
        };
        let gaps: Vec<f64> =
            held_out.iter().map(|held| lead(held, outcomes.best[held.row])).collect();
        let gap = mean(gaps.iter().copied());
        let score = |choice: &dyn Fn(&HeldOut) -> usize| {
            let (results, leads): (Vec<f64>, Vec<f64>) = held_out
                .iter()
                .map(|held| (result(held, choice(held)), lead(held, choice(held))))
                .unzip();
            let gap_closed = ratio(mean(leads.iter().copied()), gap);
            // The error of a ratio of two means.
            let misses = leads.iter().zip(&gaps).map(|(lead, gap)| lead - gap_closed * gap);
            let error = error_of_mean(held_out, misses);
            Score {
                deviation: deviation(&results),
                mean: mean(results),
                good: share(held_out.iter().map(|held| outcomes.good[[held.row, choice(held)]])),
                gap_closed,
                gap_closed_error: ratio(error, gap),
            }
        };
        let (forest, single_best) = (score(&|held| held.forest), score(&|held| held.single_best));
        // Among near equals, each fold's single best tends to lose on what was held out from it, so
        // beating that alone is too easy.
        let best_of_all = score(&|_| fitted.single_best());
        let shown = forest.gap_closed - EVIDENCE * forest.gap_closed_error;
        let favours_forests = fitted.switches() && shown > best_of_all.gap_closed.max(0.0);
        (!held_out.is_empty()).then(|| Self {
            held_out: held_out.len(),
            selector: forest,
            forest,
            space: score(&|held| held.space),
            single_best,
            oracle: score(&|held| outcomes.best[held.row]),
            favours_forests,
        })
    }

    /// Whether the model follows the forests, as they beat the single best by two standard errors.
    pub fn favours_forests(&self) -> bool {
        self.favours_forests
    }
}

/// The standard error of the mean of `values`, which add up to 0. Copies are no new evidence, so
/// their values are added first.
fn error_of_mean(held_out: &[HeldOut], values: impl Iterator<Item = f64>) -> f64 {
    let instances = held_out.iter().map(|held| held.instance);
    let by_instance = instances.zip(values).into_grouping_map().sum();
    // In order, so that rounding does not depend on the hash map.
    let mut sums = by_instance.into_values().collect_vec();
    sums.sort_unstable_by(f64::total_cmp);
    ratio(deviation(&sums) * (sums.len() as f64).sqrt(), held_out.len() as f64)
}

/// The sample deviation, or 0 of fewer than two values.
pub(crate) fn deviation(values: &[f64]) -> f64 {
    variance(values).map_or(0.0, f64::sqrt)
}
