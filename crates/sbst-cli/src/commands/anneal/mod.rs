//! `sbst anneal`.

mod sampler;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use qubo_anneal::{Format, Model, SampleSet, Settings, Summary, Vartype};

use self::sampler::SamplerOptions;
use crate::commands::Finding;
use crate::options::{
    ReportOption, SeedOption, ThreadsOption, TimeOption, is_same_file, output_path,
};
use crate::output::Output;
use crate::progress::Watcher;

#[derive(clap::Args)]
pub struct Args {
    /// A qbsolv .qubo file, a Gset graph, or dimod's COO or JSON
    model: PathBuf,
    /// What the variables are, for a COO file that does not say
    #[arg(long, ignore_case = true)]
    vartype: Option<VartypeName>,
    /// Look for the highest energy. A Gset graph's energy is its cut, and is always maximized
    #[arg(long)]
    maximize: bool,
    /// Stop at this energy or a better one
    #[arg(long, value_name = "ENERGY", allow_hyphen_values = true)]
    target: Option<f64>,
    /// The number of independent runs [default: the sampler's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    reads: Option<u64>,
    /// The length of each run, in attempted flips for each variable [default: the sampler's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    sweeps: Option<u64>,
    /// Start from the samples in this file, which is dimod's SampleSet JSON
    #[arg(long, value_name = "FILE.json")]
    start: Option<PathBuf>,
    /// Also write the samples as dimod's SampleSet JSON
    #[arg(long, value_name = "FILE.json", value_parser = output_path(&[".json"]))]
    samples: Option<PathBuf>,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    seed: SeedOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    sampler: SamplerOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VartypeName {
    /// 0 or 1
    Binary,
    /// -1 or 1
    Spin,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let is_model = self.samples.as_ref().is_some_and(|path| is_same_file(path, &self.model));
        ensure!(!is_model, "the model would be overwritten; choose another file for --samples");
        // A graph is read as minus its cut, so it is already the model to minimize.
        let (model, is_cut) = self.read_model()?;
        let model = if self.maximize && !is_cut { model.negated() } else { model };
        let sign = if self.maximize || is_cut { -1.0 } else { 1.0 };

        let mut settings = Settings::new().seed(self.seed.get());
        (settings.reads, settings.sweeps, settings.time) =
            (self.reads, self.sweeps, self.time.time);
        settings.target = self.target.map(|target| sign * target);
        if let Some(path) = &self.start {
            let starts = SampleSet::read(path)?.rescored(&model);
            let starts =
                starts.with_context(|| format!("{} is for another model", path.display()))?;
            settings.warm_starts =
                starts.samples().iter().map(|start| start.values.clone()).collect();
        }
        let found =
            self.sampler.build().sample(&model, &settings.observer(&Watcher::new("reads")))?;

        let summary = found.summary(&model).target(self.target);
        let summary = if sign < 0.0 { summary.negated() } else { summary };
        let ones = found.best().values.iter().filter(|&&value| value == 1).count();
        let hint = if ones > Summary::ONES_SHOWN { "; --json gives all values" } else { "" };
        output.print(&summary, || format!("{summary}\n\n{}{hint}", summary.ones()))?;
        // A page that cannot be written must not cost the samples, which may have been paid for.
        match &self.samples {
            Some(path) if sign < 0.0 => found.clone().negated().write(path)?,
            Some(path) => found.write(path)?,
            None => {}
        }
        let title = self.model.file_name().unwrap_or_default().display();
        self.report.write(|| Ok(summary.report(title).to_html()))?;
        Ok(Finding::Done)
    }

    /// The model, and whether the file is a graph.
    fn read_model(&self) -> Result<(Model, bool)> {
        Ok(match self.vartype {
            Some(VartypeName::Binary) => (Model::read_as(&self.model, Vartype::Binary)?, false),
            Some(VartypeName::Spin) => (Model::read_as(&self.model, Vartype::Spin)?, false),
            None => {
                let (model, format) = Model::read_with_format(&self.model)?;
                (model, format == Format::Gset)
            }
        })
    }
}
