use std::borrow::Borrow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use core_metrics::Points;
use core_metrics::pareto::weakly_dominates;
use sbst_traits::{
    Budget, Deadline, Evaluation, Observer, Optimizer, Problem, Progress, StopReason, require,
};

use super::evaluate::Evaluator;
use super::outcome::front_of;
use super::{Driven, Driver, Outcome, Stagnation};
use crate::Error;

/// Without a budget, a search gives up after this many failures and nothing to start from.
const MOST_FAILED_STARTS: u64 = 10_000;

type Save<'a, O> = Box<dyn FnMut(&Driver<O>) -> Result<(), Error> + 'a>;

/// One run of a search, with threads, an observer or checkpoints. Made by [`Driver::runner`].
#[must_use]
pub struct Runner<'a, O> {
    pub(crate) driver: &'a mut Driver<O>,
    budget: Budget,
    threads: usize,
    observer: Option<&'a dyn Observer>,
    checkpoints: Option<(Duration, Save<'a, O>)>,
    /// The numbers of evaluations that are yet to be traced, the next one last.
    marks: Vec<u64>,
    /// Whether the best solutions may have reached the target. They are costly to ask for.
    may_have_target: bool,
}

impl<O: Optimizer> Runner<'_, O> {
    /// Runs until the budget is spent or the observer cancels; see [`Driver::run`].
    pub fn run<S, P>(mut self, problem: &P) -> Result<Outcome<O::Solution>, Error>
    where
        O::Solution: Borrow<S> + Sync,
        S: ?Sized,
        P: Problem<S> + Sync + ?Sized,
    {
        let (stop, trace) = self.drive(|solution| problem.evaluate(solution.borrow()))?;
        let tally = &self.driver.tally;
        Ok(Outcome {
            solutions: self.driver.best(),
            evaluations: tally.evaluations,
            failures: tally.failures,
            first_error: tally.first_error.clone(),
            stop,
            method: self.driver.method(),
            trace,
        })
    }
}

impl<'a, O: Driven> Runner<'a, O> {
    pub(super) fn new(driver: &'a mut Driver<O>, budget: Budget) -> Self {
        Self {
            driver,
            budget,
            threads: 1,
            observer: None,
            checkpoints: None,
            marks: Vec::new(),
            may_have_target: true,
        }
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

    /// Keeps the best objective values after each of these numbers of evaluations, in
    /// [`Outcome::trace`]. It changes nothing else.
    pub fn trace(mut self, evaluations: impl IntoIterator<Item = u64>) -> Self {
        self.marks.extend(evaluations.into_iter().filter(|&mark| mark > self.driver.evaluations()));
        self.marks.sort_unstable_by(|a, b| b.cmp(a));
        self.marks.dedup();
        self
    }

    /// Calls `save` when the run starts, whenever `interval` has passed, and when it ends.
    /// An error ends the run, and leaves the search as it was saved or would have been.
    pub fn checkpoint_with(
        self,
        interval: Duration,
        save: impl FnMut(&Driver<O>) -> Result<(), Error> + 'a,
    ) -> Self {
        Self { checkpoints: Some((interval, Box::new(save))), ..self }
    }

    /// The one loop of every search. It gives the reason why it ended, and the trace.
    pub(crate) fn drive(
        &mut self,
        evaluate: impl Fn(&O::Candidate) -> O::Report + Sync,
    ) -> Result<(StopReason, Vec<(u64, Points)>), Error>
    where
        O::Candidate: Sync,
    {
        self.prepare()?;
        let mut evaluator = Evaluator::new(self.threads)?;
        let deadline = Deadline::new(self.observer.unwrap_or(&()), self.budget.time);
        let can_be_interrupted = self.observer.is_some() || self.budget.time.is_some();
        // Saving at once finds a bad path before any work is done.
        let mut next_save = self.save()?;
        let (mut results, mut trace) = (Vec::new(), Vec::new());

        let stop = loop {
            if let Some(stop) = self.finished()?.or_else(|| deadline.reason()) {
                break stop;
            }
            let total = self.budget.evaluations;
            let next_mark = self.marks.last().copied().unwrap_or(u64::MAX);
            let allowed = next_mark.min(total.unwrap_or(u64::MAX)) - self.driver.evaluations();
            let waiting = self.driver.optimizer.waiting();
            let batch = &waiting[..allowed.min(waiting.len() as u64) as usize];
            // The first evaluation of a batch always runs, even when saves are due without pause.
            let has_begun = AtomicBool::new(false);
            let is_due =
                |save: Deadline<'_>| has_begun.swap(true, Ordering::Relaxed) && save.cancelled();
            let pause =
                || can_be_interrupted && deadline.cancelled() || next_save.is_some_and(is_due);
            evaluator.evaluate(batch, &evaluate, pause, &mut results);
            let counted = O::hand_in(self.driver, &results)?;
            self.may_have_target |= counted.iter().any(|result| self.reaches_target(result));
            if let Some(mark) = self.marks.pop_if(|mark| *mark == self.driver.evaluations()) {
                let best = self.driver.optimizer.best_evaluations();
                let front = front_of(best.iter().map(Evaluation::objectives));
                trace.extend(front.map(|front| (mark, front)));
            }

            let tally = &self.driver.tally;
            deadline.progress(&Progress { done: tally.evaluations, total, best: &tally.ideal });
            if next_save.is_some_and(|save| save.cancelled()) {
                next_save = self.save()?;
            }
        };
        self.save()?;
        Ok((stop, trace))
    }

    fn prepare(&mut self) -> Result<(), Error> {
        let Self { driver, budget, .. } = self;
        if let Some(target) = &budget.target {
            let has_nan = target.iter().any(|value| value.is_nan());
            require(!has_nan, "the target", format_args!("{target:?}"), "free of NaN")?;
        }
        if *budget == Budget::unlimited()
            && self.observer.is_none()
            && !driver.optimizer.is_finite()
        {
            return Err(Error::Endless);
        }
        if budget.stagnation.is_some() && driver.tally.stagnation.is_none() {
            let best = driver.optimizer.best_evaluations();
            driver.tally.stagnation = Some(Stagnation::new(&best, driver.evaluations()));
        }
        Ok(())
    }

    /// The reason to stop that depends on the search alone, and not on the clock.
    fn finished(&mut self) -> Result<Option<StopReason>, Error> {
        let spent = self.driver.evaluations();
        Ok(if self.has_target()? {
            Some(StopReason::Target)
        } else if self.has_stalled() {
            Some(StopReason::Stagnation)
        } else if self.driver.optimizer.waiting().is_empty() {
            Some(StopReason::Converged)
        } else if self.budget.evaluations.is_some_and(|total| spent >= total) {
            Some(StopReason::Evaluations)
        } else {
            None
        })
    }

    fn has_target(&mut self) -> Result<bool, Error> {
        let tally = &self.driver.tally;
        let (Some(target), Some(objectives)) = (&self.budget.target, tally.objectives) else {
            return Ok(false);
        };
        let expected = format_args!("one value for each of the {objectives} objectives");
        require(target.len() == objectives, "the target", format_args!("{target:?}"), expected)?;
        if tally.is_within_generation || !std::mem::take(&mut self.may_have_target) {
            return Ok(false);
        }
        Ok(self.driver.optimizer.best_evaluations().iter().any(|best| self.reaches_target(best)))
    }

    fn reaches_target(&self, evaluation: &Evaluation) -> bool {
        let Some(target) = &self.budget.target else { return false };
        evaluation.is_feasible()
            && evaluation.objectives().len() == target.len()
            && weakly_dominates(evaluation.objectives(), target)
    }

    fn has_stalled(&self) -> bool {
        let tally = &self.driver.tally;
        if let (Some(limit), Some(stagnation)) = (self.budget.stagnation, &tally.stagnation) {
            let stalled = stagnation.evaluations_without_progress(tally.evaluations);
            return !tally.is_within_generation && stalled >= limit.max(1);
        }
        tally.objectives.is_none()
            && tally.failures >= MOST_FAILED_STARTS
            && self.budget == Budget::unlimited()
            && self.driver.optimizer.is_finite()
    }

    /// Saves a checkpoint if any are wanted, and gives the clock for the next.
    fn save(&mut self) -> Result<Option<Deadline<'static>>, Error> {
        let Some((interval, save)) = &mut self.checkpoints else { return Ok(None) };
        save(self.driver)?;
        Ok(Some(Deadline::new(&(), *interval)))
    }
}
