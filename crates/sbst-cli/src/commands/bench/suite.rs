//! What `run` and `bisect` share: the suite, and how long it may run.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bench_prioritizer::runner::{Harness, Runner, Suite};
use bench_prioritizer::{Budget, History};

use super::changes::share;
use crate::options::TimeOption;

#[derive(clap::Args)]
pub struct SuiteOptions {
    /// The command for the whole suite, such as `cargo bench`, or one with {benchmark} in it
    #[arg(last = true, required = true)]
    command: Vec<String>,
    /// What kind of command it is [default: told from the command]
    #[arg(long)]
    harness: Option<HarnessName>,
    /// The names for {benchmark}, one a line [default: those of the history's latest version]
    #[arg(long, value_name = "FILE", conflicts_with = "harness")]
    suite: Option<PathBuf>,
    /// Run only the benchmarks whose names hold this text
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Run this first in each version's folder, such as 'mvn -q package'. No shell reads it.
    #[arg(long, value_name = "COMMAND", value_parser = words)]
    build: Option<Words>,
    /// Against a commit, the slowdown that must not be missed; under half of it is no change
    #[arg(long, value_name = "SHARE", default_value = "5%", value_parser = share)]
    resolution: f64,
    #[command(flatten)]
    time: TimeOption,
    /// Give up on a benchmark after this long
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// How many processes measure each benchmark [default: 3; for JMH, which forks by itself, 1; against a commit, up to 30]
    #[arg(long, value_name = "N")]
    forks: Option<usize>,
}

/// clap would take a plain `Vec` for a repeated option.
type Words = Vec<String>;

fn words(text: &str) -> Result<Words> {
    shlex::split(text).filter(|words| !words.is_empty()).context("it is empty, or a quote is open")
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

impl SuiteOptions {
    pub fn get(&self, history: &History) -> Result<Suite> {
        Ok(Suite::new(self.harness(history)?, &self.command))
    }

    pub fn applied_to<'a>(&'a self, runner: Runner<'a>) -> Runner<'a> {
        let runner = (runner.filter(&self.filter))
            .build(self.build.as_deref().unwrap_or_default())
            .resolution(self.resolution)
            .timeout(self.timeout)
            .budget(self.time.limit(Budget::unlimited()));
        self.forks.into_iter().fold(runner, Runner::forks)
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
}
