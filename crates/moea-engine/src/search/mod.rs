//! Evolutionary search: an encoding and a strategy, under the driver.

mod builder;
mod evolution;
mod nursery;

use std::borrow::Borrow;

use sbst_traits::{Budget, Problem, Scored, Seed};

pub use self::builder::SearchBuilder;
pub use self::evolution::Evolution;
use crate::algorithm::BuiltIn;
use crate::steps::Strategy;
use crate::{Algorithm, Driver, Encoding, Error, Outcome};

/// Solves a problem in one call, with the default seed.
///
/// It [chooses the method](Algorithm::Auto) by the encoding, the budget's evaluations, the objectives and
/// the constraints. [`Outcome::method`] says which it chose.
pub fn minimize<E, S, P>(
    encoding: E,
    problem: &P,
    budget: Budget,
) -> Result<Outcome<E::Solution>, Error>
where
    E: Encoding<Solution: Borrow<S> + Sync>,
    S: ?Sized,
    P: Problem<S> + Sync + ?Sized,
{
    minimize_with_seed(encoding, problem, budget, Seed::default())
}

/// As [`minimize`], with a seed.
pub fn minimize_with_seed<E, S, P>(
    encoding: E,
    problem: &P,
    budget: Budget,
    seed: impl Into<Seed>,
) -> Result<Outcome<E::Solution>, Error>
where
    E: Encoding<Solution: Borrow<S> + Sync>,
    S: ?Sized,
    P: Problem<S> + Sync + ?Sized,
{
    let builder = Search::builder(encoding, Algorithm::Auto).seed(seed).plan_for(&budget);
    builder.build()?.run(problem, budget)
}

/// An evolutionary search in progress. [`run`](Driver::run) it, or step it as an
/// [`Optimizer`](crate::Optimizer):
///
/// ```
/// use moea_engine::{DifferentialEvolution, Evaluation, Optimizer, Real, Search};
///
/// let mut search = Search::new(Real::uniform(2, -5.0..=5.0), DifferentialEvolution::new(20))?;
/// while search.evaluations() < 2_000 {
///     let scores: Vec<Evaluation> = search.ask().iter().map(|x| x[0].hypot(x[1]).into()).collect();
///     search.tell(&scores)?;
/// }
/// assert!(search.best()[0].objectives()[0] < 1e-6);
/// # Ok::<(), moea_engine::Error>(())
/// ```
pub type Search<E, S = BuiltIn> = Driver<Evolution<E, S>>;

impl<E: Encoding> Search<E> {
    /// A search with the default seed and rates.
    pub fn new(encoding: E, algorithm: impl Into<Algorithm>) -> Result<Self, Error> {
        Self::builder(encoding, algorithm).build()
    }

    /// Starts to set up a search with a seed, rates or a warm start.
    pub fn builder(encoding: E, algorithm: impl Into<Algorithm>) -> SearchBuilder<E> {
        SearchBuilder::new(encoding, algorithm.into())
    }

    /// The algorithm and its settings.
    pub fn algorithm(&self) -> &Algorithm {
        &self.strategy().algorithm
    }
}

impl<E: Encoding, S: Strategy + Clone> Search<E, S> {
    /// As [`builder`](Search::builder), with an algorithm [of your own](crate::steps).
    pub fn with_strategy(encoding: E, strategy: S) -> SearchBuilder<E, S> {
        SearchBuilder::new(encoding, strategy)
    }

    /// The encoding that it searches.
    pub fn encoding(&self) -> &E {
        &self.optimizer.encoding
    }

    /// The strategy, as it is after the last whole generation.
    pub fn strategy(&self) -> &S {
        &self.optimizer.strategy
    }

    /// The population or archive after the last whole generation, dominated members included.
    pub fn population(&self) -> Vec<Scored<E::Solution>> {
        let (result, others) = (self.strategy().result(), self.strategy().others());
        let members = if result.is_empty() { others } else { result };
        members.iter().map(|member| self.optimizer.scored(member)).collect()
    }

    /// Adds candidates of your own to the end of the current generation, as a memetic or island
    /// algorithm does. They compete for survival like any child.
    pub fn inject(
        &mut self,
        solutions: impl IntoIterator<Item = E::Solution>,
    ) -> Result<(), Error> {
        let solutions: Vec<E::Solution> = solutions.into_iter().collect();
        for (index, solution) in solutions.iter().enumerate() {
            self.encoding().check(solution).map_err(|reason| Error::WarmStart { index, reason })?;
        }
        solutions.into_iter().for_each(|solution| self.optimizer.nursery.adopt(solution));
        Ok(())
    }
}
