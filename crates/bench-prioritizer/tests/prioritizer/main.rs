//! The crate's tests, in one program.

mod detection;
mod failures;
mod formats;
mod gate;
mod harness;
mod history;
mod identity;
mod order;
#[cfg(unix)]
mod real_harnesses;
#[cfg(unix)]
mod runner;
mod walk;
