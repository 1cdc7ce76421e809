use core_metrics::{Points, pareto};
use sbst_traits::{Scored, StopReason};
use serde::{Deserialize, Serialize};

/// What a run found, and why it ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome<S> {
    /// The best solution for one objective, or the Pareto front in order of the objectives.
    /// With nothing feasible, the least violating ones. Empty only if no evaluation succeeded.
    pub solutions: Vec<Scored<S>>,
    /// The evaluations since the search began.
    pub evaluations: u64,
    /// How many of them failed.
    pub failures: u64,
    /// Why the first of them failed.
    #[serde(default)]
    pub first_error: Option<String>,
    /// Why the run ended.
    pub stop: StopReason,
}

impl<S> Outcome<S> {
    /// Whether there are solutions, and they meet every constraint.
    pub fn is_feasible(&self) -> bool {
        self.solutions.first().is_some_and(|first| first.evaluation.is_feasible())
    }

    /// The solutions' objective values, for the indicators of [`core_metrics`].
    /// `None` if there are no solutions.
    pub fn front(&self) -> Option<Points> {
        self.solutions.first()?;
        Points::from_rows(self.solutions.iter().map(Scored::objectives)).ok()
    }

    /// The one solution to take: the best for one objective, the front's knee for several.
    pub fn best(&self) -> Option<&Scored<S>> {
        self.solutions.get(pareto::knee(&self.front()?).ok()?)
    }
}
