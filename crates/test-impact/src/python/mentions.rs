//! The names that a piece of Python code uses.

use tree_sitter::Node;

use super::imports::Import;
use super::module::Module;
use super::scope::Scope;
use super::symbols;
use crate::symbol::Symbol;
use crate::syntax;

/// These reach a module's names without spelling them.
const REFLECTION: [&str; 6] = ["eval", "exec", "globals", "locals", "modules", "vars"];
/// A longer string is prose or data.
const LONGEST_NAME: usize = 200;

/// What `root` mentions, apart from the nodes that are `left_out`.
pub fn of(module: &Module<'_>, root: Node<'_>, left_out: &[Node<'_>]) -> Vec<Symbol> {
    let mut reader = Reader { module, found: Vec::new(), scopes: Vec::new() };
    syntax::walk(root, |node, ancestors| {
        !left_out.contains(&node) && reader.visit(node, ancestors)
    });
    reader.found
}

struct Reader<'a, 't> {
    module: &'a Module<'a>,
    found: Vec<Symbol>,
    /// The functions whose bodies are being read, the outermost first, each with where it ends.
    scopes: Vec<(usize, Scope<'t>)>,
}

impl<'t> Reader<'_, 't> {
    fn visit(&mut self, node: Node<'t>, ancestors: &[Node<'t>]) -> bool {
        while self.scopes.pop_if(|(end, _)| *end <= node.start_byte()).is_some() {}
        let parent = ancestors.last().copied();
        let is = |field| parent.and_then(|parent| parent.child_by_field_name(field)) == Some(node);
        match (node.kind(), parent.map_or("", |parent| parent.kind())) {
            ("block", "function_definition") => {
                self.scopes
                    .extend(parent.map(|function| {
                        (node.end_byte(), Scope::of(function, self.module.source))
                    }));
            }
            ("identifier", "parameters" | "typed_parameter") => {}
            ("identifier", "default_parameter" | "typed_default_parameter") if is("name") => {}
            ("identifier", "attribute") if is("attribute") => {}
            ("identifier", "keyword_argument" | "function_definition" | "class_definition")
                if is("name") => {}
            // Storing to a name or an attribute does not depend on what was there.
            ("identifier" | "attribute", "assignment") if is("left") => {}
            ("identifier", outer) => self.name(&self.module.text(node), outer == "attribute"),
            ("attribute", outer) => self.attribute(node, outer == "attribute"),
            ("string_content", _) => self.string(&self.module.text(node), ancestors),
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

    /// Whether `name` is a function's own variable here.
    fn is_variable(&self, name: &str) -> bool {
        for (_, scope) in self.scopes.iter().rev() {
            if scope.has_parameter(name) || scope.locals.contains(name) {
                return true;
            } else if scope.outer.contains(name) {
                break;
            }
        }
        false
    }

    fn name(&mut self, name: &str, has_attribute: bool) {
        let module = self.module;
        if self.is_variable(name) {
            return;
        }
        self.found.push(module.local(name));
        match module.imports.get(name) {
            // A module that is handed on can be searched for anything.
            // After `import a.b`, that is `a`.
            Some(import) if !has_attribute => {
                self.found.extend([symbols::contents(&import.name), symbols::contents(name)]);
            }
            None if module.imports.contains_key("*") => self.found.push(symbols::global(name)),
            _ => {}
        }
        if name == "__import__" {
            // Unlike `import_module`, the plugin cannot see what it is asked for.
            self.found.push(symbols::contents(""));
        } else if REFLECTION.contains(&name) {
            self.found.push(symbols::contents(module.stem));
        } else if name == "__doc__" {
            self.found.push(symbols::docstring(module.stem));
        }
    }

    fn attribute(&mut self, node: Node<'_>, has_attribute: bool) {
        let module = self.module;
        let mut chain = module.chain(node);
        let Some(name) = chain.attributes.pop() else { return };
        let is_variable = self.is_variable(&chain.root);
        let import = if is_variable { None } else { module.imports.get(&chain.root) };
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
            let is_direct = import.is_some() && chain.attributes.is_empty();
            let anywhere =
                if is_direct { symbols::exported(&name) } else { symbols::global(&name) };
            self.found.extend([anywhere, symbols::qualified(owner, &name)]);
        }
        if name == "__dict__" {
            self.found.push(symbols::contents(owner));
        } else if import.is_some() && REFLECTION.contains(&name.as_str()) {
            self.found.push(symbols::contents(module.stem));
        } else if import.is_some() && !has_attribute {
            self.found.push(symbols::contents(&name));
        }
        // The plugin sees whose docstring an argument has.
        let is_of_argument = chain.attributes.is_empty()
            && self.scopes.last().is_some_and(|(_, scope)| scope.has_parameter(owner));
        if name == "__doc__" && !is_of_argument {
            let is_named =
                import.is_some() || (!is_variable && module.definitions.contains(&chain.root));
            self.found.push(symbols::docstring(if is_named { owner } else { "" }));
        }
    }

    /// A string may name an attribute, as for `getattr` or `mock.patch`, or a file.
    fn string(&mut self, text: &str, ancestors: &[Node<'_>]) {
        if text.len() > LONGEST_NAME || text.contains(char::is_whitespace) {
            return;
        }
        if text.contains('.') {
            self.found.push(Symbol::file_name(text));
        }
        let words: Vec<_> = text.split(['.', ':']).collect();
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let is_name = |word: &&str| !word.is_empty() && word.chars().all(is_letter);
        let is_for_lookup = matches!(ancestors, [.., call, _, _] if call.kind() == "call" && {
            let callee = self.module.chain(*call);
            callee.last().contains("attr") || callee.last() == "methodcaller"
        });
        if words.iter().all(is_name) && (words.len() > 1 || is_for_lookup) {
            self.found.extend(words.iter().flat_map(|word| symbols::attribute(word)));
            for pair in words.windows(2) {
                self.found.push(symbols::qualified(pair[0], pair[1]));
                self.found.extend([symbols::contents(pair[1]), symbols::loading(pair[1])]);
            }
        }
    }
}
