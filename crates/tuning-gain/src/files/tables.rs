//! Tables of subjects and of runs.

use std::path::Path;

use indexmap::IndexSet;
use sbst_io::{Column, Csv, Names, Numbers, Repetitions, Row, Table};

use crate::error::InFile;
use crate::subjects::BRANCHES;
use crate::tuner::Ledger;
use crate::{Error, IndexMap, Outcome, Parameter, Result, Runs, Space, Subjects, Value};

/// What the column of subjects may be called. `class` is last, since it may also count a keyword.
const SUBJECT_COLUMNS: [&str; 4] = ["subject", "target_class", "class_name", "class"];
const NO_RUN: &str = "it has no run to use";

fn open(path: &Path) -> Result<(Table, Column)> {
    Ok(Table::open_by_any(path, SUBJECT_COLUMNS[0], &SUBJECT_COLUMNS[1..])?)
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
#[derive(Debug, Clone)]
#[must_use]
pub struct RunsLayout {
    score: String,
    only: Vec<(String, Value)>,
}

impl Default for RunsLayout {
    fn default() -> Self {
        Self::new("score")
    }
}

impl RunsLayout {
    /// With the score in the column of this name.
    pub fn new(score: impl Into<String>) -> Self {
        Self { score: score.into(), only: Vec::new() }
    }

    /// Reads only the rows that have `value` in `column`.
    pub fn only(mut self, column: impl Into<String>, value: impl Into<Value>) -> Self {
        self.only.push((column.into(), value.into()));
        self
    }

    /// The space of the values in these columns, each given with its default. `run_length` names
    /// the one that is the length of a run.
    pub fn space(
        &self,
        path: impl AsRef<Path>,
        defaults: &[(String, Value)],
        run_length: Option<&str>,
    ) -> Result<Space> {
        let (mut table, subject) = open(path.as_ref())?;
        let columns =
            defaults.iter().map(|(name, _)| table.require(name)).collect::<Result<Vec<_>, _>>()?;
        let keys = [&columns[..], &[subject]].concat();
        let others =
            [&self.score, "purpose", "failure"].map(|name| table.column(name).ok().flatten());
        let used: Vec<_> = others.into_iter().flatten().chain(keys.iter().copied()).collect();
        let mut repetitions = Repetitions::new(&table, &used);
        let mut spellings = vec![IndexSet::new(); columns.len()];
        let mut values = vec![Vec::new(); columns.len()];
        self.each_row(&mut table, |row| {
            // Without parameters, all configurations are meant to be pooled.
            if !columns.is_empty() {
                repetitions.add(row, keys.iter().map(|&key| row.get(key)));
            }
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
        if let Some(factor) = repetitions.factors().next() {
            let problem = format!(
                "{factor}; name it as a parameter, read only the rows of one, or if they are repetitions, delete it"
            );
            return Err(Error::file(path.as_ref(), problem));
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
        let (mut sizes, mut rows, mut refusal) =
            (IndexMap::<String, f64>::default(), Vec::new(), None);
        self.each_row(&mut table, |row| {
            match space
                .configuration(columns.iter().map(|&(name, column)| (name, value(row, column))))
            {
                Ok(configuration) => {
                    let entry = sizes.entry(row.text(subject)?.to_owned());
                    rows.push((entry.index(), configuration, row.optional_number(score)?));
                    let branches =
                        size.map(|size| row.optional_number(size)).transpose()?.flatten();
                    let most = entry.or_insert(f64::NAN);
                    *most = most.max(branches.unwrap_or(f64::NAN));
                }
                Err(error) => refusal = Some(error),
            }
            Ok(())
        })?;
        if rows.is_empty() {
            let cause = refusal.map(|error| format!(": {error}")).unwrap_or_default();
            return Err(Error::file(path.as_ref(), format_args!("{NO_RUN}{cause}")));
        }
        let mut subjects = Subjects::new(sizes.keys())?;
        if size.is_some() {
            subjects = subjects.feature("branches", sizes.into_values())?;
        }
        let mut runs = Runs::new(space.clone(), subjects);
        rows.iter().for_each(|(subject, configuration, score)| {
            runs.record(*subject, configuration, *score)
        });
        Ok(runs)
    }

    fn each_row(
        &self,
        table: &mut Table,
        mut each: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let columns =
            self.only.iter().map(|(name, _)| table.require(name)).collect::<Result<Vec<_>, _>>()?;
        let score = table.column(&self.score)?;
        while let Some(row) = table.next_row()? {
            // The table needs every score to tell its decimal mark, and a row of totals.
            _ = score.map(|score| row.optional_number(score));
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

pub(super) fn of_trials(ledger: &Ledger) -> Csv {
    let parameters = ledger.tuning.space().parameters();
    let names = parameters.iter().map(Parameter::name);
    let mut table = Csv::new(
        ["trial", "subject", "seed"]
            .into_iter()
            .chain(names)
            .chain(["score", "purpose", "failure"]),
    );
    for (id, entry) in ledger.entries.iter().enumerate() {
        let (score, failure) = match &entry.outcome {
            Some(Outcome::Score(score) | Outcome::Suite(score, _)) => (Value::Real(*score), ""),
            Some(Outcome::Failure(cause)) => ("".into(), cause.as_str()),
            None => continue,
        };
        let subject = &ledger.tuning.subjects().names()[entry.request.subject];
        let values = parameters
            .iter()
            .zip(entry.request.configuration.codes())
            .map(|(p, code)| p.value(code));
        let first = [Value::Integer(id as i64), subject.as_str().into(), ledger.seed(id).into()];
        let last = [score, if entry.is_check { "check" } else { "tuning" }.into(), failure.into()];
        table.row(first.into_iter().chain(values).chain(last));
    }
    table
}
