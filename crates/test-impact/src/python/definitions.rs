//! Python's functions and classes, as units.

use foldhash::HashSet;
use tree_sitter::Node;

use super::statements::{Outline, Place};
use super::{keepers, mentions, scope, symbols, tokens};
use crate::symbol::Symbol;
use crate::syntax;
use crate::unit::{Kind, Unit};

/// Functions that pytest and unittest call around the tests near them, by their names in lower case
/// and without underscores.
const AROUND_TESTS: [&str; 4] = ["setup", "teardown", "asyncsetup", "asyncteardown"];

/// A `def` or a `class`, with its decorators.
struct Definition<'t> {
    whole: Node<'t>,
    inner: Node<'t>,
    block: Node<'t>,
    decorators: Vec<Node<'t>>,
    name: String,
}

impl Outline<'_> {
    pub fn definition(&mut self, whole: Node<'_>, place: &Place) {
        let inner = whole.child_by_field_name("definition").unwrap_or(whole);
        // Only a file with a syntax error has a definition without a body.
        let Some(block) = inner.child_by_field_name("body") else { return };
        let mut decorators = syntax::children(whole);
        decorators.retain(|node| node.kind() == "decorator");
        let name = tokens::field(inner, "name", self.module.source);
        self.docstring(block, &name, &name, place);
        let definition = Definition { whole, inner, block, decorators, name };
        match inner.kind() {
            "class_definition" => self.class(&definition, place),
            _ => self.function(&definition, place),
        }
    }

    fn function(&mut self, definition: &Definition<'_>, place: &Place) {
        let Definition { whole, inner, block, name, .. } = definition;
        let module = self.module;
        let mut header = self.header(definition, place);
        let mut names = self.ways_to(name, place);
        let is_test = module.is_test_code() && name.starts_with("test");
        if tokens::is_special(name) {
            // Python calls it without naming it.
            names = vec![place.class.unwrap_or(Symbol::EVERYTHING)];
        } else if !is_test {
            // A new method can be found by a name that is computed, or by another class's library.
            header.binds_if_new.extend(place.class);
            names.extend(place.class.map(|_| symbols::member(name)));
        }
        header.binds.extend(&names);
        header.binds.extend(self.tests_served(definition, place));

        let docstring = tokens::docstring(*block);
        let fingerprint = tokens::fingerprint(*block, module.source, docstring.as_slice());
        let mut body = Unit::new(&header.name, Kind::Body, fingerprint, syntax::lines(*whole));
        body.mentions = mentions::of(module, *inner, docstring.as_slice());
        let link = module.local(&format!("def {}", header.name));
        body.mentions.extend([link].into_iter().chain(place.class));
        header.binds.push(link);
        if definition.decorators.is_empty() {
            // Without a decorator to read them, the types in a signature matter only to a call.
            let defaults =
                scope::parameters(*inner, module.source).into_iter().filter_map(|own| own.1);
            header.mentions = defaults.flat_map(|value| mentions::of(module, value, &[])).collect();
            header.mentions.extend(&place.mentions);
        }
        if !is_test {
            keepers::note(module, *whole, &place.common_attributes, &names, &mut body);
            self.units.extend(self.marks(definition, place));
        }
        self.units.extend([header, body]);
    }

    /// The decorators of a method. One such as `abstractmethod` or `validates("name")` changes the
    /// class for tests that never call the method.
    fn marks(&self, method: &Definition<'_>, place: &Place) -> Option<Unit> {
        let (class, first) = (place.class?, *method.decorators.first()?);
        let fingerprint = tokens::fingerprint(method.whole, self.module.source, &[method.inner]);
        let name = format!("a decorator of `{}{}`", place.prefix, method.name);
        let mut unit = Unit::new(name, Kind::Text, fingerprint, syntax::lines(first));
        let given = method.decorators.iter().flat_map(|&decorator| arguments(decorator));
        unit.mentions = given.flat_map(|value| mentions::of(self.module, value, &[])).collect();
        unit.binds.push(class);
        Some(unit)
    }

    fn class(&mut self, definition: &Definition<'_>, place: &Place) {
        let mut header = self.header(definition, place);
        let class = self.module.local(&format!("class {}", header.name));
        let names = self.ways_to(&definition.name, place);
        header.binds.extend(names.iter().chain([&class]).chain(&place.class));
        header.binds.push(symbols::member("__subclasses__"));
        // Its members affect it, and so does a statement that changes it afterwards.
        let own_names = [
            self.module.local(&definition.name),
            symbols::qualified(self.module.stem, &definition.name),
        ];
        header.mentions.extend(own_names.into_iter().chain([class]));
        let inner = Place {
            prefix: format!("{}.", header.name),
            class: Some(class),
            common_attributes: self.common_attributes(definition),
            depth: place.depth + 1,
            ..place.clone()
        };
        self.units.push(header);
        self.block(definition.block, &inner);
    }

    fn header(&self, definition: &Definition<'_>, place: &Place) -> Unit {
        let Definition { whole, block, name, .. } = definition;
        let module = self.module;
        let mut header = self.unit(name, Kind::Header, *whole, &[*block], place);
        let colon =
            block.prev_sibling().map_or(*header.lines.end(), |before| *syntax::lines(before).end());
        header.lines = *header.lines.start()..=colon;
        for &decorator in &definition.decorators {
            let chain = module.chain(decorator);
            let import = module.imports.get(&chain.root);
            if import.is_some_and(|import| import.is_from_pytest()) {
                continue;
            }
            // `@app.route(…)` changes `app`, and `@receiver(signal)` may change `signal`.
            let mut changed = Vec::new();
            if !chain.attributes.is_empty() && !import.is_some_and(|import| import.is_plain()) {
                changed.push(chain.root);
            }
            for argument in arguments(decorator) {
                let name = module.text(argument);
                let is_imported =
                    module.imports.get(&*name).is_some_and(|import| !import.is_plain());
                if module.variables.contains(&*name) || is_imported {
                    changed.push(name.into());
                }
            }
            header.binds.extend(changed.iter().flat_map(|name| self.ways_to(name, place)));
            header.binds.extend(changed.iter().flat_map(|name| module.ways_to(name)));
        }
        header
    }

    /// The tests that use a fixture or a set-up function without naming it in their code.
    fn tests_served(&self, definition: &Definition<'_>, place: &Place) -> Vec<Symbol> {
        let module = self.module;
        let nearby = place.class.unwrap_or(module.own_tests());
        let mut served = Vec::new();
        let plain = definition.name.replace('_', "").to_lowercase();
        if module.is_test_code() && AROUND_TESTS.iter().any(|start| plain.starts_with(start)) {
            served.push(nearby);
        }
        let is_fixture =
            |decorator: &&Node<'_>| module.chain(**decorator).last().ends_with("fixture");
        for &decorator in definition.decorators.iter().filter(is_fixture) {
            served.push(symbols::fixture(&definition.name));
            for argument in arguments(decorator) {
                let value = tokens::field(argument, "value", module.source);
                match tokens::field(argument, "name", module.source).as_str() {
                    "name" => served.push(symbols::fixture(value.trim_matches(['"', '\'']))),
                    "autouse" => served.push(nearby),
                    _ => {}
                }
            }
        }
        served
    }

    /// The containers that a class makes once for all its objects.
    fn common_attributes(&self, class: &Definition<'_>) -> HashSet<String> {
        let is_container = |value: Node<'_>| match value.kind() {
            "call" => !self.module.chain(value).last().to_lowercase().contains("field"),
            kind => matches!(kind, "dictionary" | "list" | "set"),
        };
        let members = syntax::children(class.block).into_iter().map(tokens::unwrapped);
        let common =
            members.filter(|own| own.child_by_field_name("right").is_some_and(is_container));
        common.map(|member| tokens::field(member, "left", self.module.source)).collect()
    }
}

fn arguments(decorator: Node<'_>) -> Vec<Node<'_>> {
    let list = decorator.named_child(0).and_then(|call| call.child_by_field_name("arguments"));
    list.map(syntax::children).unwrap_or_default()
}
