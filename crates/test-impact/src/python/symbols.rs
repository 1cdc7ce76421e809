//! The ways in which Python code can depend on other code by name.
//!
//! Nothing is resolved. A module is known by the last part of its name, its *stem*, and an attribute
//! by its name alone, so namesakes are affected together.

use crate::symbol::Symbol;

/// A bare name in the file at `path`.
pub fn local(path: &str, name: &str) -> Symbol {
    Symbol::new(&["local", path, name])
}

/// What any module defines under this name.
pub fn global(name: &str) -> Symbol {
    Symbol::new(&["global", name])
}

/// As [`global`], but not in test code. An import may reach it through a `*` in another module.
pub fn exported(name: &str) -> Symbol {
    Symbol::new(&["exported", name])
}

/// An attribute of any class or object.
pub fn member(name: &str) -> Symbol {
    Symbol::new(&["member", name])
}

/// `anything.name`, which may be either.
pub fn attribute(name: &str) -> [Symbol; 2] {
    [global(name), member(name)]
}

/// A name in one module, which that module may only have imported.
pub fn qualified(stem: &str, name: &str) -> Symbol {
    Symbol::new(&["qualified", stem, name])
}

/// Any name in a module, as `getattr` or `vars` can reach it. An empty stem stands for any.
pub fn contents(stem: &str) -> Symbol {
    Symbol::new(&["contents", stem])
}

/// Whether there is such a module.
pub fn existence(stem: &str) -> Symbol {
    Symbol::new(&["existence", stem])
}

/// Whether a module that is first imported during a test still loads.
pub fn loading(stem: &str) -> Symbol {
    Symbol::new(&["loading", stem])
}

/// The docstring of a function, class or module. An empty name stands for any.
pub fn docstring(name: &str) -> Symbol {
    Symbol::new(&["docstring", name])
}

pub fn fixture(name: &str) -> Symbol {
    Symbol::new(&["fixture", name])
}

/// All tests in a file or under a folder.
pub fn tests_in(path: &str) -> Symbol {
    Symbol::new(&["tests in", path])
}
