use std::fmt::{Debug, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Something to minimize over solutions of type `S`. To maximize an objective, negate it.
///
/// A closure is a problem if it returns a number, an array or `Vec` of numbers, an
/// [`Evaluation`], or an `Option` or `Result` of those. An `Err` is kept as `Debug` prints it.
pub trait Problem<S: ?Sized> {
    /// Scores one solution.
    fn evaluate(&self, solution: &S) -> Evaluation;
}

impl<S: ?Sized, F: Fn(&S) -> R, R: Into<Evaluation>> Problem<S> for F {
    fn evaluate(&self, solution: &S) -> Evaluation {
        self(solution).into()
    }
}

/// The objective values and constraint violation of one solution, or a failure.
///
/// Every number in it is finite: NaN or infinity in an objective or a constraint makes the whole
/// evaluation a failure. A failure uses up budget and ranks below every other evaluation.
#[derive(Debug, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
pub struct Evaluation {
    objectives: SmallVec<[f64; 4]>,
    violation: f64,
    /// It is only for messages, so it is neither stored nor compared.
    #[serde(skip)]
    error: Option<Arc<String>>,
}

impl Evaluation {
    /// A feasible evaluation with these objective values, or a failure if there are none.
    pub fn new(objectives: impl IntoIterator<Item = f64>) -> Self {
        Self::checked(objectives.into_iter().collect(), 0.0)
    }

    /// An evaluation that gave no result, such as a crashed trial.
    #[inline]
    pub fn failed() -> Self {
        Self { objectives: SmallVec::new(), violation: 0.0, error: None }
    }

    /// A failure that keeps its error.
    #[cold]
    pub fn failed_with(error: impl Display) -> Self {
        Self { error: Some(Arc::new(error.to_string())), ..Self::failed() }
    }

    /// Adds constraints, each satisfied at zero or below. The violation is the sum of the excesses.
    #[must_use]
    pub fn subject_to(self, constraints: impl IntoIterator<Item = f64>) -> Self {
        if self.is_failed() {
            return self;
        }
        // Not `max`, which would hide a NaN.
        let excess: f64 = constraints.into_iter().map(|g| if g <= 0.0 { 0.0 } else { g }).sum();
        Self::checked(self.objectives, self.violation + excess)
    }

    /// The objective values; empty for a failure.
    #[inline]
    pub fn objectives(&self) -> &[f64] {
        &self.objectives
    }

    /// How far the constraints are from being met: zero when feasible, infinity for a failure.
    #[inline]
    pub fn violation(&self) -> f64 {
        if self.is_failed() { f64::INFINITY } else { self.violation }
    }

    /// Whether the evaluation succeeded and met every constraint.
    #[inline]
    pub fn is_feasible(&self) -> bool {
        self.violation() == 0.0
    }

    /// Whether the evaluation gave no result.
    #[inline]
    pub fn is_failed(&self) -> bool {
        self.objectives.is_empty()
    }

    /// Why the evaluation failed, if it did.
    pub fn error(&self) -> Option<&str> {
        let unknown = "it gave no value, or one that is NaN or infinite";
        self.is_failed().then(|| self.error.as_deref().map_or(unknown, String::as_str))
    }

    #[inline]
    fn checked(objectives: SmallVec<[f64; 4]>, violation: f64) -> Self {
        let valid = !objectives.is_empty()
            && objectives.iter().all(|value| value.is_finite())
            && (0.0..f64::INFINITY).contains(&violation);
        if valid { Self { objectives, violation, error: None } } else { Self::failed() }
    }
}

impl Clone for Evaluation {
    // SmallVec's own `clone` goes through an iterator, which shows in cheap searches.
    #[inline]
    fn clone(&self) -> Self {
        let objectives = SmallVec::from_slice(&self.objectives);
        Self { objectives, violation: self.violation, error: self.error.clone() }
    }
}

impl PartialEq for Evaluation {
    fn eq(&self, other: &Self) -> bool {
        self.objectives == other.objectives && self.violation == other.violation
    }
}

#[derive(Deserialize)]
struct Unchecked {
    objectives: SmallVec<[f64; 4]>,
    violation: f64,
}

impl From<Unchecked> for Evaluation {
    fn from(stored: Unchecked) -> Self {
        Self::checked(stored.objectives, stored.violation)
    }
}

impl From<f64> for Evaluation {
    #[inline]
    fn from(objective: f64) -> Self {
        [objective].into()
    }
}

impl<const N: usize> From<[f64; N]> for Evaluation {
    #[inline]
    fn from(objectives: [f64; N]) -> Self {
        Self::checked(SmallVec::from_slice(&objectives), 0.0)
    }
}

impl From<Vec<f64>> for Evaluation {
    fn from(objectives: Vec<f64>) -> Self {
        Self::checked(objectives.into(), 0.0)
    }
}

impl<T: Into<Evaluation>> From<Option<T>> for Evaluation {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(Self::failed, Into::into)
    }
}

impl<T: Into<Evaluation>, E: Debug> From<Result<T, E>> for Evaluation {
    fn from(value: Result<T, E>) -> Self {
        value.map_or_else(|error| Self::failed_with(format_args!("{error:?}")), Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_but_finite_numbers_is_a_failure() {
        let failures = [
            Evaluation::from([1.0, f64::NAN]),
            Evaluation::from(f64::NEG_INFINITY),
            Evaluation::from(Vec::new()),
            Evaluation::from(None::<f64>),
            Evaluation::from("x".parse::<f64>()),
            Evaluation::from(1.0).subject_to([-1.0, f64::NAN]),
            Evaluation::failed().subject_to([1.0]),
        ];
        for failure in failures {
            assert_eq!(failure, Evaluation::failed());
            assert_eq!(failure.violation(), f64::INFINITY);
        }
    }

    #[test]
    fn a_failure_keeps_its_error() {
        let failure = Evaluation::from(Err::<f64, _>("no licence")).subject_to([1.0]);
        assert_eq!(failure.clone().error(), Some("\"no licence\""));
        assert!(Evaluation::from(f64::NAN).error().unwrap().contains("NaN"));
        assert_eq!(Evaluation::from(1.0).error(), None);
    }

    #[test]
    fn slack_in_one_constraint_does_not_pay_for_another() {
        let evaluation = Evaluation::from(1.0).subject_to([-5.0, 2.0]).subject_to([0.5]);
        assert_eq!(evaluation.violation(), 2.5);
    }

    #[test]
    fn failures_survive_json() {
        let json = serde_json::to_string(&Evaluation::failed()).unwrap();
        assert!(serde_json::from_str::<Evaluation>(&json).unwrap().is_failed());
    }
}
