//! A history from the files that a team has.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use sbst_io::{Outcome, read_list};

use super::records;
use super::roster::without_summary;
use super::tree::Tree;
use crate::changed::changed_paths;
use crate::{Error, History, Order, Result, Run};

impl History {
    /// Reads JUnit XML reports, folders of them, or tables of runs, the oldest first. A build ends
    /// where a table's column `build` says so, or else before a test runs again.
    pub fn read(paths: impl IntoIterator<Item: Into<PathBuf>>) -> Result<Self> {
        let paths = paths.into_iter().map(Into::into).collect_vec();
        let parts = records::read_parts(&paths)?;
        let mut tree = Tree::near(paths.first());
        let records = parts.iter().flat_map(|part| part.names.iter().zip(&part.records));
        let records = records.map(|(name, record)| (tree.node_id(name), record)).collect_vec();
        let mut runs = Vec::new();
        for (test, record) in &records {
            for run in record.runs.iter().filter(|run| run.outcome != Outcome::Skipped) {
                let (failed, seconds) = (run.outcome == Outcome::Failed, run.cost);
                runs.push((run.build, Run { test, failed, seconds: seconds.unwrap_or(f64::NAN) }));
            }
        }
        runs.sort_by_key(|&(build, run)| (build, run.test));
        let mut history = Self::default();
        records.iter().for_each(|(test, _)| history.mention(test, None));
        for build in runs.chunk_by(|a, b| a.0 == b.0) {
            history.add(&build.iter().map(|run| run.1).coalesce(join_namesakes).collect_vec());
        }
        records.iter().for_each(|(test, record)| history.mention(test, record.rate));
        Ok(history)
    }

    /// [`History::order`], or with a list of the `suite` [`History::order_of`]. The file `changed`
    /// is a diff, or has a path on each line.
    pub fn order_by_files(&self, suite: Option<&Path>, changed: Option<&Path>) -> Result<Order> {
        let changed = changed.map(changed_paths).transpose()?.unwrap_or_default();
        let order = match suite {
            Some(path) => self.order_of(&without_summary(read_list(path)?), &changed),
            None => self.order(&changed),
        };
        if order.tests.is_empty() { Err(Error::NoTests) } else { Ok(order) }
    }
}

/// A runner's filter selects both, so they are one run that takes the sum and fails if either does.
fn join_namesakes<'a>(a: Run<'a>, b: Run<'a>) -> Result<Run<'a>, (Run<'a>, Run<'a>)> {
    if a.test != b.test {
        return Err((a, b));
    }
    Ok(Run { failed: a.failed || b.failed, seconds: a.seconds + b.seconds, ..a })
}
