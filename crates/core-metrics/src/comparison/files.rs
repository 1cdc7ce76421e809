//! Reads a table of results.

use std::collections::BTreeMap;
use std::path::Path;

use sbst_io::{Column, Grouping, Groups, Names, ReadError, Table};

use super::Observations;

/// Where a table has its values, and says whose they are.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum ValueColumns<'a> {
    /// A row for each result.
    Long {
        /// The column that names the technique.
        technique: &'a str,
        /// The column of values.
        value: &'a str,
    },
    /// Each of these columns holds the values of the technique that it is named after.
    Wide(&'a [String]),
}

impl Observations {
    /// The observations in a table, and notes on how they were read. The subject is named by the
    /// columns that `grouping` gives, or else by a column `subject`, if there is one.
    ///
    /// Fails if a column is missing, a value is no number, or it is open which rows are repetitions.
    pub fn read(
        path: &Path,
        values: ValueColumns<'_>,
        grouping: &Grouping,
    ) -> Result<(Self, Vec<String>), ReadError> {
        let mut columns: Vec<(Column, &str)> = Vec::new();
        let (mut table, label) = match values {
            ValueColumns::Long { technique, value } => {
                let (table, [label, column]) = Table::open(path, [technique, value])?;
                columns.push((column, value));
                (table, Some(label))
            }
            ValueColumns::Wide([]) => return Err(ReadError::invalid(path, "no column was named")),
            ValueColumns::Wide(names) => {
                let (table, _) = Table::open(path, [&names[0]])?;
                for name in names {
                    let column = table.require(name)?;
                    // A column that is named twice must not count twice.
                    if columns.iter().all(|&(other, _)| other != column) {
                        columns.push((column, name));
                    }
                }
                (table, None)
            }
        };
        let key = if grouping.names_a_subject() { None } else { table.column("subject")? };
        let mut groups = Groups::new(&table, key, grouping)?;
        let used: Vec<_> = columns.iter().map(|&(column, _)| column).chain(label).collect();
        groups.watch(&table, &used);

        let (mut observations, mut techniques) = (Self::default(), Names::default());
        let mut missing = BTreeMap::new();
        while let Some(row) = table.next_row()? {
            let (_, subject) = groups.add(row, label.map_or("", |label| row.get(label)))?;
            for &(column, header) in &columns {
                let technique = techniques.spelling(label.map_or(Ok(header), |at| row.text(at))?);
                match row.optional_number(column)? {
                    Some(value) => observations
                        .add(technique, subject, value)
                        .map_err(|error| row.error(label.unwrap_or(column), error.to_string()))?,
                    None => *missing.entry(technique.to_owned()).or_insert(0) += 1,
                }
            }
        }
        groups.finish(path, "subjects", |_| false)?;
        techniques.point_out_lookalikes("techniques");

        let mut notes = Vec::new();
        if key.is_none() && !grouping.names_a_subject() {
            notes.push(
                "All rows count as one subject. To tell subjects apart, name their column \
                 (--subject, or `Grouping` in Rust)."
                    .into(),
            );
        }
        if !missing.is_empty() {
            let counts = missing.iter().map(|(name, count)| format!("{count} of `{name}`"));
            notes.push(format!(
                "Missing values were left out: {}. If those runs failed, the verdicts hold only \
                 for runs that end well; to count a failure, give it the worst value.",
                counts.collect::<Vec<_>>().join(", ")
            ));
        }
        Ok((observations, notes))
    }
}
