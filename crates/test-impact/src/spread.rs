//! How far changes reach.
//!
//! Everything is a [`Symbol`], and a change *touches* some of them. From there the effect spreads
//! along six kinds of edge, and a test is affected if its trace has a symbol that is reached.
//!
//! | From | To | Since |
//! |---|---|---|
//! | a symbol | each unit that mentions it | the unit may now behave differently |
//! | a unit | the symbols that it binds | a constant or a signature is used by name, and is never entered |
//! | a symbol | the shared work whose trace has it | that work ran once, and many tests use its result |
//! | what a unit kept | the unit and the state that it writes | a later test finds the result there |
//! | a declaration | the state written by the functions that it ran | as when a decorator fills a table |
//! | a declaration | its file, if only tests load that | it can fail as it runs, which the listing has not shown |
//!
//! An ordinary function body binds nothing, so its effect ends at the tests that entered it.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use foldhash::HashMap;

use crate::Reason;
use crate::change::Change;
use crate::symbol::Symbol;
use crate::trace::Trace;
use crate::unit::{Kind, Unit};

/// The symbols that some changes reach, each by a shortest way.
pub struct Spread<'a> {
    changes: &'a [Change],
    units: HashMap<Symbol, (&'a str, &'a Unit)>,
    reached: HashMap<Symbol, Way>,
    reasons: HashMap<Symbol, Reason>,
}

#[derive(Clone, Copy)]
struct Way {
    change: usize,
    steps: u32,
    from: Option<Symbol>,
}

impl<'a> Spread<'a> {
    /// `files` are the source files that count, each with its path. One `is_late` if it is not loaded
    /// before the first test.
    pub fn new(
        changes: &'a [Change],
        files: impl Iterator<Item = (&'a str, &'a [Unit])>,
        is_late: impl Fn(&str) -> bool,
        shared: &BTreeMap<Symbol, Trace>,
    ) -> Self {
        let (mut all, mut edges) = (Vec::new(), Vec::new());
        for (path, units) in files {
            all.extend(units.iter().map(|unit| (path, unit)));
            edges.extend(is_late(path).then(|| edges_to_loading(units)).into_iter().flatten());
        }
        edges.extend(edges_of_use(&all, shared));
        edges.sort_unstable();
        let units: HashMap<_, _> =
            all.into_iter().map(|(path, unit)| (unit.id, (path, unit))).collect();

        let mut reached = HashMap::default();
        let mut queue = VecDeque::new();
        for (change, Change { touches, .. }) in changes.iter().enumerate() {
            queue.extend(
                touches.iter().map(|&symbol| (symbol, Way { change, steps: 0, from: None })),
            );
        }
        while let Some((symbol, way)) = queue.pop_front() {
            let Entry::Vacant(entry) = reached.entry(symbol) else { continue };
            entry.insert(way);
            let first = edges.partition_point(|edge| edge.0 < symbol);
            let targets = edges[first..].iter().take_while(|edge| edge.0 == symbol);
            queue.extend(
                targets
                    .map(|edge| (edge.1, Way { steps: way.steps + 1, from: Some(symbol), ..way })),
            );
        }
        Self { changes, units, reached, reasons: HashMap::default() }
    }

    pub fn reaches(&self, symbol: Symbol) -> bool {
        self.reached.contains_key(&symbol)
    }

    /// Why a test with this trace is affected, if it is.
    pub fn affects(&mut self, trace: &[Symbol]) -> Option<Reason> {
        let symbols = trace.iter().chain([&Symbol::EVERYTHING]);
        let ways = symbols.filter_map(|symbol| Some((*symbol, *self.reached.get(symbol)?)));
        let (symbol, way) = ways.min_by_key(|(symbol, way)| (is_vague(*symbol), way.steps))?;
        if !self.reasons.contains_key(&symbol) {
            self.reasons.insert(symbol, self.explain(symbol, way));
        }
        self.reasons.get(&symbol).cloned()
    }

    fn explain(&self, symbol: Symbol, way: Way) -> Reason {
        let mut sentence = self.changes[way.change].sentence.clone();
        let back = std::iter::successors(Some(symbol), |later| self.reached.get(later)?.from);
        let later = back.take_while(|symbol| self.reached[symbol].steps > 0);
        let mut units: Vec<_> = later.filter_map(|symbol| self.units.get(&symbol)).collect();
        units.dedup_by_key(|(path, unit)| (*path, &unit.name));
        units.retain(|(_, unit)| !sentence.contains(&format!("`{}`", unit.name)));
        if let Some(((path, last), earlier)) = units.split_first() {
            sentence += ", and with it ";
            // An import only passes a name on.
            for (_, unit) in earlier.iter().rev().filter(|(_, unit)| !unit.name.contains(' ')) {
                sentence += &format!("`{}`, then ", unit.name);
            }
            sentence += &last.label(path);
        }
        match symbol {
            Symbol::EVERYTHING => return Reason::Everything(sentence.into()),
            Symbol::ANY_FILE => sentence += ", and it does work that cannot be watched",
            Symbol::ANY_DATA => sentence += ", and the files that it reads are not known",
            _ => {}
        }
        Reason::Affected(sentence.into())
    }
}

fn is_vague(symbol: Symbol) -> bool {
    [Symbol::EVERYTHING, Symbol::ANY_FILE, Symbol::ANY_DATA].contains(&symbol)
}

fn edges_to_loading(units: &[Unit]) -> impl Iterator<Item = (Symbol, Symbol)> {
    let file = units.iter().find(|unit| unit.kind == Kind::File);
    let declarations =
        units.iter().filter(|unit| matches!(unit.kind, Kind::Header | Kind::Statement));
    declarations.filter_map(move |unit| Some((unit.id, file?.id)))
}

fn edges_of_use(
    units: &[(&str, &Unit)],
    shared: &BTreeMap<Symbol, Trace>,
) -> Vec<(Symbol, Symbol)> {
    let mut edges = Vec::new();
    let mut writes: HashMap<Symbol, Vec<Symbol>> = HashMap::default();
    for (_, unit) in units {
        edges.extend(unit.mentions.iter().map(|&symbol| (symbol, unit.id)));
        edges.extend(unit.binds.iter().map(|&symbol| (unit.id, symbol)));
        if !unit.keeps.is_empty() {
            edges.push((unit.id.kept(), unit.id));
            edges.extend(unit.writes.iter().map(|&state| (unit.id.kept(), state)));
            writes.entry(unit.id).or_default().extend(&unit.writes);
        }
    }
    for (&work, trace) in shared {
        edges.extend(trace.iter().map(|&symbol| (symbol, work)));
        let written = trace.iter().filter(|id| trace.binary_search(&id.kept()).is_ok());
        let states = written.filter_map(|id| writes.get(id)).flatten();
        edges.extend(states.map(|&state| (work, state)));
    }
    edges
}
