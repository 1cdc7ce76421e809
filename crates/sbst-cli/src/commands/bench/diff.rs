//! `sbst bench diff`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bench_prioritizer::detection::{Detector, Diff, IntervalMethod};
use bench_prioritizer::harness::Reader;

use super::changes::{DetectionOptions, FormatOption, describe_changes};
use super::columns::ColumnOptions;
use crate::commands::Finding;
use crate::options::{ReportOption, SeedOption, ThreadsOption};
use crate::output::{Output, printable};

/// How many added or removed benchmarks are named without `--all`.
const NAMES_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "A ratio above 1 is slower, for a throughput too. The exit status is 1 if \
                        a benchmark is slower, or if the new run has a failure.")]
pub struct Args {
    /// A result file of any harness, or a folder of them
    old: PathBuf,
    /// The same for the new version
    new: PathBuf,
    /// In the old Criterion folder, read what `--save-baseline NAME` stored
    #[arg(long, value_name = "NAME")]
    old_baseline: Option<String>,
    /// The same for the new folder
    #[arg(long, value_name = "NAME")]
    new_baseline: Option<String>,
    /// Pass even if the new run lacks benchmarks, and its harness would not say that they failed
    #[arg(long)]
    allow_removed: bool,
    /// Also list the benchmarks that stayed the same
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    detection: DetectionOptions,
    /// If the whole suite has drifted, judge each benchmark against that drift
    #[arg(long)]
    remove_drift: bool,
    /// Use the paper's hierarchical bootstrap, with no least change. It raises more false alarms.
    #[arg(long, visible_alias = "paper")]
    bootstrap: bool,
    /// How often the bootstrap resamples
    #[arg(long, value_name = "N", default_value_t = 10_000, requires = "bootstrap")]
    replicates: usize,
    #[command(flatten)]
    seed: SeedOption,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let read = |path: &Path, baseline: &Option<String>| {
            Reader { baseline: baseline.clone(), ..self.columns.reader() }.read([path])
        };
        let (old, new) = rayon::join(
            || read(&self.old, &self.old_baseline),
            || read(&self.new, &self.new_baseline),
        );
        let detector = self.detector();
        let mut diff = detector.diff_with(&old?, &new?, &self.detection.gate()?.thresholds)?;
        diff.removed_may_have_failed &= !self.allow_removed;

        self.format.print(output, &diff, || self.describe(&diff), || diff.to_markdown())?;
        let (old, new) = (self.old.to_string_lossy(), self.new.to_string_lossy());
        self.report.write(|| Ok(diff.report(&detector, &old, &new).to_html()))?;
        Ok(if diff.passed() { Finding::Done } else { Finding::Negative })
    }

    fn detector(&self) -> Detector {
        let method = IntervalMethod::Bootstrap { replicates: self.replicates };
        let preset = if self.bootstrap {
            Detector { method, ..Detector::paper() }.seed(self.seed.get())
        } else {
            Detector::default()
        };
        Detector { remove_drift: self.remove_drift, ..self.detection.applied_to(preset) }
    }

    fn describe(&self, diff: &Diff) -> String {
        let mut lines = vec![describe_changes(&diff.summary(), self.all)];
        for (run, names) in diff.unpaired() {
            let shown = if self.all { names.len() } else { NAMES_SHOWN };
            lines.push(format!("{} only in the {run} run:", names.len()));
            lines.extend(names.iter().take(shown).map(|name| format!("  {}", printable(name))));
            lines.extend((names.len() > shown).then(|| "  …".to_owned()));
        }
        lines.extend(diff.failures.iter().map(|failure| format!("failed: {}", printable(failure))));
        if diff.removed_may_have_failed {
            let hint = "If they were removed on purpose, give --allow-removed.";
            lines.push(format!("{} {hint}", Diff::DOUBT));
        }
        if let Some(drift) = diff.drift {
            let hint = if self.remove_drift { "The ratios leave" } else { "--remove-drift leaves" };
            lines.push(format!("{drift} {hint} it out."));
        }
        lines.join("\n")
    }
}
