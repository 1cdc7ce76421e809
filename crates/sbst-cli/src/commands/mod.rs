//! One module for each command, with its arguments and a `run`.

mod anneal;
mod bench;
mod compare;
mod completions;
mod isa;
mod java;
mod optimize;
mod select;
mod test;
mod tune;

use anyhow::Result;

pub use self::java::error_status;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Order, record and compare benchmarks
    #[command(subcommand)]
    Bench(bench::Command),
    /// Run the tests that a change can break, and no others
    Test(test::Args),
    /// Choose the cheapest tests that keep the coverage
    Select(Box<select::Args>),
    /// Tune a test generator for each class
    #[command(subcommand)]
    Tune(tune::Command),
    /// Map where each technique works, and recommend one for each instance
    Isa(Box<isa::Args>),
    /// Repair and analyse Java sources
    #[command(subcommand)]
    Java(java::Command),
    /// Solve a ZDT, DTLZ or WFG test problem
    Optimize(optimize::Args),
    /// Find the lowest or highest energy of a QUBO or Ising model
    Anneal(anneal::Args),
    /// Test which techniques in a table of results are better than which
    Compare(compare::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
}

/// How a command ended, which sets the exit status. An error gives status 2.
pub enum Finding {
    /// Status 0.
    Done,
    /// Status 1: a slowdown, a failed test.
    Negative,
    /// Status 125, which `git bisect run` takes as "skip".
    Untestable,
}

impl Command {
    pub fn run(self, output: Output) -> Result<Finding> {
        match self {
            Self::Optimize(args) => args.run(output),
            Self::Anneal(args) => args.run(output),
            Self::Java(command) => command.run(output),
            Self::Bench(command) => command.run(output),
            Self::Select(args) => args.run(output),
            Self::Test(args) => args.run(output),
            Self::Tune(command) => command.run(output),
            Self::Isa(args) => args.run(output),
            Self::Compare(command) => command.run(output),
            Self::Completions(args) => args.run(output),
        }
    }
}
