//! A suite in another commit, in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use sbst_io::git::Git;
use sbst_io::{WriteError, process};
use sbst_traits::{Deadline, Observer};
use tempfile::TempDir;

use super::Runner;
use super::execute;
use super::suite::{Harness, Suite, Target};
use crate::{Error, History, Result};

pub(super) struct Checkout {
    pub suite: Suite,
    tree: PathBuf,
    /// Where the suite runs, below the tree.
    prefix: PathBuf,
    _scratch: TempDir,
}

impl Checkout {
    /// An empty one, for a suite that runs at `prefix` within its repository.
    pub fn new(suite: &Suite, prefix: &Path) -> Result<Self> {
        let scratch = execute::scratch()?;
        let tree = scratch.path().join("tree");
        std::fs::create_dir(&tree).map_err(|cause| WriteError { path: tree.clone(), cause })?;
        let mut suite = Suite { directory: Some(tree.join(prefix)), ..suite.clone() };
        // In a shared folder Cargo would take one version's build for the other's.
        suite.environment.push(("CARGO_TARGET_DIR".into(), tree.join(prefix).join("target")));
        Ok(Self { suite: with_own_imports(suite), tree, prefix: prefix.into(), _scratch: scratch })
    }

    pub fn switch_to(&self, git: &Git, commit: &str, observer: &dyn Observer) -> Result<()> {
        git.check_out(commit, &self.tree, observer)?;
        if self.tree.join(&self.prefix).is_dir() {
            return Ok(());
        }
        let problem = format!("{commit} has no folder {}", self.prefix.display());
        Err(Error::Listing { command: self.suite.command.join(" "), problem })
    }
}

/// Without this, Python would import the installed package in both versions.
pub(super) fn with_own_imports(mut suite: Suite) -> Suite {
    if suite.harness == Harness::Pytest {
        let folder = suite.directory.clone().unwrap_or_else(|| ".".into());
        suite.imports = vec![folder.join("src"), folder];
    }
    suite
}

impl Runner<'_> {
    /// The repository of the suite's folder, and that folder's path within it.
    pub(super) fn repository(&self) -> Result<(Git, PathBuf)> {
        let folder = self.suite.directory.as_deref().unwrap_or(Path::new("."));
        let prefix = Git::prefix(folder)?;
        let whole = folder.canonicalize().unwrap_or_default();
        let top = whole.ancestors().nth(prefix.components().count()).unwrap_or(&whole);
        let is_inside =
            |word: &&String| word.split('=').any(|part| Path::new(part).starts_with(top));
        if let Some(word) = self.suite.command.iter().chain(self.build).find(is_inside) {
            log::warn!(
                "`{word}` is the same file in both versions; a relative path is each one's own"
            );
        }
        Ok((Git::open(folder)?, prefix))
    }

    /// Builds one version, and lists its targets.
    pub(super) fn prepare(
        &self,
        suite: &Suite,
        history: &History,
        clock: &Deadline<'_>,
    ) -> Result<Vec<Target>> {
        let left = || clock.left().unwrap_or(Duration::MAX).min(self.timeout);
        if !self.build.is_empty() {
            let mut command: Command = suite.program(self.build);
            let built = process::run(&mut command, Some(left()), self.observer)?;
            if !built.succeeded() && !self.observer.cancelled() {
                let problem = format!("{}: {}", built.ending, built.last_words());
                return Err(Error::Build { command: self.build.join(" "), problem });
            }
        }
        execute::list(suite, history, left(), self.observer)
    }
}
