//! The ways in which Rust code can depend on code that it does not enter.
//!
//! Nothing is resolved, so namesakes are affected together.

use crate::symbol::Symbol;

/// Whatever has this name.
pub fn name(name: &str) -> Symbol {
    Symbol::new(&["name", name.trim_start_matches("r#")])
}

/// The result of a `const fn` that the compiler calls, where no counter sees it.
pub fn evaluated(name: &str) -> Symbol {
    Symbol::new(&["evaluated", name])
}

/// What the file at `path` imports under this name.
pub fn imported(path: &str, name: &str) -> Symbol {
    Symbol::new(&["imported", path, name])
}

/// The methods of a trait, which are called without naming it.
pub fn methods_of(name: &str) -> Symbol {
    Symbol::new(&["methods of", name])
}

/// All the code of a module, by its file and its path within that.
pub fn contents(path: &str, module: &str) -> Symbol {
    Symbol::new(&["contents", path, module])
}

/// Whether a module of this name is part of a crate.
pub fn module(name: &str) -> Symbol {
    Symbol::new(&["module", name])
}

/// The items that a macro makes, whose code is counted at the macro's definition.
pub fn expansions(name: &str) -> Symbol {
    Symbol::new(&["expansions", name])
}

/// The tests that a macro makes under this name, or in a module of this name.
pub fn made_test(name: &str) -> Symbol {
    Symbol::new(&["made test", name])
}
