//! Has `go test` build and vet the tests with counters, and keeps the binaries to run them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::process::Command;

use foldhash::HashMap;

use super::binary::{Binary, KEEPER};
use super::flags::Flags;
use super::packages::{Package, Packages};
use super::suite::{Suite, Tool};
use crate::context::Context;
use crate::runner::{Listed, Listing, Results, Runner, find_program};
use crate::unit::Kind;
use crate::{Error, Result};

/// What `go env` is asked for, since it changes what is built. The version comes first.
const SETTINGS: [&str; 13] = [
    "GOVERSION",
    "CC",
    "CGO_CFLAGS",
    "CGO_ENABLED",
    "CGO_LDFLAGS",
    "GO111MODULE",
    "GOAMD64",
    "GOARCH",
    "GOARM",
    "GODEBUG",
    "GOEXPERIMENT",
    "GOFLAGS",
    "GOOS",
];

pub struct GoTest {
    tool: Tool,
    packages: Packages,
    suites: Vec<Suite>,
    is_broken: bool,
}

impl GoTest {
    pub fn recognise(command: &[OsString]) -> Option<Self> {
        let place = find_program(command, &["go"])? + 1;
        let flags = Flags::read(command[place..].strip_prefix(&["test".into()])?);
        let tool = Tool { place, flags };
        Some(Self { tool, packages: Packages::default(), suites: Vec::new(), is_broken: false })
    }

    fn environment(&self, context: &Context<'_>) -> Result<BTreeMap<String, String>> {
        let mut ask = self.tool.go(context, "env");
        let answer = context.ask(ask.args(["-json", "GOMOD", "GOWORK"]).args(SETTINGS))?;
        let mut settings: BTreeMap<String, String> = serde_json::from_str(&answer.stdout)
            .map_err(|_| Error::Unwatchable(format!("`go env` failed: {}", answer.last_words())))?;
        // The command may run in a folder below these files.
        for name in ["GOMOD", "GOWORK"] {
            let file = settings.remove(name).unwrap_or_default();
            settings.insert(
                name.to_lowercase().replace("go", "go."),
                fs::read_to_string(file).unwrap_or_default(),
            );
        }
        Ok(settings)
    }

    /// The packages to build together, by the packages that they count in.
    fn builds(&self, version: &str) -> BTreeMap<String, Vec<&str>> {
        let counted = |packages: &mut dyn Iterator<Item = &Package>| {
            let own = packages.filter(|package| package.folder.is_some());
            let mut paths: Vec<_> = own.map(|package| package.import_path.as_str()).collect();
            paths.sort_unstable();
            paths.dedup();
            paths.join(",")
        };
        // Before Go 1.20, to count in a package is to link it, and then it would act as it starts.
        let minor = version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
        let is_old = minor.is_some_and(|minor| minor < 20);
        let all = counted(&mut self.packages.named().flat_map(|own| self.packages.linked(own)));
        let mut builds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for package in self.packages.named() {
            let own = counted(&mut self.packages.linked(package));
            let key = if is_old || own.is_empty() || all.len() > LONGEST_WORD {
                own
            } else {
                all.clone()
            };
            builds.entry(key).or_default().push(package.import_path.as_str());
        }
        builds
    }

    /// Builds the binaries, and says whether all could be built.
    fn build(&self, context: &Context<'_>, version: &str) -> Result<bool> {
        context.write("binaries/.keep", "")?;
        let keeper = format!("-exec=/bin/sh '{}'", context.write("keeper.sh", KEEPER)?.display());
        let mut is_whole = true;
        for (counted, paths) in self.builds(version) {
            let test = |flags: &[String]| -> Command {
                let mut command = self.tool.go(context, "test");
                command.arg("-count=1").args(flags).args(&paths).args(self.tool.flags.all());
                command
            };
            let mut flags = vec![keeper.clone()];
            flags.extend((!counted.is_empty()).then(|| format!("-coverpkg={counted}")));
            if context.ask(&mut test(&flags))?.succeeded() {
                continue;
            }
            // Without counters, the compiler's messages have the right columns.
            let plain = context.ask(&mut test(&["-exec=true".into()]))?;
            if plain.succeeded() {
                return Err(Error::Unwatchable("the tests build only without -coverpkg".into()));
            }
            let is_of_success =
                |line: &&str| line.starts_with("ok  \t") || line.starts_with("?   \t");
            context.print(&plain.stderr);
            context.print(
                &plain
                    .stdout
                    .split_inclusive('\n')
                    .filter(|line| !is_of_success(line))
                    .collect::<String>(),
            );
            is_whole = false;
        }
        Ok(is_whole)
    }

    /// Lists the tests of each binary, and says whether all could start.
    fn find_suites(&mut self, context: &Context<'_>) -> Result<bool> {
        let places = fs::read_dir(context.scratch.join("binaries")).into_iter().flatten().flatten();
        let mut binaries = HashMap::default();
        for place in places.map(|entry| entry.path()).filter(|place| place.join("call").exists()) {
            let binary = Binary::kept_in(&place)?;
            binaries.insert(binary.folder.clone(), binary);
        }
        let mut is_whole = true;
        for package in self.packages.named() {
            let Some(binary) = binaries.remove(&package.dir.canonicalize().unwrap_or_default())
            else {
                continue;
            };
            let listed = binary.list(context)?.unwrap_or_else(|printed| {
                context.print(&format!("{printed}FAIL\t{}\n", package.import_path));
                is_whole = false;
                String::new()
            });
            let mut bodies: HashMap<_, Vec<_>> = HashMap::default();
            for path in package.test_files() {
                for unit in context.tree.units(&path).iter().filter(|unit| unit.kind == Kind::Body)
                {
                    bodies.entry(unit.name.as_str()).or_default().push(unit.id);
                }
            }
            self.suites.push(Suite::new(package, binary, &listed, &bodies));
        }
        Ok(is_whole)
    }
}

/// The most bytes that a system allows in one argument, with some to spare.
const LONGEST_WORD: usize = 100_000;

impl Runner for GoTest {
    fn list(&mut self, context: &Context<'_>) -> Result<Listing> {
        let flags = &self.tool.flags;
        if let Some(flag) = flags.unwatchable() {
            return Err(Error::Unwatchable(format!("go test cannot be watched with -{flag}")));
        } else if !cfg!(unix) {
            return Err(Error::Unwatchable("go test can be watched only on Unix".into()));
        }
        let environment = self.environment(context)?;
        let mut list = self.tool.go(context, "list");
        list.args(["-e", "-json", "-deps", "-test"])
            .args(flags.for_listing())
            .args(&flags.packages);
        let answer = context.ask(&mut list)?;
        self.packages = Packages::read(context, &answer.stdout);
        let is_by_file = self.packages.0.contains_key("command-line-arguments");
        if !answer.succeeded() || is_by_file || self.packages.named().next().is_none() {
            return Err(Error::Unwatchable("`go list` finds no packages in the command".into()));
        }
        let is_built =
            self.build(context, environment.get("GOVERSION").map_or("", String::as_str))?;
        self.is_broken = !(self.find_suites(context)? && is_built);
        let tested = self.packages.named().filter(|own| self.packages.linked(own).next().is_some());
        if is_built && tested.count() != self.suites.len() {
            return Err(Error::Unwatchable("go test did not hand over every test binary".into()));
        }

        let mut counts: HashMap<String, usize> = HashMap::default();
        for test in self.suites.iter().flat_map(|suite| &suite.tests) {
            *counts.entry(test.function.clone()).or_default() += 1;
        }
        let mut tests = Vec::new();
        for suite in &mut self.suites {
            for test in &mut suite.tests {
                if counts[&test.function] > 1 {
                    test.name = format!("{}.{}", suite.import_path, test.function);
                }
                tests.push(Listed { name: test.name.clone(), group: suite.import_path.clone() });
            }
        }
        let seen = self.packages.note(context);
        Ok(Listing { tests, environment, is_broken: self.is_broken, loads_files: false, seen })
    }

    fn run(&mut self, context: &Context<'_>, tests: &[&Listed]) -> Result<Results> {
        let mut results = self.tool.run(context, &self.packages, &self.suites, tests)?;
        results.has_failed |= self.is_broken;
        Ok(results)
    }
}
