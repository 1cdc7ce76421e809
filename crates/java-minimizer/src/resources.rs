//! The files that tests find on the class path.

use std::fs;
use std::path::{Path, PathBuf};

use java_model::{Diagnostic, Listing, Model};

use crate::build::layout;
use crate::error::at;
use crate::{Error, IndexMap, Project};

/// Larger files are data, and not searched for names of classes.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;

/// Where services list their providers.
pub(crate) const SERVICES: &str = "META-INF/services";

/// For each path on the class path, its file. A service has the lists of all roots.
pub(crate) type Resources = IndexMap<PathBuf, Vec<PathBuf>>;

/// The files in `roots`, each of which is a resource folder or a source root of the project.
pub(crate) fn find(
    roots: &[PathBuf],
    project: &Project,
    model: &Model,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Resources, Error> {
    let mut found = Resources::default();
    let mut add = |file: &Path, root: &Path| {
        let is_stale = file.extension().is_some_and(|ending| ending == "class")
            && !project.resources.iter().any(|folder| folder == root);
        if let (Ok(path), false) = (file.strip_prefix(root), is_stale || file == root) {
            let files = found.entry(path.into()).or_default();
            if files.is_empty()
                || (path.starts_with(SERVICES) && files.iter().all(|known| known != file))
            {
                files.push(file.into());
            }
        }
    };
    for root in roots {
        if project.resources.contains(root) {
            let listing = Listing::new(root, layout::is_of_a_tool, diagnostics)?;
            listing.files.iter().for_each(|file| add(file, root));
        } else {
            let files = model.other_files().iter().filter(|file| !file.ends_with("package.html"));
            files.for_each(|file| add(file, root));
        }
    }
    Ok(found)
}

/// The bytes of one resource.
pub(crate) fn content(files: &[PathBuf]) -> Result<Vec<u8>, Error> {
    let parts = files.iter().map(|file| fs::read(file).map_err(at(file)));
    Ok(parts.collect::<Result<Vec<_>, _>>()?.join(&b'\n'))
}

/// Whether a resource is a `.java` file, which `javac` would take for one of the output's sources.
pub(crate) fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "java")
}

/// The words with a dot in a file of any format, serialized objects included.
pub(crate) fn dotted_words(file: &Path) -> Vec<String> {
    let is_small = file.metadata().is_ok_and(|facts| facts.len() <= MAX_SEARCHED_BYTES);
    let bytes = if is_small { fs::read(file).unwrap_or_default() } else { Vec::new() };
    let words = bytes.split(|&byte| !byte.is_ascii_alphanumeric() && !b"._$".contains(&byte));
    words
        .filter(|word| word.contains(&b'.'))
        .map(|word| String::from_utf8_lossy(word).into())
        .collect()
}
