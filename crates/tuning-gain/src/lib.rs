#![doc = include_str!("../README.md")]

mod error;
pub mod execute;
#[cfg(feature = "files")]
mod files;
mod importance;
mod landscape;
mod policy;
pub mod ranking;
mod replay;
#[cfg(feature = "report")]
mod report;
mod runs;
mod space;
mod stored;
#[cfg(feature = "files")]
mod study;
mod subjects;
mod trial;
mod tuner;

/// The version of `indexmap` that [`Values`] and [`Tuned::configurations`] are maps of.
pub use indexmap;
/// What pages, pictures and tables are made of.
#[cfg(feature = "report")]
pub use sbst_report;

pub use error::{Error, Result};
#[cfg(feature = "files")]
pub use files::RunsLayout;
pub use importance::{least_important_first, parameter_importances};
pub use landscape::Landscape;
pub use policy::{Method, Strategy, Subset};
pub use replay::{Replay, ReplayScore, Replayed};
pub use runs::{Runs, tuning_gain};
#[cfg(feature = "files")]
pub use sbst_io::{Csv, Grouping, ReadError, WriteError};
pub use sbst_traits::{
    Budget, CancelToken, Deadline, Evaluation, Observer, Optimizer, Progress, Scored, Seed,
    SettingError, StopReason,
};
pub use space::{Configuration, Parameter, Space, Value, Values};
#[cfg(feature = "files")]
pub use study::Study;
pub use subjects::Subjects;
pub use trial::{Outcome, Trial};
pub use tuner::{HeldOut, SubjectResult, Tuned, Tuner};

type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;
