//! Where the attempts on one snapshot are compiled and run.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use java_model::Jdk;
use sbst_io::process::{self, Finished};
use sbst_traits::Observer;

use super::toolchain::digest;
use super::{Outcome, Toolchain};
use crate::error::at;
use crate::output::put;
use crate::repair::renamed_path;
use crate::{Error, Minimizer, resources};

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

    /// Tests get copies, because they may write beside their resources.
    pub fn copy_resources(&self) -> Result<(), Error> {
        for (path, files) in &self.minimizer.resources {
            let content = resources::content(files)?;
            put(&self.path("classes").join(renamed_path(path)), &content)?;
            self.built.update(|built| digest((built, path, &content)));
        }
        Ok(())
    }

    pub fn classpath(&self) -> Result<OsString, Error> {
        let entries =
            self.minimizer.project.classpath.iter().map(|it| path::absolute(it).map_err(at(it)));
        let entries: Vec<_> =
            [Ok(self.path("classes"))].into_iter().chain(entries).collect::<Result<_, _>>()?;
        env::join_paths(entries).map_err(io::Error::other).map_err(at(self.toolchain.folder()))
    }

    pub fn execute(
        &self,
        command: &mut Command,
        timeout: std::time::Duration,
    ) -> Result<Finished, Error> {
        Ok(process::run(command, Some(timeout), self.observer)?)
    }
}
