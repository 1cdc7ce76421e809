//! Runs the chosen tests of each package, and reports on them as `go test` does.

use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::thread;

use foldhash::{HashMap, HashSet};

use super::binary::Binary;
use super::flags::Flags;
use super::packages::{Package, Packages};
use super::traces::Traces;
use crate::context::Context;
use crate::runner::{Listed, Ran, Results};
use crate::symbol::{Symbol, tidy};
use crate::trace::Trace;
use crate::{Result, Status};

/// The user's `go`, and what it was asked for.
pub struct Tool {
    /// Where `test` stands in the command.
    pub place: usize,
    pub flags: Flags,
}

/// The tests of one package.
pub struct Suite {
    pub import_path: String,
    pub tests: Vec<Test>,
    binary: Binary,
}

pub struct Test {
    pub function: String,
    /// With its package, if another has a namesake.
    pub name: String,
    /// What it depends on that no counter shows.
    trace: Trace,
}

impl Suite {
    /// `listed` is what the binary printed, and `bodies` are the functions of the test files.
    pub fn new(
        package: &Package,
        binary: Binary,
        listed: &str,
        bodies: &HashMap<&str, Trace>,
    ) -> Self {
        // The tests' own set-up may print too, even without a line break.
        let name_in = |line: &str| {
            let starts =
                ["Example", "Fuzz", "Test"].iter().flat_map(|start| line.match_indices(start));
            let mut names = starts.map(|(place, _)| (place, &line[place..]));
            let is_word =
                |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let found = names.find(|&(place, name)| {
                place == 0 && is_word(name)
                    || bodies.contains_key(name) && !line.starts_with("Benchmark")
            });
            found.map(|(_, name)| name.to_owned())
        };
        let mut names: Vec<_> = listed.lines().filter_map(name_in).collect();
        let mut known = HashSet::default();
        names.retain(|name| known.insert(name.clone()));
        let test = |function: String| {
            let mut trace =
                bodies.get(function.as_str()).cloned().unwrap_or(vec![Symbol::ANY_FILE]);
            trace.push(package.symbol());
            Test { name: function.clone(), function, trace }
        };
        Self {
            import_path: package.import_path.clone(),
            tests: names.into_iter().map(test).collect(),
            binary,
        }
    }
}

/// What the packages that run at the same time share.
struct Run<'a> {
    tool: &'a Tool,
    context: &'a Context<'a>,
    packages: &'a Packages,
    traces: Mutex<Traces>,
}

impl Tool {
    /// `go ACTION`
    pub fn go(&self, context: &Context<'_>, action: &str) -> Command {
        let mut command = Command::new(&context.command[0]);
        command.args(&context.command[1..self.place]).arg(action).current_dir(context.root);
        command
    }

    /// Runs as many packages at a time as `go test` would, and each package's tests in turn.
    pub fn run(
        &self,
        context: &Context<'_>,
        packages: &Packages,
        suites: &[Suite],
        tests: &[&Listed],
    ) -> Result<Results> {
        let ranks: HashMap<_, _> = tests.iter().map(|test| &test.name).zip(0_usize..).collect();
        let mut queue = Vec::new();
        for suite in suites {
            let mut chosen: Vec<_> =
                suite.tests.iter().filter(|test| ranks.contains_key(&test.name)).collect();
            chosen.sort_by_key(|test| ranks[&test.name]);
            queue.extend((!chosen.is_empty()).then_some((suite, chosen)));
        }
        queue.sort_by_key(|(_, chosen)| ranks[&chosen[0].name]);
        let jobs = self.flags.value("p").and_then(|jobs| jobs.parse().ok());
        let jobs =
            jobs.unwrap_or(thread::available_parallelism().map_or(1, usize::from)).min(queue.len());
        let run = Run { tool: self, context, packages, traces: Mutex::default() };
        let (queue, ran) = (Mutex::new(queue.into_iter()), Mutex::new(Vec::new()));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            while let Some((suite, chosen)) = next() {
                let own = run.package(suite, &chosen);
                ran.lock().unwrap_or_else(PoisonError::into_inner).push(own);
            }
        };
        thread::scope(|scope| (0..jobs).for_each(|_| _ = scope.spawn(work)));
        let ran = ran.into_inner().unwrap_or_else(PoisonError::into_inner);
        let tests: Vec<_> =
            ran.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let seen = run.traces.into_inner().unwrap_or_else(PoisonError::into_inner).seen;
        Ok(Results {
            has_failed: tests.iter().any(|test| test.status == Status::Failed),
            tests,
            seen,
        })
    }
}

impl Run<'_> {
    fn package(&self, suite: &Suite, chosen: &[&Test]) -> Result<Vec<Ran>> {
        let (context, package) = (self.context, &self.packages.0[&suite.import_path]);
        let (mut tests, mut printed) = (Vec::new(), String::new());
        let mut passes_together = None;
        for test in chosen {
            let Some(attempt) = suite.binary.run(context, &test.function)? else { break };
            let (name, trace) = (test.name.clone(), test.trace.clone());
            let mut ran = Ran {
                name,
                status: attempt.status,
                seconds: attempt.seconds,
                trace,
                branches: Vec::new(),
            };
            if ran.status != Status::Failed {
                let mut traces = self.traces.lock().unwrap_or_else(PoisonError::into_inner);
                traces.add_profile(context, self.packages, &attempt.profile, &mut ran);
                traces.add_log(context, package, &attempt.log, &mut ran);
            } else if !context.watched.contains(test.name.as_str()) {
                // It is not known to pass alone, so it may only need the tests before it.
                ran.trace.push(Symbol::ANY_FILE);
                if passes_together.is_none() {
                    let mut plain = self.tool.go(context, "test");
                    passes_together = Some(
                        context
                            .ask(plain.arg(&suite.import_path).args(self.tool.flags.all()))?
                            .succeeded(),
                    );
                }
                if passes_together == Some(true) {
                    log::warn!(
                        "{} passes only with the other tests of its package, so they all ran",
                        test.name
                    );
                    tests.push(Ran { status: Status::Passed, ..ran });
                    continue;
                }
            }
            printed += &attempt.printed;
            tidy(&mut ran.trace);
            let ends_the_run =
                ran.status == Status::Failed && suite.binary.has_flag("-test.failfast");
            tests.push(ran);
            if ends_the_run {
                break;
            }
        }
        if !tests.is_empty() {
            self.report(suite, &tests, printed)?;
        }
        Ok(tests)
    }

    fn report(&self, suite: &Suite, tests: &[Ran], mut printed: String) -> Result<()> {
        let seconds: f64 = tests.iter().map(|test| test.seconds).sum();
        let has_failed = tests.iter().any(|test| test.status == Status::Failed);
        let (verdict, summary) = if has_failed { ("FAIL", "FAIL") } else { ("PASS", "ok  ") };
        let marker = if suite.binary.has_flag("-test.v=test2json") { "\x16" } else { "" };
        printed += &format!("{marker}{verdict}\n");
        if !(has_failed || suite.binary.has_flag("-test.v=") || self.tool.flags.packages.is_empty())
        {
            printed.clear();
        }
        printed += &format!("{summary}\t{}\t{seconds:.3}s\n", suite.import_path);
        if self.tool.flags.value("json").is_some_and(|value| value == "true") {
            let name = format!("output/{}.txt", suite.import_path);
            let mut convert = self.tool.go(self.context, "tool");
            convert.args(["test2json", "-t", "-p", &suite.import_path, "cat"]);
            printed = self.context.ask(convert.arg(self.context.write(&name, printed)?))?.stdout;
        }
        self.context.print(&printed);
        Ok(())
    }
}
