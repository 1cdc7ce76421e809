//! The `sbst` command.

mod commands;
mod options;
mod output;
mod pooling;
mod progress;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{Command, Finding, error_status};
use crate::output::Output;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Search-based software testing
#[derive(Parser)]
#[command(name = "sbst", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

fn main() -> ExitCode {
    output::show_warnings();
    match Cli::try_parse().map(|cli| cli.command.run(cli.output)) {
        Ok(Ok(Finding::Done)) => ExitCode::SUCCESS,
        Ok(Ok(Finding::Negative)) => ExitCode::from(1),
        Ok(Ok(Finding::Untestable)) => ExitCode::from(125),
        Ok(Err(error)) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(error_status())
        }
        Err(usage) if usage.use_stderr() => {
            _ = usage.print();
            ExitCode::from(error_status())
        }
        Err(help) => help.exit(),
    }
}
