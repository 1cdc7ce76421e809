//! Cuts a Rust file into units.
//!
//! A function has a body, which tests enter and which covers all its text, and a header, which
//! binds its name. The header mentions nothing: what its signature names, the body mentions. Every
//! other item binds its name and mentions what it spells, so a change passes from type to type.

use std::path::Path;

use tree_sitter::Node;

use super::item::{Item, Scope, items};
use super::tokens::{Source, child_of_kind};
use super::{imports, macros, symbols};
use crate::symbol::{Fingerprint, Symbol};
use crate::syntax;
use crate::unit::{Kind, Unit};

pub fn outline(path: &str, bytes: &[u8], root: Node<'_>) -> Vec<Unit> {
    let source = Source { path, bytes };
    let is_test = path.split(['/', '.']).any(|part| matches!(part, "tests" | "benches"));
    let scope = Scope { mentions: vec![symbols::contents(path, "")], is_test, ..Scope::default() };
    let (mut units, mut uses) = (vec![included_files(source, root)], Vec::new());
    let mut has_child_files = false;
    let mut pending = items(source, root, &scope);
    while let Some(item) = pending.pop() {
        let body = item.node.child_by_field_name("body");
        match (item.node.kind(), body) {
            ("function_item", _) => units.extend(item.function(source)),
            ("impl_item" | "trait_item" | "mod_item" | "foreign_mod_item", Some(body)) => {
                let (unit, scope) = item.container(source, body);
                units.push(unit);
                pending.extend(items(source, body, &scope));
            }
            ("mod_item", None) => {
                has_child_files = true;
                units.push(item.child_file(source));
            }
            ("use_declaration", _) => uses.push(item),
            ("macro_definition", _) => units.push(macros::definition(source, &item)),
            ("macro_invocation", _) => units.push(macros::invocation(source, &item)),
            _ => units.push(item.declaration(source)),
        }
    }
    imports::add(source, &uses, has_child_files, &mut units);
    units
}

/// A unit that only tells the listing which of the compiler's inputs the code names.
fn included_files(source: Source<'_>, root: Node<'_>) -> Unit {
    let mut unit = Unit::new("what is included", Kind::Text, Fingerprint::default(), 1..=1);
    syntax::walk(root, |node, ancestors| {
        if node.kind() == "string_content" {
            unit.mentions.extend(source.included(node, ancestors));
        }
        true
    });
    unit
}

impl Item<'_> {
    fn function(&self, source: Source<'_>) -> [Unit; 2] {
        let name = source.field(self.node, "name");
        let mut body = self.unit(source, &name, Kind::Body, None);
        if source.is_const_fn(self.node) {
            body.binds.push(symbols::evaluated(&name));
        }
        // A function's own name is no use of its namesakes.
        if let Some(place) = body.mentions.iter().position(|&own| own == symbols::name(&name)) {
            body.mentions.swap_remove(place);
        }
        let mut header =
            self.unit(source, &name, Kind::Header, self.node.child_by_field_name("body"));
        header.mentions.clear();
        if !self.attributes().any(|attribute| source.words(attribute) == ["test"]) {
            header.binds.push(symbols::name(&name));
            header.binds.extend(&self.scope.owners);
        }
        if self.scope.has_docs {
            header.binds.push(symbols::made_test(&name));
        }
        // Such a function is called by the linker's name, or before `main`.
        let is_hook = |word: &str| matches!(word, "ctor" | "dtor" | "export_name" | "no_mangle");
        if self.attributes().flat_map(|attribute| source.words(attribute)).any(is_hook) {
            header.binds.push(Symbol::EVERYTHING);
        }
        [header, body]
    }

    /// The unit for the head of a module, an `impl` or a trait, and the scope of its items.
    fn container(&self, source: Source<'_>, body: Node<'_>) -> (Unit, Scope) {
        let [name, type_name, trait_name] =
            ["name", "type", "trait"].map(|field| source.field(self.node, field));
        let name = match (self.node.kind(), trait_name.is_empty()) {
            ("impl_item", true) => type_name,
            ("impl_item", false) => format!("<{type_name} as {trait_name}>"),
            _ => name,
        };
        let mut unit = self.unit(source, &format!("{name} {{…}}"), Kind::Header, Some(body));
        unit.lines = *unit.lines.start()..=*syntax::lines(body).start();
        let mut scope = self.scope.clone();
        scope.prefix += &format!("{name}::");
        scope.fingerprint = unit.fingerprint;
        match self.node.kind() {
            "impl_item" => {
                scope.mentions = std::mem::take(&mut unit.mentions);
                let words =
                    |field| self.node.child_by_field_name(field).map(|own| source.words(own));
                if let Some(words_of_trait) = words("trait") {
                    scope
                        .mentions
                        .extend(words_of_trait.iter().map(|word| symbols::methods_of(word)));
                    let owners = words("type").into_iter().flatten().chain(words_of_trait);
                    let is_type = |word: &&str| word.starts_with(char::is_uppercase);
                    scope.owners = owners.filter(is_type).map(symbols::name).collect();
                    unit.binds.clone_from(&scope.owners);
                    unit.mentions.push(symbols::module(module_name(source.path)));
                }
            }
            "trait_item" => {
                scope.mentions.clone_from(&unit.mentions);
                scope.mentions.push(symbols::methods_of(&name));
                scope.owners = vec![symbols::name(&name)];
                unit.binds.clone_from(&scope.owners);
            }
            _ => {
                unit.mentions.clear();
                scope.mentions.push(symbols::contents(source.path, &scope.prefix));
            }
        }
        (unit, scope)
    }

    /// `mod name;`
    fn child_file(&self, source: Source<'_>) -> Unit {
        let name = source.field(self.node, "name");
        let mut unit = self.unit(source, &format!("mod {name}"), Kind::Header, None);
        unit.mentions.clear();
        unit.binds = vec![symbols::name(&name), symbols::module(&name)];
        let is_plain = |own| source.is_inert(own) || source.words(own) == ["cfg", "test"];
        if !self.attributes().all(is_plain) {
            unit.binds.push(Symbol::EVERYTHING);
        }
        unit
    }

    /// A type, a constant, a static or anything else that is used by name.
    fn declaration(&self, source: Source<'_>) -> Unit {
        let name = source.field(self.node, "name");
        let words: Vec<_> = self.attributes().flat_map(|own| source.words(own)).collect();
        let is_used_without_name = matches!(name.as_str(), "" | "_")
            || self.node.kind() == "extern_crate_declaration"
            || words.iter().any(|&word| {
                matches!(
                    word,
                    "ctor"
                        | "distributed_slice"
                        | "global_allocator"
                        | "link_section"
                        | "no_mangle"
                        | "used"
                )
            });
        let label = if name.is_empty() {
            source.text(self.node).lines().next().unwrap_or_default()
        } else {
            &name
        };
        let mut unit = self.unit(source, label, Kind::Header, None);
        if is_used_without_name {
            let is_setting = self.node.kind() == "inner_attribute_item";
            let is_local =
                is_setting && source.words(self.node).starts_with(&["cfg"]) && self.scope.is_test;
            let contents = symbols::contents(source.path, &self.scope.prefix);
            unit.binds.push(if is_local { contents } else { Symbol::EVERYTHING });
            // These have no value that could change with what they name.
            if is_setting || name == "_" || self.node.kind() == "extern_crate_declaration" {
                unit.mentions.clear();
            }
            return unit;
        }
        unit.binds.push(symbols::name(&name));
        // A variant can be imported, and then be used without its type.
        let variants = child_of_kind(self.node, "enum_variant_list").map(syntax::children);
        let variants = variants.into_iter().flatten().filter(|own| own.kind() == "enum_variant");
        unit.binds.extend(variants.map(|variant| symbols::name(&source.field(variant, "name"))));
        if !self.scope.owners.is_empty() {
            unit.binds.extend(&self.scope.owners);
            // It matters to its owners by its own text and value, not because it stands in them.
            unit.mentions = source.mentions(self.node, self.node.child_by_field_name("name"), true);
            if self.node.kind() != "const_item" {
                unit.mentions.clear();
            }
        }
        unit
    }
}

fn module_name(path: &str) -> &str {
    let path = Path::new(path.strip_suffix("/mod.rs").unwrap_or(path));
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
