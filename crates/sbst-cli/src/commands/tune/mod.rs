//! `sbst tune`.

mod rank;
mod recorded;
mod replay;
mod run;

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tuning_gain::Strategy;
use tuning_gain::execute::Slurm;

use super::Finding;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run or resume a study
    Run(run::Args),
    /// Order classes by what tuning is expected to gain on them
    Rank(rank::Args),
    /// Score strategies against a table of recorded runs
    Replay(replay::Args),
    /// What each task of a Slurm array runs
    #[command(hide = true)]
    Task { file: PathBuf },
}

impl Command {
    pub fn run(self, output: Output) -> Result<Finding> {
        match self {
            Self::Run(args) => args.run(output)?,
            Self::Rank(args) => args.run(output)?,
            Self::Replay(args) => args.run(output)?,
            Self::Task { file } => Slurm::run_task(file)?,
        }
        Ok(Finding::Done)
    }
}

fn strategy_names() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::all().iter().map(Strategy::to_string))
        .try_map(|name| name.parse())
}
