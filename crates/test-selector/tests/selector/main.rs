//! The crate as its users see it.

mod changes;
mod covers;
mod files;
mod order;
mod problem;
mod published;
mod reach;
mod runners;
mod small;
mod tradeoffs;

use std::fs;

use tempfile::TempDir;
use test_selector::{Coverage, Selection, Suite, Test};

/// Each test with its cost and its elements, which are separated by spaces.
fn suite(tests: &[(&str, f64, &str)]) -> Suite {
    let coverage: Coverage = tests.iter().map(|test| (test.0, test.2.split_whitespace())).collect();
    let suite = Suite::new(tests.iter().map(|test| Test::new(test.0, test.1))).unwrap();
    suite.with_coverage(&coverage).unwrap()
}

fn sorted(selection: &Selection) -> Vec<&str> {
    let mut names: Vec<_> = selection.selected.iter().map(String::as_str).collect();
    names.sort_unstable();
    names
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}
