//! Why a test is due.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Why a test has to run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// No run of it is recorded.
    New,
    /// It failed when it last ran.
    Failed,
    /// It depends on a change. The text says which, and how.
    Affected(Arc<str>),
    /// Something has changed that any test may depend on. The text says what.
    Everything(Arc<str>),
    /// It passed, but that run cannot be relied on. The text says why.
    Unsure(Arc<str>),
    /// It no longer builds or loads.
    Broken,
    /// Branches were asked for, and it has none recorded.
    NoBranches,
    /// All tests were asked for.
    All,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::New => f.write_str("no run of it is recorded"),
            Self::Failed => f.write_str("it failed last time"),
            Self::Affected(how) | Self::Unsure(how) => f.write_str(how),
            Self::Everything(what) => write!(f, "{what}, which can affect any test"),
            Self::Broken => f.write_str("it no longer builds or loads"),
            Self::NoBranches => f.write_str("its branches are not recorded"),
            Self::All => f.write_str("all tests were asked for"),
        }
    }
}
