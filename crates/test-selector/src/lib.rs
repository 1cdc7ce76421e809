#![doc = include_str!("../README.md")]

mod changed;
mod cover;
mod error;
mod files;
mod history;
mod job;
mod method;
mod model;
mod order;
pub mod paper;
mod problem;
mod reason;
#[cfg(feature = "report")]
mod report;
mod search;
mod selection;
mod selector;
mod suite;
mod summary;
pub mod synthetic;
mod tradeoff;

pub use changed::Changed;
pub use error::{Error, Result};
pub use files::{Files, Input, Mismatches, Runner};
pub use history::{History, Order, Past, Ranked, Run};
pub use method::Method;
/// The annealers that [`Selector::sampler`] takes, and the form of [`Suite::to_qubo`].
pub use qubo_anneal;
pub use reason::Reason;
pub use sbst_io::{Coverage, Granularity, Names, Patch, ReadError, Side};
#[cfg(feature = "report")]
pub use sbst_report;
pub use sbst_traits::{
    Budget, CancelToken, Evaluation, Observer, Problem, Progress, Seed, SettingError, StopReason,
};
pub use selection::{Decision, Front, Selection, Share, TradeOff};
pub use selector::{Selector, select};
pub use suite::{Required, Suite, Test};
