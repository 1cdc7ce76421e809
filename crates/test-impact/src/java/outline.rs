//! Cuts a Java file into units.
//!
//! What a class declares binds the [class](symbols::class), and so affects all its users. A body binds
//! nothing. Lambdas and local classes are a part of the unit that they stand in.

use tree_sitter::Node;

use super::symbols;
use super::words::{File, annotations, child, has_modifier, parts};
use crate::symbol::Symbol;
use crate::syntax;
use crate::unit::{Kind, Unit};

const CLASSES: [&str; 5] = [
    "annotation_type_declaration",
    "class_declaration",
    "enum_declaration",
    "interface_declaration",
    "record_declaration",
];
const TEST_ANNOTATIONS: [&str; 5] =
    ["ParameterizedTest", "RepeatedTest", "Test", "TestFactory", "TestTemplate"];

pub fn outline(path: &str, source: &[u8], root: Node<'_>) -> Vec<Unit> {
    let file = File::new(path, source, root);
    let mut units = Vec::new();
    let mut classes: Vec<_> =
        syntax::children(root).into_iter().map(|node| (node, String::new())).collect();
    while let Some((node, outer)) = classes.pop() {
        if CLASSES.contains(&node.kind()) {
            let own = file.name(node);
            let simple = symbols::simple_name(&own).to_owned();
            let mut class = Class { file: &file, name: outer + &own, simple, units: &mut units };
            let nested = class.read(node);
            classes.extend(nested.into_iter().map(|node| (node, format!("{}.", class.name))));
        } else if is_beside_classes(node) {
            let name = "what stands outside the classes";
            let mut unit =
                Unit::new(name, Kind::Text, file.fingerprint(&[node]), syntax::lines(node));
            unit.binds.push(Symbol::EVERYTHING);
            units.push(unit);
        }
    }
    units.sort_by_key(|unit| *unit.lines.start());
    units
}

/// Such as the annotations of a package, or the methods of a file without a class.
fn is_beside_classes(node: Node<'_>) -> bool {
    match node.kind() {
        "import_declaration" => false,
        "package_declaration" => !annotations(&[node]).is_empty(),
        _ => true,
    }
}

struct Class<'a> {
    file: &'a File<'a>,
    /// With the classes around it, as in `Cart.Item`.
    name: String,
    simple: String,
    units: &'a mut Vec<Unit>,
}

impl Class<'_> {
    /// Adds the units of the class, and gives the classes that are nested in it.
    fn read<'t>(&mut self, class: Node<'t>) -> Vec<Node<'t>> {
        let body = class.child_by_field_name("body");
        let head = parts(class, body.as_slice());
        let mut header = self.unit(self.name.clone(), Kind::Header, class, &head);
        header.fingerprint = header.fingerprint.and(self.file.scope.0.to_le_bytes());
        header.mentions.push(symbols::initialization(&self.simple));
        header.binds.push(self.symbol());
        // JUnit finds nested classes by reflection, and so may other code.
        let outer = self.name.rsplit('.').nth(1);
        header.binds_if_new.extend(outer.map(if self.is_test() {
            symbols::tests
        } else {
            symbols::class
        }));
        self.units.push(header);

        body.map(|body| self.members(body)).unwrap_or_default()
    }

    fn members<'t>(&mut self, body: Node<'t>) -> Vec<Node<'t>> {
        let mut members = syntax::children(body);
        if let Some(rest) = members.pop_if(|last| last.kind() == "enum_body_declarations") {
            members.extend(syntax::children(rest));
        }
        let (mut nested, members): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|member| CLASSES.contains(&member.kind()));
        for member in members {
            match member.kind() {
                "method_declaration"
                | "constructor_declaration"
                | "compact_constructor_declaration" => {
                    self.method(member);
                }
                "field_declaration" | "constant_declaration" => self.fields(member),
                _ => nested.extend(self.other(member)),
            }
        }
        nested
    }

    fn method(&mut self, method: Node<'_>) {
        let (file, own) = (self.file, self.file.name(method));
        let name = format!("{}.{own}({})", self.name, self.parameter_types(method).join(", "));
        let body = method.child_by_field_name("body");
        let head = parts(method, body.as_slice());

        // A class that a signature names can change without changing the signature.
        let mut header = self.unit(name.clone(), Kind::Header, method, &head);
        header.mentions = file.mentions(&annotations(&head));
        let is_test = self.is_test_method(method, &own);
        let declared = if is_test { symbols::test(&self.simple, &own) } else { self.symbol() };
        header.binds.push(declared);
        header.binds.extend(is_test.then(|| symbols::tests(&self.simple)));
        let can_override = !is_test && method.kind() == "method_declaration";
        header.binds_if_new.extend(can_override.then(|| symbols::methods(&own)));
        self.units.push(header);

        if let Some(body) = body {
            let mut unit = self.unit(name, Kind::Body, method, &[body]);
            unit.mentions.extend(file.mentions(&head));
            unit.mentions.extend([declared, symbols::methods(&own)]);
            self.units.push(unit);
        }
    }

    fn parameter_types(&self, method: Node<'_>) -> Vec<String> {
        let parameters = method.child_by_field_name("parameters").map(syntax::children);
        let spell = |parameter: Node<'_>| {
            let mut words = self.file.names(parameter);
            let type_ = parameter.child_by_field_name("type");
            words.pop();
            type_.map_or(words.join(" "), |own| self.file.text(own).split_whitespace().collect())
        };
        parameters.into_iter().flatten().map(spell).collect()
    }

    fn is_test_method(&self, method: Node<'_>, name: &str) -> bool {
        let marks = annotations(child(method, "modifiers").as_slice());
        let is_test_mark = |mark: &Node<'_>| {
            TEST_ANNOTATIONS.contains(&symbols::simple_name(&self.file.name(*mark)))
        };
        let is_of_junit_3 = marks.is_empty()
            && name.starts_with("test")
            && child(method, "void_type").is_some()
            && self.parameter_types(method).is_empty();
        marks.iter().any(is_test_mark) || is_of_junit_3 && self.is_test()
    }

    fn fields(&mut self, declaration: Node<'_>) {
        let variables: Vec<_> =
            declaration.children_by_field_name("declarator", &mut declaration.walk()).collect();
        let head = parts(declaration, &variables);
        let is_static =
            has_modifier(declaration, "static") || declaration.kind() == "constant_declaration";
        for variable in variables {
            let own = self.file.name(variable);
            let name = format!("{}.{own}", self.name);
            let field = match has_modifier(declaration, "private") {
                true => symbols::private_field(self.file.path, &own),
                false => symbols::field(&own),
            };
            let value = variable.child_by_field_name("value");
            let declared = [&head[..], &parts(variable, value.as_slice())].concat();
            // Reflection sees the order of fields, and fills one with an annotation by its type.
            let mut header = self.unit(name.clone(), Kind::Statement, declaration, &declared);
            if annotations(&head).is_empty() {
                header.mentions.clear();
            }
            header.binds = vec![self.symbol(), field];
            self.units.push(header);

            let Some(value) = value else { continue };
            let mut unit = self.unit(name, Kind::Statement, declaration, &[value]);
            // Constructors run the other initializers, and javac copies constants to where they are read.
            if is_static || self.may_be_constant(declaration) {
                unit.binds = vec![self.symbol(), field];
            }
            self.units.push(unit);
        }
    }

    fn may_be_constant(&self, declaration: Node<'_>) -> bool {
        let is_simple = |type_: Node<'_>| {
            matches!(type_.kind(), "integral_type" | "floating_point_type" | "boolean_type")
                || self.file.text(type_).ends_with("String")
        };
        declaration.child_by_field_name("type").is_some_and(is_simple)
            && (has_modifier(declaration, "final") || declaration.kind() == "constant_declaration")
    }

    /// An initializer, a constant of an enum, or an element of an annotation.
    fn other<'t>(&mut self, member: Node<'t>) -> Vec<Node<'t>> {
        let own = self.file.name(member);
        let name = format!("{}.{}", self.name, if own.is_empty() { "{…}" } else { &own });
        let body = child(member, "class_body");
        let code = parts(member, body.as_slice());
        let mut unit = self.unit(name.clone(), Kind::Statement, member, &code);
        unit.binds = vec![self.symbol(), symbols::field(&own)];
        self.units.push(unit);
        // The methods of a constant are entered like any others.
        let mut constant =
            Class { file: self.file, name, simple: self.simple.clone(), units: self.units };
        body.map(|body| constant.members(body)).unwrap_or_default()
    }

    fn unit(&self, name: String, kind: Kind, place: Node<'_>, code: &[Node<'_>]) -> Unit {
        let mut unit = Unit::new(name, kind, self.file.fingerprint(code), syntax::lines(place));
        unit.mentions = self.file.mentions(code);
        unit.is_test = self.is_test();
        unit
    }

    fn symbol(&self) -> Symbol {
        symbols::class(&self.simple)
    }

    fn is_test(&self) -> bool {
        self.file.path.split('/').any(|folder| folder == "test" || folder == "tests")
    }
}
