//! Modules that repeat the name of a class. Each is measured apart, and sees its own class.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashSet;
use java_model::{Model, SourceFile, Sources};

/// Files that are measured together.
pub(crate) struct Part {
    own: HashSet<PathBuf>,
    /// The files of all parts, those of a build's usual roots first.
    all: Rc<[PathBuf]>,
}

impl Part {
    pub fn holds(&self, file: &Path) -> bool {
        self.own.contains(file)
    }

    /// All files, its own first.
    pub fn roots(&self) -> Vec<PathBuf> {
        let mut roots = self.all.to_vec();
        roots.sort_by_cached_key(|file| !self.holds(file));
        roots
    }
}

/// The bulk, and then each module that repeats a name of it. None if no name is repeated.
pub(crate) fn parts(model: &Model, sources: &Sources) -> Vec<Part> {
    let is_on_disk = |file: &SourceFile| sources.texts.iter().all(|(path, _)| *path != file.path);
    let rivals = model.shadowed_files().iter().map(|(first, other)| (model.file(*first), other));
    let rivals: Vec<_> = rivals.filter(|(first, _)| is_on_disk(first)).collect();
    if rivals.is_empty() {
        return Vec::new();
    }
    let mut namesakes = BTreeMap::new();
    for &(first, other) in &rivals {
        namesakes.entry(&first.path).or_insert_with(|| vec![first]).push(other);
    }
    let mut apart = BTreeSet::new();
    for mut files in namesakes.into_values() {
        files.sort_by_key(|file| standing(file));
        apart.extend(
            files.iter().map(|file| module(file)).filter(|&other| other != module(files[0])),
        );
    }
    let mut files: Vec<_> = model.files().map(|file| model.file(file)).collect();
    files.extend(rivals.iter().map(|(_, other)| other));
    files.sort_by_cached_key(|file| standing(file));
    let all: Rc<[_]> =
        files.iter().filter(|file| is_on_disk(file)).map(|file| file.path.clone()).collect();
    let part = |wanted: Option<&Path>| {
        let own = files.iter().filter(|file| apart.get(module(file)).copied() == wanted);
        Part { own: own.map(|file| file.path.clone()).collect(), all: all.clone() }
    };
    [None].into_iter().chain(apart.iter().copied().map(Some)).map(part).collect()
}

/// The folder above a file's package, or its own folder if it lies elsewhere.
fn root(file: &SourceFile) -> &Path {
    let folder = file.path.parent().unwrap_or(&file.path);
    let package = PathBuf::from_iter(file.package.split('.'));
    let above = folder.ancestors().nth(package.components().count());
    if folder.ends_with(&package) { above.unwrap_or(folder) } else { folder }
}

/// The `src` that holds the roots of a module, such as `src/main/java`, or else a file's root.
fn module(file: &SourceFile) -> &Path {
    root(file).ancestors().take(3).find(|folder| folder.ends_with("src")).unwrap_or(root(file))
}

/// The lower it is, the likelier a build compiles the file.
fn standing(file: &SourceFile) -> u8 {
    if root(file).ends_with("src/main/java") || root(file).ends_with("src/test/java") {
        0
    } else if module(file).ends_with("src") {
        1
    } else {
        2
    }
}
