//! Runs every job on small inputs, prints what each found, and writes one page about them all.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bench_prioritizer::detection::Detector;
use bench_prioritizer::harness::Results;
use bench_prioritizer::{Goal, History, Strategy, WalkForward};
use java_minimizer::{Minimizer, Project, Repair, Request};
use moea_engine::problems::TestProblem;
use moea_engine::{Budget, minimize};
use qubo_anneal::{Model, Sampler, Settings, SimulatedAnnealing, Tabu};
use sbst_report::Report;
use test_selector::{Files, Selector};
use tuning_gain::{Landscape, Seed, Space, Tuner};

/// Adds its pictures to the page, and says what it found.
type Job = fn(&mut Report) -> Result<String>;

const JOBS: &[(&str, Job)] = &[
    ("Order a benchmark suite", order_benchmarks),
    ("Detect performance changes", detect_changes),
    ("Select regression tests", select_tests),
    ("Tune a test generator", tune),
    ("Map where techniques work", map_instances),
    ("Repair an old Java snapshot", repair_java),
    ("Search for trade-offs", search),
    ("Sample a QUBO", anneal),
];

fn main() -> Result<()> {
    let mut report = Report::new("A tour of sbst");
    for (title, job) in JOBS {
        let text = job(report.heading(title))?;
        println!("{title}\n  {}\n", text.replace('\n', "\n  "));
        report.text(text);
    }
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("tour.html");
    sbst_io::write_atomically(&page, report.to_html().as_bytes())?;
    println!("The report is {}", page.display());
    Ok(())
}

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data").join(name)
}

fn order_benchmarks(report: &mut Report) -> Result<String> {
    let history = History::read(data("history.csv"))?;
    let strategies = [Strategy::Forecast, Strategy::Greedy(Goal::ChangeHistory)];
    report.plot(WalkForward::new(&history, strategies).run()?.plot());
    Ok(bench_prioritizer::order(&history)?.summary())
}

fn detect_changes(report: &mut Report) -> Result<String> {
    let (old, new) = (Results::read(data("go-old.txt"))?, Results::read(data("go-new.txt"))?);
    let diff = Detector::default().diff(&old, &new)?;
    report.table(diff.summary().table(true));
    Ok(diff.summary().to_string())
}

fn select_tests(report: &mut Report) -> Result<String> {
    let coverage = Some(data("shop/coverage.json"));
    let input = Files { coverage, ..Files::new([data("shop/junit.xml")]) }.read()?;
    let selection = test_selector::select(&input.suite)?;
    for plot in Selector::new(&input.suite).front()?.plots(Some(&selection)) {
        report.plot(plot);
    }
    Ok(selection.summary())
}

fn tune(report: &mut Report) -> Result<String> {
    let generator = Landscape::new(&Space::paper(), 20, Seed::default())?;
    let tuner = Tuner::new(Space::paper(), generator.subjects().clone());
    let tuned = tuner.run(|trial| generator.run(trial), Budget::evaluations(400))?;
    report.plot(tuned.plot());
    Ok(format!("On a made-up generator:\n{tuned}"))
}

fn map_instances(report: &mut Report) -> Result<String> {
    let classes = isa_pilot::Dataset::read(data("metadata.csv"))?;
    let analysis = isa_pilot::analyze(&classes, isa_pilot::Goal::maximize())?;
    report.maps(&analysis.atlas(), analysis.choice_maps());
    Ok(format!("On made-up classes and techniques:\n{}", analysis.summary().verdict()))
}

fn repair_java(report: &mut Report) -> Result<String> {
    let minimizer = Minimizer::new(Project::discover(data("java"))?)?;
    let overview = minimizer.minimize(&Request::new(["shop.TillTest::main"]))?.overview();
    let repairs = &overview.summary.repairs;
    report.table(Repair::table(repairs));
    Ok(format!("{overview} It took {} repairs.", repairs.len()))
}

fn search(report: &mut Report) -> Result<String> {
    let problem = TestProblem::named("zdt3", None)?;
    let outcome = minimize(problem.encoding(), &problem, Budget::evaluations(25_000))?;
    report.plot(outcome.plot(problem.pareto_front(200).as_ref()));
    Ok(format!("NSGA-II on ZDT3. {}", outcome.summary()))
}

fn anneal(_: &mut Report) -> Result<String> {
    let model = Model::read(data("portfolio.qubo"))?;
    let found = qubo_anneal::solve(&model)?;
    let (lowest, mut text) = (found.best().energy, found.summary(&model).to_string());
    let samplers: [(_, &dyn Sampler); 2] =
        [("Annealing", &SimulatedAnnealing::new()), ("Tabu search", &Tabu::new())];
    for (name, sampler) in samplers {
        let samples = sampler.sample(&model, &Settings::new().reads(100).sweeps(20))?;
        text += &format!("\n{name} reaches it in {} of 100 short reads.", samples.hits(lowest));
    }
    Ok(text)
}
