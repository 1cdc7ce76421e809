//! The record as a suite for `test-selector`.

use std::path::Path;

use foldhash::HashMap;
use test_selector::{Coverage, Required, Suite, Test};

use crate::record::{Known, Record};
use crate::store::Store;
use crate::symbol::Symbol;
use crate::unit::Kind;
use crate::{Error, Reason, Result, Status};

/// The tests that were recorded last in the project at `root`, with their times and what they cover.
///
/// The elements are the project's functions and, if they [were recorded](crate::Tests::branches), the
/// branches in them. Test code is not among them. A test that is due must always run.
pub fn recorded_suite(root: impl AsRef<Path>) -> Result<Suite> {
    let root = root.as_ref();
    let (stored, _) = Store::latest(root)?.load();
    let mut records = stored.into_iter().map(|stored| stored.record);
    let mut record = records.next().ok_or(Error::NoRecord(root.join(".sbst")))?;
    for other in records {
        if other.tree.differences(&record.tree).is_empty() {
            record.merge(other);
        } else {
            log::warn!(
                "a shard's record is of other files, and counts only after the next `sbst test`"
            );
        }
    }

    let has_branches = record.tests.values().any(|test| test.branches.is_some());
    if !has_branches {
        log::warn!("the record has functions but no branches; `sbst test --branches` adds them");
    }
    let functions = functions(&record);
    let is_measured = |test: &Known| test.due.is_none() && test.branches.is_some() == has_branches;
    let measured = record.tests.iter().filter(|(_, test)| is_measured(test));
    let coverage: Coverage =
        measured.map(|(name, test)| (name, elements(test, &functions))).collect();
    let tests = record.tests.iter().map(|(name, known)| {
        let test = Test::new(name, known.past.seconds().unwrap_or_default());
        match known.due {
            Some(Reason::Failed) => test.required(Required::FailedLastTime),
            _ => test,
        }
    });
    Ok(Suite::new(tests)?.with_coverage(&coverage)?)
}

/// The names of the functions that are not test code.
fn functions(record: &Record) -> HashMap<Symbol, String> {
    let mut names = HashMap::default();
    for (path, file) in &record.tree.files {
        let bodies = file.units.iter().filter(|unit| unit.kind == Kind::Body && !unit.is_test);
        names.extend(
            bodies.map(|unit| (unit.id, format!("{path}:{} {}", unit.lines.start(), unit.name))),
        );
    }
    names
}

fn elements(test: &Known, functions: &HashMap<Symbol, String>) -> Vec<String> {
    // A test that cannot fail must not stand in for one that can.
    if test.status == Status::Skipped {
        return Vec::new();
    }
    let entered = test.trace.iter().filter_map(|id| functions.get(id).cloned());
    let branches = test.branches.iter().flatten();
    let taken =
        branches.filter_map(|(id, way)| Some(format!("{} branch {way:x}", functions.get(id)?)));
    entered.chain(taken).collect()
}
