//! Repeats the study of Trovato et al., "Reformulating Regression Test Suite Optimization using
//! Quantum Annealing": ten runs of each method, the reference front, tests and effect sizes.
//!
//! `cargo run --release --example selection_study [FOLDER]…`
//!
//! A folder has `tests.csv` and, for the study of three objectives, `coverage.txt` or
//! `coverage.txt.gz`. Without arguments it is a short trial on made-up suites.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use core_metrics::comparison::{self, Observations, Settings};
use core_metrics::pareto::{reference_front, weakly_dominates};
use core_metrics::stats::{Adjustment, mean};
use sbst_report::Table;
use test_selector::paper::{BootQa, Genetic, Penalty, SelectQa};
use test_selector::{Budget, Files, Method, Selector, Suite, synthetic};

/// A method's name, and for each run its figures.
type Runs<const N: usize> = (String, Vec<[f64; N]>);

fn main() -> Result<()> {
    if std::env::args().len() == 1 {
        println!("A short trial: 5 runs, with small populations and few generations.");
        let suite = synthetic::suite(40, 200, 1.into())?;
        three_objectives(&suite, 5, Genetic { population: 40, generations: 30 })?;
        two_objectives(&Suite::new(synthetic::suite(1_000, 20, 1.into())?.tests().to_vec())?, 5)?;
    }
    for folder in std::env::args().skip(1) {
        println!("\n# {folder}");
        let file = |name| Path::new(&folder).join(name);
        let coverage =
            ["coverage.txt", "coverage.txt.gz"].map(file).into_iter().find(|f| f.exists());
        let suite = Files { coverage, ..Files::new([file("tests.csv")]) }.read()?.suite;
        match suite.elements().is_empty() {
            true => two_objectives(&suite, 10)?,
            false => three_objectives(&suite, 10, Genetic::default())?,
        }
    }
    Ok(())
}

fn selector(suite: &Suite, method: Method, run: u64) -> Selector<'_> {
    Selector::new(suite).method(method).seed(run).budget(Budget::unlimited())
}

/// Cost, coverage and faults: how many points of each front are on the best front of all runs.
fn three_objectives(suite: &Suite, runs: u64, genetic: Genetic) -> Result<()> {
    let methods = [Method::Exact, Method::Greedy, Method::Nsga2(genetic), Method::DivGa(genetic)];
    let annealed = [Penalty::AtLeastOnce, Penalty::Paper, Penalty::Package];
    let mut fronts = Vec::new();
    for method in methods.into_iter().chain(annealed.map(SelectQa::with).map(Method::SelectQa)) {
        eprintln!("Running {method}");
        for run in 0..runs {
            let start = Instant::now();
            let front = selector(suite, method, run).front()?;
            fronts.push((method, start.elapsed().as_secs_f64(), front.objectives(), front));
        }
    }
    let reference = reference_front(fronts.iter().map(|(.., points, _)| points))?;
    println!("\nThe reference front has {} points.", reference.len());

    let is_best = |point: &&[f64]| reference.rows().any(|best| weakly_dominates(point, best));
    let results = fronts.chunks(runs as usize).map(|runs| {
        let figures = runs.iter().map(|(_, seconds, points, front)| {
            let covered = front.points.iter().map(|point| point.elements).fold(0.0, f64::max);
            let (size, best) = (points.len() as f64, points.rows().filter(is_best).count() as f64);
            [best, front.hypervolume(), size, covered / front.total_elements, *seconds]
        });
        (runs[0].0.to_string(), figures.collect())
    });
    let names = ["non-dominated", "hypervolume", "points", "most coverage", "seconds"];
    print(names, &results.collect::<Vec<_>>(), [false, false])
}

/// Cost and failure rates: the totals of each method's one suite.
fn two_objectives(suite: &Suite, runs: u64) -> Result<()> {
    let select_qa = |alpha| {
        (
            format!("select-qa at {alpha}"),
            Method::SelectQa(SelectQa { alpha, ..SelectQa::default() }),
        )
    };
    // The paper's settings for PaintControl and GSDTSR.
    let boot_qa = |(size, subsets)| {
        let method = Method::BootQa(BootQa { size, subsets: Some(subsets) });
        (format!("boot-qa, {subsets} of {size}"), method)
    };
    let methods =
        [0.5, 0.9, 0.98].map(select_qa).into_iter().chain([(30, 6), (20, 21)].map(boot_qa));
    let mut results = Vec::new();
    for (name, method) in methods {
        let figures = (0..runs).map(|run| {
            let found = selector(suite, method, run).select()?;
            let best = Selector::new(suite).within(found.cost).select()?;
            Ok([found.cost, found.faults.kept, found.selected.len() as f64, best.faults.kept])
        });
        results.push((name, figures.collect::<Result<_>>()?));
    }
    print(["cost", "failure rate", "tests", "best rate for that cost"], &results, [true, false])
}

/// Prints the means of all figures, and compares the methods by the first two.
fn print<const N: usize>(
    names: [&str; N],
    results: &[Runs<N>],
    lower_is_better: [bool; 2],
) -> Result<()> {
    let mut rows = Vec::new();
    for (method, runs) in results {
        let mut row = vec![method.clone()];
        for figure in 0..N {
            let values: Vec<_> = runs.iter().map(|run| run[figure]).collect();
            row.push(format!("{:.3}", mean(&values)?));
        }
        rows.push(row);
    }
    println!("\nMeans\n\n{}", Table::new(["method"].into_iter().chain(names), rows).to_markdown());

    for (figure, lower_is_better) in lower_is_better.into_iter().enumerate() {
        let mut observations = Observations::default();
        for (method, runs) in results {
            runs.iter().try_for_each(|run| observations.add(method, "suite", run[figure]))?;
        }
        let settings =
            Settings { adjustment: Adjustment::None, lower_is_better, ..Settings::default() };
        let result = comparison::compare(&observations, &settings)?;
        let cells = result.pairs_table();
        println!("\nBy {}: {}\n", names[figure], result.method());
        println!("{}", Table::from(cells).to_markdown());
    }
    Ok(())
}
