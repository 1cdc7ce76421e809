use java_model::syntax::{Expr, ExprKind};

/// Visits the expressions directly inside one, in the order in which they run. What is inside a
/// lambda, a switch, an annotation or a class body is left to the caller.
pub(crate) fn each_operand<'a>(expr: &'a Expr, mut visit: impl FnMut(&'a Expr)) {
    match &expr.kind {
        ExprKind::Select { target: only, .. }
        | ExprKind::Reference { target: only, .. }
        | ExprKind::Unary { operand: only, .. }
        | ExprKind::Cast { value: only, .. }
        | ExprKind::InstanceOf { value: only, .. } => visit(only),
        ExprKind::Call { target: first, args, .. } | ExprKind::New { outer: first, args, .. } => {
            first.as_deref().into_iter().chain(args).for_each(visit);
        }
        ExprKind::NewArray { lengths, elements, .. } => {
            lengths.iter().chain(elements.as_deref()).for_each(visit);
        }
        ExprKind::Elements(elements) => elements.iter().for_each(visit),
        ExprKind::Index { array: left, index: right }
        | ExprKind::Assign { target: left, value: right, .. } => {
            visit(left);
            visit(right);
        }
        ExprKind::Binary { first, rest } => {
            visit(first);
            rest.iter().for_each(|(_, operand)| visit(operand));
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().for_each(|operand| visit(operand));
        }
        _ => {}
    }
}

pub(crate) fn is_comparison(operator: &str) -> bool {
    matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=")
}
