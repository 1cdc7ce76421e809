//! The project's own files, where they are at hand.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use sbst_io::read_text;

/// The folders that a report's paths may start from: its own, and the current one.
pub struct Tree {
    roots: Vec<PathBuf>,
    /// pytest's name for each file or class, by the name that a JUnit report suggests.
    parents: HashMap<String, Option<String>>,
}

impl Tree {
    pub fn near(report: Option<&PathBuf>) -> Self {
        let own = report.and_then(|report| report.parent());
        let roots = own.into_iter().chain([Path::new("")]).map(Path::to_owned).collect();
        Self { roots, parents: HashMap::default() }
    }

    pub fn has(&self, path: &str) -> bool {
        self.roots.iter().any(|root| root.join(path).is_file())
    }

    pub fn text(&self, path: &str) -> Option<String> {
        let mut files = self.roots.iter().map(|root| root.join(path));
        read_text(files.find(|file| file.is_file())?).ok()
    }

    /// The name by which pytest finds a test. Its JUnit report joins folders, files and classes alike
    /// with points, and only the files on disk tell `v1.2/test.py` from `v1/2/test.py`.
    pub fn node_id(&mut self, test: &str) -> String {
        let bare = sbst_io::test_name::without_parameters(test);
        let Some((parent, _)) = bare.rsplit_once("::").filter(|_| bare.contains(".py::")) else {
            return test.to_owned();
        };
        if !self.parents.contains_key(parent) {
            self.parents.insert(parent.to_owned(), self.mend(parent));
        }
        format!("{}{}", self.parents[parent].as_deref().unwrap_or(parent), &test[parent.len()..])
    }

    /// `None` if the file exists as it is named, or no other fits.
    fn mend(&self, parent: &str) -> Option<String> {
        let (module, classes) = parent.split_once(".py::").or(parent.rsplit_once(".py"))?;
        if self.has(&format!("{module}.py")) {
            return None;
        }
        let parts = module.split('/').chain(classes.split("::")).filter(|part| !part.is_empty());
        self.find("", &parts.collect::<Vec<_>>())
    }

    fn find(&self, folder: &str, parts: &[&str]) -> Option<String> {
        (1..=parts.len()).find_map(|taken| {
            let (path, rest) = (format!("{folder}{}", parts[..taken].join(".")), &parts[taken..]);
            let is_folder = self.roots.iter().any(|root| root.join(&path).is_dir());
            let within = is_folder.then(|| self.find(&format!("{path}/"), rest)).flatten();
            within.or_else(|| {
                let file = [format!("{path}.py"), path].into_iter().find(|file| self.has(file))?;
                Some([&[&*file], rest].concat().join("::"))
            })
        })
    }
}
