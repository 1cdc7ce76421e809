use std::fmt::{Display, Write};
use std::path::Path;

use crate::{WriteError, write_atomically};

/// A table to be written as CSV.
///
/// A spreadsheet would run text that starts with `=`, `+`, `-` or `@` as a formula, so such text
/// gets an apostrophe in front, which a `Table` takes off again. Numbers are left alone.
///
/// ```
/// let mut table = sbst_io::Csv::new(["class", "score"]);
/// table.row(["=1+1", "-2.5"]).row(["a,b", ""]);
/// assert_eq!(table.text(), "class,score\n'=1+1,-2.5\n\"a,b\",\n");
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
            self.text.extend((at > 0).then_some(','));
            push_guarded(&mut self.text, &self.cell);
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

    /// One cell as [`Csv::row`] would write it, for text that many rows repeat.
    pub fn cell(text: &str) -> String {
        let mut cell = String::new();
        push_guarded(&mut cell, text);
        cell
    }
}

fn push_guarded(text: &mut String, cell: &str) {
    if is_formula(cell) { push_cell(text, &format!("'{cell}")) } else { push_cell(text, cell) }
}

/// A cell that was read back, without the apostrophe that guarded it.
#[cfg(feature = "read")]
#[inline]
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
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
