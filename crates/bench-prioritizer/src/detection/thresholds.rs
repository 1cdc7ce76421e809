//! What counts as a change, by benchmark and metric.

use std::path::Path;

use glob::Pattern;
use sbst_io::{ReadError, normal_form, read_text};
use serde::Deserialize;

use super::{Change, Detector, Verdict, count};
use crate::harness::Sample;
use crate::{Result, Unit};

/// Settings for some benchmarks or metrics. Where several entries match, the later one counts.
///
/// ```
/// let text = r#"
///     [[threshold]]
///     benchmark = "parse/*"
///     metric = "B/op"
///     min_change = "10%"
/// "#;
/// bench_prioritizer::detection::Thresholds::parse(text, "thresholds.toml")?;
/// # Ok::<(), bench_prioritizer::Error>(())
/// ```
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    #[serde(default)]
    threshold: Vec<Threshold>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Threshold {
    benchmark: Option<Wildcards>,
    metric: Option<String>,
    min_change: Option<Percent>,
    better: Option<Better>,
    ignore: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Better {
    Lower,
    Higher,
}

/// A name in which `*` stands for any text. Names are full of brackets, so those are plain.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct Wildcards(Pattern);

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Percent(f64);

/// All that holds for one benchmark.
pub(crate) struct Rule {
    pub detector: Detector,
    pub higher_is_better: bool,
    /// Whether that is the opposite of what the unit says.
    is_reversed: bool,
    has_direction: bool,
    pub is_ignored: bool,
}

impl Thresholds {
    /// Reads a TOML file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&read_text(&path)?, path)
    }

    /// Reads the text of such a file. Errors call it `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>) -> Result<Self> {
        Ok(toml::from_str(text).map_err(|error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            ReadError::line(name.as_ref(), line as u64, error.message().to_owned())
        })?)
    }

    pub(crate) fn rule(&self, mut detector: Detector, benchmark: &str, unit_name: &str) -> Rule {
        let unit = Unit::new(unit_name);
        // A harness's second metric has its unit in its name.
        let owner = benchmark.split_once(&format!(" [{unit_name}]")).map(|(owner, _)| owner);
        let (mut better, mut is_ignored) = (None, false);
        for threshold in &self.threshold {
            let is_named = threshold.benchmark.as_ref().is_none_or(|Wildcards(pattern)| {
                [benchmark].into_iter().chain(owner).any(|name| pattern.matches(&normal_form(name)))
            });
            if is_named && threshold.metric.as_ref().is_none_or(|metric| unit.is_metric(metric)) {
                if let Some(Percent(share)) = threshold.min_change {
                    (detector.min_change, detector.min_count_change) = (share, share);
                }
                better = threshold.better.or(better);
                is_ignored = threshold.ignore.unwrap_or(is_ignored);
            }
        }
        let higher_is_better = better.map_or(unit.higher_is_better(), |it| it == Better::Higher);
        let is_reversed = higher_is_better != unit.higher_is_better();
        let has_direction = better.is_some() || owner.is_none() || unit.has_direction();
        Rule { detector, higher_is_better, is_reversed, has_direction, is_ignored }
    }
}

impl Rule {
    /// Whether the benchmark can be called slower.
    pub fn can_fail(&self) -> bool {
        self.has_direction && !self.is_ignored
    }

    pub fn judge_count(&self, old: &Sample, new: &Sample) -> Option<Change> {
        count::judge(old, new, self.detector.min_count_change).map(|change| self.orient(change))
    }

    /// Turns a change around that was judged by the unit's direction.
    pub fn orient(&self, change: Change) -> Change {
        if !self.is_reversed {
            return change;
        }
        let verdict = match change.verdict {
            Verdict::Slower => Verdict::Faster,
            Verdict::Faster => Verdict::Slower,
            other => other,
        };
        let inverse = |ratio: f64| ratio.recip().min(f64::MAX);
        let interval = change.interval.map(|(low, high)| (inverse(high), inverse(low)));
        let reason = match verdict <= Verdict::Faster {
            true => "it moved, and the thresholds say which way is better".into(),
            false => change.reason,
        };
        Change { verdict, ratio: change.ratio.map(inverse), interval, reason, ..change }
    }

    /// Keeps a benchmark from failing a build if it is ignored, or if nobody knows its direction.
    pub fn qualify(&self, change: Change) -> Change {
        let has_moved = change.verdict <= Verdict::Faster || change.suspect;
        let (verdict, reason) = if self.is_ignored && change.new.is_some() {
            (Verdict::Same, "the thresholds ignore it")
        } else if !self.has_direction && has_moved {
            (Verdict::Unknown, "a counter moved; say in the thresholds which way is `better`")
        } else {
            return change;
        };
        Change { verdict, suspect: false, reason: reason.into(), ..change }
    }
}

impl TryFrom<String> for Wildcards {
    type Error = glob::PatternError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let parts: Vec<_> = normal_form(&text).split('*').map(Pattern::escape).collect();
        Pattern::new(&parts.join("*")).map(Self)
    }
}

impl TryFrom<String> for Percent {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let percent = text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
        let percent = percent.filter(|percent| (0.0..f64::INFINITY).contains(percent));
        let refusal = || format!("`{text}` is no share; write it like \"5%\"");
        percent.map(|percent| Self(percent / 100.0)).ok_or_else(refusal)
    }
}
