use super::{Column, FORMULA, NO_RESULT, Table, is_total, number};
use crate::ReadError;
use crate::atomic::has_extension;
use crate::error::excerpt;

/// What a spreadsheet shows for a formula that has failed.
const FAILURES: [&str; 6] = [NO_RESULT, "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!"];

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) table: &'a Table,
}

impl<'a> Row<'a> {
    /// The line of the file on which the row starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.table.records.line()
    }

    /// The cell's text, which may be empty.
    #[inline]
    pub fn get(&self, column: Column) -> &'a str {
        self.table.records.cell(column.0)
    }

    /// The cell's text. An empty cell is an error, and so is a formula without a result.
    #[inline]
    pub fn text(&self, column: Column) -> Result<&'a str, ReadError> {
        match self.get(column) {
            text if text.is_empty() || text.starts_with('#') => self.unusual(column, text),
            text => Ok(text),
        }
    }

    #[cold]
    fn unusual(&self, column: Column, text: &'a str) -> Result<&'a str, ReadError> {
        let problem = match text {
            "" if has_extension(&self.table.path, &["xlsx", "xlsm"]) => {
                "the cell is empty, or merged with another; give each row its own"
            }
            "" => "the cell is empty",
            _ if FAILURES.contains(&text) => FORMULA,
            _ => return Ok(text),
        };
        Err(self.error(column, problem))
    }

    /// The cell's finite number, with a decimal point or a decimal comma.
    #[inline]
    pub fn number(&self, column: Column) -> Result<f64, ReadError> {
        match self.optional_number(column)? {
            Some(number) => Ok(number),
            None => {
                let problem = format!("{} is not a number", excerpt(self.text(column)?));
                Err(self.error(column, problem))
            }
        }
    }

    /// As [`Row::number`], but an empty cell, `NaN`, `NA`, `n/a`, `null`, `None`, `-` or `?` is `None`.
    #[inline]
    pub fn optional_number(&self, column: Column) -> Result<Option<f64>, ReadError> {
        let cell = self.get(column);
        if cell.is_empty() {
            return Ok(None);
        }
        match self.table.decimal_mark.parse(cell, self, column) {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            Ok(number) if number.is_nan() => Ok(None),
            Ok(_) => Err(self.error(column, format!("{} is not finite", excerpt(cell)))),
            Err(_) if cell == NO_RESULT => Err(self.error(column, FORMULA)),
            Err(problem) => Err(self.error(column, problem)),
        }
    }

    /// As [`Row::optional_number`], but `true` or `yes` is 1, and `false` or `no` is 0, in any case.
    #[inline]
    pub fn number_or_truth(&self, column: Column) -> Result<Option<f64>, ReadError> {
        match number::truth(self.get(column)) {
            Some(number) => Ok(Some(number)),
            None => self.optional_number(column),
        }
    }

    /// An error of your own about a cell, with its file, line and column.
    #[cold]
    pub fn error(&self, column: Column, problem: impl Into<String>) -> ReadError {
        let hint = if self.table.records.cells().any(is_total) {
            "; if the row is a summary, delete it"
        } else if self.may_hold_units() {
            "; if the row has the units or more of the header, delete it"
        } else {
            ""
        };
        self.table.cell_error(self.line(), column.0, problem.into() + hint)
    }

    /// Whether it comes right below the header without a number, and starts empty or has brackets.
    fn may_hold_units(&self) -> bool {
        let Table { header, records, .. } = self.table;
        let has_digits = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        let is_like_units =
            records.cell(0).is_empty() || records.cells().any(|cell| cell.starts_with(['[', '(']));
        is_like_units && self.line() == header.line + 1 && !records.cells().any(has_digits)
    }
}
