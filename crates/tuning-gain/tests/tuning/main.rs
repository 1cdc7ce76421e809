//! The tests of tuning-gain, as one program.

mod adaptive;
mod batch;
mod commands;
mod failures;
mod journal;
mod published;
mod ranking;
mod spaces;
mod strategies;
mod tables;

use std::path::PathBuf;

use rand::RngExt;
use tuning_gain::*;

fn subjects(count: usize) -> Subjects {
    Subjects::new((0..count).map(|number| number.to_string())).unwrap()
}

fn populations() -> Space {
    Space::new([Parameter::values("population", [4, 10, 50, 100, 200], 50)]).unwrap()
}

fn number_of(trial: &Trial) -> usize {
    trial.subject.parse().unwrap()
}

/// Normal noise that depends only on the trial's seed.
fn noise(trial: &Trial) -> f64 {
    Seed::new(trial.seed.into()).rng().sample(rand_distr::StandardNormal)
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SBST_DATA").expect("SBST_DATA is set"))
        .join("tuning")
        .join(name)
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(words), "{message}");
}
