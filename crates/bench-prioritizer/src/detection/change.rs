//! From an interval to a verdict.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Detector, Drift, count};
use crate::Unit;
use crate::harness::Sample;

/// A ratio beyond this is never called the same, however noisy the data.
pub(super) const LARGE_RATIO: f64 = 1.25;
/// Nor is one whose interval reaches this far.
pub(crate) const HUGE_RATIO: f64 = 2.0;

/// What became of a benchmark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It takes longer, or has less throughput.
    Slower,
    /// It takes less time, or has more throughput.
    Faster,
    /// The data cannot tell.
    Unknown,
    /// No change stands out from the noise.
    Same,
}

/// One benchmark in two runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Its name.
    pub benchmark: String,
    /// What became of it.
    pub verdict: Verdict,
    /// The new cost over the old. Above 1 is slower, for a throughput too.
    pub ratio: Option<f64>,
    /// The confidence interval of the ratio.
    pub interval: Option<(f64, f64)>,
    /// The old mean.
    pub old: Option<f64>,
    /// The new mean.
    pub new: Option<f64>,
    /// The unit of both means.
    pub unit: String,
    /// Why it has this verdict.
    pub reason: String,
    /// Whether it looks slower, which is not yet confirmed. The verdict is then unknown.
    #[serde(default)]
    pub suspect: bool,
    /// How far a history has it above its last accepted level, after a slowdown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unaccepted: Option<Slowdown>,
}

/// A slowdown that is neither undone nor accepted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slowdown {
    /// The cost now over the accepted one; `None` if that is 0.
    pub ratio: Option<f64>,
    /// The first version that had it; `None` for the run that is being judged.
    pub since: Option<String>,
}

/// Two runs compared.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diff {
    /// The benchmarks of both runs, in the new one's order.
    pub changes: Vec<Change>,
    /// Those of the new run alone.
    pub added: Vec<String>,
    /// Those of the old run alone.
    pub removed: Vec<String>,
    /// What went wrong in the new run, with the benchmark if it has one.
    #[serde(default)]
    pub failures: Vec<String>,
    /// Whether the removed benchmarks may have failed, since the format leaves out one that does.
    #[serde(default)]
    pub removed_may_have_failed: bool,
    /// Whether the whole suite moved together.
    pub drift: Option<Drift>,
}

impl Diff {
    /// Whether no benchmark got slower, and none failed or may have.
    pub fn passed(&self) -> bool {
        self.with(Verdict::Slower).next().is_none()
            && self.failures.is_empty()
            && !self.removed_may_have_failed
    }

    /// The changes with this verdict.
    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.verdict == verdict)
    }
}

impl Change {
    /// A change of which only the new value is known.
    pub(crate) fn unknown(new: &Sample, reason: impl Into<String>) -> Self {
        Self {
            benchmark: new.benchmark.clone(),
            verdict: Verdict::Unknown,
            ratio: None,
            interval: None,
            old: None,
            new: new.mean(),
            unit: new.unit.clone(),
            reason: reason.into(),
            suspect: false,
            unaccepted: None,
        }
    }

    /// The size of the change as the paper has it: the whole percent between 1 and the interval.
    /// `None` if the verdict is unknown.
    pub fn percent(&self) -> Option<f64> {
        let (low, high) = self.interval?;
        match self.verdict {
            Verdict::Unknown => None,
            Verdict::Same => Some(0.0),
            _ => Some((100.0 * (low - 1.0).max(1.0 - high)).floor().min(f64::MAX)),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::Unknown => "unknown",
            Self::Same => "same",
        })
    }
}

/// What a method found, in logarithms of the new value over the old.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub interval: (f64, f64),
    /// The noise that the interval could not see.
    pub allowance: f64,
}

/// A change that still lacks its verdict.
pub(super) struct Pair {
    change: Change,
    /// In terms of cost.
    evidence: Option<Evidence>,
    /// How far rounding may have moved the logarithm of the ratio.
    rounding: f64,
    /// Both samples, if they are of a count.
    counts: Option<[Sample; 2]>,
}

impl Pair {
    /// `weigh` gets both samples in one unit, if they have a ratio.
    pub fn new(
        old: &Sample,
        new: &Sample,
        weigh: impl FnOnce(&Sample, &Sample) -> Option<Evidence>,
    ) -> Self {
        for (run, sample) in [("new", new), ("old", old)] {
            if let Some(cause) = sample.problem() {
                return Self::unweighed(new, format!("no {run} value: {cause}"));
            }
        }
        let old = if old.unit == new.unit {
            Cow::Borrowed(old)
        } else if let Some(converted) = old.in_unit(&new.unit) {
            Cow::Owned(converted)
        } else {
            let reason = format!("`{}` does not convert to `{}`", old.unit, new.unit);
            return Self::unweighed(new, reason);
        };

        let mut pair = Self::unweighed(new, "a value of 0 or less has no ratio");
        pair.change.old = old.mean();
        let unit = Unit::new(&new.unit);
        pair.counts = unit.is_count().then(|| [Sample::clone(&old), new.clone()]);
        let is_rate = unit.higher_is_better();
        let means = pair.change.old.zip(pair.change.new).filter(|&(old, new)| old.min(new) > 0.0);
        let ratio = means.map(|(old, new)| if is_rate { old / new } else { new / old });
        pair.change.ratio = ratio.filter(|ratio| ratio.is_normal());
        if let Some(centre) = pair.log_ratio() {
            pair.change.reason =
                "too few values to tell a change from noise; run it three times".into();
            pair.rounding = old.log_rounding() + new.log_rounding();
            pair.evidence =
                weigh(&old, new).map(|Evidence { interval: (low, high), allowance }| {
                    let (low, high) = if is_rate { (-high, -low) } else { (low, high) };
                    // A test on logarithms is about geometric means, and the ratio is of plain ones.
                    Evidence { interval: (low.min(centre), high.max(centre)), allowance }
                });
        }
        pair
    }

    pub fn unweighed(new: &Sample, reason: impl Into<String>) -> Self {
        Self { change: Change::unknown(new, reason), evidence: None, rounding: 0.0, counts: None }
    }

    pub fn log_ratio(&self) -> Option<f64> {
        self.change.ratio.map(f64::ln)
    }

    /// The verdict, once `shift` is taken off every logarithm.
    pub fn judge(self, shift: f64, detector: &Detector) -> Change {
        let exact = |[old, new]: &[Sample; 2]| count::judge(old, new, detector.min_count_change);
        if let Some(change) = self.counts.as_ref().and_then(exact) {
            return change;
        }
        let ratio = self.change.ratio.map(|ratio| ratio / shift.exp());
        let (Some(size), Some(Evidence { interval, allowance })) =
            (ratio.map(|ratio| ratio.ln().abs()), self.evidence)
        else {
            return Change { ratio, ..self.change };
        };
        let (low, high) = (interval.0 - shift, interval.1 - shift);
        let seems_significant = low > 0.0 || high < 0.0;
        let (low, high) = (low - self.rounding, high + self.rounding);
        let is_significant = low > 0.0 || high < 0.0;
        // Converting a unit can leave a difference in the last digit.
        let is_small = size < detector.min_change.ln_1p().max(1e-12);
        let (verdict, reason) = if is_small && is_significant {
            (Verdict::Same, "the change is too small to count")
        } else if low > allowance {
            (Verdict::Slower, "the interval lies above 1")
        } else if high < -allowance {
            (Verdict::Faster, "the interval lies below 1")
        } else if is_significant {
            (Verdict::Unknown, "two processes can differ this much; repeat the run three times")
        } else if seems_significant && !is_small || self.rounding > LARGE_RATIO.ln() {
            (Verdict::Unknown, "too few digits were printed; use a smaller unit or another format")
        } else if size > LARGE_RATIO.ln() && !is_small {
            (Verdict::Unknown, "the difference is large, but so is the noise; use more forks")
        } else if high.max(-low) > HUGE_RATIO.ln() && !is_small {
            (Verdict::Unknown, "the noise could hide a factor of two; use more forks")
        } else {
            (Verdict::Same, "the interval holds 1")
        };
        let interval = ((low - allowance).exp(), (high + allowance).exp().min(f64::MAX));
        Change { verdict, ratio, interval: Some(interval), reason: reason.into(), ..self.change }
    }
}
