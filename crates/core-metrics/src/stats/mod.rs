//! Summaries, hypothesis tests, effect sizes and corrections for multiple testing.
//!
//! Values must be finite, and tied values share their mean rank. No result is ever NaN: data that
//! cannot tell its groups apart, such as all-equal values, has a statistic of 0 and a p-value of 1.

mod adjust;
mod describe;
mod effect;
mod groups;
mod mann_whitney;
mod p_value;
mod ranks;
mod spearman;
mod welch;
mod wilcoxon;

pub use adjust::{Adjustment, adjust};
pub use describe::{mad, mean, median, quantile, quantiles, variance};
pub use effect::{Magnitude, a12};
pub(crate) use groups::pairs;
pub use groups::{DunnPair, Omnibus, dunn, friedman, kruskal_wallis};
pub use mann_whitney::{MannWhitney, mann_whitney, mann_whitney_with, stratified_mann_whitney};
pub use p_value::{Exactness, PValue};
pub use ranks::mid_ranks;
pub use spearman::{Spearman, spearman};
pub use welch::{Welch, welch};
pub use wilcoxon::{Wilcoxon, Zeros, wilcoxon, wilcoxon_with};
