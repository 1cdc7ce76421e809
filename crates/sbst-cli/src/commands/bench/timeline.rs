//! `sbst bench changes`.

use std::path::PathBuf;

use anyhow::Result;
use bench_prioritizer::History;

use super::changes::{DetectionOptions, FormatOption};
use super::columns::ColumnOptions;
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption};
use crate::output::{Output, show};

#[derive(clap::Args)]
pub struct Args {
    /// A history, github-action-benchmark's data.js, or the folder of asv's results
    history: PathBuf,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    detection: DetectionOptions,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let history = History::read_with(&self.history, &self.columns.get())?;
        let timeline = self.detection.gate()?.timeline(&history)?;
        let text = || match timeline.changes.is_empty() {
            true => timeline.summary(),
            false => format!("{}\n\n{}", show(&timeline.table()), timeline.summary()),
        };
        self.format.print(output, &timeline, text, || timeline.to_markdown())?;
        self.report.write(|| Ok(timeline.report(&history).to_html()))?;
        Ok(Finding::Done)
    }
}
