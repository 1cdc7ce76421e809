use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

use crate::error::{Error, Result};

/// The p-values of a test of `x` against `y`, under each alternative.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PValue {
    /// `x` differs from `y`: twice the smaller of the other two, at most 1.
    pub two_sided: f64,
    /// `x` tends to be lower.
    pub less: f64,
    /// `x` tends to be higher.
    pub greater: f64,
}

/// How a rank test finds its p-value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exactness {
    /// Exact while that takes no more than about a millisecond, else asymptotic.
    #[default]
    Auto,
    /// Counts every assignment of the observed ranks, so it is exact with ties too.
    Exact,
    /// The normal approximation, corrected for ties and continuity.
    Asymptotic,
    /// The normal approximation, corrected for ties only.
    AsymptoticNoContinuity,
}

/// The sizes up to which a test is exact.
pub(super) struct ExactLimits {
    pub what: &'static str,
    pub by_default: usize,
    pub on_request: usize,
    pub advice: &'static str,
}

impl Exactness {
    pub(super) fn is_exact(self, size: usize, limits: &ExactLimits) -> Result<bool> {
        match self {
            Self::Auto => Ok(size <= limits.by_default),
            Self::Exact if size > limits.on_request => Err(Error::Argument {
                what: limits.what,
                value: size as f64,
                expected: limits.advice,
            }),
            _ => Ok(self == Self::Exact),
        }
    }

    pub(super) fn continuity(self) -> f64 {
        if self == Self::AsymptoticNoContinuity { 0.0 } else { 0.5 }
    }
}

impl PValue {
    pub(super) const NO_EVIDENCE: Self = Self { two_sided: 1.0, less: 1.0, greater: 1.0 };

    fn from_tails(less: f64, greater: f64) -> Self {
        let (less, greater) = (less.min(1.0), greater.min(1.0));
        Self { two_sided: (2.0 * less.min(greater)).min(1.0), less, greater }
    }

    /// From the probability of each value of a statistic up to the observed one, the last.
    /// `reflected` says that the statistic falls as `x` rises.
    pub(super) fn exact(lower_tail: &[f64], reflected: bool) -> Self {
        let Some((observed, below)) = lower_tail.split_last() else { return Self::NO_EVIDENCE };
        let below: f64 = below.iter().sum();
        let (near, far) = (below + observed, 1.0 - below);
        if reflected { Self::from_tails(far, near) } else { Self::from_tails(near, far) }
    }

    /// For a normal statistic that lies `shift` above its mean.
    pub(super) fn normal(shift: f64, variance: f64, continuity: f64) -> Self {
        if variance <= 0.0 {
            return Self::NO_EVIDENCE;
        }
        let tail = |shift: f64| Normal::standard().sf((shift - continuity) / variance.sqrt());
        Self::from_tails(tail(-shift), tail(shift))
    }

    pub(super) fn student(t: f64, degrees_of_freedom: f64) -> Self {
        match StudentsT::new(0.0, 1.0, degrees_of_freedom) {
            Ok(student) => Self::from_tails(student.cdf(t), student.sf(t)),
            Err(_) => Self::NO_EVIDENCE,
        }
    }
}

pub(super) fn chi_squared_tail(statistic: f64, degrees_of_freedom: usize) -> f64 {
    ChiSquared::new(degrees_of_freedom as f64).map_or(1.0, |chi| chi.sf(statistic))
}
