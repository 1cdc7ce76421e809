#![doc = include_str!("../README.md")]
// Some of what the analysis records is only read when a result is compiled and run.
#![cfg_attr(not(feature = "verify"), allow(dead_code, unused_imports))]

mod build;
mod coverage;
mod entry;
mod error;
#[cfg(feature = "history")]
mod history;
mod layout;
mod minimized;
mod minimizer;
#[cfg(feature = "verify")]
mod output;
mod project;
mod reach;
mod repair;
mod resources;
mod rewrite;
#[cfg(feature = "verify")]
mod verify;
mod view;

pub use coverage::{Accuracy, Covered};
pub use error::Error;
#[cfg(feature = "history")]
pub use history::{
    Batch, Bisection, Change, Commit, Conclusion, Probe, ProbeObserver, Repaired, Repository,
    Search, Setup, Snapshot,
};
pub use java_model::{Diagnostic, Jdk};
pub use minimized::{Counts, Decision, Minimized, Summary};
pub use minimizer::{Minimizer, Mode, Request};
pub use project::Project;
pub use reach::{Reason, Step};
pub use repair::{Cause, Repair};
pub use rewrite::OutputFile;
#[cfg(feature = "verify")]
pub use sbst_traits::{CancelToken, Deadline, Observer, Progress, StopReason};
#[cfg(feature = "verify")]
pub use verify::{Outcome, Run, TestResult, Verified, Verifier};

/// Hash tables that are iterated keep the order of insertion.
type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
