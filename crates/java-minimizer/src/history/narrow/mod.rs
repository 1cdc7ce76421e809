//! What a test's outcome says to the narrowing of a range of commits.

use sbst_io::git::{Answer, GitError, Side};

use super::probe::Halt;
use crate::TestOutcome;

/// `ends` are the outcomes at the old end and at the new one: a pass and a failure. A failure of
/// another kind may be another bug, so it is only like that end.
pub(super) fn answer(ends: &[TestOutcome; 2], outcome: &TestOutcome) -> Answer {
    let side = |is_like: &dyn Fn(&TestOutcome) -> bool| {
        Some([Side::Old, Side::New][ends.iter().position(is_like)?])
    };
    (side(&|end| outcome.agrees_with(end)).map(Answer::Surely))
        .or_else(|| side(&|end| outcome.is_failure() && end.is_failure()).map(Answer::Perhaps))
        .unwrap_or(Answer::Skip)
}

impl From<GitError> for Halt {
    fn from(error: GitError) -> Self {
        Self::Error(error.into())
    }
}

#[cfg(test)]
mod tests;
