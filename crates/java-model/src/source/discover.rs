use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Diagnostic, Error};

/// What lies under a folder, in order of name.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    /// The regular files.
    pub files: Vec<PathBuf>,
    /// The folders, the top one included.
    pub folders: Vec<PathBuf>,
}

impl Listing {
    /// Lists all whose name is not skipped. Symbolic links are followed; a loop or an unreadable
    /// entry is left out and added to `diagnostics`.
    pub fn new(
        root: &Path,
        is_skipped: fn(&OsStr) -> bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Error> {
        root.metadata().map_err(|cause| Error::Read { path: root.to_owned(), cause })?;
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let mut listing = Self::default();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry.file_name()))
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() => listing.files.push(entry.into_path()),
                Ok(entry) if entry.file_type().is_dir() => listing.folders.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => {
                    let cause = error.io_error().map(ToString::to_string);
                    let cause = cause.as_deref().unwrap_or("the symbolic link forms a loop");
                    let path = error.path().unwrap_or(root);
                    diagnostics.push(Diagnostic::about(path, format!("skipped: {cause}")));
                }
            }
        }
        Ok(listing)
    }
}

/// The files of a [`Listing`] without hidden files and folders.
pub fn files_under(root: &Path, diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<PathBuf>, Error> {
    Ok(Listing::new(root, |name| name.as_encoded_bytes().starts_with(b"."), diagnostics)?.files)
}
