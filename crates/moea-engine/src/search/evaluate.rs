use std::time::{Duration, Instant};

use rayon::prelude::*;
use sbst_traits::{Evaluation, require_within};

use crate::Error;

/// Below this much work in a batch, waking the threads costs more than they save.
const WORTH_SHARING: Duration = Duration::from_micros(200);
const MOST_THREADS: usize = 4096;

/// Evaluates batches, on several threads when that pays. The results never depend on it.
pub(super) struct Evaluator {
    parallel: bool,
    /// `None` for the pool that the caller runs in.
    pool: Option<rayon::ThreadPool>,
    /// The time that one evaluation took in the last batch, if there was one.
    cost: Option<Duration>,
}

impl Evaluator {
    /// 0 threads means those of the current pool.
    pub fn new(threads: usize) -> Result<Self, Error> {
        require_within("threads", threads, 0..=MOST_THREADS)?;
        let pool =
            (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        let pool = pool
            .transpose()
            .map_err(|error| Error::Threads { threads, reason: error.to_string() })?;
        Ok(Self { parallel: threads != 1, pool, cost: None })
    }

    /// Sets `results` to the evaluations of the candidates that were begun before `stop` said so.
    pub fn evaluate<S: Sync>(
        &mut self,
        candidates: &[S],
        evaluate: impl Fn(&S) -> Evaluation + Sync,
        stop: impl Fn() -> bool + Sync,
        results: &mut Vec<Evaluation>,
    ) {
        results.clear();
        let begun = candidates.iter().take_while(|_| !stop());
        if !self.parallel || candidates.len() == 1 {
            return results.extend(begun.map(evaluate));
        }
        let work = if self
            .cost
            .is_some_and(|cost| cost.mul_f64(candidates.len() as f64) < WORTH_SHARING)
        {
            timed(|| results.extend(begun.map(evaluate))).1
        } else {
            // Threads take candidates in order, so an early stop leaves no gap.
            let tasks = begun.fuse().enumerate().par_bridge();
            let run =
                || tasks.map(|(index, candidate)| (index, timed(|| evaluate(candidate)))).collect();
            let mut done: Vec<_> = match &self.pool {
                Some(pool) => pool.install(run),
                None => run(),
            };
            done.sort_unstable_by_key(|(index, _)| *index);
            let work = done.iter().map(|(_, (_, time))| *time).sum();
            results.extend(done.into_iter().map(|(_, (evaluation, _))| evaluation));
            work
        };
        self.cost = work.checked_div(results.len() as u32);
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
