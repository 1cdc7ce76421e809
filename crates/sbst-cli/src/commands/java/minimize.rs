//! `sbst java minimize`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use java_minimizer::{Covered, Deadline, Minimizer, Mode, Outcome, Request, Verifier};
use sbst_io::Coverage;

use super::minimize_report::{Document, Why};
use super::options::{ProjectOptions, RunOptions};
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption, TimeOption};
use crate::output::Output;
use crate::progress::Watcher;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeName {
    /// The members that the tests can reach
    Members,
    /// Every member of each class that the tests can reach
    Classes,
    /// All that javac accepts; needs no test
    Repair,
    /// The methods that ran according to --coverage
    Coverage,
}

#[derive(clap::Args)]
#[command(after_help = "With --verify, the exit status is 1 unless all tests pass.")]
pub struct Args {
    /// Tests or main methods, as pkg.Class::method, or pkg.Class for all of a class
    #[arg(long, value_name = "NAME", num_args = 1..)]
    test: Vec<String>,
    /// The folder for the result: new, empty, or as an earlier run left it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Compile the result and run the tests, keeping more until nothing is missed
    #[arg(long)]
    verify: bool,
    /// How much to keep
    #[arg(long, value_enum, default_value = "members")]
    mode: ModeName,
    /// Further classes or members to keep
    #[arg(long, value_name = "NAME", num_args = 1..)]
    keep: Vec<String>,
    /// Print the chain that keeps a class or a member
    #[arg(long, value_name = "NAME", num_args = 1..)]
    why: Vec<String>,
    /// JaCoCo's XML report of the same tests, for precision and recall
    #[arg(long, value_name = "FILE.xml", required_if_eq("mode", "coverage"))]
    coverage: Option<PathBuf>,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let mode = match self.mode {
            ModeName::Members => Mode::Members,
            ModeName::Classes => Mode::Classes,
            ModeName::Repair => Mode::Repair,
            ModeName::Coverage => Mode::Coverage,
        };
        let covered = self.coverage.as_deref().map(read_coverage).transpose()?;
        let request = Request {
            tests: self.test,
            keep: self.keep,
            mode,
            covered: covered.clone().unwrap_or_default(),
        };
        let minimizer = Minimizer::new(self.project.get()?)?;
        minimizer.check_output(&self.out)?;
        self.why.iter().try_for_each(|name| minimizer.check_name(name))?;

        let (minimized, outcome, tests, attempts) = if self.verify {
            let verified = Verifier::new(&minimizer)
                .running(self.run.get())
                .observer(&Deadline::new(&Watcher::new("attempts"), self.time.time))
                .verify(&request)?;
            let outcome = verified.outcome();
            (verified.minimized, Some(outcome), verified.tests, verified.attempts)
        } else if mode == Mode::Repair {
            let compiled = Verifier::new(&minimizer)
                .observer(&Deadline::new(&Watcher::new("attempts"), self.time.time))
                .compile(&request)?;
            if let Some(cause) = compiled.rejected {
                bail!("cannot repair the project: {cause}");
            }
            (compiled.minimized, None, Vec::new(), compiled.attempts)
        } else {
            (minimizer.minimize(&request)?, None, Vec::new(), 1)
        };
        minimized.write(&self.out)?;

        let why = self.why.into_iter().map(|name| Ok(Why { chain: minimized.why(&name)?, name }));
        let why = why.collect::<Result<_>>()?;
        let accuracy = covered.map(|covered| minimized.accuracy(&covered)).transpose()?;
        let summary = minimized.summary();
        let document = Document { outcome, tests, attempts, out: self.out, summary, accuracy, why };
        self.report.write(|| Ok(document.to_html()))?;
        output.print(&document, || document.to_text())?;
        Ok(if matches!(document.outcome, None | Some(Outcome::Pass)) {
            Finding::Done
        } else {
            Finding::Negative
        })
    }
}

fn read_coverage(path: &Path) -> Result<Covered> {
    Ok(Coverage::read(path)?.units().iter().collect())
}
