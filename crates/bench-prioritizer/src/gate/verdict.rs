//! From a benchmark's series to its verdict.

use super::rules::{Finding, Kind};
use super::series::Series;
use super::window::{CONFIRMING, least, median, most};
use crate::detection::{Change, Detector, HUGE_RATIO, Rule, Verdict, weigh_against};
use crate::harness::Sample;
use crate::history::{Cause, Mark};

const SUSPECT: &str = "it looks slower, and counts once it lasts";

/// A verdict, and the level that it begins.
pub(super) type Judged = (Change, Option<Mark>);

pub(super) fn of_finding(finding: Finding, sample: &Sample, is_rate: bool) -> Judged {
    let Finding { kind, size, margin, values } = finding;
    let (verdict, reason) = match kind {
        Kind::Confirmed => (Verdict::Slower, "it has lasted for four runs"),
        Kind::BeyondNoise => (Verdict::Slower, "it is far beyond anything that noise has done"),
        Kind::Repeated => (Verdict::Slower, "a second measurement confirms it"),
        Kind::WholeSuite => (Verdict::Slower, "the whole suite is slower, or its machine is"),
        Kind::Creep => (Verdict::Slower, "it has crept up since its level began"),
        Kind::Suspect => (Verdict::Unknown, SUSPECT),
        Kind::Gain => (Verdict::Faster, "it lies below its level"),
        Kind::KnownGain | Kind::SettledGain => (Verdict::Same, "it has been faster for a while"),
        Kind::Same if margin > HUGE_RATIO.ln() => (Verdict::Unknown, "too noisy to tell"),
        Kind::Same => (Verdict::Same, "it is within the noise of its level"),
    };
    let cause = match kind {
        Kind::SettledGain => Some(Cause::Faster),
        _ => (verdict == Verdict::Slower).then_some(Cause::Slower),
    };
    let ratio = |size: f64| size.exp().min(f64::MAX);
    let change = Change {
        verdict,
        suspect: kind == Kind::Suspect,
        ratio: Some(ratio(size)),
        interval: Some((ratio(size - margin), ratio(size + margin))),
        old: sample.mean().map(|new| new * ratio(if is_rate { size } else { -size })),
        ..Change::unknown(sample, reason)
    };
    (change, cause.map(|cause| Mark { cause, values }))
}

/// A count that has stood still needs no statistics.
pub(super) fn of_count(series: &Series, sample: &Sample, rule: &Rule) -> Option<Judged> {
    let old = series.level_so_far(&sample.unit).last()?.value?;
    let twice = |value| Sample::new(&sample.benchmark, &sample.unit, [value, value]);
    let new = if sample.forks.len() == 1 { &twice(sample.mean()?) } else { sample };
    let change = rule.judge_count(&twice(old), new).filter(|_| series.is_exact())?;
    Some(at_once(change))
}

/// Before the noise between runs is known, only the forks speak, and only for a large change.
pub(super) fn of_young(series: &Series, sample: &Sample, rule: &Rule) -> Judged {
    let detector: &Detector = &rule.detector;
    let past = series.level_so_far(&sample.unit);
    let mut sorted: Vec<_> = past.iter().collect();
    sorted.sort_by(|a, b| a.value.unwrap_or(0.0).total_cmp(&b.value.unwrap_or(0.0)));
    let middle = sorted.get(sorted.len() / 2).copied();
    let mut change = rule.orient(weigh_against(detector, middle, &past, sample));

    let large = detector.process_noise.max(detector.min_change).ln_1p();
    let level = series.costs(series.start());
    if let Some((before, streak)) = level.split_last_chunk::<CONFIRMING>()
        && !before.is_empty()
        && level.iter().all(|cost| cost.is_finite())
        && least(streak) - most(before) > large
    {
        let size = median(*streak) - median(before.iter().copied());
        let reason = "it is large, and has lasted for four runs".into();
        let (verdict, ratio) = (Verdict::Slower, Some(size.exp().min(f64::MAX)));
        let mark = Mark { cause: Cause::Slower, values: CONFIRMING };
        return (Change { verdict, ratio, interval: None, reason, ..change }, Some(mark));
    }

    let has_spread = sample.forks.len() > 1 || sample.forks.iter().any(|fork| fork.count() > 1);
    let is_sure = |(low, high): (f64, f64)| has_spread && low.ln().max(-high.ln()) > large;
    // Only a move from or to 0 has a verdict without an interval.
    if change.verdict <= Verdict::Faster && change.interval.is_none_or(is_sure) {
        return at_once(change);
    }
    let is_large = change.ratio.is_some_and(|ratio| ratio.ln() > large);
    if change.verdict == Verdict::Slower || change.verdict == Verdict::Unknown && is_large {
        change =
            Change { verdict: Verdict::Unknown, suspect: true, reason: SUSPECT.into(), ..change };
    }
    (change, None)
}

fn at_once(change: Change) -> Judged {
    let cause = match change.verdict {
        Verdict::Slower => Some(Cause::Slower),
        // One lucky run must not become the level, but a count is no luck.
        Verdict::Faster if change.interval.is_none_or(|(low, high)| low == high) => {
            Some(Cause::Faster)
        }
        _ => None,
    };
    (change, cause.map(|cause| Mark { cause, values: 1 }))
}
