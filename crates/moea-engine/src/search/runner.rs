use std::borrow::Borrow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sbst_traits::{Budget, Observer, Optimizer, Problem, Progress, SettingError, StopReason};

use super::evaluate::Evaluator;
use super::stagnation::Stagnation;
use super::{Outcome, Search};
use crate::member::Member;
use crate::{Encoding, Error};

/// Without a budget, a climb gives up after this many failures and nothing to start from.
const MOST_FAILED_STARTS: u64 = 10_000;

type Save<'a, E> = Box<dyn FnMut(&Search<E>) -> Result<(), Error> + 'a>;

/// One run of a search, with threads, an observer or checkpoints. Made by [`Search::runner`].
#[must_use]
pub struct Runner<'a, E: Encoding> {
    search: &'a mut Search<E>,
    budget: Budget,
    threads: usize,
    observer: Option<&'a dyn Observer>,
    checkpoints: Option<(Duration, Save<'a, E>)>,
}

impl<'a, E: Encoding> Runner<'a, E> {
    pub(super) fn new(search: &'a mut Search<E>, budget: Budget) -> Self {
        Self { search, budget, threads: 1, observer: None, checkpoints: None }
    }

    /// Evaluates on up to this many threads, or with 0 on rayon's current pool, which has one for
    /// each core. The default is 1. The result is the same at any number.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Reports progress after each generation, and asks before each evaluation whether to stop.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Calls `save` when the run starts, whenever `interval` has passed, and when it ends.
    /// An error ends the run, and leaves the search as it was saved or would have been.
    pub fn checkpoint_with(
        self,
        interval: Duration,
        save: impl FnMut(&Search<E>) -> Result<(), Error> + 'a,
    ) -> Self {
        Self { checkpoints: Some((interval, Box::new(save))), ..self }
    }

    /// Runs until the budget is spent or the observer cancels; see [`Search::run`].
    pub fn run<S, P>(mut self, problem: &P) -> Result<Outcome<E::Solution>, Error>
    where
        E::Solution: Borrow<S> + Sync,
        S: ?Sized,
        P: Problem<S> + Sync + ?Sized,
    {
        self.prepare()?;
        let mut evaluator = Evaluator::new(self.threads)?;
        let (observer, deadline) = (self.observer, after(self.budget.time));
        let interruption = || {
            if observer.is_some_and(Observer::cancelled) {
                Some(StopReason::Cancelled)
            } else {
                has_passed(deadline).then_some(StopReason::Time)
            }
        };
        // Saving at once finds a bad path before any work is done.
        let mut next_save = self.save()?;
        let mut results = Vec::new();

        let stop = loop {
            if let Some(stop) = self.finished()?.or_else(interruption) {
                break stop;
            }
            let allowed =
                self.budget.evaluations.map_or(u64::MAX, |total| total - self.search.evaluations);
            let waiting = self.search.ask();
            let batch = &waiting[..allowed.min(waiting.len() as u64) as usize];
            // The first evaluation of a batch always runs, even when saves are due without pause.
            let begun = AtomicBool::new(false);
            let save_is_due = || {
                next_save.is_some() && begun.swap(true, Ordering::Relaxed) && has_passed(next_save)
            };
            let pause = || interruption().is_some() || save_is_due();
            evaluator.evaluate(
                batch,
                |solution| problem.evaluate(solution.borrow()),
                pause,
                &mut results,
            );
            self.search.tell(&results)?;

            if let Some(observer) = observer {
                let Search { evaluations: done, ideal: best, .. } = &*self.search;
                observer.progress(&Progress { done: *done, total: self.budget.evaluations, best });
            }
            if has_passed(next_save) {
                next_save = self.save()?;
            }
        };
        self.save()?;
        let search = &*self.search;
        Ok(Outcome {
            solutions: search.best(),
            evaluations: search.evaluations,
            failures: search.failures,
            stop,
        })
    }

    fn prepare(&mut self) -> Result<(), Error> {
        let Self { search, budget, .. } = self;
        if let Some(target) =
            budget.target.as_ref().filter(|target| target.iter().any(|x| x.is_nan()))
        {
            return Err(
                SettingError::new("the target", format_args!("{target:?}"), "free of NaN").into()
            );
        }
        if *budget == Budget::unlimited() && self.observer.is_none() && !converges(search) {
            return Err(Error::Endless);
        }
        if budget.stagnation.is_some() && search.stagnation.is_none() {
            search.stagnation = Some(Stagnation::new(search.leaders(), search.evaluations));
        }
        Ok(())
    }

    /// The reasons to stop that depend on the search alone. The target and stagnation are judged on
    /// whole generations, so that they too give the same result at any number of threads.
    fn finished(&mut self) -> Result<Option<StopReason>, Error> {
        let Self { search, budget, .. } = self;
        if let (Some(target), Some(objectives)) = (&budget.target, search.objectives) {
            if target.len() != objectives {
                let expected = format_args!("one value for each of the {objectives} objectives");
                return Err(
                    SettingError::new("the target", format_args!("{target:?}"), expected).into()
                );
            }
            let reaches = |member: &Member| {
                member.evaluation.is_feasible()
                    && core_metrics::pareto::weakly_dominates(member.objectives(), target)
            };
            if search.leaders().any(reaches) {
                return Ok(Some(StopReason::Target));
            }
        }
        let stalled =
            search.stagnation.as_ref().map_or(0, Stagnation::evaluations_without_progress);
        let cannot_start = search.objectives.is_none()
            && search.failures >= MOST_FAILED_STARTS
            && *budget == Budget::unlimited()
            && converges(search);
        Ok(if cannot_start || budget.stagnation.is_some_and(|limit| stalled >= limit.max(1)) {
            Some(StopReason::Stagnation)
        } else if search.ask().is_empty() {
            Some(StopReason::Converged)
        } else {
            budget
                .evaluations
                .is_some_and(|total| search.evaluations >= total)
                .then_some(StopReason::Evaluations)
        })
    }

    /// Saves a checkpoint if any are wanted, and says when the next is due.
    fn save(&mut self) -> Result<Option<Instant>, Error> {
        let Some((interval, save)) = &mut self.checkpoints else { return Ok(None) };
        save(self.search)?;
        Ok(after(Some(*interval)))
    }
}

fn converges(search: &Search<impl Encoding>) -> bool {
    search.algorithm == crate::HillClimbing::classic().into()
}

fn after(wait: Option<Duration>) -> Option<Instant> {
    wait.and_then(|wait| Instant::now().checked_add(wait))
}

#[inline]
fn has_passed(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}
