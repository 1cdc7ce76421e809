//! Pages, tables and sentences for people.

#[cfg(feature = "history")]
mod history;

use std::fmt;
use std::path::PathBuf;

use sbst_report::{Report, Table};
use serde::Serialize;

#[cfg(feature = "history")]
pub use self::history::Finding;
use crate::{
    Accuracy, Counts, Minimized, Repair, Step, Summary, TestOutcome, TestResult, Verified,
};

/// All that is told about one minimization. As text, it is a sentence about the size of the result.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// That of all tests, if they were run.
    #[serde(flatten)]
    pub outcome: Option<TestOutcome>,
    /// That of each.
    pub tests: Vec<TestResult>,
    /// How many versions it took.
    pub attempts: u32,
    /// Where the result was written, if the caller says so.
    pub out: Option<PathBuf>,
    /// The counts, repairs and diagnostics.
    #[serde(flatten)]
    pub summary: Summary,
    /// From [`Minimized::accuracy`], if the caller sets it.
    pub accuracy: Option<Accuracy>,
    /// Those that the caller adds.
    pub why: Vec<Chain>,
}

/// Why a declaration stays. As text, it is the title of its table.
#[derive(Debug, Clone, Serialize)]
pub struct Chain {
    /// The name that was asked about.
    pub name: String,
    /// What [`Minimized::why`] gives for it.
    pub chain: Vec<Step>,
}

impl Minimized<'_> {
    /// What there is to tell, as [`Overview::report`] does on a page.
    pub fn overview(&self) -> Overview {
        let (outcome, tests, out, accuracy, why) = Default::default();
        Overview { outcome, tests, attempts: 1, out, accuracy, why, summary: self.summary() }
    }
}

impl Verified<'_> {
    /// As [`Minimized::overview`], with the outcomes.
    pub fn overview(&self) -> Overview {
        let (outcome, tests) = (self.tests.first().map(|_| self.outcome()), self.tests.clone());
        Overview { outcome, tests, attempts: self.attempts, ..self.minimized.overview() }
    }
}

impl Overview {
    /// A page with the size, the outcomes, the repairs, the chains and the diagnostics.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Minimized Java sources");
        page.text(self);
        self.tests.iter().for_each(|test| _ = page.text(test));
        add_repairs(&mut page, "Repairs", &self.summary.repairs);
        for why in &self.why {
            page.heading(why).table(why.table());
        }
        for diagnostic in &self.summary.diagnostics {
            page.text(format!("Warning: {diagnostic}"));
        }
        page
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { files, files_kept, classes_kept, methods_kept, methods_stubbed } =
            self.summary.counts;
        match &self.out {
            Some(out) => write!(f, "Wrote {files_kept} of {files} files to {}", out.display())?,
            None => write!(f, "Kept {files_kept} of {files} files")?,
        }
        write!(f, ": {classes_kept} classes, {methods_kept} methods, ")?;
        write!(f, "and {methods_stubbed} more as stubs.")?;
        if let Some(Accuracy { covered, precision, recall, .. }) = self.accuracy {
            write!(f, "\nAgainst the {covered} methods that ran: ")?;
            write!(f, "precision {precision:.2}, recall {recall:.2}.")?;
        }
        Ok(())
    }
}

impl Chain {
    /// A row for each step.
    pub fn table(&self) -> Table {
        let row =
            |step: &Step| [step.declaration.clone(), step.need.clone(), step.reason.to_string()];
        Table::new(["declaration", "need", "because"], self.chain.iter().map(row))
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.chain[..] {
            [] => write!(f, "{} was removed.", self.name),
            _ => write!(f, "Why {} stays:", self.name),
        }
    }
}

impl Repair {
    /// A row for each repair.
    pub fn table(repairs: &[Self]) -> Table {
        let rows = repairs.iter().map(|Self { path, line, cause, change }| {
            let place = format!("{}:{line}", path.file_name().unwrap_or_default().display());
            [place, cause.to_string(), change.clone()]
        });
        Table::new(["place", "cause", "repair"], rows)
    }
}

fn add_repairs(page: &mut Report, heading: &str, repairs: &[Repair]) {
    if !repairs.is_empty() {
        page.heading(heading).table(Repair::table(repairs));
    }
}
