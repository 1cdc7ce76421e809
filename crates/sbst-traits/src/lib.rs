#![doc = include_str!("../README.md")]

mod budget;
mod deadline;
mod figure;
mod format;
mod observer;
mod optimizer;
mod problem;
mod seed;
mod setting;
#[cfg(feature = "threads")]
mod threads;

pub use budget::{Budget, StopReason};
pub use deadline::Deadline;
pub use figure::{Figure, figure};
pub use format::{Format, FormatError, Upgrade};
pub use observer::{CancelToken, Observer, Progress};
pub use optimizer::{Optimizer, Scored};
pub use problem::{Evaluation, Problem};
/// The version of `rand_chacha` that [`Seed::rng`] gives a generator of.
pub use rand_chacha;
pub use seed::Seed;
pub use setting::{SettingError, require, require_within, some_of};
#[cfg(feature = "threads")]
pub use threads::Threads;
