//! The packages of a command and all that their tests link, as `go list` gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;

use super::{start, symbols};
use crate::context::Context;
use crate::input::Input;
use crate::symbol::Symbol;
use crate::trace::{Seen, Trace, join};
use crate::tree::relative;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Package {
    pub import_path: String,
    pub dir: PathBuf,
    standard: bool,
    dep_only: bool,
    for_test: String,
    module: Option<Module>,
    deps: Vec<String>,
    go_files: Vec<String>,
    cgo_files: Vec<String>,
    test_go_files: Vec<String>,
    x_test_go_files: Vec<String>,
    embed_files: Vec<String>,
    /// Among these are the lists of files in C, assembly and other languages.
    #[serde(flatten)]
    others: BTreeMap<String, serde_json::Value>,
    /// Its folder in the project's tree, if its code is read as code.
    #[serde(skip)]
    pub folder: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Module {
    version: String,
    replace: Option<Box<Module>>,
}

/// By import path, without the standard library.
#[derive(Default)]
pub struct Packages(pub BTreeMap<String, Package>);

impl Packages {
    pub fn read(context: &Context<'_>, printed: &str) -> Self {
        let mut all = BTreeMap::new();
        let listed = serde_json::Deserializer::from_str(printed).into_iter::<Package>();
        for mut package in listed.map_while(Result::ok).filter(|own| !own.standard) {
            let real = package.dir.canonicalize().unwrap_or_default();
            package.folder = relative(context.root, &real);
            let is_read = |path: String| !context.tree.units(&path).is_empty();
            if !package.files().chain(package.test_files()).any(is_read) {
                package.folder = None;
            }
            all.insert(package.import_path.clone(), package);
        }
        Self(all)
    }

    /// The packages that the command names.
    pub fn named(&self) -> impl Iterator<Item = &Package> {
        let is_main_of_tests = |own: &Package| {
            own.import_path
                .strip_suffix(".test")
                .and_then(|path| self.0.get(path))
                .is_some_and(|tested| tested.dir == own.dir)
        };
        self.0
            .values()
            .filter(move |own| !own.dep_only && own.for_test.is_empty() && !is_main_of_tests(own))
    }

    /// The packages in the test binary of `package`. There are none if it has no tests.
    pub fn linked(&self, package: &Package) -> impl Iterator<Item = &Package> {
        let main = self.0.get(&format!("{}.test", package.import_path));
        // A package that is built anew for the tests is listed as `path [tested.test]`.
        let paths =
            main.into_iter().flat_map(|main| &main.deps).filter_map(|own| own.split(' ').next());
        let own = main.map(|_| package.import_path.as_str());
        let paths: BTreeSet<_> =
            paths.chain(own).filter_map(|path| Some(self.0.get_key_value(path)?.0)).collect();
        paths.into_iter().map(|path| &self.0[path])
    }

    /// Notes what the tests of each package depend on whichever functions they enter.
    pub fn note(&self, context: &Context<'_>) -> Seen {
        let mut seen = Seen::default();
        let mut starts: BTreeMap<&str, Trace> = BTreeMap::new();
        for package in self.named() {
            let mut trace = Trace::new();
            for linked in self.linked(package) {
                trace.extend(
                    &*starts
                        .entry(&linked.import_path)
                        .or_insert_with(|| linked.start(context, &mut seen)),
                );
            }
            trace.extend(package.folder.iter().map(|folder| symbols::start(folder, true)));
            let unread = package.test_files().filter(|path| context.tree.units(path).is_empty());
            trace.extend(unread.map(|path| seen.read(Input::File(path))));
            let files = self.linked(package).flat_map(Package::files).chain(package.test_files());
            trace.extend(start::inputs(context, files, &mut seen));
            join(&mut seen.shared, package.symbol(), &trace);
        }
        seen
    }
}

impl Package {
    /// What all its tests depend on.
    pub fn symbol(&self) -> Symbol {
        Symbol::new(&["tests of", &self.import_path])
    }

    /// The path of one of its files, as a tree and an input have it.
    pub fn path_of(&self, name: &str) -> String {
        match self.folder.as_deref() {
            Some("") => name.into(),
            Some(folder) => format!("{folder}/{name}"),
            None => self.dir.join(name).display().to_string(),
        }
    }

    fn files(&self) -> impl Iterator<Item = String> {
        self.go_files.iter().chain(&self.cgo_files).map(|name| self.path_of(name))
    }

    pub fn test_files(&self) -> impl Iterator<Item = String> {
        self.test_go_files.iter().chain(&self.x_test_go_files).map(|name| self.path_of(name))
    }

    /// The files in those of its other lists whose names `is_wanted`.
    fn listed(&self, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = &str> {
        let lists = self.others.iter().filter(move |(name, _)| is_wanted(name));
        lists.filter_map(|(_, list)| list.as_array()).flatten().filter_map(|name| name.as_str())
    }

    /// What any test that links this package depends on.
    fn start(&self, context: &Context<'_>, seen: &mut Seen) -> Trace {
        let module = self.module.as_ref().map(|own| own.replace.as_deref().unwrap_or(own));
        let is_vendored = self.dir.iter().any(|folder| folder == "vendor");
        if module.is_some_and(|own| !own.version.is_empty()) && !is_vendored {
            // go.mod pins it.
            return Trace::new();
        }
        let mut read = |name: &str| seen.read(Input::File(self.path_of(name)));
        let is_foreign = |list: &str| {
            matches!(
                list.strip_suffix("Files"),
                Some("C" | "CXX" | "F" | "H" | "M" | "S" | "Swig" | "SwigCXX" | "Syso")
            )
        };
        let mut trace: Trace = self.listed(is_foreign).map(&mut read).collect();
        let embedded = self
            .embed_files
            .iter()
            .map(String::as_str)
            .chain(self.listed(|list| list.ends_with("TestEmbedFiles")));
        let embedded: Trace = embedded.map(&mut read).collect();
        let unread = self.files().filter(|path| context.tree.units(path).is_empty());
        trace.extend(unread.map(|path| seen.read(Input::File(path))));
        let Some(folder) = &self.folder else {
            trace.push(seen.read(Input::Folder(self.dir.display().to_string())));
            return [trace, embedded].concat();
        };
        join(&mut seen.shared, symbols::embedded(folder), &embedded);
        let start = symbols::start(folder, false);
        trace.push(start);
        // To import a package that acts as it starts is to make it act.
        let acts = self
            .files()
            .flat_map(|path| context.tree.units(&path))
            .any(|unit| unit.binds.contains(&start));
        trace.extend(acts.then(|| symbols::import(&self.import_path)));
        trace
    }
}
