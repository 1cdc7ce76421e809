//! `sbst tune replay`.

use std::path::PathBuf;

use anyhow::Result;
use sbst_report::{Plot, Report, Table};
use serde::Serialize;
use tuning_gain::{Replay, ReplayScore, StopReason, Strategy};

use super::recorded::{Assignment, RecordedOptions, assignment};
use super::{rounded, strategy_names};
use crate::options::{ReportOption, ThreadsOption};
use crate::output::{Output, table};
use crate::progress::Watcher;

const HEADER: [&str; 6] = ["strategy", "trials", "mean gain", "error", "median", "best suites"];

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

#[derive(Serialize)]
struct Replayed {
    subjects: usize,
    left_out: usize,
    splits: usize,
    stop: Option<StopReason>,
    scores: Vec<ReplayScore>,
}

impl Args {
    pub fn run(self, output: Output) -> Result<()> {
        self.threads.apply()?;
        let replayed = self.replay()?;
        output.print(&replayed, || {
            format!("{}\n\n{}", table(HEADER, replayed.rows()), replayed.caption())
        })?;
        self.report.write(|| Ok(replayed.page()))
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
        let deadline = self.recorded.deadline(&watcher);
        let replay =
            Replay::new(&runs)?.splits(self.recorded.splits(&deadline)).warm_start(!self.cold);
        let replay = self.cutoff.into_iter().fold(replay, Replay::cutoff);
        let scores =
            replay.run(&strategies, &Vec::from_iter(self.trials.iter().copied().map(f64::from)))?;
        let (subjects, splits) =
            (replay.subjects(), scores.first().map_or(0, |score| score.gains.len()));
        Ok(Replayed {
            subjects,
            left_out: runs.subjects().names().len() - subjects,
            splits,
            stop: deadline.reason().filter(|_| splits < self.recorded.splits),
            scores,
        })
    }
}

impl Replayed {
    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.scores.iter().map(|score| {
            let gains = [score.mean, score.error, score.median, score.best_suites].map(rounded);
            [score.strategy.clone(), score.budget.to_string()].into_iter().chain(gains).collect()
        })
    }

    fn caption(&self) -> String {
        let Self { subjects, left_out, splits, .. } = self;
        format!(
            "The gain over the default on held-out seeds, summed over 40% of {subjects} subjects, in {splits} splits.\n\
             Best suites is what each subject's highest trial shows instead, luck included.\n\
             Left out for lack of two runs of each configuration: {left_out} subjects."
        )
    }

    fn page(&self) -> String {
        let plot = Plot::new("Gain by budget", "trials", "mean gain on held-out seeds");
        let plot =
            self.scores.chunk_by(|a, b| a.strategy == b.strategy).fold(plot, |plot, scores| {
                let mut points: Vec<_> =
                    scores.iter().map(|score| (score.budget, score.mean)).collect();
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                plot.line(&scores[0].strategy, [(0.0, 0.0)].into_iter().chain(points))
            });
        let mut report = Report::new("Tuning strategies on recorded runs");
        report.text(self.caption()).plot(plot).table(Table::new(HEADER, self.rows())).to_html()
    }
}
