//! Import statements, one name at a time.

use tree_sitter::Node;

use super::{symbols, tokens};
use crate::symbol::Symbol;
use crate::syntax;

#[derive(Debug, Clone)]
pub struct Import {
    /// The name that it binds, or `*`.
    pub alias: String,
    /// The last part of what is imported: `b` for `import a.b`, and `c` for `from a.b import c`.
    pub name: String,
    /// The stem of the module that `name` is taken from. Empty for a plain `import`.
    pub from: String,
    /// All that is imported, as written.
    pub spelled: String,
}

impl Import {
    /// The imports of one statement in the file at `path`.
    pub fn all_in(statement: Node<'_>, path: &str, source: &[u8]) -> Vec<Self> {
        let origin = tokens::field(statement, "module_name", source);
        let from = match origin.rsplit('.').next() {
            // `from .. import x` takes it from a folder above.
            Some("") if !origin.is_empty() => path.rsplit('/').nth(origin.len()).unwrap_or("."),
            last => last.unwrap_or_default(),
        };
        let import = |imported: &str, alias: &str| Self {
            alias: alias.into(),
            name: imported.rsplit('.').next().unwrap_or(imported).into(),
            from: from.into(),
            spelled: if origin.is_empty() {
                imported.into()
            } else {
                format!("{origin}.{imported}")
            },
        };
        let mut imports = Vec::new();
        for node in statement.children_by_field_name("name", &mut statement.walk()) {
            imports.push(match node.kind() {
                "aliased_import" => import(
                    &tokens::field(node, "name", source),
                    &tokens::field(node, "alias", source),
                ),
                _ => {
                    let dotted = syntax::text(node, source);
                    import(&dotted, dotted.split('.').next().unwrap_or_default())
                }
            });
        }
        if syntax::children(statement).iter().any(|node| node.kind() == "wildcard_import") {
            imports.push(import("*", "*"));
        }
        imports
    }

    /// Whether it is `import a` and not `from a import b`, so that it binds a module.
    pub fn is_plain(&self) -> bool {
        self.from.is_empty()
    }

    pub fn is_from_pytest(&self) -> bool {
        self.spelled.split('.').next() == Some("pytest")
    }

    /// The stems of the modules that it may load.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.spelled.split('.').chain([self.from.as_str()]).filter(|part| !part.is_empty())
    }

    pub fn mentions(&self) -> Vec<Symbol> {
        let mut mentions: Vec<_> = self.stems().map(symbols::existence).collect();
        if !self.is_plain() {
            let name = if self.name == "*" { "__all__" } else { &self.name };
            mentions.push(symbols::qualified(&self.from, name));
            mentions.push(symbols::exported(&self.name));
        }
        mentions
    }
}
