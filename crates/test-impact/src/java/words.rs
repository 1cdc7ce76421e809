//! What a piece of Java says: its fingerprint and the names in it, given the file's imports.

use std::borrow::Cow;

use foldhash::HashMap;
use tree_sitter::Node;

use super::symbols;
use crate::symbol::{Fingerprint, Symbol};
use crate::syntax::{self, Counts};

pub struct File<'a> {
    pub path: &'a str,
    pub source: &'a [u8],
    /// The full names that each simple name is imported from.
    imports: HashMap<String, Vec<String>>,
    /// The package and the imports with `*`, which any name may come from.
    pub scope: Fingerprint,
    /// The classes all of whose static members are imported.
    opened: Vec<Symbol>,
}

impl<'a> File<'a> {
    pub fn new(path: &'a str, source: &'a [u8], root: Node<'_>) -> Self {
        let (imports, scope, opened) = Default::default();
        let mut file = Self { path, source, imports, scope, opened };
        let mut open_imports = Vec::new();
        for node in syntax::children(root) {
            let is_import = node.kind() == "import_declaration";
            if !is_import && node.kind() != "package_declaration" {
                continue;
            }
            let parts = file.names(node);
            let last = parts.last().cloned().unwrap_or_default();
            if is_import && child(node, "asterisk").is_none() {
                file.imports.entry(last).or_default().push(parts.join("."));
            } else {
                open_imports.push(format!("{is_import} {}", parts.join(".")));
                file.opened.extend(child(node, "static").map(|_| symbols::class(&last)));
            }
        }
        file.imports.values_mut().for_each(|names| names.sort_unstable());
        open_imports.sort_unstable();
        file.scope = Fingerprint::of(open_imports.join(" "));
        file
    }

    pub fn text(&self, node: Node<'_>) -> Cow<'a, str> {
        syntax::text(node, self.source)
    }

    pub fn name(&self, declaration: Node<'_>) -> String {
        declaration
            .child_by_field_name("name")
            .map(|name| self.text(name).into())
            .unwrap_or_default()
    }

    /// The identifiers in `root`, in order.
    pub fn names(&self, root: Node<'_>) -> Vec<String> {
        let mut names = Vec::new();
        syntax::walk(root, |node, _| {
            if matches!(node.kind(), "identifier" | "type_identifier") {
                names.push(self.text(node).into());
            }
            true
        });
        names
    }

    /// An import counts as a part of each piece that uses it.
    pub fn fingerprint(&self, nodes: &[Node<'_>]) -> Fingerprint {
        let mut all = Fingerprint::default();
        for &root in nodes {
            let tokens = syntax::fingerprint(root, self.source, |node, _| match node.kind() {
                "string_literal" | "character_literal" => {
                    Counts::As(&self.source[node.byte_range()])
                }
                _ => Counts::AsUsual,
            });
            let names = self.names(root);
            let imports = names.iter().filter_map(|name| self.imports.get(name)).flatten();
            all = imports.fold(all.and(tokens.0.to_le_bytes()), Fingerprint::and);
        }
        all
    }

    /// The classes and fields that these nodes may name, also in a string, as reflection does.
    pub fn mentions(&self, nodes: &[Node<'_>]) -> Vec<Symbol> {
        let mut mentions = self.opened.clone();
        for &root in nodes {
            syntax::walk(root, |node, _| {
                match node.kind() {
                    "identifier" | "type_identifier" => {
                        self.mention(&self.text(node), &mut mentions)
                    }
                    // A new method in a class around this code can hide the one that it called.
                    "method_invocation" if node.child_by_field_name("object").is_none() => {
                        mentions.push(symbols::methods(&self.name(node)));
                    }
                    "string_fragment" => {
                        // JUnit names a method of another class as `shop.Carts#all`.
                        let text = self.text(node);
                        let name = text.split('#').next().unwrap_or_default();
                        if !name.contains(' ') {
                            self.mention(symbols::simple_name(name), &mut mentions);
                        }
                    }
                    _ => {}
                }
                true
            });
        }
        mentions
    }

    fn mention(&self, name: &str, mentions: &mut Vec<Symbol>) {
        mentions.push(symbols::class(symbols::simple_name(name)));
        mentions.extend([symbols::field(name), symbols::private_field(self.path, name)]);
        // A static import names the class for the code that uses it.
        let owners = self.imports.get(name).into_iter().flatten();
        mentions.extend(owners.filter_map(|full| full.rsplit('.').nth(1)).map(symbols::class));
    }
}

pub fn child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

/// The children of `node`, with keywords but without comments, other than those in `left_out`.
pub fn parts<'t>(node: Node<'t>, left_out: &[Node<'t>]) -> Vec<Node<'t>> {
    let is_wanted = |part: &Node<'t>| !part.is_extra() && !left_out.contains(part);
    node.children(&mut node.walk()).filter(is_wanted).collect()
}

pub fn has_modifier(declaration: Node<'_>, keyword: &str) -> bool {
    child(declaration, "modifiers").is_some_and(|modifiers| child(modifiers, keyword).is_some())
}

/// The annotations anywhere in these nodes.
pub fn annotations<'t>(nodes: &[Node<'t>]) -> Vec<Node<'t>> {
    let mut annotations = Vec::new();
    for &root in nodes {
        syntax::walk(root, |node, _| {
            let is_annotation = matches!(node.kind(), "annotation" | "marker_annotation");
            annotations.extend(is_annotation.then_some(node));
            !is_annotation
        });
    }
    annotations
}
