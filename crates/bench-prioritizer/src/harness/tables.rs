//! Tells the CSV formats apart by their header, and reads `pa`'s and the plain one.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use sbst_io::{Column, Names, ReadError, Repetitions, Table};

use super::{Fork, Results, Sample, jmh};

/// Enough to hold any title and header.
const HEAD_BYTES: usize = 16 << 10;

const PA_COLUMNS: [&str; 6] = ["benchmark", "params", "mode", "unit", "value_count", "value"];

pub(super) fn parse(text: &str, path: &Path) -> Result<Results, ReadError> {
    if let Some((table, columns)) = open(text, path, jmh::COLUMNS)? {
        jmh::from_table(table, columns)
    } else if let Some((table, columns)) = open(text, path, PA_COLUMNS)? {
        pa(table, columns)
    } else if let Some((table, columns)) = open(text, path, ["benchmark", "value"])? {
        plain(table, columns, path)
    } else {
        Ok(Results::default())
    }
}

fn open<const N: usize>(
    text: &str,
    path: &Path,
    columns: [&str; N],
) -> Result<Option<(Table, [Column; N])>, ReadError> {
    let table = |text: &str| Table::from_reader(Cursor::new(text.to_owned()), path, columns);
    table(&text[..text.floor_char_boundary(HEAD_BYTES)]).ok().map(|_| table(text)).transpose()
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
fn pa(mut table: Table, columns: [Column; 6]) -> Result<Results, ReadError> {
    let [benchmark, params, mode, unit, count, value] = columns;
    let [instance, trial, fork, iteration] =
        ["instance", "trial", "fork", "iteration"].map(|name| table.require(name));
    let fork_columns = [benchmark, params, mode, unit, instance?, trial?, fork?];
    let iteration = iteration?;
    let mut version = OneVersion::new(&table, "commit")?;

    let (mut fork_keys, mut iteration_keys) = (Names::default(), Names::default());
    let mut forks: Vec<(Sample, Vec<_>)> = Vec::new();
    let mut places = HashMap::new();
    let mut key = String::new();
    while let Some(row) = table.next_row()? {
        version.check(&row)?;
        key.clear();
        key.extend(fork_columns.iter().flat_map(|&column| [row.get(column), "\0"]));
        let fork = fork_keys.intern(&key);
        if fork == forks.len() {
            let name = match (row.text(benchmark)?, row.get(params)) {
                (method, "") => method.to_owned(),
                (method, params) => format!("{method}({params})"),
            };
            let name = jmh::with_mode(name, row.text(mode)?, None);
            forks.push((Sample::new(name, row.text(unit)?, None::<Fork>), Vec::new()));
        }
        let iterations = &mut forks[fork].1;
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
    let sample = |(sample, iterations): (Sample, Vec<_>)| {
        Sample::new(sample.benchmark, sample.unit, [Fork::of_histograms(&iterations)])
    };
    Ok(forks.into_iter().map(sample).collect())
}

/// A row for each fork.
fn plain(
    mut table: Table,
    [benchmark, value]: [Column; 2],
    path: &Path,
) -> Result<Results, ReadError> {
    let unit = table.column("unit")?;
    let mut version = OneVersion::new(&table, "version")?;
    let used: Vec<_> = [benchmark, value].into_iter().chain(unit).collect();
    let (mut results, mut forks) = (Results::default(), Repetitions::new(&table, &used));
    while let Some(row) = table.next_row()? {
        version.check(&row)?;
        forks.add(row, [row.get(benchmark)]);
        let unit = unit.map_or("", |unit| row.get(unit));
        results.add(Sample::new(row.text(benchmark)?, unit, row.optional_number(value)?));
    }
    if let Some(factor) = forks.factors().next() {
        let remedy = "put it into the benchmarks' names, or if they are forks, delete it";
        return Err(super::invalid(path, format!("{factor}; {remedy}")));
    }
    Ok(results)
}
