//! How often a [`Detector`] reports a change, on made-up runs whose true ratio is known.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use rayon::prelude::*;
use sbst_traits::{Seed, Threads};
use serde::{Deserialize, Serialize};

use super::{Detector, Verdict};
use crate::Result;
use crate::harness::Sample;

/// How the forks of one run differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// By a log-normal factor.
    LogNormal,
    /// One in ten is five times as far off.
    Outliers,
    /// Three in ten settle in a state that is slower by five times the noise, as after another
    /// decision of a just-in-time compiler.
    TwoStates,
}

/// A benchmark that is run twice.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    /// The true ratio. At 1, each reported change is a false alarm: the default.
    pub ratio: f64,
    /// The forks of the old and of the new run: 3 each.
    pub forks: [usize; 2],
    /// The iterations of each fork: 20.
    pub iterations: usize,
    /// The standard deviation of a fork's logarithm: 0.02.
    pub fork_noise: f64,
    /// That of an iteration within its fork: 0.03.
    pub iteration_noise: f64,
    /// How forks differ: log-normally.
    pub shape: Shape,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            ratio: 1.0,
            forks: [3, 3],
            iterations: 20,
            fork_noise: 0.02,
            iteration_noise: 0.03,
            shape: Shape::LogNormal,
        }
    }
}

impl Scenario {
    /// An old and a new sample.
    pub fn draw(&self, benchmark: &str, seed: Seed) -> [Sample; 2] {
        let rng = &mut seed.rng();
        [(self.forks[0], 100.0), (self.forks[1], 100.0 * self.ratio)].map(|(forks, level)| {
            Sample::new(benchmark, "ns/op", (0..forks).map(|_| self.fork(level, rng)))
        })
    }

    /// The share of `trials` in which the detector says slower or faster; 0 without trials.
    pub fn alarm_rate(&self, detector: &Detector, trials: u64, seed: Seed) -> Result<f64> {
        detector.check()?;
        let is_alarm = |&trial: &u64| {
            let [old, new] = self.draw("", seed.split(trial));
            let change = detector.weigh(&old, &new).judge(0.0, detector);
            matches!(change.verdict, Verdict::Slower | Verdict::Faster)
        };
        let count = || (0..trials).into_par_iter().filter(is_alarm).count();
        let alarms = Threads::new(detector.threads)?.install(count);
        Ok(alarms as f64 / trials.max(1) as f64)
    }

    fn fork(&self, level: f64, rng: &mut impl Rng) -> Vec<f64> {
        let (stretch, step) = match self.shape {
            Shape::Outliers if rng.random_bool(0.1) => (5.0, 0.0),
            Shape::TwoStates if rng.random_bool(0.3) => (1.0, 5.0),
            _ => (1.0, 0.0),
        };
        let offset = self.fork_noise * (stretch * normal(rng) + step);
        let iteration = |_| level * (offset + self.iteration_noise * normal(rng)).exp();
        (0..self.iterations).map(iteration).collect()
    }
}

pub(super) fn normal(rng: &mut impl Rng) -> f64 {
    rng.sample(StandardNormal)
}
