//! The variables of one Python function.

use foldhash::HashSet;
use tree_sitter::Node;

use super::tokens;
use crate::syntax;

pub struct Scope<'t> {
    /// Each with its default.
    pub parameters: Vec<(String, Option<Node<'t>>)>,
    /// What it assigns to or defines, other than by `import`.
    pub locals: HashSet<String>,
    /// The names that it declares `global` or `nonlocal`.
    pub outer: HashSet<String>,
}

impl<'t> Scope<'t> {
    pub fn of(function: Node<'t>, source: &[u8]) -> Self {
        let (mut locals, mut outer) = (HashSet::default(), HashSet::default());
        let name = |node| syntax::text(node, source).into_owned();
        walk_own(function, |node| {
            let bound = match node.kind() {
                "function_definition" | "class_definition" | "named_expression" => {
                    node.child_by_field_name("name")
                }
                "assignment" | "augmented_assignment" | "for_statement" => {
                    node.child_by_field_name("left")
                }
                "as_pattern_target" => Some(node),
                "global_statement" | "nonlocal_statement" => {
                    outer.extend(syntax::children(node).into_iter().map(name));
                    None
                }
                _ => None,
            };
            let targets = bound.map(tokens::targets).unwrap_or_default();
            locals.extend(targets.into_iter().filter(|own| own.kind() == "identifier").map(name));
        });
        locals.retain(|local| !outer.contains(local));
        Self { parameters: parameters(function, source), locals, outer }
    }

    pub fn has_parameter(&self, name: &str) -> bool {
        self.parameters.iter().any(|(own, _)| own == name)
    }
}

/// The parameters of a function, each with its default.
pub fn parameters<'t>(function: Node<'t>, source: &[u8]) -> Vec<(String, Option<Node<'t>>)> {
    let parameters = function.child_by_field_name("parameters").map(syntax::children);
    let describe = |parameter: Node<'t>| {
        let name = *tokens::targets(parameter).first()?;
        Some((syntax::text(name, source).into(), parameter.child_by_field_name("value")))
    };
    parameters.into_iter().flatten().filter_map(describe).collect()
}

/// Visits the nodes of a function's body, but not those inside the definitions that it has.
pub fn walk_own<'t>(function: Node<'t>, mut visit: impl FnMut(Node<'t>)) {
    let Some(body) = function.child_by_field_name("body") else { return };
    syntax::walk(body, |node, _| {
        visit(node);
        !matches!(node.kind(), "function_definition" | "class_definition")
    });
}
