mod distribution;
mod run;

use sbst_traits::{require, require_within};
use serde::{Deserialize, Serialize};

pub(crate) use self::run::{MOST_CORRELATED, Run, Start};
use super::relay::{Course, Relay};
use super::{State, Task, require_population};
use crate::Error;
use crate::math::ln;

/// Restarts double the population up to this many times, and then begin again from the smallest.
const MOST_DOUBLINGS: u32 = 9;

/// CMA-ES with restarts, for one objective over real numbers and integers: it learns the shape of the
/// valley that it is in. Each restart doubles the population.
///
/// Hansen, "The CMA Evolution Strategy: A Tutorial"; Auger and Hansen, "A Restart CMA Evolution Strategy
/// With Increasing Population Size". It starts from the best of the first generation, and never leaves
/// the bounds. Beyond 1,000 variables it learns only their scales.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CmaEs {
    population: Option<usize>,
    step_size: f64,
    classic: bool,
}

impl CmaEs {
    /// Learns the scale of each variable faster than their correlations, and ends a restart early once it
    /// cannot catch up with the best.
    pub fn new() -> Self {
        Self { population: None, step_size: 0.2, classic: false }
    }

    /// With one rate for the whole covariance, and every restart run to its end.
    pub fn classic() -> Self {
        Self { classic: true, ..Self::new() }
    }

    /// Sets the first run's population, at least 4. The default is 4 + 3 ln(variables).
    #[must_use]
    pub fn population(self, population: usize) -> Self {
        Self { population: Some(population), ..self }
    }

    /// Sets the first standard deviation, as a share of each variable's range. The default is 0.2.
    #[must_use]
    pub fn step_size(self, step_size: f64) -> Self {
        Self { step_size, ..self }
    }

    pub(super) fn start(&self, task: &Task) -> Result<State, Error> {
        let has_numbers = !task.axes.is_empty() && task.numbers() == task.axes.len();
        require(
            has_numbers,
            "the algorithm for this encoding",
            "CMA-ES",
            "one that needs no numbers, such as SHADE or annealing",
        )?;
        let population = self.first_population(task);
        require_population(population, 4)?;
        require_within("the step size", self.step_size, 1e-12..=1.0)?;
        Ok(State::Relay(Relay::new(Course::CmaEs(self.clone()), task, population)))
    }

    pub(super) fn first_population(&self, task: &Task) -> usize {
        self.population.unwrap_or(4 + (3.0 * ln(task.numbers() as f64)) as usize)
    }

    /// The start of the run that follows this many `restarts`.
    pub(super) fn run(
        &self,
        task: &Task,
        restarts: u32,
        centre: Vec<f64>,
        record: Option<f64>,
    ) -> Start {
        let correlated = task.numbers() <= MOST_CORRELATED;
        let first = self.first_population(task);
        Start {
            centre,
            step_size: self.step_size,
            population: (first << (restarts % (MOST_DOUBLINGS + 1))).min(super::MOST_MEMBERS),
            quick_scales: !self.classic || !correlated,
            correlated,
            record: record.filter(|_| !self.classic),
        }
    }
}

impl Default for CmaEs {
    fn default() -> Self {
        Self::new()
    }
}
