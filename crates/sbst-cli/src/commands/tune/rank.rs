//! `sbst tune rank`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tuning_gain::ranking::{GainModel, Ranker, Ranking, Training};
use tuning_gain::{StopReason, Subjects};

use super::recorded::RecordedOptions;

use crate::options::{ReportOption, ThreadsOption, output_path};
use crate::output::{Output, show};
use crate::progress::Watcher;

const MOST_ROWS: usize = 20;

#[derive(clap::Args)]
#[command(
    after_help = "Without --model or --runs, the order is by branch count, which is hard to beat."
)]
pub struct Args {
    /// The classes and their features, such as from `sbst java metrics`
    subjects: PathBuf,
    /// Rank with a saved model
    #[arg(long, value_name = "FILE", conflicts_with = "runs")]
    model: Option<PathBuf>,
    /// Learn from these runs, and score each ranker on them
    #[arg(long, value_name = "FILE")]
    runs: Option<PathBuf>,
    /// What to learn
    #[arg(long, default_value_t, value_parser = ranker_names(), requires = "runs")]
    ranker: Ranker,
    /// Eliminate features until this many are left
    #[arg(long, value_name = "N", requires = "runs")]
    keep: Option<usize>,
    /// Save the model
    #[arg(long, value_name = "FILE.json", requires = "runs", value_parser = output_path(&[".json"]))]
    save: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    recorded: RecordedOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<()> {
        self.threads.apply()?;
        let subjects = Subjects::read(&self.subjects)?;
        let ranking = match (&self.model, &self.runs) {
            (Some(path), _) => Ranking::new(GainModel::load(path)?, &subjects)?,
            (_, Some(path)) => self.learn(path, &subjects)?,
            _ => Ranking::new(GainModel::by_size(&subjects)?, &subjects)?,
        };
        output.print(&ranking, || {
            let mut text = format!("{}\n\n{ranking}", show(&ranking.table(MOST_ROWS)));
            if let Some((caption, scores)) = ranking.score_table() {
                text += &format!("\n\n{caption}\n{}", show(&scores));
            }
            text
        })?;
        self.report.write(|| Ok(ranking.report().to_html()))
    }

    fn learn(&self, path: &Path, subjects: &Subjects) -> Result<Ranking> {
        let mut runs = self.recorded.read(path, &[], None)?;
        if self.recorded.features.is_empty() {
            runs = runs.with_features(subjects)?;
        }
        let watcher = Watcher::new("splits");
        let training = Training::new(&runs).ranker(self.ranker).keep(self.keep);
        let ranking = training.splits(self.recorded.splits(&watcher)).run(subjects)?;
        if ranking.stop != StopReason::Converged {
            let stop = ranking.stop;
            watcher.note(format_args!(
                "note: {stop}, so splits or steps of elimination may be missing"
            ));
        }
        if let Some(path) = &self.save {
            ranking.model.save(path)?;
        }
        Ok(ranking)
    }
}

fn ranker_names() -> impl TypedValueParser<Value = Ranker> {
    let named = |name: String| {
        Ranker::ALL.into_iter().find(|ranker| ranker.to_string() == name).unwrap_or_default()
    };
    PossibleValuesParser::new(Ranker::ALL.map(|ranker| ranker.to_string())).map(named)
}
