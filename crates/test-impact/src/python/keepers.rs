//! Functions that leave results behind, so that a later test uses work which it never does.
//!
//! Such a *keeper* has a caching decorator, or stores something outside its own variables. The
//! plugin notes all that runs while a keeper does. A change to any of that then affects the tests
//! that enter the keeper, name it if it is cached, or name what it stores to.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::module::Module;
use super::scope::{self, Scope};
use super::symbols;
use super::tokens::{self, Chain};
use crate::symbol::Symbol;
use crate::syntax;
use crate::unit::{Keeps, Unit};

/// The methods by which containers are filled.
const STORING: [&str; 11] = [
    "__setitem__",
    "add",
    "append",
    "appendleft",
    "extend",
    "insert",
    "put",
    "register",
    "set",
    "setdefault",
    "update",
];
const CONSTRUCTORS: [&str; 2] = ["__init__", "__post_init__"];

/// Whether a decorator, a function or a variable of this name is likely to keep results.
pub fn is_cache(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = ["cache", "defaultdict", "lazy", "memo", "once", "reify", "singleton"];
    words.iter().any(|word| name.contains(word))
}

/// Notes in `unit` the keepers among `definition` and the functions nested in it.
/// `names` are the ways to call the outermost. The `common` attributes of its class are made once for
/// all objects.
pub fn note(
    module: &Module<'_>,
    definition: Node<'_>,
    common: &HashSet<String>,
    names: &[Symbol],
    unit: &mut Unit,
) {
    syntax::walk(definition, |node, ancestors| {
        if node.kind() != "function_definition" {
            return true;
        }
        let decorated = ancestors.last().filter(|up| up.kind() == "decorated_definition");
        let is_nested = ancestors.iter().any(|up| up.kind() == "function_definition");
        let mut function = Function::read(module, node);
        let mut keeps = Vec::new();
        for target in std::mem::take(&mut function.stores) {
            if let Some((when, state)) = function.judge(target, common, is_nested) {
                keeps.push(when);
                unit.writes.extend(state);
            }
        }
        let decorators = decorated.map(|up| syntax::children(*up)).unwrap_or_default();
        let decorators: Vec<_> = decorators.into_iter().map(|own| module.chain(own)).collect();
        let cache = decorators.iter().find(|decorator| decorator.words().any(is_cache));
        // What `__missing__` has stored is found again without any call.
        let is_cached = cache.is_some() || function.name == "__missing__";
        if is_cached || module.wrapped_in_caches.contains(&function.name) {
            let is_per_object = cache.is_some_and(|cache| cache.last() == "cached_property");
            keeps.push(if is_per_object {
                function.if_own_object_is_shared()
            } else {
                Keeps::Always
            });
            unit.writes.extend(names);
        }
        // Python counts a function from its first decorator.
        let line = *syntax::lines(*decorated.unwrap_or(&node)).start();
        keeps.dedup();
        unit.keeps.extend(keeps.into_iter().map(|keeps| (line, keeps)));
        true
    });
}

/// One function, without those nested in it.
struct Function<'a, 't> {
    module: &'a Module<'a>,
    name: String,
    scope: Scope<'t>,
    /// Locals that are another name for something, as after `cache = self.cache`.
    aliases: HashMap<String, Chain>,
    /// All that it stores to or into.
    stores: Vec<Chain>,
}

impl<'a, 't> Function<'a, 't> {
    fn read(module: &'a Module<'a>, node: Node<'t>) -> Self {
        let mut function = Self {
            module,
            name: tokens::field(node, "name", module.source),
            scope: Scope::of(node, module.source),
            aliases: HashMap::default(),
            stores: Vec::new(),
        };
        scope::walk_own(node, |inner| function.visit(inner));
        function
    }

    fn visit(&mut self, node: Node<'_>) {
        let module = self.module;
        match node.kind() {
            "assignment" | "augmented_assignment" => self.assign(node),
            "call" => {
                let mut callee = module.chain(node);
                let arguments = node.child_by_field_name("arguments").map(syntax::children);
                let arguments = arguments.unwrap_or_default();
                for &argument in &arguments {
                    // What is called may fill it.
                    let value = argument.child_by_field_name("value").unwrap_or(argument);
                    if argument.kind() != "subscript"
                        && module.empty_containers.contains(&*module.text(value))
                    {
                        self.stores.push(module.chain(value));
                    }
                }
                // Whatever its name, a method of a cache can be given a key and a value.
                let may_fill_cache = arguments.len() > 1 && callee.words().any(is_cache);
                if matches!(callee.last(), "setattr" | "__setattr__") {
                    self.stores.extend(arguments.first().map(|&object| module.chain(object)));
                } else if callee.attributes.pop().is_some_and(|method| STORING.contains(&&*method))
                    || may_fill_cache
                {
                    self.stores.push(callee);
                }
            }
            _ => {}
        }
    }

    fn assign(&mut self, node: Node<'_>) {
        let value = node.child_by_field_name("right").filter(|_| node.kind() == "assignment");
        for target in node.child_by_field_name("left").map(tokens::targets).unwrap_or_default() {
            let chain = self.module.chain(target);
            if target.kind() != "identifier" || self.scope.outer.contains(&chain.root) {
                self.stores.push(chain);
            } else if let Some(value) = value
                && matches!(value.kind(), "identifier" | "attribute" | "subscript")
            {
                self.aliases.insert(chain.root, self.module.chain(value));
            }
        }
    }

    fn if_own_object_is_shared(&self) -> Keeps {
        self.scope
            .parameters
            .first()
            .map_or(Keeps::Always, |(name, _)| Keeps::IfShared(name.clone()))
    }

    /// When a store outlives the call, and the names under which it is found again.
    fn judge(
        &self,
        mut target: Chain,
        common: &HashSet<String>,
        is_nested: bool,
    ) -> Option<(Keeps, Vec<Symbol>)> {
        if let Some(alias) = self.aliases.get(&target.root) {
            let attributes = [&alias.attributes[..], &target.attributes].concat();
            target = Chain { root: alias.root.clone(), attributes };
        }
        let root = target.root.as_str();
        let attribute = target.attributes.iter().rfind(|name| !tokens::is_special(name));
        let named = attribute.map(|name| symbols::attribute(name).to_vec());
        let parameter = self.scope.parameters.iter().find(|(name, _)| name == root);

        let when = if matches!(root, "cls" | "type")
            || target.words().any(|word| word == "__class__")
        {
            Keeps::Always
        } else if matches!(root, "self" | "super") && !is_nested {
            let is_common = target.attributes.first().is_some_and(|name| common.contains(name));
            if is_common {
                Keeps::Always
            } else if CONSTRUCTORS.contains(&self.name.as_str()) {
                return None;
            } else {
                self.if_own_object_is_shared()
            }
        } else if let Some((_, default)) = parameter {
            let is_mutable =
                |node: Node<'_>| matches!(node.kind(), "dictionary" | "list" | "set" | "call");
            if default.is_some_and(is_mutable) || is_cache(root) {
                Keeps::Always
            } else {
                Keeps::IfShared(root.into())
            }
        } else if self.scope.locals.contains(root) || root.is_empty() {
            return is_cache(root).then(|| (Keeps::Always, Vec::new()));
        } else if self.module.owns(root) || self.module.imports.contains_key(root) || !is_nested {
            // `numpy.append(a, b)` stores nothing, and `sys.stdout = …` no result.
            let is_module = self.module.imports.get(root).is_some_and(|import| import.is_plain());
            if is_module && (target.attributes.is_empty() || matches!(root, "os" | "sys")) {
                return None;
            }
            return Some((Keeps::Always, named.unwrap_or_else(|| self.module.ways_to(root))));
        } else {
            // A variable of the function around it, which only that function's code can find again.
            return Some((Keeps::Always, Vec::new()));
        };
        Some((when, named.unwrap_or_default()))
    }
}
