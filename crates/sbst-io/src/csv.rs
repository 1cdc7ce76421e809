use std::fmt::{Display, Write};
use std::path::Path;

use crate::{WriteError, write_atomically};

/// A table to be written as CSV.
///
/// A spreadsheet would run text that starts with `=`, `+`, `-` or `@` as a formula, so such text
/// gets an apostrophe in front. Numbers are left alone.
///
/// ```
/// let mut table = sbst_io::Csv::new(["class", "score"]);
/// table.row(["=1+1", "-2.5"]).row(["a,b", ""]);
/// assert_eq!(table.text(), "class,score\n'=1+1,-2.5\n\"a,b\",\n");
/// assert_eq!(sbst_io::Csv::unguarded("'=1+1"), "=1+1");
/// ```
#[derive(Debug, Clone, Default)]
pub struct Csv {
    text: String,
    cell: String,
}

impl Csv {
    /// A table with this header.
    pub fn new(header: impl IntoIterator<Item = impl Display>) -> Self {
        let mut table = Self::default();
        table.row(header);
        table
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) -> &mut Self {
        for (at, cell) in cells.into_iter().enumerate() {
            self.cell.clear();
            // Writing to a string cannot fail.
            let _ = write!(self.cell, "{cell}");
            if is_formula(&self.cell) {
                self.cell.insert(0, '\'');
            }
            self.text.extend((at > 0).then_some(','));
            push_cell(&mut self.text, &self.cell);
        }
        self.text.push('\n');
        self
    }

    /// The table so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Writes the table with [`write_atomically`].
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        write_atomically(path, self.text.as_bytes())
    }

    /// A cell that was read back, without the apostrophe that guarded it.
    pub fn unguarded(cell: &str) -> &str {
        cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
    }
}

/// Adds a cell, in quotes if it holds any separator.
pub(crate) fn push_cell(text: &mut String, cell: &str) {
    if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
        text.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    } else {
        text.push_str(cell);
    }
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| c == '\'' || c.is_whitespace())
        .starts_with(['=', '+', '-', '@'])
        && cell.trim().parse::<f64>().is_err()
}
