//! The statements that run when a Python file is loaded, as units.

use foldhash::HashSet;
use tree_sitter::Node;

use super::imports::Import;
use super::module::Module;
use super::{mentions, symbols, tokens};
use crate::symbol::{Fingerprint, Symbol};
use crate::syntax;
use crate::unit::{Kind, Unit};

/// Python itself refuses deeper blocks.
const MOST_DEPTH: usize = 100;

pub fn outline(module: &Module<'_>, root: Node<'_>) -> Vec<Unit> {
    let mut outline = Outline { module, units: Vec::new() };
    let place = Place { mentions: vec![module.local("__future__")], ..Place::default() };
    outline.docstring(root, "the module", module.stem, &place);
    outline.block(root, &place);

    // An encoding's name stands in a comment, and says what all strings mean.
    let head = module.source.split(|&byte| byte == b'\n').take(2).map(String::from_utf8_lossy);
    for line in head.filter(|line| line.starts_with('#') && line.contains("coding")) {
        if !module.source.is_ascii() && !line.to_lowercase().contains("utf-8") {
            let mut encoding =
                Unit::new("the encoding", Kind::Text, Fingerprint::of(&*line), 1..=2);
            encoding.binds.push(module.local("__future__"));
            outline.units.push(encoding);
        }
    }

    let mut units = outline.units;
    let mut file = Unit::new("", Kind::File, Fingerprint::default(), syntax::lines(root));
    file.mentions = module.imports.values().flat_map(Import::stems).map(symbols::loading).collect();
    file.binds.push(symbols::loading(module.stem));
    file.binds_if_new.push(symbols::existence(module.stem));
    units.push(file);
    if !module.has_tests() {
        mark_imports_for_effect(module, &mut units);
    }
    units.iter_mut().for_each(|unit| unit.is_test = module.is_test_code());
    units
}

/// An import whose name is never used is there for what loading the module does, or is left over.
fn mark_imports_for_effect(module: &Module<'_>, units: &mut [Unit]) {
    let may_be_for_effect = |import: &&Import| import.is_plain() && !import.is_from_pytest();
    for import in module.imports.values().filter(may_be_for_effect) {
        let name = module.local(&import.alias);
        if !units.iter().any(|unit| unit.mentions.contains(&name)) {
            let own =
                units.iter_mut().filter(|unit| unit.name == format!("import {}", import.spelled));
            own.for_each(|unit| unit.binds_if_new.push(Symbol::EVERYTHING));
        }
    }
}

/// What a `*` brings can also be looked up in the importing module, by a name that is computed.
fn passed_on(module: &Module<'_>, import: &Import, node: Node<'_>) -> Unit {
    let name = format!("what comes from {}", import.from);
    let mut unit = Unit::new(name, Kind::Text, Fingerprint::default(), syntax::lines(node));
    unit.mentions.push(symbols::contents(&import.from));
    unit.binds.push(symbols::contents(module.stem));
    unit
}

pub struct Outline<'a> {
    pub module: &'a Module<'a>,
    pub units: Vec<Unit>,
}

/// Where a statement stands.
#[derive(Clone, Default)]
pub struct Place {
    /// The names of the classes around it, each with a dot.
    pub prefix: String,
    /// The symbol of the innermost class.
    pub class: Option<Symbol>,
    pub common_attributes: HashSet<String>,
    /// Of the conditions under which it runs.
    pub fingerprint: Fingerprint,
    pub mentions: Vec<Symbol>,
    pub depth: usize,
}

impl Outline<'_> {
    pub fn block(&mut self, block: Node<'_>, place: &Place) {
        for statement in syntax::children(block) {
            let node = tokens::unwrapped(statement);
            match node.kind() {
                _ if place.depth > MOST_DEPTH => self.other(node, place),
                _ if tokens::is_text(statement) => {}
                "pass_statement" | "ellipsis" | "global_statement" => {}
                "function_definition" | "class_definition" | "decorated_definition" => {
                    self.definition(node, place)
                }
                "import_statement" | "import_from_statement" => self.imports(node, place),
                "future_import_statement" => {
                    let whole_file = self.module.local("__future__");
                    self.statement("from __future__", node, place).binds.push(whole_file);
                }
                "if_statement" | "try_statement" | "for_statement" => self.compound(node, place),
                "assignment"
                | "augmented_assignment"
                | "type_alias_statement"
                | "delete_statement" => {
                    self.assignment(node, place);
                }
                _ => self.other(node, place),
            }
        }
    }

    /// A unit for `node` without the nodes that are `left_out`.
    pub fn unit(
        &self,
        name: &str,
        kind: Kind,
        node: Node<'_>,
        left_out: &[Node<'_>],
        place: &Place,
    ) -> Unit {
        let own = tokens::fingerprint(node, self.module.source, left_out);
        let fingerprint = place.fingerprint.and(own.0.to_le_bytes());
        let mut unit =
            Unit::new(format!("{}{name}", place.prefix), kind, fingerprint, syntax::lines(node));
        unit.mentions =
            [mentions::of(self.module, node, left_out), place.mentions.clone()].concat();
        unit
    }

    /// Adds the docstring of `block`, if it has one, under the `name` that Python has for its owner.
    pub fn docstring(&mut self, block: Node<'_>, owner: &str, name: &str, place: &Place) {
        if let Some(text) = tokens::docstring(block) {
            let fingerprint = tokens::fingerprint(text, self.module.source, &[]);
            let label = format!("the docstring of {}{owner}", place.prefix);
            let mut unit = Unit::new(label, Kind::Text, fingerprint, syntax::lines(text));
            unit.binds = vec![symbols::docstring(name), symbols::docstring("")];
            self.units.push(unit);
        }
    }

    /// The ways to reach what is bound to `name` at `place`. From outside a class, the way to its
    /// members leads through the class.
    pub fn ways_to(&self, name: &str, place: &Place) -> Vec<Symbol> {
        if place.class.is_some() {
            return vec![self.module.local(&format!("{}{name}", place.prefix))];
        }
        let mut ways = self.module.ways_to(name);
        // pytest looks for these itself.
        if name.starts_with("pytest_") || name.starts_with("collect_ignore") {
            ways.push(Symbol::EVERYTHING);
        } else if matches!(name, "pytestmark" | "__test__") {
            ways.push(self.module.own_tests());
        }
        ways
    }

    fn statement(&mut self, name: &str, node: Node<'_>, place: &Place) -> &mut Unit {
        let mut unit = self.unit(name, Kind::Statement, node, &[], place);
        unit.binds.extend(place.class);
        syntax::walk(node, |inner, _| {
            if inner.kind() == "identifier" && place.class.is_some() {
                unit.mentions.push(self.module.local(&format!(
                    "{}{}",
                    place.prefix,
                    self.module.text(inner)
                )));
            } else if inner.kind() == "call" {
                // A method may change the object that it is called on.
                let callee = self.module.chain(inner);
                if !callee.attributes.is_empty() && self.module.variables.contains(&callee.root) {
                    unit.binds.extend(self.module.ways_to(&callee.root));
                }
            }
            true
        });
        self.units.push_mut(unit)
    }

    fn assignment(&mut self, node: Node<'_>, place: &Place) {
        let mut targets = Vec::new();
        // `a = b = 1` is an assignment to `a` of an assignment to `b`.
        let mut next = Some(node);
        while let Some(part) = next {
            targets.extend(tokens::targets(part.child_by_field_name("left").unwrap_or(part)));
            next = part.child_by_field_name("right").filter(|right| right.kind() == "assignment");
        }
        let (mut names, mut binds, mut mentions) = (Vec::new(), Vec::new(), Vec::new());
        for target in targets {
            let chain = self.module.chain(target);
            names.push(chain.words().collect::<Vec<_>>().join("."));
            if target.kind() == "identifier" {
                binds.extend(self.ways_to(&chain.root, place));
                // Another file that changes the object names it so.
                mentions.push(symbols::qualified(self.module.stem, &chain.root));
            } else if self.module.owns(&chain.root) {
                binds.extend(self.module.ways_to(&chain.root));
                binds.extend(chain.attributes.last().map(|name| symbols::member(name)));
            } else {
                binds.push(Symbol::EVERYTHING);
            }
        }
        let unit = self.statement(&names.join(", "), node, place);
        unit.binds.extend(binds);
        unit.mentions.extend(mentions);
    }

    /// A statement that binds no name is there for its effect, which can be anything. A method of
    /// one of the file's own containers is the exception.
    fn other(&mut self, node: Node<'_>, place: &Place) {
        let chain = self.module.chain(node);
        let is_contained =
            self.module.variables.contains(&chain.root) && !chain.attributes.is_empty();
        let name = match node.kind() {
            "call" => format!("{}(…)", chain.words().collect::<Vec<_>>().join(".")),
            kind => kind.replace("_statement", " …"),
        };
        let is_skipping = matches!(chain.last(), "importorskip" | "skip") && chain.root == "pytest";
        let reach = if is_skipping { self.module.own_tests() } else { Symbol::EVERYTHING };
        let unit = self.statement(&name, node, place);
        if !is_contained {
            unit.binds.push(reach);
        }
    }

    fn imports(&mut self, node: Node<'_>, place: &Place) {
        let module = self.module;
        for import in Import::all_in(node, module.path, module.source) {
            let name = format!("{}import {}", place.prefix, import.spelled);
            let fingerprint = place.fingerprint.and(&import.alias);
            let mut unit = Unit::new(name, Kind::Statement, fingerprint, syntax::lines(node));
            unit.mentions = [import.mentions(), place.mentions.clone()].concat();
            unit.binds = vec![
                module.local(&import.alias),
                symbols::qualified(module.stem, &import.alias),
                symbols::contents(module.stem),
            ];
            unit.binds.extend(place.class);
            if import.name == "*" {
                unit.binds.push(Symbol::EVERYTHING);
                self.units.push(passed_on(module, &import, node));
            } else if module.is_test_code() {
                unit.binds.push(symbols::fixture(&import.alias));
            } else if module.path.ends_with("__init__.py") && !import.is_plain() {
                unit.binds
                    .extend([symbols::global(&import.alias), symbols::exported(&import.alias)]);
            }
            self.units.push(unit);
        }
    }

    /// The conditions are a unit, and each statement in the blocks is one that depends on them.
    fn compound(&mut self, node: Node<'_>, place: &Place) {
        let module = self.module;
        let mut blocks = Vec::new();
        syntax::walk(node, |inner, _| {
            blocks.extend(Some(inner).filter(|inner| inner.kind() == "block"));
            inner.kind() != "block"
        });
        let condition = node.child_by_field_name("condition");
        let is_for_type_checkers =
            condition.is_some_and(|own| module.chain(own).last() == "TYPE_CHECKING");
        let spelled = condition.map(|own| module.text(own).replace(' ', "").replace('\'', "\""));
        let is_for_scripts = spelled.as_deref() == Some("__name__==\"__main__\"");

        let name = node.kind().replace("_statement", " …");
        let mut head = self.unit(&name, Kind::Statement, node, &blocks, place);
        let link = module.local(&format!("{name} {:x}", head.fingerprint.0));
        head.binds.push(link);
        for target in node.child_by_field_name("left").map(tokens::targets).unwrap_or_default() {
            head.binds.extend(self.ways_to(&module.text(target), place));
        }
        let conditions = head.fingerprint;
        self.units.push(head);

        for (number, &block) in blocks.iter().enumerate() {
            let fingerprint = conditions.and(number.to_le_bytes());
            let inner = Place {
                fingerprint,
                mentions: vec![link],
                depth: place.depth + 1,
                ..place.clone()
            };
            if number == 0 && is_for_scripts {
                // It is the body of a script, which is entered by whatever runs the file as one.
                let unit = self.unit("__main__", Kind::Body, block, &[], &inner);
                self.units.push(unit);
            } else if number > 0 || !is_for_type_checkers {
                self.block(block, &inner);
            }
        }
    }
}
