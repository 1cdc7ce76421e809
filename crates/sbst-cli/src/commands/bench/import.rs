//! `sbst bench import`.

use std::path::PathBuf;

use anyhow::Result;
use bench_prioritizer::{History, Store};
use serde_json::json;

use super::columns::ColumnOptions;
use crate::commands::Finding;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The new history's file
    history: PathBuf,
    /// A data.js, the folder of asv's results, or a table
    past: PathBuf,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let past = History::read_with(&self.past, &self.columns.get())?;
        let history = Store::new(&self.history).import(past)?;
        let (versions, benchmarks) = (history.versions().len(), history.benchmarks().len());
        output.print(&json!({ "versions": versions, "benchmarks": benchmarks }), || {
            format!("Imported. Versions in the history: {versions}; benchmarks: {benchmarks}.")
        })?;
        Ok(Finding::Done)
    }
}
