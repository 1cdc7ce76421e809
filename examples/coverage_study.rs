//! Repeats the study of "Instance Space Analysis of Search-Based Software Testing" without any
//! outside tool: six algorithms generate tests for 200 generated programs, and an instance space
//! shows where each does well. Give a file name to get the maps as an HTML page.

use anyhow::Result;
use isa_pilot::{Columns, Dataset, Goal};
use moea_engine::coverage::{Algorithm, Program, SearchBuilder, Shape};
use moea_engine::{Budget, Seed};
use rand::RngExt;

const PROGRAMS: u64 = 200;
const EVALUATIONS: u64 = 1_500;

fn main() -> Result<()> {
    let shapes: Vec<Shape> = (0..PROGRAMS).map(random_shape).collect();
    let programs = shapes.iter().zip(0..).map(|(&shape, seed)| Program::generate(shape, seed));
    let programs = programs.collect::<Result<Vec<_>, _>>()?;

    let mut results = Vec::new();
    for algorithm in Algorithm::published(EVALUATIONS) {
        let coverage = |(program, seed): (&Program, u64)| {
            let builder = SearchBuilder::new(program.encoding(), program.targets());
            let mut search = builder.algorithm(algorithm).seed(seed).build()?;
            Ok(search.run(program, Budget::evaluations(EVALUATIONS))?.coverage())
        };
        let column = programs.iter().zip(PROGRAMS..).map(coverage).collect::<Result<Vec<_>>>()?;
        results.push((algorithm.name(), column));
    }

    let feature = |of: fn(&Shape) -> f64| Vec::from_iter(shapes.iter().map(of));
    let features = Columns::from_named([
        ("branches", feature(|shape| shape.branches as f64)),
        ("functions", feature(|shape| shape.functions as f64)),
        ("arguments", feature(|shape| shape.arguments as f64)),
        ("digits", feature(|shape| (shape.range as f64).log10())),
        ("calls", feature(|shape| shape.calls as f64)),
        ("nesting", feature(|shape| shape.nesting)),
        ("equalities", feature(|shape| shape.equalities)),
        ("flags", feature(|shape| shape.flags)),
        ("stateful", feature(|shape| shape.stateful)),
    ])?;
    let names = (0..PROGRAMS).map(|number| format!("program {number}"));
    let data = Dataset::new(names, features, Columns::from_named(results)?)?;
    // As in the paper, a technique is good where it comes within 5% of the best.
    let analysis = isa_pilot::analyze(&data, Goal::maximize())?;
    let summary = analysis.summary();
    println!("{}\n{}", summary.technique_table().to_markdown(), summary.verdict());
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, analysis.report().to_html())?;
    }
    Ok(())
}

fn random_shape(number: u64) -> Shape {
    let mut rng = Seed::default().split(number).rng();
    Shape {
        branches: rng.random_range(10..=80),
        functions: rng.random_range(1..=8),
        arguments: rng.random_range(1..=6),
        range: 10f64.powf(rng.random_range(1.0..3.5)) as i64,
        calls: rng.random_range(1..=5),
        nesting: rng.random_range(0.2..0.9),
        equalities: rng.random_range(0.0..0.6),
        flags: rng.random_range(0.0..0.25),
        stateful: rng.random_range(0.0..0.15),
    }
}
