//! Statements, switches and patterns.

use tree_sitter::Node;

use super::{Reader, Rule, child, children, classes, field, fields, has, span};
use crate::syntax::{Block, Case, Catch, Pattern, Span, Stmt, StmtKind, Switch, Variable};

impl Reader<'_> {
    pub(super) fn block<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Block {
        let Some(node) = node.into() else { return Block::default() };
        let statements = children(node).into_iter().map(|it| self.statement(it, span(node).end));
        Block { statements: statements.collect(), span: span(node) }
    }

    /// A local class that the statement declares is in scope up to `block_end`.
    pub(super) fn statement(&mut self, node: Node<'_>, block_end: u32) -> Stmt {
        let kind = self.nested(node, |reader| match classes::is_class(node.rule()) {
            true => {
                StmtKind::Class(reader.class(node, Some(Span { end: block_end, ..span(node) })))
            }
            false => reader.statement_kind(node),
        });
        Stmt { kind: kind.unwrap_or(StmtKind::Empty), span: span(node) }
    }

    fn body(&mut self, node: Option<Node<'_>>) -> Box<Stmt> {
        let missing = Stmt { kind: StmtKind::Empty, span: Span::default() };
        Box::new(node.map_or(missing, |node| self.statement(node, span(node).end)))
    }

    fn statement_kind(&mut self, node: Node<'_>) -> StmtKind {
        let (first, part) = (node.named_child(0), |name| field(node, name));
        match node.rule() {
            "expression_statement" => StmtKind::Expr(self.expr(first)),
            "block" => StmtKind::Block(self.block(node)),
            "local_variable_declaration" => {
                let ty = self.declared_type(node);
                let declarators = fields(node, "declarator").into_iter();
                StmtKind::Variables(declarators.map(|it| self.variable(it, ty.clone())).collect())
            }
            "if_statement" => self.if_chain(node),
            "while_statement" => StmtKind::While {
                condition: self.expr(part("condition")),
                body: self.body(part("body")),
            },
            "do_statement" => StmtKind::Do {
                body: self.body(part("body")),
                condition: self.expr(part("condition")),
            },
            "for_statement" => StmtKind::For {
                init: fields(node, "init").into_iter().map(|it| self.loose(it)).collect(),
                condition: part("condition").map(|condition| self.expr(condition)),
                update: fields(node, "update").into_iter().map(|it| self.expr(it)).collect(),
                body: self.body(part("body")),
            },
            "enhanced_for_statement" => {
                let mut variable = Box::new(self.typed_variable(node));
                let source = variable.value.take().unwrap_or_default();
                StmtKind::ForEach { variable, source, body: self.body(part("body")) }
            }
            "switch_expression" => StmtKind::Switch(self.switch(node, false)),
            "try_statement" | "try_with_resources_statement" => self.attempt(node),
            "synchronized_statement" => {
                StmtKind::Synchronized { lock: self.expr(first), body: self.block(part("body")) }
            }
            "labeled_statement" => StmtKind::Labeled {
                label: self.ident(first).name,
                body: self.body(node.named_child(1)),
            },
            "break_statement" => StmtKind::Break(first.map(|label| self.ident(label).name)),
            "continue_statement" => StmtKind::Continue(first.map(|label| self.ident(label).name)),
            "return_statement" => StmtKind::Return(first.map(|value| self.expr(value))),
            "yield_statement" => StmtKind::Yield(self.expr(first)),
            "throw_statement" => StmtKind::Throw(self.expr(first)),
            "assert_statement" => StmtKind::Assert(self.exprs(Some(node))),
            "explicit_constructor_invocation" => StmtKind::Delegate {
                to_super: has(node, "super"),
                outer: part("object").map(|outer| self.expr(outer)),
                args: self.exprs(part("arguments")),
            },
            _ => StmtKind::Empty,
        }
    }

    /// A block, a declaration or a bare expression, as a statement.
    pub(super) fn loose(&mut self, node: Node<'_>) -> Stmt {
        match node.rule() {
            "block" | "local_variable_declaration" => self.statement(node, span(node).end),
            _ => Stmt { kind: StmtKind::Expr(self.expr(node)), span: span(node) },
        }
    }

    fn if_chain(&mut self, node: Node<'_>) -> StmtKind {
        let (mut arms, mut rest) = (Vec::new(), Some(node));
        while let Some(arm) = rest.filter(|rest| rest.rule() == "if_statement") {
            arms.push((self.expr(field(arm, "condition")), *self.body(field(arm, "consequence"))));
            rest = field(arm, "alternative");
        }
        StmtKind::If { arms, otherwise: rest.map(|rest| self.body(Some(rest))) }
    }

    fn attempt(&mut self, node: Node<'_>) -> StmtKind {
        let resources =
            children(field(node, "resources")).into_iter().map(|resource| {
                match field(resource, "type") {
                    Some(_) => self.typed_variable(resource),
                    None => Variable {
                        value: Some(self.expr(resource.named_child(0))),
                        ..Default::default()
                    },
                }
            });
        let (resources, body) = (resources.collect(), self.block(field(node, "body")));
        let clauses = children(node).into_iter().filter(|it| it.rule() == "catch_clause");
        let catches = clauses.map(|clause| {
            let param = clause.named_child(0).unwrap_or(clause);
            let types = self.unannotated(param).first().copied();
            let name = self.ident(field(param, "name"));
            Catch { types: self.types(types), name, body: self.block(field(clause, "body")) }
        });
        let catches = catches.collect();
        let finally = child(node, "finally_clause").map(|clause| self.block(clause.named_child(0)));
        StmtKind::Try { resources, body, catches, finally }
    }

    pub(super) fn switch(&mut self, node: Node<'_>, has_value: bool) -> Box<Switch> {
        let subject = self.expr(field(node, "condition"));
        let cases = children(field(node, "body")).into_iter().map(|group| {
            let mut case = Case { is_rule: group.rule() == "switch_rule", ..Case::default() };
            case.body.span = span(group);
            for part in children(group) {
                if part.rule() == "switch_label" {
                    self.label(part, &mut case);
                    continue;
                }
                let Stmt { kind, span } = self.statement(part, case.body.span.end);
                let kind = match kind {
                    StmtKind::Expr(value) if has_value && case.is_rule => StmtKind::Yield(value),
                    kind => kind,
                };
                case.body.statements.push(Stmt { kind, span });
            }
            case
        });
        Box::new(Switch { subject, cases: cases.collect() })
    }

    fn label(&mut self, label: Node<'_>, case: &mut Case) {
        case.is_default |= has(label, "default");
        for part in children(label) {
            match part.rule() {
                "pattern" => case.patterns.push(self.pattern(part.named_child(0).unwrap_or(part))),
                "guard" => case.guard = Some(self.expr(part.named_child(0))),
                _ if self.text(part) == "default" => case.is_default = true,
                _ => case.constants.push(self.expr(part)),
            }
        }
    }

    pub(super) fn pattern(&mut self, node: Node<'_>) -> Pattern {
        let read = |reader: &mut Self| {
            let (ty, second) = (reader.ty(node.named_child(0)), node.named_child(1));
            if node.rule() != "record_pattern" {
                return Pattern {
                    ty,
                    binding: second.map(|it| reader.ident(it)),
                    components: None,
                };
            }
            let components = children(second).into_iter().map(|it| reader.pattern(it));
            Pattern { ty, binding: None, components: Some(components.collect()) }
        };
        self.nested(node, read).unwrap_or_default()
    }
}
