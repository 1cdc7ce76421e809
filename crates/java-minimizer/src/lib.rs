#![doc = include_str!("../README.md")]
// Some of what the analysis records is only read when a result is compiled and run.
#![cfg_attr(not(feature = "verify"), allow(dead_code, unused_imports))]

mod build;
mod coverage;
mod entry;
mod error;
mod fact;
#[cfg(feature = "history")]
mod history;
mod minimized;
mod minimizer;
#[cfg(feature = "verify")]
mod output;
mod project;
mod reach;
mod repair;
#[cfg(feature = "report")]
mod report;
mod resources;
mod rewrite;
#[cfg(feature = "verify")]
mod verify;
mod view;

pub use coverage::{Accuracy, Covered};
pub use error::Error;
pub use fact::Reason;
#[cfg(feature = "history")]
pub use history::{
    Batch, Bisection, Change, Commit, Conclusion, Probe, ProbeObserver, Repaired, Repository,
    Search, Setup, Snapshot,
};
pub use java_model::{self, Diagnostic, Jdk};
pub use minimized::{Counts, Minimized, Summary};
pub use minimizer::{Minimizer, Request};
pub use project::Project;
pub use reach::{Decision, Mode, Step};
pub use repair::{Cause, Repair};
#[cfg(all(feature = "report", feature = "history"))]
pub use report::Finding;
#[cfg(feature = "report")]
pub use report::{Chain, Overview};
pub use rewrite::OutputFile;
/// What pages and tables are made of.
#[cfg(feature = "report")]
pub use sbst_report;
#[cfg(feature = "verify")]
pub use sbst_traits::{
    Budget, CancelToken, Deadline, Observer, Progress, SettingError, StopReason,
};
#[cfg(feature = "verify")]
pub use verify::{Run, TestOutcome, TestResult, Verified, Verifier};

/// Hash tables that are iterated keep the order of insertion.
type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
