#![doc = include_str!("../README.md")]

pub mod algorithm;
mod archive;
mod columns;
pub mod coverage;
mod directions;
mod driver;
pub mod encoding;
mod error;
mod math;
mod member;
pub mod operators;
pub mod problems;
#[cfg(feature = "report")]
mod report;
mod search;
pub mod steps;
mod survival;
mod triangle;

pub use algorithm::{
    AdaptivePareto, AgeMoea, Algorithm, Annealing, CmaEs, DifferentialEvolution, GeneticAlgorithm,
    HillClimbing, Ibea, MoCell, ModelBased, MoeaD, Nsga2, Nsga3, Paes, RandomSearch, Shade,
    SmsEmoa, Spea2,
};
pub use core_metrics::Points;
pub use directions::das_dennis;
pub use driver::{Driver, Outcome, Runner};
pub use encoding::{Binary, Categorical, Encoding, Integer, Mixed, Permutation, Real, Sequence};
pub use error::{Error, Result};
/// The version of `rand` that [`SearchRng`] belongs to.
pub use rand;
#[cfg(feature = "files")]
pub use sbst_io::WriteError;
#[cfg(feature = "report")]
pub use sbst_report;
pub use sbst_traits::{
    Budget, CancelToken, Deadline, Evaluation, Observer, Optimizer, Problem, Progress, Scored,
    Seed, SettingError, StopReason,
};
pub use search::{Evolution, Search, SearchBuilder, minimize, minimize_with_seed};

/// The generator behind every random choice: fast, portable, and seeded from the search's [`Seed`].
pub type SearchRng = rand::rngs::Xoshiro256PlusPlus;
