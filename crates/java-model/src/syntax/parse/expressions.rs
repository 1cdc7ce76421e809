//! Expressions.

use tree_sitter::Node;

use super::{Reader, Rule, child, children, field, fields, span};
use crate::syntax::{Expr, ExprKind, Lambda, Literal, Operator, Pattern, Primitive, literal};

const OPERATORS: [Operator; 35] = [
    "+", "=", "==", "!=", "-", "<", ">", "<=", ">=", "&&", "||", "!", "++", "--", "*", "/", "%",
    "&", "|", "^", "~", "<<", ">>", ">>>", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=",
    ">>=", ">>>=",
];

fn operator(node: Node<'_>) -> Operator {
    let find = |rule: &str| OPERATORS.into_iter().find(|&known| known == rule);
    (0..2).find_map(|index| find(node.child(index)?.rule())).unwrap_or_default()
}

impl Reader<'_> {
    pub(super) fn expr<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr {
        let mut node = node.into();
        while let Some(outer) = node.filter(|node| node.rule() == "parenthesized_expression") {
            self.unit.parentheses.push(span(outer).start);
            node = outer.named_child(0);
        }
        let Some(node) = node else { return Expr::default() };
        let kind = self.nested(node, |reader| reader.expr_kind(node)).unwrap_or_default();
        Expr { kind, span: span(node) }
    }

    pub(super) fn exprs(&mut self, list: Option<Node<'_>>) -> Vec<Expr> {
        children(list).into_iter().map(|node| self.expr(node)).collect()
    }

    fn boxed(&mut self, node: Node<'_>, name: &str) -> Box<Expr> {
        Box::new(self.expr(field(node, name)))
    }

    fn expr_kind(&mut self, node: Node<'_>) -> ExprKind {
        match node.rule() {
            "identifier" => ExprKind::Name(self.ident(node).name),
            "method_invocation" => ExprKind::Call {
                target: self.target(node),
                type_args: self.types(field(node, "type_arguments")),
                name: self.ident(field(node, "name")),
                args: self.exprs(field(node, "arguments")),
            },
            "field_access" => match (self.target(node), self.ident(field(node, "field"))) {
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
                types: fields(node, "type").into_iter().map(|ty| self.ty(ty)).collect(),
                value: self.boxed(node, "value"),
            },
            "instanceof_expression" => self.instance_test(node),
            "class_literal" => ExprKind::ClassLiteral(self.ty(node.named_child(0))),
            "lambda_expression" => self.lambda(node),
            "method_reference" => ExprKind::Reference {
                target: Box::new(self.expr(node.named_child(0))),
                name: self.ident(node.children(&mut node.walk()).last()),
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
        let object = field(node, "object")?;
        let target = Box::new(self.expr(object));
        Some(match node.named_child(1).filter(|next| next.rule() == "super") {
            Some(keyword) => {
                Box::new(Expr { kind: ExprKind::Super(Some(target)), span: span(keyword) })
            }
            None => target,
        })
    }

    fn binary(&mut self, node: Node<'_>) -> ExprKind {
        let (mut spine, mut first) = (Vec::new(), Some(node));
        while let Some(link) = first.filter(|node| node.rule() == "binary_expression") {
            spine.push(link);
            first = field(link, "left");
        }
        let first = Box::new(self.expr(first));
        let rest =
            spine.iter().rev().map(|&link| (operator(link), self.expr(field(link, "right"))));
        ExprKind::Binary { first, rest: rest.collect() }
    }

    fn creation(&mut self, node: Node<'_>) -> ExprKind {
        let outer = node.child(0).filter(Node::is_named).map(|outer| Box::new(self.expr(outer)));
        self.unannotated(node);
        let (ty, args) = (self.ty(field(node, "type")), self.exprs(field(node, "arguments")));
        let body = child(node, "class_body").map(|body| self.anonymous_class(&ty, body));
        ExprKind::New { outer, ty, args, body }
    }

    fn array(&mut self, node: Node<'_>) -> ExprKind {
        let (mut ty, mut lengths) = (self.ty(field(node, "type")), Vec::new());
        for dimensions in fields(node, "dimensions") {
            ty = self.with_dimensions(ty, Some(dimensions));
            if dimensions.rule() == "dimensions_expr" {
                lengths.push(self.expr(children(dimensions).pop()));
            }
        }
        let elements = field(node, "value").map(|elements| Box::new(self.expr(elements)));
        ExprKind::NewArray { ty, lengths, elements }
    }

    fn instance_test(&mut self, node: Node<'_>) -> ExprKind {
        let value = self.boxed(node, "left");
        let pattern = match field(node, "pattern") {
            Some(pattern) => self.pattern(pattern),
            None => Pattern {
                ty: self.ty(field(node, "right")),
                binding: field(node, "name").map(|name| self.ident(name)),
                components: None,
            },
        };
        ExprKind::InstanceOf { value, pattern: Box::new(pattern) }
    }

    fn lambda(&mut self, node: Node<'_>) -> ExprKind {
        let params = match field(node, "parameters") {
            Some(lone) if lone.rule() == "identifier" => vec![self.untyped_variable(lone)],
            list => self.params(list).0,
        };
        let Some(body) = field(node, "body") else { return ExprKind::Unknown };
        ExprKind::Lambda(Box::new(Lambda { params, body: self.loose(body) }))
    }
}
