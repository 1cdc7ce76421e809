//! What holds throughout one Python file.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::imports::Import;
use super::tokens::{self, Chain};
use super::{keepers, symbols};
use crate::symbol::Symbol;
use crate::syntax;

pub struct Module<'a> {
    pub path: &'a str,
    pub source: &'a [u8],
    /// The last part of its name, which for `__init__.py` is its folder's.
    pub stem: &'a str,
    /// By the names that they bind, from anywhere in the file.
    pub imports: HashMap<String, Import>,
    /// The names that are assigned to outside any function or class.
    pub variables: HashSet<String>,
    /// Those of them, and attributes such as `self.seen`, that start empty and so are there to be filled.
    pub empty_containers: HashSet<String>,
    /// The names of its classes and functions, other than nested ones.
    pub definitions: HashSet<String>,
    /// Functions that are handed to a cache, as in `fast = cache(slow)`.
    pub wrapped_in_caches: HashSet<String>,
}

impl<'a> Module<'a> {
    pub fn new(path: &'a str, source: &'a [u8], root: Node<'_>) -> Self {
        let name = path.trim_end_matches(".py").trim_end_matches("/__init__");
        let mut module = Self {
            path,
            source,
            stem: name.rsplit('/').next().unwrap_or(name),
            imports: HashMap::default(),
            variables: HashSet::default(),
            empty_containers: HashSet::default(),
            definitions: HashSet::default(),
            wrapped_in_caches: HashSet::default(),
        };
        syntax::walk(root, |node, ancestors| module.note(node, ancestors));
        module
    }

    fn note(&mut self, node: Node<'_>, ancestors: &[Node<'_>]) -> bool {
        let is_outermost = || {
            !ancestors
                .iter()
                .any(|outer| matches!(outer.kind(), "function_definition" | "class_definition"))
        };
        match node.kind() {
            "import_statement" | "import_from_statement" => {
                let imports = Import::all_in(node, self.path, self.source);
                self.imports
                    .extend(imports.into_iter().map(|import| (import.alias.clone(), import)));
                return false;
            }
            "function_definition" | "class_definition" if is_outermost() => {
                self.definitions.insert(tokens::field(node, "name", self.source));
            }
            "assignment" => {
                let value = tokens::field(node, "right", self.source);
                let is_empty = ["{}", "[]", "dict()", "list()", "set()"].contains(&value.as_str());
                let targets = node.child_by_field_name("left").map(tokens::targets);
                for target in targets.unwrap_or_default() {
                    let is_variable = target.kind() == "identifier" && is_outermost();
                    if is_variable {
                        self.variables.insert(self.text(target).into());
                    }
                    if is_empty && (is_variable || target.kind() == "attribute") {
                        self.empty_containers.insert(self.text(target).into());
                    }
                }
            }
            "call" if keepers::is_cache(self.chain(node).last()) => {
                let arguments = node.child_by_field_name("arguments").map(syntax::children);
                let names = arguments.into_iter().flatten().map(|one| Chain::of(one, self.source));
                self.wrapped_in_caches.extend(names.map(|chain| chain.last().to_owned()));
            }
            _ => {}
        }
        true
    }

    pub fn text(&self, node: Node<'_>) -> Cow<'a, str> {
        syntax::text(node, self.source)
    }

    pub fn chain(&self, node: Node<'_>) -> Chain {
        Chain::of(node, self.source)
    }

    pub fn local(&self, name: &str) -> Symbol {
        symbols::local(self.path, name)
    }

    /// Whether the file itself makes the object of this name.
    pub fn owns(&self, name: &str) -> bool {
        self.variables.contains(name) || self.definitions.contains(name)
    }

    /// All the ways to reach the object that has `name` in this file, wherever it was made.
    pub fn ways_to(&self, name: &str) -> Vec<Symbol> {
        let mut ways = vec![
            self.local(name),
            symbols::global(name),
            symbols::qualified(self.stem, name),
            symbols::contents(self.stem),
        ];
        if !self.is_test_code() {
            ways.extend([symbols::exported(name), symbols::contents("")]);
        }
        if let Some(import) = self.imports.get(name) {
            ways.push(symbols::qualified(&import.from, &import.name));
        }
        ways
    }

    /// The tests to which pytest applies what stands in this file unasked.
    pub fn own_tests(&self) -> Symbol {
        match self.path.strip_suffix("conftest.py") {
            Some(folder) if self.stem == "conftest" => {
                symbols::tests_in(folder.trim_end_matches('/'))
            }
            _ if self.has_tests() => symbols::tests_in(self.path),
            _ => Symbol::EVERYTHING,
        }
    }

    pub fn has_tests(&self) -> bool {
        self.stem.starts_with("test_") || self.stem.ends_with("_test")
    }

    pub fn is_test_code(&self) -> bool {
        let is_in_tests = self.path.split('/').any(|part| part == "tests" || part == "test");
        is_in_tests || self.own_tests() != Symbol::EVERYTHING
    }
}
