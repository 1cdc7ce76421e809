//! `sbst java batch`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use java_minimizer::{Batch, Cause, Outcome, Snapshot};
use sbst_report::{Report, Table};

use super::history::{ResumeOptions, SetupOptions, clipped, jar_advice};
use super::repairs::add_repairs;
use crate::commands::Finding;
use crate::options::{ReportOption, is_same_file, output_path};
use crate::output::{Output, table};
use crate::progress::Watcher;

const HEADER: [&str; 7] =
    ["snapshot", "test", "language", "library", "encoding", "tools", "outcome"];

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
        output.print(&batch, || {
            format!("{}\n\n{}", table(HEADER, rows(&batch, 100)), summary(&batch))
        })?;
        if let Some(out) = &self.out {
            batch.to_csv().write(out)?;
        }
        self.report.write(|| Ok(to_html(&batch)))?;
        let mut outcomes = batch.snapshots.iter().map(|row| &row.probe.outcome);
        let is_open =
            batch.stop.is_some() || outcomes.any(|it| matches!(it, Outcome::Undecided { .. }));
        Ok(if is_open { Finding::Negative } else { Finding::Done })
    }
}

fn rows(batch: &Batch, width: usize) -> impl Iterator<Item = Vec<String>> {
    batch.snapshots.iter().map(move |row| {
        let test = row.test.rsplit('.').next().unwrap_or_default();
        let counts = Cause::ALL.map(|cause| row.count(cause).to_string());
        let outcome = clipped(&row.probe.outcome.to_string(), width);
        [row.name.clone(), test.into()].into_iter().chain(counts).chain([outcome]).collect()
    })
}

fn summary(batch: &Batch) -> String {
    let rows = || batch.snapshots.iter();
    let outcomes = ["pass", "fail", "undecided"].map(|word| {
        format!("{} {word}", rows().filter(|it| it.probe.outcome.word() == word).count())
    });
    let causes = Cause::ALL
        .map(|cause| format!("{} {cause}", rows().filter(|it| it.count(cause) > 0).count()));
    let remark = if batch.stop.is_some() { " Stopped; the same command resumes." } else { "" };
    let advice = jar_advice(rows().map(|it| &it.probe)).map(|it| format!("\n{it}"));
    format!(
        "{}. Rows with errors of each cause: {}.{remark}{}",
        outcomes.join(", "),
        causes.join(", "),
        advice.unwrap_or_default()
    )
}

fn to_html(batch: &Batch) -> String {
    let mut page = Report::new("Repaired snapshots");
    page.text(summary(batch)).table(Table::new(HEADER, rows(batch, 1000)));
    for row in &batch.snapshots {
        add_repairs(&mut page, format!("Errors in {}", row.name), &row.errors);
    }
    page.to_html()
}
