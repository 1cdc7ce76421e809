use serde::{Deserialize, Serialize};

use crate::Evaluation;

/// A search that leaves the evaluation of its candidates to the caller.
///
/// [`ask`](Self::ask) shows the candidates that await evaluation, and [`tell`](Self::tell) reports
/// on the first few or all of them. How the caller splits the reports never changes the search.
pub trait Optimizer {
    /// A candidate.
    type Solution;
    /// Why a report was refused.
    type Error: std::error::Error + Send + Sync + 'static;

    /// The candidates that await evaluation. Asking again without telling gives the same ones.
    /// Empty when the search has nothing left to try.
    fn ask(&mut self) -> &[Self::Solution];

    /// Reports on the first `evaluations.len()` awaiting candidates, in order.
    /// A refused report changes nothing.
    fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), Self::Error>;

    /// The best solutions so far: one for a single objective, a Pareto front for several.
    /// With nothing feasible they are the least violating ones. Failures are never among them.
    fn best(&self) -> Vec<Scored<Self::Solution>>;

    /// The name of its method, or of those that it has chosen so far.
    fn method(&self) -> Option<String> {
        None
    }

    /// Whether it comes to have nothing left to try, so that it may run without any limit.
    fn ends_by_itself(&self) -> bool {
        false
    }
}

/// A solution with its evaluation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scored<S> {
    /// The solution.
    pub solution: S,
    /// What the problem made of it.
    pub evaluation: Evaluation,
}

impl<S> Scored<S> {
    /// The solution's objective values.
    pub fn objectives(&self) -> &[f64] {
        self.evaluation.objectives()
    }
}
