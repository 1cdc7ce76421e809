//! Tables of features, whose columns are not known beforehand.

use std::path::Path;

use crate::table::{HEAD_BYTES, Header, any_number};
use crate::text::read_up_to;
use crate::{Column, ReadError, Row, Table};

impl Table {
    /// Opens a table by the first of several names that its column of names may have, or else by a
    /// first column without a name, as pandas and R write their index. The error is that of the first.
    pub fn open_by_any(
        path: impl AsRef<Path>,
        first: &str,
        others: &[&str],
    ) -> Result<(Self, Column), ReadError> {
        Self::from_text_by_any(read_up_to(path.as_ref(), Self::MAX_BYTES)?, path, first, others)
    }

    /// As [`Table::open_by_any`], from text. Errors call it `path`.
    pub fn from_text_by_any(
        text: String,
        path: impl AsRef<Path>,
        first: &str,
        others: &[&str],
    ) -> Result<(Self, Column), ReadError> {
        let (path, rows) = (path.as_ref(), Header::candidates(&text, HEAD_BYTES));
        let is_there = |name: &&str| rows.iter().any(|row| row.position(name).is_some());
        let name = [first].into_iter().chain(others.iter().copied()).find(is_there);
        if name.is_none() && has_index_of_names(&rows) {
            return Ok((Self::new(text, path, &rows, &[])?, Column(0)));
        }
        let name = name.unwrap_or(first);
        let table = Self::new(text, path, &rows, &[name])?;
        table.require(name).map(|column| (table, column))
    }

    /// The column of the first of these names that the table has. Fails as [`Table::column`] does.
    pub fn any_column(&self, names: &[&str]) -> Result<Option<Column>, ReadError> {
        names.iter().find_map(|name| self.column(name).transpose()).transpose()
    }
}

/// Whether the first column has no name, and its first row is text. Row numbers name nothing.
pub(crate) fn has_index_of_names(rows: &[Header]) -> bool {
    let first = Header::best(rows, &[]).filter(|header| header.has_index());
    let name = first.and_then(|header| header.below(rows)).map(|row| &row.names[0]);
    name.is_some_and(|name| !name.is_empty() && any_number(name).is_none())
}

/// Collects a column that may turn out to hold numbers or text.
#[derive(Debug)]
pub struct Numbers {
    column: Column,
    has_truths: bool,
    values: Vec<f64>,
    /// How many more of its cells are numbers than text.
    lead: isize,
    first_error: Option<ReadError>,
}

impl Numbers {
    /// Nothing of `column` yet. With `has_truths`, words count as in [`Row::number_or_truth`].
    pub fn new(column: Column, has_truths: bool) -> Self {
        Self { column, has_truths, values: Vec::new(), lead: 0, first_error: None }
    }

    /// Takes its cell of `row`.
    pub fn add(&mut self, row: Row<'_>) {
        let read = if self.has_truths { Row::number_or_truth } else { Row::optional_number };
        match read(&row, self.column) {
            Ok(value) => {
                self.lead += isize::from(value.is_some());
                self.values.push(value.unwrap_or(f64::NAN));
            }
            Err(error) => {
                self.lead -= 1;
                self.first_error.get_or_insert(error);
            }
        }
    }

    /// Whether more of its cells are numbers than text.
    pub fn is_numeric(&self) -> bool {
        self.lead > 0
    }

    /// The numbers, with NaN for a missing one, or the error of the first cell with text.
    pub fn finish(self) -> Result<Vec<f64>, ReadError> {
        self.first_error.map_or(Ok(self.values), Err)
    }
}
