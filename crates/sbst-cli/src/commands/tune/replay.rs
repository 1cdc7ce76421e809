//! `sbst tune replay`.

use std::path::PathBuf;

use anyhow::Result;
use tuning_gain::{Replay, Replayed, Strategy};

use super::recorded::{Assignment, RecordedOptions, assignment};
use super::strategy_names;
use crate::options::{ReportOption, ThreadsOption};
use crate::output::{Output, show};
use crate::progress::Watcher;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("space").args(["parameters", "run_length"]).multiple(true).required(true))]
pub struct Args {
    /// A row for each run: `subject` or `class`, the parameters and the score
    runs: PathBuf,
    /// A column to tune, and its default
    #[arg(long = "parameter", value_name = "COLUMN=DEFAULT", value_parser = assignment)]
    parameters: Vec<Assignment>,
    /// The column of the run length, and its default
    #[arg(long, value_name = "COLUMN=DEFAULT", value_parser = assignment)]
    run_length: Option<Assignment>,
    /// The budgets
    #[arg(long, value_name = "N,…", value_delimiter = ',', default_value = "120,720")]
    trials: Vec<u32>,
    /// The strategies [default: adaptive, prioritized-rs, prioritized-ga, and longer-runs if it can]
    #[arg(long = "strategy", value_name = "NAME,…", value_delimiter = ',', value_parser = strategy_names())]
    strategies: Vec<Strategy>,
    /// The share of the classes that the paper's strategies tune [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    cutoff: Option<f64>,
    /// Let the adaptive strategy learn nothing from the training classes
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    recorded: RecordedOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<()> {
        self.threads.apply()?;
        let replayed = self.replay()?;
        output.print(&replayed, || format!("{}\n\n{replayed}", show(&replayed.table())))?;
        self.report.write(|| Ok(replayed.report().to_html()))
    }

    fn replay(&self) -> Result<Replayed> {
        let defaults: Vec<_> = self.parameters.iter().chain(&self.run_length).cloned().collect();
        let runs = self.recorded.read(
            &self.runs,
            &defaults,
            self.run_length.as_ref().map(|(name, _)| name.as_str()),
        )?;
        let mut strategies = self.strategies.clone();
        if strategies.is_empty() {
            strategies =
                vec![Strategy::Adaptive, "prioritized-rs".parse()?, "prioritized-ga".parse()?];
            strategies.extend(self.run_length.as_ref().map(|_| Strategy::LongerRuns));
        }
        let watcher = Watcher::new("splits");
        let mut replay =
            Replay::new(&runs)?.splits(self.recorded.splits(&watcher)).warm_start(!self.cold);
        if let Some(cutoff) = self.cutoff {
            replay = replay.cutoff(cutoff);
        }
        Ok(replay.run(&strategies, &Vec::from_iter(self.trials.iter().copied().map(f64::from)))?)
    }
}
