//! The one driver: it keeps the solutions, breeds what an algorithm proposes, and counts.

mod builder;
mod checkpoint;
mod evaluate;
mod nursery;
mod outcome;
mod runner;
mod stagnation;

use std::borrow::Borrow;
use std::collections::HashMap;

use core_metrics::pareto;
use sbst_traits::{Budget, Evaluation, Optimizer, Problem, Scored};
use serde::{Deserialize, Serialize};

use crate::algorithm::{Recipe, State};
use crate::member::{Member, least_violating_first, points_of};
use crate::{Algorithm, Encoding, Error, SearchRng};
pub use builder::SearchBuilder;
use nursery::Nursery;
pub use outcome::Outcome;
pub use runner::Runner;
use stagnation::Stagnation;

/// Solves a problem in one call, with [`Algorithm::Auto`] and the default seed.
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
    Search::new(encoding, Algorithm::Auto)?.run(problem, budget)
}

/// A search in progress. [`run`](Self::run) it, or step it as an [`Optimizer`]:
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
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound(
    serialize = "E: Serialize, E::Solution: Serialize",
    deserialize = "E: Deserialize<'de>, E::Solution: Deserialize<'de>"
))]
pub struct Search<E: Encoding> {
    encoding: E,
    algorithm: Algorithm,
    state: State,
    rng: SearchRng,
    nursery: Nursery<E::Solution>,
    /// The part of the current generation that has been evaluated.
    told: Vec<Member>,
    /// With one objective, the best member ever, whatever the algorithm forgets.
    champion: Option<Member>,
    /// Known from the first successful evaluation.
    objectives: Option<usize>,
    /// The lowest feasible value of each objective.
    ideal: Vec<f64>,
    evaluations: u64,
    failures: u64,
    /// Watched only when a budget asks for it.
    stagnation: Option<Stagnation>,
    #[serde(skip)]
    plan: Vec<Recipe>,
}

impl<E: Encoding> Search<E> {
    /// A search with the default seed and rates.
    pub fn new(encoding: E, algorithm: impl Into<Algorithm>) -> Result<Self, Error> {
        Self::builder(encoding, algorithm).build()
    }

    /// Starts to set up a search with a seed, rates or a warm start.
    pub fn builder(encoding: E, algorithm: impl Into<Algorithm>) -> SearchBuilder<E> {
        SearchBuilder::new(encoding, algorithm.into())
    }

    /// Runs on this thread until the budget is spent.
    ///
    /// A budget's evaluations count from the start of the search, and its time from this call.
    /// Running again with a larger budget gives what one run with that budget would have.
    pub fn run<S, P>(&mut self, problem: &P, budget: Budget) -> Result<Outcome<E::Solution>, Error>
    where
        E::Solution: Borrow<S> + Sync,
        S: ?Sized,
        P: Problem<S> + Sync + ?Sized,
    {
        self.runner(budget).run(problem)
    }

    /// Starts to set up a run with threads, an observer or checkpoints.
    pub fn runner(&mut self, budget: Budget) -> Runner<'_, E> {
        Runner::new(self, budget)
    }

    /// The encoding that it searches.
    pub fn encoding(&self) -> &E {
        &self.encoding
    }

    /// The algorithm and its settings.
    pub fn algorithm(&self) -> &Algorithm {
        &self.algorithm
    }

    /// The evaluations so far, failed ones included.
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// The population or archive after the last whole generation, dominated members included.
    pub fn population(&self) -> Vec<Scored<E::Solution>> {
        let state = self.state.get();
        let members = if state.result().is_empty() { state.others() } else { state.result() };
        members.iter().map(|member| self.scored(member)).collect()
    }

    /// Adds candidates of your own to the end of the current generation, as a memetic or island
    /// algorithm does. They compete for survival like any child.
    pub fn inject(
        &mut self,
        solutions: impl IntoIterator<Item = E::Solution>,
    ) -> Result<(), Error> {
        let solutions: Vec<E::Solution> = solutions.into_iter().collect();
        for (index, solution) in solutions.iter().enumerate() {
            self.encoding.check(solution).map_err(|reason| Error::WarmStart { index, reason })?;
        }
        solutions.into_iter().for_each(|solution| self.nursery.adopt(solution));
        Ok(())
    }

    fn scored(&self, member: &Member) -> Scored<E::Solution> {
        Scored {
            solution: self.nursery.solution(member.slot).clone(),
            evaluation: member.evaluation.clone(),
        }
    }

    /// The members that a result could be taken from after the last whole generation.
    fn leaders(&self) -> impl Iterator<Item = &Member> {
        self.state.get().result().iter().chain(&self.champion)
    }

    /// Checks a report before anything is changed by it.
    fn check_objectives(&mut self, evaluations: &[Evaluation]) -> Result<(), Error> {
        let mut counts =
            evaluations.iter().map(|e| e.objectives().len()).filter(|&count| count > 0);
        let Some(expected) = self.objectives.or_else(|| counts.next()) else { return Ok(()) };
        if let Some(found) = counts.find(|&count| count != expected) {
            return Err(Error::ObjectiveCount { expected, found });
        }
        if self.objectives.is_none() {
            if expected > 1 && self.algorithm.is_single_objective() {
                return Err(Error::SingleObjectiveOnly {
                    algorithm: self.algorithm.name(),
                    found: expected,
                });
            }
            self.state.get_mut().prepare(expected)?;
            self.objectives = Some(expected);
        }
        Ok(())
    }

    fn record(&mut self, evaluation: &Evaluation) {
        let slot = self.nursery.slot(self.told.len());
        let member = Member { slot, evaluation: evaluation.clone(), fitness: 0.0 };
        self.evaluations += 1;
        self.failures += u64::from(evaluation.is_failed());
        if evaluation.is_feasible() {
            self.ideal.resize(evaluation.objectives().len(), f64::MAX);
            let values = self.ideal.iter_mut().zip(evaluation.objectives());
            values.for_each(|(ideal, &value)| *ideal = crate::math::min(*ideal, value));
        }
        self.told.push(member);
    }

    fn finish_generation(&mut self) {
        if self.objectives == Some(1) {
            self.champion = best_of(self.champion.iter().chain(&self.told));
        }
        if let Some(stagnation) = &mut self.stagnation {
            stagnation.watch(&self.told, self.evaluations);
        }
        let strategy = self.state.get_mut();
        strategy.absorb(&self.told, &mut self.rng);
        self.told.clear();
        self.nursery.finish_generation(|| {
            strategy
                .result()
                .iter()
                .chain(strategy.others())
                .chain(&self.champion)
                .map(|member| member.slot)
        });
        // A plan of hill-climbing moves may hold none that applies.
        while self.nursery.generation().is_empty() {
            strategy.propose(&mut self.plan, &mut self.rng);
            if self.plan.is_empty() {
                break;
            }
            for recipe in self.plan.drain(..) {
                self.nursery.make(recipe, &self.encoding, &mut self.rng);
            }
        }
    }
}

/// The first of the best members by a single objective, unless all failed.
fn best_of<'a>(members: impl Iterator<Item = &'a Member>) -> Option<Member> {
    members.min_by(|a, b| a.by_value(b)).filter(|best| !best.evaluation.is_failed()).cloned()
}

impl<E: Encoding> Optimizer for Search<E> {
    type Solution = E::Solution;
    type Error = Error;

    fn ask(&mut self) -> &[E::Solution] {
        &self.nursery.generation()[self.told.len()..]
    }

    fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), Error> {
        let (told, waiting) = (evaluations.len(), self.ask().len());
        if told > waiting {
            return Err(Error::TooManyEvaluations { told, waiting });
        }
        self.check_objectives(evaluations)?;
        evaluations.iter().for_each(|evaluation| self.record(evaluation));
        if told > 0 && told == waiting {
            self.finish_generation();
        }
        Ok(())
    }

    /// In order of the objectives, without repeated solutions.
    fn best(&self) -> Vec<Scored<E::Solution>> {
        if self.objectives == Some(1) {
            return best_of(self.champion.iter().chain(&self.told))
                .iter()
                .map(|best| self.scored(best))
                .collect();
        }
        // A copy takes in an unfinished generation, so that stopping here does not alter the rest.
        let mut preview = self.state.clone();
        if !self.told.is_empty() {
            preview.get_mut().absorb(&self.told, &mut self.rng.clone());
        }
        let mut members = preview.get().result().to_vec();
        let leaders = least_violating_first(&mut members);
        let front = points_of(&members[..leaders])
            .map_or_else(Vec::new, |points| pareto::non_dominated(&points));
        let mut front: Vec<&Member> = front.into_iter().map(|index| &members[index]).collect();
        front.sort_by(|a, b| {
            a.objectives().partial_cmp(b.objectives()).unwrap_or(std::cmp::Ordering::Equal)
        });

        let mut best = Vec::with_capacity(front.len());
        for tie in front.chunk_by(|a, b| a.objectives() == b.objectives()) {
            if let [only] = tie {
                best.push(self.scored(only));
                continue;
            }
            let mut seen = HashMap::<u64, Vec<_>>::new();
            for member in tie {
                let solution = self.nursery.solution(member.slot);
                let alike = seen.entry(self.encoding.fingerprint(solution)).or_default();
                if !alike.contains(&solution) {
                    alike.push(solution);
                    best.push(self.scored(member));
                }
            }
        }
        best
    }
}
