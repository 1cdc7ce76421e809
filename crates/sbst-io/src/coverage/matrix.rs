//! Coverage as a matrix: a row for each test, and a column of 0 and 1 for each unit.

use std::path::Path;

use super::form::is_truth;
use super::{Coverage, CoverageBuilder};
use crate::error::excerpt;
use crate::{Column, Names, ReadError, Table};

/// What the column of names may be called.
pub(super) const NAMES: [&str; 6] =
    ["test", "benchmark", "test name", "test case", "test id", "name"];

impl Coverage {
    /// Reads a table with a column `test`, and a column of 0 and 1 for each unit, such as a fault.
    /// Also gives the units that no test has.
    pub fn read_matrix(path: impl AsRef<Path>) -> Result<(Self, Vec<String>), ReadError> {
        let (table, test) = Table::open_by_any(path, NAMES[0], &NAMES[1..])?;
        read(table, test, "give 1 or 0 in each cell of a matrix")
    }
}

/// `remedy` is for a cell that no matrix has.
pub(super) fn read(
    mut table: Table,
    test: Column,
    remedy: &str,
) -> Result<(Coverage, Vec<String>), ReadError> {
    let (mut columns, mut units, mut unnamed) = (Vec::new(), Names::default(), Vec::new());
    for (column, name) in table.all_columns().filter(|&(column, _)| column != test) {
        if column == Column(0) && matches!(name, "" | "Unnamed: 0") {
            // pandas numbers the rows there.
        } else if name.is_empty() {
            unnamed.push(column);
        } else if units.intern(name) < columns.len() {
            // The table has the error for a name that is there twice.
            table.require(name)?;
            return Err(table.error(format!("two columns are named `{name}`; rename one")));
        } else {
            columns.push(column);
        }
    }
    if table.has_total_column(&columns)? {
        columns.pop();
    }
    let mut builder = CoverageBuilder::default();
    while let Some(row) = table.next_row()? {
        let mut covered = Vec::new();
        for (&column, unit) in columns.iter().zip(units.iter()) {
            match row.number_or_truth(column) {
                Ok(None | Some(0.0)) => {}
                Ok(Some(1.0)) => covered.push(unit),
                _ => {
                    let cell = excerpt(row.get(column));
                    return Err(row.error(column, format!("{cell} is neither 0 nor 1; {remedy}")));
                }
            }
        }
        if let Some(&column) = unnamed.iter().find(|&&column| is_truth(row.get(column))) {
            return Err(row.error(column, "give the column a name, or delete it"));
        }
        builder.add(row.text(test)?, covered);
    }
    let coverage = builder.finish();
    let unused =
        units.iter().take(columns.len()).filter(|name| coverage.units().find(name).is_none());
    let unused = unused.map(str::to_owned).collect();
    Ok((coverage, unused))
}
