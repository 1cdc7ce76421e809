use std::fmt::Display;
use std::path::PathBuf;

/// The result of a function of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why tuning could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// A setting or an argument has a value that cannot work.
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
    /// A parameter is defined wrongly, or was given a value that it does not have.
    #[error("parameter `{name}`: {problem}")]
    Parameter { name: String, problem: String },
    /// Subjects, features or recorded runs do not fit the job.
    #[error("{0}")]
    Data(String),
    /// The first trials all failed, so the rest of the budget was not spent.
    #[error(
        "the first {trials} trials all failed, and will be tried again next time; one said: {cause}"
    )]
    NothingWorks { trials: usize, cause: String },
    /// A study, a model or a folder of state cannot be used.
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    /// A file of the generator is not the one that gave the study's scores.
    #[error(
        "`{file}` has changed since the study began, so new scores may not be comparable; restore it, choose another folder, or if it scores as before, delete {}",
        record.display()
    )]
    GeneratorChanged { file: String, record: PathBuf },

    /// The cluster refused or lost the work.
    #[error("Slurm: {0}")]
    Slurm(String),
    /// An optimizer failed.
    #[error("the search failed: {0}")]
    Search(Box<dyn std::error::Error + Send + Sync>),
    /// A statistic or a forest is undefined on the data.
    #[error(transparent)]
    Metrics(#[from] core_metrics::Error),
    /// A file could not be read.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Read(#[from] sbst_io::ReadError),
    /// A file could not be written.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Write(#[from] sbst_io::WriteError),
    /// A program could not be started.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Process(#[from] sbst_io::process::ProcessError),
}

impl Error {
    pub(crate) fn parameter(name: &str, problem: impl Display) -> Self {
        Self::Parameter { name: name.to_owned(), problem: problem.to_string() }
    }

    #[cfg(feature = "files")]
    pub(crate) fn file(path: &std::path::Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}

/// Names the file in an error of the system or of a format.
#[cfg(feature = "files")]
pub(crate) trait InFile<T> {
    fn in_file(self, path: &std::path::Path) -> Result<T>;
}

#[cfg(feature = "files")]
impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: &std::path::Path) -> Result<T> {
        self.map_err(|problem| Error::file(path, problem))
    }
}
