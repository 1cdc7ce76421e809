//! The Cargo workspace and its settings.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;

use crate::context::Context;
use crate::{Error, Result};

/// The variables that change what is built or how tests run, by how their names start.
const SETTINGS: [&str; 9] = [
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "NEXTEST_PROFILE",
    "RUSTC_BOOTSTRAP",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

/// What `cargo metadata` says.
#[derive(Deserialize)]
pub struct Workspace {
    pub packages: Vec<Package>,
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
}

#[derive(Deserialize)]
struct Dependency {
    path: Option<PathBuf>,
    kind: Option<String>,
}

impl Workspace {
    /// `cargo` is the command without arguments.
    pub fn find(
        context: &Context<'_>,
        mut cargo: Command,
        manifest: Option<OsString>,
    ) -> Result<Self> {
        cargo.args(["metadata", "--no-deps", "--format-version=1"]);
        cargo.args(manifest.into_iter().flat_map(|path| ["--manifest-path".into(), path]));
        let answer = context.ask(&mut cargo)?;
        serde_json::from_str(&answer.stdout).map_err(|_| {
            Error::Unwatchable(format!("cargo cannot read the workspace: {}", answer.last_words()))
        })
    }

    /// The manifests of the members whose code runs inside the compiler.
    pub fn macro_packages(&self) -> Vec<PathBuf> {
        let is_macro =
            |package: &&Package| package.targets.iter().any(|own| own.kind == ["proc-macro"]);
        let mut found: Vec<_> =
            self.packages.iter().filter(is_macro).map(|own| own.manifest_path.clone()).collect();
        let mut next = 0;
        while let Some(manifest) = found.get(next).cloned() {
            let package = self.packages.iter().filter(|own| own.manifest_path == manifest);
            for dependency in
                package.flat_map(|own| &own.dependencies).filter(|own| own.kind.is_none())
            {
                let manifest = dependency.path.as_ref().map(|path| path.join("Cargo.toml"));
                found.extend(manifest.filter(|manifest| !found.contains(manifest)));
            }
            next += 1;
        }
        found
    }

    /// The settings outside the project's tree, each by a name for people.
    pub fn settings(&self, root: &Path) -> BTreeMap<String, String> {
        let is_setting = |name: &str| {
            SETTINGS.iter().any(|start| name.starts_with(start)) && !name.ends_with("TARGET_DIR")
        };
        let mut settings: BTreeMap<_, _> = env::vars_os()
            .map(|(name, value)| (name.display().to_string(), value.display().to_string()))
            .filter(|(name, _)| is_setting(name))
            .collect();
        let read = |path: PathBuf| fs::read_to_string(path).unwrap_or_default();
        for name in ["Cargo.lock", "Cargo.toml", ".config/nextest.toml"] {
            settings.insert(name.into(), read(self.workspace_root.join(name)));
        }
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let folders = root.ancestors().map(|folder| folder.join(".cargo")).chain(home);
        let files =
            folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)));
        settings.insert("cargo's configuration".into(), files.map(read).collect());
        settings
    }
}
