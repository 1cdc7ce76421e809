//! `sbst optimize`.

use std::time::Instant;

use anyhow::{Result, ensure};
use core_metrics::{Points, indicators};
use moea_engine::algorithm::Indicator;
use moea_engine::problems::TestProblem;
use moea_engine::{
    Algorithm, Budget, Ibea, MoCell, Nsga2, Nsga3, Outcome, Paes, RandomSearch, Search, Spea2,
    StopReason,
};
use sbst_report::{Plot, Report};
use sbst_traits::{Observer, Progress};
use serde::Serialize;

use crate::commands::Finding;
use crate::options::{ReportOption, SeedOption, ThreadsOption, TimeOption};
use crate::output::{Output, table};
use crate::progress::Watcher;

const DEFAULT_EVALUATIONS: u64 = 25_000;
/// Population times variables. At this many, the search holds about 2 GB.
const MOST_VALUES: usize = 100_000_000;
const TRUE_FRONT_POINTS: usize = 1_035;
const ROWS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// zdt1 to zdt4, zdt6, dtlz1 to dtlz7, or wfg1 to wfg9
    #[arg(long, value_name = "NAME")]
    problem: String,
    /// The number of objectives of DTLZ or WFG [default: 3]
    #[arg(long, value_name = "N")]
    objectives: Option<usize>,
    /// The number of variables [default: the problem's usual one]
    #[arg(long, value_name = "N")]
    variables: Option<usize>,
    /// [default: nsga2 for two objectives, nsga3 for more]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    algorithm: Option<Name>,
    /// Run the algorithm as it was published, without the better defaults
    #[arg(long, visible_alias = "paper")]
    classic: bool,
    /// The size of the population or archive
    #[arg(long, value_name = "N", default_value_t = 100)]
    population: usize,
    /// Stop after exactly this many evaluations [default: 25000, unless --time is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    evaluations: Option<u64>,
    /// Stop after this many evaluations without progress
    #[arg(long, value_name = "N")]
    stagnation: Option<u64>,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    seed: SeedOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: ReportOption,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    Nsga2,
    Nsga3,
    Spea2,
    Ibea,
    IbeaEpsilon,
    Mocell,
    Paes,
    Random,
}

impl Name {
    fn algorithm(self, size: usize, classic: bool) -> Algorithm {
        match (self, classic) {
            (Self::Nsga2, false) => Nsga2::new(size).into(),
            (Self::Nsga2, true) => Nsga2::classic(size).into(),
            (Self::Nsga3, false) => Nsga3::new(size).into(),
            (Self::Nsga3, true) => Nsga3::classic(size).into(),
            (Self::Spea2, false) => Spea2::new(size).into(),
            (Self::Spea2, true) => Spea2::classic(size).into(),
            (Self::Ibea, false) => Ibea::new(size).into(),
            (Self::Ibea, true) => Ibea::classic(size).into(),
            (Self::IbeaEpsilon, false) => Ibea::new(size).indicator(Indicator::Epsilon).into(),
            (Self::IbeaEpsilon, true) => Ibea::classic(size).indicator(Indicator::Epsilon).into(),
            (Self::Mocell, false) => MoCell::new(size).into(),
            (Self::Mocell, true) => MoCell::classic(size).into(),
            (Self::Paes, _) => Paes::new(size).into(),
            (Self::Random, _) => RandomSearch::new(size).into(),
        }
    }
}

#[derive(Serialize)]
struct Document<'a> {
    problem: String,
    algorithm: &'static str,
    evaluations: u64,
    stop: StopReason,
    /// Null where the true front is not known.
    igd_plus: Option<f64>,
    igd_plus_at_start: Option<f64>,
    solutions: Vec<Solution<'a>>,
}

#[derive(Serialize)]
struct Solution<'a> {
    variables: &'a [f64],
    objectives: &'a [f64],
}

/// A finished search, with its IGD+ at some of its evaluations.
struct Run {
    outcome: Outcome<Vec<f64>>,
    convergence: Vec<(f64, f64)>,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let mut problem = TestProblem::named(&self.problem, self.objectives)?;
        if let Some(variables) = self.variables {
            problem = problem.with_variables(variables)?;
        }
        ensure!(
            self.population.saturating_mul(problem.variables()) <= MOST_VALUES,
            "a population of {} with {} variables is too large; their product must be at most {MOST_VALUES}",
            self.population,
            problem.variables()
        );
        let usual = if problem.objectives() > 2 { Name::Nsga3 } else { Name::Nsga2 };
        let algorithm = self.algorithm.unwrap_or(usual).algorithm(self.population, self.classic);
        let truth = problem.pareto_front(TRUE_FRONT_POINTS);
        let name = algorithm.name();
        let run = self.search(&problem, algorithm, truth.as_ref())?;

        let solutions = run.outcome.solutions.iter();
        let document = Document {
            problem: problem.to_string(),
            algorithm: name,
            evaluations: run.outcome.evaluations,
            stop: run.outcome.stop,
            igd_plus: run.convergence.last().map(|point| point.1),
            igd_plus_at_start: run.convergence.first().map(|point| point.1),
            solutions: solutions
                .map(|s| Solution { variables: &s.solution, objectives: s.objectives() })
                .collect(),
        };
        let objectives: Vec<String> = (1..=problem.objectives()).map(|k| format!("f{k}")).collect();
        output.print(&document, || document.describe(&objectives))?;
        self.report.write(|| Ok(document.page(&objectives, &run, truth.as_ref())))?;
        Ok(Finding::Done)
    }

    /// Runs in stages that grow by half, which changes nothing in the result.
    fn search(
        &self,
        problem: &TestProblem,
        algorithm: Algorithm,
        truth: Option<&Points>,
    ) -> Result<Run> {
        let builder = Search::builder(problem.encoding(), algorithm).seed(self.seed.get());
        let mut search = builder.allow_clones(self.classic).build()?;
        let unbounded = if self.time.time.is_some() { u64::MAX } else { DEFAULT_EVALUATIONS };
        let total = self.evaluations.unwrap_or(unbounded);
        let watcher = Staged {
            watcher: Watcher::new("evaluations"),
            total: (total < u64::MAX).then_some(total),
        };
        let (start, mut stage, mut convergence) =
            (Instant::now(), self.population as u64, Vec::new());
        loop {
            let mut budget = Budget::evaluations(stage.min(total));
            budget.time = self.time.time.map(|time| time.saturating_sub(start.elapsed()));
            budget.stagnation = self.stagnation;
            let outcome = search.runner(budget).threads(0).observer(&watcher).run(problem)?;
            if let (Some(front), Some(truth)) = (outcome.front(), truth) {
                convergence
                    .push((outcome.evaluations as f64, indicators::igd_plus(&front, truth)?));
            }
            if outcome.stop != StopReason::Evaluations || outcome.evaluations == total {
                return Ok(Run { outcome, convergence });
            }
            stage = if self.report.is_wanted() {
                stage.saturating_add(stage.div_ceil(2))
            } else {
                total
            };
        }
    }
}

/// Shows the whole run's total instead of a stage's.
struct Staged {
    watcher: Watcher,
    total: Option<u64>,
}

impl Observer for Staged {
    fn progress(&self, progress: &Progress<'_>) {
        self.watcher.progress(&Progress { total: self.total, ..*progress });
    }

    fn cancelled(&self) -> bool {
        self.watcher.cancelled()
    }
}

impl Document<'_> {
    fn summary(&self) -> String {
        let Self { algorithm, problem, evaluations, stop, .. } = self;
        let mut text = format!(
            "{algorithm} found {} trade-offs on {problem} in {evaluations} evaluations, and stopped because {stop}.",
            self.solutions.len()
        );
        if let (Some(now), Some(start)) = (self.igd_plus, self.igd_plus_at_start) {
            text +=
                &format!("\nIGD+ from the true front: {now:.5}, against {start:.5} at the start.");
        }
        text
    }

    fn describe(&self, objectives: &[String]) -> String {
        let (count, shown) = (self.solutions.len(), self.solutions.len().min(ROWS_SHOWN));
        let rows = (0..shown).map(|row| {
            let solution = &self.solutions[row * (count - 1) / (shown - 1).max(1)];
            solution.objectives.iter().map(|value| format!("{value:.4}"))
        });
        let mut text = format!("{}\n\n{}", self.summary(), table(objectives, rows));
        if shown < count {
            text += &format!(
                "\n\nThese are {shown} of {count}; --json gives them all, with their variables."
            );
        }
        text
    }

    fn page(&self, objectives: &[String], run: &Run, truth: Option<&Points>) -> String {
        let found = self.solutions.iter().map(|solution| solution.objectives).collect::<Vec<_>>();
        // On parallel axes the true front would be a solid block.
        let truth = truth.filter(|truth| truth.objectives() == 2);
        let truth = truth.map(|truth| ("true front", truth.rows().collect()));
        let fronts = truth.into_iter().chain([(self.algorithm, found)]);
        let mut report = Report::new(format!("{} on {}", self.algorithm, self.problem));
        report.text(self.summary()).plot(Plot::fronts("The front", objectives, fronts));
        if !run.convergence.is_empty() {
            let curve = [(self.algorithm, run.convergence.iter().copied())];
            report.plot(Plot::convergence("Distance from the true front", "IGD+", curve).log_y());
        }
        report.to_html()
    }
}
