//! Rows of a table that share their version and benchmark, and differ in another column.

use std::path::Path;

use sbst_io::{Names, Table};

use super::History;
use super::file::COLUMNS;
use crate::harness::Sample;
use crate::harness::columns::check_repetitions;
use crate::{OtherColumns, Result};

/// The rows of one benchmark in one version.
struct Group {
    version: String,
    sample: Sample,
    rows: usize,
    /// The other cells of the first row.
    others: Vec<String>,
    has_other_cells: bool,
}

/// Gives the history the mean of such rows, or refuses them if they may measure different things.
///
/// It reads the file a second time, so that tables without repeated rows pay nothing for this.
pub(super) fn pool(history: &mut History, path: &Path, columns: &OtherColumns) -> Result<()> {
    let (mut table, [version, benchmark, value]) =
        Table::open(path, [COLUMNS[0], COLUMNS[1], COLUMNS[2]])?;
    let (unit, known) = (table.column("unit")?, super::file::known_columns(&table));
    let others: Vec<_> = table.columns().map(|(c, _)| c).filter(|c| !known.contains(c)).collect();
    let naming = columns.naming(&table, benchmark)?;
    let mut repetitions = columns.watch(&table, &known)?;

    let (mut keys, mut groups) = (Names::default(), Vec::<Group>::new());
    while let Some(row) = table.next_row()? {
        let (version, name) = (row.get(version), naming.name(row)?);
        repetitions.add(row, [version, &name]);
        let cells = others.iter().map(|&column| row.get(column));
        let unit = unit.map_or("", |unit| row.get(unit));
        let sample = Sample::new(&*name, unit, row.optional_number(value)?);
        if let Some(group) = groups.get_mut(keys.intern(&format!("{version}\0{name}"))) {
            group.sample.absorb(sample);
            group.rows += 1;
            group.has_other_cells |= !cells.eq(&group.others);
        } else {
            let (version, others) = (version.to_owned(), cells.map(str::to_owned).collect());
            groups.push(Group { version, sample, rows: 1, others, has_other_cells: false });
        }
    }
    check_repetitions(&table, &repetitions)?;
    for group in groups.into_iter().filter(|group| group.has_other_cells) {
        history.record(&group.version, &[group.sample.measurement()])?;
        history.repeated_rows = history.repeated_rows.saturating_sub(group.rows - 1);
    }
    Ok(())
}
