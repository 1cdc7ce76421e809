//! What a call chose and found.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use sbst_traits::StopReason;
use serde::{Deserialize, Serialize, Serializer};

use crate::Reason;
use crate::plan::Plan;
use crate::record::Record;
use crate::runner::{Listing, Results};

/// How a test ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It passed.
    Passed,
    /// It failed, or its set-up or tear-down did.
    Failed,
    /// It was skipped or is expected to fail, so it shows nothing.
    Skipped,
}

/// A test that was due.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Its name, as the runner spells it.
    pub test: String,
    /// Why it was due.
    #[serde(serialize_with = "as_sentence")]
    pub reason: Reason,
    /// Whether this call chose it. Otherwise it belongs to another shard or exceeds the limit.
    pub selected: bool,
    /// How it ended, if it ran to its end.
    pub status: Option<Status>,
}

/// The result of [`Tests::run`](crate::Tests::run) or [`Tests::select`](crate::Tests::select).
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The chosen tests, in order.
    pub selected: Vec<String>,
    /// Every test that was due, the chosen ones first.
    pub due: Vec<Choice>,
    /// How many tests there are.
    pub total: usize,
    /// The recorded time of the chosen tests. `None` before any is recorded.
    pub seconds: Option<f64>,
    /// The recorded time of all tests.
    pub total_seconds: Option<f64>,
    /// The files that differ from the record.
    pub changed: Vec<String>,
    /// Whether the tests were run, and not only chosen.
    pub ran: bool,
    /// Whether the command ran as it is, on all tests and without a record.
    pub unwatched: bool,
    /// Whether all tests could be built, none failed and the runner reported no failure.
    pub passed: bool,
    /// Why the call ended.
    pub stop: StopReason,
}

impl Outcome {
    /// The tests that failed.
    pub fn failed(&self) -> impl Iterator<Item = &str> {
        let failed = self.due.iter().filter(|choice| choice.status == Some(Status::Failed));
        failed.map(|choice| choice.test.as_str())
    }

    /// The result in a few sentences.
    pub fn summary(&self) -> String {
        if self.unwatched {
            let verdict = if self.passed { "passed" } else { "failed" };
            return match self.stop {
                StopReason::Converged => format!("The whole command ran, and {verdict}."),
                stop => format!("The command was stopped, as {stop}."),
            };
        } else if self.total == 0 && self.stop != StopReason::Converged {
            return format!("No test has run, as {} before they were listed.", self.stop);
        }
        let mut text =
            match self.due.is_empty() && self.passed && self.stop == StopReason::Converged {
                true => format!("None of the {} tests is due", self.total),
                false => format!("Selected {} of {} tests", self.selected.len(), self.total),
            };
        if let (Some(own), Some(total), false) =
            (self.seconds, self.total_seconds, self.selected.is_empty())
        {
            _ = write!(text, ", which take {own:.2} of {total:.2} s");
        }
        text += ".";
        match self.commonest_reason() {
            Some((count, reason)) if count == self.selected.len() => {
                _ = write!(text, " The reason: {reason}.")
            }
            Some((count, reason)) => _ = write!(text, " The reason for {count} of them: {reason}."),
            None => {}
        }
        match self.failed().count() {
            0 if !self.passed => text += " The runner failed.",
            0 => {}
            count => _ = write!(text, " {count} failed."),
        }
        if self.stop != StopReason::Converged {
            _ = write!(text, " The run was stopped, as {}.", self.stop);
        }
        let is_left =
            |choice: &&Choice| if self.ran { choice.status.is_none() } else { !choice.selected };
        match self.due.iter().filter(is_left).count() {
            0 => {}
            1 => text += " 1 other test stays due.",
            count => _ = write!(text, " {count} other tests stay due."),
        }
        text
    }

    pub(crate) fn empty() -> Self {
        Self {
            selected: Vec::new(),
            due: Vec::new(),
            total: 0,
            seconds: None,
            total_seconds: None,
            changed: Vec::new(),
            ran: false,
            unwatched: false,
            passed: true,
            stop: StopReason::Converged,
        }
    }

    /// The outcome before any test has run.
    pub(crate) fn of_plan(
        plan: &Plan<'_>,
        chosen: &[usize],
        listing: &Listing,
        record: &Record,
        changed: Vec<String>,
    ) -> Self {
        let choice = |test: &str, reason: Reason, selected| Choice {
            test: test.into(),
            reason,
            selected,
            status: None,
        };
        let mut due = Vec::new();
        if listing.is_broken {
            let listed: HashSet<_> = listing.tests.iter().map(|test| &test.name).collect();
            let missing = record.tests.keys().filter(|name| !listed.contains(name));
            due.extend(missing.map(|name| choice(name, Reason::Broken, true)));
        }
        let total = plan.candidates.len() + due.len();
        let is_chosen: HashSet<_> = chosen.iter().copied().collect();
        let others = (0..plan.candidates.len()).filter(|at| !is_chosen.contains(at));
        for at in chosen.iter().copied().chain(others) {
            let candidate = &plan.candidates[at];
            if let Some(reason) = candidate.due.clone() {
                due.push(choice(&candidate.test.name, reason, is_chosen.contains(&at)));
            }
        }
        Self {
            selected: due
                .iter()
                .filter(|choice| choice.selected)
                .map(|choice| choice.test.clone())
                .collect(),
            due,
            total,
            seconds: plan.has_times.then(|| plan.seconds(chosen.iter().copied())),
            total_seconds: plan.has_times.then(|| plan.seconds(0..plan.candidates.len())),
            changed,
            passed: !listing.is_broken,
            ..Self::empty()
        }
    }

    pub(crate) fn add(&mut self, results: &Results) {
        let statuses: HashMap<_, _> =
            results.tests.iter().map(|test| (&test.name, test.status)).collect();
        for choice in &mut self.due {
            choice.status = statuses.get(&choice.test).copied();
        }
        self.ran = true;
        self.passed &=
            !results.has_failed && !statuses.values().any(|&status| status == Status::Failed);
    }

    fn commonest_reason(&self) -> Option<(usize, String)> {
        let chosen = self.due.iter().filter(|choice| choice.selected);
        let mut reasons: Vec<_> = chosen.map(|choice| choice.reason.to_string()).collect();
        reasons.sort_unstable();
        let longest = reasons.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
        Some((longest.len(), longest[0].clone()))
    }
}

fn as_sentence<S: Serializer>(reason: &Reason, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(reason)
}
