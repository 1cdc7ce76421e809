//! `sbst test` with the real pytest, on copies of the project in `project/`.

mod calls;
mod edits;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use test_impact::{Echo, Outcome, Tests};

struct Project {
    folder: TempDir,
    command: Vec<String>,
}

impl Project {
    fn new(python: &str, options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pytest/project");
        for entry in ignore::Walk::new(&original).map(Result::unwrap) {
            let copy = folder.path().join(entry.path().strip_prefix(&original).unwrap());
            match entry.path().is_dir() {
                true => fs::create_dir_all(copy).unwrap(),
                false => _ = fs::copy(entry.path(), copy).unwrap(),
            }
        }
        // Bytecode would be stale after an edit within the same second.
        let words = [&[python, "-B", "-m", "pytest", "-q"], options].concat();
        Self { folder, command: words.into_iter().map(String::from).collect() }
    }

    /// With all its tests recorded.
    fn recorded(python: &str, options: &[&str]) -> Self {
        let project = Self::new(python, options);
        let first = project.tests().run().unwrap();
        assert!(first.passed && !first.unwatched, "{}", first.summary());
        assert_eq!(first.selected.len(), first.total);
        project
    }

    fn tests(&self) -> Tests<'static> {
        Tests::new(&self.command).folder(self.folder.path()).echo(Echo::Nowhere)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Replaces the first `old` in a file. With an empty `old`, it adds to the file or makes it.
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        assert!(text.contains(old), "{name} has no {old:?}");
        let text = if old.is_empty() { text + new } else { text.replacen(old, new, 1) };
        fs::write(self.path(name), text).unwrap();
    }

    /// The tests that fail when pytest runs them all without us.
    fn failing(&self) -> BTreeSet<String> {
        let mut pytest = Command::new(&self.command[0]);
        pytest.args(&self.command[1..]).arg("-rfE").current_dir(self.folder.path());
        let printed = String::from_utf8(pytest.output().unwrap().stdout).unwrap();
        let lines =
            printed.lines().filter(|line| line.starts_with("FAILED") || line.starts_with("ERROR"));
        lines.filter_map(|line| line.split(' ').nth(1)).map(short).collect()
    }
}

/// `tests/test_cart.py::test_total[1]` as `total[1]`.
fn short(name: &str) -> String {
    name.rsplit("::").next().unwrap().trim_start_matches("test_").into()
}

fn selected(outcome: &Outcome) -> BTreeSet<String> {
    outcome.selected.iter().map(|name| short(name)).collect()
}

fn names(words: &str) -> BTreeSet<String> {
    words.split_whitespace().map(String::from).collect()
}
