//! `sbst java batch`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use java_minimizer::{Batch, Snapshot, StopReason};

use super::history::{ResumeOptions, SetupOptions};
use crate::commands::Finding;
use crate::options::{ReportOption, is_same_file, output_path};
use crate::output::{Output, show};
use crate::progress::Watcher;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 unless every test passes or fails.")]
pub struct Args {
    /// Columns: test; revision, folder or both; and optionally name, test_from and classpath
    #[arg(value_name = "LIST.csv")]
    list: PathBuf,
    /// Write a row for each, with its outcome and its errors by cause
    #[arg(long, value_name = "FILE.csv", value_parser = output_path(&[".csv", ".tsv"]))]
    out: Option<PathBuf>,
    /// Write the repaired sources of the first row to DIR/1, and so on
    #[arg(long, value_name = "DIR")]
    trees: Option<PathBuf>,
    #[command(flatten)]
    resume: ResumeOptions,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    setup: SetupOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let snapshots = Snapshot::read_list(&self.list)?;
        ensure!(!snapshots.is_empty(), "{} lists no snapshot", self.list.display());
        if let Some(out) = &self.out {
            let is_list = is_same_file(out, &self.list);
            ensure!(!is_list, "--out {} would overwrite the list", out.display());
            let folder = std::path::absolute(out)?.with_file_name("");
            ensure!(folder.is_dir(), "there is no folder {} for --out", folder.display());
        }
        let setup = self.resume.add_to(self.setup.get()?);
        let batch = Batch::run(
            &snapshots,
            self.trees.as_deref(),
            &setup.observer(&Watcher::new("snapshots")),
        )?;
        output.print(&batch, || format!("{}\n\n{}", show(&batch.table(100)), batch.summary()))?;
        if let Some(out) = &self.out {
            batch.to_csv().write(out)?;
        }
        self.report.write(|| Ok(batch.report().to_html()))?;
        let is_open = batch.stop != StopReason::Converged
            || batch.snapshots.iter().any(|row| row.probe.outcome.is_undecided());
        Ok(if is_open { Finding::Negative } else { Finding::Done })
    }
}
