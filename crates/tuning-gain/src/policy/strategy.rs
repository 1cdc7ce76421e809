use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use sbst_traits::{Optimizer, Seed, SettingError};

use super::adaptive::Adaptive;
use super::grid::Grid;
use super::longer::LongerRuns;
use super::search::{Factory, Searches, erased};
use super::{Policy, Setup};
use crate::{Error, Result};

/// How the budget is spent. Its name, such as `prioritized-ga`, parses to it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum Strategy {
    /// Moves the budget among subjects, configurations and run lengths as evidence comes in.
    #[default]
    Adaptive,
    /// The paper's baseline: no tuning, and the budget shared equally as longer runs.
    Untuned,
    /// No tuning, and longer runs where the ranking expects the most of them.
    LongerRuns,
    /// Every configuration on every subject, again and again: the data for training a ranking.
    Grid,
    /// One search for the configuration with the highest total over all subjects.
    Global(Method),
    /// A search of its own for each subject of a subset.
    PerSubject(Subset, Method),
}

/// Which subjects are tuned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subset {
    /// Any.
    Random,
    /// Those with the highest predicted Tuning Gain.
    Prioritized,
}

/// A search over configurations.
#[derive(Clone)]
pub struct Method {
    name: String,
    pub(super) factory: Factory,
}

impl Method {
    /// Any ask/tell optimizer. `start` is given the number of parameters and a seed. A solution has
    /// a number from 0 to 1 for each parameter, and is told minus its score.
    pub fn new<O>(
        name: impl Into<String>,
        start: impl Fn(usize, Seed) -> O + Send + Sync + 'static,
    ) -> Self
    where
        O: Optimizer<Solution = Vec<f64>> + 'static,
    {
        Self::try_new(name, move |parameters, seed| Ok::<_, Infallible>(start(parameters, seed)))
    }

    /// Like [`Method::new`], for an optimizer that may refuse to start.
    pub fn try_new<O, E>(
        name: impl Into<String>,
        start: impl Fn(usize, Seed) -> Result<O, E> + Send + Sync + 'static,
    ) -> Self
    where
        O: Optimizer<Solution = Vec<f64>> + 'static,
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        let factory = move |parameters, seed| {
            start(parameters, seed).map(erased).map_err(|error| Error::Search(error.into()))
        };
        Self { name: name.into(), factory: Arc::new(factory) }
    }
}

#[cfg(feature = "searches")]
mod paper {
    use moea_engine::encoding::Crossover;
    use moea_engine::{DifferentialEvolution, GeneticAlgorithm, RandomSearch, Real, Search};

    use super::Method;

    const POPULATION: usize = 6;

    impl Method {
        /// Random search.
        pub fn random_search() -> Self {
            Self::try_new("rs", |parameters, seed| {
                Search::builder(cube(parameters), RandomSearch::new(1)).seed(seed).build()
            })
        }

        /// The paper's Meta-GA: a population of 6, crossover rate 0.5 and mutation rate 0.1.
        pub fn meta_ga() -> Self {
            Self::try_new("ga", |parameters, seed| {
                let genes = cube(parameters).with_crossover(Crossover::Uniform);
                let genes = genes.mutation_rate_per_gene(0.1).mutation_eta(0.0);
                let algorithm = GeneticAlgorithm::new(POPULATION).elites(1);
                Search::builder(genes, algorithm).crossover_rate(0.5).seed(seed).build()
            })
        }

        /// The paper's differential evolution: a population of 6, CR 0.8 and F 0.9.
        pub fn differential_evolution() -> Self {
            Self::try_new("de", |parameters, seed| {
                let algorithm =
                    DifferentialEvolution::new(POPULATION).weight(0.9).crossover_rate_per_gene(0.8);
                Search::builder(cube(parameters), algorithm).seed(seed).build()
            })
        }
    }

    fn cube(parameters: usize) -> Real {
        Real::uniform(parameters, 0.0..=1.0)
    }
}

impl Strategy {
    /// The paper's eight strategies.
    #[cfg(feature = "searches")]
    pub fn of_paper() -> Vec<Self> {
        let methods =
            [Method::random_search(), Method::meta_ga(), Method::differential_evolution()];
        let on = |subset| methods.clone().map(|method| Self::PerSubject(subset, method));
        let baselines = [Self::Untuned, Self::Global(Method::meta_ga())];
        baselines.into_iter().chain(on(Subset::Random)).chain(on(Subset::Prioritized)).collect()
    }

    /// Every strategy that has a name to parse.
    pub fn all() -> Vec<Self> {
        #[cfg(feature = "searches")]
        let papers = Self::of_paper();
        #[cfg(not(feature = "searches"))]
        let papers = [Self::Untuned];
        [Self::Adaptive, Self::LongerRuns, Self::Grid].into_iter().chain(papers).collect()
    }

    pub(crate) fn start(&self, setup: &Setup<'_>) -> Result<Box<dyn Policy>> {
        Ok(match self {
            Self::Adaptive => Box::new(Adaptive::new(setup)),
            Self::Untuned => Box::new(LongerRuns::new(setup.space, vec![1.0; setup.sizes.len()])?),
            Self::LongerRuns => Box::new(LongerRuns::new(setup.space, setup.sizes.clone())?),
            Self::Grid => Box::new(Grid::new(setup)?),
            Self::Global(method) => Box::new(Searches::global(method, setup)),
            Self::PerSubject(subset, method) => {
                Box::new(Searches::per_subject(*subset, method, setup))
            }
        })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Adaptive => f.write_str("adaptive"),
            Self::Untuned => f.write_str("untuned"),
            Self::LongerRuns => f.write_str("longer-runs"),
            Self::Grid => f.write_str("grid"),
            Self::Global(method) => write!(f, "global-{}", method.name),
            Self::PerSubject(Subset::Random, method) => write!(f, "random-{}", method.name),
            Self::PerSubject(Subset::Prioritized, method) => {
                write!(f, "prioritized-{}", method.name)
            }
        }
    }
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::all().into_iter().find(|strategy| strategy.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = Self::all().iter().map(Self::to_string).collect();
            let expected = format!("one of {}", names.join(", "));
            SettingError::new("the strategy", format_args!("`{name}`"), expected).into()
        })
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Method").field(&self.name).finish()
    }
}
