//! Macros that stand where items do. They are not expanded, so their tokens say what they may define.

use tree_sitter::Node;

use super::item::Item;
use super::symbols;
use super::tokens::{Source, is_among, is_word};
use crate::symbol::Symbol;
use crate::syntax;
use crate::unit::{Kind, Unit};

/// The words after which a name is defined, or is given an implementation.
const DEFINING: &str = "const enum for impl mod mut ref static struct trait type union";
/// Names that a macro uses and does not define.
const PRELUDE: &str = "Box Clone Copy Debug Default Eq Err Hash None Ok Option Ord PartialEq \
    PartialOrd Result Self Some String Vec";

/// `macro_rules! name { … }`
pub fn definition(source: Source<'_>, item: &Item<'_>) -> Unit {
    let name = source.field(item.node, "name");
    let mut unit = item.unit(source, &format!("{name}!"), Kind::Statement, None);
    unit.binds.push(symbols::name(&name));
    unit.mentions.push(symbols::expansions(&name));
    for pair in tokens(item.node).windows(2) {
        match (source.text(pair[0]), source.text(pair[1])) {
            (called, "!") => unit.binds.push(symbols::expansions(called)),
            (keyword, name)
                if is_among(keyword, DEFINING) && name.starts_with(char::is_uppercase) =>
            {
                unit.binds.push(symbols::name(name));
            }
            _ => {}
        }
    }
    unit
}

/// `name! { … }`
pub fn invocation(source: Source<'_>, item: &Item<'_>) -> Unit {
    let name = source.macro_name(item.node);
    let tokens = tokens(item.node);
    let words: Vec<_> =
        source.words(item.node).into_iter().skip_while(|word| *word != name).skip(1).collect();
    let label = format!("{name}!({} …)", words.first().unwrap_or(&""));
    let mut unit = item.unit(source, &label, Kind::Statement, None);
    unit.binds.push(symbols::expansions(&name));
    unit.binds.extend(words.iter().map(|word| symbols::made_test(word)));
    let has = |keyword| tokens.iter().any(|&token| source.text(token) == keyword);
    if has("use") || has("mod") {
        unit.binds.push(symbols::contents(source.path, &item.scope.prefix));
    }
    // What tests define is of no use to other code, but their types and constants are to each other.
    let (is_test, has_functions) = (unit.is_test, has("fn"));
    for pair in tokens.windows(2).filter(|pair| is_word(pair[1])) {
        let (before, word) = (source.text(pair[0]), source.text(pair[1]));
        let is_defined = match word.starts_with(char::is_uppercase) {
            true => is_among(before, DEFINING) || !is_test && !is_among(word, PRELUDE),
            false => before == "fn" || !is_test && (!has_functions || has("use")) && word != name,
        };
        if is_defined {
            unit.binds.push(symbols::name(word));
        }
    }
    // These add to a table that other code reads.
    if is_among(&name, "global_asm include submit") {
        unit.binds.push(Symbol::EVERYTHING);
    }
    unit
}

fn tokens(root: Node<'_>) -> Vec<Node<'_>> {
    let mut tokens = Vec::new();
    syntax::walk(root, |node, _| {
        tokens.extend((node.child_count() == 0 && !node.is_extra()).then_some(node));
        !node.is_extra()
    });
    tokens
}
