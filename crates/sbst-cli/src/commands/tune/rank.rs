//! `sbst tune rank`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sbst_report::{Plot, Report, Table};
use serde::Serialize;
use tuning_gain::Subjects;
use tuning_gain::ranking::{GainModel, Ranker, RankingScore, eliminate_features};

use super::recorded::RecordedOptions;
use super::rounded;
use crate::options::{ReportOption, ThreadsOption, output_path};
use crate::output::{Output, table};
use crate::progress::Watcher;

const SCORE_HEADER: [&str; 4] = ["ranker", "AUC ratio", "NCG at 20%", "cut-off for 95%"];
const CUTOFF_SHARE: f64 = 0.95;
const MOST_ROWS: usize = 20;
const MOST_FEATURES: usize = 8;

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

#[derive(Serialize)]
struct Ranking<'a> {
    order: Vec<Ranked<'a>>,
    importances: Vec<(&'a str, f64)>,
    scores: Vec<RankingScore>,
}

#[derive(Serialize)]
struct Ranked<'a> {
    subject: &'a str,
    predicted_gain: Option<f64>,
    branches: Option<f64>,
}

impl Args {
    pub fn run(self, output: Output) -> Result<()> {
        self.threads.apply()?;
        let subjects = Subjects::read(&self.subjects)?;
        let (model, scores) = match (&self.model, &self.runs) {
            (Some(path), _) => (GainModel::load(path)?, Vec::new()),
            (_, Some(path)) => self.learn(path, &subjects)?,
            _ => (GainModel::by_size(&subjects)?, Vec::new()),
        };
        let baseline = GainModel::by_size(&subjects).ok();
        let gains =
            (Some(&model) != baseline.as_ref()).then(|| model.predict(&subjects)).transpose()?;
        let branches = baseline.map(|baseline| baseline.predict(&subjects)).transpose()?;
        let ranked = |at: usize| Ranked {
            subject: &subjects.names()[at],
            predicted_gain: gains.as_ref().map(|gains| gains[at]),
            branches: branches.as_ref().map(|branches| branches[at]),
        };
        let order = model.order(&subjects)?.into_iter().map(ranked).collect();
        let ranking = Ranking { order, importances: model.importances(), scores };
        output.print(&ranking, || ranking.text())?;
        self.report.write(|| Ok(ranking.page()))
    }

    fn learn(
        &self,
        path: &std::path::Path,
        subjects: &Subjects,
    ) -> Result<(GainModel, Vec<RankingScore>)> {
        let (mut known, gains) = self.recorded.read(path, &[], None)?.tuning_gains()?;
        if self.recorded.features.is_empty() {
            known = known.joined(subjects)?;
        }
        // A model must need nothing that the subjects lack.
        known = known.with_only(&Vec::from_iter(subjects.features().map(|(name, _)| name)));
        let has_size = known.size_feature().is_some();
        let rankers: Vec<_> = Ranker::ALL
            .into_iter()
            .filter(|&ranker| has_size || ranker != Ranker::Branches)
            .collect();
        let (watcher, seed) = (Watcher::new("splits"), self.recorded.seed.get());
        let (deadline, mut scores) = (self.recorded.deadline(&watcher), Vec::new());
        if self.recorded.splits > 0 {
            scores = self.recorded.splits(&deadline).score(&rankers, &known, &gains)?;
        }
        if let Some(keep) = self.keep {
            known = known.with_only(&eliminate_features(
                self.ranker,
                &known,
                &gains,
                keep,
                seed,
                &deadline,
            )?);
        }
        if let Some(stop) = deadline.reason() {
            watcher.note(format_args!(
                "note: {stop}, so splits or steps of elimination may be missing"
            ));
        }
        let model = GainModel::fit(self.ranker, &known, &gains, seed)?;
        self.save.iter().try_for_each(|path| model.save(path))?;
        Ok((model, scores))
    }
}

impl Ranking<'_> {
    /// Without a model there is no gain, and without a branch count no such column.
    fn order_table(&self, rows: usize) -> Table {
        let numbers = |ranked: &Ranked<'_>| [ranked.predicted_gain, ranked.branches];
        let known = self.order.first().map_or([None; 2], numbers);
        let names = ["predicted gain", "branches"].into_iter().zip(known);
        let header =
            ["place", "subject"].into_iter().chain(names.filter_map(|(name, it)| it.map(|_| name)));
        let row = |(ranked, place): (&Ranked<'_>, usize)| {
            let numbers = numbers(ranked).into_iter().flatten().map(rounded);
            [place.to_string(), ranked.subject.into()].into_iter().chain(numbers)
        };
        Table::new(header, self.order.iter().zip(1..=rows).map(row))
    }

    fn score_rows(&self) -> impl Iterator<Item = [String; 4]> {
        self.scores.iter().map(|score| {
            let cutoff = format!("{:.0}%", 100.0 * score.cutoff(CUTOFF_SHARE));
            [
                score.name.clone(),
                format!("{:.3}", score.auc_ratio),
                format!("{:.3}", score.ncg),
                cutoff,
            ]
        })
    }

    fn basis(&self) -> String {
        let shares = self.importances.iter().take(MOST_FEATURES).map(|(name, share)| {
            match self.importances.len() {
                1 => name.to_string(),
                _ => format!("{name} {:.0}%", 100.0 * share),
            }
        });
        format!("{} subjects, ranked by {}.", self.order.len(), Vec::from_iter(shares).join(", "))
    }

    fn caption(&self) -> Option<String> {
        self.scores
            .first()
            .map(|score| format!("Medians on held-out classes, over {} splits:", score.splits))
    }

    fn text(&self) -> String {
        let scores = self
            .caption()
            .map(|caption| format!("\n\n{caption}\n{}", table(SCORE_HEADER, self.score_rows())));
        let order = self.order_table(MOST_ROWS);
        let order = table(order.header(), order.rows().iter().cloned());
        format!("{order}\n\n{}{}", self.basis(), scores.unwrap_or_default())
    }

    fn page(&self) -> String {
        let mut report = Report::new("Which classes to tune");
        report.text(self.basis());
        if let Some(caption) = self.caption() {
            let plot = Plot::new(
                "Cumulative Tuning Gain",
                "share of the classes tuned (%)",
                "share of all gain (%)",
            );
            let plot = self.scores.iter().fold(plot, |plot, score| {
                let count = score.curve.len() as f64;
                let shares = [&0.0].into_iter().chain(&score.curve).enumerate();
                plot.line(
                    &score.name,
                    shares.map(|(tuned, share)| (100.0 * tuned as f64 / count, 100.0 * share)),
                )
            });
            report.plot(plot).text(caption).table(Table::new(SCORE_HEADER, self.score_rows()));
        }
        report.heading("Order").table(self.order_table(usize::MAX)).to_html()
    }
}

fn ranker_names() -> impl TypedValueParser<Value = Ranker> {
    let named = |name: String| {
        Ranker::ALL.into_iter().find(|ranker| ranker.to_string() == name).unwrap_or_default()
    };
    PossibleValuesParser::new(Ranker::ALL.map(|ranker| ranker.to_string())).map(named)
}
