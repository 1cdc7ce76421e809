//! Runs pytest once, with our plugin in it.
//!
//! The plugin collects the tests, writes `listing.json` and waits for `plan.json`. So the tests are
//! collected only once, whether they are then run or not.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::{env, fs};

use serde::Deserialize;
use serde_json::json;

use super::log;
use crate::context::{Context, Program, Waited};
use crate::runner::{Listed, Listing, Results, Runner, find_program};
use crate::{Error, Result};

macro_rules! plugin {
    ($($name:literal),*) => {
        [$((concat!("plugin/", $name), include_str!(concat!("plugin/", $name)))),*]
    };
}

const PLUGIN: [(&str, &str); 14] = plugin![
    "sitecustomize.py",
    "_sbst/__init__.py",
    "_sbst/branches.py",
    "_sbst/children.py",
    "_sbst/code.py",
    "_sbst/environment.py",
    "_sbst/hooks.py",
    "_sbst/inputs.py",
    "_sbst/log.py",
    "_sbst/objects.py",
    "_sbst/places.py",
    "_sbst/plugin.py",
    "_sbst/project.py",
    "_sbst/tracer.py"
];

/// pytest's exit status when it ran no test.
const NO_TESTS: i32 = 5;

pub struct Pytest {
    /// Where pytest's own options start in the command.
    options: usize,
    /// pytest, while it waits for the plan.
    waiting: Option<Program>,
    has_failed: bool,
    test_count: usize,
}

#[derive(Deserialize)]
struct Collected {
    tests: Vec<Listed>,
    environment: BTreeMap<String, String>,
    is_broken: bool,
}

impl Pytest {
    pub fn recognise(command: &[OsString]) -> Option<Self> {
        // The last such word, since `uv run --with pytest pytest` has two.
        let mut options = find_program(command, &["pytest", "py.test", "pytest-3"])? + 1;
        if options >= 2 && command[options - 2] == "--with" {
            options += find_program(&command[options..], &["pytest"])? + 1;
        }
        Some(Self { options, waiting: None, has_failed: false, test_count: 0 })
    }

    fn start(&self, context: &Context<'_>) -> Result<Program> {
        for (name, text) in PLUGIN {
            context.write(name, text)?;
        }
        let files = context.tree.files.iter();
        let keepers: Vec<_> = files
            .flat_map(|(path, file)| {
                file.units.iter().flat_map(|unit| &unit.keeps).map(move |own| (path, own))
            })
            .collect();
        let root = context.root.to_string_lossy();
        let settings = json!({ "root": root, "branches": context.wants_branches });
        context.write("settings.json", settings.to_string())?;
        context.write("keepers.json", json!(keepers).to_string())?;

        let mut search_path = context.scratch.join("plugin").into_os_string();
        if let Some(own) = env::var_os("PYTHONPATH").filter(|own| !own.is_empty()) {
            search_path.extend([if cfg!(windows) { ";" } else { ":" }.as_ref(), own.as_os_str()]);
        }
        let mut command = context.command_with(self.options, &["-p", "_sbst.plugin"]);
        context.start(command.env("PYTHONPATH", search_path).env_remove("SBST_PARENT"))
    }
}

impl Runner for Pytest {
    fn list(&mut self, context: &Context<'_>) -> Result<Listing> {
        let path = context.scratch.join("listing.json");
        let mut program = self.start(context)?;
        let waited = program.wait_until(&context.deadline, &|| path.exists());
        if matches!(waited, Waited::Exited(_)) && !context.scratch.join("started").exists() {
            return Err(Error::Unwatchable(
                "pytest did not load sbst's plugin, which needs Python 3.8, pytest 7 and PYTHONPATH".into(),
            ));
        }
        let collected = match waited {
            Waited::Ready => {
                fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok())
            }
            _ => None,
        };
        let Some(Collected { tests, environment, is_broken }) = collected else {
            self.has_failed = waited.has_failed();
            return Ok(Listing { is_broken: true, loads_files: true, ..Listing::default() });
        };
        self.waiting = Some(program);
        self.test_count = tests.len();
        let seen = log::read(context.scratch, context.tree).seen;
        Ok(Listing { tests, environment, is_broken, loads_files: true, seen })
    }

    fn run(&mut self, context: &Context<'_>, tests: &[&Listed]) -> Result<Results> {
        let Some(mut program) = self.waiting.take() else {
            return Ok(Results { has_failed: self.has_failed, ..Results::default() });
        };
        let names: Vec<_> = tests.iter().map(|test| &test.name).collect();
        if tests.len() < self.test_count {
            context.write("partial", "")?;
        }
        let draft = context.write("plan.draft", json!(names).to_string())?;
        let plan = context.scratch.join("plan.json");
        fs::rename(draft, &plan).map_err(|cause| Error::file(&plan, cause))?;

        let waited = program.wait(&context.deadline);
        drop(program);
        let is_as_planned = matches!(waited, Waited::Exited(status) if status.code() == Some(NO_TESTS))
            && tests.is_empty()
            && self.test_count > 0;
        let has_failed = waited.has_failed() && !is_as_planned;
        Ok(Results { has_failed, ..log::read(context.scratch, context.tree) })
    }
}
