use std::fmt;

use core_metrics::stats::{median, wilcoxon};
use serde::{Deserialize, Serialize};

/// A benchmark has moved if it differs by this factor.
const MOVE: f64 = 1.02;
/// The share of the suite that must have moved the same way.
const SHARE: f64 = 0.8;
/// What five of five reach in a signed-rank test. A smaller suite has no drift.
const LEVEL: f64 = 0.0626;

/// The whole suite moved together, as it does on another machine or runtime.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drift {
    /// The median of the benchmarks' ratios.
    pub ratio: f64,
    /// How many benchmarks moved that way by over 2%.
    pub moved: usize,
    /// How many have a ratio.
    pub compared: usize,
}

impl Drift {
    pub(crate) fn of(log_ratios: Vec<f64>) -> Option<Self> {
        let (centre, compared) = (median(&log_ratios).ok()?, log_ratios.len());
        let moved = log_ratios.iter().filter(|&&log| log * centre.signum() > MOVE.ln()).count();
        let is_drift = moved as f64 >= SHARE * compared as f64
            && wilcoxon(&log_ratios, &vec![0.0; compared]).ok()?.p.two_sided < LEVEL;
        is_drift.then_some(Self { ratio: centre.exp(), moved, compared })
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ratio, moved, compared } = self;
        write!(
            f,
            "The whole suite drifted: {moved} of {compared} benchmarks moved the same way, with a \
             median ratio of {ratio:.3}. Was it another machine or runtime?"
        )
    }
}
