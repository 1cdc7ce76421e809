#![doc = include_str!("../README.md")]

pub mod detection;
mod error;
pub mod gate;
pub mod harness;
mod history;
mod measurement;
mod order;
#[cfg(feature = "report")]
mod report;
pub mod runner;
pub mod synthetic;
pub mod timeline;
mod unit;

pub use core_metrics::Error as MetricsError;
pub use error::{Error, Result};
pub use harness::columns::OtherColumns;
pub use history::{ChangeKind, History, Store};
pub use measurement::Measurement;
pub use moea_engine::Error as SearchError;
pub use order::{
    Aptec, Awareness, Goal, NextVersion, Order, Preset, Prioritizer, Ranked, Scores, SearchSummary,
    Settings, Signals, Strategy, WalkForward, WalkScores, order,
};
pub use sbst_io::git::GitError;
pub use sbst_io::process::ProcessError;
pub use sbst_io::{Coverage, Factor, ReadError, WriteError};
pub use sbst_traits::{Budget, CancelToken, Observer, Progress, Seed, SettingError, StopReason};
pub use unit::Unit;
#[cfg(feature = "report")]
pub use {report::ChangeList, sbst_report};
