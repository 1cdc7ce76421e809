use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::path::Path;

use csv::{QuoteStyle, ReaderBuilder, WriterBuilder};

use crate::atomic::has_extension;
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
        self.push_row(cells, ',');
        self
    }

    fn push_row(&mut self, cells: impl IntoIterator<Item = impl Display>, separator: char) {
        let start = self.text.len();
        for (column, cell) in cells.into_iter().enumerate() {
            if column > 0 {
                self.text.push(separator);
            }
            self.push_cell(&cell);
        }
        // Readers skip an empty line.
        self.text += if self.text.len() == start { "\"\"\n" } else { "\n" };
    }

    fn push_cell(&mut self, cell: &dyn Display) {
        self.cell.clear();
        // Writing to a string cannot fail.
        let _ = write!(self.cell, "{cell}");
        if is_formula(&self.cell) {
            self.cell.insert(0, '\'');
        }
        self.text += &quoted(&self.cell);
    }

    /// The table so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Writes the table with [`write_atomically`]. Under a name that ends in `.tsv`, it has tabs in
    /// place of commas.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        let path = path.as_ref();
        let unpacked = if has_extension(path, &["gz"]) { &path.with_extension("") } else { path };
        if !has_extension(unpacked, &["tsv"]) {
            return write_atomically(path, self.text.as_bytes());
        }
        let mut builder = ReaderBuilder::new();
        let reader = builder.has_headers(false).flexible(true).from_reader(self.text.as_bytes());
        let mut tabbed = Self::default();
        for row in reader.into_records().flatten() {
            tabbed.push_row(row.iter().map(unguarded), '\t');
        }
        write_atomically(path, tabbed.text.as_bytes())
    }

    /// One cell as [`Csv::row`] would write it, for text that many rows repeat.
    pub fn cell(text: &str) -> String {
        let mut table = Self::default();
        table.push_cell(&text);
        table.text
    }
}

/// The cell, in quotes if it needs them between any of the separators. A spreadsheet may split at
/// each that is not in quotes, whichever the file has.
pub(crate) fn quoted(cell: &str) -> Cow<'_, str> {
    if !cell.contains([',', ';', '\t', '"', '\n', '\r']) {
        return cell.into();
    }
    let mut builder = WriterBuilder::new();
    let mut writer =
        builder.quote_style(QuoteStyle::Always).buffer_capacity(256).from_writer(vec![]);
    // Writing text to memory cannot fail.
    let _ = writer.write_record([cell]);
    let mut line = String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default();
    line.pop();
    line.into()
}

/// A cell that was read back, without the apostrophe that guarded it.
#[inline]
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| c == '\'' || c.is_whitespace())
        .starts_with(['=', '+', '-', '@'])
        && cell.trim().parse::<f64>().is_err()
}
