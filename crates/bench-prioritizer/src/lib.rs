#![doc = include_str!("../README.md")]

mod columns;
pub mod detection;
mod error;
pub mod harness;
mod history;
mod order;
pub mod runner;
pub mod synthetic;
mod unit;

pub use columns::OtherColumns;
pub use error::{Error, Result};
pub use history::{ChangeKind, History, Measurement, Store};
pub use order::{
    Aptec, Awareness, Goal, NextVersion, Order, Preset, Prioritizer, Ranked, Scores, SearchSummary,
    Settings, Signals, Strategy, WalkForward, WalkScores, order,
};
pub use sbst_io::{Coverage, ReadError, WriteError};
pub use sbst_traits::{CancelToken, Observer, Progress, Seed, SettingError, StopReason};
pub use unit::Unit;
