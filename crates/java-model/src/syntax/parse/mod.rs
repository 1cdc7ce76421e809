//! From tree-sitter's tree to ours. No other module knows its node kinds.

mod classes;
mod excerpt;
mod expressions;
mod forms;
mod gaps;
mod implicit;
mod mask;
mod members;
mod pieces;
mod spelling;
mod statements;
#[cfg(test)]
mod tests;
mod tree;
mod types;

use foldhash::HashMap;

use self::excerpt::Excerpt;
pub(crate) use self::forms::Forms;
use self::tree::{Entry, Node, children};
use super::{Annotation, ClassIndex, Ident, Import, Unit, identifier};
use crate::syntax::Token;

/// How deep code may nest. Every walk over it recurses, on threads with 2 MiB of stack.
const MAX_DEPTH: u32 = 160;
const TOO_DEEP: &str = "code is nested more than 160 deep; the names in it are not resolved";
const UNREADABLE: &str = "syntax error, or syntax that the parser lacks; the names around it are \
                          not resolved";

pub(crate) fn parse(text: &str, package: &str, forms: &Forms) -> Unit {
    read(text, package, |code, masked| pieces::parse(code, masked, forms))
}

/// `quick` gives the tree of a file without syntax errors, from its tokens and its masked text.
fn read(
    text: &str,
    package: &str,
    quick: impl FnOnce(&[Token<'_>], &[u8]) -> Option<Vec<Entry>>,
) -> Unit {
    let mut reader = Reader { text, package, ..Reader::default() };
    let (code, masked) = mask::apply(text, &mut reader.unit);
    if let Some(entries) = quick(&code, &masked).or_else(|| whole(&masked, &mut reader.unit)) {
        reader.file(Node(&entries));
    }
    reader.unit
}

/// Parses a file at once, as recovery from a syntax error needs it, and notes the errors in `unit`.
fn whole(masked: &[u8], unit: &mut Unit) -> Option<Vec<Entry>> {
    let squeezed = Excerpt::squeezed(masked);
    let tree = tree::parse(&squeezed.text)?;
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let before = pending.len();
        if node.has_error() && !node.is_error() {
            pending.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
        }
        if node.has_error() && pending.len() == before {
            unit.problems.push((squeezed.original(node.byte_range().into()), UNREADABLE));
        }
    }
    let mut entries = tree::flatten(tree.root_node());
    entries.iter_mut().for_each(|entry| entry.span = squeezed.original(entry.span));
    Some(entries)
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    package: &'a str,
    unit: Unit,
    /// The class being read, and the position of the member being read.
    class: Option<ClassIndex>,
    member: u32,
    /// The annotations met inside the declaration being read.
    inner_annotations: Vec<Annotation>,
    /// How many local classes have taken each pattern of binary name.
    local_names: HashMap<String, u32>,
    depth: u32,
}

impl Reader<'_> {
    fn file(&mut self, root: Node<'_>) {
        for node in children(root) {
            match node.rule() {
                "import_declaration" => {
                    let path = self.path(children(node).next());
                    let (is_static, on_demand) = (node.has("static"), node.has("asterisk"));
                    self.unit.imports.push(Import {
                        path,
                        is_static,
                        on_demand,
                        span: node.span(),
                    });
                }
                kind if classes::is_class(kind) => drop(self.class(node, None)),
                _ => {}
            }
        }
    }

    /// Reads one level deeper, or gives up past the limit.
    fn nested<T>(&mut self, node: Node<'_>, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_DEPTH {
            self.unit.problems.push((node.span(), TOO_DEEP));
            return None;
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        Some(value)
    }

    fn text(&self, node: Node<'_>) -> &str {
        self.text.get(node.span().range()).unwrap_or_default()
    }

    fn ident<'t>(&self, node: impl Into<Option<Node<'t>>>) -> Ident {
        let read = |node| Ident { name: identifier(self.text(node)), span: node.span() };
        node.into().map(read).unwrap_or_default()
    }

    /// The parts of `a.b.c`.
    fn path(&self, mut node: Option<Node<'_>>) -> Vec<Ident> {
        let mut parts = Vec::new();
        while let Some(part) = node {
            parts.push(self.ident(part.field("name").unwrap_or(part)));
            node = part.field("scope");
        }
        parts.reverse();
        parts
    }
}
