//! `sbst bench accept`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bench_prioritizer::Store;
use serde_json::json;

use super::changes::DetectionOptions;
use crate::commands::Finding;
use crate::output::{Output, printable};

#[derive(clap::Args)]
pub struct Args {
    /// The history's file
    history: PathBuf,
    /// The benchmarks [default: all that are slower than accepted, or suspect]
    benchmarks: Vec<String>,
    #[command(flatten)]
    detection: DetectionOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        ensure!(self.history.exists(), "there is no history at {}", self.history.display());
        let (gate, mut accepted) = (self.detection.gate()?, Vec::new());
        Store::new(&self.history).update(|history| {
            accepted = gate.accept(history, &self.benchmarks)?;
            Ok(())
        })?;
        output.print(&json!({ "accepted": accepted }), || {
            let lines = accepted.iter().map(|name| format!("accepted: {}\n", printable(name)));
            format!("{}New levels: {}.", lines.collect::<String>(), accepted.len())
        })?;
        Ok(Finding::Done)
    }
}
