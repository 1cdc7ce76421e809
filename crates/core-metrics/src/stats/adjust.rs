use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Result, check_probabilities};
use crate::order::argsort;

/// A correction for making many tests at once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Adjustment {
    /// No correction.
    None,
    /// Bounds the chance of any false finding.
    Bonferroni,
    /// Bounds the same chance, and finds at least as much.
    #[default]
    Holm,
    /// Bounds the expected share of false findings, for independent or positively dependent tests.
    BenjaminiHochberg,
    /// Bounds that share under any dependence.
    BenjaminiYekutieli,
}

/// The p-values corrected for their number, in input order. Compare them with the usual level.
pub fn adjust(p_values: &[f64], adjustment: Adjustment) -> Result<Vec<f64>> {
    check_probabilities("p-value", p_values)?;
    let count = p_values.len() as f64;
    let mut adjusted = p_values.to_vec();
    let rising = argsort(p_values.iter().copied()).into_iter().enumerate();
    match adjustment {
        Adjustment::None => {}
        Adjustment::Bonferroni => adjusted.iter_mut().for_each(|p| *p = (*p * count).min(1.0)),
        Adjustment::Holm => {
            let mut floor = 0.0;
            for (lower, index) in rising {
                floor = (p_values[index] * (count - lower as f64)).clamp(floor, 1.0);
                adjusted[index] = floor;
            }
        }
        Adjustment::BenjaminiHochberg | Adjustment::BenjaminiYekutieli => {
            let dependence = match adjustment {
                Adjustment::BenjaminiHochberg => 1.0,
                _ => (1..=p_values.len()).map(|k| 1.0 / k as f64).sum(),
            };
            let mut ceiling = 1.0;
            for (lower, index) in rising.rev() {
                ceiling = (p_values[index] * dependence * count / (lower + 1) as f64).min(ceiling);
                adjusted[index] = ceiling;
            }
        }
    }
    Ok(adjusted)
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Bonferroni => "Bonferroni",
            Self::Holm => "Holm",
            Self::BenjaminiHochberg => "Benjamini-Hochberg",
            Self::BenjaminiYekutieli => "Benjamini-Yekutieli",
        })
    }
}
