//! The options that say how to read a table of runs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sbst_io::Names;
use tuning_gain::ranking::Splits;
use tuning_gain::{Budget, Error, Grouping, Runs, RunsLayout, Subjects, Value};

use crate::options::{SeedOption, TimeOption};
use crate::pooling::with_ways_on;
use crate::progress::Watcher;

pub type Assignment = (String, Value);

#[derive(clap::Args)]
#[command(next_help_heading = "Recorded runs")]
pub struct RecordedOptions {
    /// The column of the score; higher is better
    #[arg(long, value_name = "COLUMN", default_value = "score")]
    score: String,
    /// Read only the rows with this value
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = assignment)]
    only: Vec<Assignment>,
    /// Make this column part of the subject; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    subject: Vec<String>,
    /// Rows that differ in this column are repetitions all the same; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    pool: Vec<String>,
    /// A table with the features of the classes that were run
    #[arg(long, value_name = "FILE")]
    pub features: Vec<PathBuf>,
    /// How often to split the classes into 60% to learn from and 40% to test on
    #[arg(long, value_name = "N", default_value_t = 100)]
    splits: usize,
    #[command(flatten)]
    seed: SeedOption,
    #[command(flatten)]
    time: TimeOption,
}

impl RecordedOptions {
    pub fn read(
        &self,
        path: &Path,
        defaults: &[Assignment],
        run_length: Option<&str>,
    ) -> Result<Runs> {
        let grouping = Grouping::default().subject(&self.subject).pool(&self.pool);
        let mut layout = RunsLayout::new(&self.score).grouping(grouping);
        for (column, value) in &self.only {
            layout = layout.only(column, value.clone());
        }
        let mut runs = match layout.read(path, &layout.space(path, defaults, run_length)?) {
            Err(Error::Read(error)) => {
                let advice = "read the rows of one with --only, make it part of the subject";
                return Err(with_ways_on(error, advice, "--subject"));
            }
            runs => runs?,
        };
        for features in &self.features {
            let features = Subjects::read(features)?;
            let names = runs.subjects().names().iter().chain(features.names());
            Names::from_iter(names).point_out_lookalikes("subjects");
            runs = runs.with_features(&features)?;
        }
        Ok(runs)
    }

    pub fn splits<'a>(&self, watcher: &'a Watcher) -> Splits<'a> {
        let budget = self.time.limit(Budget::unlimited());
        Splits::new(self.splits).budget(budget).seed(self.seed.get()).observer(watcher)
    }
}

pub fn assignment(text: &str) -> Result<Assignment, &'static str> {
    let (name, value) = text.split_once('=').ok_or("it needs a column, `=` and a value")?;
    Ok((name.to_owned(), Value::parse(value)))
}
