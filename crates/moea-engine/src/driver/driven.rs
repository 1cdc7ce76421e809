use std::borrow::Cow;

use sbst_traits::{Evaluation, Optimizer};

use super::Driver;
use crate::Error;

/// What the driver's loop needs of a search. Every [`Optimizer`] has it. So has the search for
/// coverage, whose reports are distances and not evaluations.
pub trait Driven: Sized {
    /// What is evaluated.
    type Candidate;
    /// What the problem says of a candidate.
    type Report: Send;

    /// The candidates that await a report; none when nothing is left to try.
    fn waiting(&mut self) -> &[Self::Candidate];

    /// Tells the driver of the first few waiting candidates, and gives the evaluations that it counted.
    fn hand_in<'r>(
        driver: &mut Driver<Self>,
        reports: &'r [Self::Report],
    ) -> Result<Cow<'r, [Evaluation]>, Error>;

    /// The best evaluations so far, which a target and a trace look at.
    fn best_evaluations(&self) -> Vec<Evaluation>;

    /// Whether it may run without any limit.
    fn is_finite(&self) -> bool;
}

impl<O: Optimizer> Driven for O {
    type Candidate = O::Solution;
    type Report = Evaluation;

    fn waiting(&mut self) -> &[O::Solution] {
        self.ask()
    }

    fn hand_in<'r>(
        driver: &mut Driver<O>,
        evaluations: &'r [Evaluation],
    ) -> Result<Cow<'r, [Evaluation]>, Error> {
        driver.tell(evaluations).map(|()| evaluations.into())
    }

    fn best_evaluations(&self) -> Vec<Evaluation> {
        self.best().into_iter().map(|best| best.evaluation).collect()
    }

    fn is_finite(&self) -> bool {
        self.ends_by_itself()
    }
}
