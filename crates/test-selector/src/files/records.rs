//! Costs and failures, from JUnit reports and tables.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use core_metrics::stats::median;
use sbst_io::{Column, JunitReport, Names, Outcome, ReadError, Row, Table, TestCase, read_text};

use crate::suite::COSTS;
use crate::{Required, Test};

const COST_COLUMNS: [&str; 4] = ["cost", "duration", "time", "seconds"];
const RATE_COLUMNS: [&str; 2] = ["failure_rate", "fault"];
const OUTCOME_COLUMNS: [&str; 4] = ["outcome", "verdict", "status", "result"];

/// The tests of all files, each with the median of its costs.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Test>, ReadError> {
    let (mut records, mut reports) = (Records::default(), Vec::new());
    for path in paths {
        if path.is_dir() {
            reports.extend(JunitReport::read_folder(path)?);
            continue;
        }
        let text = read_text(path)?;
        if text.trim_start().starts_with('<') {
            reports.push(JunitReport::parse(&text, path)?);
        } else {
            records.add_table(text, path)?;
        }
    }
    if reports.iter().all(|report| report.started.is_some()) {
        reports.sort_by_key(|report| report.started);
    }
    reports.into_iter().for_each(|report| records.add_report(report.cases));
    Ok(records.names.iter().zip(records.records).map(|(name, own)| own.into_test(name)).collect())
}

#[derive(Default)]
struct Records {
    names: Names,
    records: Vec<Record>,
}

#[derive(Default)]
struct Record {
    /// The costs and outcomes of its runs, the oldest first.
    runs: Vec<(f64, Outcome)>,
    /// The failure rate that a table states.
    rate: Option<f64>,
}

impl Records {
    fn of(&mut self, name: &str) -> &mut Record {
        let index = self.names.intern(name);
        self.records.resize_with(self.names.len(), Record::default);
        &mut self.records[index]
    }

    /// Cases of one name within a report are parts of one run.
    fn add_report(&mut self, cases: Vec<TestCase>) {
        let mut seen = Names::default();
        for TestCase { name, seconds, outcome } in cases {
            let is_repeat = seen.len() > seen.intern(&name);
            let runs = &mut self.of(&name).runs;
            match runs.last_mut().filter(|_| is_repeat) {
                Some(run) => *run = (run.0 + seconds, run.1.max(outcome)),
                None => runs.push((seconds, outcome)),
            }
        }
    }

    /// A row is a test or, if there is a column of outcomes, a run.
    fn add_table(&mut self, text: String, path: &Path) -> Result<(), ReadError> {
        let open = |name| Table::from_reader(Cursor::new(text.clone()), path, [name]);
        let (mut table, [test]) = open("test").or_else(|error| open("name").map_err(|_| error))?;
        let cost = any_column(&table, &COST_COLUMNS)?.map_or_else(|| table.require("cost"), Ok)?;
        let rate = any_column(&table, &RATE_COLUMNS)?;
        let outcome = any_column(&table, &OUTCOME_COLUMNS)?;
        let mut seen = Names::default();
        while let Some(row) = table.next_row()? {
            let name = row.text(test)?;
            if outcome.is_none() && seen.len() > seen.intern(name) {
                let problem = format!(
                    "the test `{name}` is listed twice; give it one row, or add an `outcome` \
                     column if each row is a run"
                );
                return Err(row.error(test, problem));
            }
            let record = self.of(name);
            let outcome =
                outcome.map_or(Ok(Outcome::Passed), |column| read_outcome(row, column))?;
            record.runs.push((read_cost(row, cost, name, outcome)?, outcome));
            record.rate = rate.map_or(Ok(None), |column| read_rate(row, column))?.or(record.rate);
        }
        Ok(())
    }
}

impl Record {
    fn into_test(mut self, name: &str) -> Test {
        if self.runs.iter().any(|run| run.1 != Outcome::Skipped) {
            self.runs.retain(|run| run.1 != Outcome::Skipped);
        }
        let costs: Vec<_> = self.runs.iter().map(|run| run.0).collect();
        let failures = self.runs.iter().filter(|run| run.1 == Outcome::Failed).count();
        let rate = self.rate.unwrap_or(failures as f64 / self.runs.len() as f64);
        let test = Test::new(name, median(&costs).unwrap_or_default()).failure_rate(rate);
        match self.runs.last() {
            Some((_, Outcome::Failed)) => test.required(Required::FailedLastTime),
            _ => test,
        }
    }
}

fn any_column(table: &Table, names: &[&str]) -> Result<Option<Column>, ReadError> {
    names.iter().find_map(|name| table.column(name).transpose()).transpose()
}

fn read_cost(row: Row<'_>, column: Column, test: &str, outcome: Outcome) -> Result<f64, ReadError> {
    match row.optional_number(column)? {
        Some(cost) if COSTS.contains(&cost) => Ok(cost),
        Some(cost) if cost < 0.0 => {
            Err(row.error(column, format!("`{test}` has a negative cost; give 0 or more")))
        }
        Some(_) => Err(row.error(column, format!("`{test}` has a cost over the limit of 1e30"))),
        None if outcome == Outcome::Skipped => Ok(0.0),
        None => {
            Err(row.error(column, format!("the cost of `{test}` is missing; give an estimate")))
        }
    }
}

fn read_rate(row: Row<'_>, column: Column) -> Result<Option<f64>, ReadError> {
    match row.number_or_truth(column)? {
        Some(rate) if !(0.0..=1.0).contains(&rate) => {
            Err(row.error(column, format!("{rate} is not a failure rate from 0 to 1")))
        }
        rate => Ok(rate),
    }
}

fn read_outcome(row: Row<'_>, column: Column) -> Result<Outcome, ReadError> {
    match &*row.text(column)?.to_lowercase() {
        "pass" | "passed" | "ok" | "success" | "0" => Ok(Outcome::Passed),
        "fail" | "failed" | "failure" | "error" | "1" => Ok(Outcome::Failed),
        "skip" | "skipped" | "ignored" => Ok(Outcome::Skipped),
        _ => Err(row.error(column, "an outcome is `passed` (or 0), `failed` (or 1) or `skipped`")),
    }
}
