//! tree-sitter's tree in one array, where it is quick to walk and can be put together from pieces.

use std::cell::RefCell;
use std::sync::LazyLock;

use smallvec::SmallVec;
use tree_sitter::{Language, Parser, TreeCursor};

use crate::syntax::Span;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the versions match");
        parser
    });
}

/// The names of the grammar's rules and fields, by their numbers.
static RULES: LazyLock<Vec<String>> =
    LazyLock::new(|| names(Language::node_kind_count, Language::node_kind_for_id));
static FIELDS: LazyLock<Vec<String>> =
    LazyLock::new(|| names(|java| java.field_count() + 1, Language::field_name_for_id));

fn names(count: fn(&Language) -> usize, name: fn(&Language, u16) -> Option<&str>) -> Vec<String> {
    let java = tree_sitter_java::LANGUAGE.into();
    (0..count(&java) as u16).map(|id| name(&java, id).unwrap_or_default().into()).collect()
}

pub(super) fn parse(text: &[u8]) -> Option<tree_sitter::Tree> {
    PARSER.with_borrow_mut(|parser| parser.parse(text, None))
}

/// One node. All places in the array are counted from it, so a run of entries can be copied.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    rule: u16,
    /// What it is to its parent, or 0.
    field: u16,
    is_named: bool,
    is_extra: bool,
    pub span: Span,
    /// How far on its next sibling is.
    next: u32,
    /// How far on its first child is, and where a child after its last would be.
    pub inside: [u32; 2],
}

impl Entry {
    fn at(cursor: &TreeCursor<'_>) -> Self {
        let node = cursor.node();
        Self {
            rule: node.kind_id(),
            field: cursor.field_id().map_or(0, Into::into),
            is_named: node.is_named(),
            is_extra: node.is_extra(),
            span: node.byte_range().into(),
            next: 1,
            inside: [1, 1],
        }
    }

    pub fn at_span(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn rule(&self) -> &'static str {
        RULES.get(usize::from(self.rule)).map_or("ERROR", String::as_str)
    }
}

/// A node and all below it, each before its children.
pub(super) fn flatten(root: tree_sitter::Node<'_>) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(root.descendant_count());
    let (mut cursor, mut parents) = (root.walk(), Vec::new());
    loop {
        entries.push(Entry::at(&cursor));
        if cursor.goto_first_child() {
            parents.push(entries.len() - 1);
            continue;
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = parents.pop() else { return entries };
            let size = (entries.len() - parent) as u32;
            (entries[parent].next, entries[parent].inside) = (size, [1, size]);
            cursor.goto_parent();
        }
    }
}

pub(super) type Nodes<'t> = SmallVec<[Node<'t>; 8]>;

/// The entries from a node's own to the end of the tree.
#[derive(Clone, Copy)]
pub(super) struct Node<'t>(pub &'t [Entry]);

impl<'t> Node<'t> {
    pub fn rule(self) -> &'static str {
        self.0[0].rule()
    }

    pub fn span(self) -> Span {
        self.0[0].span
    }

    /// Whether it is more than a keyword or punctuation.
    pub fn is_named(self) -> bool {
        self.0[0].is_named
    }

    /// All its children.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let [mut at, end] = self.0[0].inside;
        std::iter::from_fn(move || {
            let part = (at < end).then(|| Self(&self.0[at as usize..]))?;
            at += part.0[0].next;
            Some(part)
        })
    }

    pub fn named_child(self, index: usize) -> Option<Self> {
        self.parts().filter(|part| part.is_named()).nth(index)
    }

    #[inline]
    pub fn child(self, rule: &str) -> Option<Self> {
        self.parts().find(|part| part.rule() == rule)
    }

    pub fn has(self, rule: &str) -> bool {
        self.child(rule).is_some()
    }

    #[inline(always)] // The name is a literal, which is then compared without a call.
    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Self> {
        let names = FIELDS.as_slice();
        self.parts().filter(move |part| names[usize::from(part.0[0].field)] == name)
    }

    #[inline(always)]
    pub fn field(self, name: &'static str) -> Option<Self> {
        self.fields(name).next()
    }
}

/// The named children, if there is a node, without the text that was skipped after an error.
pub(super) fn children<'t>(node: impl Into<Option<Node<'t>>>) -> impl Iterator<Item = Node<'t>> {
    let parts = node.into().into_iter().flat_map(Node::parts);
    parts.filter(|part| part.is_named() && !part.0[0].is_extra)
}

/// Reads each node, into a vector without room to spare: syntax is most of a model's memory.
pub(super) fn read_each<'t, T>(
    nodes: impl IntoIterator<Item = Node<'t>>,
    read: impl FnMut(Node<'t>) -> T,
) -> Vec<T> {
    Nodes::from_iter(nodes).iter().copied().map(read).collect()
}
