//! Coverage as a table with a row for each test and unit.

use super::{Coverage, CoverageBuilder};
use crate::error::excerpt;
use crate::table::{any_number, truth};
use crate::{Column, ReadError, Repetitions, Row, Table};

/// What a column may be called that says whether, or how often, the test ran the unit.
const HITS: [&str; 8] =
    ["hits", "hit", "count", "hit count", "covered", "covers", "executed", "executions"];
/// What a column with the cost of a test may be called.
pub const COST_COLUMNS: [&str; 4] = ["cost", "duration", "time", "seconds"];

pub(super) fn read(mut table: Table, [test, unit]: [Column; 2]) -> Result<Coverage, ReadError> {
    let hits = table.any_column(&HITS)?;
    let costs = COST_COLUMNS.iter().filter_map(|name| table.column(name).ok()?);
    let known: Vec<_> = [test, unit].into_iter().chain(hits).chain(costs).collect();
    let is_other =
        |&(column, name): &(Column, &str)| !known.contains(&column) && name != "Unnamed: 0";
    let others: Vec<_> = table.columns().filter(is_other).map(|(column, _)| column).collect();
    // A column that varies within a unit, such as `file`, may tell two units of one name apart.
    let mut identity = Repetitions::watching(&table, &others);
    let mut builder = CoverageBuilder::default();
    while let Some(row) = table.next_row()? {
        let name = row.get(unit);
        let has_run = hits.map_or(Ok(true), |hits| has_run(row, hits))?;
        if let Some(&column) =
            others.iter().find(|&&column| hits.is_none() && may_deny(row.get(column)))
        {
            let problem = format!(
                "{} may say that the unit is not covered; if so, call the column `hits`, and if \
                 not, delete it",
                excerpt(row.get(column))
            );
            return Err(row.error(column, problem));
        }
        identity.add(row, [name]);
        builder.add(row.text(test)?, (has_run && !name.is_empty()).then_some(name));
    }
    match identity.factors().next() {
        Some(factor) => Err(table.error(format!(
            "{factor}; make that part of the names of the units or tests, or delete the column"
        ))),
        None => Ok(builder.finish()),
    }
}

fn has_run(row: Row<'_>, hits: Column) -> Result<bool, ReadError> {
    match row.number_or_truth(hits)? {
        Some(count) if count < 0.0 => Err(row.error(hits, "a count cannot be negative")),
        count => Ok(count.is_some_and(|count| count > 0.0)),
    }
}

fn may_deny(cell: &str) -> bool {
    let cell = cell.trim_end_matches('%').to_lowercase();
    truth(&cell).or_else(|| any_number(&cell)) == Some(0.0)
        || ["n", "miss", "missed", "missing", "uncovered"].contains(&&*cell)
        || ["not ", "not_", "not-"].iter().any(|start| cell.starts_with(start))
}
