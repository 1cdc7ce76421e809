//! `sbst bench run`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bench_prioritizer::detection::Change;
use bench_prioritizer::gate::Gate;
use bench_prioritizer::runner::{Harness, Run, Runner, Suite};
use bench_prioritizer::{Budget, ChangeList, History, Store};
use serde::Serialize;

use super::changes::{DetectionOptions, FormatOption, describe_changes};
use super::columns::ColumnOptions;
use super::ordering::CodeOptions;
use crate::commands::Finding;
use crate::options::{ReportOption, TimeOption};
use crate::output::{Output, printable};
use crate::progress::Watcher;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a benchmark is slower, fails or times out, or if \
                        nothing was measured.")]
pub struct Args {
    /// The history to order by and compare with; it need not exist yet
    history: PathBuf,
    /// The command for the whole suite, such as `cargo bench`, or one with {benchmark} in it
    #[arg(last = true, required = true)]
    command: Vec<String>,
    /// Record the results under this version, such as a commit
    #[arg(long, value_name = "NAME")]
    version: Option<String>,
    /// What kind of command it is [default: told from the command]
    #[arg(long)]
    harness: Option<HarnessName>,
    /// The names for {benchmark}, one a line [default: those of the history's latest version]
    #[arg(long, value_name = "FILE", conflicts_with = "harness")]
    suite: Option<PathBuf>,
    /// Run only the benchmarks whose names hold this text
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Compare with this result file or folder, and not with the history
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    time: TimeOption,
    /// Give up on a benchmark after this long
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// How many processes measure each benchmark [default: 3; for JMH, which forks by itself, 1]
    #[arg(long, value_name = "N")]
    forks: Option<usize>,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum HarnessName {
    /// java -jar benchmarks.jar
    Jmh,
    /// cargo bench
    Criterion,
    /// go test ./...
    Go,
    /// pytest, with pytest-benchmark
    Pytest,
    /// A Google Benchmark executable
    Google,
}

#[derive(Serialize)]
struct Document<'a> {
    changes: Vec<&'a Change>,
    #[serde(flatten)]
    run: &'a Run,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let store = Store::new(&self.history).with_columns(self.columns.get());
        let history = store.load()?;
        let suite = Suite::new(self.harness(&history)?, &self.command);
        let affected = self.code.read(None, &history)?.affected();
        let baseline =
            self.baseline.as_ref().map(|path| self.columns.reader().read([path])).transpose()?;
        drop(history);

        let watcher = Watcher::new("benchmarks");
        let mut runner = Runner::new(&suite, &store)
            .gate(Gate { until_accepted: self.until_accepted, ..self.detection.gate()? })
            .columns(self.columns.get())
            .affected(&affected)
            .filter(&self.filter)
            .timeout(self.timeout)
            .budget(self.time.limit(Budget::unlimited()))
            .observer(&watcher);
        if let Some(version) = &self.version {
            runner = runner.record_as(version);
        }
        if let Some(baseline) = &baseline {
            runner = runner.baseline(baseline);
        }
        if let Some(forks) = self.forks {
            runner = runner.forks(forks);
        }
        if let Some(patience) = self.patience {
            runner = runner.patience(patience);
        }
        let run = runner.run(|target| target.news().for_each(|line| watcher.note(line)))?;
        drop(watcher);

        let document = Document { changes: run.changes().collect(), run: &run };
        self.format.print(output, &document, || self.describe(&run), || run.to_markdown())?;
        self.report.write(|| Ok(run.report().to_html()))?;
        Ok(if run.passed() { Finding::Done } else { Finding::Negative })
    }

    fn harness(&self, history: &History) -> Result<Harness> {
        Ok(match (self.harness, &self.suite) {
            (Some(HarnessName::Jmh), _) => Harness::Jmh,
            (Some(HarnessName::Criterion), _) => Harness::Criterion,
            (Some(HarnessName::Go), _) => Harness::Go,
            (Some(HarnessName::Pytest), _) => Harness::Pytest,
            (Some(HarnessName::Google), _) => Harness::Google,
            (None, Some(list)) => Harness::Template(sbst_io::read_list(list)?),
            (None, None) if self.command.iter().any(|word| word.contains("{benchmark}")) => {
                let latest = history.versions().last().into_iter();
                let rows = latest.flat_map(|version| history.measurements(version));
                let names: Vec<_> = rows.map(|row| row.benchmark).collect();
                ensure!(!names.is_empty(), "the history has no benchmarks yet; list them in --suite");
                Harness::Template(names)
            }
            (None, None) => Harness::of_command(&self.command).context(
                "cannot tell the harness; name it with --harness, or put {benchmark} in the command",
            )?,
        })
    }

    fn describe(&self, run: &Run) -> String {
        let recorded = match &self.version {
            Some(version) => format!("Recorded as {}.", printable(version)),
            None => "Nothing was recorded; --version does that.".into(),
        };
        let changes = describe_changes(&ChangeList::new(run.changes()), false);
        format!("{changes}\n{}\n{recorded}", run.summary())
    }
}
