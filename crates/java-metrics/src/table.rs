//! The result: one row for each class.

use std::fmt;
use std::path::PathBuf;

use java_model::Diagnostic;
use sbst_io::Csv;
use sbst_traits::StopReason;
use serde::{Deserialize, Serialize};

use crate::Group;

/// The metrics of all classes.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The name of each value in a row.
    pub columns: Vec<String>,
    /// The classes, by root, path and place in the file. Annotation types have no row.
    pub rows: Vec<Row>,
    /// Syntax errors, and whatever else could not be read.
    pub diagnostics: Vec<Diagnostic>,
    /// `Converged` if all files were measured. Otherwise there are no rows, because the coupling of
    /// each class depends on all files.
    pub stop: StopReason,
}

/// The metrics of one class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Its file.
    pub file: PathBuf,
    /// Its binary name, such as `a.Outer$Inner`, or as in CK `a.Outer$Anonymous1`.
    pub class: String,
    /// What sort of class it is.
    pub kind: Kind,
    /// Whether its file has a syntax error, so that the values may miss some of its code.
    pub has_syntax_error: bool,
    /// One for each column, rounded to six decimals. A diagnostic explains any that is missing.
    pub values: Vec<Option<f64>>,
}

/// What sort of class, in CK's terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Kind {
    Class,
    /// A named class inside another, static or not.
    InnerClass,
    Anonymous,
    Interface,
    Enum,
    Record,
}

impl Row {
    /// The headers of [`Row::labels`].
    pub const LABELS: [&str; 4] = ["file", "class", "type", "status"];

    /// The text that stands before the values in a table.
    pub fn labels(&self) -> [String; 4] {
        let status = if self.has_syntax_error { "syntax error" } else { "ok" };
        let kind = format!("{:?}", self.kind).to_lowercase();
        [self.file.display().to_string(), self.class.clone(), kind, status.into()]
    }
}

impl Metrics {
    pub(crate) fn empty(groups: &[Group], stop: StopReason) -> Self {
        let metrics = groups.iter().flat_map(|group| group.metrics());
        let columns = metrics.map(|metric| metric.name.to_owned()).collect();
        Self { columns, rows: Vec::new(), diagnostics: Vec::new(), stop }
    }

    /// The position of a column among the values.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// One value. This searches the rows, so go through [`Metrics::rows`] for many.
    pub fn get(&self, class: &str, column: &str) -> Option<f64> {
        self.rows.iter().find(|row| row.class == class)?.values[self.column(column)?]
    }

    /// The name of each class.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|row| row.class.as_str())
    }

    /// Each column's name and values, with NaN for a missing one, as `tuning-gain` and `isa-pilot`
    /// take features.
    pub fn features(&self) -> impl Iterator<Item = (&str, Vec<f64>)> {
        let values =
            |at: usize| self.rows.iter().map(|row| row.values[at].unwrap_or(f64::NAN)).collect();
        self.columns.iter().enumerate().map(move |(at, name)| (name.as_str(), values(at)))
    }

    /// The table, with `prefix` before the name of each metric, such as MATILDA's `feature_`.
    pub fn to_csv(&self, prefix: &str) -> Csv {
        let names = self.columns.iter().map(|name| format!("{prefix}{name}"));
        let mut table = Csv::new(Row::LABELS.map(String::from).into_iter().chain(names));
        for row in &self.rows {
            let values = row.values.iter().map(|&value| Cell::Number(value));
            table.row(row.labels().map(Cell::Text).into_iter().chain(values));
        }
        table
    }
}

enum Cell {
    Text(String),
    Number(Option<f64>),
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(ref text) => f.write_str(text),
            Self::Number(None) => Ok(()),
            // Most values are counts, and an integer prints several times faster.
            Self::Number(Some(value)) if value == f64::from(value as i32) => (value as i32).fmt(f),
            Self::Number(Some(value)) => value.fmt(f),
        }
    }
}
