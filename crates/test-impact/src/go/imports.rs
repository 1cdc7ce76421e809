//! A file's imports, as one unit each.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use tree_sitter::Node;

use super::symbols;
use super::tokens::{Source, text};
use crate::symbol::Fingerprint;
use crate::syntax;
use crate::unit::{Kind, Unit};

pub struct Import<'a> {
    pub path: &'a str,
    /// What the file calls it. It is empty if only the package itself can say.
    pub name: &'a str,
    lines: RangeInclusive<u32>,
}

pub fn read<'a>(root: Node<'_>, bytes: &'a [u8]) -> Vec<Import<'a>> {
    let (mut specs, mut qualifiers) = (Vec::new(), HashSet::default());
    syntax::walk(root, |node, _| {
        match node.kind() {
            "import_spec" => specs.push(node),
            "selector_expression" | "qualified_type" => {
                qualifiers.extend(
                    node.child(0).filter(|own| own.child_count() == 0).map(|own| text(own, bytes)),
                );
            }
            _ => {}
        }
        true
    });
    let import = |spec: Node<'_>| {
        let field = |name| spec.child_by_field_name(name).map(|own| text(own, bytes));
        let path = field("path").unwrap_or_default().trim_matches(['"', '`']);
        // Go refuses an import that is not used, so a package's name is among the qualifiers.
        let usual = path.rsplit('/').next().filter(|last| qualifiers.contains(last));
        Import {
            path,
            name: field("name").or(usual).unwrap_or_default(),
            lines: syntax::lines(spec),
        }
    };
    specs.into_iter().map(import).collect()
}

impl Import<'_> {
    pub fn last_line(&self) -> u32 {
        *self.lines.end()
    }

    pub fn unit(&self, source: &Source<'_>) -> Unit {
        let name = format!("import {}", self.path);
        let mut unit =
            Unit::new(name, Kind::Header, Fingerprint::of(self.name), self.lines.clone());
        unit.binds.push(match self.name {
            "_" => source.start(),
            "." => symbols::imported(source.path, ""),
            name => symbols::imported(source.path, name),
        });
        unit.binds_if_new.push(symbols::import(self.path));
        unit
    }
}
