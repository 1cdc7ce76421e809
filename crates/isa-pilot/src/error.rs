use std::fmt::Display;

use sbst_traits::require_within;
pub(crate) use sbst_traits::{SettingError, require};

/// The result of a function of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an analysis could not be made or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// A setting or an argument has a value that cannot work.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A feature or a technique cannot be used.
    #[error("column `{name}`: {problem}")]
    Column { name: String, problem: String },
    /// The data as a whole does not fit the job.
    #[error("{0}")]
    Data(String),
    /// A statistic or a forest is undefined on the data.
    #[error(transparent)]
    Metrics(#[from] core_metrics::Error),
    /// A table, a model or a file of options cannot be used.
    #[cfg(feature = "files")]
    #[error("{}: {problem}", path.display())]
    File { path: std::path::PathBuf, problem: String },

    /// A file could not be read.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Read(#[from] sbst_io::ReadError),
    /// A file could not be written.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Write(#[from] sbst_io::WriteError),
    /// A folder of output could not be replaced, and is as it was.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Folder(#[from] sbst_io::FolderError),
}

impl Error {
    pub(crate) fn column(name: &str, problem: impl Display) -> Self {
        Self::Column { name: name.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn data(problem: impl Display) -> Self {
        Self::Data(problem.to_string())
    }

    #[cfg(feature = "files")]
    pub(crate) fn file(path: &std::path::Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}

pub(crate) fn require_share(what: &str, value: f64) -> Result<(), SettingError> {
    require_within(what, value, 0.0..=1.0)
}

pub(crate) fn require_count(what: &str, value: usize, least: usize) -> Result<(), SettingError> {
    require_within(what, value, least..=100_000)
}

pub(crate) fn require_len(what: &str, found: usize, expected: usize) -> Result<(), SettingError> {
    require(found == expected, what, found, expected)
}
