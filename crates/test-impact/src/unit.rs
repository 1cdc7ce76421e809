//! The pieces into which a language's reader cuts a source file.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::symbol::{Fingerprint, Symbol, tidy};

/// A piece of code that changes as one. [`spread`](crate::spread) says how a change passes through it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unit {
    /// What people call it, such as `Cart.total`. Namesakes of one kind are told apart by their order.
    pub name: String,
    pub kind: Kind,
    /// Its own symbol, which [`finish`] sets.
    pub id: Symbol,
    /// Of its code without comments and layout.
    pub fingerprint: Fingerprint,
    /// Counted from 1.
    pub lines: RangeInclusive<u32>,
    /// It is affected when one of these is.
    pub mentions: Vec<Symbol>,
    /// These are affected when it is.
    pub binds: Vec<Symbol>,
    /// These too are affected when it is added or removed.
    pub binds_if_new: Vec<Symbol>,
    /// The state in which it leaves things for later tests.
    pub writes: Vec<Symbol>,
    /// The first lines of the functions in it that leave things behind.
    pub keeps: Vec<(u32, Keeps)>,
    /// Whether it is a test or serves one, and so is nothing to cover.
    pub is_test: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// What runs when a function is entered.
    Body,
    /// What is said of a function or a type outside its body: name, signature, decorators, bases.
    Header,
    /// Any other declaration, such as a constant, a field or an import. Its place among the file's
    /// other statements matters.
    Statement,
    /// Something that never runs and whose place does not matter, such as a docstring.
    Text,
    /// Loading the file, in a language that does so at run time.
    File,
}

/// When a function leaves something behind.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keeps {
    /// If the parameter of this name is given an object that outlives the test.
    IfShared(String),
    Always,
}

impl Unit {
    pub fn new(
        name: impl Into<String>,
        kind: Kind,
        fingerprint: Fingerprint,
        lines: RangeInclusive<u32>,
    ) -> Self {
        Self {
            name: name.into(),
            kind,
            id: Symbol::EVERYTHING,
            fingerprint,
            lines,
            mentions: Vec::new(),
            binds: Vec::new(),
            binds_if_new: Vec::new(),
            writes: Vec::new(),
            keeps: Vec::new(),
            is_test: false,
        }
    }

    /// The unit of a file that the grammar cannot read in full. Any change to it affects every test.
    pub fn unreadable(source: &[u8]) -> Self {
        let mut unit =
            Self::new("code that cannot be parsed", Kind::Text, Fingerprint::of(source), 1..=1);
        unit.binds.push(Symbol::EVERYTHING);
        unit
    }

    /// The unit in a sentence.
    pub fn label(&self, path: &str) -> String {
        match self.kind {
            Kind::File => path.to_owned(),
            Kind::Header => format!("the declaration of `{}` in {path}", self.name),
            Kind::Text => format!("{} in {path}", self.name),
            Kind::Body | Kind::Statement => format!("`{}` in {path}", self.name),
        }
    }
}

/// What tells each of a file's units from the others: name, kind, and place among its namesakes.
pub fn keys(units: &[Unit]) -> Vec<(&str, Kind, u32)> {
    let mut counts: HashMap<(&str, Kind), u32> = HashMap::default();
    let mut keys = Vec::with_capacity(units.len());
    for Unit { name, kind, .. } in units {
        let count = counts.entry((name, *kind)).or_default();
        *count += 1;
        keys.push((name.as_str(), *kind, *count));
    }
    keys
}

/// Gives the units of the file at `path` their symbols.
pub fn finish(path: &str, units: &mut [Unit]) {
    let id = |(name, kind, place): (&str, Kind, u32)| {
        Symbol::new(&["unit", path, name, &format!("{kind:?} {place}")])
    };
    let ids: Vec<_> = keys(units).into_iter().map(id).collect();
    for (unit, id) in units.iter_mut().zip(ids) {
        unit.id = id;
        [&mut unit.mentions, &mut unit.binds, &mut unit.binds_if_new, &mut unit.writes]
            .into_iter()
            .for_each(tidy);
    }
}
