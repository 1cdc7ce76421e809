#![doc = include_str!("../README.md")]

mod budget;
mod observer;
mod optimizer;
mod problem;
mod seed;
mod setting;

pub use budget::{Budget, StopReason};
pub use observer::{CancelToken, Deadline, Observer, Progress};
pub use optimizer::{Optimizer, Scored};
pub use problem::{Evaluation, Problem};
pub use seed::Seed;
pub use setting::{SettingError, require, require_within, some_of};
