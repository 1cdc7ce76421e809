//! `sbst compare`: which techniques are better than which.

mod input;
mod render;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use core_metrics::comparison::{Comparison, Settings, Test, compare};
use core_metrics::stats::Adjustment;
use serde::Serialize;

use super::Finding;
use crate::options::ReportOption;
use crate::output::Output;
use input::Input;
use render::{Format, Layout};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Higher values are better, as for coverage
    #[arg(long, conflicts_with = "minimize")]
    maximize: bool,
    /// Lower values are better, as for times
    #[arg(long)]
    minimize: bool,
    /// Start from Dunn's test, Benjamini-Yekutieli, alpha 0.01 and --maximize, as Laaber, Yue and Ali do
    #[arg(long)]
    paper: bool,
    /// The test of each pair [default: wilcoxon for one value a subject, else mann-whitney]
    #[arg(long)]
    test: Option<TestName>,
    /// The correction for the number of pairs [default: holm]
    #[arg(long)]
    adjust: Option<AdjustmentName>,
    /// The significance level [default: 0.05]
    #[arg(long)]
    alpha: Option<f64>,
    /// Also compare on each subject alone
    #[arg(long)]
    by_subject: bool,
    /// Print the pairs as a triangle instead of a list
    #[arg(long)]
    matrix: bool,
    /// How to print the tables
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    report: ReportOption,
}

#[derive(Clone, Copy, ValueEnum)]
enum TestName {
    /// Ranks the repetitions within each subject
    MannWhitney,
    /// Pairs the medians of each subject
    Wilcoxon,
    /// Ranks all values together, after a Kruskal-Wallis test
    Dunn,
}

#[derive(Clone, Copy, ValueEnum)]
enum AdjustmentName {
    None,
    Bonferroni,
    Holm,
    #[value(alias = "bh")]
    BenjaminiHochberg,
    #[value(alias = "by")]
    BenjaminiYekutieli,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    comparison: Comparison,
    by_subject: Vec<SubjectComparison<'a>>,
}

#[derive(Serialize)]
struct SubjectComparison<'a> {
    subject: &'a str,
    #[serde(flatten)]
    comparison: Comparison,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let (observations, notes) = self.input.read()?;
        ensure!(
            self.maximize || self.minimize || self.paper,
            "say which values are better: --maximize for scores such as coverage, or --minimize \
             for costs such as time"
        );
        let settings = self.settings();
        let mut comparison = compare(&observations, &settings)
            .with_context(|| format!("cannot compare {}", self.input.file.display()))?;
        comparison.notes.extend(notes);
        let mut by_subject = Vec::new();
        if self.by_subject {
            for (subject, part) in observations.by_subject() {
                by_subject
                    .push(SubjectComparison { subject, comparison: compare(&part, &settings)? });
            }
        }
        let document = Document { comparison, by_subject };

        let layout =
            Layout { document: &document, observations: &observations, matrix: self.matrix };
        output.print(&document, || layout.to_text(self.format))?;
        self.report.write(|| Ok(layout.to_html(&self.input)))?;
        Ok(Finding::Done)
    }

    fn settings(&self) -> Settings {
        let preset = if self.paper { Settings::paper() } else { Settings::default() };
        let test = self.test.map(|name| match name {
            TestName::MannWhitney => Test::MannWhitney,
            TestName::Wilcoxon => Test::Wilcoxon,
            TestName::Dunn => Test::Dunn,
        });
        let adjustment = self.adjust.map(|name| match name {
            AdjustmentName::None => Adjustment::None,
            AdjustmentName::Bonferroni => Adjustment::Bonferroni,
            AdjustmentName::Holm => Adjustment::Holm,
            AdjustmentName::BenjaminiHochberg => Adjustment::BenjaminiHochberg,
            AdjustmentName::BenjaminiYekutieli => Adjustment::BenjaminiYekutieli,
        });
        Settings {
            test: test.unwrap_or(preset.test),
            adjustment: adjustment.unwrap_or(preset.adjustment),
            alpha: self.alpha.unwrap_or(preset.alpha),
            lower_is_better: self.minimize,
        }
    }
}
