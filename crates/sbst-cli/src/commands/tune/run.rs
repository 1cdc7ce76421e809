//! `sbst tune run`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use tuning_gain::{Budget, Strategy, Study, Tuned};

use super::strategy_names;
use crate::options::{ReportOption, SeedOption, ThreadsOption, TimeOption};
use crate::output::{Output, note, show};
use crate::progress::Watcher;

const MOST_ROWS: usize = 30;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("budget").args(["trials", "time"]).multiple(true).required(true),
    after_help = "--threads is the number of trials that run at a time. Run it again to resume, or with more --trials to go on."
)]
pub struct Args {
    /// The command, the subjects and the parameters, in TOML
    study: PathBuf,
    /// The folder for the journal, the table of trials and the best suites
    #[arg(long, value_name = "STATE")]
    dir: PathBuf,
    /// The budget of the whole study, in trials at the default run length
    #[arg(long, value_name = "N")]
    trials: Option<u64>,
    /// Use this strategy instead of the study's
    #[arg(long, value_name = "NAME", value_parser = strategy_names())]
    strategy: Option<Strategy>,
    /// Run the trials as Slurm job arrays
    #[arg(long, conflicts_with = "threads")]
    slurm: bool,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    seed: SeedOption,
    #[command(flatten)]
    report: ReportOption,
}

impl Args {
    pub fn run(self, output: Output) -> Result<()> {
        self.threads.apply()?;
        let tuned = self.tune()?;
        if let Some((subject, cause)) = &tuned.first_failure {
            note(format_args!(
                "note: {} trials failed, the first on {subject}: {cause}",
                tuned.failures
            ));
        }
        output.print(&tuned, || {
            let rest = tuned.subjects.len().saturating_sub(MOST_ROWS);
            let more = if rest > 0 {
                format!("\n… and {rest} more, in --json and --report")
            } else {
                String::new()
            };
            format!("{}{more}\n\n{tuned}", show(&tuned.table(MOST_ROWS)))
        })?;
        self.report.write(|| Ok(tuned.report().to_html()))
    }

    fn tune(&self) -> Result<Tuned> {
        let watcher;
        let mut study = Study::read(&self.study, &self.dir)?;
        if !study.command.takes_seed() {
            note(
                "note: the command has no {seed}, so trials differ only if it draws its own seeds",
            );
        }
        watcher = Watcher::new("trials");
        study.tuner = study.tuner.seed(self.seed.get()).observer(&watcher);
        if let Some(strategy) = &self.strategy {
            study.tuner = study.tuner.strategy(strategy.clone());
        }
        let budget = self.time.limit(self.trials.map_or(Budget::unlimited(), Budget::evaluations));
        if !self.slurm {
            return Ok(study.run(budget)?);
        }
        let program = std::env::current_exe()?;
        let program = program.to_str().context("the path of sbst is not UTF-8")?;
        Ok(study.run_on_slurm(budget, [program, "tune", "task"])?)
    }
}
