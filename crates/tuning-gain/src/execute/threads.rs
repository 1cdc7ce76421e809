use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sbst_traits::{CancelToken, Deadline, Observer, require_within};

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
        Self { generator, threads }
    }
}

impl<G: Generator> Executor for Threads<G> {
    fn execute(
        &mut self,
        trials: &[Trial],
        observer: &dyn Observer,
        finished: &mut Finished<'_>,
    ) -> Result<()> {
        let finished = Mutex::new(finished);
        in_turn(trials.len(), self.threads, observer, &|at, observer| match self
            .generator
            .run(&trials[at], observer)?
        {
            Some(outcome) => {
                finished.lock().expect("no report has panicked")(trials[at].id, outcome)
            }
            None => Ok(()),
        })
    }
}

type Work<'a> = dyn Fn(usize, &dyn Observer) -> Result<()> + Sync + 'a;

/// Does `work` for each number below `count`, which are begun in order, until `observer` cancels or
/// one has an error. They wait for programs rather than compute, so each has a thread of its own.
pub(super) fn in_turn(
    count: usize,
    threads: usize,
    observer: &dyn Observer,
    work: &Work<'_>,
) -> Result<()> {
    let threads = if threads == 0 { rayon::current_num_threads() } else { threads };
    require_within("threads", threads, 0..=sbst_traits::Threads::MOST)?;
    let (next, failed) = (AtomicUsize::new(0), CancelToken::default());
    let halt = (Deadline::new(observer, None), failed.clone());
    let worker = || -> Result<()> {
        while !halt.cancelled() {
            let at = next.fetch_add(1, Relaxed);
            if at >= count {
                break;
            }
            work(at, &halt).inspect_err(|_| failed.cancel())?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads.min(count)).map(|_| scope.spawn(worker)).collect();
        let mut result = worker();
        for other in others {
            result =
                result.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        result
    })
}
