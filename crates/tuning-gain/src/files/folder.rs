use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::InFile;
use crate::{Error, Result};

/// The start of the name of each trial's folder.
pub(crate) const SUITE_PREFIX: &str = "trial-";
/// In [`Folder::slurm`], the files of the array whose results may not all be in the journal.
pub(crate) const ARRAY: &str = "array";

/// The folder that holds a study's state.
#[derive(Debug, Clone)]
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn at(path: &Path) -> Result<Self> {
        std::path::absolute(path).in_file(path).map(Self)
    }

    /// Makes the folder. A new study refuses one in which it would overwrite or delete anything.
    pub fn prepare(&self) -> Result<()> {
        let mut ours = [self.table(), self.generator(), self.suites(), self.slurm()].into_iter();
        match ours.find(|path| path.exists()) {
            Some(taken) if !self.journal().exists() => {
                Err(Error::file(&taken, "it is in the way of a new study; choose another folder"))
            }
            _ => fs::create_dir_all(&self.0).in_file(&self.0),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn journal(&self) -> PathBuf {
        self.0.join("journal.jsonl")
    }

    pub fn table(&self) -> PathBuf {
        self.0.join("trials.csv")
    }

    pub fn generator(&self) -> PathBuf {
        self.0.join("generator-checksums.json")
    }

    pub fn suites(&self) -> PathBuf {
        self.0.join("suites")
    }

    pub fn slurm(&self) -> PathBuf {
        self.0.join("slurm")
    }

    /// Deletes a trial's folder, if it is one that a [`Command`](crate::execute::Command) made here.
    pub fn discard(&self, suite: &Path) {
        let is_trial = suite
            .file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name.starts_with(SUITE_PREFIX));
        let subject = suite.parent().filter(|subject| subject.file_name().is_some());
        if is_trial && subject.and_then(Path::parent) == Some(&self.suites()) {
            // What cannot be deleted only takes up room, and the next sweep tries again.
            let _ = fs::remove_dir_all(suite);
        }
    }

    /// Deletes what killed trials left behind. Only for when none is under way.
    pub fn sweep(&self, kept: &HashSet<&Path>) {
        let inside = |folder: PathBuf| {
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
        };
        let all = inside(self.suites()).flat_map(inside);
        all.filter(|suite| !kept.contains(suite.as_path())).for_each(|suite| self.discard(&suite));
    }
}
