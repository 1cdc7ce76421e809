//! Changes, from two runs compared or from a run of a suite.

use std::collections::BTreeMap;
use std::fmt;

use sbst_report::{Plot, Report, Table, printable, rounded};

use crate::StopReason;
use crate::detection::{Change, Detector, Diff, Verdict};
use crate::runner::{Bisection, Probe, Run, Status, TargetRun};

const VERDICTS: [Verdict; 4] = [Verdict::Slower, Verdict::Faster, Verdict::Unknown, Verdict::Same];

/// Changes as people read them: slowdowns first, and the largest first.
///
/// It prints as the count of each verdict, with a line for each reason why some are unknown.
#[derive(Debug, Clone)]
pub struct ChangeList<'a>(pub(super) Vec<&'a Change>);

impl<'a> ChangeList<'a> {
    /// Sorts the changes.
    pub fn new(changes: impl IntoIterator<Item = &'a Change>) -> Self {
        let mut changes: Vec<_> = changes.into_iter().collect();
        let size = |change: &Change| change.ratio.map_or(0.0, |ratio| ratio.ln().abs());
        let rank =
            |change: &Change| (change.verdict != Verdict::Slower, !change.suspect, change.verdict);
        changes.sort_by(|a, b| rank(a).cmp(&rank(b)).then(size(b).total_cmp(&size(a))));
        Self(changes)
    }

    /// A row for each benchmark that is not the same, or for `all`.
    pub fn table(&self, all: bool) -> Table {
        let shown = self.0.iter().filter(|change| all || change.verdict != Verdict::Same);
        let number = |number: Option<f64>| number.map(rounded).unwrap_or_default();
        let rows = shown.map(|change| {
            let Change { verdict, ratio, interval, old, new, unit, benchmark, .. } = change;
            let [ratio, old, new] = [*ratio, *old, *new].map(number);
            let interval = interval_text(*interval, *verdict);
            [label(change), ratio, interval, old, new, unit.clone(), benchmark.clone()]
        });
        Table::new(["verdict", "ratio", "interval", "old", "new", "unit", "benchmark"], rows)
    }

    /// Each benchmark's ratio, in the order of the table.
    pub fn plot(&self) -> Plot {
        let mut plot =
            Plot::new("New cost over old", "benchmark, as in the table", "ratio").log_y();
        plot = plot.baseline("no change", [(1.0, 1.0), (self.0.len() as f64, 1.0)]);
        // Even without points, so that a verdict has one colour in every report.
        for verdict in VERDICTS {
            let own = (1..).zip(&self.0).filter(|(_, change)| change.verdict == verdict);
            plot = plot.points(verdict, own.filter_map(|(i, c)| Some((f64::from(i), c.ratio?))));
        }
        plot
    }

    fn add_to(&self, page: &mut Report) {
        page.facts(VERDICTS.map(|verdict| (verdict, self.with(verdict).count())));
        page.plot(self.plot()).table(self.table(true));
        if self.with(Verdict::Unknown).next().is_some() {
            let rows =
                self.with(Verdict::Unknown).map(|change| [&change.benchmark, &change.reason]);
            page.heading("Unknown").table(Table::new(["benchmark", "why"], rows));
        }
    }

    /// The count of each verdict. Suspects are counted apart, if there are any.
    pub(super) fn counts(&self) -> String {
        let suspects = self.0.iter().filter(|change| change.suspect).count();
        let count = |verdict| self.with(verdict).filter(|change| !change.suspect).count();
        let mut counts = VERDICTS.map(|verdict| format!("{} {verdict}", count(verdict))).to_vec();
        if suspects > 0 {
            counts.insert(1, format!("{suspects} suspect"));
        }
        counts.join(", ")
    }

    /// How many are slower or suspect, by their label, their first version and their reason.
    pub(super) fn alarm_reasons(&self) -> BTreeMap<(String, Option<&str>, &str), usize> {
        let mut reasons = BTreeMap::new();
        for change in self.0.iter().filter(|it| it.suspect || it.verdict == Verdict::Slower) {
            let since = since(change).filter(|_| !change.suspect);
            *reasons.entry((label(change), since, change.reason.as_str())).or_default() += 1;
        }
        reasons
    }

    pub(super) fn unknown_reasons(&self) -> BTreeMap<&str, usize> {
        let mut reasons = BTreeMap::new();
        for change in self.with(Verdict::Unknown).filter(|change| !change.suspect) {
            *reasons.entry(change.reason.as_str()).or_default() += 1;
        }
        reasons
    }

    /// The slowdowns of earlier runs that are neither undone nor accepted, with their ratios.
    pub(super) fn unaccepted(&self) -> impl Iterator<Item = (&Change, Option<f64>)> {
        let earlier = self.0.iter().filter(|change| change.verdict != Verdict::Slower);
        earlier.filter_map(|&change| Some((change, change.unaccepted.as_ref()?.ratio)))
    }

    fn with(&self, verdict: Verdict) -> impl Iterator<Item = &&Change> {
        self.0.iter().filter(move |change| change.verdict == verdict)
    }
}

impl fmt::Display for ChangeList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.counts())?;
        for ((label, since, why), count) in self.alarm_reasons() {
            write!(f, "\n{count} {label}{}: {}", since_text(since, printable), printable(why))?;
        }
        for (why, count) in self.unknown_reasons() {
            write!(f, "\n{count} unknown: {}", printable(why))?;
        }
        self.unaccepted().try_for_each(|(change, ratio)| {
            let (name, since) =
                (printable(&change.benchmark), since_text(since(change), printable));
            write!(f, "\nslower than accepted: {name}, {}{since}", ratio_text(ratio))
        })
    }
}

pub(super) fn label(change: &Change) -> String {
    if change.suspect { "suspect".into() } else { change.verdict.to_string() }
}

/// The first version that was slower than accepted, if that is an earlier one.
pub(super) fn since(change: &Change) -> Option<&str> {
    change.unaccepted.as_ref()?.since.as_deref()
}

pub(super) fn since_text(version: Option<&str>, spell: fn(&str) -> String) -> String {
    version.map(|version| format!(" since {}", spell(short(version)))).unwrap_or_default()
}

/// A full commit id is cut to its first twelve digits.
pub(super) fn short(version: &str) -> &str {
    let is_id = version.len() >= 40 && version.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_id { &version[..12] } else { version }
}

/// Whether an interval spans more than from half to double.
pub(super) fn is_too_wide((low, high): (f64, f64)) -> bool {
    high > 4.0 * low
}

pub(super) fn interval_text(interval: Option<(f64, f64)>, verdict: Verdict) -> String {
    match interval {
        Some((low, high)) if !is_too_wide((low, high)) => [low, high].map(rounded).join(" to "),
        Some((low, _)) if verdict == Verdict::Slower && low > 1.0 => {
            format!("over {}", rounded(low))
        }
        Some((_, high)) if verdict == Verdict::Faster && high < 1.0 => {
            format!("under {}", rounded(high))
        }
        Some(_) => "too noisy to tell".into(),
        None => String::new(),
    }
}

fn ratio_text(ratio: Option<f64>) -> String {
    ratio.map_or("from or to 0".into(), |ratio| format!("ratio {}", rounded(ratio)))
}

impl Diff {
    /// What to say if [`removed_may_have_failed`](Self::removed_may_have_failed).
    pub const DOUBT: &str =
        "The benchmarks that the new run lacks may have failed, since its format would not say so.";

    /// One HTML page about what `detector` found between the runs that are called `old` and `new`.
    pub fn report(&self, detector: &Detector, old: &str, new: &str) -> Report {
        let mut page = Report::new("Benchmark changes");
        page.facts([("Old", old), ("New", new)]);
        if let Some(drift) = self.drift {
            let verb = if detector.remove_drift { "leave it out" } else { "include it" };
            page.text(format!("{drift} The ratios {verb}."));
        }
        for failure in &self.failures {
            page.text(format!("failed: {failure}"));
        }
        if self.removed_may_have_failed {
            page.text(Self::DOUBT);
        }
        self.summary().add_to(&mut page);
        for (run, names) in self.unpaired() {
            let table = Table::new(["benchmark"], names.iter().map(|name| [name]));
            page.heading(format!("Only in the {run} run")).table(table);
        }
        page
    }

    /// The changes, to print, tabulate or plot.
    pub fn summary(&self) -> ChangeList<'_> {
        ChangeList::new(&self.changes)
    }

    /// A short comment for a pull request or a job summary.
    pub fn to_markdown(&self) -> String {
        let doubt = self.removed_may_have_failed.then(|| Self::DOUBT.to_owned());
        let drift = self.drift.map(|drift| drift.to_string());
        let problems: Vec<_> = self.failures.iter().cloned().chain(doubt).chain(drift).collect();
        self.summary().to_markdown(&problems)
    }

    /// `new` and `old`, each with the benchmarks that only that run has, if there are any.
    pub fn unpaired(&self) -> impl Iterator<Item = (&str, &Vec<String>)> {
        [("new", &self.added), ("old", &self.removed)].into_iter().filter(|run| !run.1.is_empty())
    }
}

impl Run {
    /// One HTML page with the changes, and with how each target went.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Benchmark run");
        ChangeList::new(self.changes()).add_to(page.text(self.summary()));
        let rows =
            self.outcomes.iter().map(|TargetRun { target, status, seconds, reason, .. }| {
                [target.clone(), status.to_string(), format!("{seconds:.1}"), reason.clone()]
            });
        page.heading("Order").table(Table::new(["benchmark", "status", "seconds", "why"], rows));
        page
    }

    /// A short comment for a pull request or a job summary.
    pub fn to_markdown(&self) -> String {
        let summary = self.summary();
        let (ran, problems) = summary.split_once('\n').unwrap_or((&summary, ""));
        let problems: Vec<_> = problems.lines().map(str::to_owned).collect();
        format!("{}\n\n{ran}", ChangeList::new(self.changes()).to_markdown(&problems))
    }

    /// How many targets ran, and a line for each thing that went wrong.
    pub fn summary(&self) -> String {
        let ran = self.outcomes.iter().filter(|outcome| outcome.status == Status::Ran).count();
        let mut lines = vec![match self.stop {
            StopReason::Converged => format!("Ran {ran} of {}.", self.outcomes.len()),
            stop => format!("Ran {ran} of {}; {stop}.", self.outcomes.len()),
        }];
        lines.extend(self.outcomes.iter().filter_map(no_result).map(|line| printable(&line)));
        if !self.has_measured() {
            lines.push("Nothing was measured, so the check fails.".into());
        }
        lines.extend(self.drift.map(|drift| drift.to_string()));
        lines.join("\n")
    }
}

impl Bisection {
    /// What was searched for, and where it was found.
    pub fn summary(&self) -> String {
        let Some(Change { benchmark, verdict, ratio, .. }) = &self.change else {
            return "No benchmark is clearly slower or faster between the ends.".into();
        };
        let place = match (&self.first_changed, self.stop) {
            (Some(commit), _) => format!("The first commit with that is {commit}."),
            (None, StopReason::Converged) => "Skipped commits hide the first; it is one of:".into(),
            (None, stop) => format!("The search ended early; {stop}. These are left:"),
        };
        let mut lines =
            vec![format!("{verdict}: {}, {}", printable(benchmark), ratio_text(*ratio)), place];
        lines.extend(self.candidates.iter().filter(|_| self.first_changed.is_none()).cloned());
        lines.join("\n")
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { commit, has_changed, ratio, problem } = self;
        match has_changed {
            Some(true) => write!(f, "{commit}: changed, {}", ratio_text(*ratio)),
            Some(false) => write!(f, "{commit}: unchanged, {}", ratio_text(*ratio)),
            None => write!(f, "{commit}: skipped, as {}", problem.as_deref().unwrap_or_default()),
        }
    }
}

impl TargetRun {
    /// What to say at once: a line for each benchmark that is slower or faster, and for a problem.
    pub fn news(&self) -> impl Iterator<Item = String> {
        let changed =
            self.changes.iter().filter_map(|Change { verdict, benchmark, ratio, .. }| {
                let line = format!("{verdict}: {benchmark}, {}", ratio_text(*ratio));
                matches!(verdict, Verdict::Slower | Verdict::Faster).then_some(line)
            });
        changed.chain(no_result(self))
    }
}

fn no_result(TargetRun { target, problem, .. }: &TargetRun) -> Option<String> {
    Some(format!("no result: {target}: {}", problem.as_ref()?))
}
