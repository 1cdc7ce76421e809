use std::fmt;

use serde::{Deserialize, Serialize};

/// How a test ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum TestOutcome {
    /// It ran and passed.
    Pass,
    /// It failed in code of its own project.
    Fail {
        /// The class of what was thrown, by its original name.
        exception: String,
        /// Its message.
        message: String,
    },
    /// The run says nothing about how the test used to end.
    Undecided {
        /// Why not.
        cause: String,
    },
}

impl TestOutcome {
    /// `pass`, `fail` or `undecided`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail { .. } => "fail",
            Self::Undecided { .. } => "undecided",
        }
    }

    /// Whether it is a failure.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Fail { .. })
    }

    /// Whether it is neither a pass nor a failure.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Self::Undecided { .. })
    }

    /// Undecided, since `reason` may be what made it pass or fail.
    pub(super) fn doubted(&self, reason: &str) -> Self {
        let cause = match self {
            Self::Pass => format!("it passes, but {reason}"),
            Self::Fail { exception, .. } => {
                format!("it fails with {exception}, perhaps because {reason}")
            }
            Self::Undecided { cause } => cause.clone(),
        };
        Self::Undecided { cause }
    }

    /// Whether both pass, or both fail with one class of exception.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fail { exception: a, .. }, Self::Fail { exception: b, .. }) => a == b,
            pair => matches!(pair, (Self::Pass, Self::Pass)),
        }
    }
}

impl fmt::Display for TestOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass => f.write_str("pass"),
            Self::Fail { exception, message } if message.is_empty() => {
                write!(f, "fail: {exception}")
            }
            Self::Fail { exception, message } => write!(f, "fail: {exception}: {message}"),
            Self::Undecided { cause } => write!(f, "undecided: {cause}"),
        }
    }
}

/// One test and its outcome.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The test, as it was named.
    pub test: String,
    /// How it ended.
    #[serde(flatten)]
    pub outcome: TestOutcome,
    /// The options that made the JVM behave like JDK 8, if the outcome depends on them.
    pub java_options: Vec<String>,
}

impl TestResult {
    pub(super) fn new(test: &str, outcome: TestOutcome) -> Self {
        Self { test: test.into(), outcome, java_options: Vec::new() }
    }
}

impl fmt::Display for TestResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark =
            if self.java_options.is_empty() { "" } else { " (on a JVM set up like JDK 8)" };
        write!(f, "{}{remark}: {}", self.test, self.outcome)
    }
}
