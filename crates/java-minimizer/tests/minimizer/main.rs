//! All tests of the minimizer, in one binary.

mod build_settings;
mod cases;
mod corpus;
mod fixture;
mod history;
mod inputs;
mod verdicts;
mod verify;
