//! What a build made, and what it was made from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Deserialize;

use super::workspace::{Target, Workspace};
use crate::context::Context;
use crate::symbol::{Fingerprint, Symbol};
use crate::tree::relative;

/// What `nextest list` prints: Cargo's messages, and then the tests.
#[derive(Default)]
pub struct Build {
    artifacts: Vec<Artifact>,
    scripts: Vec<Script>,
    pub suites: BTreeMap<String, Suite>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Message {
    Artifact(Artifact),
    Script(Script),
    Tests {
        #[serde(rename = "rust-suites")]
        suites: BTreeMap<String, Suite>,
    },
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

/// A run of a build script.
#[derive(Deserialize)]
struct Script {
    package_id: String,
    cfgs: Vec<String>,
    env: Vec<(String, String)>,
    out_dir: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Suite {
    pub binary_path: PathBuf,
    #[serde(default)]
    testcases: BTreeMap<String, serde_json::Value>,
}

impl Suite {
    /// The tests that the user's filters leave.
    pub fn tests(&self) -> impl Iterator<Item = &str> {
        let chosen =
            self.testcases.iter().filter(|(_, case)| case["filter-match"]["status"] != "mismatch");
        chosen.map(|(name, _)| name.as_str())
    }
}

impl Build {
    /// `None` if the tests are not among the messages.
    pub fn read(printed: &str) -> Option<Self> {
        let (mut build, mut has_tests) = (Self::default(), false);
        let is_local = |package_id: &str| package_id.contains("path+file:");
        for message in printed.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            match message {
                Message::Artifact(own) if is_local(&own.package_id) => build.artifacts.push(own),
                Message::Script(own) if is_local(&own.package_id) => build.scripts.push(own),
                Message::Tests { suites } => (build.suites, has_tests) = (suites, true),
                _ => {}
            }
        }
        has_tests.then_some(build)
    }

    pub fn executables(&self) -> impl Iterator<Item = &Path> {
        self.artifacts.iter().filter_map(|artifact| artifact.executable.as_deref())
    }

    /// What went into the build without being watched or named, each by a name for people.
    pub fn hidden_inputs(
        &self,
        context: &Context<'_>,
        workspace: &Workspace,
    ) -> BTreeMap<String, String> {
        let units = context.tree.files.values().flat_map(|file| file.units.iter());
        let named: HashSet<Symbol> = units.flat_map(|unit| &unit.mentions).copied().collect();
        let macro_packages = workspace.macro_packages();
        let mut inputs = BTreeMap::new();
        for artifact in self.artifacts.iter().filter(|own| own.target.kind != ["custom-build"]) {
            let is_watched = !macro_packages.contains(&artifact.manifest_path)
                && workspace.packages.iter().any(|own| own.manifest_path == artifact.manifest_path);
            let listed = artifact.sources();
            let variables = listed.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
            for variable in
                variables.filter(|own| !own.starts_with("CARGO") && !own.starts_with("OUT_DIR"))
            {
                let (name, value) = variable.split_once('=').unwrap_or((variable, "unset"));
                inputs.insert(format!("the variable {name}"), value.into());
            }
            let files = listed.lines().filter_map(|line| line.strip_suffix(':'));
            let files = files.map(|file| workspace.workspace_root.join(file.replace("\\ ", " ")));
            for file in files.chain([artifact.manifest_path.clone()]) {
                let file = file.canonicalize().unwrap_or(file);
                if self.scripts.iter().any(|script| file.starts_with(&script.out_dir)) {
                    continue;
                }
                let path = relative(context.root, &file).unwrap_or(file.display().to_string());
                let units = context.tree.units(&path);
                let is_followed = context.tree.files.contains_key(&path)
                    && (!units.is_empty() || named.contains(&Symbol::file_name(&path)));
                if !(is_watched && is_followed) {
                    let code =
                        units.iter().map(|unit| format!("{} {:x}", unit.name, unit.fingerprint.0));
                    inputs.insert(
                        path,
                        if units.is_empty() { content(&file) } else { code.collect() },
                    );
                }
            }
        }
        let outputs: BTreeSet<_> =
            self.scripts.iter().map(|script| script.output(context.root)).collect();
        inputs.insert("what the build scripts write".into(), outputs.into_iter().collect());
        inputs
    }
}

impl Artifact {
    /// The compiler's lists of what it read, in the form of a Makefile.
    fn sources(&self) -> String {
        let Some((file, folder)) =
            self.filenames.first().and_then(|own| Some((own, own.parent()?)))
        else {
            return String::new();
        };
        let start = format!("{}-", self.target.name.replace('-', "_"));
        let stem = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
        let own_stem = stem(file);
        let stems = [own_stem.as_str(), own_stem.strip_prefix("lib").unwrap_or_default()];
        if let Some(stem) = stems.iter().find(|stem| stem.starts_with(&start)) {
            return fs::read_to_string(folder.join(format!("{stem}.d"))).unwrap_or_default();
        }
        // This is a copy under a plain name. The list lies beside the original, which has its size.
        let size = |path: &Path| path.metadata().map(|own| own.len()).ok();
        let entries =
            [folder.into(), folder.join("deps")].into_iter().flat_map(fs::read_dir).flatten();
        let paths = entries.flatten().map(|entry| entry.path());
        let originals =
            paths.filter(|path| stem(path).starts_with(&start) && size(path) == size(file));
        originals.filter_map(|path| fs::read_to_string(path.with_extension("d")).ok()).collect()
    }
}

impl Script {
    fn output(&self, root: &Path) -> String {
        let files =
            ignore::WalkBuilder::new(&self.out_dir).standard_filters(false).build().flatten();
        let files = files.filter(|entry| entry.path().is_file());
        let contents: BTreeSet<_> =
            files.map(|entry| (entry.file_name().to_owned(), content(entry.path()))).collect();
        format!("{:?} {:?} {contents:?}", self.cfgs, self.env).replace(&*root.to_string_lossy(), "")
    }
}

fn content(file: &Path) -> String {
    format!("{:?}", fs::File::open(file).and_then(Fingerprint::of_reader).ok())
}
