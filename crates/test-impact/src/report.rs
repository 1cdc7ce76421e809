//! A run as a table and a page.

use sbst_report::{Report, Table};

use crate::{Outcome, Status};

/// A browser struggles with longer tables.
const MOST_ROWS: usize = 5_000;

impl Outcome {
    /// A page about this call.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Affected tests");
        page.text(self.summary());
        if !self.changed.is_empty() {
            let rows = self.changed.iter().take(MOST_ROWS).map(|path| [path.clone()]);
            page.heading("What changed").table(Table::new(["file"], rows));
        }
        if !self.due.is_empty() {
            page.heading("The due tests, in order").table(self.table(MOST_ROWS));
        }
        if self.due.len() > MOST_ROWS {
            page.text(format!("These are the first {MOST_ROWS} of {}.", self.due.len()));
        }
        page
    }

    /// The first `rows` due tests, each with why it was due.
    pub fn table(&self, rows: usize) -> Table {
        let rows = self.due.iter().take(rows).map(|choice| {
            let state = match choice.status {
                Some(Status::Passed) => "passed",
                Some(Status::Failed) => "failed",
                Some(Status::Skipped) => "skipped",
                None if choice.selected && !self.ran => "selected",
                None => "still due",
            };
            [choice.test.clone(), state.into(), choice.reason.to_string()]
        });
        Table::new(["test", "state", "why"], rows)
    }
}
