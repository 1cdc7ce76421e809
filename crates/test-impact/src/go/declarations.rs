//! Cuts a Go file into units.
//!
//! A function has a body, which tests enter and which covers all its text, and a header, which
//! binds its name or its receiver's type. Test files have no counters, so there the body binds
//! these too. Types, constants and variables bind their names and mention what they spell.

use tree_sitter::Node;

use super::tokens::{Source, is_directive};
use super::{imports, symbols};
use crate::symbol::Fingerprint;
use crate::syntax;
use crate::unit::{Kind, Unit};

/// Calls that are known only to give a value.
const PURE_PACKAGES: [&str; 13] = [
    "big", "bytes", "errors", "filepath", "fmt", "math", "path", "reflect", "regexp", "strconv",
    "strings", "time", "unsafe",
];
const PURE_FUNCTIONS: [&str; 20] = [
    "append", "byte", "cap", "float32", "float64", "int", "int16", "int32", "int64", "int8", "len",
    "make", "new", "rune", "string", "uint", "uint16", "uint32", "uint64", "uint8",
];

pub fn outline(path: &str, bytes: &[u8], root: Node<'_>) -> Vec<Unit> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let imports = imports::read(root, bytes);
    let source = Source { path, folder, bytes, is_test: path.ends_with("_test.go"), imports };
    let mut units: Vec<_> = source.imports.iter().map(|import| import.unit(&source)).collect();
    units.extend(directives(&source, root));
    for node in syntax::children(root) {
        match node.kind() {
            "function_declaration" | "method_declaration" => units.extend(function(&source, node)),
            "const_declaration" | "type_declaration" | "var_declaration" => {
                units.extend(group(&source, node))
            }
            _ => {}
        }
    }
    units.iter_mut().for_each(|unit| unit.is_test = source.is_test);
    units
}

/// The comments that say how the file is built. With cgo, any comment can hold C.
fn directives(source: &Source<'_>, root: Node<'_>) -> Option<Unit> {
    let last_of_c =
        source.imports.iter().filter(|import| import.path == "C").map(|own| own.last_line()).max();
    let mut comments = Vec::new();
    syntax::walk(root, |node, _| {
        let text = source.text(node);
        let may_be_c = last_of_c.is_some_and(|last| *syntax::lines(node).start() <= last);
        if node.kind() == "comment"
            && (may_be_c || is_directive(text) && !text.starts_with("//go:embed"))
        {
            comments.push(text);
        }
        true
    });
    let fingerprint = Fingerprint::of(comments.join("\n"));
    let mut unit = Unit::new("a directive", Kind::Text, fingerprint, 1..=1);
    unit.binds.push(source.start());
    if comments.iter().any(|comment| comment.starts_with("//line ")) {
        unit.fingerprint = Fingerprint::of(source.bytes);
        unit.binds_if_new.push(symbols::renumbered());
    }
    (!comments.is_empty()).then_some(unit)
}

fn function(source: &Source<'_>, node: Node<'_>) -> [Unit; 2] {
    let own_name = node.child_by_field_name("name").map_or("", |name| source.text(name));
    let receiver = node.child_by_field_name("receiver").and_then(|own| first_type(source, own));
    let name = receiver.map_or(own_name.into(), |receiver| format!("{receiver}.{own_name}"));
    let unit = |kind, left_out| {
        Unit::new(&name, kind, source.fingerprint(node, left_out), syntax::lines(node))
    };
    let mut header = unit(Kind::Header, node.child_by_field_name("body"));
    let mut body = unit(Kind::Body, None);
    body.mentions = source.mentions(node);
    header.binds = match name.as_str() {
        "init" | "TestMain" => vec![source.start()],
        // A method may satisfy an interface, or hide that of an embedded type.
        _ => source.declared(receiver.unwrap_or(own_name)),
    };
    body.mentions.extend((header.binds == [source.start()]).then(symbols::early));
    if source.is_test {
        // A test file may give a method to one of the package's own types.
        header.binds.extend(receiver.map(|name| symbols::local(source.folder, name, false)));
        body.binds.clone_from(&header.binds);
    }
    [header, body]
}

fn first_type<'a>(source: &Source<'a>, root: Node<'_>) -> Option<&'a str> {
    let mut found = None;
    syntax::walk(root, |node, _| {
        found = found.or((node.kind() == "type_identifier").then(|| source.text(node)));
        true
    });
    found
}

/// The units of a `const`, `type` or `var`, one for each line of it.
fn group(source: &Source<'_>, declaration: Node<'_>) -> Vec<Unit> {
    let list =
        syntax::children(declaration).into_iter().find(|node| node.kind() == "var_spec_list");
    let (mut units, mut last_with_value) = (Vec::new(), None);
    for (place, spec) in syntax::children(list.unwrap_or(declaration)).into_iter().enumerate() {
        let names: Vec<_> = spec
            .children_by_field_name("name", &mut spec.walk())
            .filter(|own| own.is_named())
            .map(|own| source.text(own))
            .collect();
        let mut unit = Unit::new(
            names.join(", "),
            Kind::Header,
            source.fingerprint(spec, None),
            syntax::lines(spec),
        );
        unit.mentions = source.mentions(spec);
        unit.binds = names
            .iter()
            .filter(|&&name| name != "_")
            .flat_map(|name| source.declared(name))
            .collect();
        if spec.kind() == "const_spec" {
            // A constant without a value repeats the one before, where `iota` is its place.
            last_with_value = spec.child_by_field_name("value").map(|_| spec).or(last_with_value);
            let model = last_with_value.unwrap_or(spec);
            unit.fingerprint =
                unit.fingerprint.and(source.fingerprint(model, None).0.to_le_bytes());
            if source.text(model).contains("iota") {
                unit.fingerprint = unit.fingerprint.and(place.to_le_bytes());
            }
            let parts =
                ["type", "value"].into_iter().filter_map(|field| model.child_by_field_name(field));
            unit.mentions.extend(parts.flat_map(|part| source.mentions(part)));
        } else if spec.kind() == "var_spec" {
            for pattern in [spec, declaration].into_iter().flat_map(|node| embeddings(source, node))
            {
                unit.fingerprint = unit.fingerprint.and(pattern);
                unit.mentions.push(symbols::embedded(source.folder));
            }
            let calls = calls(source, spec);
            unit.mentions.extend((!calls.is_empty()).then(symbols::early));
            // A call may do more than give a value, such as fill a registry. In a table of test
            // cases it only makes a row.
            if calls
                .iter()
                .any(|&(name, is_in_table)| !(is_pure(name) || is_in_table && source.is_test))
            {
                unit.kind = Kind::Statement;
                unit.binds.push(source.start());
            }
        }
        units.push(unit);
    }
    units
}

/// The `//go:embed` lines before `node`.
fn embeddings<'a>(source: &Source<'a>, node: Node<'_>) -> Vec<&'a str> {
    let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let comments = before.take_while(|own| own.kind() == "comment").map(|own| source.text(own));
    comments.filter(|comment| comment.starts_with("//go:embed")).collect()
}

/// What is called to give this variable its value, and whether each call is in a composite literal.
fn calls<'a>(source: &Source<'a>, spec: Node<'_>) -> Vec<(&'a str, bool)> {
    let mut calls = Vec::new();
    syntax::walk(spec, |node, ancestors| {
        if let Some(called) = node.child_by_field_name("function") {
            let is_in_table = ancestors.iter().any(|above| above.kind() == "composite_literal");
            calls.push((source.text(called), is_in_table));
        }
        // A function does not run by being written.
        node.kind() != "func_literal"
    });
    calls
}

fn is_pure(called: &str) -> bool {
    called.starts_with("(*")
        || PURE_FUNCTIONS.contains(&called)
        || called.split_once('.').is_some_and(|(package, _)| PURE_PACKAGES.contains(&package))
}
