//! What a runner saw, in symbols.

use std::collections::{BTreeMap, BTreeSet};

use crate::input::Input;
use crate::symbol::{Symbol, tidy};
use crate::tree::Tree;
use crate::unit::Kind;

/// The symbols that something used as it ran.
pub type Trace = Vec<Symbol>;

/// A way through a unit: its symbol, and a number that stays the same while the unit does.
pub type Branch = (Symbol, u32);

/// What was seen apart from each test's own trace.
#[derive(Debug, Clone, Default)]
pub struct Seen {
    /// The traces of work that is done once for many tests. The key is affected when anything in the
    /// trace is. It is a unit's symbol for a declaration, [`Symbol::kept`] for a function that keeps
    /// its results, and [`Symbol::EVERYTHING`] for the set-up of the whole run.
    pub shared: BTreeMap<Symbol, Trace>,
    /// What the traces name that has to be looked at again next time.
    pub inputs: BTreeSet<Input>,
    /// The source files that were loaded, in a language that loads them at run time.
    pub loaded: BTreeSet<String>,
}

impl Seen {
    /// The symbol for having read `input`.
    pub fn read(&mut self, input: Input) -> Symbol {
        let symbol = input.symbol();
        self.inputs.insert(input);
        symbol
    }

    /// The symbols for having run this line. Where no unit has it, that is the whole file.
    pub fn ran(&mut self, tree: &Tree, path: &str, line: u32) -> Trace {
        let units = tree.units_at(path, line, &[Kind::Body, Kind::Statement]);
        let mut trace: Trace = units.map(|unit| unit.id).collect();
        if trace.is_empty() {
            trace.extend(tree.units_at(path, line, &[Kind::Header]).map(|unit| unit.id));
        }
        if trace.is_empty() {
            trace.push(self.read(Input::File(path.into())));
        }
        trace
    }
}

/// Adds `trace` to what `shared` has for `key`.
pub fn join(shared: &mut BTreeMap<Symbol, Trace>, key: Symbol, trace: &[Symbol]) {
    let own = shared.entry(key).or_default();
    own.extend(trace);
    tidy(own);
}
