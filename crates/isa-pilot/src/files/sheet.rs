//! Reads a table with a name and numbers in each row.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use ndarray::Array2;
use sbst_io::{Column, Grouping, Groups, Names, Numbers, Table};
use sbst_traits::some_of;

use crate::{Columns, Error, Result};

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
    groups: Groups,
    /// Whether rows of one instance and label will be averaged.
    is_pooled: bool,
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
    /// The number of each row's instance.
    pub instance_of: Vec<usize>,
    /// For each instance, what further columns add to its name, as in ` / monday`.
    pub suffixes: Vec<String>,
    pub sources: Option<Vec<String>>,
    /// The text of the column that was asked for as a label, if any.
    pub labels: Vec<String>,
    /// One for each group of wanted columns.
    pub numbers: Vec<Columns>,
    /// The wanted columns that turned out to hold text.
    pub skipped: Vec<String>,
    /// The columns that may vary among repetitions, as they were read as numbers or are their total.
    pub accounted: Vec<String>,
    pub groups: Groups,
}

impl Sheet {
    /// With a `grouping`, rows of one instance and label will be averaged.
    pub fn open(path: &Path, grouping: Option<&Grouping>) -> Result<Self> {
        let (table, name) = Table::open_by_key(path, &[])?;
        let source = table.column(SOURCES[0])?.or(table.column(SOURCES[1])?);
        let groups = Groups::new(&table, Some(name), grouping.unwrap_or(&Grouping::default()))?;
        let is_pooled = grouping.is_some();
        Ok(Self { path: path.to_owned(), table, name, source, groups, is_pooled })
    }

    /// The columns that are not part of the instance's name, and not pooled over.
    fn others(&self) -> impl Iterator<Item = (Column, &str)> {
        self.table.columns().filter(|(column, _)| !self.groups.columns().contains(column))
    }

    /// The columns that are not read because they are called like one of names.
    pub fn spare_names(&self) -> Vec<String> {
        let spare = self.others().filter(|(_, header)| is_among(&Table::KEYS, header));
        spare.map(|(_, header)| header.to_owned()).collect()
    }

    pub fn column(&self, name: &str) -> Result<Option<Column>> {
        Ok(self.table.column(name)?)
    }

    /// The columns whose names start with `prefix` and an underscore or a space, in any case.
    pub fn prefixed(&self, prefix: &str) -> Vec<Wanted> {
        let wanted = |(column, header): (Column, &str)| {
            let (start, rest) = header.split_at_checked(prefix.len())?;
            let name = rest.strip_prefix(['_', ' '])?.trim().to_owned();
            let wanted = Wanted { column, name, may_be_text: false, has_truths: true };
            start.eq_ignore_ascii_case(prefix).then_some(wanted)
        };
        self.table.columns().filter_map(wanted).collect()
    }

    /// As [`prefixed`](Self::prefixed), and it is an error if there are none.
    pub fn require_prefixed(&self, prefix: &str) -> Result<Vec<Wanted>> {
        let columns = self.prefixed(prefix);
        if columns.is_empty() {
            let header = some_of(self.table.columns().map(|column| column.1));
            let problem = format!(
                "no column starts with `{prefix}_`, and the header has {header}; rename them, or \
                 give features and performance as two tables"
            );
            return Err(Error::file(&self.path, problem));
        }
        Ok(columns)
    }

    /// The columns with `prefix`, or if none has it, all that are not `skipped` or labels.
    pub fn numbers(&self, prefix: &str, skipped: &[&str]) -> Vec<Wanted> {
        let prefixed = self.prefixed(prefix);
        if !prefixed.is_empty() {
            return prefixed;
        }
        let labels = [&Table::KEYS[..], &SOURCES, skipped].concat();
        let is_label = |header: &str| {
            is_among(&labels, header)
                || NOT_PLAIN.iter().any(|start| header.to_lowercase().starts_with(start))
        };
        let others =
            self.others().filter(|(_, header)| !is_label(header)).map(|(column, header)| Wanted {
                column,
                name: header.into(),
                may_be_text: true,
                has_truths: prefix == "feature",
            });
        others.collect()
    }

    pub fn read(mut self, groups: &[&[Wanted]], label: Option<Column>) -> Result<Rows> {
        let wanted = groups.concat();
        let mut cells = wanted
            .iter()
            .map(|wanted| Numbers::new(wanted.column, wanted.has_truths))
            .collect_vec();
        let (mut names, mut sources, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        if self.is_pooled {
            let certain = wanted.iter().filter(|own| !own.may_be_text).map(|own| own.column);
            self.groups.watch(&self.table, &certain.chain(label).collect_vec());
        }
        let (mut instance_of, mut suffixes) = (Vec::new(), Vec::new());
        let mut spellings = Names::default();
        while let Some(row) = self.table.next_row()? {
            if names.len() * wanted.len() > MOST_CELLS {
                return Err(Error::file(&self.path, "it has more than the limit of 2^30 numbers"));
            }
            names.push(spellings.spelling(row.text(self.name)?).to_owned());
            sources.extend(self.source.map(|source| row.get(source).to_owned()));
            if let Some(label) = label {
                labels.push(spellings.spelling(row.text(label)?).to_owned());
            }
            cells.iter_mut().for_each(|cells| cells.add(row));
            let (instance, name) =
                self.groups.add(row, labels.last().map_or("", String::as_str))?;
            if instance == suffixes.len() {
                suffixes.push(name[row.get(self.name).len()..].to_owned());
            }
            instance_of.push(instance);
        }

        // A feature may well be a sum of others, and a prefix says that a column is a technique.
        let plain =
            wanted.iter().zip(&cells).filter(|(own, cells)| own.may_be_text && cells.is_numeric());
        let plain = plain.map(|(own, _)| own.column).collect_vec();
        let has_total = self.is_pooled && self.table.has_total_column(&plain)?;
        let total = if has_total { plain.last() } else { None };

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
        let numbers: Vec<Columns> = groups.iter().map(columns).try_collect()?;
        let mut accounted = numbers.iter().flat_map(Columns::names).cloned().collect_vec();
        let total = self.table.columns().find(|(column, _)| total == Some(column));
        accounted.extend(total.map(|(_, name)| name.to_owned()));
        let (sources, groups) = (self.source.map(|_| sources), self.groups);
        Ok(Rows {
            names,
            instance_of,
            suffixes,
            sources,
            labels,
            numbers,
            skipped,
            accounted,
            groups,
        })
    }
}

pub(super) fn is_among(names: &[&str], header: &str) -> bool {
    names.iter().any(|name| header.eq_ignore_ascii_case(name))
}
