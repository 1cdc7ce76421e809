//! What a test binary reads before its first test, which Go's log of inputs leaves out.

use std::fs;

use foldhash::{HashMap, HashSet};

use super::symbols;
use crate::context::Context;
use crate::input::Input;
use crate::symbol::Symbol;
use crate::trace::{Seen, Trace};
use crate::unit::{Kind, Unit};

/// The inputs of the code that `init`, `TestMain` and the variables in `files` lead to by name.
pub fn inputs(
    context: &Context<'_>,
    files: impl Iterator<Item = String>,
    seen: &mut Seen,
) -> Trace {
    let files: Vec<_> = files.collect();
    let mut functions: HashMap<Symbol, Vec<(&str, &Unit)>> = HashMap::default();
    let mut pending = Vec::new();
    for path in &files {
        let units = context.tree.units(path);
        for (place, unit) in units.iter().enumerate() {
            pending.extend(has(unit, symbols::early()).then_some((path.as_str(), unit)));
            // The header before a body says by which names it is reached.
            let named = if unit.kind == Kind::Body { &units[place - 1] } else { unit };
            for &name in &named.binds {
                functions.entry(name).or_default().push((path, unit));
            }
        }
    }
    let (mut trace, mut visited) = (Trace::new(), HashSet::default());
    while let Some((path, unit)) = pending.pop() {
        if !visited.insert(unit.id) {
            continue;
        }
        pending.extend(unit.mentions.iter().filter_map(|name| functions.remove(name)).flatten());
        if has(unit, symbols::reader()) {
            trace.push(Symbol::ANY_DATA);
            let text = fs::read_to_string(context.root.join(path)).unwrap_or_default();
            let lines = (1..).zip(text.lines()).filter(|(line, _)| unit.lines.contains(line));
            trace.extend(lines.flat_map(|(_, line)| variables(line)).map(|input| seen.read(input)));
        }
    }
    trace
}

fn has(unit: &Unit, mark: Symbol) -> bool {
    unit.mentions.binary_search(&mark).is_ok()
}

/// The variables that this line asks for by a literal name.
fn variables(line: &str) -> impl Iterator<Item = Input> {
    let after_calls =
        ["Getenv(\"", "LookupEnv(\""].into_iter().flat_map(|call| line.split(call).skip(1));
    after_calls.filter_map(|rest| Input::variable(rest.split('"').next()?))
}
