//! Deciding which trials to run, and which configurations to keep.
//!
//! A policy works in rounds and sees only whole ones, so the order in which trials finish changes
//! nothing. All that it knows is in the recorded runs, so a study resumes without its state.

mod adaptive;
mod grid;
mod longer;
mod search;
mod strategy;

use sbst_traits::{Deadline, Seed};

pub(crate) use self::adaptive::Experience;
pub use self::strategy::{Method, Strategy, Subset};
use crate::{Configuration, Result, Runs, Space};

/// Rounding in sums of costs must not lose the last trial of a budget.
pub(crate) const SLACK: f64 = 1e-6;

pub(crate) trait Policy {
    /// The next round, most wanted first, or nothing if no trial is worth running.
    fn plan(&mut self, runs: &Runs, funds: Funds) -> Result<Vec<Request>>;

    /// A choice for each subject.
    fn choose(&mut self, runs: &Runs) -> Result<Vec<Choice>>;
}

/// What a policy starts from.
pub(crate) struct Setup<'a> {
    pub space: &'a Space,
    /// For each subject, a positive number to which its scores are expected to vary in proportion.
    pub sizes: Vec<f64>,
    pub experience: Option<&'a Experience<'a>>,
    /// The share of the subjects that the paper's strategies tune.
    pub cutoff: f64,
    pub seed: Seed,
    /// Once this cancels, a policy must answer as soon as it can.
    pub hurry: Deadline<'static>,
}

/// A budget, in trials at the default run length.
#[derive(Clone, Copy)]
pub(crate) struct Funds {
    pub spent: f64,
    pub left: f64,
    /// The most that a policy should plan at once if its planning takes time.
    pub at_once: f64,
}

impl Funds {
    /// Drops the requests that the budget cannot pay for, and returns the cost of the others.
    pub fn afford(self, space: &Space, requests: &mut Vec<Request>) -> f64 {
        let mut total = 0.0;
        requests.retain(|request| {
            let cost = space.cost(&request.configuration);
            let fits = total + cost <= self.left + SLACK;
            total += if fits { cost } else { 0.0 };
            fits
        });
        total
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Request {
    pub subject: usize,
    pub configuration: Configuration,
}

#[derive(Clone)]
pub(crate) struct Choice {
    pub configuration: Configuration,
    pub reason: String,
}

impl Choice {
    pub fn new(configuration: &Configuration, reason: impl Into<String>) -> Self {
        Self { configuration: configuration.clone(), reason: reason.into() }
    }
}
