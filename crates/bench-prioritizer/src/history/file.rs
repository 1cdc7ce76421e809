//! A history as a table.

use std::path::Path;

use sbst_io::{Column, Csv, ReadError, Row, Table};
use sbst_traits::Format;

use super::{Entry, History, Mark, action, asv, repeats};
use crate::{OtherColumns, Result};

pub(super) const COLUMNS: [&str; 7] =
    ["version", "benchmark", "value", "unit", "error", "change", "seconds"];

const TITLE: &str = "# sbst benchmark history format ";
/// Version 2 adds this column, and is otherwise version 1.
const LEVEL: &str = "level";
const FORMAT: Format = Format::new("benchmark history", &[|text| Ok(text.to_owned())]);

impl History {
    /// Reads a [`Store`](crate::Store)'s file, or any table with the columns `version`, `benchmark`
    /// and `value`, and optionally `unit`, `error`, `change` and `seconds`. It also reads
    /// github-action-benchmark's `data.js`, and asv's folder of results.
    ///
    /// Versions count in the order in which they first appear. Of several rows for one benchmark in
    /// one version, the last one counts. If they differ in a seed, their mean does, and if they
    /// differ in any other column, [`History::read_with`] must say what that means.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(path, &OtherColumns::default())
    }

    /// As [`History::read`], for a table whose other columns vary within a version's benchmark.
    pub fn read_with(path: impl AsRef<Path>, others: &OtherColumns) -> Result<Self> {
        match path.as_ref() {
            path if asv::is_results(path) => asv::read(path),
            path if action::is_data(path) => action::read(path),
            path => Ok(read(path, others)?.0),
        }
    }

    /// How many rows of the file gave way to a later one for the same benchmark and version.
    pub fn repeated_rows(&self) -> usize {
        self.repeated_rows
    }

    /// The text that a [`Store`](crate::Store) keeps: the format version, then a line for each
    /// measurement, by version and name. A history without levels stays in format 1.
    pub fn to_csv(&self) -> String {
        let benchmarks: Vec<_> = self.benchmarks().map(Csv::cell).collect();
        let units: Vec<_> = self.unit_names.iter().map(Csv::cell).collect();
        let (has_levels, columns) = (!self.marks.is_empty(), COLUMNS.join(","));
        let mut text = match has_levels {
            true => format!("{TITLE}{}\n{columns},{LEVEL}\n", FORMAT.version()),
            false => format!("{TITLE}1\n{columns}\n"),
        };
        let mut digits = zmij::Buffer::new();
        for (place, (version, entries)) in
            self.versions().map(Csv::cell).zip(&self.versions).enumerate()
        {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|entry| &self.benchmarks[entry.benchmark]);
            for entry in entries {
                text.extend([&version, ",", &benchmarks[entry.benchmark], ","]);
                text.extend([number(&mut digits, entry.value), ",", &units[entry.unit]]);
                for optional in [entry.error, entry.change, entry.seconds] {
                    text.extend([",", number(&mut digits, optional)]);
                }
                if has_levels {
                    text.push(',');
                    text.extend(self.marks.get(&(place, entry.benchmark)).map(Mark::to_string));
                }
                text.push('\n');
            }
        }
        text
    }
}

fn number(digits: &mut zmij::Buffer, number: Option<f64>) -> &str {
    number.map_or("", |number| digits.format(number).trim_end_matches(".0"))
}

/// The history, and the finished table for what else it held.
pub(super) fn read(path: &Path, others: &OtherColumns) -> Result<(History, Table)> {
    let (mut table, [version, benchmark, value]) =
        Table::open(path, [COLUMNS[0], COLUMNS[1], COLUMNS[2]])?;
    let [.., unit, error, change, seconds] = COLUMNS.map(|name| table.column(name));
    let (unit, error, change, seconds) = (unit?, error?, change?, seconds?);
    if let Some(stated) = stated_format(&table) {
        let refuse = |problem: String| ReadError::invalid(path, problem);
        let number =
            stated.parse().map_err(|_| refuse(format!("`{stated}` is no format version")))?;
        FORMAT.check_version(number).map_err(|error| refuse(error.to_string()))?;
        // A benchmark may well be called `total`, and be the sum of the others.
        table.expect_no_total();
    }

    let level = level_column(&table);
    let naming = others.naming(&table, benchmark)?;
    let (mut history, mut mixed_units) = (History::default(), None);
    // The benchmark of the row above, if that row brought a new version.
    let mut opener = None;
    while let Some(row) = table.next_row()? {
        let unit_name = unit.map_or("", |unit| row.get(unit));
        let (number, unit_number) = history.intern(&naming.name(row)?, unit_name);
        let entry = Entry {
            benchmark: number,
            unit: unit_number,
            value: row.optional_number(value)?,
            error: size(&row, error)?,
            change: size(&row, change)?,
            seconds: size(&row, seconds)?,
        };
        let known_versions = history.versions.len();
        let replaced = history.put(row.text(version)?, entry);
        if let Some(level) = level.filter(|&level| !row.get(level).is_empty()) {
            let mark =
                Mark::parse(row.get(level)).ok_or_else(|| row.error(level, Mark::SPELLING))?;
            let place = history.place_of(Some(row.text(version)?));
            history.marks.insert((place, number), mark);
        }
        let is_new_version = history.versions.len() > known_versions;
        if opener == Some(number) && !is_new_version && replaced.is_none() {
            let problem = "other benchmarks put this version before that of the row above; \
                           sort the table by version, oldest first";
            return Err(row.error(version, problem).into());
        }
        opener = is_new_version.then_some(number);
        if let Some(replaced) = replaced {
            let (old, new) = (&history.units[replaced.unit], &history.units[entry.unit]);
            if !old.is_comparable(new) || old.higher_is_better() != new.higher_is_better() {
                let problem = format!(
                    "this version has the benchmark in both `{old}` and `{new}`; \
                     give each measure its own name"
                );
                mixed_units.get_or_insert_with(|| row.error(benchmark, problem));
            }
            history.repeated_rows += 1;
        }
    }
    // A column that tells the rows apart is the better message, so it comes first.
    if history.repeated_rows > 0 && other_column(&table).is_some() {
        repeats::pool(&mut history, path, others)?;
    }
    match mixed_units {
        Some(error) => Err(error.into()),
        None => Ok((history, table)),
    }
}

pub(super) fn known_columns(table: &Table) -> Vec<Column> {
    COLUMNS.iter().filter_map(|name| table.column(name).ok()?).chain(level_column(table)).collect()
}

/// In a table of one's own, a column of that name means something else.
fn level_column(table: &Table) -> Option<Column> {
    stated_format(table).filter(|&format| format != "1").and(table.column(LEVEL).ok()?)
}

/// The name of the first column that a history does not keep.
pub(super) fn other_column(table: &Table) -> Option<&str> {
    let known = known_columns(table);
    table.columns().find(|(column, _)| !known.contains(column)).map(|(_, name)| name)
}

pub(super) fn stated_format(table: &Table) -> Option<&str> {
    // A spreadsheet pads the line with separators.
    let format = table.title().trim_start_matches('"').strip_prefix(TITLE)?;
    format.split(|c: char| !c.is_alphanumeric() && c != '.').next()
}

#[inline]
fn size(row: &Row<'_>, column: Option<Column>) -> Result<Option<f64>, ReadError> {
    let Some(column) = column else { return Ok(None) };
    match row.optional_number(column)? {
        Some(size) if size < 0.0 => Err(row.error(column, format!("{size} is a negative size"))),
        size => Ok(size),
    }
}
