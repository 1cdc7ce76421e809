//! The repository in which a test is looked for.

use std::path::Path;

pub use sbst_io::git::Commit;
use sbst_io::git::{Git, GitError};

use crate::Error;

/// A git repository. It may be bare, shallow or partial, and is only read.
#[derive(Debug, Clone)]
pub struct Repository {
    pub(super) git: Git,
}

impl Repository {
    /// The repository that holds a folder, whatever `GIT_DIR` says. Fails if there is none.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { git: Git::open(folder)? })
    }

    /// The repository that `git` would use here. Fails if there is none.
    pub fn current() -> Result<Self, Error> {
        Ok(Self { git: Git::current()? })
    }

    /// The commit that a branch, a tag, an id or any other revision names. Fails if none.
    pub fn commit(&self, revision: &str) -> Result<Commit, Error> {
        Ok(self.git.commit(revision)?)
    }

    /// The commit that the user's own `git bisect` wants tested, also under `--no-checkout`.
    pub fn commit_under_test(&self) -> Result<Commit, Error> {
        Ok(self.git.commit_under_test()?)
    }
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        match error {
            GitError::Process(error) => error.into(),
            GitError::Failed { command, problem } => Self::Git { command, problem },
            GitError::Revision { name, problem } => Self::Revision { name, problem },
        }
    }
}
