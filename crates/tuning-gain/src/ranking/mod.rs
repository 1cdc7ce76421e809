//! Predicting which subjects have the most to gain from tuning.
//!
//! ```
//! use tuning_gain::ranking::{Splits, Training};
//! use tuning_gain::{Landscape, Seed, Space};
//!
//! let runs = Landscape::new(&Space::paper(), 30, Seed::new(1))?.runs(1)?;
//! let ranking = Training::new(&runs).splits(Splits::new(3)).run(runs.subjects())?;
//! assert!(ranking.scores[0].auc_ratio > 0.5);
//! println!("Tune {} first.", ranking.order[0].subject);
//! # Ok::<(), tuning_gain::Error>(())
//! ```

mod linear;
mod model;
mod training;
mod validation;

pub(crate) use self::model::paper_forest;
pub use self::model::{GainModel, Ranker, eliminate_features};
pub use self::training::{Ranked, Ranking, Training};
pub(crate) use self::validation::setters_of_splits;
pub use self::validation::{RankingScore, Splits};
use crate::{Result, Subjects};

/// Even a subject without branches gets this share of the mean size.
const LEAST_SIZE: f64 = 0.02;

/// For each subject, a positive number to which the spread of its scores should be proportional.
/// Without a model it is the branch count, and without that they are all alike.
pub(crate) fn sizes(subjects: &Subjects, model: Option<&GainModel>) -> Result<Vec<f64>> {
    let sizes = match model {
        Some(model) => model.sizes(subjects)?,
        None if subjects.size_feature().is_some() => {
            GainModel::by_size(subjects)?.sizes(subjects)?
        }
        None => vec![1.0; subjects.len()],
    };
    let (lowest, highest) =
        sizes.iter().fold((0.0f64, 0.0f64), |(l, h), &size| (l.min(size), h.max(size)));
    let shares: Vec<_> = sizes
        .iter()
        .map(|size| (size - lowest) / (highest - lowest).max(f64::MIN_POSITIVE))
        .collect();
    let floor = LEAST_SIZE * core_metrics::stats::mean(&shares)?;
    Ok(shares.iter().map(|share| share + if floor > 0.0 { floor } else { 1.0 }).collect())
}

/// The places of `values`, highest first, and in their own order where equal.
pub(crate) fn descending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order
}
