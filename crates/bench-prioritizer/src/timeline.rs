//! When each benchmark of a history changed, and by how much.
//!
//! ```
//! # use bench_prioritizer::{History, Measurement, detection::Verdict, gate::Gate};
//! let mut history = History::default();
//! for version in 0..20 {
//!     let cost = f64::from(100 + version % 3 + if version < 12 { 0 } else { 30 });
//!     history.record(&format!("v{version}"), &[Measurement::new("parse", cost, "ms")])?;
//! }
//! let step = &Gate::default().timeline(&history)?.changes[0];
//! assert_eq!((&*step.version, step.verdict), ("v12", Verdict::Slower));
//! # Ok::<(), bench_prioritizer::Error>(())
//! ```

use core_metrics::change_points::{self, ChangePoint};
use rayon::prelude::*;
use sbst_traits::Threads;
use serde::{Deserialize, Serialize};

use crate::detection::Verdict;
use crate::gate::Gate;
use crate::history::Entry;
use crate::{History, Result, Unit};

/// A shift of half a percent counts as noise, however steady the benchmark.
const RESOLUTION: f64 = 0.005;
/// A count that moves more often than once in so many values is not exact.
const VALUES_PER_MOVE: usize = 4;

/// The lasting changes of a history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timeline {
    /// By version, oldest first, and within a version the largest first.
    pub changes: Vec<Step>,
    /// How many versions the history has.
    pub versions: usize,
    /// How many benchmarks it has.
    pub benchmarks: usize,
}

/// One lasting change of one benchmark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// Its name.
    pub benchmark: String,
    /// The first version after the change.
    pub version: String,
    /// The last one before it that has a value.
    pub previous: String,
    /// Slower or faster; unknown for a counter whose better direction is not known.
    pub verdict: Verdict,
    /// The new cost over the old; `None` if either is 0.
    pub ratio: Option<f64>,
    /// The confidence interval of the ratio.
    pub interval: Option<(f64, f64)>,
    /// How likely noise is to give such a step at a place that was chosen beforehand.
    pub p_value: f64,
    /// The median of up to 20 values before the change.
    pub old: f64,
    /// The same after it.
    pub new: f64,
    /// The unit of both.
    pub unit: String,
}

impl Gate {
    /// Finds the lasting changes of each benchmark, with [`core_metrics::change_points`]. Unlike a
    /// verdict on a run, it looks at the versions after a change too.
    pub fn timeline(&self, history: &History) -> Result<Timeline> {
        self.detector.check()?;
        let (versions, benchmarks): (Vec<_>, _) =
            (history.versions().collect(), history.benchmarks.len());
        let rows = history.rows_of(versions.len(), 0..benchmarks);
        let of_each = || rows.par_iter().map(|rows| self.steps(history, &versions, rows)).collect();
        let steps: Result<Vec<_>> = Threads::new(self.detector.threads)?.install(of_each);
        let mut steps: Vec<_> = steps?.into_iter().flatten().collect();
        let size = |step: &Step| step.ratio.map_or(f64::INFINITY, |ratio| ratio.ln().abs());
        steps.sort_by(|a, b| a.0.cmp(&b.0).then(size(&b.1).total_cmp(&size(&a.1))));
        let changes = steps.into_iter().map(|(_, step)| step).collect();
        Ok(Timeline { changes, versions: versions.len(), benchmarks })
    }

    /// The steps of one benchmark, each with the place of its version.
    fn steps(
        &self,
        history: &History,
        versions: &[&str],
        rows: &[(usize, Entry)],
    ) -> Result<Vec<(usize, Step)>> {
        let Some((unit, points)) = points(history, rows) else { return Ok(Vec::new()) };
        let benchmark = &history.benchmarks[rows[0].1.benchmark];
        let rule = self.thresholds.rule(self.detector, benchmark, &unit);
        if rule.is_ignored {
            return Ok(Vec::new());
        }
        let values: Vec<_> = points.iter().map(|&(_, value)| value).collect();
        let (shifts, min_change) = match exact_shifts(&values) {
            Some(shifts) if Unit::new(&unit).is_count() => (shifts, rule.detector.min_count_change),
            _ => (noisy_shifts(&values, self.detector.confidence)?, rule.detector.min_change),
        };
        let sign = if rule.higher_is_better { -1.0 } else { 1.0 };
        let cost = |log: f64| (sign * log).exp().min(f64::MAX);

        let mut steps = Vec::new();
        for Shift { index, old, new, margin, p_value } in shifts {
            let size = Some(new.ln() - old.ln()).filter(|size| size.is_finite());
            if size.is_some_and(|size| size.abs() < min_change.ln_1p()) {
                continue;
            }
            let verdict = match (new > old) != rule.higher_is_better {
                _ if !rule.can_fail() => Verdict::Unknown,
                true => Verdict::Slower,
                false => Verdict::Faster,
            };
            let step = Step {
                benchmark: benchmark.to_owned(),
                version: versions[points[index].0].to_owned(),
                previous: versions[points[index - 1].0].to_owned(),
                verdict,
                ratio: size.map(cost),
                interval: size.map(|size| (cost(size - sign * margin), cost(size + sign * margin))),
                p_value,
                old,
                new,
                unit: unit.clone(),
            };
            steps.push((points[index].0, step));
        }
        Ok(steps)
    }
}

/// A change of level in a list of values.
struct Shift {
    index: usize,
    old: f64,
    new: f64,
    /// Half the width of the interval, in logarithms.
    margin: f64,
    p_value: f64,
}

fn noisy_shifts(values: &[f64], confidence: f64) -> Result<Vec<Shift>> {
    // A count may be 0, which has no logarithm. Half of its least other value stands in.
    let least = values.iter().copied().filter(|&value| value > 0.0).fold(f64::MAX, f64::min);
    let zero = (least / 2.0).max(f64::MIN_POSITIVE);
    let logs: Vec<_> = values.iter().map(|value| value.max(zero).ln()).collect();
    let value = |log: f64| if log <= zero.ln() { 0.0 } else { log.exp() };
    let shift = |ChangePoint { index, before, after, test, .. }| {
        let (low, high) = test.interval(confidence)?;
        let (margin, p_value) = ((high - low) / 2.0, test.p.two_sided);
        Ok(Shift { index, old: value(before), new: value(after), margin, p_value })
    };
    change_points::find(&logs, RESOLUTION)?.into_iter().map(shift).collect()
}

/// Each move of values that stand still between moves. `None` if they move too often for that, or
/// if one leaves its level for a single run, as rounded values do.
fn exact_shifts(values: &[f64]) -> Option<Vec<Shift>> {
    let levels: Vec<_> = values.chunk_by(|a, b| a == b).collect();
    let moves = levels.len().checked_sub(1)?;
    let is_blip = |[before, own, after]: &[&[f64]; 3]| own.len() == 1 && before[0] == after[0];
    if moves * VALUES_PER_MOVE > values.len() || levels.array_windows().any(is_blip) {
        return None;
    }
    let mut index = 0;
    let shift = |[old, new]: &[&[f64]; 2]| {
        index += old.len();
        Shift { index, old: old[0], new: new[0], margin: 0.0, p_value: 0.0 }
    };
    Some(levels.array_windows().map(shift).collect())
}

/// A benchmark's latest unit, and the version and value of each row that has a cost in that.
pub(crate) fn points(
    history: &History,
    rows: &[(usize, Entry)],
) -> Option<(String, Vec<(usize, f64)>)> {
    let latest = rows.iter().rfind(|(_, entry)| entry.value.is_some())?.1.unit;
    let unit = &history.units[latest];
    let point = |&(version, entry): &(usize, Entry)| {
        let value = match entry.unit == latest {
            true => entry.value?,
            false => history.units[entry.unit].convert(entry.value?, unit)?,
        };
        (value >= 0.0).then_some((version, value))
    };
    Some((unit.to_string(), rows.iter().filter_map(point).collect()))
}
