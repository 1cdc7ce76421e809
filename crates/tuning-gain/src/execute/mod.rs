//! Running trials: a closure or a command, on this machine's threads or on Slurm.
//!
//! The same executors run any other list of commands, as a `Batch`.

#[cfg(feature = "files")]
mod batch;
#[cfg(feature = "files")]
mod command;
#[cfg(feature = "files")]
mod preset;
#[cfg(feature = "files")]
mod slurm;
#[cfg(feature = "files")]
mod template;
mod threads;

use std::panic::{AssertUnwindSafe, catch_unwind};

use sbst_traits::Observer;

#[cfg(feature = "files")]
pub use self::batch::{Batch, Ended, Program, Ran};
#[cfg(feature = "files")]
pub use self::command::Command;
#[cfg(feature = "files")]
pub use self::preset::Preset;
#[cfg(feature = "files")]
pub use self::slurm::{Slurm, SlurmSettings};
pub use self::threads::Threads;
use crate::{Outcome, Result, Trial};

/// Takes a trial's id and its outcome. An error from it must end the round.
pub type Finished<'a> = dyn FnMut(usize, Outcome) -> Result<()> + Send + 'a;

/// Runs rounds of trials somewhere.
pub trait Executor {
    /// Reports each of `trials` as soon as it ends, in any order. It returns when all have, or
    /// soon after `observer` cancels; a trial that was cut short is not reported.
    fn execute(
        &mut self,
        trials: &[Trial],
        observer: &dyn Observer,
        finished: &mut Finished<'_>,
    ) -> Result<()>;
}

/// Runs one trial.
///
/// A closure from `&Trial` to a score, or to a `Result` or `Option` of one, is a generator. If it
/// panics, that trial has failed.
pub trait Generator: Sync {
    /// The outcome, or `None` if `observer` cut it short. An error ends the whole study.
    fn run(&self, trial: &Trial, observer: &dyn Observer) -> Result<Option<Outcome>>;
}

impl<F: Fn(&Trial) -> R + Sync, R: Into<Outcome>> Generator for F {
    fn run(&self, trial: &Trial, _: &dyn Observer) -> Result<Option<Outcome>> {
        let outcome = catch_unwind(AssertUnwindSafe(|| self(trial).into()));
        Ok(Some(outcome.unwrap_or_else(|_| Outcome::Failure("it panicked".into()))))
    }
}
