#![doc = include_str!("../README.md")]

pub mod constraints;
mod error;
mod formats;
mod kernel;
mod model;
mod sampler;
mod samples;
mod settings;
mod summary;

pub use error::{Error, Result};
pub use formats::Format;
pub use model::{Coupler, Label, MAX_VARIABLES, Model, ModelBuilder, Vartype};
#[cfg(feature = "external")]
pub use sampler::External;
pub use sampler::{
    Auto, Decomposition, Exact, ParallelTempering, Sampler, SimulatedAnnealing,
    SimulatedQuantumAnnealing, Tabu, solve,
};
pub use samples::{Improvement, Sample, SampleSet};
#[cfg(feature = "files")]
pub use sbst_io::{ReadError, WriteError};
#[cfg(feature = "report")]
pub use sbst_report;
pub use sbst_traits::{Budget, CancelToken, Observer, Progress, Seed, SettingError, StopReason};
/// The version of `serde_json` whose values [`External::parameter`] takes.
#[cfg(feature = "external")]
pub use serde_json;
pub use settings::Settings;
pub use summary::Summary;
