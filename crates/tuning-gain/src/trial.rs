use std::fmt::Display;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::runs::MOST_SCORE;
use crate::{Value, Values};

/// One run of the generator that is asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// Its number in the study, from 0.
    pub id: usize,
    /// The subject's name.
    pub subject: String,
    /// The seed to give the generator. It is below 2³¹, and no other trial of the study has it.
    pub seed: u32,
    /// The value of each parameter.
    pub values: Values,
    /// Its run length over the default one.
    pub cost: f64,
}

impl Trial {
    /// A parameter's number. It is NaN if there is no such number, so that the trial fails.
    pub fn number(&self, name: &str) -> f64 {
        self.values.get(name).and_then(Value::as_f64).unwrap_or(f64::NAN)
    }

    /// Whether a parameter has this value.
    pub fn has(&self, name: &str, value: impl Into<Value>) -> bool {
        self.values.get(name) == Some(&value.into())
    }
}

/// How a trial ended. A number, or a `Result` or `Option` of one, converts to this.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A score; higher is better.
    Score(f64),
    /// A score, and the folder that holds the generated tests.
    Suite(f64, PathBuf),
    /// No score, for this reason. It uses up budget, and counts against its configuration.
    Failure(String),
}

impl Outcome {
    /// The score, unless the trial failed.
    pub fn score(&self) -> Option<f64> {
        match *self {
            Self::Score(score) | Self::Suite(score, _) => Some(score),
            Self::Failure(_) => None,
        }
    }

    /// A failure in place of a score that cannot be stored or added up.
    pub(crate) fn checked(self) -> Self {
        match self.score() {
            Some(score) if score.is_nan() || score.abs() > MOST_SCORE => {
                Self::Failure(format!("the score is {score:e}, not a number within ±1e100"))
            }
            _ => self,
        }
    }
}

impl From<f64> for Outcome {
    fn from(score: f64) -> Self {
        Self::Score(score).checked()
    }
}

impl<T: Into<Self>> From<Option<T>> for Outcome {
    fn from(score: Option<T>) -> Self {
        score.ok_or("it gave no score").into()
    }
}

impl<T: Into<Self>, E: Display> From<Result<T, E>> for Outcome {
    fn from(score: Result<T, E>) -> Self {
        score.map_or_else(|cause| Self::Failure(cause.to_string()), Into::into)
    }
}
