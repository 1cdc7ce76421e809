//! Python under pytest.

mod definitions;
mod imports;
mod keepers;
mod log;
mod mentions;
mod module;
mod pytest;
mod scope;
mod statements;
mod symbols;
mod tokens;

pub use self::pytest::Pytest;
use crate::runner::{Language, Role};
use crate::syntax;
use crate::unit::Unit;

/// What says how the project is built, what it needs and how its tests run.
const BUILD_FILES: [&str; 15] = [
    ".pytest.ini",
    ".pytest.toml",
    ".python-version",
    "Pipfile",
    "Pipfile.lock",
    "pdm.lock",
    "poetry.lock",
    "pylock.toml",
    "pyproject.toml",
    "pytest.ini",
    "pytest.toml",
    "setup.cfg",
    "setup.py",
    "tox.ini",
    "uv.lock",
];

pub struct Python;

impl Language for Python {
    fn role(&self, path: &str) -> Role {
        // Further down, such a file is mostly that of an example. The plugin reports the settings
        // that pytest really read, and the packages that are really installed.
        let is_requirements =
            path.starts_with("requirements") && path.ends_with(".txt") && !path.contains('/');
        if BUILD_FILES.contains(&path) || is_requirements {
            Role::Build
        } else if path.ends_with(".py") {
            Role::Source
        } else {
            Role::Data
        }
    }

    fn outline(&self, path: &str, source: &[u8]) -> Vec<Unit> {
        let Some(tree) = syntax::parse(tree_sitter_python::LANGUAGE, source) else {
            return vec![Unit::unreadable(source)];
        };
        let root = tree.root_node();
        let mut units = statements::outline(&module::Module::new(path, source, root), root);
        if root.has_error() {
            units.push(Unit::unreadable(source));
        }
        units
    }
}
