//! The parts of the name of a test, a benchmark or a unit of code.
//!
//! Such a name is a path of *scopes*, as in `pkg/file.py::Class::method`. It may go on with what tells
//! one *variant* from the others of its family, as in `[1]`, `(size=10)`, `/small` or Go's `-8`.

/// Each of these ends a folder, package, file, class or module.
const SCOPE_MARKS: [char; 6] = ['/', '\\', '.', ':', '#', '$'];
/// Each of these opens parameters or a signature, which may hold any punctuation.
const BRACKETS: [char; 3] = ['(', '[', '{'];
/// Harnesses also put these before a variant.
const VARIANT_MARKS: [char; 4] = [' ', '/', '-', '#'];

/// The name up to its parameters.
pub fn without_parameters(name: &str) -> &str {
    name.split(BRACKETS).next().unwrap_or(name)
}

/// Each scope that the name lies in, then the name without parameters, and last the whole name.
///
/// ```
/// let scopes = sbst_io::test_name::enclosing("a.B#c[1.5]");
/// assert!(scopes.eq(["a", "a.B", "a.B#c", "a.B#c[1.5]"]));
/// ```
pub fn enclosing(name: &str) -> impl Iterator<Item = &str> {
    let bare = without_parameters(name);
    let scopes = bare.match_indices(SCOPE_MARKS).map(|(at, _)| &name[..at]);
    scopes.chain([bare]).chain((bare.len() < name.len()).then_some(name))
}

/// The name, and what is left of it after each scope or word.
pub fn tails(name: &str) -> impl Iterator<Item = &str> {
    let marks = without_parameters(name).match_indices(|c| SCOPE_MARKS.contains(&c) || c == ' ');
    std::iter::once(name).chain(marks.map(|(at, _)| &name[at + 1..]))
}

/// Each start of the name that could name its family, longest first.
///
/// ```
/// assert!(sbst_io::test_name::families("Sort/small-8").eq(["Sort/small", "Sort"]));
/// ```
pub fn families(name: &str) -> impl Iterator<Item = &str> + Clone {
    let marks = name.rmatch_indices(|c| BRACKETS.contains(&c) || VARIANT_MARKS.contains(&c));
    marks.map(|(at, _)| &name[..at])
}
