//! Judges a run against the levels of a history, as a check for CI.
//!
//! A benchmark's *level* is its values since its last lasting change. A value that stands out from
//! it is a *suspect*. It is slower once that lasts, or at once if it is far beyond the noise. A
//! slowdown is reported once, and then stays on a list until it is undone or *accepted*.
//!
//! ```
//! # use bench_prioritizer::{History, detection::Verdict, gate::Gate, harness::{Results, Sample}};
//! let (gate, mut history) = (Gate::default(), History::default());
//! let mut slower = Vec::new();
//! for version in 0..20 {
//!     let cost = f64::from(100 + version % 3 + if version < 12 { 0 } else { 10 });
//!     let run = Results::from_iter([Sample::new("parse", "ms", [cost])]);
//!     let changes = gate.record(&mut history, &version.to_string(), &run)?;
//!     slower.extend((changes[0].verdict == Verdict::Slower).then_some(version));
//! }
//! assert_eq!(slower, [15]);
//! assert_eq!(gate.accept(&mut history, &[])?, ["parse"]);
//! # Ok::<(), bench_prioritizer::Error>(())
//! ```

mod accept;
mod rules;
mod series;
mod verdict;
mod window;

use std::collections::{BTreeSet, HashSet};

use self::rules::Rules;
use self::series::Series;
use self::verdict::Judged;
use self::window::{RUNS, Window};
use crate::detection::{
    Change, Detector, Pasts, Rule, Slowdown, Thresholds, Verdict, point_out_lookalikes,
};
use crate::harness::{Results, Sample, spread_failures};
use crate::history::{Cause, Mark};
use crate::{History, Result, Unit};

/// The settings of the check. Change some with `Gate { …, ..Gate::default() }`.
#[derive(Debug, Clone, Default)]
pub struct Gate {
    /// The least change, and how forks are compared while a history is young.
    pub detector: Detector,
    /// What differs from that for some benchmarks or metrics.
    pub thresholds: Thresholds,
    /// Call a slowdown slower in every run until it is undone or accepted.
    pub until_accepted: bool,
}

/// One benchmark on its way to a verdict.
struct Case<'a> {
    sample: &'a Sample,
    rule: Rule,
    is_rate: bool,
    /// With the new value, if there is one.
    series: Series,
    /// The level that the new row begins, unless the verdict begins another.
    mark: Option<Mark>,
}

impl From<Detector> for Gate {
    fn from(detector: Detector) -> Self {
        Self { detector, ..Self::default() }
    }
}

impl Gate {
    /// Judges a run against all of the history, and changes nothing.
    pub fn check(&self, history: &History, run: &Results) -> Result<Vec<Change>> {
        self.detector.check()?;
        let mut samples = run.named_like(&history.benchmarks).samples().to_vec();
        history.hand_on_directions(&mut samples);
        let judged = self.judge(history, None, &samples, &HashSet::new());
        Ok(judged.into_iter().map(|(change, _)| change).collect())
    }

    /// Judges a run against the versions before `version`, and adds it to the history as
    /// [`History::record`] does, with the levels that it begins.
    pub fn record(
        &self,
        history: &mut History,
        version: &str,
        run: &Results,
    ) -> Result<Vec<Change>> {
        self.detector.check()?;
        let awaited = awaited(history, version);
        let awaited: Vec<_> = awaited.iter().map(String::as_str).collect();
        let run = run.named_like(&history.benchmarks);
        let run = spread_failures(&run, &awaited);
        point_out_lookalikes(awaited.iter().copied().chain(run.names().iter()));
        let mut samples = run.samples().to_vec();
        history.hand_on_directions(&mut samples);
        let detector = self.detector.for_suite_of(samples.len());
        let pasts = Pasts::before(Some(version), history);
        let rows: Vec<_> = samples.iter().map(|sample| pasts.row(&detector, sample)).collect();
        let judged = self.judge(history, Some(version), &samples, &HashSet::new());
        history.record(version, &rows)?;
        judged.iter().for_each(|(change, mark)| history.mark(version, &change.benchmark, *mark));
        Ok(judged.into_iter().map(|(change, _)| change).collect())
    }

    /// A verdict for each sample. The `repeated` ones are the better of two measurements.
    pub(crate) fn judge(
        &self,
        history: &History,
        version: Option<&str>,
        samples: &[Sample],
        repeated: &HashSet<String>,
    ) -> Vec<Judged> {
        let now = history.place_of(version);
        let cases = self.cases(history, now, samples);
        // A version that has none of these benchmarks is another suite's.
        let recent = cases.iter().flat_map(|case| case.series.versions.iter().rev().take(RUNS));
        let versions: Vec<_> =
            BTreeSet::from_iter(recent.copied().chain([now])).into_iter().collect();
        let versions = &versions[versions.len().saturating_sub(RUNS)..];
        let tracks = cases.iter().map(|case| case.series.track(versions)).collect();
        let window = Window::new(tracks, versions.len());
        let conclude = |(track, case): (usize, Case<'_>)| {
            let judged = case.verdict(&window, track, repeated.contains(&case.sample.benchmark));
            self.conclude(history, case, judged)
        };
        cases.into_iter().enumerate().map(conclude).collect()
    }

    fn cases<'a>(&self, history: &History, now: usize, samples: &'a [Sample]) -> Vec<Case<'a>> {
        let number = |sample: &Sample| history.benchmarks.find(sample.benchmark.trim());
        let rows = history.rows_of(now, samples.iter().filter_map(number));
        let detector = self.detector.for_suite_of(samples.len());
        let case = |sample: &'a Sample| {
            let rule = self.thresholds.rule(detector, &sample.benchmark, &sample.unit);
            let (is_rate, number) = (rule.higher_is_better, number(sample));
            let rows = number.map_or(&[][..], |number| &rows[number]);
            let mut series = Series::new(history, rows, &Unit::new(&sample.unit), is_rate);
            let mut mark = None;
            if let Some(value) = sample.mean() {
                let first = series.unmarked_level();
                series.push(now, value, None);
                // A retry of a version whose slowdown was accepted must not report it again.
                let own = number.and_then(|number| history.marks.get(&(now, number)).copied());
                mark = (own.filter(|mark| mark.cause == Cause::Accepted))
                    .or(first.map(|values| Mark { cause: Cause::First, values: values + 1 }));
                mark.into_iter().for_each(|mark| series.begin(mark));
            }
            Case { sample, rule, is_rate, series, mark }
        };
        samples.iter().map(case).collect()
    }

    /// Adds what the benchmark still owes.
    fn conclude(&self, history: &History, mut case: Case<'_>, (change, mark): Judged) -> Judged {
        let mut change = case.rule.qualify(change);
        let mark = match (mark, case.mark) {
            (_, Some(own)) if own.cause == Cause::Accepted => Some(own),
            (Some(mark), _) if !case.rule.can_fail() => Some(Mark { cause: Cause::First, ..mark }),
            (mark, own) => mark.or(own),
        };
        mark.into_iter().for_each(|mark| case.series.begin(mark));
        if let Some(debt) = case.series.debt().filter(|_| change.new.is_some()) {
            let since = history.versions().nth(debt.since).map(str::to_owned);
            let ratio = Some(debt.size.exp()).filter(|ratio| ratio.is_finite());
            change.unaccepted = Some(Slowdown { ratio, since });
            if self.until_accepted && change.verdict != Verdict::Slower && case.rule.can_fail() {
                let reason = "an earlier slowdown is neither undone nor accepted".into();
                let (verdict, interval, old) = (Verdict::Slower, None, None);
                change = Change { verdict, suspect: false, ratio, interval, old, reason, ..change };
            }
        }
        (change, mark)
    }
}

impl Case<'_> {
    fn verdict(&self, window: &Window, track: usize, is_repeated: bool) -> Judged {
        let Self { sample, rule, series, .. } = self;
        if let Some(problem) = sample.problem() {
            return (Change::unknown(sample, format!("no new value: {problem}")), None);
        }
        if let Some(judged) = verdict::of_count(series, sample, rule) {
            return judged;
        }
        let smallest = rule.detector.min_change.ln_1p().max(2.0 * sample.log_rounding());
        let Some(rules) = Rules::new(window, track, smallest) else {
            return verdict::of_young(series, sample, rule);
        };
        let mut level = series.costs(series.start());
        level.retain(|cost| cost.is_finite());
        verdict::of_finding(rules.find(&level, is_repeated), sample, self.is_rate)
    }
}

/// The benchmarks of the version before that have no value in `version` yet.
fn awaited(history: &History, version: &str) -> Vec<String> {
    let measured = history.measurements(version).filter(|row| row.value.is_some());
    let measured: HashSet<_> = measured.map(|row| row.benchmark).collect();
    let Some(before) = history.versions().take_while(|&name| name != version).last() else {
        return Vec::new();
    };
    let names = history.measurements(before).map(|row| row.benchmark);
    names.filter(|name| !measured.contains(name)).collect()
}
