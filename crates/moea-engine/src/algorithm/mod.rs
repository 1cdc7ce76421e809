//! The algorithms and their settings.
//!
//! | Algorithm | Objectives | Suits |
//! |---|---|---|
//! | [`Nsga2`] | any | one or two objectives |
//! | [`Nsga3`] | any | three or more |
//! | [`Spea2`] | any | an even spread over a front of any shape |
//! | [`Ibea`] | any | fast convergence |
//! | [`MoCell`] | any | two objectives, cheap evaluations |
//! | [`Paes`] | any | encodings without a useful crossover |
//! | [`GeneticAlgorithm`] | one | the usual baseline |
//! | [`DifferentialEvolution`] | one | real variables that interact |
//! | [`HillClimbing`] | one | polishing a warm start |
//! | [`RandomSearch`] | any | the baseline that any search must beat |
//!
//! To write another, see [`steps`](crate::steps).

mod built_in;
mod differential;
mod generational;
mod hill_climbing;
mod mocell;
mod paes;
mod settings;

use sbst_traits::{require, require_within};
use serde::{Deserialize, Serialize};

pub use built_in::BuiltIn;
pub use differential::DifferentialEvolution;
pub use hill_climbing::HillClimbing;
pub use mocell::MoCell;
pub use paes::Paes;
pub use settings::{GeneticAlgorithm, Ibea, Nsga2, Nsga3, RandomSearch, Spea2};

pub use crate::survival::{Indicator, Truncation};

use self::built_in::State;
use crate::{Encoding, Error};

const DEFAULT_POPULATION: usize = 100;
const MOST_MEMBERS: usize = 1_000_000;

macro_rules! algorithms {
    ($($settings:ident $name:literal,)*) => {
        /// Any of the algorithms, for choosing one at run time. Each converts with `into()`.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Algorithm {
            /// A population of 100 under [`Nsga2`] for up to two objectives, or [`Nsga3`] for more.
            #[default]
            Auto,
            $(#[doc = concat!("See [`", stringify!($settings), "`].")] $settings($settings),)*
        }

        impl Algorithm {
            /// The name that the literature uses.
            pub fn name(&self) -> &'static str {
                match self {
                    Self::Auto => "NSGA-II or NSGA-III",
                    $(Self::$settings(_) => $name,)*
                }
            }

            /// Validates the settings, and gives the state before the first generation.
            fn first_state(&self, moves: usize) -> Result<State, Error> {
                match self {
                    Self::Auto => Ok(settings::undecided()),
                    $(Self::$settings(settings) => settings.start(moves),)*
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
}

impl Algorithm {
    /// Checks the settings, and that the encoding suits them.
    pub(crate) fn start(self, encoding: &impl Encoding) -> Result<BuiltIn, Error> {
        let needs_differences = matches!(self, Self::DifferentialEvolution(_));
        require(
            !needs_differences || encoding.differential().is_some(),
            "the algorithm for this encoding",
            self.name(),
            "one that needs no differences between solutions, such as the genetic algorithm",
        )?;
        Ok(BuiltIn { state: self.first_state(encoding.moves())?, algorithm: self })
    }

    /// Whether it takes only problems with one objective.
    pub fn is_single_objective(&self) -> bool {
        matches!(
            self,
            Self::GeneticAlgorithm(_) | Self::DifferentialEvolution(_) | Self::HillClimbing(_)
        )
    }
}

fn require_population(population: usize, least: usize) -> Result<(), Error> {
    Ok(require_within("the population", population, least..=MOST_MEMBERS)?)
}
