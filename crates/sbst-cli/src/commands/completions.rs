//! `sbst completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::Finding;
use crate::Cli;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "For bash, add this to ~/.bashrc:\n  source <(sbst completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "sbst", &mut script);
        let script = String::from_utf8(script)?;
        let document = json!({ "shell": self.shell.to_string(), "script": script });
        output.print(&document, || script)?;
        Ok(Finding::Done)
    }
}
