//! The ways in which Go code can depend on code that it does not enter.
//!
//! A package is known by its folder. What other packages use of it is known by name alone.

use crate::symbol::Symbol;

/// A bare name in a package. Only test files see what test files declare.
pub fn local(folder: &str, name: &str, is_of_tests: bool) -> Symbol {
    Symbol::new(&[if is_of_tests { "of tests" } else { "local" }, folder, name])
}

/// What any package exports under this name.
pub fn exported(name: &str) -> Symbol {
    Symbol::new(&["exported", name])
}

/// What the file at `path` imports under this name. An empty name stands for any.
pub fn imported(path: &str, name: &str) -> Symbol {
    Symbol::new(&["imported", path, name])
}

/// That some file imports the package with this path.
pub fn import(path: &str) -> Symbol {
    Symbol::new(&["import", path])
}

/// What a package, or its test files, do before `main`.
pub fn start(folder: &str, is_of_tests: bool) -> Symbol {
    Symbol::new(&[if is_of_tests { "start of tests" } else { "start" }, folder])
}

/// The files that a package embeds.
pub fn embedded(folder: &str) -> Symbol {
    Symbol::new(&["embedded", folder])
}

/// A mark on the units that run before any test does.
pub fn early() -> Symbol {
    Symbol::new(&["early"])
}

/// A mark on the units that may read a file or a variable.
pub fn reader() -> Symbol {
    Symbol::new(&["reader"])
}

/// The files whose positions `//line` directives have changed, so that a profile cannot be placed.
pub fn renumbered() -> Symbol {
    Symbol::new(&["renumbered"])
}
