//! Expressions.

use super::Reader;
use super::tree::{Node, children, read_each};
use crate::syntax::{Expr, ExprKind, Lambda, Literal, Operator, Pattern, Primitive, literal};

const OPERATORS: [Operator; 35] = [
    "+", "=", "==", "!=", "-", "<", ">", "<=", ">=", "&&", "||", "!", "++", "--", "*", "/", "%",
    "&", "|", "^", "~", "<<", ">>", ">>>", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=",
    ">>=", ">>>=",
];

fn operator(node: Node<'_>) -> Operator {
    let find = |rule: &str| OPERATORS.into_iter().find(|&known| known == rule);
    node.parts().take(2).find_map(|part| find(part.rule())).unwrap_or_default()
}

impl Reader<'_> {
    pub(super) fn expr<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr {
        let mut node = node.into();
        while let Some(outer) = node.filter(|node| node.rule() == "parenthesized_expression") {
            self.unit.parentheses.push(outer.span().start);
            node = outer.named_child(0);
        }
        let Some(node) = node else { return Expr::default() };
        let kind = self.nested(node, |reader| reader.expr_kind(node)).unwrap_or_default();
        Expr { kind, span: node.span() }
    }

    pub(super) fn exprs(&mut self, list: Option<Node<'_>>) -> Vec<Expr> {
        read_each(children(list), |node| self.expr(node))
    }

    fn boxed(&mut self, node: Node<'_>, name: &'static str) -> Box<Expr> {
        Box::new(self.expr(node.field(name)))
    }

    fn expr_kind(&mut self, node: Node<'_>) -> ExprKind {
        match node.rule() {
            "identifier" => ExprKind::Name(self.ident(node).name),
            "method_invocation" => ExprKind::Call {
                target: self.target(node),
                type_args: self.types(node.field("type_arguments")),
                name: self.ident(node.field("name")),
                args: self.exprs(node.field("arguments")),
            },
            "field_access" => match (self.target(node), self.ident(node.field("field"))) {
                (outer, name) if name.name == "this" => ExprKind::This(outer),
                (target, name) => ExprKind::Select { target: target.unwrap_or_default(), name },
            },
            "this" => ExprKind::This(None),
            "super" => ExprKind::Super(None),
            "binary_expression" => self.binary(node),
            "assignment_expression" => ExprKind::Assign {
                target: self.boxed(node, "left"),
                operator: operator(node),
                value: self.boxed(node, "right"),
            },
            "unary_expression" | "update_expression" => ExprKind::Unary {
                operator: operator(node),
                operand: Box::new(self.expr(node.named_child(0))),
            },
            "object_creation_expression" => self.creation(node),
            "array_creation_expression" => self.array(node),
            "array_initializer" | "element_value_array_initializer" => {
                ExprKind::Elements(self.exprs(Some(node)))
            }
            "array_access" => ExprKind::Index {
                array: self.boxed(node, "array"),
                index: self.boxed(node, "index"),
            },
            "ternary_expression" => ExprKind::Conditional {
                condition: self.boxed(node, "condition"),
                then: self.boxed(node, "consequence"),
                otherwise: self.boxed(node, "alternative"),
            },
            "cast_expression" => ExprKind::Cast {
                types: read_each(node.fields("type"), |ty| self.ty(ty)),
                value: self.boxed(node, "value"),
            },
            "instanceof_expression" => self.instance_test(node),
            "class_literal" => ExprKind::ClassLiteral(self.ty(node.named_child(0))),
            "lambda_expression" => self.lambda(node),
            "method_reference" => ExprKind::Reference {
                target: Box::new(self.expr(node.named_child(0))),
                name: self.ident(node.parts().last()),
            },
            "switch_expression" => ExprKind::Switch(self.switch(node, true)),
            "annotation" | "marker_annotation" => {
                ExprKind::Annotation(Box::new(self.annotation(node)))
            }
            "type_identifier" | "scoped_type_identifier" | "generic_type" | "array_type" => {
                ExprKind::Type(self.ty(node))
            }
            _ => self.literal(node).map_or(ExprKind::Unknown, ExprKind::Literal),
        }
    }

    fn literal(&self, node: Node<'_>) -> Option<Literal> {
        let text = self.text(node);
        Some(Literal::Primitive(match node.rule() {
            "null_literal" => return Some(Literal::Null),
            "string_literal" => return Some(Literal::Text(literal::string(text))),
            "true" | "false" => Primitive::Boolean,
            "character_literal" => Primitive::Char,
            kind if kind.ends_with("integer_literal") => {
                if text.ends_with(['l', 'L']) {
                    Primitive::Long
                } else {
                    Primitive::Int
                }
            }
            kind if kind.ends_with("floating_point_literal") => {
                if text.ends_with(['f', 'F']) {
                    Primitive::Float
                } else {
                    Primitive::Double
                }
            }
            _ => return None,
        }))
    }

    /// What stands before the last dot of a call or a field access.
    fn target(&mut self, node: Node<'_>) -> Option<Box<Expr>> {
        let object = node.field("object")?;
        let target = Box::new(self.expr(object));
        Some(match node.named_child(1).filter(|next| next.rule() == "super") {
            Some(keyword) => {
                Box::new(Expr { kind: ExprKind::Super(Some(target)), span: keyword.span() })
            }
            None => target,
        })
    }

    fn binary(&mut self, node: Node<'_>) -> ExprKind {
        let (mut spine, mut first) = (Vec::new(), Some(node));
        while let Some(link) = first.filter(|node| node.rule() == "binary_expression") {
            spine.push(link);
            first = link.field("left");
        }
        let first = Box::new(self.expr(first));
        let rest = spine.iter().rev().map(|&link| (operator(link), self.expr(link.field("right"))));
        ExprKind::Binary { first, rest: rest.collect() }
    }

    fn creation(&mut self, node: Node<'_>) -> ExprKind {
        let outer = node.parts().next().filter(|first| first.is_named());
        let outer = outer.map(|outer| Box::new(self.expr(outer)));
        self.unannotated(node);
        let (ty, args) = (self.ty(node.field("type")), self.exprs(node.field("arguments")));
        let body = node.child("class_body").map(|body| self.anonymous_class(&ty, body));
        ExprKind::New { outer, ty, args, body }
    }

    fn array(&mut self, node: Node<'_>) -> ExprKind {
        let (mut ty, mut lengths) = (self.ty(node.field("type")), Vec::new());
        for dimensions in node.fields("dimensions") {
            ty = self.with_dimensions(ty, Some(dimensions));
            if dimensions.rule() == "dimensions_expr" {
                lengths.push(self.expr(children(dimensions).last()));
            }
        }
        let elements = node.field("value").map(|elements| Box::new(self.expr(elements)));
        ExprKind::NewArray { ty, lengths, elements }
    }

    fn instance_test(&mut self, node: Node<'_>) -> ExprKind {
        let value = self.boxed(node, "left");
        let pattern = match node.field("pattern") {
            Some(pattern) => self.pattern(pattern),
            None => Pattern {
                ty: self.ty(node.field("right")),
                binding: node.field("name").map(|name| self.ident(name)),
                components: None,
            },
        };
        ExprKind::InstanceOf { value, pattern: Box::new(pattern) }
    }

    fn lambda(&mut self, node: Node<'_>) -> ExprKind {
        let params = match node.field("parameters") {
            Some(lone) if lone.rule() == "identifier" => vec![self.untyped_variable(lone)],
            list => self.params(list).0,
        };
        let Some(body) = node.field("body") else { return ExprKind::Unknown };
        ExprKind::Lambda(Box::new(Lambda { params, body: self.loose(body) }))
    }
}
