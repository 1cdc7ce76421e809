//! Long tables, which have a row for each run.
//!
//! A row's *subject* is the text of its key column, and of any further columns, as in
//! `Stack / monday`. Rows with the same subject and *label*, such as a technique or a configuration,
//! are repetitions.

use std::path::Path;

use crate::{Column, Factor, Names, ReadError, Repetitions, Row, Table};

/// What a user says of the columns that vary among rows which would be repetitions.
///
/// Such a column must be a seed or an outcome, or be named here.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Grouping {
    subject: Vec<String>,
    pool: Vec<String>,
}

impl Grouping {
    /// Makes these columns part of the subject, which is then called as in `Stack / monday`.
    pub fn subject(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.subject.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Takes rows that differ in these columns as repetitions all the same.
    pub fn pool(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.pool.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Whether any column was made part of the subject.
    pub fn names_a_subject(&self) -> bool {
        !self.subject.is_empty()
    }
}

impl Table {
    /// What the key column may be called.
    pub const KEYS: [&str; 8] =
        ["instances", "instance", "class", "subject", "name", "row", "target_class", "class_name"];

    /// Opens a table by the first of the `preferred` names that it has, or else of [`Table::KEYS`].
    /// Fails as [`Table::open_by_any`] does.
    pub fn open_by_key(path: &Path, preferred: &[&str]) -> Result<(Self, Column), ReadError> {
        let names = [preferred, &Self::KEYS].concat();
        Self::open_by_any(path, names[0], &names[1..])
    }
}

/// Numbers the subjects of a table's rows, and checks that repetitions are no more than that.
#[derive(Debug)]
pub struct Groups {
    /// The columns of the subject, and then those to pool over.
    columns: Vec<Column>,
    parts: usize,
    repetitions: Repetitions,
    subjects: Names,
    name: String,
}

impl Groups {
    /// What joins the parts of a subject's name.
    pub const JOINT: &str = " / ";

    /// Watches no column yet. Fails if `table` lacks a column that `grouping` names.
    pub fn new(table: &Table, key: Option<Column>, grouping: &Grouping) -> Result<Self, ReadError> {
        let mut columns = Vec::from_iter(key);
        for name in &grouping.subject {
            let part = table.require(name)?;
            if !columns.contains(&part) {
                columns.push(part);
            }
        }
        let parts = columns.len();
        for name in &grouping.pool {
            columns.push(table.require(name)?);
        }
        let repetitions = Repetitions::watching(table, &[]);
        Ok(Self { columns, parts, repetitions, subjects: Names::default(), name: String::new() })
    }

    /// The columns that are part of the subject, or pooled over.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Watches all other columns but those that the reader has `used`. Call it before the first row.
    pub fn watch(&mut self, table: &Table, used: &[Column]) {
        self.repetitions = Repetitions::new(table, &[&self.columns, used].concat());
    }

    /// Takes a row, and gives its subject's number and name. Fails if a part of the name is empty.
    #[inline]
    pub fn add(&mut self, row: Row<'_>, label: &str) -> Result<(usize, &str), ReadError> {
        self.name.clear();
        for &column in &self.columns[..self.parts] {
            if !self.name.is_empty() {
                self.name += Self::JOINT;
            }
            self.name += row.text(column)?;
        }
        let number = self.subjects.intern(&self.name);
        self.repetitions.add(row, [&self.subjects[number], label]);
        Ok((number, &self.subjects[number]))
    }

    /// The subjects, among which it points out lookalikes. `what` says in the plural what they are.
    ///
    /// Fails with [`ReadError::Ambiguous`] if a column varies among repetitions, unless `may_vary`.
    pub fn finish(
        self,
        path: &Path,
        what: &str,
        may_vary: impl Fn(&Factor) -> bool,
    ) -> Result<Names, ReadError> {
        if let Some(factor) = self.repetitions.factors().find(|factor| !may_vary(factor)) {
            let (path, factor) = (path.to_owned(), Box::new(factor));
            return Err(ReadError::Ambiguous { path, factor, has_subject: self.parts > 0 });
        }
        self.subjects.point_out_lookalikes(what);
        Ok(self.subjects)
    }
}
