//! The algorithms and their settings.
//!
//! | Algorithm | Objectives | Suits |
//! |---|---|---|
//! | [`AdaptivePareto`] | any | any front, with or without constraints |
//! | [`Nsga2`] | any | two objectives |
//! | [`Nsga3`] | any | three or more, on a regular front |
//! | [`AgeMoea`], [`Spea2`] | any | an even spread over a front of any shape |
//! | [`SmsEmoa`], [`Ibea`] | any | fast convergence |
//! | [`MoeaD`] | any | regular fronts, cheaply |
//! | [`MoCell`] | any | two objectives, cheap evaluations |
//! | [`Paes`] | any | encodings without a useful crossover |
//! | [`CmaEs`] | one | numbers that interact, or whose scales differ |
//! | [`Shade`] | one | constraints, many valleys, and choices among numbers |
//! | [`ModelBased`] | one | a few hundred evaluations |
//! | [`Annealing`] | one | orders, bits and choices |
//! | [`GeneticAlgorithm`], [`DifferentialEvolution`] | one | the usual baselines |
//! | [`HillClimbing`] | one | polishing a warm start |
//! | [`RandomSearch`] | any | the baseline that any search must beat |
//!
//! [`Algorithm::Auto`] samples ten solutions, and then takes the first row that fits:
//!
//! | For | It runs |
//! |---|---|
//! | Several objectives | [`AdaptivePareto`] |
//! | Up to 100 variables, and a plan of at most 100 evaluations for each number, or 200, but never over 1,000 | [`ModelBased`], and beyond 200 evaluations the rows below too |
//! | Numbers with constraints | [`Shade`], and [`CmaEs`] to polish |
//! | Numbers and choices | A sweep of each variable, [`Shade`], and [`CmaEs`] to polish |
//! | Numbers | A sweep of each variable for as long as that pays, and [`CmaEs`] with restarts |
//! | Orders, bits and choices | [`Annealing`] |
//! | An encoding of your own | A descent, the genetic algorithm and [`Annealing`] |
//!
//! To write another, see [`steps`](crate::steps).

mod adaptive;
mod annealing;
mod auto;
mod built_in;
mod cma;
mod differential;
mod generational;
mod hill_climbing;
mod mocell;
mod model;
mod moead;
mod odds;
mod paes;
mod relay;
mod settings;
mod shade;
mod sweep;
mod task;

use sbst_traits::{require, require_within};
use serde::{Deserialize, Serialize};

pub use adaptive::AdaptivePareto;
pub use annealing::Annealing;
pub use built_in::BuiltIn;
pub use cma::CmaEs;
pub use differential::DifferentialEvolution;
pub use hill_climbing::HillClimbing;
pub use mocell::MoCell;
pub use model::ModelBased;
pub use moead::MoeaD;
pub use paes::Paes;
pub use settings::{AgeMoea, GeneticAlgorithm, Ibea, Nsga2, Nsga3, RandomSearch, SmsEmoa, Spea2};
pub use shade::Shade;

pub use crate::survival::{Indicator, Truncation};

use self::built_in::State;
pub(crate) use self::task::Plan;
use self::task::Task;
use crate::{Encoding, Error};

const DEFAULT_POPULATION: usize = 100;
const MOST_MEMBERS: usize = 1_000_000;

macro_rules! algorithms {
    ($($settings:ident $name:literal,)*) => {
        /// Any of the algorithms, for choosing one at run time. Each converts with `into()`.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Algorithm {
            /// Chooses by the encoding, the [planned evaluations](crate::SearchBuilder::plan_for), the objectives
            /// and the constraints. The [module](self) has the rules.
            #[default]
            Auto,
            $(#[doc = concat!("See [`", stringify!($settings), "`].")] $settings($settings),)*
        }

        impl Algorithm {
            /// The name that the literature uses.
            pub fn name(&self) -> &'static str {
                match self {
                    Self::Auto => "the automatic choice",
                    $(Self::$settings(_) => $name,)*
                }
            }

            /// Validates the settings, and gives the state before the first generation.
            fn first_state(&self, task: &Task) -> Result<State, Error> {
                match self {
                    Self::Auto => Ok(State::Undecided(auto::Undecided(task.clone()))),
                    $(Self::$settings(settings) => settings.start(task),)*
                }
            }
        }

        $(impl From<$settings> for Algorithm {
            fn from(settings: $settings) -> Self {
                Self::$settings(settings)
            }
        })*
    };
}

algorithms! {
    Nsga2 "NSGA-II",
    Nsga3 "NSGA-III",
    Spea2 "SPEA2",
    Ibea "IBEA",
    MoCell "MOCell",
    Paes "PAES",
    GeneticAlgorithm "the genetic algorithm",
    DifferentialEvolution "differential evolution",
    HillClimbing "hill climbing",
    RandomSearch "random search",
    AdaptivePareto "adaptive Pareto search",
    AgeMoea "AGE-MOEA",
    MoeaD "MOEA/D",
    SmsEmoa "SMS-EMOA",
    Annealing "annealing",
    CmaEs "CMA-ES",
    ModelBased "model-based search",
    Shade "SHADE",
}

impl Algorithm {
    /// Checks the settings, and that the encoding suits them.
    pub(crate) fn start(self, encoding: &impl Encoding, plan: Plan) -> Result<BuiltIn, Error> {
        let needs_differences = matches!(self, Self::DifferentialEvolution(_));
        require(
            !needs_differences || encoding.differential().is_some(),
            "the algorithm for this encoding",
            self.name(),
            "one that needs no differences between solutions, such as the genetic algorithm",
        )?;
        Ok(BuiltIn { state: self.first_state(&Task::new(encoding, plan))?, algorithm: self })
    }

    /// Whether it takes only problems with one objective.
    pub fn is_single_objective(&self) -> bool {
        matches!(
            self,
            Self::GeneticAlgorithm(_)
                | Self::DifferentialEvolution(_)
                | Self::HillClimbing(_)
                | Self::Annealing(_)
                | Self::CmaEs(_)
                | Self::ModelBased(_)
                | Self::Shade(_)
        )
    }
}

fn require_population(population: usize, least: usize) -> Result<(), Error> {
    Ok(require_within("the population", population, least..=MOST_MEMBERS)?)
}
