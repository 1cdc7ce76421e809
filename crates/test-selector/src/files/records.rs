//! Costs and failures, from JUnit reports and tables.

use std::path::{Path, PathBuf};

use core_metrics::stats::median;
use foldhash::HashSet;
use sbst_io::{
    COST_COLUMNS, Column, JunitReport, Names, Outcome, ReadError, Repetitions, Row, Table,
    TestCase, read_text,
};

use crate::suite::COSTS;
use crate::{Required, Test};

const BUILD_COLUMNS: [&str; 2] = ["build", "cycle"];
const RATE_COLUMNS: [&str; 2] = ["failure_rate", "fault"];
const OUTCOME_COLUMNS: [&str; 4] = ["outcome", "verdict", "status", "result"];
/// Columns that may tell two tests of one name apart.
const PLACE_COLUMNS: [&str; 7] =
    ["class", "classname", "file", "module", "package", "project", "suite"];

/// The tests of all files, each with the median of its costs, or NaN if no run has one.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Test>, ReadError> {
    let (mut names, mut tests) = (Names::default(), Vec::<Test>::new());
    for part in read_parts(paths)? {
        for (name, record) in part.names.iter().zip(part.records) {
            match tests.get_mut(names.intern(name)) {
                Some(namesake) => namesake.absorb(&record.into_test(name)),
                None => tests.push(record.into_test(name)),
            }
        }
    }
    Ok(tests)
}

/// The records of each module. Two may each have a test of one name, and the runs of one say
/// nothing of the other.
pub fn read_parts(paths: &[PathBuf]) -> Result<Vec<Records>, ReadError> {
    let (mut records, mut reports, mut build) = (Records::default(), Vec::new(), 0);
    for path in paths {
        if path.is_dir() {
            reports.extend(JunitReport::read_folder(path)?);
            continue;
        }
        let text = read_text(path)?;
        if text.trim_start().starts_with('<') {
            reports.push(JunitReport::parse(&text, path)?);
        } else {
            records.add_table(text, path, &mut build)?;
        }
    }
    if reports.iter().all(|report| report.started.is_some()) {
        reports.sort_by_key(|report| report.started);
    }
    let (mut modules, mut parts) = (Names::from_iter([""]), vec![records]);
    for report in reports {
        let module = modules.intern(&report.module);
        parts.resize_with(modules.len(), Records::default);
        build += usize::from(report.cases.iter().any(|case| parts[module].has(&case.name, build)));
        parts[module].add_report(without_subtests(report.cases), build);
    }
    Ok(parts)
}

/// Go reports a test, and again each part of it. The test has the time and the failures of all.
fn without_subtests(mut cases: Vec<TestCase>) -> Vec<TestCase> {
    fn parent(name: &str) -> Option<&str> {
        let own = name.find("#Test").or_else(|| name.find("#Fuzz"))?;
        Some(&name[..own + name[own..].find('/')?])
    }
    if cases.iter().any(|case| parent(&case.name).is_some()) {
        let names: HashSet<_> = cases.iter().map(|case| case.name.clone()).collect();
        cases.retain(|case| parent(&case.name).is_none_or(|parent| !names.contains(parent)));
    }
    cases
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
pub struct Records {
    pub names: Names,
    pub records: Vec<Record>,
}

#[derive(Default)]
pub struct Record {
    /// The oldest first.
    pub runs: Vec<Recorded>,
    /// The failure rate that a table states.
    pub rate: Option<f64>,
}

pub struct Recorded {
    pub cost: Option<f64>,
    pub outcome: Outcome,
    /// The number of its build, which is higher for a later one.
    pub build: usize,
}

impl Records {
    fn of(&mut self, name: &str) -> &mut Record {
        let index = self.names.intern(name);
        self.records.resize_with(self.names.len(), Record::default);
        &mut self.records[index]
    }

    /// Whether the test's last run was in this build.
    fn has(&self, name: &str, build: usize) -> bool {
        let last = self.names.find(name).and_then(|test| self.records[test].runs.last());
        last.is_some_and(|run| run.build == build)
    }

    /// Cases of one name within a report are parts of one run.
    fn add_report(&mut self, cases: Vec<TestCase>, build: usize) {
        for TestCase { name, seconds, lacks_time, outcome, .. } in cases {
            let seconds = (!lacks_time).then_some(seconds);
            let runs = &mut self.of(&name).runs;
            match runs.last_mut() {
                Some(Recorded { cost: sum, outcome: worst, build: own }) if *own == build => {
                    *sum = sum.iter().copied().chain(seconds).reduce(|a, b| a + b);
                    *worst = outcome.max(*worst);
                }
                _ => runs.push(Recorded { cost: seconds, outcome, build }),
            }
        }
    }

    /// A row is a test or, if there is a column of outcomes, a run. `latest` is the last build so far.
    fn add_table(
        &mut self,
        text: String,
        path: &Path,
        latest: &mut usize,
    ) -> Result<(), ReadError> {
        let (mut table, test) = Table::from_text_by_any(text, path, "test", &["name"])?;
        let cost = table.any_column(&COST_COLUMNS)?.map_or_else(|| table.require("cost"), Ok)?;
        let rate = table.any_column(&RATE_COLUMNS)?;
        let outcome = table.any_column(&OUTCOME_COLUMNS)?;
        let places: Vec<_> =
            PLACE_COLUMNS.iter().filter_map(|name| table.column(name).ok()?).collect();
        let mut identity = Repetitions::watching(&table, &places);
        let builds = BUILD_COLUMNS.iter().find_map(|name| table.column(name).ok()?);
        let (mut seen, mut ids, first) = (Names::default(), Names::default(), *latest + 1);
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
            let build = match builds {
                Some(column) => first + ids.intern(row.get(column)),
                None => *latest + usize::from(self.has(name, *latest)),
            };
            *latest = build.max(*latest);
            let (cost, outcome) = match outcome {
                Some(column) => read_run(row, [cost, column], name)?,
                None => (read_cost(row, cost, name)?, Outcome::Passed),
            };
            let record = self.of(name);
            record.runs.push(Recorded { cost, outcome, build });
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
        let cannot_fail = self.runs.last().is_some_and(|run| run.outcome == Outcome::Skipped);
        let has_run = self.runs.iter().any(|run| run.outcome != Outcome::Skipped);
        if has_run {
            self.runs.retain(|run| run.outcome != Outcome::Skipped);
        }
        let costs: Vec<_> = self.runs.iter().filter_map(|run| run.cost).collect();
        let cost = median(&costs).unwrap_or(if has_run { f64::NAN } else { 0.0 });
        let failures = self.runs.iter().filter(|run| run.outcome == Outcome::Failed).count();
        let rate = self.rate.unwrap_or(failures as f64 / self.runs.len() as f64);
        let test = Test { cannot_fail, ..Test::new(name, cost).failure_rate(rate) };
        match self.runs.last().map(|run| run.outcome) {
            Some(Outcome::Failed) => test.required(Required::FailedLastTime),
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
