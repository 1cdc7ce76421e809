//! Casts that bring back the types of older Java.

use java_model::syntax::Span;
use java_model::{Call, MemberId, Model, Target, Type, Use};

use super::Cause;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Cast {
    pub span: Span,
    /// The name of an erased type.
    pub to: String,
    pub cause: Cause,
}

impl Cast {
    /// A cast to the erasure of a type, if that can be named.
    pub fn erasing(model: &Model, span: Span, ty: &Type, cause: Cause) -> Option<Self> {
        let ty = model.erasure(ty);
        let is_named = ty.innermost().class().is_none_or(|class| {
            model
                .enclosing(class)
                .all(|id| model.class_syntax(id).is_none_or(|syntax| syntax.local.is_none()))
        });
        (is_named && *ty.innermost() != Type::Unknown).then(|| Self {
            span,
            to: model.show_type(&ty),
            cause,
        })
    }
}

/// The cast that a use is known to need without asking `javac`.
pub(crate) fn needed_cast(model: &Model, found: &Use) -> Option<Cast> {
    match &found.target {
        Target::Conversion { to, is_outdated: true } => {
            Cast::erasing(model, found.span, to, Cause::Language)
        }
        Target::Call(call) if call.is_ambiguous => older_overload(model, call),
        _ => None,
    }
}

/// `toArray(null)` became ambiguous when a default method joined the old one.
fn older_overload(model: &Model, call: &Call) -> Option<Cast> {
    let is_newer = |&method: &MemberId| {
        let (class, takes_function) = (model.class(method.class), |ty: &Type| {
            ty.class().is_some_and(|class| model.package(class) == "java.util.function")
        });
        class.in_jdk
            && ((class.kind.is_interface() && !model.member(method).is_abstract())
                || model.signature(method).params.iter().any(takes_function))
    };
    let (newer, older): (Vec<_>, Vec<_>) = call.candidates.iter().copied().partition(is_newer);
    let ([newer, ..], [older]) = (&newer[..], &older[..]) else { return None };
    let pairs = model.signature(*older).params.iter().zip(&model.signature(*newer).params);
    let (_, span, to) = (call.arguments.iter().zip(pairs))
        .map(|((ty, span), (old, new))| (*ty == Type::Null && old != new, *span, old))
        .find(|pair| pair.0)?;
    Cast::erasing(model, span, to, Cause::Library)
}
