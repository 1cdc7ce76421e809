//! Tables of features, whose columns are not known beforehand.

use std::path::Path;

use crate::{Column, ReadError, Row, Table};

impl Table {
    /// Opens a table by the first of several names that its column of names may have, or else by a
    /// first column without a name, as pandas and R write their index. The error is that of the first.
    pub fn open_by_any(
        path: impl AsRef<Path>,
        first: &str,
        others: &[&str],
    ) -> Result<(Self, Column), ReadError> {
        let open = |name| Self::open(&path, [name]).map(|(table, [column])| (table, column));
        let by_index = || {
            let open = || Self::open(&path, []).ok().map(|(table, [])| table);
            let index = open()?.index_of_names()?;
            Some((open()?, index))
        };
        open(first).or_else(|error| {
            others.iter().find_map(|name| open(name).ok()).or_else(by_index).ok_or(error)
        })
    }

    /// The first column, if it has no name and its first row is text. Row numbers name nothing.
    pub(crate) fn index_of_names(mut self) -> Option<Column> {
        let index = self.unnamed_first_column()?;
        self.next_row().ok()??.optional_number(index).is_err().then_some(index)
    }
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
