//! `sbst isa`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isa_pilot::{
    Analysis, Analyzer, Budget, Classifier, Dataset, Goal, Grouping, Instances, Model, Options,
    Placement, Settings, Summary,
};
use serde::Serialize;

use super::Finding;
use crate::options::{ReportOption, ThreadsOption, TimeOption, is_same_file};
use crate::output::{Output, note, rounded, show, table};
use crate::pooling::with_ways_on;
use crate::progress::Watcher;

const OPTIONS: &str = "options.json";

#[derive(clap::Args)]
pub struct Args {
    /// MATILDA's metadata.csv, or with --performance or --model a table of features
    table: PathBuf,
    /// Write MATILDA's CSV files, model.json and report.html into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Instead of an analysis, place the table's instances in this saved model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["Choices", "out", "report", "time"])]
    model: Option<PathBuf>,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    choices: Choices,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Analysis")]
struct Choices {
    /// The results: a column for each technique, or the columns `technique` and `value`
    #[arg(long, value_name = "FILE")]
    performance: Option<PathBuf>,
    /// Make this column of the results part of the instance; repeat it for several
    #[arg(long, value_name = "COLUMN", requires = "performance")]
    subject: Vec<String>,
    /// Results that differ in this column are repetitions all the same; repeat it for several
    #[arg(long, value_name = "COLUMN", requires = "performance")]
    pool: Vec<String>,
    /// Higher results are better
    #[arg(long, conflicts_with = "minimize")]
    maximize: bool,
    /// Lower results are better
    #[arg(long)]
    minimize: bool,
    /// Good is within this share of the instance's best [default: 0.05]
    #[arg(long, value_name = "SHARE")]
    epsilon: Option<f64>,
    /// Instead, good is this result or a better one
    #[arg(long, value_name = "RESULT", conflicts_with = "epsilon", allow_negative_numbers = true)]
    good: Option<f64>,
    /// MATILDA's options, which the flags override [default: an options.json beside the table]
    #[arg(long, value_name = "FILE")]
    options: Option<PathBuf>,
    /// Start from the settings of the paper, which maximizes
    #[arg(long)]
    paper: bool,
    /// Use only these features
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    features: Vec<String>,
    /// Use only these techniques
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    techniques: Vec<String>,
    /// Project all features, without selecting among them
    #[arg(long)]
    all_features: bool,
    /// 2 or 3 [default: 2]
    #[arg(long, value_name = "N")]
    dimensions: Option<usize>,
    /// Classify with support vector machines, and not nearest neighbours
    #[arg(long)]
    svm: bool,
    /// The least purity of a footprint [default: 0.75]
    #[arg(long, value_name = "SHARE")]
    purity: Option<f64>,
    /// The folds that judge the selectors; 0 skips that [default: 5]
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// The source of all randomness [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Serialize)]
struct Placements {
    placements: Vec<Placed>,
}

#[derive(Serialize)]
struct Placed {
    instance: String,
    #[serde(flatten)]
    placement: Placement,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        match &self.model {
            Some(model) => self.place(model, output)?,
            None => self.analyze(output)?,
        }
        Ok(Finding::Done)
    }

    fn analyze(&self, output: Output) -> Result<()> {
        let (settings, data) = self.choices.read(&self.table)?;
        if let Some(folder) = &self.out {
            self.prepare(folder, &data)?;
        }
        let watcher = Watcher::new("fits");
        let analysis = Analyzer::new(settings)
            .budget(self.time.limit(Budget::unlimited()))
            .observer(&watcher)
            .run(&data)
            .with_context(|| self.table.display().to_string())?;
        drop(watcher);
        let summary = analysis.summary();
        summary.notes.iter().for_each(note);
        output.print(&summary, || text(&summary))?;
        if let Some(folder) = &self.out {
            analysis.write(folder)?;
        }
        self.report.write(|| Ok(analysis.report().to_html()))
    }

    /// Makes the folder, and sees that it has room for the output and that no input will be replaced.
    fn prepare(&self, folder: &Path, data: &Dataset) -> Result<()> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        for input in self.choices.performance.iter().chain([&self.table]) {
            let name = input.file_name().unwrap_or_default();
            let is_there = is_same_file(&folder.join(name), input);
            ensure!(
                !(is_there && Analysis::writes(&name.to_string_lossy())),
                "{} would be overwritten; choose another --out",
                input.display()
            );
        }
        Ok(Analysis::check_output(folder, data)?)
    }

    fn place(&self, model: &Path, output: Output) -> Result<()> {
        let model = if model.is_dir() { &model.join(Analysis::MODEL_FILE) } else { model };
        let (model, Instances { names, features, .. }) =
            (Model::load(model)?, Instances::read(&self.table)?);
        let placements =
            model.place(&features).with_context(|| self.table.display().to_string())?;
        let named = names
            .into_iter()
            .zip(placements)
            .map(|(instance, placement)| Placed { instance, placement });
        let document = Placements { placements: named.collect() };
        let axes = ["z1", "z2", "z3"].into_iter().take(model.projection().matrix.nrows());
        let lists = ["use", "predicted good", "footprints", "beyond the training range", "missing"];
        let header = ["instance"].into_iter().chain(axes).chain(lists);
        let row = |Placed { instance, placement }: &Placed| {
            let mut cells = vec![instance.clone()];
            cells.extend(placement.coordinates.iter().copied().map(rounded));
            cells.push(placement.recommended.clone());
            let lists = [
                &placement.predicted_good,
                &placement.footprints,
                &placement.out_of_range,
                &placement.missing,
            ];
            cells.into_iter().chain(lists.map(|names| names.join(", ")))
        };
        output.print(&document, || table(header, document.placements.iter().map(row)))
    }
}

impl Choices {
    fn read(&self, table: &Path) -> Result<(Settings, Dataset)> {
        let grouping = Grouping::default().subject(&self.subject).pool(&self.pool);
        let mut data = match &self.performance {
            Some(performance) => match Dataset::join_with(table, performance, &grouping) {
                Err(isa_pilot::Error::Read(error)) => {
                    return Err(with_ways_on(error, "make it part of the instance", "--subject"));
                }
                data => data?,
            },
            None => Dataset::read(table)?,
        };
        let mut has_direction = self.maximize || self.minimize || self.paper;
        let mut settings =
            if self.paper { Settings::paper() } else { Settings::new(Goal::minimize()) };
        let beside =
            Some(table.with_file_name(OPTIONS)).filter(|path| path.is_file() && !self.paper);
        if let Some(path) = self.options.clone().or(beside) {
            note(format_args!("Using {}.", path.display()));
            let options = Options::read(path, settings)?;
            has_direction |= options.states_direction;
            (settings, data) = (options.settings, options.select(data)?);
        }
        ensure!(
            has_direction,
            "say which results are better: --maximize for higher ones, such as coverage, or \
             --minimize for lower ones, such as time"
        );
        if !self.features.is_empty() {
            data = data.only_features(&self.features)?;
        }
        if !self.techniques.is_empty() {
            data = data.only_techniques(&self.techniques)?;
        }
        Ok((self.applied_to(settings), data))
    }

    fn applied_to(&self, mut settings: Settings) -> Settings {
        let Settings { goal, sifting, pilot, pythia, trace, folds, seed, .. } = &mut settings;
        goal.maximize = self.maximize || (goal.maximize && !self.minimize);
        *goal = self.epsilon.map_or(*goal, |share| goal.within(share));
        *goal = self.good.map_or(*goal, |result| goal.reaching(result));
        *sifting = if self.all_features { None } else { *sifting };
        pilot.dimensions = self.dimensions.unwrap_or(pilot.dimensions);
        pythia.classifier = if self.svm { Classifier::Svm } else { pythia.classifier };
        trace.purity = self.purity.unwrap_or(trace.purity);
        *folds = self.folds.unwrap_or(*folds);
        *seed = self.seed.map_or(*seed, Into::into);
        settings
    }
}

fn text(summary: &Summary) -> String {
    let tables = [summary.technique_table(), summary.source_table()]
        .into_iter()
        .chain(summary.selector_table());
    let tables = tables.map(|table| show(&table));
    let parts: Vec<_> =
        [summary.outline()].into_iter().chain(tables).chain([summary.verdict()]).collect();
    parts.join("\n\n")
}
