//! `sbst bench`.

mod changes;
mod columns;
mod diff;
mod evaluate;
mod order;
mod order_page;
mod ordering;
mod record;
mod run;

use anyhow::Result;

use super::Finding;
use crate::output::Output;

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
}

impl Command {
    pub fn run(self, output: Output) -> Result<Finding> {
        match self {
            Self::Order(args) => args.run(output),
            Self::Run(args) => args.run(output),
            Self::Diff(args) => args.run(output),
            Self::Evaluate(args) => args.run(output),
            Self::Record(args) => args.run(output),
        }
    }
}
