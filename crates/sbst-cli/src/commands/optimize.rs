//! `sbst optimize`.

use std::iter::successors;

use anyhow::{Result, ensure};
use moea_engine::algorithm::Indicator;
use moea_engine::problems::TestProblem;
use moea_engine::{
    AdaptivePareto, AgeMoea, Algorithm, Annealing, Budget, CmaEs, DifferentialEvolution,
    GeneticAlgorithm, Ibea, MoCell, ModelBased, MoeaD, Nsga2, Nsga3, Outcome, Paes, RandomSearch,
    Search, Shade, SmsEmoa, Spea2, StopReason,
};
use serde::Serialize;

use crate::commands::Finding;
use crate::options::{ReportOption, SeedOption, ThreadsOption, TimeOption};
use crate::output::{Output, show};
use crate::progress::Watcher;

const DEFAULT_POPULATION: usize = 100;
const DEFAULT_EVALUATIONS: u64 = 25_000;
/// Population times variables. At this many, the search holds about 2 GB.
const MOST_VALUES: usize = 100_000_000;
const TRUE_FRONT_POINTS: usize = 1_035;
const ROWS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "NAME", help = TestProblem::NAMES)]
    problem: String,
    /// The number of objectives, where the problem lets you choose [default: 3]
    #[arg(long, value_name = "N")]
    objectives: Option<usize>,
    /// The number of variables [default: the problem's usual one]
    #[arg(long, value_name = "N")]
    variables: Option<usize>,
    /// [default: auto; with --classic or --population, nsga2 for up to two objectives and nsga3 for more]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    algorithm: Option<Name>,
    /// Run the algorithm as it was published, without the better defaults
    #[arg(long, visible_alias = "paper")]
    classic: bool,
    /// The size of the population or archive [default: 100, unless the algorithm sizes its own]
    #[arg(long, value_name = "N")]
    population: Option<usize>,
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
    Auto,
    Adaptive,
    Nsga2,
    Nsga3,
    Spea2,
    Ibea,
    IbeaEpsilon,
    Mocell,
    Paes,
    Moead,
    SmsEmoa,
    AgeMoea,
    CmaEs,
    Shade,
    De,
    Ga,
    ModelBased,
    Annealing,
    Random,
}

impl Name {
    fn algorithm(self, population: Option<usize>, classic: bool) -> Result<Algorithm> {
        let has_population = !matches!(self, Self::Auto | Self::ModelBased | Self::Annealing);
        ensure!(
            has_population || population.is_none(),
            "this algorithm takes no --population; leave that out, or name another --algorithm"
        );
        let size = population.unwrap_or(DEFAULT_POPULATION);
        Ok(match (self, classic) {
            (Self::Auto, _) => Algorithm::Auto,
            (Self::Adaptive, _) => {
                sized(AdaptivePareto::new(), population, AdaptivePareto::population)
            }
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
            (Self::Moead, false) => MoeaD::new(size).into(),
            (Self::Moead, true) => MoeaD::classic(size).into(),
            (Self::SmsEmoa, false) => SmsEmoa::new(size).into(),
            (Self::SmsEmoa, true) => SmsEmoa::classic(size).into(),
            (Self::AgeMoea, _) => AgeMoea::new(size).into(),
            (Self::CmaEs, false) => sized(CmaEs::new(), population, CmaEs::population),
            (Self::CmaEs, true) => sized(CmaEs::classic(), population, CmaEs::population),
            (Self::Shade, false) => sized(Shade::new(), population, Shade::population),
            (Self::Shade, true) => sized(Shade::classic(), population, Shade::population),
            (Self::De, _) => DifferentialEvolution::new(size).into(),
            (Self::Ga, _) => GeneticAlgorithm::new(size).into(),
            (Self::ModelBased, _) => ModelBased::new().into(),
            (Self::Annealing, _) => Annealing::new().into(),
        })
    }
}

/// The algorithm with the population that was asked for, or else with its own.
fn sized<A: Into<Algorithm>>(
    algorithm: A,
    population: Option<usize>,
    set: fn(A, usize) -> A,
) -> Algorithm {
    match population {
        Some(population) => set(algorithm, population).into(),
        None => algorithm.into(),
    }
}

#[derive(Serialize)]
struct Document<'a> {
    problem: String,
    algorithm: &'a str,
    evaluations: u64,
    stop: StopReason,
    /// Null where the true front is not known.
    igd_plus: Option<f64>,
    igd_plus_at_start: Option<f64>,
    /// With one objective, its best known value.
    optimum: Option<f64>,
    /// Whether the solutions meet every constraint.
    feasible: bool,
    solutions: Vec<Solution<'a>>,
}

#[derive(Serialize)]
struct Solution<'a> {
    variables: &'a [f64],
    objectives: &'a [f64],
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let mut problem = TestProblem::named(&self.problem, self.objectives)?;
        if let Some(variables) = self.variables {
            problem = problem.with_variables(variables)?;
        }
        let population = self.population.unwrap_or(DEFAULT_POPULATION);
        ensure!(
            population.saturating_mul(problem.variables()) <= MOST_VALUES,
            "a population of {population} with {} variables is too large; their product must be at most {MOST_VALUES}",
            problem.variables()
        );
        // The automatic choice has neither a published form nor one population.
        let usual = match problem.objectives() {
            _ if !self.classic && self.population.is_none() => Name::Auto,
            3.. => Name::Nsga3,
            _ => Name::Nsga2,
        };
        let algorithm = self.algorithm.unwrap_or(usual).algorithm(self.population, self.classic)?;
        let truth = problem.pareto_front(TRUE_FRONT_POINTS);
        let outcome = self.search(&problem, algorithm)?;
        let name = outcome.method.as_deref().unwrap_or_default();
        let distances = truth.as_ref().map(|truth| outcome.convergence(truth)).transpose()?;
        let distances = distances.unwrap_or_default();

        let solutions = outcome.solutions.iter();
        let document = Document {
            problem: problem.to_string(),
            algorithm: name,
            evaluations: outcome.evaluations,
            stop: outcome.stop,
            igd_plus: distances.last().map(|&(_, distance)| distance),
            igd_plus_at_start: distances.first().map(|&(_, distance)| distance),
            optimum: problem.optimum(),
            feasible: outcome.is_feasible(),
            solutions: solutions
                .map(|found| Solution {
                    variables: &found.solution,
                    objectives: found.objectives(),
                })
                .collect(),
        };
        let title = format!("{problem} by {name}");
        output.print(&document, || document.describe(&title, &outcome))?;
        self.report.write(|| Ok(outcome.report(&title, truth.as_ref()).to_html()))?;
        Ok(Finding::Done)
    }

    fn search(&self, problem: &TestProblem, algorithm: Algorithm) -> Result<Outcome<Vec<f64>>> {
        let mut budget = self.time.limit(Budget::unlimited());
        budget.evaluations =
            self.evaluations.or(budget.time.is_none().then_some(DEFAULT_EVALUATIONS));
        budget.stagnation = self.stagnation;
        let builder = Search::builder(problem.encoding(), algorithm).seed(self.seed.get());
        let mut search = builder.allow_clones(self.classic).plan_for(&budget).build()?;
        // The text shows only the start, and the page a curve whose steps grow by half.
        let marks =
            successors(Some(self.population.unwrap_or(DEFAULT_POPULATION) as u64), |mark| {
                mark.checked_add(mark.div_ceil(2))
            });
        let marks = marks.take(if self.report.is_wanted() { usize::MAX } else { 1 });
        let watcher = Watcher::new("evaluations");
        Ok(search.runner(budget).threads(0).trace(marks).observer(&watcher).run(problem)?)
    }
}

impl Document<'_> {
    fn describe(&self, title: &str, outcome: &Outcome<Vec<f64>>) -> String {
        let mut text = format!("{title}. {}", outcome.summary());
        if let (Some(now), Some(start)) = (self.igd_plus, self.igd_plus_at_start) {
            text +=
                &format!("\nIGD+ from the true front: {now:.5}, against {start:.5} at the start.");
        }
        if let Some(optimum) = self.optimum {
            text += &format!("\nThe best known value is {optimum}.");
        }
        if !self.feasible {
            text += "\nNothing met the constraints; these violate them the least.";
        }
        text += &format!("\n\n{}", show(&outcome.table(ROWS_SHOWN)));
        let count = self.solutions.len();
        if count > ROWS_SHOWN {
            text += &format!(
                "\n\nThese are {ROWS_SHOWN} of {count}; --json gives them all, with their variables."
            );
        }
        text
    }
}
