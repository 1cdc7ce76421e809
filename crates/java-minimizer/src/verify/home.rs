//! The folder that a test runs in. It is a copy, because tests write files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use java_model::Listing;

use super::Workspace;
use super::toolchain::digest;
use crate::build::{Build, TestJvm, layout};
use crate::entry::Entry;
use crate::error::at;
use crate::{Error, Minimized, resources};

const MAX_FILES: usize = 100_000;
const MAX_BYTES: u64 = 1 << 30;

/// The module of a test, as it is in the input.
pub(super) struct Module {
    folder: PathBuf,
    listing: Listing,
}

impl Workspace<'_, '_> {
    pub fn module_folder(&self, entry: &Entry) -> PathBuf {
        let (model, project) = (&self.minimizer.model, &self.minimizer.project);
        let file = model.class(entry.class).source.map(|(file, _)| &model.file(file).path);
        let root = file.and_then(|file| self.minimizer.ranks.root_of(file));
        Path::new(".").join(root.and_then(layout::module_of).unwrap_or(&project.folder))
    }

    pub fn build(&self, entry: &Entry) -> Option<Build> {
        Build::of(&self.module_folder(entry), &self.minimizer.project.folder)
    }

    /// Without a build, it is that of a plain `java`.
    pub fn test_jvm(&self, entry: &Entry) -> TestJvm {
        self.build(entry).map(|build| TestJvm::of(&build, self.jdk.version())).unwrap_or_default()
    }

    pub fn module(&self, entry: &Entry) -> Result<Module, Error> {
        let original = self.module_folder(entry);
        let listing = Listing::new(&original, layout::is_of_a_tool, &mut Vec::new())?;
        let sizes = listing.files.iter().filter_map(|file| Some(file.metadata().ok()?.len()));
        if listing.files.len() > MAX_FILES || sizes.sum::<u64>() > MAX_BYTES {
            return Err(Error::LargeModule(original));
        }
        Ok(Module { folder: original, listing })
    }

    /// The digest of what a test may read in its module. Sources count only if a string in the
    /// code ends like the name of one, or of their root.
    pub fn readable(&self, module: &Module, minimized: &Minimized<'_>) -> Result<u64, Error> {
        let reads_sources = minimized.files().iter().any(|file| file.text.contains("java\""));
        let roots = &self.minimizer.project.sources;
        let is_source = |file: &Path| {
            resources::is_java(file) && roots.iter().any(|root| file.starts_with(root))
        };
        let mut files =
            module.listing.files.iter().filter(|file| reads_sources || !is_source(file));
        files.try_fold(digest(&module.listing.folders), |all, file| {
            let mode = format!("{:?}", file.metadata().map_err(at(file))?.permissions());
            Ok(digest((all, file, mode, fs::read(file).map_err(at(file))?)))
        })
    }

    /// Copies a module anew, so that no run sees what an earlier one left.
    pub fn fresh_home(&self, module: &Module) -> Result<PathBuf, Error> {
        let Module { folder: original, listing: Listing { files, folders } } = module;
        let name = original.canonicalize().map_err(at(original))?;
        let home = self.fresh("home")?.join(name.file_name().unwrap_or_default());
        let moved = |path: &Path| home.join(path.strip_prefix(original).unwrap_or(path));
        for folder in folders {
            fs::create_dir_all(moved(folder)).map_err(at(folder))?;
        }
        for file in files {
            copy(file, &moved(file)).map_err(at(file))?;
        }
        Ok(home)
    }
}

/// A script stays executable, and the copy is writable even if the original is not.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::write(to, fs::read(from)?)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = from.metadata()?.permissions().mode();
        fs::set_permissions(to, fs::Permissions::from_mode(mode & 0o777 | 0o200))?;
    }
    Ok(())
}
