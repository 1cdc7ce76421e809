//! What the columns of a user's table mean, beyond those that its reader knows.

use std::borrow::Cow;

use sbst_io::{Column, ReadError, Repetitions, Row, Table};

use super::jmh::with_parameters;
use crate::Error;

/// What to do with a table's other columns, where they vary among the rows of one benchmark.
///
/// Such a column is an error unless it is named here, or is a seed or an outcome. A name that a
/// table lacks has no effect on it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct OtherColumns {
    /// These become part of the benchmark's name, as in `sort(size=10)`.
    pub name_by: Vec<String>,
    /// Rows that differ in these are repetitions all the same.
    pub pool: Vec<String>,
}

/// Names the benchmark of each row.
pub(crate) struct Naming {
    benchmark: Column,
    parameters: Vec<(String, Column)>,
}

impl OtherColumns {
    pub(crate) fn naming(&self, table: &Table, benchmark: Column) -> Result<Naming, ReadError> {
        Ok(Naming { benchmark, parameters: find(table, &self.name_by)? })
    }

    /// Watches the columns that neither the reader nor these settings account for.
    pub(crate) fn watch(&self, table: &Table, used: &[Column]) -> Result<Repetitions, ReadError> {
        let named = [find(table, &self.name_by)?, find(table, &self.pool)?].concat();
        let mut used = used.to_vec();
        used.extend(named.into_iter().map(|(_, column)| column));
        Ok(Repetitions::new(table, &used))
    }
}

impl Naming {
    #[inline]
    pub fn name<'a>(&self, row: Row<'a>) -> Result<Cow<'a, str>, ReadError> {
        let benchmark = row.text(self.benchmark)?;
        if self.parameters.is_empty() {
            return Ok(benchmark.into());
        }
        let values = self.parameters.iter().map(|(name, column)| (&**name, row.get(*column)));
        Ok(with_parameters(benchmark, values).into())
    }
}

/// Refuses a table whose repetitions may measure different things.
pub(crate) fn check_repetitions(table: &Table, watched: &Repetitions) -> Result<(), Error> {
    let Some(factor) = watched.factors().next() else { return Ok(()) };
    Err(Error::VaryingColumn { cause: table.error(factor.to_string()), factor: Box::new(factor) })
}

fn find(table: &Table, names: &[String]) -> Result<Vec<(String, Column)>, ReadError> {
    let mut found = Vec::new();
    for name in names {
        if let Some(column) = table.column(name)? {
            found.push((name.clone(), column));
        }
    }
    Ok(found)
}
