//! The options that say how to read the table of results.

use std::path::PathBuf;

use anyhow::Result;
use core_metrics::comparison::{Grouping, Observations, ReadError, ValueColumns};

use crate::pooling::with_ways_on;

#[derive(clap::Args)]
pub struct Input {
    /// A table with a row for each result: its technique, subject and value
    pub file: PathBuf,
    /// The column that names the technique
    #[arg(long, value_name = "COLUMN", default_value = "technique")]
    technique: String,
    /// The column that names the subject; repeat it for several [default: subject, if it is there]
    #[arg(long, value_name = "COLUMN")]
    subject: Vec<String>,
    /// The column of values
    #[arg(long, value_name = "COLUMN", default_value = "value")]
    pub value: String,
    /// Instead, each of these columns holds the values of one technique
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["technique", "value"])]
    columns: Vec<String>,
    /// Rows that differ in this column are repetitions all the same; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    pool: Vec<String>,
}

impl Input {
    /// The observations, and notes on how they were read.
    pub fn read(&self) -> Result<(Observations, Vec<String>)> {
        let values = match &self.columns[..] {
            [] => ValueColumns::Long { technique: &self.technique, value: &self.value },
            columns => ValueColumns::Wide(columns),
        };
        let grouping = Grouping::default().subject(&self.subject).pool(&self.pool);
        Observations::read(&self.file, values, &grouping).map_err(|error| {
            // Naming a column would take the place of the default one.
            let keeps_default = self.subject.is_empty()
                && matches!(error, ReadError::Ambiguous { has_subject: true, .. });
            let option = if keeps_default { "--subject subject --subject" } else { "--subject" };
            with_ways_on(error, "make it part of the subject", option)
        })
    }
}
