//! What differs between a record and the project as it is now.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::runner::Role;
use crate::symbol::Symbol;
use crate::tree::Tree;
use crate::unit::{Keeps, Kind, Unit, keys};

/// One difference, and the symbols that it touches at once.
#[derive(Debug)]
pub struct Change {
    /// Such as ``"`total` in cart.py changed"``.
    pub sentence: String,
    pub touches: Vec<Symbol>,
}

/// Which source files are loaded, in a language that loads them at run time.
pub struct Loading<'a> {
    /// By any run so far. The code of other files cannot matter until a change to these loads it.
    pub ever: &'a BTreeSet<String>,
    /// Before the first test starts, when the record was made and now.
    pub early_before: &'a BTreeSet<String>,
    pub early_now: &'a BTreeSet<String>,
}

/// The changes that lead from `old` to `new`.
pub fn between(old: &Tree, new: &Tree, loading: Option<&Loading<'_>>) -> Vec<Change> {
    let is_build_file = |path: &str| {
        [old, new]
            .iter()
            .any(|tree| tree.files.get(path).is_some_and(|file| file.role == Role::Build))
    };
    let mut changes = Vec::new();
    for path in old.differences(new) {
        let (before, after) = (old.units(path), new.units(path));
        if loading.is_some_and(|files| !files.ever.contains(path)) && !is_build_file(path) {
            let whole = |units: &[Unit]| -> Vec<_> {
                units.iter().filter(|unit| unit.kind == Kind::File).cloned().collect()
            };
            changes.extend(of_units(path, &whole(before), &whole(after)));
        } else {
            changes.extend(of_units(path, before, after));
        }
        changes.push(of_file(path, old, new));
    }
    if let Some(loading) = loading {
        // What a file does on loading is now done, or no longer done, before every test.
        for path in loading.early_before.symmetric_difference(loading.early_now) {
            let verb = if loading.early_now.contains(path) { "now" } else { "no longer" };
            let touches = new.units(path).iter().flat_map(|unit| touched(unit, true)).collect();
            changes.push(Change { sentence: format!("{path} is {verb} loaded"), touches });
        }
    }
    changes
}

fn of_file(path: &str, old: &Tree, new: &Tree) -> Change {
    let (role, verb) = match (old.files.get(path), new.files.get(path)) {
        (Some(file), None) => (file.role, "was removed"),
        (None, Some(file)) => (file.role, "is new"),
        (_, file) => (file.map_or(Role::Data, |file| file.role), "changed"),
    };
    let mut touches = vec![Symbol::file(path), Symbol::file_name(path), Symbol::ANY_FILE];
    match role {
        Role::Source => {}
        Role::Build if new.units(path).is_empty() => touches.push(Symbol::EVERYTHING),
        Role::Build => {}
        Role::Data => touches.push(Symbol::ANY_DATA),
    }
    Change { sentence: format!("{path} {verb}"), touches }
}

/// The changes to the units of one file.
fn of_units(path: &str, old: &[Unit], new: &[Unit]) -> Vec<Change> {
    let places: HashMap<_, _> = keys(old).into_iter().zip(0..).collect();
    let mut is_matched = vec![false; old.len()];
    let mut changes = Vec::new();
    let mut note = |unit: &Unit, verb: &str, touches: Vec<Symbol>| {
        changes.push(Change { sentence: format!("{} {verb}", unit.label(path)), touches });
    };
    let mut latest_statement = 0;
    for (unit, key) in new.iter().zip(keys(new)) {
        let Some(&place) = places.get(&key) else {
            note(unit, "is new", touched(unit, true));
            continue;
        };
        let before: &Unit = &old[place];
        is_matched[place] = true;
        let both = || [touched(before, false), touched(unit, false)].concat();
        if before.fingerprint != unit.fingerprint {
            note(unit, "changed", [both(), newly_written(before, unit)].concat());
        }
        if unit.kind == Kind::Statement {
            // Two statements have swapped, and either may now see or undo what the other does.
            if place < latest_statement {
                note(unit, "moved", [both(), touched(&old[latest_statement], false)].concat());
            }
            latest_statement = latest_statement.max(place);
        }
    }
    for (unit, _) in old.iter().zip(is_matched).filter(|(_, is_matched)| !is_matched) {
        note(unit, "was removed", touched(unit, true));
    }
    changes
}

/// The state that a function now leaves for later tests, which no run can have seen it do.
fn newly_written(before: &Unit, unit: &Unit) -> Vec<Symbol> {
    let is_lasting = unit.keeps.iter().any(|(_, keeps)| *keeps == Keeps::Always);
    let is_new = |state: &&Symbol| is_lasting && !before.writes.contains(state);
    unit.writes.iter().filter(is_new).copied().collect()
}

fn touched(unit: &Unit, is_new_or_gone: bool) -> Vec<Symbol> {
    let extra = if is_new_or_gone { &unit.binds_if_new[..] } else { &[] };
    [&[unit.id], &unit.binds[..], extra].concat()
}
