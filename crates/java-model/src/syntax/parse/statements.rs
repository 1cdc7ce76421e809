//! Statements, switches and patterns.

use super::tree::{Node, children, read_each};
use super::{Reader, classes};
use crate::syntax::{Block, Case, Catch, Pattern, Span, Stmt, StmtKind, Switch, Variable};

impl Reader<'_> {
    pub(super) fn block<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Block {
        let Some(node) = node.into() else { return Block::default() };
        let statements = read_each(children(node), |child| self.statement(child, node.span().end));
        Block { statements, span: node.span() }
    }

    /// A local class that the statement declares is in scope up to `block_end`.
    pub(super) fn statement(&mut self, node: Node<'_>, block_end: u32) -> Stmt {
        let kind = self.nested(node, |reader| match classes::is_class(node.rule()) {
            true => {
                StmtKind::Class(reader.class(node, Some(Span { end: block_end, ..node.span() })))
            }
            false => reader.statement_kind(node),
        });
        Stmt { kind: kind.unwrap_or(StmtKind::Empty), span: node.span() }
    }

    fn body(&mut self, node: Option<Node<'_>>) -> Box<Stmt> {
        let missing = Stmt { kind: StmtKind::Empty, span: Span::default() };
        Box::new(node.map_or(missing, |node| self.statement(node, node.span().end)))
    }

    fn statement_kind(&mut self, node: Node<'_>) -> StmtKind {
        let (first, part) = (node.named_child(0), |name| node.field(name));
        match node.rule() {
            // The grammar may take a switch with a stray `;` after it for an expression.
            "expression_statement" => match node.child("switch_expression") {
                Some(switch) => StmtKind::Switch(self.switch(switch, false)),
                None => StmtKind::Expr(self.expr(first)),
            },
            "block" => StmtKind::Block(self.block(node)),
            "local_variable_declaration" => {
                let ty = self.declared_type(node);
                let declarators = node.fields("declarator");
                StmtKind::Variables(read_each(declarators, |declarator| {
                    self.variable(declarator, ty.clone())
                }))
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
                init: read_each(node.fields("init"), |part| self.loose(part)),
                condition: part("condition").map(|condition| self.expr(condition)),
                update: read_each(node.fields("update"), |part| self.expr(part)),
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
                to_super: node.has("super"),
                outer: part("object").map(|outer| self.expr(outer)),
                args: self.exprs(part("arguments")),
            },
            _ => StmtKind::Empty,
        }
    }

    /// A block, a declaration or a bare expression, as a statement.
    pub(super) fn loose(&mut self, node: Node<'_>) -> Stmt {
        match node.rule() {
            "block" | "local_variable_declaration" => self.statement(node, node.span().end),
            _ => Stmt { kind: StmtKind::Expr(self.expr(node)), span: node.span() },
        }
    }

    fn if_chain(&mut self, node: Node<'_>) -> StmtKind {
        let (mut arms, mut rest) = (Vec::with_capacity(1), Some(node));
        while let Some(arm) = rest.filter(|rest| rest.rule() == "if_statement") {
            arms.push((self.expr(arm.field("condition")), *self.body(arm.field("consequence"))));
            rest = arm.field("alternative");
        }
        StmtKind::If { arms, otherwise: rest.map(|rest| self.body(Some(rest))) }
    }

    fn attempt(&mut self, node: Node<'_>) -> StmtKind {
        let resources =
            children(node.field("resources")).map(|resource| match resource.field("type") {
                Some(_) => self.typed_variable(resource),
                None => Variable {
                    value: Some(self.expr(resource.named_child(0))),
                    ..Default::default()
                },
            });
        let (resources, body) = (resources.collect(), self.block(node.field("body")));
        let clauses = children(node).filter(|child| child.rule() == "catch_clause");
        let catches = clauses.map(|clause| {
            let param = clause.named_child(0).unwrap_or(clause);
            let types = self.unannotated(param).first().copied();
            let name = self.ident(param.field("name"));
            Catch { types: self.types(types), name, body: self.block(clause.field("body")) }
        });
        let catches = catches.collect();
        let finally = node.child("finally_clause").map(|clause| self.block(clause.named_child(0)));
        StmtKind::Try { resources, body, catches, finally }
    }

    pub(super) fn switch(&mut self, node: Node<'_>, has_value: bool) -> Box<Switch> {
        let subject = self.expr(node.field("condition"));
        let cases = children(node.field("body")).map(|group| {
            let mut case = Case { is_rule: group.rule() == "switch_rule", ..Case::default() };
            case.body.span = group.span();
            for part in children(group) {
                match part.rule() {
                    "switch_label" => self.label(part, &mut case),
                    "expression_statement" if has_value && case.is_rule => {
                        let kind = StmtKind::Yield(self.expr(part.named_child(0)));
                        case.body.statements.push(Stmt { kind, span: part.span() });
                    }
                    _ => case.body.statements.push(self.statement(part, group.span().end)),
                }
            }
            case
        });
        Box::new(Switch { subject, cases: cases.collect() })
    }

    fn label(&mut self, label: Node<'_>, case: &mut Case) {
        case.is_default |= label.has("default");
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
                    binding: second.map(|name| reader.ident(name)),
                    components: None,
                };
            }
            let components = children(second).map(|component| reader.pattern(component));
            Pattern { ty, binding: None, components: Some(components.collect()) }
        };
        self.nested(node, read).unwrap_or_default()
    }
}
