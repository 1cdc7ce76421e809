//! `sbst tune run`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sbst_report::{Plot, Report, Table};
use tuning_gain::{Budget, Strategy, Study, SubjectResult, Tuned};

use super::{rounded, strategy_names};
use crate::options::{ReportOption, SeedOption, ThreadsOption, TimeOption};
use crate::output::{Output, note, table};
use crate::progress::Watcher;

const HEADER: [&str; 7] =
    ["subject", "trials", "default", "held-out gain", "best suite", "changes", "why"];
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
            let tried = by_interest(&tuned).take(MOST_ROWS);
            let rest = tuned.subjects.len().saturating_sub(MOST_ROWS);
            let more = if rest > 0 {
                format!("\n… and {rest} more, in --json and --report")
            } else {
                String::new()
            };
            format!("{}{more}\n\n{}", table(HEADER, tried.map(row)), summary(&tuned))
        })?;
        self.report.write(|| Ok(page(&tuned)))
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
        let tuner = study.tuner.seed(self.seed.get()).observer(&watcher);
        study.tuner = self
            .strategy
            .clone()
            .into_iter()
            .fold(tuner, |tuner, strategy| tuner.strategy(strategy));
        let budget = self.time.limit(self.trials.map_or(Budget::unlimited(), Budget::evaluations));
        if !self.slurm {
            return Ok(study.run(budget)?);
        }
        let program = std::env::current_exe()?;
        let program = program.to_str().context("the path of sbst is not UTF-8")?;
        Ok(study.run_on_slurm(budget, [program, "tune", "task"])?)
    }
}

/// Those that changed first, and then by their trials.
fn by_interest(tuned: &Tuned) -> impl Iterator<Item = &SubjectResult> {
    let mut subjects: Vec<_> = tuned.subjects.iter().collect();
    subjects.sort_by_key(|subject| (subject.changes.is_empty(), std::cmp::Reverse(subject.trials)));
    subjects.into_iter()
}

fn row(subject: &SubjectResult) -> [String; 7] {
    let number = |number: Option<f64>| number.map(rounded).unwrap_or_default();
    let changes: Vec<_> =
        subject.changes.iter().map(|(name, value)| format!("{name}={value}")).collect();
    [
        subject.subject.clone(),
        subject.trials.to_string(),
        number(subject.default_score),
        number(subject.held_out_gain),
        number(subject.best_score),
        changes.join(" "),
        subject.reason.clone(),
    ]
}

fn summary(tuned: &Tuned) -> String {
    let changed = tuned.subjects.iter().filter(|subject| !subject.changes.is_empty()).count();
    let gain = match tuned.held_out {
        Some(held) => format!(
            "On fresh seeds, the {} that were checked gain {} ± {} together.",
            held.subjects,
            rounded(held.gain),
            rounded(held.error)
        ),
        None if changed > 0 => "None was checked on fresh seeds.".into(),
        None => String::new(),
    };
    let (trials, subjects, stop) = (tuned.trials, tuned.subjects.len(), tuned.stop);
    let cost = if tuned.spent > trials as f64 {
        format!(" at the cost of {}", rounded(tuned.spent))
    } else {
        String::new()
    };
    format!("{trials} trials{cost}, until {stop}. {changed} of {subjects} subjects leave their default. {gain}").trim_end().into()
}

fn page(tuned: &Tuned) -> String {
    let mut trials: Vec<_> = tuned.subjects.iter().map(|subject| subject.trials as f64).collect();
    trials.sort_by(|a, b| b.total_cmp(a));
    let even = tuned.trials as f64 / trials.len() as f64;
    let plot = Plot::new("Where the trials went", "subjects, the most tried first", "trials")
        .points("this study", (1..).map(f64::from).zip(trials.iter().copied()))
        .baseline("an even share", [(1.0, even), (trials.len() as f64, even)]);
    let mut report = Report::new("A tuning study");
    report
        .text(summary(tuned))
        .text("The best suite's score is partly luck. The held-out gain is not.");
    report.plot(plot).table(Table::new(HEADER, by_interest(tuned).map(row))).to_html()
}
