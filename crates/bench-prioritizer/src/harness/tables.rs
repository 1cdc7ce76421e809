//! Tells the CSV formats apart by their header, and reads `pa`'s and the plain one.

use std::collections::HashMap;
use std::path::Path;

use sbst_io::{Column, Names, ReadError, Table};

use super::columns::{OtherColumns, check_repetitions};
use super::{Fork, Reading, Sample, jmh};
use crate::Result;

/// Enough to hold any title and header.
const HEAD_BYTES: usize = 16 << 10;

const STATUSES: [&str; 4] = ["status", "outcome", "verdict", "result"];
/// How the words start with which such a column says that a row's value is no measurement.
const FAILURES: [&str; 7] = ["fail", "err", "crash", "panic", "time", "abort", "kill"];

const PA_COLUMNS: [&str; 6] = ["benchmark", "params", "mode", "unit", "value_count", "value"];

/// `None` if the text is no such table.
pub(super) fn parse(text: &str, path: &Path, others: &OtherColumns) -> Result<Option<Reading>> {
    Ok(if let Some((table, columns)) = open(text, path, jmh::COLUMNS)? {
        Some(jmh::from_table(table, columns)?)
    } else if let Some((table, columns)) = open(text, path, PA_COLUMNS)? {
        Some(pa(table, columns)?)
    } else if let Some((table, columns)) = open(text, path, ["benchmark", "value"])? {
        Some(plain(table, columns, others)?)
    } else {
        None
    })
}

fn open<const N: usize>(
    text: &str,
    path: &Path,
    columns: [&str; N],
) -> Result<Option<(Table, [Column; N])>, ReadError> {
    let table = |text: &str| Table::from_text(text.to_owned(), path, columns);
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    if table(head).is_ok() { table(text).map(Some) } else { Ok(None) }
}

/// Refuses a second version, whose values would pass for more forks of the first.
struct OneVersion {
    column: Option<Column>,
    first: Option<String>,
}

impl OneVersion {
    fn new(table: &Table, name: &str) -> Result<Self, ReadError> {
        Ok(Self { column: table.column(name)?, first: None })
    }

    fn check(&mut self, row: &sbst_io::Row<'_>) -> Result<(), ReadError> {
        let Some(column) = self.column else { return Ok(()) };
        let first = self.first.get_or_insert_with(|| row.get(column).to_owned());
        if first == row.get(column) {
            return Ok(());
        }
        Err(row.error(column, format!("the rows above are of `{first}`; give one version a file")))
    }
}

/// A row for each value with its count. Every instance, trial and fork makes a fork of its own.
fn pa(mut table: Table, columns: [Column; 6]) -> Result<Reading, ReadError> {
    let [benchmark, params, mode, unit, count, value] = columns;
    let [instance, trial, fork, iteration] =
        ["instance", "trial", "fork", "iteration"].map(|name| table.require(name));
    let fork_columns = [benchmark, params, mode, unit, instance?, trial?, fork?];
    let (iteration, project) = (iteration?, table.column("project")?);
    let mut version = OneVersion::new(&table, "commit")?;

    let (mut fork_keys, mut iteration_keys) = (Names::default(), Names::default());
    let mut forks: Vec<(Sample, String, Vec<_>)> = Vec::new();
    let mut places = HashMap::new();
    let mut key = String::new();
    while let Some(row) = table.next_row()? {
        version.check(&row)?;
        let project = project.map_or("", |project| row.get(project));
        key.clear();
        key.extend([project, "\0"]);
        key.extend(fork_columns.iter().flat_map(|&column| [row.get(column), "\0"]));
        let fork = fork_keys.intern(&key);
        if fork == forks.len() {
            let name = match (row.text(benchmark)?, row.get(params)) {
                (method, "") => method.to_owned(),
                (method, params) => format!("{method}({params})"),
            };
            let name = jmh::with_mode(name, row.text(mode)?, None);
            let sample = Sample::new(name, row.text(unit)?, None::<Fork>);
            forks.push((sample, project.to_owned(), Vec::new()));
        }
        let iterations = &mut forks[fork].2;
        let place = places.entry((fork, iteration_keys.intern(row.get(iteration))));
        let place = *place.or_insert_with(|| {
            iterations.push(Vec::new());
            iterations.len() - 1
        });
        let Some(value) = row.optional_number(value)? else { continue };
        let bin = (value, row.number(count)?);
        if bin.1 < 0.0 {
            return Err(row.error(count, "a count cannot be negative"));
        }
        iterations[place].push(bin);
    }
    let mut reading = Reading::default();
    for (Sample { benchmark, unit, .. }, project, iterations) in forks {
        reading.add(Sample::new(benchmark, unit, [Fork::of_histograms(&iterations)]), &project);
    }
    Ok(reading)
}

/// A row for each fork.
fn plain(
    mut table: Table,
    [benchmark, value]: [Column; 2],
    others: &OtherColumns,
) -> Result<Reading> {
    let unit = table.column("unit")?;
    let status = table.any_column(&STATUSES)?;
    let mut version = OneVersion::new(&table, "version")?;
    let used: Vec<_> = [benchmark, value].into_iter().chain(unit).collect();
    let (naming, mut forks) = (others.naming(&table, benchmark)?, others.watch(&table, &used)?);
    let mut reading = Reading::default();
    while let Some(row) = table.next_row()? {
        version.check(&row)?;
        let name = naming.name(row)?;
        forks.add(row, [&*name]);
        let unit = unit.map_or("", |unit| row.get(unit));
        let sample = match status.map(|status| row.get(status)) {
            Some(word) if is_failure(word) => {
                Sample::failed(name, format!("its row says `{word}`"))
            }
            _ => Sample::new(name, unit, row.optional_number(value)?),
        };
        reading.add(sample, "");
    }
    check_repetitions(&table, &forks)?;
    Ok(reading)
}

fn is_failure(status: &str) -> bool {
    let status = status.to_lowercase();
    FAILURES.iter().any(|start| status.starts_with(start))
}
