//! Where the attempts on one snapshot are compiled and run.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use java_model::Jdk;
use sbst_io::process::{self, Finished};
use sbst_traits::Observer;

use super::{Outcome, Toolchain};
use crate::error::at;
use crate::{Error, Minimizer};

pub(super) struct Workspace<'m, 'o> {
    pub minimizer: &'m Minimizer,
    pub jdk: &'o Jdk,
    pub observer: &'o dyn Observer,
    pub toolchain: &'o Toolchain,
    /// The digest of the class path of the last attempt: its sources, jars and resources.
    pub built: Cell<u64>,
    /// The tests and their failures that a JVM set up like JDK 8 has not changed.
    pub confirmed: RefCell<Vec<(String, Outcome)>>,
}

impl<'m, 'o> Workspace<'m, 'o> {
    pub fn new(
        minimizer: &'m Minimizer,
        toolchain: &'o Toolchain,
        observer: &'o dyn Observer,
    ) -> Self {
        let (built, confirmed) = Default::default();
        Self { minimizer, jdk: &toolchain.jdk, observer, toolchain, built, confirmed }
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

    pub fn execute(
        &self,
        command: &mut Command,
        timeout: std::time::Duration,
    ) -> Result<Finished, Error> {
        Ok(process::run(command, Some(timeout), self.observer)?)
    }
}
