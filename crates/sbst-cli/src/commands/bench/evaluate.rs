//! `sbst bench evaluate`.

use std::path::PathBuf;

use anyhow::Result;
use bench_prioritizer::{ChangeKind, Settings, Strategy, WalkForward, WalkScores};
use sbst_report::Table;

use super::columns::ColumnOptions;
use super::order_page;
use super::ordering::{CodeOptions, StrategyOptions, read_history, strategy_names};
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption, TimeOption};
use crate::output::{Output, table};
use crate::progress::Watcher;

const HEADER: [&str; 3] = ["strategy", "median", "mean"];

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
        let caption = caption(&scores);
        output.print(&scores, || format!("{}\n\n{caption}", table(HEADER, rows(&scores))))?;
        let page = || order_page::walk(&scores, &caption, Table::new(HEADER, rows(&scores)));
        self.report.write(|| Ok(page()))?;
        Ok(Finding::Done)
    }

    fn walk(&self) -> Result<WalkScores> {
        let history = read_history(&self.history, &self.columns.get())?;
        let fixed =
            (!self.code.is_per_version()).then(|| self.code.read(None, &history)).transpose()?;
        let watcher = Watcher::new("versions");
        let walk = WalkForward::new(&history, self.strategies.iter().copied())
            .settings(Settings { time: self.time.time, ..self.options.settings() })
            .observer(&watcher);
        let walk = self.repetitions.into_iter().fold(walk, WalkForward::repetitions);
        Ok(match &fixed {
            Some(next) => walk.run_with(|_| Ok(next))?,
            None => walk.run_with(|version| self.code.read(Some(version), &history))?,
        })
    }
}

fn rows(walk: &WalkScores) -> impl Iterator<Item = [String; 3]> {
    walk.strategies.iter().chain([&walk.random, &walk.oracle]).map(|scores| {
        [scores.strategy.clone(), format!("{:.3}", scores.median), format!("{:.3}", scores.mean)]
    })
}

fn caption(walk: &WalkScores) -> String {
    let kind = if walk.changes == ChangeKind::Raw { "raw" } else { "significant" };
    let stop = walk.stop.map(|stop| format!(" Stopped early: {stop}.")).unwrap_or_default();
    format!(
        "APFD-P on {kind} changes; higher is better. Versions scored: {}.{stop}",
        walk.versions.len()
    )
}
