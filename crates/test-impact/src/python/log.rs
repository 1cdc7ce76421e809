//! Reads what the plugin's processes wrote. `plugin/_sbst/log.py` describes the lines.

use std::fs;
use std::path::Path;

use foldhash::HashMap;
use serde::Deserialize;

use super::symbols;
use crate::Status;
use crate::input::Input;
use crate::runner::{Ran, Results};
use crate::symbol::{Fingerprint, Symbol, tidy};
use crate::trace::{Branch, Seen, Trace, join};
use crate::tree::Tree;
use crate::unit::Kind;

/// Something that was seen, or some work in which it was.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Fact {
    Nothing,
    /// The function that starts at this line was entered.
    Code(String, u32),
    /// A way through that function was taken.
    Branch(String, u32, String),
    /// The file was loaded, as a module or as a script.
    Load(String),
    Script(String),
    /// Code without a file used these names.
    Names(Vec<String>),
    /// A test stands in this file, in these classes.
    Place(String, Vec<String>),
    Fixtures(Vec<String>),
    Docstring(String),
    /// A module was asked for by a name that may be computed.
    Module(String),
    File(String),
    /// pytest took its settings from this file.
    Settings(String),
    Folder(String),
    Variable(String),
    Presence(String),
    /// Something ran that could not be watched.
    Blind,
    // The rest is work. As a fact, each of these first three stands for all that was seen in it.
    Process(u32),
    SetUp(String),
    Test(String),
    Session,
    Statement(String, u32),
    Keeper(String, u32),
}

#[derive(Deserialize)]
struct Line {
    facts: Vec<Fact>,
    works: Vec<(usize, Vec<usize>)>,
    results: Vec<(String, Status, f64)>,
}

/// All processes' facts, numbered once.
#[derive(Default)]
struct Log {
    facts: Vec<Fact>,
    numbers: HashMap<Fact, usize>,
    works: HashMap<usize, Vec<usize>>,
    results: Vec<(String, Status, f64)>,
}

/// What the logs in `folder` say so far.
pub fn read(folder: &Path, tree: &Tree) -> Results {
    let mut log = Log::default();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.path().extension().is_some_and(|ending| ending == "jsonl") {
            log.add(&fs::read(entry.path()).unwrap_or_default());
        }
    }
    let mut seen = Seen::default();
    let symbols: Vec<_> = log.facts.iter().map(|fact| fact.symbols(tree, &mut seen)).collect();
    let branches: Vec<_> = log.facts.iter().map(|fact| fact.branch(tree)).collect();
    let trace = |facts: &[usize]| {
        let mut trace: Trace = facts.iter().flat_map(|&fact| &symbols[fact]).copied().collect();
        tidy(&mut trace);
        trace
    };
    for &work in log.works.keys() {
        for key in log.facts[work].shared_keys(tree) {
            join(&mut seen.shared, key, &trace(&log.all_seen_in(work)));
        }
    }
    // A name can run twice, as when a file is given twice. Its worse result counts.
    let mut tests: HashMap<&str, Ran> = HashMap::default();
    for (name, status, seconds) in &log.results {
        let work = log.numbers.get(&Fact::Test(name.clone()));
        let facts = work.map(|&work| log.all_seen_in(work)).unwrap_or_default();
        let ran = Ran {
            name: name.clone(),
            status: *status,
            seconds: *seconds,
            trace: if facts.is_empty() { vec![Symbol::ANY_FILE] } else { trace(&facts) },
            branches: facts.iter().filter_map(|&fact| branches[fact]).collect(),
        };
        if tests.get(name.as_str()).is_none_or(|earlier| earlier.status != Status::Failed) {
            tests.insert(name, ran);
        }
    }
    Results { tests: tests.into_values().collect(), has_failed: false, seen }
}

impl Log {
    /// Adds one process's lines, up to the first that was cut short.
    fn add(&mut self, text: &[u8]) {
        let mut numbers = Vec::new();
        for line in
            serde_json::Deserializer::from_slice(text).into_iter::<Line>().map_while(Result::ok)
        {
            for fact in line.facts {
                numbers.push(*self.numbers.entry(fact).or_insert_with_key(|fact| {
                    self.facts.push(fact.clone());
                    self.facts.len() - 1
                }));
            }
            for (work, facts) in line.works {
                let Some(&work) = numbers.get(work) else { return };
                self.works
                    .entry(work)
                    .or_default()
                    .extend(facts.iter().filter_map(|&own| numbers.get(own)));
            }
            self.results.extend(line.results);
        }
    }

    /// The facts of `work`, with those of the set-ups and processes that it used.
    fn all_seen_in(&self, work: usize) -> Vec<usize> {
        let (mut facts, mut works) = (Vec::new(), vec![work]);
        let mut next = 0;
        while let Some(work) = works.get(next) {
            for &fact in self.works.get(work).into_iter().flatten() {
                let is_work = matches!(self.facts[fact], Fact::Process(_) | Fact::SetUp(_));
                if !is_work {
                    facts.push(fact);
                } else if !works.contains(&fact) {
                    works.push(fact);
                }
            }
            next += 1;
        }
        facts
    }
}

impl Fact {
    fn symbols(&self, tree: &Tree, seen: &mut Seen) -> Trace {
        let units = |path: &str, kind, name: &str| {
            let own = tree.units(path).iter().filter(|unit| unit.kind == kind && unit.name == name);
            own.map(|unit| unit.id).collect::<Trace>()
        };
        match self {
            Self::Code(path, line) => {
                seen.loaded.insert(path.clone());
                seen.ran(tree, path, *line)
            }
            Self::Load(path) => {
                seen.loaded.insert(path.clone());
                if tree.units(path).is_empty() {
                    // We have not read it as code, so it counts whole and for every test.
                    let file = seen.read(Input::File(path.clone()));
                    join(&mut seen.shared, Symbol::EVERYTHING, &[file]);
                }
                units(path, Kind::File, "")
            }
            Self::Script(path) => units(path, Kind::Body, "__main__"),
            Self::Names(names) => names.iter().flat_map(|name| symbols::attribute(name)).collect(),
            Self::Place(path, classes) => {
                let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
                let around = ["", path].into_iter().chain(folders).map(symbols::tests_in);
                around
                    .chain(classes.iter().flat_map(|class| units(path, Kind::Header, class)))
                    .collect()
            }
            Self::Fixtures(names) => names.iter().map(|name| symbols::fixture(name)).collect(),
            Self::Docstring(name) => vec![symbols::docstring(name)],
            Self::Module(stem) => {
                vec![symbols::contents(stem), symbols::existence(stem), symbols::loading(stem)]
            }
            Self::Settings(path) if super::settings::is_build_file(path) => Vec::new(),
            Self::File(path) | Self::Settings(path) => vec![seen.read(Input::File(path.clone()))],
            Self::Folder(path) => vec![seen.read(Input::Folder(path.clone()))],
            Self::Variable(name) => vec![seen.read(Input::Variable(name.clone()))],
            Self::Presence(path) => vec![seen.read(Input::Presence(path.clone()))],
            Self::Blind => vec![Symbol::ANY_FILE],
            Self::Keeper(..) => self.shared_keys(tree),
            _ => Vec::new(),
        }
    }

    /// What is affected along with anything that was seen in this work.
    fn shared_keys(&self, tree: &Tree) -> Vec<Symbol> {
        let ids = |path, line, kinds| tree.units_at(path, line, kinds).map(|unit| unit.id);
        match self {
            Self::Session => vec![Symbol::EVERYTHING],
            Self::Keeper(path, line) => ids(path, *line, &[Kind::Body]).map(Symbol::kept).collect(),
            Self::Statement(path, line) => {
                let keys: Vec<_> = ids(path, *line, &[Kind::Header, Kind::Statement]).collect();
                if keys.is_empty() { vec![Symbol::EVERYTHING] } else { keys }
            }
            _ => Vec::new(),
        }
    }

    fn branch(&self, tree: &Tree) -> Option<Branch> {
        let Self::Branch(path, line, way) = self else { return None };
        let unit = tree.units_at(path, *line, &[Kind::Body]).next()?;
        Some((unit.id, Fingerprint::of(way).0 as u32))
    }
}
