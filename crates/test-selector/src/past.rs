//! What a test's own runs say of its next one.

use serde::{Deserialize, Serialize};

/// Reports round quicker tests to zero.
const SHORTEST: f64 = 0.001;
/// The weight of the latest run in a running mean.
const LATEST: f64 = 0.1;

/// A summary of one test's runs, of constant size.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Past {
    runs: u32,
    /// The passes since the last failure, if there was one.
    passes: Option<u32>,
    rate: f64,
    seconds: Option<f64>,
}

impl Past {
    /// Adds the newest run. A time that is negative or not finite counts as unknown.
    pub fn add(&mut self, failed: bool, seconds: f64) {
        self.runs = self.runs.saturating_add(1);
        self.passes = if failed { Some(0) } else { self.passes.map(|n| n.saturating_add(1)) };
        self.rate += LATEST * (f64::from(failed) - self.rate);
        if seconds.is_finite() && seconds >= 0.0 {
            let mean = self.seconds.get_or_insert(seconds);
            *mean += LATEST.max(1.0 / f64::from(self.runs)) * (seconds - *mean);
        }
    }

    /// How many runs were added.
    pub fn runs(&self) -> u32 {
        self.runs
    }

    /// Whether the newest run failed.
    pub fn failed_last(&self) -> bool {
        self.passes == Some(0)
    }

    /// How long the next run is expected to take, if any had a time.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }

    /// The failures to expect for each second. Higher runs first. A test without a time is taken
    /// to last `usual_seconds`.
    pub fn priority(&self, usual_seconds: f64) -> f64 {
        let recent = self.passes.map_or(0.0, |passes| 0.5 / (f64::from(passes) + 1.0));
        let chance = recent + self.rate + 0.1 / (f64::from(self.runs) + 1.0);
        chance / self.seconds.unwrap_or(usual_seconds).max(SHORTEST)
    }
}
