//! `sbst bench run`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bench_prioritizer::detection::{Change, Detector, Verdict};
use bench_prioritizer::runner::{Harness, Outcome, Run, Runner, Status, Suite};
use bench_prioritizer::{History, Store};
use sbst_report::{Report, Table};
use serde::Serialize;

use super::changes::{Changes, DetectionOptions};
use super::columns::ColumnOptions;
use super::ordering::CodeOptions;
use crate::commands::Finding;
use crate::options::{ReportOption, TimeOption};
use crate::output::{Output, printable, rounded};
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
            .detector(self.detection.applied_to(Detector::default()))
            .columns(self.columns.get())
            .affected(&affected)
            .filter(&self.filter)
            .timeout(self.timeout)
            .observer(&watcher);
        runner = self.version.as_deref().into_iter().fold(runner, Runner::record_as);
        runner = baseline.iter().fold(runner, Runner::baseline);
        runner = self.time.time.into_iter().fold(runner, Runner::time);
        runner = self.forks.into_iter().fold(runner, Runner::forks);
        runner = self.patience.into_iter().fold(runner, Runner::patience);
        let run = runner.run(|outcome| news(outcome).for_each(|line| watcher.note(line)))?;
        drop(watcher);

        let (changes, summary) = (Changes::new(run.changes()), self.summary(&run));
        let document = Document { changes: run.changes().collect(), run: &run };
        output.print(&document, || format!("{}\n{summary}", changes.to_text(false)))?;
        self.report.write(|| Ok(page(&run, &changes, &summary)))?;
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

    fn summary(&self, run: &Run) -> String {
        let ran = run.outcomes.iter().filter(|outcome| outcome.status == Status::Ran).count();
        let stop = run.stop.map(|stop| format!("; {stop}")).unwrap_or_default();
        let mut lines = vec![format!("Ran {ran} of {}{stop}.", run.outcomes.len())];
        lines.extend(run.outcomes.iter().filter_map(problem).map(|line| printable(&line)));
        lines.extend(
            (!run.has_measured()).then(|| "Nothing was measured, so the check fails.".into()),
        );
        lines.extend(run.drift.map(|drift| drift.to_string()));
        lines.push(match &self.version {
            Some(version) => format!("Recorded as {}.", printable(version)),
            None => "Nothing was recorded; --version does that.".into(),
        });
        lines.join("\n")
    }
}

/// What to say at once.
fn news(outcome: &Outcome) -> impl Iterator<Item = String> {
    let changed =
        outcome.changes.iter().filter_map(|Change { verdict, benchmark, ratio, .. }| {
            let ratio = ratio.filter(|_| matches!(verdict, Verdict::Slower | Verdict::Faster))?;
            Some(format!("{verdict}: {benchmark}, ratio {}", rounded(ratio)))
        });
    changed.chain(problem(outcome))
}

fn problem(outcome: &Outcome) -> Option<String> {
    outcome.problem.as_ref().map(|problem| format!("no result: {}: {problem}", outcome.target))
}

fn page(run: &Run, changes: &Changes, summary: &str) -> String {
    let mut report = Report::new("Benchmark run");
    changes.add_to(report.text(summary));
    let rows = run.outcomes.iter().map(|Outcome { target, status, seconds, reason, .. }| {
        [target.clone(), status.to_string(), format!("{seconds:.1}"), reason.clone()]
    });
    report.heading("Order").table(Table::new(["benchmark", "status", "seconds", "why"], rows));
    report.to_html()
}
