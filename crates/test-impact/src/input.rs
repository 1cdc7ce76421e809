//! What tests read besides the files of the [`Tree`](crate::tree::Tree).

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::symbol::{Fingerprint, Symbol};
use crate::tree::{is_foreign, relative};

/// Variables that differ from one shell to the next, and those that the runners set for each test.
const FLEETING_VARIABLES: [&str; 8] =
    ["GOCOVERDIR", "LLVM_", "NEXTEST", "OLDPWD", "PWD", "SBST_", "SHLVL", "TERM"];

/// A path is from the project's root, or absolute if it lies outside.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Input {
    /// A file's content, or that there is no such file.
    File(String),
    /// The names in a folder.
    Folder(String),
    /// An environment variable.
    Variable(String),
    /// Whether a path is a file, a folder or nothing.
    Presence(String),
}

impl Input {
    /// What a test that ran in `folder` has looked at, by the path that it gave to the system.
    /// `None` for what belongs to the system or to a tool.
    pub fn at(root: &Path, folder: &Path, spelled: &Path) -> Option<Self> {
        let mut path = PathBuf::new();
        for part in folder.join(spelled).components() {
            match part {
                Component::ParentDir => _ = path.pop(),
                part => path.push(part),
            }
        }
        // A link in the project counts under its own name, as it may come to point elsewhere.
        if !path.starts_with(root) {
            path = path.canonicalize().unwrap_or(path);
        }
        // A way out of the project, such as `../fixtures`, still leads to the user's own files.
        let leads_out = folder.join(spelled).starts_with(root) && !root.starts_with(&path);
        let name = relative(root, &path).or(leads_out.then(|| path.display().to_string()))?;
        if path.ancestors().take_while(|above| !root.starts_with(above)).any(is_foreign) {
            return None;
        }
        Some(if path.is_dir() { Self::Folder(name) } else { Self::File(name) })
    }

    /// `None` for a variable that says nothing of the project.
    pub fn variable(name: &str) -> Option<Self> {
        let is_fleeting = FLEETING_VARIABLES.iter().any(|start| name.starts_with(start));
        (!is_fleeting && !name.is_empty()).then(|| Self::Variable(name.into()))
    }

    pub fn symbol(&self) -> Symbol {
        match self {
            Self::File(path) => Symbol::file(path),
            Self::Folder(path) => Symbol::new(&["folder", path]),
            Self::Variable(name) => Symbol::new(&["variable", name]),
            Self::Presence(path) => Symbol::new(&["presence", path]),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::File(path) => path.clone(),
            Self::Folder(path) => format!("the list of files in {path}/"),
            Self::Variable(name) => format!("the variable {name}"),
            Self::Presence(path) => format!("the presence of {path}"),
        }
    }

    /// Its state now. `None` if it does not exist.
    pub fn fingerprint(&self, root: &Path) -> Option<Fingerprint> {
        match self {
            Self::File(path) => {
                let path = root.join(path);
                // Reading a pipe or a device might never end.
                match path.metadata().ok()?.is_file() {
                    true => Fingerprint::of_reader(fs::File::open(path).ok()?).ok(),
                    false => Some(Fingerprint::default()),
                }
            }
            Self::Folder(path) => {
                let entries = fs::read_dir(root.join(path)).ok()?.flatten();
                let own = entries.filter(|entry| !is_foreign(&entry.path()));
                let mut names: Vec<_> = own.map(|entry| entry.file_name()).collect();
                names.sort_unstable();
                let add =
                    |all: Fingerprint, name: &std::ffi::OsString| all.and(name.as_encoded_bytes());
                Some(names.iter().fold(Fingerprint::default(), add))
            }
            Self::Variable(name) => {
                Some(Fingerprint::of(std::env::var_os(name)?.as_encoded_bytes()))
            }
            Self::Presence(path) => {
                Some(Fingerprint(root.join(path).metadata().ok()?.is_dir().into()))
            }
        }
    }
}
