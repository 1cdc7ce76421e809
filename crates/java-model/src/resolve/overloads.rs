//! Choosing among methods of one name (JLS 15.12.2).

use smallvec::SmallVec;

use crate::semantics::Fit;
use crate::syntax::{Expr, ExprKind, Flags, Lambda, Span, Stmt, StmtKind};
use crate::{ClassId, Decl, MemberId, Model, Type};

/// An argument of a call.
pub(super) struct Argument<'e> {
    pub ty: Type,
    pub span: Span,
    /// An expression that waits for the type of its parameter before it is walked.
    pub deferred: Option<&'e Expr>,
    /// Whether it is a call such as `<T> T any()`, which has whatever type is wanted.
    pub is_free: bool,
}

impl Argument<'_> {
    pub fn of_type(ty: Type, span: Span) -> Self {
        Self { ty, span, deferred: None, is_free: false }
    }

    pub fn function(&self) -> Option<&Expr> {
        self.deferred.filter(|expr| expr.is_function())
    }
}

/// A method, with its parameters as seen through the receiver.
pub(super) struct Candidate {
    pub id: MemberId,
    params: Vec<Type>,
    /// Whether the last parameter takes the remaining arguments one by one.
    is_spread: bool,
}

impl Candidate {
    pub fn new(model: &Model, receiver: &Type, id: MemberId) -> Self {
        let params = model.signature(id).params.iter();
        Self {
            id,
            params: params.map(|param| model.member_type(receiver, id, param)).collect(),
            is_spread: false,
        }
    }

    /// The type that the argument at a position must have.
    pub fn param(&self, position: usize) -> &Type {
        match self.params.last() {
            Some(Type::Array(element)) if self.is_spread && position + 1 >= self.params.len() => {
                element
            }
            _ => self.params.get(position).unwrap_or(&Type::Unknown),
        }
    }

    /// Whether a type is a variable that the call infers. For a constructor, those of its class are.
    pub fn infers(&self, model: &Model, ty: &Type) -> bool {
        let Type::Var(var) = ty else { return false };
        var.owner == Decl::Member(self.id)
            || (var.owner == Decl::Class(self.id.class) && model.member(self.id).name == "<init>")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Subtyping,
    Boxing,
    Varargs,
}

pub(super) struct Choice {
    pub candidates: SmallVec<[Candidate; 1]>,
    pub is_ambiguous: bool,
}

/// The methods that the compiler may choose, and none if none can fit.
pub(super) fn choose(
    model: &Model,
    receiver: &Type,
    methods: &[MemberId],
    args: &[Argument<'_>],
) -> Choice {
    let mut chosen = SmallVec::<[Candidate; 1]>::new();
    for phase in [Phase::Subtyping, Phase::Boxing, Phase::Varargs] {
        let takes = |&&id: &&MemberId| match (phase, model.signature(id).params.len()) {
            (Phase::Varargs, count) => {
                model.member(id).flags.contains(Flags::VARARGS) && count <= args.len() + 1
            }
            (_, count) => count == args.len(),
        };
        let fitting = methods.iter().filter(takes).filter_map(|&id| {
            let candidate = Candidate {
                is_spread: phase == Phase::Varargs,
                ..Candidate::new(model, receiver, id)
            };
            let fits =
                args.iter().enumerate().map(|(at, arg)| fit(model, &candidate, arg, at, phase));
            let fit = fits.min().unwrap_or(Fit::Yes);
            (fit != Fit::No).then_some((candidate, fit))
        });
        let fitting: Vec<_> = fitting.collect();
        let is_beaten: Vec<bool> = (fitting.iter())
            .map(|(loser, _)| {
                fitting
                    .iter()
                    .any(|(rival, fit)| *fit == Fit::Yes && beats(model, rival, loser, args))
            })
            .collect();
        let is_settled = fitting.iter().any(|pair| pair.1 == Fit::Yes);
        let mut is_sure = chosen.is_empty() && args.iter().all(|arg| arg.function().is_none());
        for ((candidate, fit), _) in fitting.into_iter().zip(is_beaten).filter(|pair| !pair.1) {
            is_sure &= fit == Fit::Yes;
            if chosen.iter().all(|known| known.id != candidate.id) {
                chosen.push(candidate);
            }
        }
        if is_settled {
            return Choice { is_ambiguous: is_sure && chosen.len() > 1, candidates: chosen };
        }
    }
    Choice { candidates: chosen, is_ambiguous: false }
}

fn fit(model: &Model, candidate: &Candidate, arg: &Argument<'_>, at: usize, phase: Phase) -> Fit {
    let (param, is_free) = (candidate.param(at), |ty: &Type| candidate.infers(model, ty));
    if let Some(function) = arg.function() {
        return if is_free(param) { Fit::Maybe } else { function_fit(model, function, param) };
    }
    match (&arg.ty, param) {
        (_, Type::Primitive(_)) if arg.is_free => (phase != Phase::Subtyping).into(),
        _ if arg.is_free => model.fit(&Type::Null, param, &is_free),
        (Type::Unknown, Type::Class(ClassId::OBJECT, _)) if phase != Phase::Subtyping => Fit::Yes,
        (Type::Unknown, _) | (Type::Primitive(_), Type::Primitive(_) | Type::Unknown) => {
            model.erased_fit(&arg.ty, param)
        }
        (Type::Primitive(_), _) if phase != Phase::Subtyping => {
            model.fit(&arg.ty.clone().boxed(), param, &is_free)
        }
        (_, Type::Primitive(wanted)) if phase != Phase::Subtyping => match model.unboxed(&arg.ty) {
            Some(given) => given.widens_to(*wanted).into(),
            None => model.erased_fit(&arg.ty, param),
        },
        _ => model.fit(&arg.ty, param, &is_free),
    }
}

/// Whether a lambda or a method reference has the shape of a functional interface.
fn function_fit(model: &Model, function: &Expr, param: &Type) -> Fit {
    let class = match model.erasure(param) {
        Type::Class(class, _) if !model.has_unknown_ancestor(class) => class,
        Type::Class(..) | Type::Unknown => return Fit::Maybe,
        _ => return Fit::No,
    };
    let Some(method) = model.functional_method(class) else { return Fit::No };
    let ExprKind::Lambda(lambda) = &function.kind else { return Fit::Maybe };
    let wanted = model.signature(method);
    let has_result = wanted.result != Type::Void;
    let fits = wanted.params.len() == lambda.params.len()
        && gives_value(lambda).is_none_or(|gives| gives == has_result);
    // The types in the lambda may still rule it out.
    if fits { Fit::Maybe } else { Fit::No }
}

/// Whether a lambda has a result, if its text settles that.
fn gives_value(lambda: &Lambda) -> Option<bool> {
    fn first_return(statement: &Stmt) -> Option<bool> {
        match &statement.kind {
            StmtKind::Return(value) => Some(value.is_some()),
            _ => statement.inner().into_iter().flatten().find_map(first_return),
        }
    }
    match &lambda.body.kind {
        StmtKind::Expr(value) => match value.kind {
            ExprKind::Call { .. }
            | ExprKind::New { .. }
            | ExprKind::Assign { .. }
            | ExprKind::Unary { .. } => None,
            _ => Some(true),
        },
        _ => first_return(&lambda.body),
    }
}

/// Whether `a` is strictly more specific than `b`.
fn beats(model: &Model, a: &Candidate, b: &Candidate, args: &[Argument<'_>]) -> bool {
    let count =
        if a.is_spread { a.params.len().max(b.params.len()).max(args.len()) } else { args.len() };
    let at_least = |a: &Candidate, b: &Candidate| {
        (0..count).all(|at| {
            model.fit(a.param(at), b.param(at), &|ty| b.infers(model, ty)) != Fit::No
                && model.is_subclass(a.param(at), b.param(at))
        })
    };
    a.id != b.id && at_least(a, b) && !at_least(b, a)
}
