//! The log of one JVM. `agent/Marks.java` explains facts, frames and keepers.

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::facts::{Fact, Facts, Method};
use super::symbols;
use crate::Status;
use crate::symbol::Symbol;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Fact(u32, Fact),
    Keeper(u32, Vec<u32>),
    Session(Vec<u32>),
    Frame(Frame),
}

#[derive(Deserialize)]
pub struct Frame {
    pub class: String,
    pub method: Option<String>,
    pub around: Vec<String>,
    pub status: Status,
    pub is_run: bool,
    pub seconds: f64,
    pub facts: Vec<u32>,
}

#[derive(Default)]
pub struct Jvm {
    pub facts: Facts,
    pub keepers: HashMap<u32, Vec<u32>>,
    pub session: Vec<u32>,
    pub frames: Vec<Frame>,
}

impl Jvm {
    /// Reads up to the first line that was cut short.
    pub fn parse(text: &[u8]) -> Self {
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
    pub fn keys(&self, keeper: u32, facts: &[u32]) -> Vec<Symbol> {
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

/// The top-level class that this one is in.
pub fn top(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}
