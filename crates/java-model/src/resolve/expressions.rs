//! The type of each kind of expression.

use super::names::Meaning;
use super::walker::Walker;
use crate::semantics::{Fit, Known};
use crate::syntax::{Expr, ExprKind, Ident, Literal, Operator, Primitive, Span};
use crate::{NameKind, Origin, Target, Type};

const BOOLEAN: Type = Type::Primitive(Primitive::Boolean);

impl Walker<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Type {
        self.expr_as(expr, &Type::Unknown)
    }

    /// Walks a value that is assigned or returned.
    pub fn convert(&mut self, value: &Expr, to: &Type) -> Type {
        let (ty, is_outdated) = match &value.kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                let (model, branches) =
                    (self.model, self.branches(condition, [then, otherwise], to));
                let is_outdated = branches.iter().any(|branch| model.is_raw(branch))
                    && branches.iter().any(|branch| {
                        model.fit(branch, to, &|_| false) == Fit::Maybe && !branch.args().is_empty()
                    });
                let [then, otherwise] = branches;
                (self.either(then, otherwise), is_outdated)
            }
            _ => (self.expr_as(value, to), false),
        };
        self.widen(&ty, to);
        let is_inferred =
            matches!(value.kind, ExprKind::Conditional { .. } | ExprKind::Call { .. });
        if is_inferred && !to.innermost().args().is_empty() {
            self.record(value.span, Target::Conversion { to: to.clone(), is_outdated });
        }
        ty
    }

    /// `expected` is the type that the context wants, which lambdas and generic calls depend on.
    pub fn expr_as(&mut self, expr: &Expr, expected: &Type) -> Type {
        match &expr.kind {
            ExprKind::Unknown => Type::Unknown,
            ExprKind::Literal(Literal::Null) => Type::Null,
            ExprKind::Literal(Literal::Primitive(primitive)) => Type::Primitive(*primitive),
            ExprKind::Literal(Literal::Text(text)) => {
                self.record(expr.span, Target::Text(text.clone()));
                Type::raw(Known::STRING)
            }
            ExprKind::Name(name) => {
                let name = Ident { name: name.clone(), span: expr.span };
                self.variable_named(&name)
                    .unwrap_or_else(|| self.unresolved(&name, NameKind::Member))
            }
            ExprKind::Select { .. } | ExprKind::Type(_) => match self.qualifier(expr) {
                Meaning::Value(ty) | Meaning::Type(ty) => ty,
                Meaning::Package(_) => Type::Unknown,
            },
            ExprKind::This(outer) => self.instance(outer.as_deref(), false),
            ExprKind::Super(outer) => self.instance(outer.as_deref(), true),
            ExprKind::ClassLiteral(ty) => {
                let ty = self.ty(ty);
                if let Some(class) = ty.innermost().class() {
                    self.record(expr.span, Target::ClassLiteral(class));
                }
                Type::Class(Known::CLASS, ty.boxed().into())
            }
            ExprKind::Call { target, type_args, name, args } => {
                self.call(target.as_deref(), type_args, name, args, expected)
            }
            ExprKind::New { outer, ty, args, body } => {
                self.create(outer.as_deref(), ty, args, *body, expected)
            }
            ExprKind::NewArray { ty, lengths, elements } => {
                let ty = self.ty(ty);
                lengths
                    .iter()
                    .chain(elements.as_deref())
                    .for_each(|part| _ = self.expr_as(part, &ty));
                ty
            }
            ExprKind::Elements(elements) => {
                let element = self.element(expected);
                for value in elements {
                    let found = self.expr_as(value, &element);
                    self.widen(&found, &element);
                }
                expected.clone()
            }
            ExprKind::Index { array, index } => {
                let array = self.expr(array);
                self.expr(index);
                self.element(&array)
            }
            ExprKind::Unary { operator, operand } => match (*operator, self.expr(operand)) {
                ("!", _) => BOOLEAN,
                ("++" | "--", ty) => ty,
                (_, ty) => self.promoted(&ty, &ty),
            },
            ExprKind::Binary { first, rest } => self.chain(first, rest),
            ExprKind::Assign { target, operator, value } => self.assign(target, operator, value),
            ExprKind::Conditional { condition, then, otherwise } => {
                let [then, otherwise] = self.branches(condition, [then, otherwise], expected);
                self.either(then, otherwise)
            }
            ExprKind::Cast { types, value } => {
                let types: Vec<_> = types.iter().map(|ty| self.ty(ty)).collect();
                let ty = self.model.intersection(types);
                let found =
                    self.expr_as(value, if value.is_function() { &ty } else { &Type::Unknown });
                self.widen(&found, &ty);
                ty
            }
            ExprKind::InstanceOf { value, pattern } => {
                let ty = self.expr(value);
                self.trace_value(value.span, &ty);
                if pattern.binding.is_some() {
                    self.widen(&ty, &self.scope.quietly(&pattern.ty));
                }
                self.pattern(pattern, Type::Unknown);
                BOOLEAN
            }
            ExprKind::Lambda(_) | ExprKind::Reference { .. } => {
                self.function(expr, expected);
                expected.clone()
            }
            ExprKind::Switch(switch) => self.switch_value(switch, expected),
            ExprKind::Annotation(annotation) => {
                self.annotation(annotation);
                Type::Unknown
            }
        }
    }

    fn element(&self, array: &Type) -> Type {
        match self.model.upper_bound(array) {
            Type::Array(element) => (*element).clone(),
            _ => Type::Unknown,
        }
    }

    /// `this` or `super`, perhaps after the name of a class.
    fn instance(&mut self, named: Option<&Expr>, is_super: bool) -> Type {
        let model = self.model;
        let class = match named.map(|name| self.qualifier(name)) {
            None => self.class(),
            Some(Meaning::Type(Type::Class(class, _))) => class,
            Some(_) => return Type::Unknown,
        };
        if !is_super {
            model.this_type(class)
        } else if named.is_some() && model.class(class).kind.is_interface() {
            model.as_supertype(&model.this_type(self.class()), class).unwrap_or_default()
        } else {
            model.ancestors(class).get(1).cloned().unwrap_or_default()
        }
    }

    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Type {
        let mut left = self.expr(first);
        for (operator, operand) in rest {
            let right = self.expr(operand);
            left = self.binary(operator, left, right, operand.span);
        }
        let parts = [first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
        let joined = parts.map(|part| match &part.kind {
            ExprKind::Literal(Literal::Text(text)) => Some(text.as_str()),
            _ => None,
        });
        if let Some(text) = joined.collect() {
            self.record(Span::at(first.span.start), Target::Text(text));
        }
        left
    }

    fn binary(&mut self, operator: &str, left: Type, right: Type, at: Span) -> Type {
        let (model, string) = (self.model, Type::raw(Known::STRING));
        match operator {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => BOOLEAN,
            "<<" | ">>" | ">>>" => self.promoted(&left, &left),
            "&" | "|" | "^" if model.unboxed(&left) == Some(Primitive::Boolean) => BOOLEAN,
            "+" if model.unboxed(&left).is_none() || model.unboxed(&right).is_none() => {
                self.stringify(&left, at);
                self.stringify(&right, at);
                let is_text = |ty: &Type| model.erasure(ty) == string;
                if is_text(&left) || is_text(&right) { string } else { Type::Unknown }
            }
            _ => self.promoted(&left, &right),
        }
    }

    fn promoted(&self, a: &Type, b: &Type) -> Type {
        let both = self.model.unboxed(a).zip(self.model.unboxed(b));
        both.map_or(Type::Unknown, |(a, b)| Type::Primitive(a.max(b).max(Primitive::Int)))
    }

    /// Records the call of `toString` that turns a value into text.
    pub fn stringify(&mut self, ty: &Type, at: Span) {
        let is_plain = matches!(ty, Type::Null | Type::Array(_) | Type::Class(Known::STRING, _));
        if !is_plain && self.model.unboxed(ty).is_none() {
            self.implied_call(ty, "toString", at);
        }
    }

    fn assign(&mut self, target: &Expr, operator: &str, value: &Expr) -> Type {
        let ty = self.expr(target);
        let field = self.named_field(target);
        let found = self.convert(value, &ty);
        // An element or a field may also be read through a type variable.
        match (&target.kind, field) {
            (ExprKind::Index { .. }, _) => self.widen(&found, &Type::Unknown),
            (_, Some(field)) => self.widen(&found, &self.model.signature(field).result),
            _ => {}
        }
        let origin = if operator == "=" { self.origin(value) } else { Origin::Any };
        if operator == "+=" {
            self.binary("+", ty.clone(), found, value.span);
        }
        if let ExprKind::Name(name) = &target.kind
            && let Some(number) = self.local(name).map(|local| local.number)
        {
            self.origins[number] = std::mem::take(&mut self.origins[number]).join(origin.clone());
        }
        if let Some(field) = field {
            self.record(Span::at(target.span.start), Target::Store(field, origin));
        }
        ty
    }

    fn branches(&mut self, condition: &Expr, branches: [&Expr; 2], expected: &Type) -> [Type; 2] {
        self.expr(condition);
        let types = branches.map(|branch| self.expr_as(branch, expected));
        if types[0] != types[1] && !types.contains(&Type::Null) {
            types.iter().for_each(|ty| self.widen(ty, &Type::Unknown));
        }
        types
    }

    /// The type of a conditional with branches of these types.
    pub fn either(&self, a: Type, b: Type) -> Type {
        match (self.model.unboxed(&a), self.model.unboxed(&b)) {
            _ if a == b => a,
            (Some(x), Some(y)) if x == y => Type::Primitive(x),
            (Some(x), Some(y)) if x.min(y) != Primitive::Boolean => {
                // Beside a narrower type, an `int` narrows if it is a constant that fits.
                if x.max(y) <= Primitive::Int { Type::Unknown } else { Type::Primitive(x.max(y)) }
            }
            _ => self.model.common_supertype(a, b),
        }
    }
}

impl Expr {
    /// Whether it is a lambda or a method reference, or a choice between such.
    pub(super) fn is_function(&self) -> bool {
        match &self.kind {
            ExprKind::Lambda(_) | ExprKind::Reference { .. } => true,
            ExprKind::Conditional { then, otherwise, .. } => {
                then.is_function() || otherwise.is_function()
            }
            _ => false,
        }
    }
}
