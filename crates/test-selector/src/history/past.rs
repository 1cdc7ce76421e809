//! What a test's own runs say of its next one.

use serde::{Deserialize, Serialize};

use super::learner::{Evidence, PRIOR};

/// Reports round quicker tests to zero.
pub(super) const SHORTEST: f64 = 0.001;
/// The weights of the newest run in the running means of failures and of times.
const NEWEST_FAILURE: f64 = 0.1;
const NEWEST_TIME: f64 = 0.3;
/// Keeps a test that has not failed lately in the running.
const LEAST_BLAME: f64 = 0.01;

/// A summary of one test's runs, of constant size.
///
/// ```
/// let [mut steady, mut shaky] = <[test_selector::Past; 2]>::default();
/// for failed in [false, true, false] {
///     steady.add(false, 2.0);
///     shaky.add(failed, 3.0);
/// }
/// assert!(shaky.priority(1.0) > steady.priority(1.0));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Past {
    runs: u32,
    /// The passes since the last failure, or since the first run.
    passes: u32,
    /// The runs that did not follow a failure, and those of them that failed.
    chances: u32,
    breaks: u32,
    /// How many tests failed in the build of its last failure, or 0 if it has had none.
    crowd: u32,
    /// A running mean of its share of each build's failures.
    pub(super) blame: f64,
    timed_runs: u32,
    seconds: f64,
}

impl Past {
    pub(super) const NONE: Self = Self {
        runs: 0,
        passes: 0,
        chances: 0,
        breaks: 0,
        crowd: 0,
        blame: 0.0,
        timed_runs: 0,
        seconds: 0.0,
    };

    /// Adds the newest run. A time that is negative or not finite counts as unknown.
    pub fn add(&mut self, failed: bool, seconds: f64) {
        self.add_among(failed, seconds, 1);
    }

    /// As [`Past::add`], for a build in which `failures` tests failed in all. To fail with many
    /// others says less of a test than to fail alone.
    pub fn add_among(&mut self, failed: bool, seconds: f64, failures: usize) {
        let count = |counter: &mut u32| *counter = counter.saturating_add(1);
        if !self.failed_last() {
            count(&mut self.chances);
            self.breaks = self.breaks.saturating_add(failed.into());
        }
        count(&mut self.runs);
        count(&mut self.passes);
        let mut share = 0.0;
        if failed {
            (self.passes, self.crowd) = (0, failures.max(1).try_into().unwrap_or(u32::MAX));
            share = 1.0 / f64::from(self.crowd);
        }
        self.blame += NEWEST_FAILURE * (share - self.blame);
        if (0.0..f64::INFINITY).contains(&seconds) {
            count(&mut self.timed_runs);
            let weight = NEWEST_TIME.max(1.0 / f64::from(self.timed_runs));
            self.seconds += weight * (seconds - self.seconds);
        }
    }

    /// How many runs were added.
    pub fn runs(&self) -> u32 {
        self.runs
    }

    /// Whether the newest run failed.
    pub fn failed_last(&self) -> bool {
        self.passes_since_failure() == Some(0)
    }

    /// How often it has passed since its last failure, if it has had one.
    pub fn passes_since_failure(&self) -> Option<u32> {
        (self.crowd > 0).then_some(self.passes)
    }

    /// How long the next run is expected to take, if any had a time.
    pub fn seconds(&self) -> Option<f64> {
        (self.timed_runs > 0).then_some(self.seconds)
    }

    /// Its risk of failing for each second that it takes. Higher runs first, and only the ratios
    /// between tests have a meaning. A test without a time is taken to last `usual_seconds`.
    pub fn priority(&self, usual_seconds: f64) -> f64 {
        let seconds = self.seconds().unwrap_or(usual_seconds).max(SHORTEST);
        Evidence::from(PRIOR).dot(&self.evidence(seconds, 0, 0.0)).exp() / seconds
    }

    /// `missed` counts the builds since its last run, and `likeness` is its name's to a changed file's.
    pub(super) fn evidence(&self, seconds: f64, missed: usize, likeness: f64) -> Evidence {
        Evidence::from([
            f64::from(self.failed_last()),
            f64::from(self.crowd > 0),
            f64::from(self.passes).ln_1p(),
            ((f64::from(self.breaks) + 0.5) / (f64::from(self.chances) + 1.0)).ln(),
            (self.blame + LEAST_BLAME).ln(),
            f64::from(self.crowd.max(1)).ln(),
            seconds.max(SHORTEST).ln(),
            (missed as f64).ln_1p(),
            if self.failed_last() { 0.0 } else { likeness },
        ])
    }
}
