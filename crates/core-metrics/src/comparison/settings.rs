use serde::{Deserialize, Serialize};

use super::Observations;
use crate::stats::Adjustment;

/// How techniques are compared.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The test of each pair.
    pub test: Test,
    /// The correction for the number of pairs.
    pub adjustment: Adjustment,
    /// A corrected p-value below this is significant.
    pub alpha: f64,
    /// Whether the values are costs, such as times, rather than scores.
    pub lower_is_better: bool,
}

/// The test of a pair of techniques.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Test {
    /// `Wilcoxon` for several subjects with one value each, and otherwise `MannWhitney`.
    #[default]
    Auto,
    /// Ranks the repetitions within each subject. It speaks for these subjects only.
    MannWhitney,
    /// Pairs the medians of each subject. It speaks for subjects like these, and needs many.
    Wilcoxon,
    /// Ranks all values together, whatever their subject, after a Kruskal-Wallis test.
    Dunn,
}

impl Default for Settings {
    /// The test that suits the data, Holm's correction and a level of 0.05. Higher is better.
    fn default() -> Self {
        Self { test: Test::Auto, adjustment: Adjustment::Holm, alpha: 0.05, lower_is_better: false }
    }
}

impl Settings {
    /// Dunn's test, the Benjamini-Yekutieli correction and a level of 0.01, as in Laaber, Yue and
    /// Ali, "Evaluating Search-Based Software Microbenchmark Prioritization".
    pub fn paper() -> Self {
        let adjustment = Adjustment::BenjaminiYekutieli;
        Self { test: Test::Dunn, adjustment, alpha: 0.01, ..Self::default() }
    }
}

impl Test {
    pub(super) fn chosen_for(self, observations: &Observations) -> Self {
        match self {
            Self::Auto if observations.subjects().len() > 1 && !observations.has_repetitions() => {
                Self::Wilcoxon
            }
            Self::Auto => Self::MannWhitney,
            chosen => chosen,
        }
    }
}
