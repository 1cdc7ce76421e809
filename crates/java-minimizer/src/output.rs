//! The output folder.

use std::fs;
use std::path::Path;

use sbst_io::OutputFolder;
use sbst_traits::Format;

use crate::build::layout::MANIFEST;
use crate::error::at;
use crate::repair::renamed_path;
use crate::{Error, Minimized, resources};

const OUTPUT: OutputFolder = OutputFolder {
    manifest: MANIFEST,
    format: Format::new("sbst java minimize", &[]),
    is_shared: false,
    recognize: |_| Vec::new(),
};

impl Minimized<'_> {
    /// Writes the files and a copy of the resources to a folder outside the project's roots.
    ///
    /// Fails unless the folder is new, empty, or as an earlier call left it.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        self.minimizer.check_apart_from_inputs(folder.as_ref())?;
        OUTPUT.write(folder.as_ref(), |new| {
            for file in self.files() {
                put(&new.join(&file.path), file.text.as_bytes())?;
            }
            for (path, files) in self.minimizer.resources.iter() {
                if !resources::is_java(path) {
                    put(&new.join(renamed_path(path)), &resources::content(files)?)?;
                }
            }
            Ok(())
        })
    }
}

pub(crate) fn put(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(at(folder))?;
    fs::write(path, bytes).map_err(at(path))
}

impl crate::Minimizer {
    /// Fails if [`Minimized::write`] would refuse the folder. Call it before long work.
    pub fn check_output(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        self.check_apart_from_inputs(folder.as_ref())?;
        Ok(OUTPUT.check(folder.as_ref(), &[])?)
    }

    fn check_apart_from_inputs(&self, folder: &Path) -> Result<(), Error> {
        let (real, project) = (OutputFolder::real_path(folder)?, &self.project);
        let mut inputs = project.sources.iter().chain(&project.resources).chain(&project.classpath);
        let overlaps = |root: &Path| {
            root.canonicalize().is_ok_and(|root| real.starts_with(&root) || root.starts_with(&real))
        };
        match inputs.find(|root| overlaps(root)) {
            Some(root) => {
                let problem = format!("it overlaps the input {}", root.display());
                Err(Error::Output { folder: folder.into(), problem })
            }
            None => Ok(()),
        }
    }
}
