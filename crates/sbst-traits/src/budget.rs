use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The limits of a run. It stops at the first one that it meets.
///
/// ```
/// # use sbst_traits::Budget;
/// # use std::time::Duration;
/// let budget = Budget::evaluations(25_000).or_time(Duration::from_secs(10)).or_target([0.0]);
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Budget {
    /// The exact number of evaluations after which to stop.
    pub evaluations: Option<u64>,
    /// The wall-clock time after which to stop.
    pub time: Option<Duration>,
    /// Stop when a feasible solution is at or below these values in every objective.
    pub target: Option<Vec<f64>>,
    /// Stop after this many evaluations without progress.
    pub stagnation: Option<u64>,
}

impl Budget {
    /// No limit: the run ends when it converges or is cancelled.
    pub const fn unlimited() -> Self {
        Self { evaluations: None, time: None, target: None, stagnation: None }
    }

    /// Stops after exactly `count` evaluations.
    pub fn evaluations(count: u64) -> Self {
        Self { evaluations: Some(count), ..Self::unlimited() }
    }

    /// Stops after `limit` of wall-clock time. Such a run is not reproducible.
    pub fn time(limit: Duration) -> Self {
        Self::unlimited().or_time(limit)
    }

    /// Also stops after `limit` of wall-clock time.
    #[must_use]
    pub fn or_time(self, limit: Duration) -> Self {
        Self { time: Some(limit), ..self }
    }

    /// Also stops when a feasible solution is at or below `objectives` in every objective.
    #[must_use]
    pub fn or_target(self, objectives: impl Into<Vec<f64>>) -> Self {
        Self { target: Some(objectives.into()), ..self }
    }

    /// Also stops after `evaluations` without progress.
    #[must_use]
    pub fn or_stagnation(self, evaluations: u64) -> Self {
        Self { stagnation: Some(evaluations), ..self }
    }

    /// Whether it has no limit but perhaps a time.
    pub fn is_only_time(&self) -> bool {
        self.evaluations.is_none() && self.target.is_none() && self.stagnation.is_none()
    }
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// The evaluations were spent.
    Evaluations,
    /// The time was up.
    Time,
    /// The target was reached.
    Target,
    /// There was no progress for too long.
    Stagnation,
    /// The algorithm had nothing left to try.
    Converged,
    /// The observer asked to stop.
    Cancelled,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Evaluations => "the evaluations were spent",
            Self::Time => "the time was up",
            Self::Target => "the target was reached",
            Self::Stagnation => "progress had stalled",
            Self::Converged => "nothing was left to try",
            Self::Cancelled => "it was cancelled",
        })
    }
}
