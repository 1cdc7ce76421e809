//! A small project in a temporary folder, whose files are written as one text.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use test_impact::{Echo, Outcome, Tests};

pub struct Project {
    folder: TempDir,
    pub command: Vec<&'static str>,
}

impl Project {
    /// In `files`, a line such as `-- src/lib.rs --` starts each file.
    pub fn new(files: &str, command: &'static str) -> Self {
        let project =
            Self { folder: TempDir::new().unwrap(), command: command.split(' ').collect() };
        for file in format!("\n{files}").split("\n-- ").skip(1) {
            let (path, text) = file.split_once(" --\n").unwrap();
            project.write(path, &format!("{text}\n"));
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Replaces the first `old` in a file, and gives what the file held.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> String {
        let text = fs::read_to_string(self.root().join(path)).unwrap();
        assert!(text.contains(old), "{path} has no {old}");
        self.write(path, &text.replacen(old, new, 1));
        text
    }

    pub fn tests(&self) -> Tests<'static> {
        Tests::new(&self.command).folder(self.root()).echo(Echo::Nowhere)
    }

    pub fn run(&self) -> Outcome {
        self.tests().run().unwrap()
    }

    /// Makes each edit alone, and checks which tests it selects. An edit is a line
    /// `path | old | new | tests`, where `*` stands for all tests.
    pub fn check(&self, edits: &str) {
        let mut wrong = Vec::new();
        for line in edits.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let line = line.replace("\\n", "\n");
            let parts: Vec<_> = line.split(" |").map(|part| part.trim_matches(' ')).collect();
            let [path, old, new, expected] = parts[..] else { panic!("{line} is no edit") };
            let original = self.edit(path, old, new);
            let outcome = self.tests().select().unwrap();
            self.write(path, &original);
            let is_all = outcome.selected.len() == outcome.total;
            let selected = if is_all { "*".into() } else { names(&outcome) };
            if selected != expected || !outcome.passed {
                wrong.push(format!("{line}\n  selects {selected}; builds: {}", outcome.passed));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

/// The last parts of the names of the selected tests, sorted.
pub fn names(outcome: &Outcome) -> String {
    let last_parts = outcome.selected.iter().filter_map(|name| name.rsplit([' ', ':', '/']).next());
    let mut names: Vec<_> = last_parts.collect();
    names.sort_unstable();
    names.join(" ")
}

/// The cheapest tests that cover all that the record has.
pub fn cheapest_cover(project: &Project) -> Vec<String> {
    let suite = test_impact::recorded_suite(project.root()).unwrap();
    test_impact::test_selector::select(&suite).unwrap().selected
}
