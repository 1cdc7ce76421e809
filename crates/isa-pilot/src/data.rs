//! The input: instances, their features, and how each technique did on them.

use std::collections::HashMap;
use std::hash::Hash;

use itertools::Itertools;
use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, require_len};
use crate::stored::{StoredColumns, StoredDataset};

/// Squares and their sums stay in range below this.
const LARGEST: f64 = 1e100;

/// Named columns of numbers, with one row for each instance. NaN is a missing value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredColumns", try_from = "StoredColumns")]
pub struct Columns {
    names: Vec<String>,
    values: Array2<f64>,
}

impl Columns {
    /// The columns of `values` under these names, which must differ.
    pub fn new(
        names: impl IntoIterator<Item = impl Into<String>>,
        values: Array2<f64>,
    ) -> Result<Self> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        require_len("the number of columns", values.ncols(), names.len())?;
        if let Some(name) = names.iter().duplicates().next() {
            return Err(Error::column(name, "another column has the same name; rename one"));
        }
        if let Some(((row, column), value)) =
            values.indexed_iter().find(|(_, value)| value.abs() > LARGEST)
        {
            let problem = format!("instance {} has {value:e}, beyond the limit of 1e100", row + 1);
            return Err(Error::column(&names[column], problem));
        }
        Ok(Self { names, values })
    }

    /// From each column's name and values.
    pub fn from_named(
        columns: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[f64]>)>,
    ) -> Result<Self> {
        let (names, columns): (Vec<String>, Vec<_>) =
            columns.into_iter().map(|(name, values)| (name.into(), values)).unzip();
        let rows = columns.first().map_or(0, |first| first.as_ref().len());
        if let Some(at) = columns.iter().position(|column| column.as_ref().len() != rows) {
            return Err(Error::column(&names[at], format!("it must have {rows} values")));
        }
        let value = |(row, column): (usize, usize)| columns[column].as_ref()[row];
        Self::new(names, Array2::from_shape_fn((rows, columns.len()), value))
    }

    /// The name of each column.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The numbers.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        self.values.view()
    }

    /// The columns of these names, in this order. A name may differ in case.
    pub fn only(&self, names: &[impl AsRef<str>]) -> Result<Self> {
        let find = |name: &str| {
            let exact = self.names.iter().position(|own| own == name);
            let found =
                exact.or_else(|| self.names.iter().position(|own| own.eq_ignore_ascii_case(name)));
            found.ok_or_else(|| {
                let some = self.names.iter().take(20).format(", ");
                Error::column(name, format!("it is needed, but the data has only {some}"))
            })
        };
        let positions: Vec<usize> = names.iter().map(|name| find(name.as_ref())).try_collect()?;
        let Self { names, values } = self.columns(&positions);
        Self::new(names, values)
    }

    pub(crate) fn columns(&self, columns: &[usize]) -> Self {
        Self { names: picked(&self.names, columns), values: self.values.select(Axis(1), columns) }
    }

    pub(crate) fn rows(&self, rows: &[usize]) -> Self {
        Self { names: self.names.clone(), values: self.values.select(Axis(0), rows) }
    }
}

/// What MATILDA calls the metadata.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredDataset")]
pub struct Dataset {
    pub(crate) instances: Vec<String>,
    /// One for each instance, or none.
    pub(crate) sources: Vec<String>,
    pub(crate) features: Columns,
    pub(crate) performance: Columns,
    pub(crate) notes: Vec<String>,
}

impl Dataset {
    /// The named instances. `performance` has a column for each technique.
    pub fn new(
        instances: impl IntoIterator<Item = impl Into<String>>,
        features: Columns,
        performance: Columns,
    ) -> Result<Self> {
        let instances: Vec<String> = instances.into_iter().map(Into::into).collect();
        require_len("the number of rows of features", features.values.nrows(), instances.len())?;
        require_len("the number of rows of results", performance.values.nrows(), instances.len())?;
        Ok(Self { instances, sources: Vec::new(), features, performance, notes: Vec::new() })
    }

    /// Names the benchmark that each instance comes from.
    pub fn with_sources(
        self,
        sources: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self> {
        let sources: Vec<String> = sources.into_iter().map(Into::into).collect();
        require_len("the number of sources", sources.len(), self.instances.len())?;
        Ok(Self { sources, ..self })
    }

    /// Keeps the features of these names.
    pub fn only_features(self, names: &[impl AsRef<str>]) -> Result<Self> {
        Ok(Self { features: self.features.only(names)?, ..self })
    }

    /// Keeps the techniques of these names.
    pub fn only_techniques(self, names: &[impl AsRef<str>]) -> Result<Self> {
        Ok(Self { performance: self.performance.only(names)?, ..self })
    }

    /// The name of each instance.
    pub fn instances(&self) -> &[String] {
        &self.instances
    }

    /// The source of each instance, if they were given.
    pub fn sources(&self) -> Option<&[String]> {
        Some(&self.sources[..]).filter(|sources| !sources.is_empty())
    }

    /// The features.
    pub fn features(&self) -> &Columns {
        &self.features
    }

    /// How each technique did.
    pub fn performance(&self) -> &Columns {
        &self.performance
    }

    /// What was left out or filled in so far.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn rows(&self, rows: &[usize]) -> Self {
        Self {
            instances: picked(&self.instances, rows),
            sources: self.sources().map(|sources| picked(sources, rows)).unwrap_or_default(),
            features: self.features.rows(rows),
            performance: self.performance.rows(rows),
            notes: self.notes.clone(),
        }
    }
}

pub(crate) fn picked<T: Clone>(all: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&at| all[at].clone()).collect()
}

/// Where each distinct key first stands, and the number of each of `keys` among those.
pub(crate) fn numbered(keys: impl IntoIterator<Item = impl Hash + Eq>) -> (Vec<usize>, Vec<usize>) {
    let (mut numbers, mut firsts) = (HashMap::new(), Vec::new());
    let number = |(at, key)| {
        *numbers.entry(key).or_insert_with(|| {
            firsts.push(at);
            firsts.len() - 1
        })
    };
    let of_each = keys.into_iter().enumerate().map(number).collect();
    (firsts, of_each)
}
