#![doc = include_str!("../README.md")]

mod call;
mod change;
mod context;
mod cover;
mod error;
mod go;
mod input;
mod java;
mod job;
mod outcome;
mod plan;
mod python;
mod reason;
mod record;
#[cfg(feature = "report")]
mod report;
mod runner;
mod rust;
mod spread;
mod store;
mod symbol;
mod syntax;
mod trace;
mod tree;
mod unit;

pub use context::Echo;
pub use cover::recorded_suite;
pub use error::{Error, Result};
pub use job::{Tests, run};
pub use outcome::{Choice, Outcome, Status};
pub use plan::{Shard, Within};
pub use reason::Reason;
#[cfg(feature = "report")]
pub use sbst_report;
pub use sbst_traits::{Budget, CancelToken, Observer, SettingError, StopReason};
/// The crate that [`recorded_suite`] gives a suite of.
pub use test_selector;
