//! The Cargo workspace, and our programs in its target folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde::Deserialize;

use crate::context::Context;
use crate::symbol::Fingerprint;
use crate::{Error, Result};

/// Cargo calls this for the workspace's own crates alone, and keeps what it builds apart from the
/// usual build. So both share the dependencies, and the user's flags stay as they are.
const COMPILER: &str = "#!/bin/sh\nexec ${SBST_RUSTC_WRAPPER:+\"$SBST_RUSTC_WRAPPER\"} \"$@\" -C instrument-coverage\n";
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";
const WATCHER: &str = include_str!("hooks/watcher.rs");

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
    target_directory: PathBuf,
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

    /// Writes the compiler's wrapper. Its path must stay the same, or else Cargo builds anew.
    pub fn compiler(&self) -> Result<PathBuf> {
        let path = self.target_directory.join("sbst/rustc");
        self.write_program(&path).map_err(|cause| {
            Error::Unwatchable(format!("cannot write {}: {cause}", path.display()))
        })?;
        Ok(path)
    }

    fn write_program(&self, path: &Path) -> io::Result<()> {
        if fs::read(path).is_ok_and(|own| own == COMPILER.as_bytes()) {
            return Ok(());
        }
        let is_new = !self.target_directory.exists();
        fs::create_dir_all(self.target_directory.join("sbst"))?;
        if is_new {
            // Cargo marks only a folder that it makes itself.
            fs::write(self.target_directory.join("CACHEDIR.TAG"), CACHE_TAG)?;
        }
        let draft = path.with_extension(std::process::id().to_string());
        fs::write(&draft, COMPILER)?;
        #[cfg(unix)]
        fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        fs::rename(draft, path)
    }

    /// The library that reports what a process opens, which is built once. `None` where there is none.
    pub fn watcher(&self, context: &Context<'_>) -> Option<PathBuf> {
        let name = format!("sbst/watcher-{:x}.so", Fingerprint::of(WATCHER).0);
        let path = self.target_directory.join(name);
        if cfg!(all(target_os = "linux", target_env = "gnu")) && !path.exists() {
            let draft = path.with_extension(std::process::id().to_string());
            let mut rustc = rustc(context);
            rustc.args(["--edition=2021", "--crate-type=cdylib", "-Cpanic=abort", "-O", "-o"]);
            rustc.arg(&draft).arg(context.write("watcher.rs", WATCHER).ok()?);
            let built = context.ask(&mut rustc).ok()?;
            if !built.succeeded() {
                log::warn!("the files that tests open cannot be watched: {}", built.last_words());
            }
            fs::rename(draft, &path).ok()?;
        }
        // The loader's list of libraries has no way to quote a name.
        let copy = context.scratch.join("watcher.so");
        fs::copy(path, &copy).ok()?;
        (!copy.to_string_lossy().contains([' ', ':'])).then_some(copy)
    }
}

/// The compiler that Cargo uses for this command.
pub fn rustc(context: &Context<'_>) -> Command {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let before = context.command.iter().take_while(|word| *word != "nextest");
    rustc.args(before.filter(|word| word.as_encoded_bytes().starts_with(b"+")));
    rustc.current_dir(context.root);
    rustc
}
