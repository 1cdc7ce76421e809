//! Reads the table of results.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use core_metrics::comparison::Observations;
use sbst_io::{Column, Names, Repetitions, Table};

use crate::pooling::ways_on;

const SUBJECT: &str = "subject";

#[derive(clap::Args)]
pub struct Input {
    /// A table with a row for each result: its technique, subject and value
    pub file: PathBuf,
    /// The column that names the technique
    #[arg(long, value_name = "COLUMN", default_value = "technique")]
    technique: String,
    /// The column that names the subject; repeat it for several [default: subject, if it is there]
    #[arg(long, value_name = "COLUMN")]
    subject: Vec<String>,
    /// The column of values
    #[arg(long, value_name = "COLUMN", default_value = "value")]
    pub value: String,
    /// Instead, each of these columns holds the values of one technique
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["technique", "value"])]
    columns: Vec<String>,
    /// Rows that differ in this column are repetitions all the same; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    pool: Vec<String>,
}

/// Where a row names the technique of a value.
enum Technique<'a> {
    Cell(Column),
    Header(&'a str),
}

impl Input {
    /// The observations, and notes on how they were read.
    pub fn read(&self) -> Result<(Observations, Vec<String>)> {
        let (mut table, sources) = self.open()?;
        let subjects: Vec<Column> = if self.subject.is_empty() {
            table.column(SUBJECT)?.into_iter().collect()
        } else {
            self.subject.iter().map(|name| table.require(name)).collect::<Result<_, _>>()?
        };

        let named_in = sources.iter().find_map(|(technique, _)| match *technique {
            Technique::Cell(cell) => Some(cell),
            Technique::Header(_) => None,
        });
        let values = sources.iter().map(|source| source.1);
        let mut used: Vec<_> = values.chain(named_in).chain(subjects.iter().copied()).collect();
        for name in &self.pool {
            used.push(table.require(name)?);
        }
        let mut repetitions = Repetitions::new(&table, &used);

        let (mut observations, mut missing) = (Observations::default(), BTreeMap::new());
        let (mut subject, mut subject_names, mut techniques) = <(String, Names, Names)>::default();
        while let Some(row) = table.next_row()? {
            subject.clear();
            for &column in &subjects {
                subject += if subject.is_empty() { "" } else { " / " };
                subject += row.text(column)?;
            }
            let subject = subject_names.spelling(&subject);
            repetitions.add(row, [named_in.map_or("", |cell| row.get(cell)), subject]);
            for (technique, column) in &sources {
                let (name, named_in) = match *technique {
                    Technique::Cell(cell) => (row.text(cell)?, cell),
                    Technique::Header(name) => (name, *column),
                };
                match row.optional_number(*column)? {
                    Some(value) => observations
                        .add(techniques.spelling(name), subject, value)
                        .map_err(|error| row.error(named_in, error.to_string()))?,
                    None => *missing.entry(techniques.spelling(name).to_owned()).or_insert(0) += 1,
                }
            }
        }

        if let Some(factor) = repetitions.factors().next() {
            let has_default = self.subject.is_empty() && !subjects.is_empty();
            let option = if has_default { "--subject subject --subject" } else { "--subject" };
            bail!("{}: {factor}; {}", self.file.display(), ways_on(&factor, "subject", option));
        }
        techniques.point_out_lookalikes("techniques");
        subject_names.point_out_lookalikes("subjects");

        let mut notes = Vec::new();
        if subjects.is_empty() {
            notes.push(
                "All rows count as one subject. To tell subjects apart, give --subject.".into(),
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

    /// The table, and each of its columns of values with the technique that they belong to.
    fn open(&self) -> Result<(Table, Vec<(Technique<'_>, Column)>)> {
        let Some(first) = self.columns.first() else {
            let (table, [technique, value]) =
                Table::open(&self.file, [&self.technique, &self.value])?;
            return Ok((table, vec![(Technique::Cell(technique), value)]));
        };
        let (table, _) = Table::open(&self.file, [first])?;
        let mut sources = Vec::new();
        for name in &self.columns {
            let column = table.require(name)?;
            // A column that is named twice must not count twice.
            if sources.iter().all(|&(_, other)| other != column) {
                sources.push((Technique::Header(name), column));
            }
        }
        Ok((table, sources))
    }
}
