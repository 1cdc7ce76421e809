//! `sbst java`.

mod batch;
mod bisect;
mod bisect_step;
mod history;
mod metrics;
mod minimize;
mod options;

use anyhow::Result;

pub use self::bisect_step::error_status;
use super::Finding;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Measure the static features of each class, from source alone
    Metrics(metrics::Args),
    /// Make an old snapshot compile on this JDK by keeping only what a test needs
    Minimize(minimize::Args),
    /// Find the commit where a test began to fail or to pass, repairing each revision
    Bisect(bisect::Args),
    /// Repair and test one revision, with the exit status that `git bisect run` expects
    #[command(name = bisect_step::NAME)]
    BisectStep(bisect_step::Args),
    /// Repair and test a list of snapshots, and sort their errors by cause
    Batch(batch::Args),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Finding> {
        match self {
            Self::Metrics(args) => args.run(output),
            Self::Minimize(args) => args.run(output),
            Self::Bisect(args) => args.run(output),
            Self::BisectStep(args) => args.run(output),
            Self::Batch(args) => args.run(output),
        }
    }
}
