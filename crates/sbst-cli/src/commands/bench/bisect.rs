//! `sbst bench bisect`.

use anyhow::Result;
use bench_prioritizer::History;
use bench_prioritizer::runner::Runner;

use super::changes::DetectionOptions;
use super::columns::ColumnOptions;
use super::suite::SuiteOptions;
use crate::commands::Finding;
use crate::output::Output;
use crate::progress::Watcher;

#[derive(clap::Args)]
#[command(after_help = "It looks for the largest slowdown between the ends, or else the largest \
                        gain; --filter picks the benchmark. The exit status is 1 if it finds no \
                        single commit.")]
pub struct Args {
    /// A commit from before the change
    #[arg(long, value_name = "REV")]
    old: String,
    /// One from after it
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    new: String,
    #[command(flatten)]
    running: SuiteOptions,
    #[command(flatten)]
    detection: DetectionOptions,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let (suite, watcher) = (self.running.get(&History::default())?, Watcher::new("benchmarks"));
        let found = (self.running.applied_to(Runner::without_history(&suite)))
            .gate(self.detection.gate()?)
            .columns(self.columns.get())
            .observer(&watcher)
            .bisect(&self.old, &self.new, |probe| watcher.note(probe.to_string()))?;
        drop(watcher);
        output.print(&found, || found.summary())?;
        Ok(if found.first_changed.is_some() { Finding::Done } else { Finding::Negative })
    }
}
