//! The page about a measurement.

use std::path::Path;

use sbst_report::{Report, Table};

use crate::{Group, Metrics, Row};

/// The columns for a person, as far as they were measured. The first ranks the classes.
const HEADLINES: [&str; 9] =
    ["branches", "wmc", "loc", "cbo", "rfc", "avg_cc", "volume", "NPM", "avg_diameter"];
/// How many classes the page lists.
const LISTED: usize = 50;

impl Metrics {
    /// One sentence without its full stop, which also tells where the table was written.
    pub fn summary(&self, written_to: Option<&Path>) -> String {
        let noun = if self.rows.len() == 1 { "class" } else { "classes" };
        let mut text = format!("{} metrics of {} {noun}", self.columns.len(), self.rows.len());
        text.extend(written_to.map(|path| format!(", written to {}", path.display())));
        if let marked @ 1.. = self.rows.iter().filter(|row| row.has_syntax_error).count() {
            text += &format!("; {marked} marked for a syntax error");
        }
        text
    }

    /// The main columns of the `count` classes that are highest in the first of them.
    pub fn leaders(&self, count: usize) -> Table {
        let mut shown: Vec<_> = HEADLINES.iter().filter_map(|name| self.column(name)).collect();
        if shown.is_empty() {
            shown.extend(0..self.columns.len().min(4));
        }
        let mut rows: Vec<_> = self.rows.iter().collect();
        let rank = |row: &Row| row.values[shown[0]].unwrap_or_default();
        rows.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let has_fractions = |&column: &usize| {
            rows.iter().filter_map(|row| row.values[column]).any(|value| value.fract() != 0.0)
        };
        let fractional: Vec<_> = shown.iter().copied().filter(has_fractions).collect();
        let rows = rows.iter().take(count).map(|row| {
            let cells = shown.iter().map(|&column| match row.values[column] {
                Some(value) if fractional.contains(&column) => format!("{value:.1}"),
                Some(value) => value.to_string(),
                None => String::new(),
            });
            [row.class.clone()].into_iter().chain(cells)
        });
        let header = shown.iter().map(|&column| self.columns[column].as_str());
        Table::new(["class"].into_iter().chain(header), rows)
    }

    /// A page with the leading classes, the definitions of their columns, and the diagnostics.
    pub fn report(&self) -> Report {
        let (mut page, leaders) = (Report::new("Java metrics"), self.leaders(LISTED));
        let header = leaders.header().to_vec();
        page.text(self.summary(None));
        page.heading(format!("The classes that lead in {}", header[1])).table(leaders);
        let all = Group::ALL.iter().flat_map(|group| group.metrics());
        let shown = all.filter(|metric| header.iter().any(|name| name == metric.name));
        let rows = shown.map(|metric| [metric.name.into(), metric.definition.replace('`', "")]);
        page.heading("Definitions").table(Table::new(["metric", "definition"], rows));
        if !self.diagnostics.is_empty() {
            page.heading("Diagnostics");
            self.diagnostics.iter().for_each(|note| _ = page.text(note));
        }
        page
    }
}
