//! `sbst bench run`.

use std::path::PathBuf;

use anyhow::Result;
use bench_prioritizer::detection::Change;
use bench_prioritizer::gate::Gate;
use bench_prioritizer::runner::{Run, Runner, TargetRun};
use bench_prioritizer::{ChangeList, Store};
use serde::Serialize;

use super::changes::{DetectionOptions, FormatOption, describe_changes};
use super::columns::ColumnOptions;
use super::ordering::CodeOptions;
use super::suite::SuiteOptions;
use crate::commands::Finding;
use crate::options::ReportOption;
use crate::output::{Output, printable};
use crate::progress::Watcher;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a benchmark is slower, fails or times out, or if \
                        nothing was measured.")]
pub struct Args {
    /// The history to order by and compare with; it need not exist yet
    #[arg(required_unless_present = "against")]
    history: Option<PathBuf>,
    #[command(flatten)]
    running: SuiteOptions,
    /// Also build this commit, and run both versions by turns. The history then only gives the order.
    #[arg(long, value_name = "REV", conflicts_with_all = ["version", "baseline", "until_accepted"])]
    against: Option<String>,
    /// Record the results under this version, such as a commit
    #[arg(long, value_name = "NAME")]
    version: Option<String>,
    /// Compare with this result file or folder, and not with the history
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    /// A benchmark that --time has left out for this many versions goes first [default: 5]
    #[arg(long, value_name = "N")]
    patience: Option<usize>,
    /// Call a slowdown slower in every run, until it is undone or accepted
    #[arg(long)]
    until_accepted: bool,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    detection: DetectionOptions,
    #[command(flatten)]
    code: CodeOptions,
    #[command(flatten)]
    columns: ColumnOptions,
}

#[derive(Serialize)]
struct Document<'a> {
    changes: Vec<&'a Change>,
    #[serde(flatten)]
    run: &'a Run,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let store =
            self.history.as_ref().map(|path| Store::new(path).with_columns(self.columns.get()));
        let history = store.as_ref().map(Store::load).transpose()?.unwrap_or_default();
        let suite = self.running.get(&history)?;
        let affected = self.code.read(None, &history)?.affected();
        let baseline =
            self.baseline.as_ref().map(|path| self.columns.reader().read([path])).transpose()?;
        drop(history);

        let watcher = Watcher::new("benchmarks");
        let runner = store
            .as_ref()
            .map_or(Runner::without_history(&suite), |store| Runner::new(&suite, store));
        let mut runner = (self.running.applied_to(runner))
            .gate(Gate { until_accepted: self.until_accepted, ..self.detection.gate()? })
            .columns(self.columns.get())
            .affected(&affected)
            .observer(&watcher);
        if let Some(version) = &self.version {
            runner = runner.record_as(version);
        }
        if let Some(baseline) = &baseline {
            runner = runner.baseline(baseline);
        }
        if let Some(patience) = self.patience {
            runner = runner.patience(patience);
        }
        let tell = |target: &TargetRun| target.news().for_each(|line| watcher.note(line));
        let run = match &self.against {
            Some(revision) => runner.against(revision, tell)?,
            None => runner.run(tell)?,
        };
        drop(watcher);

        let document = Document { changes: run.changes().collect(), run: &run };
        self.format.print(output, &document, || self.describe(&run), || run.to_markdown())?;
        self.report.write(|| Ok(run.report().to_html()))?;
        Ok(if run.passed() { Finding::Done } else { Finding::Negative })
    }

    fn describe(&self, run: &Run) -> String {
        let pairs: usize = run.outcomes.iter().map(|outcome| outcome.forks).sum();
        let recorded = match &self.version {
            _ if self.against.is_some() => format!("Pairs of forks: {pairs}."),
            Some(version) => format!("Recorded as {}.", printable(version)),
            None => "Nothing was recorded; --version does that.".into(),
        };
        let changes = describe_changes(&ChangeList::new(run.changes()), false);
        format!("{changes}\n{}\n{recorded}", run.summary())
    }
}
