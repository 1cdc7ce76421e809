//! Fault matrices: a row for each test, and a column for each fault.

use std::path::Path;

use sbst_io::{Coverage, CoverageBuilder, Names, ReadError, Table};

use super::records::read_truth;

/// Which faults each test finds, and the faults that none does.
pub fn read(path: &Path) -> Result<(Coverage, Vec<String>), ReadError> {
    let (mut table, [test]) = Table::open(path, ["test"])?;
    let (mut faults, mut names) = (Vec::new(), Names::default());
    for (column, name) in table.columns().filter(|&(column, _)| column != test) {
        // The table has the error for a name that is there twice.
        let column = if names.intern(name) < faults.len() { table.require(name)? } else { column };
        faults.push((column, name.to_owned()));
    }
    let mut builder = CoverageBuilder::default();
    while let Some(row) = table.next_row()? {
        let mut found = Vec::new();
        for (column, fault) in &faults {
            let is_found = match read_truth(row.get(*column)) {
                Some(is_found) => is_found,
                None => match row.optional_number(*column)? {
                    None | Some(0.0) => false,
                    Some(1.0) => true,
                    Some(_) => return Err(row.error(*column, "give 1 if the test fails, else 0")),
                },
            };
            found.extend(is_found.then_some(fault));
        }
        builder.add(row.text(test)?, found);
    }
    let found = builder.finish();
    let names = faults.into_iter().map(|(_, name)| name);
    let unfound = names.filter(|name| found.units().find(name).is_none()).collect();
    Ok((found, unfound))
}
