//! The options of the commands that order a suite.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bench_prioritizer::harness::spread_coverage;
use bench_prioritizer::{
    Awareness, ChangeKind, Coverage, History, NextVersion, OtherColumns, Settings, Strategy,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use sbst_io::{Names, Side};
use test_selector::Changed;

use crate::options::{GranularityName, SeedOption};
use crate::output::note;

const VERSION: &str = "{version}";

#[derive(Args)]
#[command(next_help_heading = "Code")]
pub struct CodeOptions {
    /// What each benchmark covers: a folder of JaCoCo or LCOV reports, a table `benchmark,unit`,
    /// or lines of a name and its units
    #[arg(long, value_name = "PATH")]
    coverage: Option<PathBuf>,
    /// What has changed: a git diff, or units, classes and files, one a line
    #[arg(long, value_name = "FILE", requires = "coverage")]
    changed: Option<PathBuf>,
    /// What a unit of a JaCoCo or LCOV report is
    #[arg(long, value_name = "UNIT", default_value = "method")]
    coverage_by: GranularityName,
    /// The coverage was measured after the diff, and not before it
    #[arg(long, requires = "changed")]
    coverage_is_new: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Strategy")]
pub struct StrategyOptions {
    /// Use the parameters of Laaber, Yue and Ali's study
    #[arg(long)]
    paper: bool,
    /// What to do with changed code [default: car with --changed, else nca]
    #[arg(long)]
    awareness: Option<AwarenessName>,
    /// What counts as a change [default: raw; with --paper, significant if the history has them]
    #[arg(long, value_name = "KIND")]
    changes: Option<ChangeName>,
    /// How much coverage, overlap and change history count
    #[arg(long, value_name = "C,CO,CH", default_value = "1,1,1", value_parser = weights)]
    weights: [f64; 3],
    /// The evaluations of each search [default: 25000; for mocell 25600]
    #[arg(long, value_name = "N")]
    evaluations: Option<u64>,
    #[command(flatten)]
    pub seed: SeedOption,
}

#[derive(Clone, Copy, ValueEnum)]
enum AwarenessName {
    /// Ignore it
    Nca,
    /// Count only changed units as covered
    Cac,
    /// Move the benchmarks that cover it to the front
    Car,
}

#[derive(Clone, Copy, ValueEnum)]
enum ChangeName {
    /// The whole percent by which the value moved
    Raw,
    /// The history's `change` column
    Significant,
}

impl CodeOptions {
    /// Whether the files differ by version.
    pub fn is_per_version(&self) -> bool {
        let paths = self.coverage.iter().chain(&self.changed);
        paths.map(|path| path.to_string_lossy()).any(|path| path.contains(VERSION))
    }

    /// Reads the files, with `version` in place of `{version}` in their paths.
    pub fn read(
        &self,
        version: Option<&str>,
        history: &History,
    ) -> bench_prioritizer::Result<NextVersion> {
        let fill = |path: &PathBuf| match (path.to_str(), version) {
            (Some(template), Some(version)) => template.replace(VERSION, version).into(),
            _ => path.clone(),
        };
        let Some(path) = &self.coverage else { return Ok(NextVersion::default()) };
        let coverage = Coverage::read_by(fill(path), self.coverage_by.into())?;
        let side = if self.coverage_is_new { Side::New } else { Side::Old };
        let changed = self.changed.as_ref().map(|path| Changed::read(fill(path), &coverage, side));
        let changed = changed.transpose()?;
        if let Some(Changed { units, unknown }) = &changed
            && let (true, Some(name), None) = (units.is_empty(), unknown.first(), version)
        {
            note(format_args!("note: no covered code has changed; the coverage lacks `{name}`"));
        }
        Ok(NextVersion {
            suite: None,
            coverage: Some(spread_coverage(coverage, history.benchmarks())),
            changed: changed.map(|changed| changed.units),
        })
    }
}

impl StrategyOptions {
    pub fn settings(&self) -> Settings {
        Settings {
            weights: self.weights,
            evaluations: self.evaluations,
            awareness: self.awareness.map(|name| match name {
                AwarenessName::Nca => Awareness::None,
                AwarenessName::Cac => Awareness::Coverage,
                AwarenessName::Car => Awareness::Ranking,
            }),
            changes: self.changes.map(|name| match name {
                ChangeName::Raw => ChangeKind::Raw,
                ChangeName::Significant => ChangeKind::Significant,
            }),
            ..if self.paper { Settings::paper() } else { Settings::default() }
        }
    }
}

/// Parses a strategy's name, and lists the names in the help.
pub fn strategy_names() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::all().map(String::from)).try_map(Strategy::try_from)
}

/// Reads a history, and says so if rows of it were superseded.
pub fn read_history(path: &Path, columns: &OtherColumns) -> Result<History> {
    let history = History::read_with(path, columns)?;
    history.benchmarks().collect::<Names>().point_out_lookalikes("benchmarks");
    if let repeats @ 1.. = history.repeated_rows() {
        note(format_args!("note: the last of repeated rows counts; rows left out: {repeats}"));
    }
    Ok(history)
}

fn weights(text: &str) -> Result<[f64; 3]> {
    let weights: Vec<f64> = text.split(',').map(|w| w.trim().parse()).collect::<Result<_, _>>()?;
    ensure!(weights.len() == 3, "give three numbers, such as 1,0,2");
    Ok([weights[0], weights[1], weights[2]])
}
