//! The order on real histories, each with a prior from the others.

use std::path::Path;

use foldhash::HashMap;
use sbst_io::Table;

use super::learner::PRIOR;
use super::*;

const PROJECTS: &str = "airavata angel curator deeplearning4j druid dune-common iofrol jade4j \
                        okhttp paintcontrol retrofit";

#[derive(Default)]
struct Build {
    runs: Vec<(String, bool, f64)>,
    changed: Vec<String>,
}

impl Build {
    fn runs(&self) -> Vec<Run<'_>> {
        self.runs.iter().map(|run| Run { test: &run.0, failed: run.1, seconds: run.2 }).collect()
    }
}

fn read(project: &str) -> Vec<Build> {
    let data = std::env::var_os("SBST_DATA").expect("it is set");
    let file = |suffix| Path::new(&data).join(format!("test-histories/{project}.{suffix}.gz"));
    let (mut ids, mut builds) = (Names::default(), Vec::new());
    let (mut table, [build, test, duration, outcome]) =
        Table::open(file("csv"), ["build", "test", "duration", "outcome"]).unwrap();
    while let Some(row) = table.next_row().unwrap() {
        let build = ids.intern(row.get(build));
        builds.resize_with(ids.len(), Build::default);
        let (failed, seconds) = (row.get(outcome) == "failed", row.number(duration).unwrap());
        builds[build].runs.push((row.get(test).to_owned(), failed, seconds));
    }
    if file("changes.csv").exists() {
        let (mut table, [build, path]) =
            Table::open(file("changes.csv"), ["build", "path"]).unwrap();
        while let Some(row) = table.next_row().unwrap() {
            builds[ids.find(row.get(build)).unwrap()].changed.push(row.get(path).to_owned());
        }
    }
    builds
}

/// The mean of the weights that each project ends with, when it starts from that mean.
fn prior(projects: &[&Vec<Build>]) -> Evidence {
    let taught = |start, builds: &Vec<Build>| {
        let mut history = History { learner: Learner::new(start, 1.0), ..History::default() };
        builds.iter().for_each(|build| history.add_after(&build.runs(), &build.changed));
        history.learner.weights
    };
    (0..4).fold(Evidence::zeros(), |start, _| {
        let sum: Evidence = projects.iter().map(|builds| taught(start, builds)).sum();
        sum / projects.len() as f64
    })
}

/// The mean APFDc for all failures, and for those that follow a pass.
fn score(builds: &[Build], prior: Evidence) -> [f64; 2] {
    let mut history = History::default();
    history.learner.weights = prior;
    let mut scores = [Vec::new(), Vec::new()];
    for (number, build) in builds.iter().enumerate() {
        if number > 0 && build.runs.iter().any(|run| run.1) {
            let runs: HashMap<_, _> = build.runs.iter().map(|run| (&run.0, run)).collect();
            let suite = build.runs.iter().map(|run| run.0.clone()).collect_vec();
            let (mut elapsed, mut waits) = (0.0, [Vec::new(), Vec::new()]);
            for test in history.order_of(&suite, &build.changed).tests {
                let &(_, failed, seconds) = runs[&test.test];
                let seconds = seconds.max(SHORTEST);
                let broke = failed && test.runs > 0 && test.passes_since_failure != Some(0);
                waits[0].extend(failed.then_some(elapsed + seconds / 2.0));
                waits[1].extend(broke.then_some(elapsed + seconds / 2.0));
                elapsed += seconds;
            }
            for (scores, waits) in scores.iter_mut().zip(waits).filter(|own| !own.1.is_empty()) {
                scores.push(1.0 - mean(&waits) / elapsed);
            }
        }
        // A table of runs does not say what each earlier build changed.
        history.add(&build.runs());
    }
    scores.map(|scores| mean(&scores))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
#[ignore = "needs the test histories at SBST_DATA"]
fn real_histories() {
    let projects = PROJECTS.split(' ').map(read).collect_vec();
    let mut scores = [Vec::new(), Vec::new()];
    for (left_out, name) in PROJECTS.split(' ').enumerate() {
        let mut others = projects.iter().collect_vec();
        let [all, new] = score(others.remove(left_out), prior(&others));
        println!("{name}: {all:.3} of all failures, {new:.3} of new ones");
        scores[0].push(all);
        scores[1].push(new);
    }
    let ([all, new], prior) = (scores.map(|own| mean(&own)), prior(&projects.iter().collect_vec()));
    println!("mean: {all:.4} and {new:.4}; the prior of all: {:.2?}", prior.as_slice());
    assert!(all >= 0.85 && new >= 0.75);
    assert!((prior - Evidence::from(PRIOR)).amax() < 0.01);
}
