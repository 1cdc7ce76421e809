use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Exactness, mann_whitney_with};
use crate::error::Result;

/// Vargha and Delaney's Â₁₂: the chance that a value of `x` is above one of `y`, with ties counting
/// a half. 0.5 means no effect.
pub fn a12(x: &[f64], y: &[f64]) -> Result<f64> {
    Ok(mann_whitney_with(x, y, Exactness::Asymptotic)?.a12)
}

/// The customary name for the size of an effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Magnitude {
    /// `|2 Â₁₂ - 1|` is below 0.147.
    Negligible,
    /// It is below 0.33.
    Small,
    /// It is below 0.474.
    Medium,
    /// It is 0.474 or more.
    Large,
}

impl Magnitude {
    /// The magnitude of an [`a12`], in either direction.
    pub fn of(a12: f64) -> Self {
        // The slack keeps a value that is on a limit there, whichever way it was rounded.
        match (2.0 * a12 - 1.0).abs() + 1e-12 {
            0.474.. => Self::Large,
            0.33.. => Self::Medium,
            0.147.. => Self::Small,
            _ => Self::Negligible,
        }
    }
}

impl fmt::Display for Magnitude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Negligible => "negligible",
            Self::Small => "small",
            Self::Medium => "medium",
            Self::Large => "large",
        })
    }
}
