//! All tests of the model, in one binary.

mod bindings;
mod javac;
mod libraries;
