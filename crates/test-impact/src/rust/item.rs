//! An item of a Rust file with what stands around it.
//!
//! Its attributes, and the head of its `impl` or module, count as part of it.

use tree_sitter::Node;

use super::tokens::Source;
use crate::symbol::{Fingerprint, Symbol};
use crate::syntax;
use crate::unit::{Kind, Unit};

/// An item with the attributes and comments before it.
pub struct Item<'t> {
    pub node: Node<'t>,
    before: Vec<Node<'t>>,
    pub scope: Scope,
}

/// What the items of a module, an `impl` or a trait have in common.
#[derive(Clone, Default)]
pub struct Scope {
    /// What their names start with, such as `tests::` or `Cart::`.
    pub prefix: String,
    pub fingerprint: Fingerprint,
    pub mentions: Vec<Symbol>,
    /// The trait and the type through which foreign code can use them without naming them.
    pub owners: Vec<Symbol>,
    pub has_docs: bool,
    pub is_test: bool,
}

/// The items in `list`, the last first.
pub fn items<'t>(source: Source<'_>, list: Node<'t>, scope: &Scope) -> Vec<Item<'t>> {
    let (mut items, mut before) = (Vec::new(), Vec::new());
    for node in list.named_children(&mut list.walk()) {
        match node.kind() {
            "attribute_item" | "line_comment" | "block_comment" => before.push(node),
            "empty_statement" => {}
            "inner_attribute_item" if source.is_inert(node) => {}
            kind => {
                let inner = node.named_child(0).filter(|_| kind == "expression_statement");
                let before = std::mem::take(&mut before);
                let mut item = Item { node: inner.unwrap_or(node), before, scope: scope.clone() };
                let has_docs = item.attributes().any(|own| source.may_read_docs(own));
                item.scope.has_docs |= has_docs;
                item.scope.is_test |= item.is_marked_as_test(source);
                items.push(item);
            }
        }
    }
    items.reverse();
    items
}

impl<'t> Item<'t> {
    pub fn attributes(&self) -> impl Iterator<Item = Node<'t>> {
        self.before.iter().copied().filter(|node| node.kind() == "attribute_item")
    }

    fn is_marked_as_test(&self, source: Source<'_>) -> bool {
        self.attributes().map(|attribute| source.words(attribute)).any(|words| {
            words.iter().any(|word| word.ends_with("test") || word.starts_with("test_"))
                && !words.iter().any(|&word| matches!(word, "cfg_attr" | "not" | "any"))
        })
    }

    /// The fingerprint of the attributes, and of what stands around the item.
    pub fn surroundings(&self, source: Source<'_>) -> Fingerprint {
        let has_docs = self.scope.has_docs;
        let counts = |node: &&Node<'_>| match node.kind() {
            "attribute_item" => has_docs || !source.is_inert(**node),
            _ => has_docs && node.child_by_field_name("doc").is_some(),
        };
        self.before.iter().filter(counts).fold(self.scope.fingerprint, |all, &node| {
            all.and(source.fingerprint(node, None, has_docs).0.to_le_bytes())
        })
    }

    /// A unit for the whole item, but for its child `left_out`.
    pub fn unit(
        &self,
        source: Source<'_>,
        name: &str,
        kind: Kind,
        left_out: Option<Node<'_>>,
    ) -> Unit {
        let has_docs = self.scope.has_docs || self.node.kind() == "macro_invocation";
        let own = source.fingerprint(self.node, left_out, has_docs);
        let fingerprint = self.surroundings(source).and(own.0.to_le_bytes());
        let first = self.attributes().next().unwrap_or(self.node);
        let lines = *syntax::lines(first).start()..=*syntax::lines(self.node).end();
        let mut unit = Unit::new(format!("{}{name}", self.scope.prefix), kind, fingerprint, lines);
        let is_constant = self.node.kind() != "function_item";
        let attributes = self.attributes().filter(|&own| has_docs || !source.is_inert(own));
        for node in attributes.chain([self.node]) {
            unit.mentions.extend(source.mentions(node, left_out, is_constant));
        }
        unit.mentions.extend(&self.scope.mentions);
        unit.is_test = self.scope.is_test;
        unit
    }
}
