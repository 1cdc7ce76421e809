//! Tells a spreadsheet's row of totals from a test or a subject that has such a name.

use std::cell::Cell;

use super::{Column, Table, number};
use crate::ReadError;
use crate::error::excerpt;

/// What people and spreadsheets call a row that sums up the others.
const LABELS: [&str; 19] = [
    "all",
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
    "avg",
    "mean",
    "median",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "ergebnis",
    "somme",
    "totale",
    "totaal",
    "合計",
    "合计",
];
/// A saved sheet has its numbers as they were shown, rounded.
const TOLERANCE: f64 = 0.005;

#[derive(Default)]
pub(super) struct Totals {
    /// For each column, the numbers that the reader has taken from it.
    sums: Vec<Cell<Sum>>,
    /// Where a label may be, besides a row's first cell.
    key: Option<Column>,
    /// A bit for each of the labels that a row of data has had.
    in_data: u32,
    /// The latest row, if it is or may be a summary.
    latest: Option<Labelled>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    /// How many of the numbers were not zero.
    terms: u64,
    count: u64,
    line: u64,
}

struct Labelled {
    line: u64,
    column: usize,
    label: String,
    /// Whether no row may follow it.
    is_last: bool,
    /// Whether it is surely a summary.
    adds_up: bool,
}

impl Totals {
    pub fn new(width: usize, key: Option<Column>) -> Self {
        Self { sums: vec![Cell::default(); width], key, ..Self::default() }
    }

    /// Whether the row on this line has a label, and may be a summary.
    pub fn is_doubtful(&self, line: u64) -> bool {
        self.latest.as_ref().is_some_and(|row| row.line == line)
    }

    /// A cell that is read twice counts once.
    #[inline]
    pub fn add(&self, column: Column, line: u64, number: f64) {
        let Some(sum) = self.sums.get(column.0).filter(|sum| sum.get().line != line) else {
            return;
        };
        let Sum { value, terms, count, .. } = sum.get();
        let terms = terms + u64::from(number != 0.0);
        sum.set(Sum { value: value + number, terms, count: count + 1, line });
    }
}

impl Table {
    /// Whether the table, read to its end, had a last row of totals, which was skipped.
    pub fn has_total_row(&self) -> bool {
        self.totals.latest.as_ref().is_some_and(|row| row.adds_up)
    }

    /// Whether the current record, whose first filled cell is `first`, sums up the rows above.
    #[inline]
    pub(super) fn is_total(&mut self, first: usize, line: u64) -> Result<bool, ReadError> {
        let label_in = |column| Some((column, label(self.record.cell(&self.text, column))?));
        let key = self.totals.key.map(|key| key.0).filter(|&key| key != first);
        match label_in(first).or_else(|| label_in(key?)) {
            None if self.totals.latest.is_none() => Ok(false),
            found => self.judge(found, line),
        }
    }

    #[cold]
    fn judge(&mut self, found: Option<(usize, usize)>, line: u64) -> Result<bool, ReadError> {
        let above = self.totals.latest.take();
        if let Some(above) = above.as_ref().filter(|row| row.is_last) {
            let problem = "is the sum of the rows above, but more rows follow; delete it if it \
                           is a total, and else move it to the top";
            return Err(self.label_error(above, problem));
        }
        let own = found.and_then(|(column, label)| self.summary(column, 1 << label, line));
        // Of several summaries, the first has been taken for data by now.
        self.totals.latest = own.map(|own| above.unwrap_or(own));
        Ok(self.has_total_row())
    }

    /// The current record, which has a label in `column`, unless it is surely data.
    fn summary(&mut self, column: usize, bit: u32, line: u64) -> Option<Labelled> {
        let is_repeat = self.totals.in_data & bit != 0;
        self.totals.in_data |= bit;
        let (mut has_text, mut has_number, mut has_sum, mut has_other) =
            (false, false, false, false);
        for (at, (cell, sum)) in self.record.cells(&self.text).zip(&self.totals.sums).enumerate() {
            let readings = ['.', ','].map(|mark| number::read(cell, mark));
            let Sum { value, terms, count, .. } = sum.get();
            if readings == [None; 2] {
                has_text |= at != column && cell.contains(char::is_alphabetic);
                continue;
            }
            let is_near = |target: f64| {
                readings
                    .into_iter()
                    .flatten()
                    .any(|it| (it - target).abs() <= TOLERANCE * target.abs())
            };
            has_number = true;
            has_sum |= terms > 1 && is_near(value);
            has_other |= count > 0 && !is_near(value) && !is_near(value / count as f64);
        }
        let label = self.record.cell(&self.text, column);
        let is_sum = has_sum && !has_other;
        // A class `Sum` among many numbers may well match one.
        let is_total = has_sum && label.to_lowercase().contains("total");
        let is_doubtful = is_sum || is_total || is_heading(label) && has_number && !has_text;
        let adds_up = is_sum && !has_text && label.starts_with(|c: char| !c.is_lowercase());
        let is_last = is_sum && !has_text;
        let row = Labelled { line, column, label: label.to_owned(), is_last, adds_up };
        (!is_repeat && is_doubtful).then_some(row)
    }

    /// Fails if the latest row may be a summary, and was not skipped.
    pub(super) fn check_latest_row(&self) -> Result<(), ReadError> {
        let problem = "looks like a summary of the rows above; delete the row, or if it is data, \
                       move it above another";
        let doubtful = self.totals.latest.as_ref().filter(|row| !row.adds_up);
        doubtful.map_or(Ok(()), |row| Err(self.label_error(row, problem)))
    }

    fn label_error(&self, row: &Labelled, problem: &str) -> ReadError {
        self.cell_error(row.line, row.column, format!("{} {problem}", excerpt(&row.label)))
    }
}

/// Whether a row or a column of this name is likely to sum up the others.
pub(crate) fn is_summary(name: &str) -> bool {
    label(name).is_some() && is_heading(name)
}

/// Code is often called `sum` or `mean`, and people give a heading a capital.
fn is_heading(label: &str) -> bool {
    label.starts_with("total") || !label.starts_with(char::is_lowercase)
}

#[inline]
fn label(cell: &str) -> Option<usize> {
    let cell = cell.strip_suffix(':').unwrap_or(cell);
    // This settles most rows.
    if cell.len() > 16 || cell.bytes().last()?.is_ascii_digit() {
        return None;
    }
    LABELS.iter().position(|label| cell.eq_ignore_ascii_case(label))
}
