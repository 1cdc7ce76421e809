//! `sbst bench record`.

use std::path::PathBuf;

use anyhow::Result;
use bench_prioritizer::detection::{Change, Verdict};
use bench_prioritizer::gate::Gate;
use bench_prioritizer::{ChangeList, Store};
use serde::Serialize;

use super::changes::{DetectionOptions, FormatOption, describe_changes};
use super::columns::ColumnOptions;
use crate::commands::Finding;
use crate::output::{Output, note, printable};

#[derive(clap::Args)]
pub struct Args {
    /// The history's file, which is created if it is missing
    history: PathBuf,
    /// Result files or folders of any harness
    #[arg(required_unless_present = "rename", requires = "version")]
    results: Vec<PathBuf>,
    /// The version that was measured, such as a commit. Recording it again replaces its results.
    #[arg(long, value_name = "NAME", requires = "results")]
    version: Option<String>,
    /// Give a benchmark's past to its new name, before recording
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    rename: Vec<String>,
    /// Exit with 1 if a benchmark is slower or has failed
    #[arg(long)]
    check: bool,
    /// Call a slowdown slower in every run, until it is undone or accepted
    #[arg(long)]
    until_accepted: bool,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    detection: DetectionOptions,
    #[command(flatten)]
    columns: ColumnOptions,
}

#[derive(Serialize)]
struct Recorded {
    version: Option<String>,
    /// The measurements that this call stored.
    recorded: usize,
    /// The benchmarks among them that gave no value.
    failed: Vec<String>,
    /// What went wrong outside any one benchmark.
    failures: Vec<String>,
    /// What became of each since the versions before.
    changes: Vec<Change>,
    /// The size of the whole history.
    versions: usize,
    benchmarks: usize,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let results = self.columns.reader().read(&self.results)?;
        let gate = Gate { until_accepted: self.until_accepted, ..self.detection.gate()? };
        let mut changes = Vec::new();
        let history = Store::new(&self.history).update(|history| {
            for [old, new] in self.rename.as_chunks().0 {
                history.rename(old, new)?;
            }
            if let Some(version) = &self.version {
                changes = gate.record(history, version, &results)?;
            }
            Ok(())
        })?;

        let mut failed = Vec::new();
        for sample in results.samples() {
            let Some(reason) = sample.problem() else { continue };
            note(format_args!(
                "note: `{}` is recorded without a value: {reason}",
                sample.benchmark
            ));
            failed.push(sample.benchmark.clone());
        }
        for failure in results.failures() {
            note(format_args!("note: the run failed: {failure}"));
        }
        let recorded = Recorded {
            version: self.version,
            recorded: changes.len(),
            failed,
            failures: results.failures().to_vec(),
            changes,
            versions: history.versions().len(),
            benchmarks: history.benchmarks().len(),
        };
        let problems = [&recorded.failed[..], &recorded.failures].concat();
        let problems: Vec<_> =
            problems.iter().map(|problem| format!("failed: {problem}")).collect();
        let markdown = || ChangeList::new(&recorded.changes).to_markdown(&problems);
        self.format.print(output, &recorded, || describe(&recorded), markdown)?;
        let is_slower = recorded.changes.iter().any(|change| change.verdict == Verdict::Slower);
        let has_failed = self.check && (is_slower || !problems.is_empty());
        Ok(if has_failed { Finding::Negative } else { Finding::Done })
    }
}

fn describe(
    Recorded { version, recorded, changes, versions, benchmarks, .. }: &Recorded,
) -> String {
    let size = format!("Versions in the history: {versions}; benchmarks: {benchmarks}.");
    let Some(version) = version else { return format!("Renamed. {size}") };
    let done = format!("Results recorded for {}: {recorded}. {size}", printable(version));
    let changes = describe_changes(&ChangeList::new(changes), false);
    if *versions == 1 { done } else { format!("{changes}\n{done}") }
}
