//! Reads a table with a name and numbers in each row.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use ndarray::Array2;
use sbst_io::{Column, Factor, Names, Numbers, Repetitions, Table};
use sbst_traits::some_of;

use super::ResultsLayout;
use crate::{Columns, Error, Result};

/// What the column of names may be called. The first that a table has is taken.
const NAMES: [&str; 6] = ["instances", "instance", "class", "subject", "name", "row"];
const SOURCES: [&str; 2] = ["source", "sources"];
/// How a header starts that belongs to the other table, or to an index that pandas has saved twice.
const NOT_PLAIN: [&str; 3] = ["feature_", "algo_", "unnamed: "];
/// 8 GB of numbers.
const MOST_CELLS: usize = 1 << 30;

pub(super) struct Sheet {
    pub path: PathBuf,
    table: Table,
    name: Column,
    source: Option<Column>,
    /// Further columns of the instance's name.
    parts: Vec<Column>,
    /// If rows of one name and label will be averaged, the columns that may vary among them.
    pooled: Option<Vec<Column>>,
}

/// A column to read, and its name without any prefix.
#[derive(Clone)]
pub(super) struct Wanted {
    pub column: Column,
    pub name: String,
    /// Whether nothing says that it holds numbers, so that it is skipped if it is mostly text.
    pub may_be_text: bool,
    /// Whether `true` is 1. Beside results, a column such as `optimal` would pass for a technique.
    pub has_truths: bool,
}

/// The rows of a [`Sheet`].
pub(super) struct Rows {
    /// Each in the spelling that came first, as are the labels.
    pub names: Vec<String>,
    /// What the name's further columns add to it, as in ` / monday`.
    pub suffixes: Vec<String>,
    pub sources: Option<Vec<String>>,
    /// The text of the column that was asked for as a label, if any.
    pub labels: Vec<String>,
    /// One for each group of wanted columns.
    pub groups: Vec<Columns>,
    /// The wanted columns that turned out to hold text.
    pub skipped: Vec<String>,
    /// A column without numbers to read that splits the rows of every name and label.
    pub factor: Option<Factor>,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        let (table, name) = Table::open_by_any(path, NAMES[0], &NAMES[1..])?;
        let source = table.column(SOURCES[0])?.or(table.column(SOURCES[1])?);
        Ok(Self { path: path.to_owned(), name, source, table, parts: Vec::new(), pooled: None })
    }

    /// Says that rows of one name and label will be averaged, so that [`Rows::factor`] is looked for.
    pub fn pooled(self, layout: &ResultsLayout) -> Result<Self> {
        let columns = |names: &[String]| -> Result<Vec<_>> {
            Ok(names.iter().map(|name| self.table.require(name)).try_collect()?)
        };
        let (mut parts, pooled) = (columns(&layout.subject_parts)?, columns(&layout.pooled)?);
        parts.retain(|&part| part != self.name);
        Ok(Self { parts, pooled: Some(pooled), ..self })
    }

    /// The columns that say what a row is about, or that are pooled over.
    fn keys(&self) -> impl Iterator<Item = Column> {
        self.parts.iter().chain(self.pooled.iter().flatten()).copied().chain([self.name])
    }

    /// The columns that are not read because they are called like one of names.
    pub fn spare_names(&self) -> Vec<String> {
        let spare = self.table.columns().filter(|&(column, header)| {
            !self.keys().contains(&column)
                && NAMES.iter().any(|name| header.eq_ignore_ascii_case(name))
        });
        spare.map(|(_, header)| header.to_owned()).collect()
    }

    pub fn column(&self, name: &str) -> Result<Option<Column>> {
        Ok(self.table.column(name)?)
    }

    /// The columns whose names start with `prefix` and an underscore or a space, in any case.
    pub fn prefixed(&self, prefix: &str) -> Vec<Wanted> {
        let wanted = |(column, header): (Column, &str)| {
            let (_, rest) = header
                .split_at_checked(prefix.len())
                .filter(|it| it.0.eq_ignore_ascii_case(prefix))?;
            Some(Wanted {
                column,
                name: rest.strip_prefix(['_', ' '])?.trim().to_owned(),
                may_be_text: false,
                has_truths: true,
            })
        };
        self.table.columns().filter_map(wanted).collect()
    }

    /// As [`prefixed`](Self::prefixed), and it is an error if there are none.
    pub fn require_prefixed(&self, prefix: &str) -> Result<Vec<Wanted>> {
        Some(self.prefixed(prefix)).filter(|columns| !columns.is_empty()).ok_or_else(|| {
            let header = some_of(self.table.columns().map(|column| column.1));
            let problem = format!(
                "no column starts with `{prefix}_`, and the header has {header}; rename them, or \
                 give features and performance as two tables"
            );
            Error::file(&self.path, problem)
        })
    }

    /// The columns with `prefix`, or if none has it, all that are not `skipped` or labels.
    pub fn numbers(&self, prefix: &str, skipped: &[&str]) -> Vec<Wanted> {
        let labels = [&NAMES[..], &SOURCES, skipped].concat();
        let is_label = |header: &str| {
            labels.iter().any(|it| header.eq_ignore_ascii_case(it))
                || NOT_PLAIN.iter().any(|it| header.to_lowercase().starts_with(it))
        };
        let others = self
            .table
            .columns()
            .filter(|&(column, header)| !self.keys().contains(&column) && !is_label(header));
        let others = others.map(|(column, header)| Wanted {
            column,
            name: header.into(),
            may_be_text: true,
            has_truths: prefix == "feature",
        });
        Some(self.prefixed(prefix))
            .filter(|columns| !columns.is_empty())
            .unwrap_or_else(|| others.collect())
    }

    pub fn read(mut self, groups: &[&[Wanted]], label: Option<Column>) -> Result<Rows> {
        let wanted = groups.concat();
        let mut cells = wanted
            .iter()
            .map(|wanted| Numbers::new(wanted.column, wanted.has_truths))
            .collect_vec();
        let (mut names, mut sources, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        let certain = wanted.iter().filter(|it| !it.may_be_text).map(|it| it.column);
        let used = certain.chain(self.keys()).chain(label).collect_vec();
        let mut repetitions = self.pooled.as_ref().map(|_| Repetitions::new(&self.table, &used));
        let (mut suffixes, mut spellings) = (Vec::new(), Names::default());
        while let Some(row) = self.table.next_row()? {
            if names.len() * wanted.len() > MOST_CELLS {
                return Err(Error::file(&self.path, "it has more than the limit of 2^30 numbers"));
            }
            let name = spellings.spelling(row.text(self.name)?).to_owned();
            let mut suffix = String::new();
            for &part in &self.parts {
                suffix.extend([" / ", spellings.spelling(row.text(part)?)]);
            }
            sources.extend(self.source.map(|source| row.get(source).to_owned()));
            if let Some(label) = label {
                labels.push(spellings.spelling(row.text(label)?).to_owned());
            }
            cells.iter_mut().for_each(|cells| cells.add(row));
            if let Some(repetitions) = &mut repetitions {
                repetitions.add(
                    row,
                    [&name, &suffix].into_iter().chain(labels.last()).map(String::as_str),
                );
            }
            names.push(name);
            suffixes.push(suffix);
        }

        // A feature may well be a sum of others, and a prefix says that a column is a technique.
        let plain =
            wanted.iter().zip(&cells).filter(|(own, cells)| own.may_be_text && cells.is_numeric());
        let plain = plain.map(|(own, _)| own.column).collect_vec();
        let has_total = self.pooled.is_some() && self.table.has_total_column(&plain)?;
        let total = plain.last().filter(|_| has_total);

        let mut read = wanted.into_iter().zip(cells);
        let mut skipped = Vec::new();
        let columns = |group: &&[Wanted]| {
            let (mut headers, mut columns) = (Vec::new(), Vec::new());
            for (wanted, cells) in read.by_ref().take(group.len()) {
                let is_text = wanted.may_be_text && !cells.is_numeric();
                match cells.finish() {
                    _ if total == Some(&wanted.column) => {}
                    Err(_) if is_text => skipped.push(wanted.name),
                    values => {
                        headers.push(wanted.name);
                        columns.push(values?);
                    }
                }
            }
            let values =
                Array2::from_shape_fn((names.len(), columns.len()), |(row, at)| columns[at][row]);
            Columns::new(headers, values).map_err(|error| Error::file(&self.path, error))
        };
        let groups: Vec<Columns> = groups.iter().map(columns).try_collect()?;
        let is_read = |name: &String| {
            let is_total =
                self.table.columns().any(|(column, own)| total == Some(&column) && own == name);
            is_total || groups.iter().any(|group| group.names().contains(name))
        };
        let factor =
            repetitions.iter().flat_map(Repetitions::factors).find(|factor| !is_read(&factor.name));
        let sources = self.source.map(|_| sources);
        Ok(Rows { names, suffixes, sources, labels, groups, skipped, factor })
    }
}
