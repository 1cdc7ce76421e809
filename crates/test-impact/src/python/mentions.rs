//! The names that a piece of Python code uses.

use tree_sitter::Node;

use super::imports::Import;
use super::module::Module;
use super::symbols;
use crate::symbol::Symbol;
use crate::syntax;

/// These reach a module's names without spelling them.
const REFLECTION: [&str; 6] = ["eval", "exec", "globals", "locals", "modules", "vars"];
/// A longer string is prose or data.
const LONGEST_NAME: usize = 200;

/// What `root` mentions, apart from the nodes that are `left_out`.
pub fn of(module: &Module<'_>, root: Node<'_>, left_out: &[Node<'_>]) -> Vec<Symbol> {
    let mut reader = Reader { module, found: Vec::new() };
    syntax::walk(root, |node, ancestors| {
        !left_out.contains(&node) && reader.visit(node, ancestors)
    });
    reader.found
}

struct Reader<'a> {
    module: &'a Module<'a>,
    found: Vec<Symbol>,
}

impl Reader<'_> {
    fn visit(&mut self, node: Node<'_>, ancestors: &[Node<'_>]) -> bool {
        let parent = ancestors.last().copied();
        let is = |field| parent.and_then(|parent| parent.child_by_field_name(field)) == Some(node);
        match (node.kind(), parent.map_or("", |parent| parent.kind())) {
            ("identifier", "attribute") if is("attribute") => {}
            ("identifier", "keyword_argument" | "function_definition" | "class_definition")
                if is("name") => {}
            ("identifier", outer) => self.name(&self.module.text(node), outer == "attribute"),
            // Storing to an attribute does not depend on what was there.
            ("attribute", "assignment") if is("left") => {}
            ("attribute", outer) => self.attribute(node, outer == "attribute", ancestors),
            ("string_content", _) => self.string(&self.module.text(node)),
            ("import_statement" | "import_from_statement", _) => {
                for import in Import::all_in(node, self.module.path, self.module.source) {
                    self.found.extend(import.mentions());
                    self.found.extend(import.stems().map(symbols::loading));
                }
                return false;
            }
            _ => {}
        }
        true
    }

    fn name(&mut self, name: &str, has_attribute: bool) {
        let module = self.module;
        self.found.push(module.local(name));
        match module.imports.get(name) {
            // A module that is handed on can be searched for anything.
            Some(import) if !has_attribute => self.found.push(symbols::contents(&import.name)),
            None if module.imports.contains_key("*") => self.found.push(symbols::global(name)),
            _ => {}
        }
        if REFLECTION.contains(&name) {
            self.found.push(symbols::contents(module.stem));
        } else if name == "__doc__" {
            self.found.push(symbols::docstring(module.stem));
        }
    }

    fn attribute(&mut self, node: Node<'_>, has_attribute: bool, ancestors: &[Node<'_>]) {
        let module = self.module;
        let mut chain = module.chain(node);
        let Some(name) = chain.attributes.pop() else { return };
        let import = module.imports.get(&chain.root);
        let owner = match import {
            Some(import)
                if chain.attributes.is_empty()
                    && import.alias != import.spelled.split('.').next().unwrap_or_default() =>
            {
                &import.name
            }
            _ => chain.last(),
        };
        self.found.push(symbols::member(&name));
        if !matches!(owner, "self" | "cls") {
            self.found.extend([symbols::global(&name), symbols::qualified(owner, &name)]);
        }
        if name == "__dict__" {
            self.found.push(symbols::contents(owner));
        } else if import.is_some() && REFLECTION.contains(&name.as_str()) {
            self.found.push(symbols::contents(module.stem));
        } else if import.is_some() && !has_attribute {
            self.found.push(symbols::contents(&name));
        }
        if name == "__doc__" && !self.is_of_argument(node, ancestors) {
            let is_named = import.is_some() || module.definitions.contains(&chain.root);
            self.found.push(symbols::docstring(if is_named { owner } else { "" }));
        }
    }

    /// Whether this is an attribute of an argument. The plugin sees whose docstring that is.
    fn is_of_argument(&self, node: Node<'_>, ancestors: &[Node<'_>]) -> bool {
        let object = node.child_by_field_name("object").map(|object| self.module.text(object));
        let function = ancestors.iter().rfind(|up| up.kind() == "function_definition");
        let parameters =
            function.map(|function| super::keepers::parameters(self.module, *function));
        parameters.into_iter().flatten().any(|(name, _)| object.as_deref() == Some(&name))
    }

    /// A string may name an attribute, as for `getattr` or `mock.patch`, or a file.
    fn string(&mut self, text: &str) {
        if text.len() > LONGEST_NAME || text.contains(char::is_whitespace) {
            return;
        }
        if text.contains('.') {
            self.found.push(Symbol::file_name(text));
        }
        let words: Vec<_> = text.split(['.', ':']).collect();
        let is_name =
            |word: &&str| word.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if words.iter().all(is_name) {
            self.found.extend(words.iter().flat_map(|word| symbols::attribute(word)));
            for pair in words.windows(2) {
                self.found.push(symbols::qualified(pair[0], pair[1]));
                self.found.extend([symbols::contents(pair[1]), symbols::loading(pair[1])]);
            }
        }
    }
}
