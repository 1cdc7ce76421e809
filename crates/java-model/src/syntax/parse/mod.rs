//! From tree-sitter's tree to ours. No other module knows its node kinds.

mod classes;
mod expressions;
mod gaps;
mod implicit;
mod mask;
mod members;
mod squeeze;
mod statements;
mod types;

use std::cell::RefCell;
use std::num::NonZeroU16;
use std::sync::LazyLock;

use foldhash::HashMap;
use smallvec::SmallVec;
use tree_sitter::{Language, Node, Parser};

use super::{Annotation, ClassIndex, Ident, Import, Span, Unit, identifier};

/// How deep code may nest. Every walk over it recurses, on threads with 2 MiB of stack.
const MAX_DEPTH: u32 = 160;
const TOO_DEEP: &str = "code is nested more than 160 deep; the names in it are not resolved";
const UNREADABLE: &str = "syntax error, or syntax that the parser lacks; the names around it are \
                          not resolved";

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the versions match");
        parser
    });
}

/// The grammar would search its list of names at every look-up.
static FIELDS: LazyLock<HashMap<String, NonZeroU16>> = LazyLock::new(|| {
    let java = Language::from(tree_sitter_java::LANGUAGE);
    let ids = (1..=java.field_count() as u16).filter_map(NonZeroU16::new);
    ids.filter_map(|id| Some((java.field_name_for_id(id.get())?.to_owned(), id))).collect()
});

static RULES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let java = Language::from(tree_sitter_java::LANGUAGE);
    let name = |id| java.node_kind_for_id(id).unwrap_or_default().to_owned();
    (0..java.node_kind_count() as u16).map(name).collect()
});

trait Rule {
    /// The same as `Node::kind`, which measures and validates a C string at every call.
    fn rule(&self) -> &'static str;
}

impl Rule for Node<'_> {
    fn rule(&self) -> &'static str {
        RULES.get(usize::from(self.kind_id())).map_or("ERROR", String::as_str)
    }
}

pub(crate) fn parse(text: &str, package: &str) -> Unit {
    let mut reader = Reader { text, package, ..Reader::default() };
    let masked = squeeze::apply(&mask::apply(text, &mut reader.unit));
    if let Some(tree) = PARSER.with_borrow_mut(|parser| parser.parse(&masked, None)) {
        reader.note_errors(tree.root_node());
        reader.file(tree.root_node());
    }
    reader.unit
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
                    let path = self.path(children(node).first().copied());
                    let (is_static, on_demand) = (has(node, "static"), has(node, "asterisk"));
                    self.unit.imports.push(Import { path, is_static, on_demand, span: span(node) });
                }
                kind if classes::is_class(kind) => drop(self.class(node, None)),
                _ => {}
            }
        }
    }

    fn note_errors(&mut self, root: Node<'_>) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let before = pending.len();
            if node.has_error() && !node.is_error() {
                pending.extend(node.children(&mut node.walk()).filter(Node::has_error));
            }
            if node.has_error() && pending.len() == before {
                self.unit.problems.push((span(node), UNREADABLE));
            }
        }
    }

    /// Reads one level deeper, or gives up past the limit.
    fn nested<T>(&mut self, node: Node<'_>, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_DEPTH {
            self.unit.problems.push((span(node), TOO_DEEP));
            return None;
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        Some(value)
    }

    fn text(&self, node: Node<'_>) -> &str {
        self.text.get(span(node).range()).unwrap_or_default()
    }

    fn ident<'t>(&self, node: impl Into<Option<Node<'t>>>) -> Ident {
        let read = |node| Ident { name: identifier(self.text(node)), span: span(node) };
        node.into().map(read).unwrap_or_default()
    }

    /// The parts of `a.b.c`.
    fn path(&self, mut node: Option<Node<'_>>) -> Vec<Ident> {
        let mut parts = Vec::new();
        while let Some(part) = node {
            parts.push(self.ident(field(part, "name").unwrap_or(part)));
            node = field(part, "scope");
        }
        parts.reverse();
        parts
    }
}

type Nodes<'t> = SmallVec<[Node<'t>; 4]>;

fn span(node: Node<'_>) -> Span {
    squeeze::original(node.byte_range())
}

fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_id(FIELDS.get(name)?.get())
}

fn fields<'t>(node: Node<'t>, name: &str) -> Nodes<'t> {
    node.children_by_field_id(FIELDS[name], &mut node.walk()).collect()
}

/// The named children, if there is a node.
fn children<'t>(node: impl Into<Option<Node<'t>>>) -> Nodes<'t> {
    let Some(node) = node.into() else { return Nodes::new() };
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.rule() == kind)
}

fn has(node: Node<'_>, kind: &str) -> bool {
    child(node, kind).is_some()
}
