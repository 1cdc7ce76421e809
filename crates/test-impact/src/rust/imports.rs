//! `use` declarations, as one unit for each thing that they import.

use foldhash::HashSet;
use tree_sitter::Node;

use super::item::Item;
use super::symbols;
use super::tokens::{Source, child_of_kind};
use crate::symbol::Symbol;
use crate::syntax;
use crate::unit::{Kind, Unit};

/// One leaf of a declaration's tree.
struct Import {
    path: String,
    /// `*` for a glob.
    original: String,
    alias: Option<String>,
}

/// Adds the units of `uses` to the other `units` of a file, and links those to them.
/// If the file `has_child_files`, these can see even its private imports.
pub fn add(source: Source<'_>, uses: &[Item<'_>], has_child_files: bool, units: &mut Vec<Unit>) {
    let named: HashSet<Symbol> = units.iter().flat_map(|unit| &unit.mentions).copied().collect();
    let (mut own_units, mut links) = (Vec::new(), foldhash::HashMap::default());
    for item in uses {
        let visibility =
            child_of_kind(item.node, "visibility_modifier").map(|own| source.text(own));
        let is_shared = visibility.is_some() || has_child_files && item.scope.prefix.is_empty();
        let contents = symbols::contents(source.path, &item.scope.prefix);
        for Import { path, original, alias } in leaves(source, item.node) {
            let name = alias.as_ref().unwrap_or(&original);
            let label = format!("{}use {path} as {name}", item.scope.prefix);
            let label = label.strip_suffix(&format!(" as {original}")).unwrap_or(&label);
            let fingerprint = item.surroundings(source).and(visibility.unwrap_or_default());
            let mut unit = Unit::new(label, Kind::Header, fingerprint, syntax::lines(item.node));
            let local = symbols::imported(source.path, name);
            links.insert(symbols::name(name), local);
            unit.binds = vec![local, symbols::methods_of(&original)];
            // A glob brings any name, and a trait brings methods that do not name it.
            let is_camel_case =
                original.starts_with(char::is_uppercase) && original.contains(char::is_lowercase);
            let is_unnamed = is_camel_case && !named.contains(&symbols::name(name));
            if name == "*" || name == "_" || is_unnamed {
                unit.binds.push(contents);
            }
            if is_shared {
                unit.binds.push(if name == "*" { Symbol::EVERYTHING } else { symbols::name(name) });
            }
            if *name != original && name != "_" {
                let mut alias = Unit::new(label, Kind::Text, fingerprint, unit.lines.clone());
                alias.mentions = vec![symbols::name(&original), symbols::evaluated(&original)];
                alias.binds = vec![if is_shared { symbols::name(name) } else { local }];
                own_units.push(alias);
            }
            own_units.push(unit);
        }
    }
    for unit in units.iter_mut() {
        let imported: Vec<_> = unit.mentions.iter().filter_map(|name| links.get(name)).collect();
        unit.mentions.extend(imported);
    }
    units.extend(own_units);
}

fn leaves(source: Source<'_>, declaration: Node<'_>) -> Vec<Import> {
    let mut leaves = Vec::new();
    let mut pending = Vec::from_iter(
        declaration.child_by_field_name("argument").map(|root| (String::new(), root)),
    );
    while let Some((start, node)) = pending.pop() {
        let (end, alias) = match node.kind() {
            "use_list" => {
                pending.extend(syntax::children(node).into_iter().map(|own| (start.clone(), own)));
                continue;
            }
            "scoped_use_list" => {
                let start = format!("{start}{}::", source.field(node, "path"));
                pending.extend(node.child_by_field_name("list").map(|list| (start, list)));
                continue;
            }
            "use_as_clause" => (source.field(node, "path"), Some(source.field(node, "alias"))),
            _ => (source.text(node).split_whitespace().collect(), None),
        };
        let path = format!("{start}{end}");
        let path = path.strip_suffix("::self").unwrap_or(&path);
        let original = path.rsplit(':').next().unwrap_or_default().into();
        leaves.push(Import { path: path.into(), original, alias });
    }
    leaves
}
