//! `sbst bench evaluate`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bench_prioritizer::{Budget, Strategy, WalkForward, WalkScores};

use super::columns::ColumnOptions;
use super::ordering::{CodeOptions, StrategyOptions, read_history, strategy_names};
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption, TimeOption};
use crate::output::{Output, show};
use crate::progress::Watcher;

#[derive(clap::Args)]
#[command(
    after_help = "In the paths of --coverage and --changed, {version} stands for each version."
)]
pub struct Args {
    /// A stored history, or a table `version,benchmark,value[,unit,error]`, oldest version first
    history: PathBuf,
    /// The strategies to score
    #[arg(
        long = "strategy",
        value_name = "NAME,…",
        value_delimiter = ',',
        default_value = "forecast,greedy-ch",
        value_parser = strategy_names()
    )]
    strategies: Vec<Strategy>,
    /// How often a stochastic strategy orders each version [default: 1; with --paper 30]
    #[arg(long, value_name = "N")]
    repetitions: Option<usize>,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    code: CodeOptions,
    #[command(flatten)]
    options: StrategyOptions,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let scores = self.walk()?;
        ensure!(!scores.versions.is_empty(), "no version was scored before {}", scores.stop);
        output.print(&scores, || format!("{}\n\n{}", show(&scores.table()), scores.summary()))?;
        self.report.write(|| Ok(scores.report().to_html()))?;
        Ok(Finding::Done)
    }

    fn walk(&self) -> Result<WalkScores> {
        let history = read_history(&self.history, &self.columns.get())?;
        let fixed =
            (!self.code.is_per_version()).then(|| self.code.read(None, &history)).transpose()?;
        let watcher = Watcher::new("versions");
        let mut walk = WalkForward::new(&history, self.strategies.iter().copied())
            .settings(self.options.settings())
            .budget(self.time.limit(Budget::unlimited()))
            .seed(self.options.seed.get())
            .observer(&watcher);
        if let Some(repetitions) = self.repetitions {
            walk = walk.repetitions(repetitions);
        }
        Ok(match &fixed {
            Some(next) => walk.run_with(|_| Ok(next))?,
            None => walk.run_with(|version| self.code.read(Some(version), &history))?,
        })
    }
}
