//! What `sbst java minimize` prints.

use std::path::PathBuf;

use java_minimizer::{Accuracy, Outcome, Step, Summary, TestResult};
use sbst_report::{Report, Table};
use serde::Serialize;

use super::repairs::{REPAIR_HEADER, add_repairs, repair_row};
use crate::output::table;

/// How many repairs and diagnostics the text lists.
const SHOWN: usize = 15;
const CHAIN_HEADER: [&str; 3] = ["declaration", "need", "because"];

#[derive(Serialize)]
pub struct Document {
    #[serde(flatten)]
    pub outcome: Option<Outcome>,
    pub tests: Vec<TestResult>,
    pub attempts: u32,
    pub out: PathBuf,
    #[serde(flatten)]
    pub summary: Summary,
    pub accuracy: Option<Accuracy>,
    pub why: Vec<Why>,
}

#[derive(Serialize)]
pub struct Why {
    pub name: String,
    pub chain: Vec<Step>,
}

impl Document {
    pub fn to_text(&self) -> String {
        let more = |count: usize| {
            (count > SHOWN).then(|| format!("… and {} more; --json lists all", count - SHOWN))
        };
        let (repairs, diagnostics) = (&self.summary.repairs, &self.summary.diagnostics);
        let mut lines = vec![self.size()];
        if !repairs.is_empty() {
            lines.extend([
                String::new(),
                table(REPAIR_HEADER, repairs.iter().map(repair_row).take(SHOWN)),
            ]);
            lines.extend(more(repairs.len()));
        }
        lines.extend(diagnostics.iter().take(SHOWN).map(|it| format!("warning: {it}")));
        lines.extend(more(diagnostics.len()));
        for why in &self.why {
            lines.extend([String::new(), why.title()]);
            lines.extend((!why.chain.is_empty()).then(|| table(CHAIN_HEADER, why.rows())));
        }
        lines.extend((!self.tests.is_empty()).then(String::new));
        lines.extend(self.verdicts());
        lines.join("\n")
    }

    pub fn to_html(&self) -> String {
        let mut report = Report::new("Minimized Java sources");
        for line in [self.size()].into_iter().chain(self.verdicts()) {
            report.text(line);
        }
        add_repairs(&mut report, "Repairs".into(), &self.summary.repairs);
        for why in &self.why {
            report.heading(why.title()).table(Table::new(CHAIN_HEADER, why.rows()));
        }
        for diagnostic in &self.summary.diagnostics {
            report.text(format!("Warning: {diagnostic}"));
        }
        report.to_html()
    }

    fn size(&self) -> String {
        let counts = self.summary.counts;
        let mut text = format!(
            "Wrote {} of {} files to {}: {} classes, {} methods, and {} more as stubs.",
            counts.files_kept,
            counts.files,
            self.out.display(),
            counts.classes_kept,
            counts.methods_kept,
            counts.methods_stubbed,
        );
        if let Some(Accuracy { covered, precision, recall, .. }) = self.accuracy {
            text += &format!(
                "\nAgainst the {covered} methods that ran: precision {precision:.2}, recall {recall:.2}."
            );
        }
        text
    }

    fn verdicts(&self) -> impl Iterator<Item = String> {
        self.tests.iter().map(|TestResult { test, outcome, java_options }| {
            let remark = if java_options.is_empty() { "" } else { " (on a JVM set up like JDK 8)" };
            format!("{test}{remark}: {outcome}")
        })
    }
}

impl Why {
    fn title(&self) -> String {
        if self.chain.is_empty() {
            format!("{} was removed.", self.name)
        } else {
            format!("Why {} stays:", self.name)
        }
    }

    fn rows(&self) -> impl Iterator<Item = [String; 3]> {
        self.chain
            .iter()
            .map(|step| [step.declaration.clone(), step.need.clone(), step.reason.to_string()])
    }
}
