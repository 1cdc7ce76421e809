//! Runs any [`Optimizer`] within a budget, on threads, with an observer and with checkpoints.
//!
//! A *generation* is what one call of `ask` gives. A target and stagnation are judged only between
//! generations, so neither the number of threads nor a pause changes where a search stops.

mod checkpoint;
mod driven;
mod evaluate;
mod outcome;
mod runner;
mod stagnation;

use std::borrow::Borrow;

use sbst_traits::{Budget, Evaluation, Optimizer, Problem, Scored};
use serde::{Deserialize, Serialize};

pub(crate) use self::driven::Driven;
pub use self::outcome::Outcome;
pub use self::runner::Runner;
use self::stagnation::Stagnation;
use crate::{Error, math};

/// An [`Optimizer`] with a count of its evaluations, which is all that running it takes.
///
/// [`Search`](crate::Search) is the driver of this crate's evolutionary loop. Any other optimizer
/// gets the same exact budgets, threads and observers, and checkpoints if it derives `serde`'s traits.
///
/// ```
/// use moea_engine::{Budget, Driver, Evaluation, Optimizer, Scored};
///
/// /// Tries each of a list of numbers.
/// struct Sweep {
///     waiting: Vec<f64>,
///     tried: Vec<Scored<f64>>,
/// }
///
/// impl Optimizer for Sweep {
///     type Solution = f64;
///     type Error = std::convert::Infallible;
///
///     fn ask(&mut self) -> &[f64] {
///         &self.waiting
///     }
///
///     fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), Self::Error> {
///         let told = self.waiting.drain(..evaluations.len()).zip(evaluations.iter().cloned());
///         self.tried.extend(told.map(|(solution, evaluation)| Scored { solution, evaluation }));
///         Ok(())
///     }
///
///     fn best(&self) -> Vec<Scored<f64>> {
///         let sound = self.tried.iter().filter(|one| !one.evaluation.is_failed());
///         Vec::from_iter(sound.min_by(|a, b| a.objectives()[0].total_cmp(&b.objectives()[0])).cloned())
///     }
/// }
///
/// let mut driver = Driver::of(Sweep { waiting: (0..100).map(f64::from).collect(), tried: vec![] });
/// let outcome = driver.runner(Budget::evaluations(50)).threads(2).run(&|x: &f64| (x - 70.0).abs())?;
/// assert_eq!((outcome.evaluations, outcome.solutions[0].solution), (50, 49.0));
/// # Ok::<(), moea_engine::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Driver<O> {
    pub(crate) optimizer: O,
    pub(crate) tally: Tally,
}

/// What the evaluations so far have shown.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    evaluations: u64,
    pub failures: u64,
    pub first_error: Option<String>,
    /// Known from the first successful evaluation.
    pub objectives: Option<usize>,
    /// The lowest feasible value of each objective.
    ideal: Vec<f64>,
    /// Whether a generation has been evaluated only in part.
    is_within_generation: bool,
    /// Watched only when a budget asks for it.
    stagnation: Option<Stagnation>,
}

impl<O: Driven> Driver<O> {
    /// Takes over an optimizer, and counts its evaluations from now on.
    pub fn of(optimizer: O) -> Self {
        Self { optimizer, tally: Tally::default() }
    }

    /// The optimizer that it runs.
    pub fn optimizer(&self) -> &O {
        &self.optimizer
    }

    /// The evaluations so far, failed ones included.
    pub fn evaluations(&self) -> u64 {
        self.tally.evaluations
    }

    /// Starts to set up a run with threads, an observer or checkpoints.
    pub fn runner(&mut self, budget: Budget) -> Runner<'_, O> {
        Runner::new(self, budget)
    }

    /// The number of waiting candidates, which must be enough for `told` reports.
    pub(crate) fn waiting_for(&mut self, told: usize) -> Result<usize, Error> {
        let waiting = self.optimizer.waiting().len();
        if told > waiting { Err(Error::TooManyEvaluations { told, waiting }) } else { Ok(waiting) }
    }
}

impl<O: Optimizer> Driver<O> {
    /// Runs on this thread until the budget is spent.
    ///
    /// A budget's evaluations count from the start of the search, and its time from this call.
    /// Running again with a larger budget gives what one run with that budget would have.
    pub fn run<S, P>(&mut self, problem: &P, budget: Budget) -> Result<Outcome<O::Solution>, Error>
    where
        O::Solution: Borrow<S> + Sync,
        S: ?Sized,
        P: Problem<S> + Sync + ?Sized,
    {
        self.runner(budget).run(problem)
    }
}

impl<O: Optimizer> Optimizer for Driver<O> {
    type Solution = O::Solution;
    type Error = Error;

    fn ask(&mut self) -> &[O::Solution] {
        self.optimizer.ask()
    }

    fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), Error> {
        let waiting = self.waiting_for(evaluations.len())?;
        if !evaluations.is_empty() {
            let objectives = self.tally.objectives_after(evaluations)?;
            self.optimizer.tell(evaluations).map_err(|error| Error::of_optimizer(error.into()))?;
            self.tally.objectives = objectives;
            self.tally.record(evaluations, waiting);
        }
        Ok(())
    }

    fn best(&self) -> Vec<Scored<O::Solution>> {
        self.optimizer.best()
    }

    fn method(&self) -> Option<String> {
        self.optimizer.method()
    }

    fn ends_by_itself(&self) -> bool {
        self.optimizer.ends_by_itself()
    }
}

impl Tally {
    /// The number of objectives, on which all successful evaluations must agree.
    #[inline]
    fn objectives_after(&self, evaluations: &[Evaluation]) -> Result<Option<usize>, Error> {
        let mut counts =
            evaluations.iter().map(|one| one.objectives().len()).filter(|&count| count > 0);
        let Some(expected) = self.objectives.or_else(|| counts.next()) else { return Ok(None) };
        match counts.find(|&count| count != expected) {
            Some(found) => Err(Error::ObjectiveCount { expected, found }),
            None => Ok(Some(expected)),
        }
    }

    /// Counts the evaluations of the first few or all of the `waiting` candidates.
    pub fn record(&mut self, evaluations: &[Evaluation], waiting: usize) {
        let generation_end = self.evaluations + waiting as u64;
        self.evaluations += evaluations.len() as u64;
        self.is_within_generation = evaluations.len() < waiting;
        for evaluation in evaluations {
            if evaluation.is_feasible() {
                self.ideal.resize(evaluation.objectives().len(), f64::MAX);
                for (ideal, &value) in self.ideal.iter_mut().zip(evaluation.objectives()) {
                    *ideal = math::min(*ideal, value);
                }
            } else if let Some(error) = evaluation.error() {
                self.failures += 1;
                self.first_error.get_or_insert_with(|| error.to_owned());
            }
        }
        if let Some(stagnation) = &mut self.stagnation {
            stagnation.watch(evaluations, generation_end);
        }
    }
}
