//! The files that say how a Python project is built, what it needs and how its tests run.

use crate::symbol::{Fingerprint, Symbol};
use crate::unit::{Kind, Unit};

/// Further down, such a file is mostly that of an example. The plugin reports the settings that
/// pytest really read, and the packages that are really installed.
const AT_THE_ROOT: [&str; 12] = [
    ".pytest.ini",
    ".pytest.toml",
    ".python-version",
    "Pipfile",
    "Pipfile.lock",
    "pdm.lock",
    "poetry.lock",
    "pylock.toml",
    "pytest.ini",
    "pytest.toml",
    "setup.py",
    "uv.lock",
];

/// These hold the settings of other tools too.
const SHARED: [&str; 3] = ["pyproject.toml", "setup.cfg", "tox.ini"];

/// Tools that have no part in a run of pytest. What tox does shows in the environment that it makes.
const OTHER_TOOLS: [&str; 14] = [
    "black",
    "codespell",
    "flake8",
    "isort",
    "mypy",
    "pycodestyle",
    "pydocstyle",
    "pylint",
    "pyright",
    "ruff",
    "testenv",
    "towncrier",
    "tox",
    "ty",
];

pub fn is_build_file(path: &str) -> bool {
    let is_requirements =
        path.starts_with("requirements") && path.ends_with(".txt") && !path.contains('/');
    AT_THE_ROOT.contains(&path) || SHARED.contains(&path) || is_requirements
}

/// One unit for a shared file without the sections of other tools, and none for any other file.
pub fn outline(path: &str, source: &[u8]) -> Vec<Unit> {
    if !SHARED.contains(&path) {
        return Vec::new();
    }
    let (mut fingerprint, mut counts) = (Fingerprint::default(), true);
    for line in String::from_utf8_lossy(source).lines() {
        if let Some(section) = line.trim_start().strip_prefix('[') {
            let name = section.trim_start_matches('[').trim_start_matches("tool.");
            let tool = name.split(['.', ':', '-', ']']).next().unwrap_or_default();
            counts = !OTHER_TOOLS.contains(&tool);
        }
        if counts && !line.trim().is_empty() {
            fingerprint = fingerprint.and(line);
        }
    }
    let mut unit = Unit::new("the settings", Kind::Text, fingerprint, 1..=1);
    unit.binds.push(Symbol::EVERYTHING);
    vec![unit]
}
