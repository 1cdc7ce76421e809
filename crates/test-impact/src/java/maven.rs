//! Runs Maven with our agent in it.
//!
//! The agent lists the tests of each module as Surefire comes to it. In a build with one module it then
//! waits for the file `plan`, so Maven starts once. Any other build ends without having run a test, and
//! is started again with the plan.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use foldhash::HashSet;
use serde::Deserialize;

use super::{agent, log};
use crate::context::{Context, Program, Waited};
use crate::input::Input;
use crate::runner::{Listed, Listing, Results, Runner, find_program};
use crate::{Error, Result};

/// A build must not get this far while its tests are only listed.
const LATER_PHASES: [&str; 6] =
    ["package", "integration-test", "verify", "install", "deploy", "site"];

/// The options whose value can be the next word.
const WITH_VALUES: &str = "-b --builder --color -D --define -f --file -gs --global-settings -gt \
    --global-toolchains -l --log-file -P --activate-profiles -pl --projects -rf --resume-from -s \
    --settings -T --threads -t --toolchains";

#[derive(Default)]
pub struct Maven {
    /// Where Maven's own words start in the command.
    options: usize,
    /// Maven, while it waits for the plan.
    waiting: Option<Program>,
    has_failed: bool,
    modules: Vec<Module>,
}

/// What one run of Surefire would do.
#[derive(Deserialize)]
struct Module {
    tests: Vec<Test>,
    class_path: Vec<String>,
    java: String,
    options: String,
    /// Whether it skips tests once others have failed.
    stops_early: bool,
}

#[derive(Deserialize)]
pub struct Test {
    /// `shop.CartTest#adds`, or a class that only runs as a whole.
    pub name: String,
    /// The class that Surefire found, which it may be nested in.
    pub scanned: String,
    /// Its class, those around it, and all that they extend.
    pub classes: Vec<String>,
}

impl Maven {
    pub fn recognise(command: &[OsString]) -> Option<Self> {
        Some(Self { options: find_program(command, &["mvn", "mvnw"])? + 1, ..Self::default() })
    }

    /// The command with only the goals that `keeps` accepts.
    fn with_goals(&self, context: &Context<'_>, keeps: fn(&str) -> bool) -> Vec<OsString> {
        let mut words = context.command[..self.options].to_vec();
        for pair in context.command[self.options - 1..].windows(2) {
            let word = pair[1].to_string_lossy();
            let is_value = WITH_VALUES.split(' ').any(|option| pair[0] == option);
            if is_value || word.starts_with('-') || keeps(&word) {
                words.push(pair[1].clone());
            }
        }
        words
    }

    fn start(context: &Context<'_>, words: &[OsString]) -> Result<Program> {
        let (jar, started) = (context.scratch.join("sbst.jar"), context.scratch.join("started"));
        let mut options = env::var_os("MAVEN_OPTS").unwrap_or_default();
        options.push(format!(" -javaagent:{}={}", jar.display(), started.display()));
        _ = fs::remove_file(context.scratch.join("claimed"));
        let mut command = Command::new(&words[0]);
        context
            .start(command.args(&words[1..]).current_dir(context.root).env("MAVEN_OPTS", options))
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.modules.iter().flat_map(|module| &module.tests)
    }

    fn environment(&self, root: &Path) -> BTreeMap<String, String> {
        let all = |part: fn(&Module) -> &str| {
            let values: BTreeSet<_> = self.modules.iter().map(part).collect();
            Vec::from_iter(values).join("\n").replace(&*root.to_string_lossy(), "")
        };
        // A module that is new, or does not build, mostly brings no jar of its own.
        let paths: BTreeSet<_> = self.modules.iter().flat_map(|own| &own.class_path).collect();
        let jars = paths.into_iter().filter(|path| Path::new(path).is_file());
        let jars: BTreeSet<_> =
            jars.filter_map(|jar| Some(Input::File(jar.clone()).fingerprint(root)?.0)).collect();
        let variable = |name| env::var(name).unwrap_or_default();
        BTreeMap::from([
            ("the JDK".into(), all(|module| &module.java)),
            ("Surefire's argLine".into(), all(|module| &module.options)),
            ("a jar on the class path".into(), format!("{jars:?}")),
            ("JAVA_TOOL_OPTIONS".into(), variable("JAVA_TOOL_OPTIONS")),
            ("MAVEN_ARGS".into(), variable("MAVEN_ARGS")),
        ])
    }

    /// The lines that `Plan.java` reads.
    fn plan(&self, order: &[&Listed], chosen: &HashSet<&str>) -> String {
        let is_chosen = |test: &&Test| chosen.contains(&*test.name);
        let classes: HashSet<_> =
            self.tests().filter(is_chosen).map(|test| &test.scanned).collect();
        let line = |test: &Test| match (is_chosen(&test), classes.contains(&test.scanned)) {
            (true, _) if test.name.contains('#') => String::new(),
            (true, _) => format!("whole {}\n", test.name),
            (false, true) => format!("test {}\n", test.name),
            (false, false) => format!("class {}\n", test.scanned),
        };
        let runs = order.iter().map(|test| format!("run {}\n", test.group));
        runs.chain(self.tests().map(line)).collect()
    }
}

impl Runner for Maven {
    fn list(&mut self, context: &Context<'_>) -> Result<Listing> {
        if self.with_goals(context, |goal| !LATER_PHASES.contains(&goal)) != context.command {
            let problem = "only a Maven build that ends with the phase `test` can be watched";
            return Err(Error::Unwatchable(problem.into()));
        }
        agent::install(context, &self.with_goals(context, |_| false))?;
        context.write("root", &*context.root.to_string_lossy())?;
        if context.wants_branches {
            context.write("branches", "")?;
        }
        let mut program = Self::start(context, context.command)?;
        let is_there = |name| context.scratch.join(name).exists();
        let waited = program.wait_until(&context.deadline, &|| is_there("waiting"));
        if matches!(waited, Waited::Exited(_)) && !is_there("started") {
            return Err(Error::Unwatchable(
                "Maven did not load sbst's agent from MAVEN_OPTS".into(),
            ));
        }
        check(context)?;
        let listing = fs::read(context.scratch.join("listing")).unwrap_or_default();
        let modules = serde_json::Deserializer::from_slice(&listing).into_iter();
        self.modules = modules.map_while(|module| module.ok()).collect();
        self.has_failed = waited.has_failed();
        self.waiting = (waited == Waited::Ready).then_some(program);

        let mut names = HashSet::default();
        let tests = self.tests().filter(|test| names.insert(&test.name));
        Ok(Listing {
            tests: tests
                .map(|own| Listed { name: own.name.clone(), group: own.scanned.clone() })
                .collect(),
            environment: self.environment(context.root),
            is_broken: self.has_failed || waited == Waited::Stopped,
            ..Listing::default()
        })
    }

    fn run(&mut self, context: &Context<'_>, tests: &[&Listed]) -> Result<Results> {
        let chosen: HashSet<_> = tests.iter().map(|test| test.name.as_str()).collect();
        let draft = context.write("plan.draft", self.plan(tests, &chosen))?;
        let plan = context.scratch.join("plan");
        fs::rename(draft, &plan).map_err(|cause| Error::file(&plan, cause))?;
        let mut program = match self.waiting.take() {
            Some(program) => program,
            None if tests.is_empty() || self.has_failed => {
                return Ok(Results { has_failed: self.has_failed, ..Results::default() });
            }
            None => Self::start(context, &self.with_goals(context, |goal| goal != "clean"))?,
        };
        let waited = program.wait(&context.deadline);
        drop(program);
        check(context)?;
        let ending = log::Ending {
            has_passed: matches!(waited, Waited::Exited(status) if status.success()),
            stops_early: self.modules.iter().any(|module| module.stops_early),
        };
        let results = log::read(context, &Vec::from_iter(self.tests()), &chosen, ending);
        Ok(Results { has_failed: waited.has_failed(), ..results })
    }
}

/// Fails if the agent has given up.
fn check(context: &Context<'_>) -> Result<()> {
    fs::read_to_string(context.scratch.join("problem"))
        .map_or(Ok(()), |own| Err(Error::Unwatchable(own)))
}
