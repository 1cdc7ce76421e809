use rand::SeedableRng;
use sbst_traits::{Budget, Seed, require_within};

use super::nursery::{Nursery, Rates};
use super::{Evolution, Search};
use crate::algorithm::{BuiltIn, Plan};
use crate::steps::Strategy;
use crate::{Algorithm, Driver, Encoding, Error, SearchRng};

/// The settings that every algorithm shares. Made by [`Search::builder`] with an [`Algorithm`], or
/// by [`Search::with_strategy`] with one of your own.
#[derive(Debug, Clone)]
#[must_use]
pub struct SearchBuilder<E: Encoding, A = Algorithm> {
    encoding: E,
    algorithm: A,
    seed: Seed,
    rates: Rates,
    warm_start: Vec<E::Solution>,
    plan: Plan,
}

impl<E: Encoding, A> SearchBuilder<E, A> {
    pub(super) fn new(encoding: E, algorithm: A) -> Self {
        let rates = Rates { crossover: 0.9, mutation_per_individual: 1.0, allow_clones: false };
        Self {
            encoding,
            algorithm,
            seed: Seed::default(),
            rates,
            warm_start: Vec::new(),
            plan: Plan::default(),
        }
    }

    /// Sets the seed. The default is fixed.
    pub fn seed(mut self, seed: impl Into<Seed>) -> Self {
        self.seed = seed.into();
        self
    }

    /// Sets the chance that a pair of parents is crossed. The default is 0.9.
    pub fn crossover_rate(mut self, rate: f64) -> Self {
        self.rates.crossover = rate;
        self
    }

    /// Sets the chance that a child is mutated at all. The default is 1. How much a mutation changes
    /// is up to the encoding: see
    /// [`mutation_rate_per_gene`](crate::encoding::Genes::mutation_rate_per_gene).
    pub fn mutation_rate_per_individual(mut self, rate: f64) -> Self {
        self.rates.mutation_per_individual = rate;
        self
    }

    /// Lets a child that equals a parent be evaluated, as the published algorithms do. By default
    /// it is mutated until it differs, unless the mutation rate is 0.
    pub fn allow_clones(mut self, allow: bool) -> Self {
        self.rates.allow_clones = allow;
        self
    }

    /// Puts these solutions first in the first generation. Random ones fill the rest; if there are
    /// more than it holds, all are evaluated and the best survive.
    pub fn warm_start(mut self, solutions: impl IntoIterator<Item = E::Solution>) -> Self {
        self.warm_start.extend(solutions);
        self
    }

    fn build_with<S: Strategy + Clone>(
        self,
        start: impl FnOnce(A, &E) -> Result<S, Error>,
    ) -> Result<Search<E, S>, Error> {
        let Self { encoding, algorithm, seed, rates, warm_start, .. } = self;
        encoding.validate()?;
        require_within("crossover_rate", rates.crossover, 0.0..=1.0)?;
        require_within("mutation_rate_per_individual", rates.mutation_per_individual, 0.0..=1.0)?;
        let mut search = Driver::of(Evolution {
            strategy: start(algorithm, &encoding)?,
            encoding,
            rng: SearchRng::from_rng(&mut seed.rng()),
            nursery: Nursery::new(rates),
            told: Vec::new(),
            champion: None,
            objectives: None,
            plan: Vec::new(),
        });
        search.inject(warm_start)?;
        let Evolution { nursery, strategy, encoding, rng, .. } = &mut search.optimizer;
        for _ in nursery.generation().len()..strategy.first_generation() {
            nursery.adopt(encoding.sample(rng));
        }
        Ok(search)
    }
}

impl<E: Encoding> SearchBuilder<E, Algorithm> {
    /// Says what budget the search will get in all. [`Algorithm::Auto`] chooses by its evaluations, and
    /// annealing and SHADE pace themselves by them. It is no limit, and a longer run goes on searching.
    ///
    /// A limit on time or stagnation may end the search much sooner, so with one they make runs of doubling length.
    pub fn plan_for(mut self, budget: &Budget) -> Self {
        let may_end_early = budget.time.is_some() || budget.stagnation.is_some();
        self.plan = Plan { evaluations: budget.evaluations, may_end_early };
        self
    }

    /// Checks every setting, and makes the first generation.
    pub fn build(self) -> Result<Search<E, BuiltIn>, Error> {
        let plan = self.plan;
        self.build_with(|algorithm, encoding| algorithm.start(encoding, plan))
    }
}

impl<E: Encoding, S: Strategy + Clone> SearchBuilder<E, S> {
    /// Checks every setting, and makes the first generation.
    pub fn build(self) -> Result<Search<E, S>, Error> {
        self.build_with(|strategy, _| Ok(strategy))
    }
}
