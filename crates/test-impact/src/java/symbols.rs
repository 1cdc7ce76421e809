//! The ways in which Java code can depend on other code.
//!
//! Nothing is resolved. Classes and members are known by their simple names, so namesakes are
//! affected together.

use crate::symbol::Symbol;

/// What a class declares and what its static fields hold. Code that names the class depends on this,
/// and so does a test that runs any of its methods.
pub fn class(name: &str) -> Symbol {
    Symbol::new(&["class", name])
}

/// The run of a class's static initializers.
pub fn initialization(class: &str) -> Symbol {
    Symbol::new(&["initialization", class])
}

/// A field that other files can see.
pub fn field(name: &str) -> Symbol {
    Symbol::new(&["field", name])
}

pub fn private_field(path: &str, name: &str) -> Symbol {
    Symbol::new(&["private field", path, name])
}

/// Which methods of this name there are, to override or overload each other.
pub fn methods(name: &str) -> Symbol {
    Symbol::new(&["methods", name])
}

/// The declaration of a test, or that the class has none of this name.
pub fn test(class: &str, method: &str) -> Symbol {
    Symbol::new(&["test", class, method])
}

/// The declarations of all tests of a class.
pub fn tests(class: &str) -> Symbol {
    Symbol::new(&["tests", class])
}

/// What earlier tests have left in a field, which is spelled as the agent does.
pub fn state(field: &str) -> Symbol {
    Symbol::new(&["state", field])
}

/// The named classes in a binary name, from the outside in: `Cart` and `Item` in `shop/Cart$Item$1`.
pub fn classes_in(binary: &str) -> impl Iterator<Item = &str> {
    let name = binary.rsplit(['/', '.']).next().unwrap_or(binary);
    name.split('$').take_while(|part| !part.starts_with(|first: char| first.is_ascii_digit()))
}

/// The name by which [`class`] knows a class. A local or anonymous one counts as the one around it.
pub fn simple_name(binary: &str) -> &str {
    classes_in(binary).last().unwrap_or(binary)
}
