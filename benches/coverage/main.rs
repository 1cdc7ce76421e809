//! Prints what each algorithm for coverage covers, and how the time of a step grows.
//! `cargo bench --bench coverage -- NAME` prints one table: `held-out`, `chosen-on` or `steps`.

mod problems;

use std::time::Instant;

use moea_engine::coverage::{Algorithm, Distances, SearchBuilder, Targets};
use moea_engine::{Budget, Integer};
use problems::{CHOSEN_ON, EVALUATIONS, Family, HELD_OUT};

const SEEDS: u64 = 11;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this program too, but without the flag.
    let is_wanted = |name: &str| arguments == ["--bench"] || arguments.iter().any(|it| it == name);
    for (name, families) in [("held-out", HELD_OUT), ("chosen-on", CHOSEN_ON)] {
        if is_wanted(name) {
            print_coverage(name, &families);
        }
    }
    if is_wanted("steps") {
        print_steps();
    }
}

fn algorithms() -> impl Iterator<Item = Algorithm> {
    [Algorithm::default()].into_iter().chain(Algorithm::published(EVALUATIONS))
}

fn print_row(first: &str, cell: impl Fn(Algorithm) -> String) {
    println!("| {first} | {} |", Vec::from_iter(algorithms().map(cell)).join(" | "));
}

fn print_head(first: &str) {
    println!();
    print_row(first, |algorithm| algorithm.name().to_owned());
    print_row("---", |_| "---".to_owned());
}

fn print_coverage(name: &str, families: &[Family]) {
    print_head(&format!("Problem ({name}), targets"));
    for (family, make) in families {
        for targets in [50, 500, 5_000] {
            let problem = make(targets);
            print_row(&format!("{family}, {targets}"), |algorithm| {
                let mut covered = Vec::from_iter((0..SEEDS).map(|seed| problem(algorithm, seed)));
                covered.sort_unstable();
                covered[covered.len() / 2].to_string()
            });
        }
    }
}

/// Each test reaches ten open targets, none of which can be covered. The others were covered by the
/// first test, or lie behind an open one.
fn print_steps() {
    print_head("Microseconds a step: open, covered and blocked targets");
    for (open, covered, blocked) in
        [(50, 0, 0), (50, 1_000_000, 0), (50, 0, 50_000), (500, 0, 0), (5_000, 0, 0)]
    {
        let all = open + covered + blocked;
        let pairs = (open + covered..all).map(|target| (target, target % open));
        let targets = Targets::new(all).with_dependencies(pairs);
        let subject = |x: &[i64]| {
            let reached = (0..10).map(|at| (x[at] as usize % open, 1.0 + x[(at + 1) % 10] as f64));
            Distances::from_iter(reached)
        };
        print_row(&format!("{open}, {covered}, {blocked}"), |algorithm| {
            let builder = SearchBuilder::new(Integer::uniform(10, 0..=99_999), targets.clone());
            let mut search = builder.algorithm(algorithm).build().unwrap();
            search.tell(&[(open..open + covered).map(|target| (target, 0.0)).collect()]).unwrap();
            // The test that covered so much leaves the populations in this time.
            search.run(&subject, Budget::evaluations(EVALUATIONS / 5)).unwrap();
            let start = Instant::now();
            for _ in 0..EVALUATIONS {
                let report = subject(&search.ask()[0]);
                search.tell(&[report]).unwrap();
            }
            format!("{:.1}", start.elapsed().as_secs_f64() * 1e6 / EVALUATIONS as f64)
        });
    }
}
