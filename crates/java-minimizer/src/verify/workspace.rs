//! Where the attempts on one snapshot are compiled and run.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;

use java_model::Jdk;
use sbst_traits::Deadline;

use super::{TestOutcome, Toolchain};
use crate::error::at;
use crate::{Error, Minimizer};

pub(super) struct Workspace<'m, 'o> {
    pub minimizer: &'m Minimizer,
    pub jdk: &'o Jdk,
    pub deadline: Deadline<'o>,
    pub toolchain: &'o Toolchain,
    /// The digest of the class path of the last attempt: its sources, jars and resources.
    pub built: Cell<u64>,
    /// The tests and their failures that a JVM set up like JDK 8 has not changed.
    pub confirmed: RefCell<Vec<(String, TestOutcome)>>,
}

impl<'m, 'o> Workspace<'m, 'o> {
    pub fn new(minimizer: &'m Minimizer, toolchain: &'o Toolchain, deadline: Deadline<'o>) -> Self {
        let (built, confirmed) = Default::default();
        Self { minimizer, jdk: &toolchain.jdk, deadline, toolchain, built, confirmed }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.toolchain.folder().join(name)
    }

    /// Makes a folder anew, and empty.
    pub fn fresh(&self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.path(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).map_err(at(&folder))?;
        }
        fs::create_dir(&folder).map_err(at(&folder))?;
        Ok(folder)
    }
}
