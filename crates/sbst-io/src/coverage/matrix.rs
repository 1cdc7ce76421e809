//! Coverage as a matrix: a row for each test, and a column of 0 and 1 for each unit.

use std::path::Path;

use super::{Coverage, CoverageBuilder};
use crate::table::is_summary;
use crate::{Column, Names, ReadError, Table};

/// What the column of names may be called.
pub(super) const NAMES: [&str; 4] = ["test", "benchmark", "test name", "name"];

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
    let (mut units, mut names) = (Vec::new(), Names::default());
    for (column, name) in table.columns().filter(|&(column, _)| column != test) {
        // The table has the error for a name that is there twice.
        let column = if names.intern(name) < units.len() { table.require(name)? } else { column };
        units.push((column, name.to_owned()));
    }
    let margin = units.pop_if(|(_, name)| is_summary(name));
    let mut builder = CoverageBuilder::default();
    while let Some(row) = table.next_row()? {
        let mut covered = Vec::new();
        for (column, unit) in &units {
            match row.number_or_truth(*column) {
                Ok(None | Some(0.0)) => {}
                Ok(Some(1.0)) => covered.push(unit),
                _ => return Err(row.error(*column, remedy)),
            }
        }
        if let Some((column, _)) = margin
            && row.number_or_truth(column)?.unwrap_or(0.0) != covered.len() as f64
        {
            return Err(row.error(column, "it is not the row's sum; delete or rename the column"));
        }
        builder.add(row.text(test)?, covered);
    }
    let coverage = builder.finish();
    let names = units.into_iter().map(|(_, name)| name);
    let unused = names.filter(|name| coverage.units().find(name).is_none()).collect();
    Ok((coverage, unused))
}
