//! Ways to find low energies. Those that are built in are classical, and run on the CPU.

mod annealing;
mod auto;
mod decomposition;
mod driver;
mod exact;
#[cfg(feature = "external")]
mod external;
mod job;
mod population;
mod quantum;
mod tabu;
mod tempering;

pub use annealing::SimulatedAnnealing;
pub use auto::Auto;
pub use decomposition::Decomposition;
pub use exact::Exact;
#[cfg(feature = "external")]
pub use external::External;
pub use quantum::SimulatedQuantumAnnealing;
pub use tabu::Tabu;
pub use tempering::ParallelTempering;

use crate::{Error, Model, SampleSet, Settings};

/// Something that looks for the lowest energies of a model.
///
/// To add your own, return [`SampleSet::new`] of its reads.
pub trait Sampler: Sync {
    /// Samples until the first limit in `settings` is met. After a time limit or a cancellation it
    /// returns what it has. It fails if a setting cannot work, or a warm start is of another model.
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error>;
}

impl<S: Sampler + ?Sized> Sampler for &S {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        (**self).sample(model, settings)
    }
}

impl<S: Sampler + ?Sized> Sampler for Box<S> {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        (**self).sample(model, settings)
    }
}

/// Minimizes `model` with [`Auto`] and default settings.
pub fn solve(model: &Model) -> Result<SampleSet, Error> {
    Auto.sample(model, &Settings::new())
}
