//! Makes the results of tests from the logs of all JVMs.

use std::fs;

use foldhash::{HashMap, HashSet};

use super::facts::{Fact, Places};
use super::jvm::{Frame, Jvm, top};
use super::maven::Test;
use super::symbols;
use crate::Status;
use crate::context::Context;
use crate::runner::{Ran, Results};
use crate::symbol::{Symbol, tidy};
use crate::trace::{Branch, Seen, Trace, join};

/// How Maven's run went.
#[derive(Clone, Copy)]
pub struct Ending {
    pub has_passed: bool,
    pub stops_early: bool,
}

/// All frames of one test, or all set-up of one class.
#[derive(Default)]
struct Work {
    trace: Trace,
    branches: Vec<Branch>,
    seconds: f64,
    has_passed: bool,
    has_failed: bool,
    /// How often a class has run to its end. Two modules may each have one of this name.
    ends: usize,
}

/// The results of those of the `chosen` tests that ran to their end.
pub fn read(
    context: &Context<'_>,
    listed: &[&Test],
    chosen: &HashSet<&str>,
    ending: Ending,
) -> Results {
    let mut log = Log {
        listed: listed.iter().map(|test| &*test.name).collect(),
        classes: listed.iter().map(|test| top(&test.scanned)).collect(),
        works: HashMap::default(),
        seen: Seen::default(),
    };
    let places = Places::new(context);
    for entry in fs::read_dir(context.scratch).into_iter().flatten().flatten() {
        if entry.path().extension().is_some_and(|ending| ending == "jsonl") {
            log.add(&Jvm::parse(&fs::read(entry.path()).unwrap_or_default()), &places);
        }
    }
    let has_failures = log.works.values().any(|work| work.has_failed);
    let mut namesakes: HashMap<&str, Vec<&Test>> = HashMap::default();
    for test in listed.iter().filter(|test| chosen.contains(&*test.name)) {
        namesakes.entry(&test.name).or_default().push(test);
    }
    let tests = namesakes.values().filter_map(|tests| log.result(tests, ending, has_failures));
    Results { tests: tests.collect(), has_failed: false, seen: log.seen }
}

struct Log<'a> {
    /// The names of all tests, and the top-level classes that have any.
    listed: HashSet<&'a str>,
    classes: HashSet<&'a str>,
    /// By the name of a test, or that of a top-level class with a space before it.
    works: HashMap<String, Work>,
    seen: Seen,
}

impl Log<'_> {
    fn add(&mut self, jvm: &Jvm, places: &Places<'_>) {
        let keys: Vec<_> =
            jvm.keepers.iter().map(|(&own, facts)| (jvm.keys(own, facts), facts)).collect();
        let filled: HashSet<_> = keys.iter().flat_map(|(keys, _)| keys).collect();
        let (mut meanings, mut branches) = (HashMap::default(), HashMap::default());
        for (number, fact) in &jvm.facts {
            let mut trace = places.symbols(fact, &jvm.facts, &mut self.seen);
            if let Fact::Method(method) = fact {
                let states = method.reads.iter().map(|field| symbols::state(field));
                trace.extend(states.filter(|state| filled.contains(state)));
            }
            meanings.insert(number, trace);
            branches.extend(places.branch(fact, &jvm.facts).map(|branch| (number, branch)));
        }
        let trace = |facts: &[u32]| {
            let mut trace: Trace =
                facts.iter().filter_map(|own| meanings.get(own)).flatten().copied().collect();
            tidy(&mut trace);
            trace
        };
        for (keys, facts) in &keys {
            let trace = trace(facts);
            keys.iter().for_each(|&key| join(&mut self.seen.shared, key, &trace));
        }
        join(&mut self.seen.shared, Symbol::EVERYTHING, &trace(&jvm.session));

        for frame in &jvm.frames {
            let trace = trace(&frame.facts);
            let names = self.names(frame);
            // Such a frame is an engine's, or that of a suite in which Surefire wraps all classes.
            if names.is_empty() {
                join(&mut self.seen.shared, Symbol::EVERYTHING, &trace);
            }
            for name in names {
                let is_suite = self.listed.contains(name.as_str()) && frame.method.is_none();
                let work = self.works.entry(name).or_default();
                // A suite runs whichever tests its members declare.
                let members = symbols::classes_in(&frame.class).filter(|_| is_suite);
                work.trace
                    .extend(members.flat_map(|own| [symbols::class(own), symbols::tests(own)]));
                work.add(frame, &trace);
                work.branches.extend(frame.facts.iter().filter_map(|own| branches.get(own)));
            }
        }
    }

    /// The works that a frame is a part of. A test that was not listed counts as set-up of its class.
    fn names(&self, frame: &Frame) -> HashSet<String> {
        let own = frame.method.as_ref().map(|method| format!("{}#{method}", frame.class));
        let tests = frame.around.iter().chain([&frame.class]).chain(&own);
        let mut names: HashSet<_> =
            tests.filter(|name| self.listed.contains(name.as_str())).cloned().collect();
        if (own.is_none() || names.is_empty()) && self.classes.contains(top(&frame.class)) {
            names.insert(format!(" {}", top(&frame.class)));
        }
        names
    }

    fn result(&self, namesakes: &[&Test], ending: Ending, has_failures: bool) -> Option<Ran> {
        let (test, nothing) = (namesakes[0], Work::default());
        let own = self.works.get(&test.name).unwrap_or(&nothing);
        let class = self.works.get(&format!(" {}", top(&test.scanned))).unwrap_or(&nothing);
        let has_ended = class.ends >= namesakes.len() && !(ending.stops_early && has_failures);
        let status = if own.has_failed || class.has_failed {
            Status::Failed
        } else if !has_ended && (!ending.has_passed || has_failures) {
            return None;
        } else if own.has_passed {
            Status::Passed
        } else {
            Status::Skipped
        };
        let mut trace = [&own.trace[..], &class.trace].concat();
        let method = test.name.split_once('#').map(|(_, method)| method);
        for name in
            namesakes.iter().flat_map(|test| &test.classes).map(|own| symbols::simple_name(own))
        {
            trace.push(symbols::class(name));
            trace.push(method.map_or(symbols::tests(name), |method| symbols::test(name, method)));
        }
        let branches = [&own.branches[..], &class.branches].concat();
        Some(Ran { name: test.name.clone(), status, seconds: own.seconds, trace, branches })
    }
}

impl Work {
    fn add(&mut self, frame: &Frame, trace: &[Symbol]) {
        self.trace.extend(trace);
        self.has_failed |= frame.status == Status::Failed;
        if frame.method.is_none() {
            let is_outermost = frame.around.iter().all(|own| top(own) != top(&frame.class));
            self.ends += usize::from(frame.is_run && is_outermost);
        } else if frame.is_run {
            self.seconds += frame.seconds;
            self.has_passed |= frame.status == Status::Passed;
        }
    }
}
