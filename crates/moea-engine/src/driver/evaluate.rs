use std::time::{Duration, Instant};

use rayon::prelude::*;
use sbst_traits::Threads;

use crate::Error;

/// Below this much work in a batch, waking the threads costs more than they save.
const WORTH_SHARING: Duration = Duration::from_micros(200);

/// Evaluates batches, on several threads when that pays. The results never depend on it.
pub(super) struct Evaluator {
    /// `None` for the calling thread alone.
    threads: Option<Threads>,
    /// The time that one evaluation took in the last batch, if there was one.
    cost: Option<Duration>,
}

impl Evaluator {
    pub fn new(count: usize) -> Result<Self, Error> {
        let threads = if count == 1 { None } else { Some(Threads::new(count)?) };
        Ok(Self { threads, cost: None })
    }

    /// Sets `results` to the evaluations of the candidates that were begun before `stop` said so.
    pub fn evaluate<S: Sync, R: Send>(
        &mut self,
        candidates: &[S],
        evaluate: impl Fn(&S) -> R + Sync,
        stop: impl Fn() -> bool + Sync,
        results: &mut Vec<R>,
    ) {
        results.clear();
        let begun = candidates.iter().take_while(|_| !stop());
        let (Some(threads), 2..) = (&self.threads, candidates.len()) else {
            return results.extend(begun.map(evaluate));
        };
        let is_cheap = |cost: Duration| cost.mul_f64(candidates.len() as f64) < WORTH_SHARING;
        let work = if self.cost.is_some_and(is_cheap) {
            timed(|| results.extend(begun.map(evaluate))).1
        } else {
            // Threads take candidates in order, so an early stop leaves no gap.
            let tasks = begun.fuse().enumerate().par_bridge();
            let run =
                || tasks.map(|(index, candidate)| (index, timed(|| evaluate(candidate)))).collect();
            let mut done: Vec<_> = threads.install(run);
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
