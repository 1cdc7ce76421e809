use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use sbst_traits::Observer;

use super::{Executor, Finished, Generator};
use crate::{Result, Trial};

/// Runs a generator's trials on this machine, several at a time.
#[derive(Debug, Clone)]
pub struct Threads<G> {
    generator: G,
    threads: usize,
}

impl<G: Generator> Threads<G> {
    /// Runs `threads` trials at a time, or one for each core if that is 0.
    pub fn new(generator: G, threads: usize) -> Self {
        Self {
            generator,
            threads: if threads == 0 { rayon::current_num_threads() } else { threads },
        }
    }
}

/// Also stops the other threads when one has an error.
struct Halt<'a> {
    observer: &'a dyn Observer,
    has_error: AtomicBool,
}

impl Observer for Halt<'_> {
    fn cancelled(&self) -> bool {
        self.has_error.load(Relaxed) || self.observer.cancelled()
    }
}

impl<G: Generator> Executor for Threads<G> {
    fn execute(
        &mut self,
        trials: &[Trial],
        observer: &dyn Observer,
        finished: &mut Finished<'_>,
    ) -> Result<()> {
        let (next, finished) = (AtomicUsize::new(0), Mutex::new(finished));
        let halt = Halt { observer, has_error: AtomicBool::new(false) };
        // A worker reports before it goes on, so a kill loses only the trials under way.
        let work = || {
            while !halt.cancelled()
                && let Some(trial) = trials.get(next.fetch_add(1, Relaxed))
                && let Some(outcome) = self.generator.run(trial, &halt)?
            {
                finished.lock().expect("no report has panicked")(trial.id, outcome)?;
            }
            Ok(())
        };
        let work = || work().inspect_err(|_| halt.has_error.store(true, Relaxed));
        std::thread::scope(|scope| {
            let others: Vec<_> =
                (1..self.threads.min(trials.len())).map(|_| scope.spawn(work)).collect();
            let joined = |worker: std::thread::ScopedJoinHandle<'_, _>| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            let own = work();
            others.into_iter().map(joined).fold(own, Result::and)
        })
    }
}
