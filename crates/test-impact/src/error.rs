use std::io;
use std::path::{Path, PathBuf};

/// The result of anything here that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why no tests could be chosen or run. A test that fails is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
    /// The runner could not be started.
    #[error(transparent)]
    Process(#[from] sbst_io::process::ProcessError),
    /// The record could not be stored.
    #[error(transparent)]
    Write(#[from] sbst_io::WriteError),
    /// A file or folder could not be used.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The tests cannot be listed or watched. This is an error only where running them all is no answer.
    #[error("{0}")]
    Unwatchable(String),
    /// A suite was asked for where no tests are recorded.
    #[error("{} holds no record of tests; `sbst test` makes one", .0.display())]
    NoRecord(PathBuf),
    /// The recorded tests make no suite.
    #[error(transparent)]
    Suite(#[from] test_selector::Error),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: io::Error) -> Self {
        Self::File { path: path.to_owned(), cause }
    }
}
