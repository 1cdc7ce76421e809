//! Lambdas and method references.

use std::mem::replace;

use super::inference::{Bound, Inference};
use super::names::Meaning;
use super::overloads::{Argument, Candidate, choose};
use super::walker::{Results, Walker};
use crate::semantics::Fit;
use crate::syntax::{Expr, ExprKind, Ident, Lambda, StmtKind, TypeKind};
use crate::{Call, Model, NameKind, Origin, Target, Type};

/// The parameters and the result of a functional interface.
#[derive(Clone, PartialEq)]
struct Descriptor {
    params: Vec<Type>,
    result: Type,
}

impl Descriptor {
    fn of(model: &Model, interface: &Type) -> Option<Self> {
        model.facets(interface).iter().find_map(|facet| {
            let method = model.functional_method(facet.class()?)?;
            let exact =
                Type::Class(facet.class()?, facet.args().iter().map(without_wildcard).collect());
            let (signature, seen) =
                (model.signature(method), |ty| model.member_type(&exact, method, ty));
            Some(Self {
                params: signature.params.iter().map(seen).collect(),
                result: seen(&signature.result),
            })
        })
    }
}

/// A function for `? super T` takes a `T` (JLS 9.9).
fn without_wildcard(arg: &Type) -> Type {
    match arg {
        Type::Wildcard(bounds) => without_wildcard(bounds.lower.as_ref().unwrap_or(&bounds.upper)),
        other => other.clone(),
    }
}

impl Walker<'_> {
    /// Walks a function as an instance of `interface`, and gives the type of what it returns.
    pub fn function(&mut self, function: &Expr, interface: &Type) -> Type {
        match function.kind {
            ExprKind::Conditional { .. } => {
                self.expr_as(function, interface);
                Type::Unknown
            }
            _ => self.described(function, Descriptor::of(self.model, interface)),
        }
    }

    /// Walks an argument while the method is still open, with what its parameters agree on.
    pub fn undecided_argument<'c>(
        &mut self,
        arg: &Expr,
        params: impl Iterator<Item = (&'c Candidate, &'c Type)>,
    ) {
        if !matches!(arg.kind, ExprKind::Lambda(_) | ExprKind::Reference { .. }) {
            self.expr(arg);
            return;
        }
        let model = self.model;
        let all = params.map(|(method, param)| {
            let open = |var| method.infers(model, &Type::Var(var)).then_some(Type::Unknown);
            Some(Descriptor::of(model, &param.substitute(&open))?.params)
        });
        let agreed = all.reduce(|a, b| a.filter(|a| Some(a) == b.as_ref())).flatten();
        self.described(arg, agreed.map(|params| Descriptor { params, result: Type::Unknown }));
    }

    /// Adds to an inference what a function that was passed for `param` has shown.
    pub fn learn_from_function(
        &self,
        inference: &mut Inference<'_>,
        param: &Type,
        function: &Expr,
        returned: &Type,
    ) {
        let (Some(formal), true) = (Descriptor::of(self.model, param), function.is_function())
        else {
            return;
        };
        if let ExprKind::Lambda(lambda) = &function.kind {
            for (formal, written) in formal.params.iter().zip(&lambda.params) {
                inference.constrain(formal, Bound::Exact, &self.scope.quietly(&written.ty));
            }
        }
        inference.constrain(&formal.result, Bound::Lower, returned);
    }

    fn described(&mut self, function: &Expr, descriptor: Option<Descriptor>) -> Type {
        self.widen(&Type::Unknown, &Type::Unknown);
        match &function.kind {
            ExprKind::Lambda(lambda) => self.scoped(|walker| walker.lambda(lambda, descriptor)),
            ExprKind::Reference { target, name } if name.name == "new" => {
                self.constructor_reference(target, name, descriptor)
            }
            ExprKind::Reference { target, name } => self.method_reference(target, name, descriptor),
            _ => Type::Unknown,
        }
    }

    fn lambda(&mut self, lambda: &Lambda, descriptor: Option<Descriptor>) -> Type {
        let (params, result) =
            descriptor.map(|found| (found.params, found.result)).unwrap_or_default();
        for (position, param) in lambda.params.iter().enumerate() {
            let ty = match param.ty.kind {
                TypeKind::Inferred => params.get(position).cloned().unwrap_or_default(),
                _ => self.ty(&param.ty),
            };
            self.declare(&param.name, ty, Origin::Any);
        }
        if let StmtKind::Expr(value) = &lambda.body.kind {
            return self.expr_as(value, &result);
        }
        let around = replace(&mut self.returns, Results::expecting(result));
        self.statement(&lambda.body);
        let found = replace(&mut self.returns, around).found.into_iter();
        found.reduce(|a, b| self.model.common_supertype(a, b)).unwrap_or(Type::Void)
    }

    fn constructor_reference(
        &mut self,
        target: &Expr,
        name: &Ident,
        descriptor: Option<Descriptor>,
    ) -> Type {
        let Meaning::Type(ty) = self.qualifier(target) else { return Type::Unknown };
        let Some(class) = ty.class() else { return ty };
        let Some(Descriptor { params, result }) = descriptor else {
            self.unresolved_creation(class, name.span);
            return Type::Unknown;
        };
        let is_diamond = self.model.is_raw(&ty);
        let created =
            self.construct(ty, is_diamond, arguments(&params, name), name.span, &result, false);
        self.record(name.span, Target::Instance(class));
        created
    }

    fn method_reference(
        &mut self,
        target: &Expr,
        name: &Ident,
        descriptor: Option<Descriptor>,
    ) -> Type {
        let model = self.model;
        let (mut site, is_type) = self.qualified_site(target, name);
        if let Some(Descriptor { params, result }) = descriptor {
            let fits = |is_static: bool, params: &[Type]| {
                let mut methods = site.methods.clone();
                methods.retain(|&method| model.member(method).is_static() == is_static);
                let found = choose(model, &site.receiver, &methods, &arguments(params, name));
                (!found.candidates.is_empty()).then_some(methods)
            };
            // After a type, the first parameter may be the receiver.
            let unbound = params.split_first().and_then(|(first, rest)| {
                let is_receiver = is_type && model.erased_fit(first, &site.receiver) != Fit::No;
                if is_receiver { Some((fits(false, rest)?, first, rest)) } else { None }
            });
            match (fits(is_type, &params), unbound) {
                (Some(methods), None) => {
                    site.methods = methods;
                    return self.invoke(site, arguments(&params, name), &result);
                }
                (None, Some((methods, first, rest))) => {
                    if let Some(class) = site.receiver.class()
                        && model.is_raw(&site.receiver)
                    {
                        let args = model.type_vars(class).map(|_| Type::Unknown);
                        let unknown = || Type::Class(class, args.collect());
                        site.receiver = model.as_supertype(first, class).unwrap_or_else(unknown);
                    }
                    site.methods = methods;
                    return self.invoke(site, arguments(rest, name), &result);
                }
                _ => {}
            }
        }
        if site.methods.is_empty() {
            return self.unresolved(name, NameKind::Member);
        }
        let (candidates, arguments) = (site.methods.into(), vec![(Type::Unknown, name.span)]);
        let call = Call { candidates, is_ambiguous: false, dispatch: site.dispatch, arguments };
        self.record(name.span, Target::Call(call));
        Type::Unknown
    }
}

fn arguments(types: &[Type], name: &Ident) -> Vec<Argument<'static>> {
    types.iter().map(|ty| Argument::of_type(ty.clone(), name.span)).collect()
}
