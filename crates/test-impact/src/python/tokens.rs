//! Python's syntax, as far as several readers need it.

use tree_sitter::Node;

use crate::symbol::Fingerprint;
use crate::syntax::{self, Counts};

/// Where a formatter may add or drop a last comma. In a subscript or a pattern it makes a tuple.
const LISTS: [&str; 7] =
    ["argument_list", "dictionary", "import_from_statement", "list", "parameters", "set", "tuple"];

/// The fingerprint of `root` without the nodes that are `left_out`. It stays the same when a
/// formatter changes quotes, last commas or parentheses.
pub fn fingerprint(root: Node<'_>, source: &[u8], left_out: &[Node<'_>]) -> Fingerprint {
    syntax::fingerprint(root, source, |node, parent| {
        let bytes = &source[node.byte_range()];
        match node.kind() {
            _ if left_out.contains(&node) => Counts::Nothing,
            "," if parent.is_some_and(|parent| LISTS.contains(&parent.kind())) => Counts::Nothing,
            "(" | ")" | ";" | "string_end" => Counts::Nothing,
            "parenthesized_expression" => Counts::ByChildren,
            "string_start" => {
                Counts::As(&bytes[..bytes.iter().take_while(|b| b.is_ascii_alphabetic()).count()])
            }
            "string_content" | "interpolation" => Counts::As(bytes),
            _ => Counts::AsUsual,
        }
    })
}

/// The expression of a statement that is nothing else, or the statement.
pub fn unwrapped(statement: Node<'_>) -> Node<'_> {
    match syntax::children(statement)[..] {
        [only] if statement.kind() == "expression_statement" => only,
        _ => statement,
    }
}

/// Whether a statement is a string that does nothing.
pub fn is_text(statement: Node<'_>) -> bool {
    let mut is_text = matches!(unwrapped(statement).kind(), "string" | "concatenated_string");
    if is_text {
        syntax::walk(statement, |node, _| {
            is_text &= node.kind() != "interpolation";
            is_text
        });
    }
    is_text
}

/// The docstring of a module or of a definition's block.
pub fn docstring(block: Node<'_>) -> Option<Node<'_>> {
    syntax::children(block).first().copied().filter(|&first| is_text(first))
}

/// An expression such as `a.b[0].c()`: the name that it starts from, and its attributes.
#[derive(Debug, Clone, Default)]
pub struct Chain {
    /// Empty if it starts from something else, such as a literal.
    pub root: String,
    pub attributes: Vec<String>,
}

impl Chain {
    pub fn of(mut node: Node<'_>, source: &[u8]) -> Self {
        let mut chain = Self::default();
        loop {
            let inner = match node.kind() {
                "identifier" => {
                    chain.root = syntax::text(node, source).into();
                    None
                }
                "attribute" => {
                    chain.attributes.push(field(node, "attribute", source));
                    node.child_by_field_name("object")
                }
                "subscript" => node.child_by_field_name("value"),
                "call" => node.child_by_field_name("function"),
                "parenthesized_expression" | "decorator" => syntax::children(node).first().copied(),
                _ => None,
            };
            let Some(inner) = inner else { break };
            node = inner;
        }
        chain.attributes.reverse();
        chain
    }

    pub fn last(&self) -> &str {
        self.attributes.last().unwrap_or(&self.root)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        [&self.root].into_iter().chain(&self.attributes).map(String::as_str)
    }
}

/// The text of a node's field, or nothing.
pub fn field(node: Node<'_>, name: &str, source: &[u8]) -> String {
    node.child_by_field_name(name).map(|own| syntax::text(own, source).into()).unwrap_or_default()
}

/// What an assignment or a loop stores to: names, attributes and subscripts.
pub fn targets(left: Node<'_>) -> Vec<Node<'_>> {
    let mut targets = Vec::new();
    syntax::walk(left, |node, _| {
        let is_target = matches!(node.kind(), "identifier" | "attribute" | "subscript");
        if is_target {
            targets.push(node);
        }
        !is_target
    });
    targets
}

pub fn is_special(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}
