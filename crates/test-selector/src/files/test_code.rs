//! The tests' own code: it is nothing to cover, and may show what the coverage cannot.

use foldhash::{HashMap, HashSet};
use sbst_io::{Coverage, Place};

use super::Tree;
use crate::{Required, Suite};

/// A Python file that has one of these may start a process.
const LAUNCHERS: [&str; 7] =
    ["subprocess", "multiprocessing", "ProcessPool", "os.system", "os.fork", "pexpect", "pytester"];

/// The measured files that hold only tests, and for each unit whether it is part of a test.
pub fn find(coverage: &Coverage, suite: &Suite) -> (Vec<String>, Vec<bool>) {
    let homes: HashSet<_> = suite.tests().iter().filter_map(|test| home(&test.name)).collect();
    let is_test_file = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        homes.contains(path)
            || name == "conftest.py"
            || name.contains(".test.")
            || name.contains(".spec.")
    };
    let paths =
        || coverage.units().iter().map(|unit| unit.rsplit_once(':').map_or(unit, |own| own.0));
    let mut is_test_code: Vec<_> = paths().map(is_test_file).collect();
    let files = paths().zip(&is_test_code).filter(|own| *own.1).map(|own| own.0.to_owned());
    let files = itertools::Itertools::unique(files).collect();
    // Rust keeps tests beside the code, in a module `tests`, whose name may be mangled.
    for (file, _) in coverage.files().iter().enumerate().filter(|own| own.1.ends_with(".rs")) {
        let functions = coverage.outline(file).into_iter().flat_map(|own| &own.functions);
        for (_, span) in
            functions.filter(|own| own.0.contains("5tests") || own.0.contains("::tests::"))
        {
            for (place, lines) in coverage.places(file) {
                if let (Place::Unit(unit), true) = (place, span.contains(lines.start())) {
                    is_test_code[unit] = true;
                }
            }
        }
    }
    (files, is_test_code)
}

/// The file of one of pytest's or Java's tests. A doctest lives among the code, and has none.
fn home(test: &str) -> Option<String> {
    match test.split_once("::") {
        Some((file, own)) => own.to_lowercase().starts_with("test").then(|| file.to_owned()),
        None => Some(test.split_once(['#', '$'])?.0.replace('.', "/") + ".java"),
    }
}

impl Suite {
    /// A test that runs only its own code has no coverage. Returns the names of such tests.
    pub(super) fn require_tests_that_cover_only(&mut self, is_test_code: &[bool]) -> Vec<String> {
        let mut names = Vec::new();
        for (test, own) in self.tests.iter_mut().zip(self.elements.sets.iter()) {
            let is_idle = !own.is_empty() && own.iter().all(|&unit| is_test_code[unit as usize]);
            if is_idle && test.required.is_none() {
                test.required = Some(Required::NoCoverage);
                names.push(test.name.clone());
            }
        }
        names
    }

    /// Marks pytest's tests whose file, or a `conftest.py` above it, may start a process.
    pub(super) fn require_tests_with_children(&mut self, tree: &Tree) {
        let launches = |path: &str| {
            tree.text(path).is_some_and(|text| LAUNCHERS.iter().any(|word| text.contains(word)))
        };
        let mut known = HashMap::default();
        for test in &mut self.tests {
            let Some((module, _)) = test.name.split_once(".py::") else { continue };
            let has_children = known.entry(module.to_owned()).or_insert_with(|| {
                let mut folders =
                    module.match_indices('/').map(|(at, _)| &module[..=at]).chain([""]);
                launches(&format!("{module}.py"))
                    || folders.any(|own| launches(&format!("{own}conftest.py")))
            });
            if *has_children {
                test.required.get_or_insert(Required::StartsProcesses);
            }
        }
    }
}
