//! The project's files at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use glob::Pattern;
use ignore::{DirEntry, WalkBuilder};
use sbst_traits::Threads;
use serde::{Deserialize, Serialize};

use crate::runner::{Language, Role};
use crate::symbol::Fingerprint;
use crate::unit::{self, Kind, Unit};
use crate::{Error, Result};

/// Folders that tools own, by their names and by a file that they hold.
const FOREIGN_FOLDERS: [&str; 6] = [".git", ".hg", ".sbst", ".svn", "__pycache__", "node_modules"];
const FOREIGN_MARKS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];

/// Every file that `.gitignore` does not leave out, and the source files that lie beside those, such
/// as a generated `_version.py`. Each goes by its path from the root with `/`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tree {
    pub files: BTreeMap<String, File>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct File {
    pub role: Role,
    pub fingerprint: Fingerprint,
    /// Empty for data, and for a build file that counts whole.
    pub units: Arc<[Unit]>,
}

impl Tree {
    /// Reads the files under `root`. What an `earlier` tree has with the same content is not parsed again.
    pub fn scan(
        root: &Path,
        language: &dyn Language,
        ignored: &[Pattern],
        earlier: &[&Tree],
    ) -> Result<Self> {
        let mut paths = paths(root, language)?;
        paths.retain(|path| !ignored.iter().any(|pattern| pattern.matches(path)));
        let files = Threads::map(paths.len(), |at| read(root, &paths[at], language, earlier));
        // A file that cannot be read is as good as absent, to us and to the tests.
        let files = paths.into_iter().zip(files).filter_map(|(path, file)| Some((path, file?)));
        Ok(Self { files: files.collect() })
    }

    pub fn units(&self, path: &str) -> &[Unit] {
        self.files.get(path).map_or(&[], |file| &file.units)
    }

    /// The units of these kinds that have this line.
    pub fn units_at(&self, path: &str, line: u32, kinds: &[Kind]) -> impl Iterator<Item = &Unit> {
        let is_there = move |unit: &&Unit| unit.lines.contains(&line) && kinds.contains(&unit.kind);
        self.units(path).iter().filter(is_there)
    }

    /// The paths that the two trees do not have with the same content, in order.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let content = |tree: &Self, path| tree.files.get(path).map(|file| file.fingerprint);
        let added = other.files.keys().filter(|path| !self.files.contains_key(*path));
        let changed =
            self.files.keys().filter(|path| content(self, *path) != content(other, *path));
        let mut paths: Vec<_> = changed.chain(added).map(String::as_str).collect();
        paths.sort_unstable();
        paths
    }

    /// Whether the two trees differ in data files at most.
    pub fn has_code_of(&self, other: &Self) -> bool {
        self.differences(other).into_iter().all(|path| {
            let file = self.files.get(path).or(other.files.get(path));
            file.is_some_and(|file| file.role == Role::Data)
        })
    }
}

/// The path of `file` as a [`Tree`] has it, if it lies under `root`.
pub fn relative(root: &Path, file: &Path) -> Option<String> {
    let parts = file.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// Whether a tool owns this folder, so that it is not part of the project.
pub fn is_foreign(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| FOREIGN_FOLDERS.iter().any(|own| name == *own))
        || FOREIGN_MARKS.iter().any(|mark| folder.join(mark).exists())
}

fn paths(root: &Path, language: &dyn Language) -> Result<Vec<String>> {
    let is_output = language.output_folders();
    let is_wanted = move |entry: &DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        entry.depth() == 0 || !is_folder || !(is_foreign(entry.path()) || is_output(entry.path()))
    };
    // Only the project's own rules count, so that every clone has the same files.
    let mut walker = WalkBuilder::new(root);
    walker.standard_filters(false).git_ignore(true).require_git(false).filter_entry(is_wanted);
    let mut paths = BTreeSet::new();
    for entry in walker.build() {
        match entry {
            Ok(entry) if entry.path().is_file() && entry.file_name() != ".git" => {
                paths.extend(relative(root, entry.path()));
            }
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                let files = fs::read_dir(entry.path()).into_iter().flatten().flatten();
                let names = files.filter_map(|file| relative(root, &file.path()));
                let is_source = |path: &String| {
                    language.role(path) == Role::Source && root.join(path).is_file()
                };
                paths.extend(names.filter(is_source));
            }
            Err(error) if error.depth() == Some(0) => {
                return Err(Error::file(root, std::io::Error::other(error)));
            }
            _ => {}
        }
    }
    Ok(paths.into_iter().collect())
}

fn read(root: &Path, path: &str, language: &dyn Language, earlier: &[&Tree]) -> Option<File> {
    let role = language.role(path);
    if role == Role::Data {
        let fingerprint = Fingerprint::of_reader(fs::File::open(root.join(path)).ok()?).ok()?;
        return Some(File { role, fingerprint, units: Arc::new([]) });
    }
    let source = fs::read(root.join(path)).ok()?;
    let fingerprint = Fingerprint::of(&source);
    let mut known = earlier.iter().filter_map(|tree| tree.files.get(path));
    if let Some(file) = known.find(|file| file.fingerprint == fingerprint) {
        return Some(file.clone());
    }
    let mut units = match role {
        Role::Build => language.outline_build_file(path, &source),
        _ => language.outline(path, &source),
    };
    unit::finish(path, &mut units);
    Some(File { role, fingerprint, units: units.into() })
}
