use std::fmt;

use sbst_traits::StopReason;
use serde::{Deserialize, Serialize};

use crate::detection::{Change, Drift, Verdict};
use crate::harness::Results;

/// What a [`Runner`](super::Runner) did.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// Every target of the suite, in the order of the run.
    pub outcomes: Vec<TargetRun>,
    /// Why some did not run, or `Converged` if all did.
    pub stop: StopReason,
    /// Whether the benchmarks that ran moved together.
    pub drift: Option<Drift>,
    /// All that was measured.
    #[serde(skip)]
    pub results: Results,
}

/// What became of one target: a benchmark, or a family that its harness runs together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TargetRun {
    /// Its name.
    pub target: String,
    /// Why it had this place in the order.
    pub reason: String,
    /// How it went.
    pub status: Status,
    /// What went wrong, if anything.
    pub problem: Option<String>,
    /// How long it ran.
    pub seconds: f64,
    /// How many forks finished; against a commit, how many pairs.
    #[serde(default)]
    pub forks: usize,
    /// The verdict on each of its benchmarks.
    pub changes: Vec<Change>,
}

/// How a target's run went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It ran, with fewer forks if the budget ended. Or the harness says that it skipped it.
    Ran,
    /// The command or the benchmark failed, or it measured nothing.
    Failed,
    /// It took longer than the timeout.
    TimedOut,
    /// It did not fit into the rest of the budget, or the run was cancelled.
    Skipped,
    /// It had the whole budget, and not one fork finished.
    TooLong,
}

impl Run {
    /// The verdicts of all targets.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.outcomes.iter().flat_map(|outcome| &outcome.changes)
    }

    /// Whether any benchmark gave a value.
    pub fn has_measured(&self) -> bool {
        self.changes().any(|change| change.new.is_some())
    }

    /// Whether something was measured, and no benchmark got slower, failed or timed out.
    pub fn passed(&self) -> bool {
        self.has_measured()
            && self.changes().all(|change| change.verdict != Verdict::Slower)
            && !self.outcomes.iter().any(|o| matches!(o.status, Status::Failed | Status::TimedOut))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ran => "ran",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
            Self::Skipped => "skipped",
            Self::TooLong => "too long",
        })
    }
}
