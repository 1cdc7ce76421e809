//! Builds the workspace with LLVM's counters, and has nextest start each test through our script.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::process::Command;

use sbst_io::process::Ending;
use serde_json::json;

use super::artifacts::Build;
use super::attempts::Attempts;
use super::hooks;
use super::options::{self, Options};
use super::traces::Code;
use super::workspace::Workspace;
use crate::context::{Context, Waited};
use crate::runner::{Listed, Listing, Results, Runner, find_program};
use crate::symbol::Symbol;
use crate::trace::join;
use crate::{Error, Result};

/// nextest's exit statuses when cargo's metadata, the build or a binary's list fails.
const BROKEN: [i32; 3] = [101, 102, 104];
/// How many tests nextest can be told to start first.
const PRIORITIES: usize = 100;

pub struct Nextest {
    /// Where `nextest` stands in the command.
    place: usize,
    built: Option<(Workspace, Build, Code)>,
}

impl Nextest {
    pub fn recognise(command: &[OsString]) -> Option<Self> {
        let cargo = find_program(command, &["cargo", "cargo-nextest"])?;
        let is_run =
            |pair: &[OsString]| pair[0] == "nextest" && (pair[1] == "run" || pair[1] == "r");
        let place = cargo + command[cargo..].windows(2).position(is_run)?;
        Some(Self { place, built: None })
    }

    fn options<'a>(&self, context: &Context<'a>) -> Options<'a> {
        Options(&context.command[self.place + 2..])
    }

    /// The user's command up to `nextest`.
    fn cargo(&self, context: &Context<'_>) -> Command {
        let mut command = Command::new(&context.command[0]);
        command.args(&context.command[1..self.place]).current_dir(context.root);
        command
    }

    /// `cargo nextest ACTION`, with counters in the code of `workspace` if that is given.
    fn nextest(
        &self,
        context: &Context<'_>,
        action: &str,
        workspace: Option<&Workspace>,
    ) -> Result<Command> {
        let mut command = self.cargo(context);
        command.args(["nextest", action]);
        if let Some(workspace) = workspace {
            let own = std::env::var_os("RUSTC_WORKSPACE_WRAPPER").unwrap_or_default();
            command
                .env("SBST_RUSTC_WRAPPER", own)
                .env("RUSTC_WORKSPACE_WRAPPER", hooks::compiler(context, workspace)?);
            // Build scripts, macros and the listing would leave their profiles in the project.
            command.env("LLVM_PROFILE_FILE", "/dev/null");
        }
        Ok(command)
    }

    fn check_command(&self, context: &Context<'_>) -> Result<()> {
        let problem = match self.options(context).unwatchable() {
            Some(option) => format!("nextest cannot be watched with {option}"),
            None if !cfg!(unix) => "nextest can be watched only on Unix".into(),
            None => return Ok(()),
        };
        Err(Error::Unwatchable(problem))
    }

    /// Fails unless the project itself is why the tests could not be listed.
    fn check_failure(&self, context: &Context<'_>) -> Result<()> {
        let version = context.ask(&mut self.nextest(context, "--version", None)?)?;
        let mut plain = self.nextest(context, "list", None)?;
        plain.args(["--cargo-message-format", "json"]).args(self.options(context).for_listing());
        let plain = context.ask(&mut plain)?;
        let problem = match plain.ending {
            _ if context.deadline.reason().is_some() => return Ok(()),
            _ if !version.succeeded() => "cargo-nextest is not installed".into(),
            _ if plain.succeeded() => {
                "the tests build only without `-C instrument-coverage`".into()
            }
            Ending::Exited(status) if status.code().is_some_and(|code| BROKEN.contains(&code)) => {
                return Ok(());
            }
            _ => format!("nextest cannot list the tests: {}", plain.last_words()),
        };
        Err(Error::Unwatchable(problem))
    }

    /// Fails if the user has a runner for these tests, which ours would replace.
    fn check_runner(
        &self,
        context: &Context<'_>,
        workspace: &Workspace,
        settings: &str,
    ) -> Result<()> {
        if !settings.to_lowercase().contains("runner") {
            return Ok(());
        }
        let mut list = self.nextest(context, "list", Some(workspace))?;
        let said = context.ask(list.args(self.options(context).for_listing()))?.stderr;
        match said.contains("runner `") {
            true => {
                Err(Error::Unwatchable("tests cannot be watched through a target runner".into()))
            }
            false => Ok(()),
        }
    }

    /// The commands that run `tests`, which are given by binary and name.
    fn commands(
        &self,
        context: &Context<'_>,
        workspace: &Workspace,
        tests: &[(&str, &str)],
        is_all: bool,
    ) -> Result<Vec<Command>> {
        let script = context.write("runner.sh", include_str!("hooks/runner.sh"))?;
        let watcher = hooks::watcher(context, workspace).unwrap_or_default();
        let runner = ["/bin/sh".as_ref(), &*script, context.scratch, &watcher]
            .map(|path| path.to_string_lossy());
        let runner = format!("target.\"cfg(all())\".runner={}", json!(runner));
        let priority = |(test, priority): (&(&str, &str), usize)| {
            let filter = json!(options::filterset(&[*test]));
            format!("[[profile.default.overrides]]\nfilter = {filter}\npriority = {priority}\n")
        };
        let order: String = tests.iter().zip((1..=PRIORITIES).rev()).map(priority).collect();
        let order = format!("sbst:{}", context.write("order.toml", order)?.display());
        let options = self.options(context);
        let (filters, own) = match is_all {
            true => (vec![Vec::new()], options.0.to_vec()),
            false => (options::filters(tests), options.without_filters()),
        };
        let command = |filters| {
            let mut command = self.nextest(context, "run", Some(workspace))?;
            command
                .args(["--config", &runner, "--tool-config-file", &order])
                .args(filters)
                .args(&own);
            Ok(command)
        };
        filters.into_iter().map(command).collect()
    }
}

impl Runner for Nextest {
    fn list(&mut self, context: &Context<'_>) -> Result<Listing> {
        self.check_command(context)?;
        let options = self.options(context);
        let workspace =
            Workspace::find(context, self.cargo(context), options.value("--manifest-path"))?;
        let mut list = self.nextest(context, "list", Some(&workspace))?;
        list.args(["--message-format=json", "--cargo-message-format=json-render-diagnostics"]);
        let path = context.scratch.join("listing.json");
        let file = File::create(&path).map_err(|cause| Error::file(&path, cause))?;
        let mut program =
            context.start_with(list.args(options.for_listing()), |list| _ = list.stdout(file))?;
        program.wait(&context.deadline);
        let Some(build) = Build::read(&fs::read_to_string(path).unwrap_or_default()) else {
            self.check_failure(context)?;
            return Ok(Listing { is_broken: true, ..Listing::default() });
        };

        let mut environment = workspace.settings(context.root);
        for option in ["--config", "--config-file"] {
            let file = options.value(option).map(|path| context.root.join(path));
            let text = file.and_then(|file| fs::read_to_string(file).ok());
            environment.extend(text.map(|text| (format!("the file of {option}"), text)));
        }
        let cargo_settings = environment.iter().filter(|(name, _)| !name.starts_with("Cargo."));
        let settings = format!("{:?} {:?}", Vec::from_iter(cargo_settings), options.0);
        self.check_runner(context, &workspace, &settings)?;
        let version = context.ask(hooks::rustc(context).arg("-vV")).map(|answer| answer.stdout);
        environment.insert("the toolchain".into(), version.unwrap_or_default());
        environment.extend(build.hidden_inputs(context, &workspace));
        let mut tests = Vec::new();
        for (binary, suite) in &build.suites {
            // Each test has a process to itself, so none shares a set-up.
            let names = suite.tests().map(|name| format!("{binary} {name}"));
            tests.extend(names.map(|name| Listed { group: name.clone(), name }));
        }
        let code = Code::read(context, build.executables());
        let mut seen = code.follow_the_rest(context);
        if environment.values().any(|settings| settings.contains("setup-scripts")) {
            // nextest starts those without our runner.
            join(&mut seen.shared, Symbol::EVERYTHING, &[Symbol::ANY_FILE]);
        }
        self.built = Some((workspace, build, code));
        Ok(Listing { tests, environment, is_broken: false, loads_files: false, seen })
    }

    fn run(&mut self, context: &Context<'_>, tests: &[&Listed]) -> Result<Results> {
        let Some((workspace, build, mut code)) = self.built.take() else {
            return Ok(Results { has_failed: true, ..Results::default() });
        };
        let total: usize = build.suites.values().map(|suite| suite.tests().count()).sum();
        let tests: Vec<_> = tests.iter().filter_map(|test| test.name.split_once(' ')).collect();
        let binaries = build.suites.iter().map(|(id, suite)| (&*suite.binary_path, id.as_str()));
        let attempts = RefCell::new(Attempts::new(context, &mut code, binaries.collect())?);
        let gather = || {
            attempts.borrow_mut().gather();
            false
        };
        let (mut has_failed, mut stopped) = (false, false);
        let options = self.options(context).0;
        let goes_on = options.iter().any(|word| word == "--no-fail-fast" || word == "--nff");
        for mut command in self.commands(context, &workspace, &tests, tests.len() == total)? {
            let waited = context.start(&mut command)?.wait_until(&context.deadline, &gather);
            has_failed |= waited.has_failed();
            stopped = waited == Waited::Stopped;
            if stopped || has_failed && !goes_on {
                break;
            }
        }
        Ok(attempts.into_inner().finish(has_failed, stopped))
    }
}
