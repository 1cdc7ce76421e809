//! What the readers of all languages need of tree-sitter.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use tree_sitter::{Language, Node, Parser, Tree};

use crate::symbol::Fingerprint;

/// `None` if the parser gave up. A tree may still have errors.
pub fn parse(language: impl Into<Language>, source: &[u8]) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&language.into()).ok()?;
    parser.parse(source, None)
}

/// Python and javac take a lone carriage return for the end of a line too, and our lines must be theirs.
pub fn with_line_feeds(source: &[u8]) -> Vec<u8> {
    let is_half = |at: usize| source[at..].starts_with(b"\r\n");
    let bytes = (0..source.len()).filter(|&at| !is_half(at)).map(|at| source[at]);
    bytes.map(|byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

pub fn text<'a>(node: Node<'_>, source: &'a [u8]) -> Cow<'a, str> {
    String::from_utf8_lossy(&source[node.byte_range()])
}

/// Counted from 1.
pub fn lines(node: Node<'_>) -> RangeInclusive<u32> {
    node.start_position().row as u32 + 1..=node.end_position().row as u32 + 1
}

/// The named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// Visits `root` and what is below it, parents first, each with its ancestors from `root` down.
/// `visit` says whether to go into the node. No nesting is too deep for this.
pub fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>, &[Node<'t>]) -> bool) {
    let (mut cursor, mut ancestors) = (root.walk(), Vec::new());
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if ancestors.pop().is_none() {
                return;
            }
            cursor.goto_parent();
        }
    }
}

/// How a node counts in a fingerprint.
pub enum Counts<'a> {
    /// By its kind and its children, or by its text if it has none.
    AsUsual,
    /// By these bytes alone. A literal must, since its text may lie between its children.
    As(&'a [u8]),
    /// By its children alone, like parentheses that only group.
    ByChildren,
    /// Not at all.
    Nothing,
}

/// The fingerprint of the tokens and the shape of `root`, without comments and layout.
/// `counts` is asked about each node, and is given its parent.
pub fn fingerprint<'t, 's>(
    root: Node<'t>,
    source: &'s [u8],
    mut counts: impl FnMut(Node<'t>, Option<Node<'t>>) -> Counts<'s>,
) -> Fingerprint {
    let mut spelled = Vec::new();
    // For each ancestor, how deep its children lie if those that do not count are left out.
    let mut depths = vec![0_u32];
    walk(root, |node, ancestors| {
        depths.truncate(ancestors.len() + 1);
        let depth = depths[ancestors.len()];
        let is_comment = node.is_extra() && !node.is_error();
        let token = match counts(node, ancestors.last().copied()) {
            Counts::Nothing => return false,
            Counts::ByChildren => {
                depths.push(depth);
                return true;
            }
            Counts::As(bytes) => Some(bytes),
            Counts::AsUsual if is_comment => return false,
            Counts::AsUsual if node.child_count() == 0 => Some(&source[node.byte_range()]),
            Counts::AsUsual => None,
        };
        let bytes = token.unwrap_or_default();
        for number in [depth, node.kind_id().into(), bytes.len() as u32] {
            spelled.extend(number.to_le_bytes());
        }
        spelled.extend(bytes);
        depths.push(depth + 1);
        token.is_none()
    });
    Fingerprint::of(spelled)
}
