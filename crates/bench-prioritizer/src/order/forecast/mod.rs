//! The default order: by the change to expect of each benchmark.
//!
//! A share `x` is *damped* to `ln(1 + 100 |x|)`. A benchmark's *trend* keeps *fading means*, in which
//! each observation weighs 0.9 of the next, of its damped log ratios between versions and of its
//! damped relative errors. Each mean is *shrunk* toward that of its *relatives*, which count as two
//! observations, so a new benchmark starts out like the others of its method, class and suite.
//!
//! With the five [`Signals`] `s` and their weights `w`, the score is `exp(Σ w s / W)`. `W` is the
//! weight of the three damped signals, but at least a quarter of all. Only the sum decides the order.
//! From those weights on, [`learning`] adapts them to the project.
//! No signal looks at a later version, and only slowness at the size of a value.

#[cfg(test)]
mod calibration;
pub(super) mod learning;
mod relatives;
mod trend;

use serde::{Deserialize, Serialize};

use self::learning::Row;
use self::relatives::Relatives;
use self::trend::damp;
pub(super) use self::trend::{Trend, percent};
use crate::Unit;

/// After this many changes on record, a benchmark's novelty is halved.
const NOVELTY_HALF_LIFE: f64 = 1.0;
/// After this many, its slowness counts half.
const SLOWNESS_HALF_LIFE: f64 = 10.0;

/// What foretells a benchmark's next change, or how much each of these counts.
///
/// The first three are damped: `ln(1 + percent)`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Signals {
    /// The mean size of its past changes. Recent ones count more, and those of its method and class
    /// count while it has few.
    pub change: f64,
    /// How far its latest value lies from its recent median. Outliers tend to come back.
    pub deviation: f64,
    /// Its mean error relative to its value, averaged as `change` is.
    pub noise: f64,
    /// 1 for a benchmark with no change on record, falling toward 0.
    pub novelty: f64,
    /// From -1 for the suite's fastest to 1 for its slowest, fading as changes come on record.
    pub slowness: f64,
}

impl Signals {
    /// The weights that learning starts from.
    pub const WEIGHTS: Self =
        Self { change: 1.0, deviation: 0.75, noise: 0.25, novelty: 2.0, slowness: 0.375 };

    pub(super) fn to_array(self) -> [f64; 5] {
        [self.change, self.deviation, self.noise, self.novelty, self.slowness]
    }

    /// The signals of a suite's benchmarks.
    pub(super) fn of(names: &[&str], trends: &[&Trend], units: &[Unit]) -> Vec<Self> {
        let relatives = Relatives::new(names);
        let change = relatives.shrink(&trends.iter().map(|trend| trend.change).collect::<Vec<_>>());
        let noise = relatives.shrink(&trends.iter().map(|trend| trend.noise).collect::<Vec<_>>());
        let slowness = slowness(trends, units);
        let signals = |(index, trend): (usize, &&Trend)| {
            let fading = |half_life: f64| half_life / (half_life + trend.changes_seen as f64);
            Self {
                change: change[index],
                deviation: damp(trend.deviation()),
                noise: noise[index],
                novelty: fading(NOVELTY_HALF_LIFE),
                slowness: slowness[index] * fading(SLOWNESS_HALF_LIFE),
            }
        };
        trends.iter().enumerate().map(signals).collect()
    }

    /// The signals with the two that only learning gives a weight.
    pub(super) fn row(self, trend: &Trend) -> Row {
        let [change, deviation, noise, novelty, slowness] = self.to_array();
        [change, deviation, noise, novelty, slowness, trend.lifelong_change(), trend.way_back()]
    }

    /// As weights, on a scale that makes a score roughly a percentage.
    pub(super) fn scaled(self) -> Row {
        let weights = self.to_array();
        let (damped, all) = (weights[..3].iter().sum::<f64>(), weights.iter().sum::<f64>());
        std::array::from_fn(|at| weights.get(at).map_or(0.0, |own| own / damped.max(all / 4.0)))
    }

    pub(super) fn explain(self, trend: &Trend) -> String {
        // A change is the logarithm of a ratio, damped.
        let typical = 100.0 * (self.change.exp_m1() / 100.0).exp_m1();
        let mut reason = match trend.changes_seen {
            0 => "new, with no change on record".to_owned(),
            1 => format!("changes by about {typical:.1}%, with only 1 change on record"),
            few @ 2..5 => format!("changes by about {typical:.1}%, with only {few} on record"),
            _ => format!("changes by about {typical:.1}%"),
        };
        let deviation = 100.0 * trend.deviation().exp_m1();
        if deviation.abs() >= 1.0 {
            let side = if deviation > 0.0 { "above" } else { "below" };
            reason += &format!("; last value {:.0}% {side} its median", deviation.abs());
        }
        if trend.noise.get().is_some() {
            reason += &format!("; noise {:.1}%", self.noise.exp_m1());
        }
        if self.slowness >= 0.4 {
            reason += "; among the slowest";
        }
        reason
    }
}

/// Each benchmark's rank from -1 to 1 among those whose unit measures the same; 0 without a value.
fn slowness(trends: &[&Trend], units: &[Unit]) -> Vec<f64> {
    let cost = |(index, trend): (usize, &&Trend)| {
        let (unit, value) = trend.latest?;
        Some((units[unit].quantity(), units[unit].cost(value), index))
    };
    let mut costs: Vec<_> = trends.iter().enumerate().filter_map(cost).collect();
    costs.sort_by(|a, b| a.0.cmp(b.0).then(a.1.total_cmp(&b.1)));

    let mut ranks = vec![0.0; trends.len()];
    for comparable in costs.chunk_by(|a, b| a.0 == b.0) {
        let mut faster = 0;
        for tied in comparable.chunk_by(|a, b| a.1 == b.1) {
            let rank = (2 * faster + tied.len()) as f64 / comparable.len() as f64 - 1.0;
            tied.iter().for_each(|&(.., index)| ranks[index] = rank);
            faster += tied.len();
        }
    }
    ranks
}
