//! Costs and failures, from JUnit reports and tables.

use std::path::{Path, PathBuf};

use core_metrics::stats::median;
use sbst_io::{
    Column, JunitReport, Names, Outcome, ReadError, Repetitions, Row, Table, TestCase, read_text,
};

use crate::suite::COSTS;
use crate::{Required, Test};

const COST_COLUMNS: [&str; 4] = ["cost", "duration", "time", "seconds"];
const RATE_COLUMNS: [&str; 2] = ["failure_rate", "fault"];
const OUTCOME_COLUMNS: [&str; 4] = ["outcome", "verdict", "status", "result"];
/// Columns that may tell two tests of one name apart.
const PLACE_COLUMNS: [&str; 7] =
    ["class", "classname", "file", "module", "package", "project", "suite"];

/// The tests of all files, each with the median of its costs, or NaN if no run has one.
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
    // Two modules may each have a test of one name, and the runs of one say nothing of the other.
    let (mut modules, mut parts) = (Names::from_iter([""]), vec![records]);
    for report in reports {
        let module = modules.intern(&report.module);
        parts.resize_with(modules.len(), Records::default);
        parts[module].add_report(report.cases);
    }
    let (mut names, mut tests) = (Names::default(), Vec::<Test>::new());
    for part in parts {
        for (name, record) in part.names.iter().zip(part.records) {
            match tests.get_mut(names.intern(name)) {
                Some(namesake) => namesake.absorb(&record.into_test(name)),
                None => tests.push(record.into_test(name)),
            }
        }
    }
    Ok(tests)
}

impl Test {
    /// A runner's filter selects both, so they are one test that costs the sum and fails if either does.
    fn absorb(&mut self, other: &Self) {
        self.cost += other.cost;
        self.failure_rate = self.failure_rate.max(other.failure_rate);
        self.required = self.required.or(other.required);
        self.cannot_fail &= other.cannot_fail;
    }
}

#[derive(Default)]
struct Records {
    names: Names,
    records: Vec<Record>,
}

#[derive(Default)]
struct Record {
    /// The costs and outcomes of its runs, the oldest first.
    runs: Vec<(Option<f64>, Outcome)>,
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
        for TestCase { name, seconds, lacks_time, outcome, .. } in cases {
            let seconds = (!lacks_time).then_some(seconds);
            let is_repeat = seen.len() > seen.intern(&name);
            let runs = &mut self.of(&name).runs;
            match runs.last_mut() {
                Some((sum, worst)) if is_repeat => {
                    *sum = sum.iter().copied().chain(seconds).reduce(|a, b| a + b);
                    *worst = outcome.max(*worst);
                }
                _ => runs.push((seconds, outcome)),
            }
        }
    }

    /// A row is a test or, if there is a column of outcomes, a run.
    fn add_table(&mut self, text: String, path: &Path) -> Result<(), ReadError> {
        let (mut table, test) = Table::from_text_by_any(text, path, "test", &["name"])?;
        let cost = table.any_column(&COST_COLUMNS)?.map_or_else(|| table.require("cost"), Ok)?;
        let rate = table.any_column(&RATE_COLUMNS)?;
        let outcome = table.any_column(&OUTCOME_COLUMNS)?;
        let places: Vec<_> =
            PLACE_COLUMNS.iter().filter_map(|name| table.column(name).ok()?).collect();
        let mut identity = Repetitions::watching(&table, &places);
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
            identity.add(row, [name]);
            let record = self.of(name);
            record.runs.push(match outcome {
                Some(column) => read_run(row, [cost, column], name)?,
                None => (read_cost(row, cost, name)?, Outcome::Passed),
            });
            record.rate = rate.map_or(Ok(None), |column| read_rate(row, column))?.or(record.rate);
        }
        match identity.factors().next() {
            Some(factor) => Err(table.error(format!(
                "{factor}; make that part of the tests' names, or if they are runs of one test, \
                 delete the column"
            ))),
            None => Ok(()),
        }
    }
}

impl Record {
    fn into_test(mut self, name: &str) -> Test {
        let cannot_fail = matches!(self.runs.last(), Some((_, Outcome::Skipped)));
        let has_run = self.runs.iter().any(|run| run.1 != Outcome::Skipped);
        if has_run {
            self.runs.retain(|run| run.1 != Outcome::Skipped);
        }
        let costs: Vec<_> = self.runs.iter().filter_map(|run| run.0).collect();
        let cost = median(&costs).unwrap_or(if has_run { f64::NAN } else { 0.0 });
        let failures = self.runs.iter().filter(|run| run.1 == Outcome::Failed).count();
        let rate = self.rate.unwrap_or(failures as f64 / self.runs.len() as f64);
        let test = Test { cannot_fail, ..Test::new(name, cost).failure_rate(rate) };
        match self.runs.last() {
            Some((_, Outcome::Failed)) => test.required(Required::FailedLastTime),
            _ => test,
        }
    }
}

/// As in a report, a run's time may be missing, or negative where a runner has none.
fn read_run(
    row: Row<'_>,
    [cost, outcome]: [Column; 2],
    test: &str,
) -> Result<(Option<f64>, Outcome), ReadError> {
    let is_known = row.optional_number(cost)?.is_some_and(|cost| cost >= 0.0);
    let cost = if is_known { read_cost(row, cost, test)? } else { None };
    Ok((cost, read_outcome(row, outcome)?))
}

fn read_cost(row: Row<'_>, column: Column, test: &str) -> Result<Option<f64>, ReadError> {
    match row.optional_number(column)? {
        Some(cost) if COSTS.contains(&cost) => Ok(Some(cost)),
        Some(cost) if cost < 0.0 => {
            Err(row.error(column, format!("`{test}` has a negative cost; give 0 or more")))
        }
        Some(_) => Err(row.error(column, format!("`{test}` has a cost over the limit of 1e30"))),
        None => Ok(None),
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
        "skip" | "skipped" | "ignored" | "disabled" | "xfail" | "xfailed" | "xpass" | "xpassed" => {
            Ok(Outcome::Skipped)
        }
        _ => Err(row.error(column, "an outcome is `passed` (or 0), `failed` (or 1) or `skipped`")),
    }
}
