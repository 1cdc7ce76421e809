//! Reads what the agent logged in each JVM. `agent/Marks.java` explains facts, frames and keepers.

use std::fs;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::facts::{Fact, Facts, Method, Places};
use super::maven::Test;
use super::symbols;
use crate::Status;
use crate::context::Context;
use crate::runner::{Ran, Results};
use crate::symbol::{Symbol, tidy};
use crate::trace::{Branch, Seen, Trace, join};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Fact(u32, Fact),
    Keeper(u32, Vec<u32>),
    Session(Vec<u32>),
    Frame(Frame),
}

#[derive(Deserialize)]
struct Frame {
    class: String,
    method: Option<String>,
    around: Vec<String>,
    status: Status,
    is_run: bool,
    seconds: f64,
    facts: Vec<u32>,
}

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

/// The results of those of `tests` that ran to their end.
pub fn read(context: &Context<'_>, tests: &[&Test], ending: Ending) -> Results {
    let whole = tests.iter().map(|test| &*test.name).filter(|name| !name.contains('#')).collect();
    let mut log = Log { whole, works: HashMap::default(), seen: Seen::default() };
    let places = Places::new(context);
    for entry in fs::read_dir(context.scratch).into_iter().flatten().flatten() {
        if entry.path().extension().is_some_and(|ending| ending == "jsonl") {
            log.add(&Jvm::parse(&fs::read(entry.path()).unwrap_or_default()), &places);
        }
    }
    let has_failures = log.works.values().any(|work| work.has_failed);
    let mut namesakes: HashMap<&str, Vec<&Test>> = HashMap::default();
    tests.iter().for_each(|test| namesakes.entry(&test.name).or_default().push(test));
    let tests = namesakes.values().filter_map(|tests| log.result(tests, ending, has_failures));
    Results { tests: tests.collect(), has_failed: false, seen: log.seen }
}

#[derive(Default)]
struct Jvm {
    facts: Facts,
    keepers: HashMap<u32, Vec<u32>>,
    session: Vec<u32>,
    frames: Vec<Frame>,
}

impl Jvm {
    /// Reads up to the first line that was cut short.
    fn parse(text: &[u8]) -> Self {
        let mut jvm = Self::default();
        for line in serde_json::Deserializer::from_slice(text).into_iter().map_while(Result::ok) {
            match line {
                Line::Fact(number, fact) => _ = jvm.facts.insert(number, fact),
                Line::Keeper(method, facts) => jvm.keepers.entry(method).or_default().extend(facts),
                Line::Session(facts) => jvm.session.extend(facts),
                Line::Frame(frame) => jvm.frames.push(frame),
            }
        }
        jvm.add_makers();
        jvm
    }

    fn methods<'a>(&'a self, facts: &'a [u32]) -> impl Iterator<Item = &'a Method> {
        facts.iter().filter_map(|fact| match self.facts.get(fact)? {
            Fact::Method(method) => Some(method),
            _ => None,
        })
    }

    /// The classes whose constructors ran.
    fn made(&self, facts: &[u32]) -> HashSet<u32> {
        self.methods(facts).filter(|method| method.name == "<init>").map(|own| own.class).collect()
    }

    /// A library may keep objects for later tests, as Spring does its beans. So a frame that uses an
    /// object of unknown origin gets the facts of the last frame that made one.
    fn add_makers(&mut self) {
        let mut kept = self.made(&self.session);
        self.keepers.values().for_each(|facts| kept.extend(self.made(facts)));
        let mut set_up: HashSet<(String, u32)> = HashSet::default();
        for frame in self.frames.iter().filter(|frame| frame.method.is_none()) {
            set_up.extend(
                self.made(&frame.facts).into_iter().map(|own| (top(&frame.class).into(), own)),
            );
        }
        let mut makers = HashMap::default();
        for at in 0..self.frames.len() {
            let frame = &self.frames[at];
            makers.extend(self.made(&frame.facts).into_iter().map(|class| (class, at)));
            let used = self.methods(&frame.facts).filter(|method| !method.is_static);
            let is_foreign = |class: &u32| {
                !kept.contains(class) && !set_up.contains(&(top(&frame.class).into(), *class))
            };
            let classes: HashSet<_> = used.map(|method| method.class).collect();
            let origins: HashSet<_> =
                classes.into_iter().filter(is_foreign).filter_map(|own| makers.get(&own)).collect();
            let mut facts: Vec<_> = origins
                .into_iter()
                .chain([&at])
                .flat_map(|&own| &self.frames[own].facts)
                .copied()
                .collect();
            facts.sort_unstable();
            facts.dedup();
            self.frames[at].facts = facts;
        }
    }

    /// What is affected along with anything that this keeper ran.
    fn keys(&self, keeper: u32, facts: &[u32]) -> Vec<Symbol> {
        let Some(Fact::Method(method)) = self.facts.get(&keeper) else { return Vec::new() };
        let states = |method: &Method| {
            method.writes.iter().map(|own| symbols::state(own)).collect::<Vec<_>>()
        };
        if method.name != "<clinit>" {
            return states(method);
        }
        // A static initializer may also fill the tables of other classes.
        let others = self.methods(facts).filter(|own| own.class != method.class).flat_map(states);
        others
            .chain(states(method))
            .chain([symbols::initialization(method.class_name(&self.facts))])
            .collect()
    }
}

struct Log<'a> {
    /// The chosen classes that run as one test.
    whole: HashSet<&'a str>,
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
            // Such a frame is an engine's, or that of the suite in which Surefire wraps all classes.
            if frame.method.is_none()
                && frame.around.iter().all(|own| is_no_class(own))
                && is_no_class(&frame.class)
            {
                join(&mut self.seen.shared, Symbol::EVERYTHING, &trace);
            }
            for name in self.names(frame) {
                let is_suite = self.whole.contains(name.as_str()) && frame.method.is_none();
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

    /// The works that a frame is a part of.
    fn names(&self, frame: &Frame) -> HashSet<String> {
        let own = match &frame.method {
            Some(method) => format!("{}#{method}", frame.class),
            None => format!(" {}", top(&frame.class)),
        };
        let classes = frame.around.iter().chain([&frame.class]);
        classes.filter(|class| self.whole.contains(class.as_str())).cloned().chain([own]).collect()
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

fn top(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

fn is_no_class(name: &str) -> bool {
    ["", "null", "classes"].contains(&name)
}
