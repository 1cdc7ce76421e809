//! `sbst test`.

use std::ffi::OsString;

use anyhow::Result;
use test_impact::{Budget, Echo, Outcome, Shard, StopReason, Tests, Within};

use crate::commands::Finding;
use crate::commands::select::Limit;
use crate::options::{ReportOption, ThreadsOption, TimeOption};
use crate::output::{Output, show};
use crate::progress::Interrupt;

/// Without `--why`, a dry run lists this many tests.
const ROWS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Only say which tests would run
    #[arg(long)]
    dry_run: bool,
    /// List every test that is due, and why
    #[arg(long)]
    why: bool,
    /// Run all tests, and record them afresh
    #[arg(long)]
    all: bool,
    /// Run only the likeliest to fail that fit this time, such as 90, 5m or 10%
    #[arg(long, value_name = "COST")]
    within: Option<Limit>,
    /// Run only one of several parts of equal cost, such as 2/8
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Files that matter only to tests that are seen to read them, such as '*.md'
    #[arg(long, value_name = "GLOB", num_args = 1..)]
    ignore: Vec<String>,
    /// Also record branches, for `sbst select --recorded`
    #[arg(long)]
    branches: bool,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: ReportOption,
    /// What runs all tests: pytest, cargo nextest run, mvn test or go test, with its options
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let interrupt = Interrupt::new();
        let mut tests = Tests::new(&self.command)
            .all(self.all)
            .branches(self.branches)
            .ignore(&self.ignore)
            .echo(if output.json { Echo::StandardError } else { Echo::AsUsual })
            .budget(self.time.limit(Budget::unlimited()))
            .observer(&interrupt);
        if let Some(shard) = self.shard {
            tests = tests.shard(shard);
        }
        tests = match self.within {
            Some(Limit::Cost(seconds)) => tests.within(Within::Seconds(seconds)),
            Some(Limit::Percent(percent)) => tests.within(Within::Percent(percent)),
            None => tests,
        };
        let outcome = if self.dry_run { tests.select()? } else { tests.run()? };
        output.print(&outcome, || self.describe(&outcome))?;
        self.report.write(|| Ok(outcome.report().to_html()))?;
        // A run that was interrupted must not turn a build green.
        let is_green = outcome.passed && outcome.stop != StopReason::Cancelled;
        Ok(if is_green || self.dry_run { Finding::Done } else { Finding::Negative })
    }

    fn describe(&self, outcome: &Outcome) -> String {
        let rows = match (self.why, self.dry_run) {
            (true, _) => outcome.due.len(),
            (false, true) => outcome.selected.len().min(ROWS),
            (false, false) => 0,
        };
        let mut text = String::new();
        if rows > 0 {
            text += &(show(&outcome.table(rows)) + "\n\n");
        }
        if self.dry_run && rows < outcome.selected.len() {
            text += &format!("{} more; --why lists all.\n\n", outcome.selected.len() - rows);
        }
        text + &outcome.summary()
    }
}
