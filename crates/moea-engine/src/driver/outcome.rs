use core_metrics::indicators::igd_plus;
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
    /// The algorithm that ran, which tells what [`minimize`](crate::minimize) chose.
    #[serde(default)]
    pub method: Option<String>,
    /// The best objective values after each number of evaluations that [`Runner::trace`](crate::Runner::trace)
    /// asked for, if there were any by then.
    #[serde(default)]
    pub trace: Vec<(u64, Points)>,
}

impl<S> Outcome<S> {
    /// Whether there are solutions, and they meet every constraint.
    pub fn is_feasible(&self) -> bool {
        self.solutions.first().is_some_and(|first| first.evaluation.is_feasible())
    }

    /// The solutions' objective values, for the indicators of [`core_metrics`].
    /// `None` if there are no solutions.
    pub fn front(&self) -> Option<Points> {
        front_of(self.solutions.iter().map(Scored::objectives))
    }

    /// The IGD+ from the `truth` at each point of the trace and at the end, by evaluations. Fails if
    /// the truth is empty or has another number of objectives.
    pub fn convergence(&self, truth: &Points) -> core_metrics::Result<Vec<(u64, f64)>> {
        let last = self.front().map(|front| (self.evaluations, front));
        let earlier = self.trace.iter().filter(|(spent, _)| *spent < self.evaluations);
        earlier.chain(&last).map(|(spent, front)| Ok((*spent, igd_plus(front, truth)?))).collect()
    }

    /// What was found and why the run ended, in a sentence or two.
    pub fn summary(&self) -> String {
        let Self { evaluations, failures, stop, .. } = self;
        let found = match self.solutions.len() {
            0 => "nothing".to_owned(),
            1 => "one solution".to_owned(),
            count => format!("{count} trade-offs"),
        };
        let text =
            format!("Found {found} in {evaluations} evaluations, and stopped because {stop}.");
        match &self.first_error {
            Some(error) => format!("{text} {failures} failed, the first with: {error}"),
            None => text,
        }
    }

    /// The one solution to take: the best for one objective, the front's knee for several.
    pub fn best(&self) -> Option<&Scored<S>> {
        self.solutions.get(pareto::knee(&self.front()?).ok()?)
    }
}

pub(super) fn front_of<'a>(rows: impl ExactSizeIterator<Item = &'a [f64]>) -> Option<Points> {
    if rows.len() == 0 { None } else { Points::from_rows(rows).ok() }
}
