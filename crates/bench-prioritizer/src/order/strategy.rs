use std::fmt;
use std::str::FromStr;

use sbst_traits::SettingError;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A way to order a suite. All but `Forecast`, `Random` and `Exact` are the techniques of Laaber,
/// Yue and Ali, "Evaluating Search-Based Software Microbenchmark Prioritization".
///
/// ```
/// # use bench_prioritizer::{Goal, Strategy};
/// assert_eq!("greedy-ch".parse::<Strategy>()?, Strategy::Greedy(Goal::ChangeHistory));
/// # Ok::<(), bench_prioritizer::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Strategy {
    /// The largest expected change first, from the history alone.
    #[default]
    Forecast,
    /// A shuffle.
    Random,
    /// The most covered units first.
    Total,
    /// The most units that no earlier benchmark covers first; on a tie, the most units.
    Additional,
    /// Sorts by one objective, or by the sum of all three, each scaled to its range.
    Greedy(Goal),
    /// The order with the best weighted sum of the three objectives, found by one sort.
    Exact,
    /// Steepest-ascent hill climbing.
    HillClimbing(Goal),
    /// The generational genetic algorithm.
    Genetic(Goal),
    /// IBEA with the hypervolume indicator, on the three objectives.
    Ibea,
    /// MOCell on the three objectives.
    MoCell,
    /// NSGA-II on the three objectives.
    Nsga2,
    /// NSGA-III on the three objectives.
    Nsga3,
    /// PAES on the three objectives.
    Paes,
    /// SPEA2 on the three objectives.
    Spea2,
}

/// What a strategy with a single objective pursues.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// C: cover many units early.
    Coverage,
    /// CO: run late the benchmarks that share many units with the others.
    Overlap,
    /// CH: run early the benchmarks whose past changes were large.
    ChangeHistory,
    /// C-CO-CH: the weighted sum of the three.
    All,
}

impl Strategy {
    /// Every strategy.
    pub fn all() -> impl Iterator<Item = Self> {
        let goals = [Goal::Coverage, Goal::Overlap, Goal::ChangeHistory, Goal::All];
        let families = [Self::Greedy, Self::HillClimbing, Self::Genetic];
        [Self::Forecast, Self::Random, Self::Exact, Self::Total, Self::Additional]
            .into_iter()
            .chain(families.into_iter().flat_map(move |family| goals.map(family)))
            .chain([Self::Ibea, Self::MoCell, Self::Nsga2, Self::Nsga3, Self::Paes, Self::Spea2])
    }

    /// Whether it has nothing to go by without coverage.
    pub fn needs_coverage(self) -> bool {
        matches!(self, Self::Total | Self::Additional)
            || matches!(self.goal(), Some(Goal::Coverage | Goal::Overlap))
    }

    /// Whether its order depends on the seed.
    pub fn is_stochastic(self) -> bool {
        !matches!(
            self,
            Self::Forecast | Self::Total | Self::Additional | Self::Greedy(_) | Self::Exact
        )
    }

    pub(crate) fn goal(self) -> Option<Goal> {
        match self {
            Self::Greedy(goal) | Self::HillClimbing(goal) | Self::Genetic(goal) => Some(goal),
            _ => None,
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = match self {
            Self::Forecast => "forecast",
            Self::Random => "random",
            Self::Total => "total",
            Self::Additional => "additional",
            Self::Greedy(_) => "greedy",
            Self::Exact => "exact",
            Self::HillClimbing(_) => "hc",
            Self::Genetic(_) => "ga",
            Self::Ibea => "ibea",
            Self::MoCell => "mocell",
            Self::Nsga2 => "nsga2",
            Self::Nsga3 => "nsga3",
            Self::Paes => "paes",
            Self::Spea2 => "spea2",
        };
        let goal = self.goal().map_or("", |goal| match goal {
            Goal::Coverage => "-c",
            Goal::Overlap => "-co",
            Goal::ChangeHistory => "-ch",
            Goal::All => "-c-co-ch",
        });
        f.pad(&format!("{family}{goal}"))
    }
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::all().find(|strategy| strategy.to_string().eq_ignore_ascii_case(name));
        let known = Self::all().map(String::from).collect::<Vec<_>>().join(", ");
        let refuse =
            || SettingError::new("the strategy", format!("`{name}`"), format!("one of {known}"));
        Ok(found.ok_or_else(refuse)?)
    }
}

impl From<Strategy> for String {
    fn from(strategy: Strategy) -> Self {
        strategy.to_string()
    }
}

impl TryFrom<String> for Strategy {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}
