//! Method calls.

use smallvec::SmallVec;

use super::inference::{Bound, Inference};
use super::names::Meaning;
use super::overloads::{Argument, Candidate, Choice, choose};
use super::walker::Walker;
use crate::semantics::Known;
use crate::syntax::{Expr, ExprKind, Ident, MemberKind, Primitive, Span, TypeRef};
use crate::{Call, ClassId, Decl, Dispatch, MemberId, NameKind, Origin, Target, Type, TypeVar};

/// Trial walks nest no deeper than this, as each doubles the work.
const MAX_TRIALS: u32 = 2;

/// A call before its method is chosen.
pub(super) struct Site<'a> {
    pub receiver: Type,
    pub methods: Vec<MemberId>,
    pub name: &'a Ident,
    pub dispatch: Dispatch,
    pub type_args: Vec<Type>,
    /// For a constructor: the type created, with the variables that a diamond leaves to infer.
    pub created: Option<(Type, Vec<TypeVar>)>,
}

impl<'a> Site<'a> {
    pub fn new(
        receiver: Type,
        methods: Vec<MemberId>,
        name: &'a Ident,
        dispatch: Dispatch,
    ) -> Self {
        Self { receiver, methods, name, dispatch, type_args: Vec::new(), created: None }
    }
}

impl Walker<'_> {
    pub fn call(
        &mut self,
        target: Option<&Expr>,
        type_args: &[TypeRef],
        name: &Ident,
        args: &[Expr],
        expected: &Type,
    ) -> Type {
        let mut site = match target {
            Some(target) => self.qualified_site(target, name).0,
            None => self.unqualified_site(name),
        };
        site.type_args = type_args.iter().map(|ty| self.ty(ty)).collect();
        let args = self.arguments(args);
        let (receiver, position) = (site.receiver.clone(), self.uses.len());
        let result = self.invoke(site, args, expected);
        if let Some(ExprKind::Name(variable)) = target.map(|target| &target.kind)
            && let Some(local) = self
                .local(variable)
                .filter(|local| local.class == self.class() && !local.is_pattern)
        {
            let number = local.number;
            let own = self.uses[position..].iter().position(|found| found.span == name.span);
            self.calls_on_locals.extend(own.map(|own| (position + own, number)));
        }
        match (name.name.as_str(), self.model.upper_bound(&receiver)) {
            ("clone", array @ Type::Array(_)) => array,
            ("getClass", _) if result.class() == Some(Known::CLASS) => Type::Class(
                Known::CLASS,
                Type::wildcard(self.model.erasure(&receiver), None).into(),
            ),
            _ => result,
        }
    }

    /// The site of `target.name`, and whether the target is a type.
    pub fn qualified_site<'a>(&mut self, target: &Expr, name: &'a Ident) -> (Site<'a>, bool) {
        let (receiver, is_type) = match self.qualifier(target) {
            Meaning::Value(ty) => (ty, false),
            Meaning::Type(ty) => (ty, true),
            Meaning::Package(_) => (Type::Unknown, false),
        };
        let origin = self.named_field(target).map_or_else(|| self.origin(target), Origin::Field);
        let mut site = self.site_on(receiver, name, origin);
        if matches!(target.kind, ExprKind::Super(_)) {
            site.dispatch = Dispatch::Direct;
        }
        (site, is_type)
    }

    fn site_on<'a>(&self, receiver: Type, name: &'a Ident, origin: Origin) -> Site<'a> {
        let class_of = |facet: &Type| match facet {
            Type::Array(_) => Some(ClassId::OBJECT),
            other => other.class(),
        };
        let classes: SmallVec<[_; 2]> =
            self.model.facets(&receiver).iter().filter_map(class_of).collect();
        let lists = classes.iter().map(|&class| self.methods_of(class, &name.name));
        let mut methods = lists.reduce(|first, more| [first, more].concat()).unwrap_or_default();
        if methods.iter().any(|&method| self.model.is_accessible(method, self.class())) {
            methods.retain(|&method| self.model.is_accessible(method, self.class()));
        }
        let class = classes.first().copied().unwrap_or(ClassId::OBJECT);
        Site::new(receiver, methods, name, Dispatch::Receiver { class, origin })
    }

    fn unqualified_site<'a>(&mut self, name: &'a Ident) -> Site<'a> {
        let model = self.model;
        for class in model.enclosing(self.class()) {
            let site = self.site_on(model.this_type(class), name, Origin::Any);
            if !site.methods.is_empty() {
                return site;
            }
        }
        let mut methods = Vec::new();
        for method in self.imported_members(name) {
            let is_hidden = |&near: &MemberId| {
                near == method
                    || (model.erased_params(near.class, near)
                        == model.erased_params(method.class, method)
                        && near.class != method.class
                        && !model.signature(near).params.contains(&Type::Unknown))
            };
            if model.member(method).kind == MemberKind::Method && !methods.iter().any(is_hidden) {
                methods.push(method);
            }
        }
        Site::new(Type::Unknown, methods, name, Dispatch::Direct)
    }

    /// The methods of this name in a class, without those that are overridden.
    fn methods_of(&self, class: ClassId, name: &str) -> Vec<MemberId> {
        let model = self.model;
        let mut methods: Vec<MemberId> = Vec::new();
        let is_sure =
            |id| model.signature(id).params.iter().all(|param| *param.innermost() != Type::Unknown);
        for method in model
            .inherited_named(class, name)
            .filter(|&id| model.member(id).kind == MemberKind::Method)
        {
            let rival = methods.iter_mut().find(|near| {
                near.class != method.class
                    && model.same_params(class, **near, method)
                    && is_sure(**near)
                    && is_sure(method)
            });
            let Some(near) = rival else {
                methods.push(method);
                continue;
            };
            let (own, other) =
                (model.erased_result(class, method), model.erased_result(class, *near));
            let is_narrower = own != other
                && model.member(*near).is_abstract()
                && own.class().is_some()
                && model.is_subclass(&own, &other);
            let redeclares =
                near.class != ClassId::OBJECT || model.class(class).kind.is_interface();
            if is_narrower || (redeclares && model.inherits(method.class, near.class)) {
                *near = method;
            }
        }
        methods
    }

    /// A call without arguments that the language makes by itself.
    pub fn implied_call(&mut self, receiver: &Type, name: &str, at: Span) -> Type {
        let name = Ident { name: name.into(), span: Span::at(at.start) };
        let site = self.site_on(receiver.clone(), &name, Origin::Any);
        self.invoke(site, Vec::new(), &Type::Unknown)
    }

    /// Walks the arguments that do not depend on the type of their parameter.
    pub fn arguments<'e>(&mut self, args: &'e [Expr]) -> Vec<Argument<'e>> {
        let args = args.iter().map(|arg| {
            let (span, deferred) = (arg.span, Some(arg));
            if arg.is_function() {
                Argument { deferred, ..Argument::of_type(Type::Unknown, span) }
            } else if self.trials < MAX_TRIALS && passes_function(arg) {
                Argument {
                    deferred,
                    ..Argument::of_type(self.trial(|walker| walker.expr(arg)), span)
                }
            } else {
                let ty = self.expr(arg);
                let is_free = ty == Type::Unknown && self.is_free(arg);
                Argument { is_free, ..Argument::of_type(ty, span) }
            }
        });
        args.collect()
    }

    /// Whether nothing bounds the result of a generic call. It must be the last one that was walked.
    fn is_free(&self, expr: &Expr) -> bool {
        let ExprKind::Call { name, type_args, .. } = &expr.kind else { return false };
        let own = self.uses.iter().rfind(|found| found.span == name.span);
        let Some(Target::Call(call)) = own.map(|found| &found.target) else { return false };
        let ([method], []) = (&call.candidates[..], &type_args[..]) else { return false };
        let signature = self.model.signature(*method);
        let Type::Var(var) = signature.result else { return false };
        let mentions = |param: &Type| param.any(&mut |part| *part == signature.result);
        var.owner == Decl::Member(*method)
            && self.model.bound(var) == self.model.object()
            && (call.arguments.iter().all(|argument| argument.0 == Type::Null)
                || !signature.params.iter().any(mentions))
    }

    /// Before Java 8, a free argument was an `Object`. That choice counts where today's rules find
    /// no best method, or one such as `String.valueOf(char[])`.
    fn older_choice(
        &mut self,
        site: &Site<'_>,
        args: &[Argument<'_>],
        new: &Choice,
    ) -> Option<Choice> {
        let model = self.model;
        let chars = Type::Primitive(Primitive::Char).into_array();
        let free = || args.iter().enumerate().filter(|arg| arg.1.is_free);
        let takes_chars = |candidate: &Candidate| {
            model.class(candidate.id.class).in_jdk
                && free().any(|(at, _)| *candidate.param(at) == chars)
        };
        if free().next().is_none() || !(new.is_ambiguous || new.candidates.iter().any(takes_chars))
        {
            return None;
        }
        let as_before = args.iter().map(|arg| {
            let ty = if arg.is_free { model.object() } else { arg.ty.clone() };
            Argument { ty, is_free: false, ..*arg }
        });
        let old = choose(model, &site.receiver, &site.methods, &as_before.collect::<Vec<_>>());
        (old.candidates.len() == 1).then(|| {
            for (_, arg) in free() {
                self.record(arg.span, Target::Conversion { to: model.object(), is_outdated: true });
            }
            old
        })
    }

    /// Chooses the method, records the call, walks the deferred arguments, and gives the result.
    pub fn invoke(&mut self, site: Site<'_>, args: Vec<Argument<'_>>, expected: &Type) -> Type {
        let model = self.model;
        let mut choice = choose(model, &site.receiver, &site.methods, &args);
        let older = self.older_choice(&site, &args, &choice);
        choice = older.unwrap_or(choice);
        let is_open = site.created.is_none() && self.is_open(&site.receiver);
        if choice.candidates.is_empty() {
            // Either the code is wrong or we are, so any method of the name may be meant.
            let all = site.methods.iter().map(|&id| Candidate::new(model, &site.receiver, id));
            choice = Choice { candidates: all.collect(), is_ambiguous: false };
        }
        if !choice.candidates.is_empty() {
            let call = Call {
                candidates: choice.candidates.iter().map(|candidate| candidate.id).collect(),
                is_ambiguous: choice.is_ambiguous,
                dispatch: site.dispatch.clone(),
                arguments: args.iter().map(|arg| (arg.ty.clone(), arg.span)).collect(),
            };
            self.record(site.name.span, Target::Call(call));
        } else if site.created.is_none() {
            self.unresolved(site.name, self.absence(&site.receiver));
        }
        // A missing supertype may have a better overload, unless this one fits exactly.
        let is_exact = |candidate: &Candidate| {
            args.iter().enumerate().all(|(at, arg)| arg.ty == *candidate.param(at))
        };
        let is_doubtful = is_open && !choice.candidates.iter().all(is_exact);
        if is_doubtful {
            self.unresolved(site.name, NameKind::Member);
        }
        match &choice.candidates[..] {
            [only] if !is_doubtful => self.infer(&site, only, &args, expected, true),
            several => {
                for (at, arg) in args.iter().enumerate() {
                    let sure = if is_doubtful { &[][..] } else { several };
                    let params = sure.iter().map(|candidate| (candidate, candidate.param(at)));
                    if let Some(expr) = arg.deferred {
                        self.undecided_argument(expr, params);
                    }
                }
                let infer = |candidate| self.infer(&site, candidate, &args, expected, false);
                let mut results: Vec<_> = several.iter().map(infer).collect();
                results.dedup();
                if results.len() == 1 && !is_doubtful { results.remove(0) } else { Type::Unknown }
            }
        }
    }

    fn is_open(&self, receiver: &Type) -> bool {
        let facets = self.model.facets(receiver);
        facets.iter().filter_map(Type::class).any(|class| self.model.has_unknown_ancestor(class))
    }

    /// The result of calling one method. With `walks`, the deferred arguments are walked too.
    fn infer(
        &mut self,
        site: &Site<'_>,
        method: &Candidate,
        args: &[Argument<'_>],
        expected: &Type,
        walks: bool,
    ) -> Type {
        let (model, id) = (self.model, method.id);
        let signature = model.signature(id);
        let own = (0..signature.bounds.len() as u32)
            .map(|index| TypeVar { owner: Decl::Member(id), index });
        let (result, diamond) = (site.created.clone()).unwrap_or_else(|| {
            (model.member_type(&site.receiver, id, &signature.result), Vec::new())
        });
        let mut inference = Inference::new(model, own.clone().chain(diamond).collect());
        for (var, given) in own.zip(&site.type_args) {
            inference.constrain(&Type::Var(var), Bound::Exact, given);
        }
        for (at, arg) in args.iter().enumerate().filter(|(_, arg)| arg.function().is_none()) {
            inference.constrain(method.param(at), Bound::Lower, &arg.ty);
        }
        inference.constrain(&result, Bound::Upper, expected);
        for (at, arg) in args.iter().enumerate() {
            let Some(expr) = arg.deferred else { continue };
            let (param, wanted) = (method.param(at), inference.apply(method.param(at)));
            if !walks {
                self.learn_from_function(&mut inference, param, expr, &Type::Unknown);
            } else if expr.is_function() {
                let returned = self.function(expr, &wanted);
                self.learn_from_function(&mut inference, param, expr, &returned);
            } else {
                let ty = self.expr_as(expr, &wanted);
                inference.constrain(param, Bound::Lower, &ty);
            }
        }
        if walks && site.created.is_none() {
            self.trace_call(site.name.span, &site.receiver, id, &inference);
        }
        inference.apply(&result)
    }
}

/// Whether it is a call that takes a lambda, whose parameters may depend on where the result goes.
fn passes_function(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call { args, .. } | ExprKind::New { args, body: None, .. } => {
            args.iter().any(|arg| arg.is_function() || passes_function(arg))
        }
        _ => false,
    }
}
