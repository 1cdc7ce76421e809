//! What the commands that judge share: the options of change detection, and how changes are shown.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bench_prioritizer::ChangeList;
use bench_prioritizer::detection::{Detector, Thresholds};
use bench_prioritizer::gate::Gate;
use serde::Serialize;

use crate::output::{Output, show};

#[derive(clap::Args)]
#[command(next_help_heading = "Detection")]
pub struct DetectionOptions {
    /// The confidence of each interval [default: 99%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    confidence: Option<f64>,
    /// Call a smaller change the same, however significant [default: 1%; for an exact count, 0]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_change: Option<f64>,
    /// How far two processes may differ by chance, where a run has only one [default: 25%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    process_noise: Option<f64>,
    /// Hold the confidence for all benchmarks together, and not for each
    #[arg(long)]
    whole_suite: bool,
    /// A TOML file with other settings for some benchmarks or metrics
    #[arg(long, value_name = "FILE")]
    thresholds: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct FormatOption {
    /// How to print the result
    #[arg(long, value_name = "KIND", default_value = "text", conflicts_with = "json")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A table for a terminal
    Text,
    /// A short comment for a pull request or a job summary
    Markdown,
}

impl FormatOption {
    pub fn print(
        &self,
        output: Output,
        document: &impl Serialize,
        text: impl FnOnce() -> String,
        markdown: impl FnOnce() -> String,
    ) -> Result<()> {
        match self.format {
            Format::Text => output.print(document, text),
            Format::Markdown => output.print(document, markdown),
        }
    }
}

impl DetectionOptions {
    pub fn gate(&self) -> Result<Gate> {
        let thresholds = self.thresholds.as_ref().map(Thresholds::read).transpose()?;
        let detector = self.applied_to(Detector::default());
        Ok(Gate { detector, thresholds: thresholds.unwrap_or_default(), ..Gate::default() })
    }

    pub fn applied_to(&self, detector: Detector) -> Detector {
        Detector {
            confidence: self.confidence.unwrap_or(detector.confidence),
            min_change: self.min_change.unwrap_or(detector.min_change),
            min_count_change: self.min_change.unwrap_or(detector.min_count_change),
            process_noise: self.process_noise.unwrap_or(detector.process_noise),
            whole_suite: self.whole_suite,
            ..detector
        }
    }
}

/// `5%` or `0.05`. A bare 5 would hide every change below 500%.
pub fn share(text: &str) -> Result<f64> {
    match text.strip_suffix('%') {
        Some(percent) => Ok(percent.trim().parse::<f64>()? / 100.0),
        None => Some(text.parse()?)
            .filter(|&share| share < 1.0)
            .context("did you mean percent? Add a %"),
    }
}

/// A table of the changes that are not the same, or of `all`, and then their counts.
pub fn describe_changes(changes: &ChangeList<'_>, all: bool) -> String {
    match changes.table(all) {
        table if table.rows().is_empty() => changes.to_string(),
        table => format!("{}\n\n{changes}", show(&table)),
    }
}
