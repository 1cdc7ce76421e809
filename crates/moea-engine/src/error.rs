/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a search could not be set up, continued or stored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument has a value that cannot work.
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
    /// A warm-start solution does not belong to the encoding.
    #[error("warm-start solution {index} does not fit the encoding: {reason}")]
    WarmStart {
        /// Its position among the given solutions, from 0.
        index: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// The problem changed its number of objectives.
    #[error("an evaluation has {found} objectives, but earlier ones had {expected}")]
    ObjectiveCount {
        /// The number in the first successful evaluation.
        expected: usize,
        /// The number in this one.
        found: usize,
    },
    /// A single-objective algorithm met several objectives.
    #[error(
        "{algorithm} takes one objective, but the problem has {found}; \
         add them up with weights, or use a multi-objective algorithm such as NSGA-II"
    )]
    SingleObjectiveOnly {
        /// The algorithm's name.
        algorithm: &'static str,
        /// The problem's number of objectives.
        found: usize,
    },
    /// More evaluations were reported than candidates were waiting.
    #[error("told {told} evaluations, but only {waiting} candidates were waiting; ask first")]
    TooManyEvaluations {
        /// The number reported.
        told: usize,
        /// The number waiting.
        waiting: usize,
    },
    /// A distance or a dependency names a coverage target that does not exist.
    #[error("there is no target {target}: the {count} targets are numbered from 0")]
    UnknownTarget {
        /// The number that was named.
        target: usize,
        /// How many targets there are.
        count: usize,
    },
    /// Coverage targets depend on each other in a cycle.
    #[error("target {target} depends on itself; leave out the dependency that closes the cycle")]
    DependencyCycle {
        /// A target on the cycle.
        target: usize,
    },
    /// Nothing could ever stop the run.
    #[error("the run would never end: give the budget a limit, or add an observer that cancels it")]
    Endless,
    /// An optimizer of your own refused a report.
    #[error(transparent)]
    Optimizer(Box<dyn std::error::Error + Send + Sync>),
    /// A checkpoint could not be made or understood.
    #[error("{place}: {reason}")]
    Checkpoint {
        /// The file, or "checkpoint" for text in memory.
        place: String,
        /// What is wrong.
        reason: String,
    },
    /// A checkpoint file could not be written.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Write(#[from] sbst_io::WriteError),
}

impl Error {
    /// This crate's own errors stay as they are.
    pub(crate) fn of_optimizer(error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        error.downcast().map_or_else(Self::Optimizer, |own| *own)
    }
}
