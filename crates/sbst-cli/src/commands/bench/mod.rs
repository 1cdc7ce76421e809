//! `sbst bench`.

mod accept;
mod bisect;
mod changes;
mod columns;
mod diff;
mod evaluate;
mod import;
mod order;
mod ordering;
mod record;
mod run;
mod suite;
mod timeline;

use anyhow::{Result, anyhow};
use bench_prioritizer::Error;

use super::Finding;
use crate::output::Output;
use crate::pooling::ways_on;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Order a suite so that the benchmarks most likely to change run first
    Order(order::Args),
    /// Run a suite in that order, report each change at once, and record the results
    Run(run::Args),
    /// Find the benchmarks that got slower or faster between two runs
    Diff(diff::Args),
    /// Score strategies on a history, beside a random order and the oracle
    Evaluate(evaluate::Args),
    /// Add a version's results to a history, with the changes that they show
    Record(record::Args),
    /// Take slowdowns as the new levels of a history
    Accept(accept::Args),
    /// List when each benchmark of a history changed, and by how much
    Changes(timeline::Args),
    /// Find the commit where a benchmark changed
    Bisect(bisect::Args),
    /// Start a history from github-action-benchmark's data.js or asv's results
    Import(import::Args),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Finding> {
        let finding = match self {
            Self::Order(args) => args.run(output),
            Self::Run(args) => args.run(output),
            Self::Diff(args) => args.run(output),
            Self::Evaluate(args) => args.run(output),
            Self::Record(args) => args.run(output),
            Self::Accept(args) => args.run(output),
            Self::Changes(args) => args.run(output),
            Self::Bisect(args) => args.run(output),
            Self::Import(args) => args.run(output),
        };
        finding.map_err(|error| match error.downcast_ref() {
            Some(Error::VaryingColumn { cause, factor }) => {
                anyhow!(
                    "{cause}; {}",
                    ways_on(factor, "make it part of the benchmark", "--name-by")
                )
            }
            _ => error,
        })
    }
}
