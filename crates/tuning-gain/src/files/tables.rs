//! Tables of subjects and of runs.

use std::path::Path;

use indexmap::IndexSet;
use sbst_io::{Column, Factor, Grouping, Groups, Names, Numbers, Row, Table};

use crate::error::InFile;
use crate::subjects::BRANCHES;
use crate::{Error, Parameter, Result, Runs, Space, Subjects, Value};

/// The last columns of `trials.csv`, after the score.
pub(crate) const REMARKS: [&str; 2] = ["purpose", "failure"];
/// A column with one of these in its name may change what a score means, and not just its value.
const MEASURES: [&str; 7] = ["budget", "length", "limit", "measure", "metric", "second", "time"];
const NO_RUN: &str = "it has no run to use";

fn open(path: &Path) -> Result<(Table, Column)> {
    // A column `class` may also count a keyword, so the clearer names come first.
    Ok(Table::open_by_key(path, &["subject", "target_class", "class_name", "class"])?)
}

impl Subjects {
    /// Reads a table with a column `subject` or `class`, such as `sbst java metrics` or CK writes.
    /// Each column that is mostly numbers is a feature, and may have empty cells.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (mut table, subject) = open(path.as_ref())?;
        let others = table.columns().filter(|&(column, _)| column != subject);
        let mut columns: Vec<_> =
            others.map(|(column, name)| (name.to_owned(), Numbers::new(column, true))).collect();
        let mut names = Names::default();
        while let Some(row) = table.next_row()? {
            let (name, count) = (row.text(subject)?, names.len());
            if names.intern(name) < count {
                return Err(row.error(subject, format!("`{name}` is listed twice")).into());
            }
            columns.iter_mut().for_each(|(_, numbers)| numbers.add(row));
        }
        names.point_out_lookalikes("subjects");
        let mut subjects = Self::new(names.iter()).in_file(path.as_ref())?;
        for (name, numbers) in columns.into_iter().filter(|(_, numbers)| numbers.is_numeric()) {
            subjects = subjects.feature(name, numbers.finish()?)?;
        }
        Ok(subjects)
    }
}

/// How to read a table with one row for each run, such as a study's `trials.csv`.
///
/// It has a column `subject` or `class`, one for each parameter, and the score, which is empty for a
/// failure. A column `branches`, `branch_goals` or `Total_Branches` becomes the feature `branches`.
/// Any other that varies among the runs of a subject and configuration must be a seed or an outcome,
/// or be named in the [`grouping`](Self::grouping).
#[derive(Debug, Clone)]
#[must_use]
pub struct RunsLayout {
    score: String,
    only: Vec<(String, Value)>,
    grouping: Grouping,
}

impl Default for RunsLayout {
    fn default() -> Self {
        Self::new("score")
    }
}

impl RunsLayout {
    /// With the score in the column of this name.
    pub fn new(score: impl Into<String>) -> Self {
        Self { score: score.into(), only: Vec::new(), grouping: Grouping::default() }
    }

    /// Reads only the rows that have `value` in `column`.
    pub fn only(mut self, column: impl Into<String>, value: impl Into<Value>) -> Self {
        self.only.push((column.into(), value.into()));
        self
    }

    /// Sets the columns that are part of the subject, and those to pool over.
    pub fn grouping(self, grouping: Grouping) -> Self {
        Self { grouping, ..self }
    }

    /// The space of the values in these columns, each given with its default. `run_length` names
    /// the one that is the length of a run.
    pub fn space(
        &self,
        path: impl AsRef<Path>,
        defaults: &[(String, Value)],
        run_length: Option<&str>,
    ) -> Result<Space> {
        let (mut table, _) = open(path.as_ref())?;
        let columns =
            defaults.iter().map(|(name, _)| table.require(name)).collect::<Result<Vec<_>, _>>()?;
        let mut spellings = vec![IndexSet::new(); columns.len()];
        let mut values = vec![Vec::new(); columns.len()];
        self.each_row(&mut table, |row| {
            for ((&column, spellings), values) in
                columns.iter().zip(&mut spellings).zip(&mut values)
            {
                // One more than a list may hold is enough to have it refused.
                if values.len() <= 1_000 && spellings.insert(row.text(column)?.to_owned()) {
                    values.extend(Some(value(row, column)).filter(|value| !values.contains(value)));
                }
            }
            Ok(())
        })?;
        if values.iter().any(Vec::is_empty) {
            return Err(Error::file(path.as_ref(), NO_RUN));
        }
        let parameter = |((name, default), mut values): (&(String, Value), Vec<Value>)| {
            // The order of the rows must not change the space.
            values.sort_by_cached_key(Value::to_string);
            let parameter = Parameter::values(name, values, default.clone());
            if run_length == Some(name) { parameter.run_length() } else { parameter }
        };
        Space::new(defaults.iter().zip(values).map(parameter)).in_file(path.as_ref())
    }

    /// The runs that lie in `space`. A parameter without a column is taken to have had its default.
    pub fn read(&self, path: impl AsRef<Path>, space: &Space) -> Result<Runs> {
        let (mut table, subject) = open(path.as_ref())?;
        let score = table.require(&self.score)?;
        let size = BRANCHES.iter().find_map(|name| table.column(name).ok().flatten());
        let mut columns = Vec::new();
        for parameter in space.parameters() {
            columns
                .extend(table.column(parameter.name())?.map(|column| (parameter.name(), column)));
        }
        let mut groups = Groups::new(&table, Some(subject), &self.grouping)?;
        let mut used = self.filters(&table)?;
        used.extend(columns.iter().map(|&(_, column)| column).chain(size).chain([score]));
        let own_remarks = table.column(REMARKS[0])?.zip(table.column(REMARKS[1])?);
        used.extend(own_remarks.map(|(purpose, _)| purpose));
        // The other columns of a study's own table are parameters. Naming none pools them all.
        if own_remarks.is_none() || !columns.is_empty() {
            groups.watch(&table, &used);
        }

        let (mut sizes, mut rows) = (Vec::new(), Vec::new());
        let (mut configurations, mut left_out, mut refusal) = (IndexSet::new(), 0, None);
        self.each_row(&mut table, |row| {
            let values = columns.iter().map(|&(name, column)| (name, value(row, column)));
            let configuration = match space.configuration(values) {
                Ok(configuration) => configurations.insert_full(configuration).0,
                Err(error) => {
                    (left_out, refusal) = (left_out + 1, Some(error));
                    return Ok(());
                }
            };
            let (index, _) = groups.add(row, &configuration.to_string())?;
            rows.push((index, configuration, row.optional_number(score)?));
            let branches = size.map(|size| row.optional_number(size)).transpose()?.flatten();
            sizes.resize(sizes.len().max(index + 1), f64::NAN);
            sizes[index] = sizes[index].max(branches.unwrap_or(f64::NAN));
            Ok(())
        })?;
        let (path, cause) =
            (path.as_ref(), refusal.map(|error| format!(": {error}")).unwrap_or_default());
        if rows.is_empty() {
            return Err(Error::file(path, format_args!("{NO_RUN}{cause}")));
        }
        // Without named parameters, the runs are for a ranking, which pools the configurations.
        let is_parameter = |Factor { name, .. }: &Factor| {
            let is_measure = MEASURES.iter().any(|word| name.to_lowercase().contains(word));
            if is_measure || !columns.is_empty() {
                return false;
            }
            log::warn!("{}: `{name}` varies, and is taken as a parameter", path.display());
            true
        };
        let names = groups.finish(path, "subjects", is_parameter)?;
        if left_out > 0 {
            log::warn!("{}: {left_out} runs outside the space are left out{cause}", path.display());
        }
        let mut subjects = Subjects::new(names.iter())?;
        if size.is_some() {
            subjects = subjects.feature("branches", sizes)?;
        }
        let mut runs = Runs::new(space.clone(), subjects);
        for (subject, configuration, score) in rows {
            runs.record(subject, &configurations[configuration], score);
        }
        Ok(runs)
    }

    /// The columns of [`only`](Self::only).
    fn filters(&self, table: &Table) -> Result<Vec<Column>> {
        self.only.iter().map(|(name, _)| Ok(table.require(name)?)).collect()
    }

    fn each_row(
        &self,
        table: &mut Table,
        mut each: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let columns = self.filters(table)?;
        while let Some(row) = table.next_row()? {
            if columns
                .iter()
                .zip(&self.only)
                .all(|(&column, (_, wanted))| value(row, column) == *wanted)
            {
                each(row)?;
            }
        }
        Ok(())
    }
}

fn value(row: Row<'_>, column: Column) -> Value {
    let text = row.get(column);
    // The table knows its decimal mark.
    let may_be_number = text.ends_with(|c: char| c.is_ascii_digit());
    let number = may_be_number.then(|| row.optional_number(column).ok().flatten()).flatten();
    Value::parse(&number.map_or_else(|| text.to_owned(), |number| number.to_string()))
}
