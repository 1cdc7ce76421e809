//! Statements, switches and patterns.

use std::mem::replace;

use super::walker::{Results, Walker};
use crate::semantics::Known;
use crate::syntax::{
    Block, Catch, ClassKind, Expr, ExprKind, Flags, Ident, MemberKind, Pattern, Span, Stmt,
    StmtKind, Switch, TypeKind, Variable,
};
use crate::{NameKind, Origin, Target, Type};

impl Walker<'_> {
    pub fn block(&mut self, block: &Block) {
        self.scoped(|walker| block.statements.iter().for_each(|inner| walker.statement(inner)));
    }

    pub fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Empty
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Return(None) => {}
            StmtKind::Block(block) => self.block(block),
            StmtKind::Variables(variables) => {
                variables.iter().for_each(|variable| _ = self.variable(variable))
            }
            StmtKind::Class(index) => self.local_class(*index),
            StmtKind::Expr(value) => _ = self.expr(value),
            StmtKind::Throw(value) => {
                let ty = self.expr(value);
                self.trace_value(value.span, &ty);
            }
            StmtKind::If { arms, otherwise } => {
                for (condition, body) in arms {
                    self.expr(condition);
                    self.statement(body);
                }
                otherwise.iter().for_each(|body| self.statement(body));
            }
            StmtKind::While { condition, body } | StmtKind::Do { body, condition } => {
                self.expr(condition);
                self.statement(body);
            }
            StmtKind::For { init, condition, update, body } => self.scoped(|walker| {
                init.iter().for_each(|inner| walker.statement(inner));
                condition.iter().chain(update).for_each(|part| _ = walker.expr(part));
                walker.statement(body);
            }),
            StmtKind::ForEach { variable, source, body } => self.scoped(|walker| {
                let (element, declared) = (walker.iterate(source), walker.ty(&variable.ty));
                let is_inferred = matches!(variable.ty.kind, TypeKind::Inferred);
                walker.widen(&element, &declared);
                walker.declare(
                    &variable.name,
                    if is_inferred { element } else { declared },
                    Origin::Any,
                );
                walker.statement(body);
            }),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Try { resources, body, catches, finally } => {
                self.scoped(|walker| {
                    resources.iter().for_each(|resource| walker.resource(resource));
                    walker.block(body);
                });
                catches.iter().for_each(|catch| self.scoped(|walker| walker.catch(catch)));
                finally.iter().for_each(|body| self.block(body));
            }
            StmtKind::Synchronized { lock, body } => {
                self.expr(lock);
                self.block(body);
            }
            StmtKind::Labeled { body, .. } => self.statement(body),
            StmtKind::Return(Some(value)) => {
                let ty = self.convert(value, &self.returns.expected.clone());
                self.trace_value(value.span, &ty);
                self.returns.found.push(ty);
            }
            StmtKind::Yield(value) => {
                let ty = self.expr_as(value, &self.yields.expected.clone());
                self.widen(&ty, &Type::Unknown);
                self.yields.found.push(ty);
            }
            StmtKind::Assert(parts) => {
                for part in parts {
                    let ty = self.expr(part);
                    self.stringify(&ty, part.span);
                }
            }
            StmtKind::Delegate { to_super, outer, args } => {
                outer.iter().for_each(|outer| _ = self.expr(outer));
                self.delegate(*to_super, args, Span::at(statement.span.start));
            }
        }
    }

    fn variable(&mut self, variable: &Variable) -> Type {
        let (declared, position) = (self.ty(&variable.ty), self.locals.len());
        self.declare(&variable.name, declared.clone(), Origin::Created(Default::default()));
        if let Some(value) = &variable.value {
            let found = self.convert(value, &declared);
            self.origins[self.locals[position].number] = self.origin(value);
            if matches!(variable.ty.kind, TypeKind::Inferred) {
                self.locals[position].ty = found;
            }
        }
        self.locals[position].ty.clone()
    }

    fn resource(&mut self, resource: &Variable) {
        let ty = self.variable(resource);
        self.implied_call(
            &ty,
            "close",
            resource.value.as_ref().map_or(resource.name.span, |value| value.span),
        );
    }

    fn catch(&mut self, catch: &Catch) {
        let model = self.model;
        let caught = catch.types.iter().map(|ty| self.ty(ty));
        let ty = caught.reduce(|a, b| model.common_supertype(a, b)).unwrap_or_default();
        self.declare(&catch.name, ty, Origin::Any);
        self.block(&catch.body);
    }

    /// The element of a for-each loop.
    fn iterate(&mut self, source: &Expr) -> Type {
        let ty = self.expr(source);
        if let Type::Array(element) = self.model.upper_bound(&ty) {
            return (*element).clone();
        }
        let iterator = self.implied_call(&ty, "iterator", source.span);
        self.implied_call(&iterator, "hasNext", source.span);
        self.implied_call(&iterator, "next", source.span);
        let iterable = self.model.as_supertype(&self.model.capture(&ty), Known::ITERABLE);
        iterable.map_or(Type::Unknown, |iterable| {
            iterable.args().first().cloned().unwrap_or(self.model.object())
        })
    }

    pub fn switch_value(&mut self, switch: &Switch, expected: &Type) -> Type {
        let around = replace(&mut self.yields, Results::expecting(expected.clone()));
        self.switch(switch);
        let found = replace(&mut self.yields, around).found;
        found.into_iter().reduce(|a, b| self.either(a, b)).unwrap_or_default()
    }

    fn switch(&mut self, switch: &Switch) {
        let subject = self.expr(&switch.subject);
        let subject = self.model.erasure(&subject);
        self.widen(&subject, &Type::Unknown);
        let enumeration =
            subject.class().filter(|&class| self.model.class(class).kind == ClassKind::Enum);
        self.scoped(|walker| {
            for case in &switch.cases {
                for label in &case.constants {
                    match (&label.kind, enumeration) {
                        (ExprKind::Name(name), Some(class)) => {
                            let constant = walker.model.field(class, name);
                            constant.into_iter().for_each(|constant| {
                                walker.record(label.span, Target::Field(constant))
                            });
                        }
                        (ExprKind::Name(name), None) if subject == Type::Unknown => {
                            let name = Ident { name: name.clone(), span: label.span };
                            walker.variable_named(&name);
                            walker.unresolved(&name, NameKind::Member);
                        }
                        _ => _ = walker.expr(label),
                    }
                }
                case.patterns.iter().for_each(|pattern| walker.pattern(pattern, Type::Unknown));
                case.guard.iter().for_each(|guard| _ = walker.expr(guard));
                case.body.statements.iter().for_each(|inner| walker.statement(inner));
            }
        });
    }

    /// `matched` is the type that `var` takes.
    pub fn pattern(&mut self, pattern: &Pattern, matched: Type) {
        let is_inferred = matches!(pattern.ty.kind, TypeKind::Inferred);
        let ty = if is_inferred { matched } else { self.ty(&pattern.ty) };
        if let Some(components) = &pattern.components {
            let model = self.model;
            let members = ty.class().into_iter().flat_map(|record| model.members(record));
            let mut fields = members.map(|id| model.member(id)).filter(|member| {
                member.kind == MemberKind::Field && member.flags.contains(Flags::IMPLICIT)
            });
            for component in components {
                let read =
                    fields.next().map(|field| self.implied_call(&ty, &field.name, pattern.ty.span));
                let known = if model.is_raw(&ty) { None } else { read };
                self.pattern(component, known.unwrap_or_default());
            }
        }
        if let Some(binding) = &pattern.binding {
            self.declare(binding, ty, Origin::Any);
            self.locals.last_mut().into_iter().for_each(|local| local.is_pattern = true);
        }
    }
}
