//! Options that mean the same in every command. Add one with `#[command(flatten)]`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use sbst_io::Granularity;
use sbst_traits::{Budget, Seed};

#[derive(Args)]
pub struct SeedOption {
    /// The source of all randomness
    #[arg(long, value_name = "N", default_value_t = Seed::default().value())]
    seed: u64,
}

impl SeedOption {
    pub fn get(&self) -> Seed {
        Seed::new(self.seed)
    }
}

#[derive(Args)]
pub struct ThreadsOption {
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsOption {
    /// Sizes rayon's pool. Call it before any parallel work.
    pub fn apply(&self) -> Result<()> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct TimeOption {
    /// Stop after this long, such as 10s or 5m, and keep the result so far
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    pub time: Option<Duration>,
}

impl TimeOption {
    /// `budget`, with the time limit if one was given.
    pub fn limit(&self, budget: Budget) -> Budget {
        match self.time {
            Some(time) => budget.or_time(time),
            None => budget,
        }
    }
}

#[derive(Args)]
pub struct ReportOption {
    /// Also write a self-contained HTML page
    #[arg(long, value_name = "FILE.html", value_parser = output_path(&[".html", ".htm"]))]
    report: Option<PathBuf>,
}

/// Parses the name of a file to write. An input that is named in its place, as by a forgotten
/// argument, must not be overwritten, so a file that exists must have one of the `endings`.
pub fn output_path(endings: &'static [&str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let name = path.to_string_lossy().to_lowercase();
        let is_usual = endings.iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending));
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        match has_content && !is_usual {
            true => Err(format!(
                "that file exists and is not named {}, so it is not overwritten",
                endings[0]
            )),
            false => Ok(path),
        }
    })
}

/// Whether both paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

impl ReportOption {
    pub fn is_wanted(&self) -> bool {
        self.report.is_some()
    }

    /// Builds and writes the page, if one was asked for.
    pub fn write(&self, html: impl FnOnce() -> Result<String>) -> Result<()> {
        if let Some(path) = &self.report {
            sbst_io::write_atomically(path, html()?.as_bytes())?;
        }
        Ok(())
    }
}

/// What counts as one unit of a coverage report.
#[derive(Clone, Copy, ValueEnum)]
pub enum GranularityName {
    Method,
    Line,
    File,
}

impl From<GranularityName> for Granularity {
    fn from(name: GranularityName) -> Self {
        match name {
            GranularityName::Method => Self::Method,
            GranularityName::Line => Self::Line,
            GranularityName::File => Self::File,
        }
    }
}
