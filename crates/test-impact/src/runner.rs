//! What the rest of the crate needs of a language and of its test runner.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::trace::{Branch, Seen, Trace};
use crate::unit::Unit;
use crate::{Result, Status, go, java, python, rust};

/// The language of the runner that `command` calls, and that runner.
pub fn recognise(command: &[OsString]) -> Option<(&'static dyn Language, Box<dyn Runner>)> {
    if let Some(pytest) = python::Pytest::recognise(command) {
        return Some((&python::Python, Box::new(pytest)));
    }
    if let Some(nextest) = rust::Nextest::recognise(command) {
        return Some((&rust::Rust, Box::new(nextest)));
    }
    if let Some(go_test) = go::GoTest::recognise(command) {
        return Some((&go::Go, Box::new(go_test)));
    }
    if let Some(maven) = java::Maven::recognise(command) {
        return Some((&java::Java, Box::new(maven)));
    }
    None
}

/// The place in `command` of the first word that is one of these programs, with any folder or ending.
pub fn find_program(command: &[OsString], names: &[&str]) -> Option<usize> {
    command.iter().position(|word| {
        let (name, stem) = (Path::new(word).file_name(), Path::new(word).file_stem());
        let is_windows_program =
            Path::new(word).extension().is_some_and(|e| e == "exe" || e == "cmd");
        let name = if is_windows_program { stem } else { name };
        name.is_some_and(|name| names.iter().any(|own| name == *own))
    })
}

/// Reads a project's files as code.
pub trait Language: Sync {
    fn role(&self, path: &str) -> Role;

    /// The units of a source file, in the order of the file. They must follow from `path` and
    /// `source` alone, as they are kept while those stay the same.
    fn outline(&self, path: &str, source: &[u8]) -> Vec<Unit>;

    /// The units of a build file of which only parts matter. Without any, all of it does.
    fn outline_build_file(&self, _path: &str, _source: &[u8]) -> Vec<Unit> {
        Vec::new()
    }

    /// Tells the folders that the build writes, in a project whose `.gitignore` does not name them.
    fn output_folders(&self) -> fn(&Path) -> bool {
        |_| false
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// It is cut into units.
    Source,
    /// A build file, a lock file or the runner's settings. Any change affects every test.
    Build,
    /// A change affects the tests that read it.
    Data,
}

/// Lists and runs a project's tests. `list` is called once, and then `run` at most once.
///
/// [`Error::Unwatchable`](crate::Error::Unwatchable) from either has the command run as it is.
pub trait Runner {
    /// Builds or loads the tests, and runs none.
    fn list(&mut self, context: &Context<'_>) -> Result<Listing>;

    /// Runs the listed tests at these places, in this order if it can. There may be none.
    fn run(&mut self, context: &Context<'_>, tests: &[&Listed]) -> Result<Results>;
}

#[derive(Debug, Default)]
pub struct Listing {
    /// In the runner's own order.
    pub tests: Vec<Listed>,
    /// What every test depends on outside the project's files, such as `the interpreter`.
    /// Only a fingerprint of each value is stored.
    pub environment: BTreeMap<String, String>,
    /// Whether some tests are missing because they failed to build or to load.
    pub is_broken: bool,
    /// Whether source files count only once they are [loaded](Seen::loaded).
    pub loads_files: bool,
    pub seen: Seen,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Listed {
    /// As the runner spells it.
    pub name: String,
    /// Tests that share a set-up, such as those of one file. They are run next to each other.
    pub group: String,
}

#[derive(Debug, Default)]
pub struct Results {
    /// The tests that ran to their end. Any others stay due.
    pub tests: Vec<Ran>,
    /// Whether the runner itself reported a failure, other than for being stopped by us.
    pub has_failed: bool,
    pub seen: Seen,
}

#[derive(Debug)]
pub struct Ran {
    pub name: String,
    pub status: Status,
    pub seconds: f64,
    pub trace: Trace,
    /// Only if [`Context::wants_branches`].
    pub branches: Vec<Branch>,
}

/// The signs of `source` that can be dropped without a change to any unit.
#[cfg(test)]
pub fn unnoticed_signs(language: &dyn Language, path: &str, source: &str) -> String {
    let outline = |text: &str| -> Vec<_> {
        let units = language.outline(path, text.as_bytes());
        units.into_iter().map(|unit| (unit.name, unit.fingerprint)).collect()
    };
    let whole = outline(source);
    assert!(whole.iter().all(|(name, _)| *name != Unit::unreadable(b"").name));
    let without = |place: usize| outline(&[&source[..place], &source[place + 1..]].concat());
    let signs = source.char_indices().filter(|(_, sign)| !sign.is_whitespace());
    signs.filter(|&(place, _)| without(place) == whole).map(|(_, sign)| sign).collect()
}
