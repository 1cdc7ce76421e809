//! The output folder.

use std::fs;
use std::path::Path;

use sbst_io::{FolderError, OutputFolder};
use sbst_traits::Format;

use crate::error::at;
use crate::layout::MANIFEST;
use crate::repair::renamed_path;
use crate::{Error, Minimized, resources};

const OUTPUT: OutputFolder = OutputFolder {
    manifest: MANIFEST,
    format: Format::new("sbst java minimize", &[]),
    is_shared: false,
    recognize: |_| Vec::new(),
};

pub(crate) fn write(minimized: &Minimized<'_>, folder: &Path) -> Result<(), Error> {
    minimized.minimizer.check_apart_from_inputs(folder)?;
    OUTPUT.write(folder, |new| {
        for file in minimized.files() {
            put(&new.join(&file.path), file.text.as_bytes())?;
        }
        for (path, files) in minimized.minimizer.resources.iter() {
            if !resources::is_java(path) {
                put(&new.join(renamed_path(path)), &resources::content(files)?)?;
            }
        }
        Ok(())
    })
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

impl From<FolderError> for Error {
    fn from(error: FolderError) -> Self {
        match error {
            FolderError::Foreign { folder, file } => {
                let problem =
                    format!("it holds {}, which we did not write as it is", file.display());
                Self::Output { folder, problem }
            }
            FolderError::Write(error) => Self::File { path: error.path, cause: error.cause },
            other => Self::Folder(other),
        }
    }
}
