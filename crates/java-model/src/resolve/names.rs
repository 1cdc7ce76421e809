//! Names in expressions, which may mean a variable, a type or a package (JLS 6.5.2).

use super::walker::{Local, Walker};
use crate::semantics::Known;
use crate::syntax::{Expr, ExprKind, Ident, Literal, Primitive, Span, qualified};
use crate::{ClassId, MemberId, NameKind, Origin, Target, Type};

/// What the part before a dot turns out to be.
pub(super) enum Meaning {
    Value(Type),
    Type(Type),
    /// A package, or something unknown, with the span of its first part.
    Package(Ident),
}

impl Walker<'_> {
    /// Only what is accessible is imported (JLS 7.5.3). If nothing is, the code is wrong or we are.
    pub fn imported_members(&self, name: &Ident) -> Vec<MemberId> {
        let named = self.model.static_imports(self.scope.file, &name.name).into_iter();
        let (visible, hidden): (Vec<_>, _) =
            named.map(|(id, _)| id).partition(|&id| self.model.is_accessible(id, self.class()));
        if visible.is_empty() { hidden } else { visible }
    }

    /// Like [`Walker::meaning`], but nothing more can follow, so a package is an unknown class.
    pub fn qualifier(&mut self, expr: &Expr) -> Meaning {
        match self.meaning(expr) {
            Meaning::Package(name) => {
                let first = name.name.split('.').next().unwrap_or_default();
                let may_be_inherited = self.may_inherit_anything()
                    && !self
                        .imports()
                        .any(|import| import.single_name().is_some_and(|single| single == first));
                let kind = if may_be_inherited { NameKind::Member } else { NameKind::Type };
                if let Some((_, last)) = name.name.rsplit_once('.') {
                    self.unresolved(
                        &Ident { name: last.into(), span: name.span },
                        NameKind::Member,
                    );
                }
                Meaning::Value(self.unresolved(&name, kind))
            }
            known => known,
        }
    }

    fn meaning(&mut self, expr: &Expr) -> Meaning {
        match &expr.kind {
            ExprKind::Name(name) => {
                let name = Ident { name: name.clone(), span: expr.span };
                if let Some(ty) = self.variable_named(&name) {
                    return Meaning::Value(ty);
                }
                match self.scope.lookup(&name.name, name.span.start) {
                    Some(Type::Class(class, _)) => self.type_named(class, name.span),
                    Some(variable) => Meaning::Type(variable),
                    None => Meaning::Package(name),
                }
            }
            ExprKind::Select { target, name } => match self.meaning(target) {
                Meaning::Package(package) => {
                    let dotted = qualified(&package.name, &name.name);
                    match self.model.top_level(&dotted) {
                        Some(class) => self.type_named(class, name.span),
                        None => Meaning::Package(Ident { name: dotted.into(), ..package }),
                    }
                }
                Meaning::Type(Type::Class(class, _))
                    if self.model.field(class, &name.name).is_none()
                        && let Some(nested) = self.model.member_class(class, &name.name) =>
                {
                    self.type_named(nested, name.span)
                }
                Meaning::Type(owner) | Meaning::Value(owner) => {
                    Meaning::Value(self.select(&owner, name))
                }
            },
            ExprKind::Type(ty) => Meaning::Type(self.ty(ty)),
            _ => Meaning::Value(self.expr(expr)),
        }
    }

    fn type_named(&mut self, class: ClassId, span: Span) -> Meaning {
        self.record(span, Target::Type(class));
        Meaning::Type(Type::raw(class))
    }

    fn select(&mut self, owner: &Type, name: &Ident) -> Type {
        let facets = self.model.facets(owner);
        if matches!(facets[0], Type::Array(_)) {
            return Type::Primitive(Primitive::Int);
        }
        match facets.iter().find_map(|facet| self.model.field(facet.class()?, &name.name)) {
            Some(field) => self.read(owner, field, name.span),
            None => self.unresolved(name, self.absence(owner)),
        }
    }

    /// Why a member of `owner` was not found.
    pub fn absence(&self, owner: &Type) -> NameKind {
        let is_known = |class| class != ClassId::OBJECT && self.model.class(class).in_jdk;
        let all_known =
            self.model.facets(owner).iter().all(|facet| facet.class().is_some_and(is_known));
        if all_known { NameKind::AbsentFromJdk } else { NameKind::Member }
    }

    fn read(&mut self, owner: &Type, field: MemberId, span: Span) -> Type {
        self.record(span, Target::Field(field));
        self.model.member_type(owner, field, &self.model.signature(field).result)
    }

    pub fn variable_named(&mut self, name: &Ident) -> Option<Type> {
        let local = self.local(&name.name).map(|local| (local.ty.clone(), local.is_pattern));
        if let Some((ty, false)) = local {
            return Some(ty);
        }
        let model = self.model;
        let own = |class| Some((model.this_type(class), model.field(class, &name.name)?));
        let field = model.enclosing(self.class()).find_map(own).or_else(|| {
            let mut imported = self.imported_members(name).into_iter();
            Some((Type::Unknown, imported.find(|&id| model.member(id).kind.is_variable())?))
        });
        let field = field.map(|(owner, field)| self.read(&owner, field, name.span));
        match (local, field) {
            (Some((bound, _)), Some(field)) if bound != field => Some(Type::Unknown),
            (local, field) => local.map(|local| local.0).or(field),
        }
    }

    /// The variable of this name, unless a field of a class in between hides it.
    pub fn local(&self, name: &str) -> Option<&Local> {
        let local = self.locals.iter().rfind(|local| local.name == name)?;
        let mut between =
            self.model.enclosing(self.class()).take_while(|&around| around != local.class);
        between.all(|class| self.model.field(class, name).is_none()).then_some(local)
    }

    /// Where the value of an expression comes from. It must be the last one that was walked.
    pub fn origin(&self, value: &Expr) -> Origin {
        match (&value.kind, self.uses.last().map(|last| &last.target)) {
            (ExprKind::Literal(Literal::Null), _) => Origin::Created(Default::default()),
            (ExprKind::Literal(Literal::Text(_)), _) => Origin::Created([Known::STRING][..].into()),
            (ExprKind::New { .. }, Some(&Target::Instance(class))) => {
                Origin::Created([class][..].into())
            }
            _ => Origin::Any,
        }
    }

    /// The field that an expression names. It must be the last one that was walked.
    pub fn named_field(&self, expr: &Expr) -> Option<MemberId> {
        let last = self.uses.last().filter(|last| last.span.end == expr.span.end)?;
        match (&expr.kind, &last.target) {
            (ExprKind::Name(_) | ExprKind::Select { .. }, Target::Field(field)) => Some(*field),
            _ => None,
        }
    }

    pub fn may_inherit_anything(&self) -> bool {
        self.model.enclosing(self.class()).any(|class| self.model.has_unknown_ancestor(class))
    }

    fn imports(&self) -> impl Iterator<Item = &crate::syntax::Import> {
        self.model.file(self.scope.file).unit().imports.iter()
    }
}
