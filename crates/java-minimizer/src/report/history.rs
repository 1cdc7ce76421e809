//! What is told about revisions. Advice names the options of the command, which are the fields of
//! [`Setup`](crate::Setup) and [`Search`](crate::Search).

use std::collections::BTreeSet;
use std::fmt;

use sbst_report::{Report, Table};

use super::add_repairs;
use crate::{Batch, Bisection, Cause, Change, Commit, Conclusion, Probe, Repair, StopReason};

/// How much of a commit's id is shown.
const ID_LENGTH: usize = 10;
/// How many characters of an outcome a page shows.
const PAGE_WIDTH: usize = 1000;
const FLAKY: &str = "The test does not end the same way each time, so the search shows nothing. It \
                     had come to";
const BOTH_PASS: &str = "The test passes at both ends, so there is nothing to find.";
const BOTH_FAIL: &str = "The old end already fails, and so does the new one. For a regression, \
                         choose an earlier old end; for a fix, a later new one.";
const OTHER_END: &str = "If the test uses code that the project did not have then, choose an end that \
                         has it. If a class of a library is missing, add its jar to the class path.";
const OTHER_FAILURES: &str =
    "It fails in another way than at the failing end, perhaps for another bug, at";

/// One thing that a bisection has found out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What it is.
    pub sentence: String,
    /// A line for each commit that it is about.
    pub commits: Vec<String>,
}

impl Bisection {
    /// The conclusion, and then any advice and warning.
    pub fn findings(&self) -> Vec<Finding> {
        let probes = |ids: &[String]| Vec::from_iter(ids.iter().filter_map(|id| self.probe(id)));
        let ends = probes(&[self.search.old.clone(), self.search.new.clone()]);
        let candidates = probes(&self.candidates);
        let titles = candidates.iter().flat_map(|probe| &probe.commit).map(title).collect();
        let at_ends =
            ends.iter().map(|end| format!("{} {}", short(end.id()), end.outcome)).collect();
        let verb = if self.change == Some(Change::Fix) { "passes" } else { "fails" };
        let (count, mut advice) = (self.candidates.len(), None);
        let (sentence, commits) = match self.conclusion {
            Conclusion::Found => (format!("The test first {verb} at"), titles),
            Conclusion::Hidden => {
                advice = Probe::jar_advice(candidates);
                let hidden = format!("Undecided revisions hide where the test first {verb}.");
                (format!("{hidden} It is one of these {count}:"), titles)
            }
            Conclusion::Flaky => (FLAKY.into(), titles),
            Conclusion::BothPass => (BOTH_PASS.into(), Vec::new()),
            Conclusion::BothFail => (BOTH_FAIL.into(), at_ends),
            Conclusion::UndecidedEnd => {
                let is_old = ends.first().is_some_and(|old| old.outcome.is_undecided());
                let end = if is_old { "old" } else { "new" };
                advice = Probe::jar_advice(ends).or(Some(OTHER_END.into()));
                (
                    format!("The search cannot start, as the test is undecided at the {end} end."),
                    at_ends,
                )
            }
            Conclusion::Stopped => {
                let left = if count > 0 { &format!(" with {count} commits left") } else { "" };
                (format!("Stopped{left}. The same command resumes."), Vec::new())
            }
        };
        let mut findings = vec![Finding { sentence, commits }];
        findings.extend(advice.map(|sentence| Finding { sentence, commits: Vec::new() }));
        if !self.other_failures.is_empty() {
            let commits = probes(&self.other_failures).into_iter().map(Probe::to_string).collect();
            findings.push(Finding { sentence: OTHER_FAILURES.into(), commits });
        }
        findings
    }

    /// A row for each revision that was tried, with at most `width` characters of its outcome.
    pub fn table(&self, width: usize) -> Table {
        let rows = self.tried.iter().map(|probe| {
            let date = probe.commit.as_ref().map(|commit| commit.date.clone()).unwrap_or_default();
            let (seconds, repairs) = (format!("{:.1}", probe.seconds), by_cause(&probe.repairs));
            [short(probe.id()).into(), date, seconds, repairs, clipped(&probe.outcome, width)]
        });
        Table::new(["commit", "date", "seconds", "repairs", "outcome"], rows)
    }

    /// A page with the findings, the revisions and their repairs.
    pub fn report(&self) -> Report {
        let (mut page, search) = (Report::new("Bisection"), &self.search);
        let ends = [("Old", &search.old), ("New", &search.new), ("Test from", &search.test_from)];
        page.text(&search.test).facts(ends.map(|(name, id)| (name, short(id))));
        for Finding { sentence, commits } in self.findings() {
            [sentence].iter().chain(&commits).for_each(|text| _ = page.text(text));
        }
        page.heading("Revisions tried").table(self.table(PAGE_WIDTH));
        for probe in &self.tried {
            add_repairs(&mut page, &format!("Repairs at {}", short(probe.id())), &probe.repairs);
        }
        page
    }
}

impl Batch {
    /// How many rows have each outcome and each cause, and any advice.
    pub fn summary(&self) -> String {
        let rows = || self.snapshots.iter();
        let with_outcome = |word| rows().filter(|row| row.probe.outcome.word() == word).count();
        let outcomes =
            ["pass", "fail", "undecided"].map(|word| format!("{} {word}", with_outcome(word)));
        let with_cause = |cause| rows().filter(|row| row.count(cause) > 0).count();
        let causes = Cause::ALL.map(|cause| format!("{} {cause}", with_cause(cause))).join(", ");
        let mut text =
            format!("{}. Rows with errors of each cause: {causes}.", outcomes.join(", "));
        if self.stop != StopReason::Converged {
            text += " Stopped; the same command resumes.";
        }
        match Probe::jar_advice(rows().map(|row| &row.probe)) {
            Some(advice) => format!("{text}\n{advice}"),
            None => text,
        }
    }

    /// A row for each snapshot, with at most `width` characters of its outcome.
    pub fn table(&self, width: usize) -> Table {
        let header = ["snapshot", "test", "language", "library", "encoding", "tools", "outcome"];
        let rows = self.snapshots.iter().map(|row| {
            let names = [&row.name, row.test.rsplit('.').next().unwrap_or_default()];
            let counts = Cause::ALL.map(|cause| row.count(cause).to_string());
            [&names.map(String::from)[..], &counts, &[clipped(&row.probe.outcome, width)]].concat()
        });
        Table::new(header, rows)
    }

    /// A page with the summary, the snapshots and their errors.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Repaired snapshots");
        page.text(self.summary()).table(self.table(PAGE_WIDTH));
        for row in &self.snapshots {
            add_repairs(&mut page, &format!("Errors in {}", row.name), &row.errors);
        }
        page
    }
}

impl Probe {
    /// What to do about the packages that some revisions lack, if they lack any.
    pub fn jar_advice<'a>(probes: impl IntoIterator<Item = &'a Self>) -> Option<String> {
        let packages = probes.into_iter().flat_map(|probe| &probe.missing_packages);
        let packages = Vec::from_iter(packages.map(String::as_str).collect::<BTreeSet<_>>());
        (!packages.is_empty()).then(|| {
            format!(
                "No jar on the class path has {}. Add the missing jars to --classpath, or to \
                 --own-classpath if they are committed. In a checkout of that revision, \
                 `mvn dependency:build-classpath` lists them.",
                packages.join(", ")
            )
        })
    }
}

/// The start of its commit's id, and of its outcome.
impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", short(self.id()), clipped(&self.outcome, 160)).trim())
    }
}

fn title(Commit { id, date, subject, .. }: &Commit) -> String {
    format!("{} {date} {}", short(id), clipped(subject, 100))
}

/// Such as "2 library, 1 encoding".
fn by_cause(repairs: &[Repair]) -> String {
    let parts = Cause::ALL.into_iter().filter_map(|cause| {
        let count = repairs.iter().filter(|repair| repair.cause == cause).count();
        (count > 0).then(|| format!("{count} {cause}"))
    });
    parts.collect::<Vec<_>>().join(", ")
}

fn short(id: &str) -> &str {
    id.get(..ID_LENGTH).unwrap_or(id)
}

fn clipped(text: &dyn fmt::Display, length: usize) -> String {
    let text = text.to_string();
    text.char_indices().nth(length).map_or(text.clone(), |(at, _)| format!("{}…", &text[..at]))
}
