use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a history could not be read, stored, ordered or evaluated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] sbst_io::ReadError),
    /// A table's rows of one benchmark differ in a column that [`OtherColumns`](crate::OtherColumns)
    /// does not name.
    #[error("{cause}; make it part of the benchmark's name, or pool over it")]
    VaryingColumn {
        /// The file, and how the column varies.
        cause: sbst_io::ReadError,
        /// The column.
        factor: Box<sbst_io::Factor>,
    },
    /// A file could not be written.
    #[error(transparent)]
    Write(#[from] sbst_io::WriteError),
    /// A score could not be computed.
    #[error(transparent)]
    Metrics(#[from] core_metrics::Error),
    /// A search could not be set up.
    #[error(transparent)]
    Search(#[from] moea_engine::Error),
    /// A setting or an argument has a value that cannot work.
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
    /// A strategy or a setting lacks the input that it works on.
    #[error("{user} needs {what}")]
    Missing {
        /// The input.
        what: &'static str,
        /// What needs it.
        user: String,
    },
    /// The coverage is of other benchmarks than the history, or spells their names differently.
    #[error(
        "the coverage lists none of the benchmarks: it has `{covered}`, not names like `{known}`"
    )]
    NamesDiffer {
        /// A name in the coverage.
        covered: String,
        /// A name in the history or the suite.
        known: String,
    },
    /// A walk forward found no version to score.
    #[error("nothing to score: no benchmark changes in the third version or a later one")]
    NothingToScore,
    /// A suite's program could not be started.
    #[error(transparent)]
    Process(#[from] sbst_io::process::ProcessError),
    /// A suite did not list any benchmarks.
    #[error("cannot list the benchmarks of `{command}`: {problem}")]
    Listing {
        /// The suite's command.
        command: String,
        /// What went wrong.
        problem: String,
    },
    /// `git` has failed, or a revision cannot be used.
    #[error(transparent)]
    Git(#[from] sbst_io::git::GitError),
    /// The command that builds a suite has failed.
    #[error("`{command}` did not build the suite: {problem}")]
    Build {
        /// The command.
        command: String,
        /// What went wrong.
        problem: String,
    },
    /// Another version of a suite could not be built or listed.
    #[error("at `{revision}`: {problem}")]
    AtRevision {
        /// The revision as given.
        revision: String,
        /// What went wrong there.
        problem: Box<Error>,
    },
    /// A harness ended well without a result, and did not say that it skipped the benchmark.
    #[error(
        "it measured nothing; is there an option that turns benchmarks off, or runs them in parallel?"
    )]
    NothingMeasured,
    /// Two runs cannot be compared.
    #[error("the runs have no benchmark in common: the old has `{old}`, the new `{new}`")]
    NothingInCommon {
        /// A name in the old run.
        old: String,
        /// A name in the new run.
        new: String,
    },
    /// A measurement cannot be part of a history.
    #[error("cannot record `{benchmark}` in version `{version}`: {problem}")]
    Measurement {
        /// The version.
        version: String,
        /// The benchmark.
        benchmark: String,
        /// What is wrong.
        problem: String,
    },
    /// A rename would lose results, or has nothing to rename.
    #[error("cannot rename `{old}` to `{new}`: {problem}")]
    Rename {
        /// The name in the history.
        old: String,
        /// The name that it was to get.
        new: String,
        /// What is wrong.
        problem: String,
    },
    /// Rewriting the file would lose some of it.
    #[error("will not rewrite {}, since {reason}", path.display())]
    WouldLose {
        /// The file.
        path: PathBuf,
        /// What would be lost, and what to do about it.
        reason: String,
    },
}

impl Error {
    pub(crate) fn at_revision(revision: &str, problem: Self) -> Self {
        Self::AtRevision { revision: revision.to_owned(), problem: Box::new(problem) }
    }
}
