//! The type arguments of a generic call. This is a sketch of JLS 18: what it cannot settle stays
//! unknown.

use crate::{Model, Type, TypeVar};

/// How deep into type arguments a constraint is followed.
const MAX_DEPTH: u32 = 6;
/// A larger inferred type is dropped: a chain of calls can double one at each step.
const MAX_PARTS: u32 = 200;

/// How a type bounds a variable, from the strongest evidence to the weakest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bound {
    Exact,
    /// The type is a subtype of the variable.
    Lower,
    Upper,
}

pub(super) struct Inference<'m> {
    model: &'m Model,
    vars: Vec<TypeVar>,
    bounds: Vec<(TypeVar, Bound, Type)>,
}

impl<'m> Inference<'m> {
    pub fn new(model: &'m Model, vars: Vec<TypeVar>) -> Self {
        Self { model, vars, bounds: Vec::new() }
    }

    /// Learns from `known` standing in that relation to `formal`, in which the variables occur.
    pub fn constrain(&mut self, formal: &Type, bound: Bound, known: &Type) {
        if !self.vars.is_empty() {
            self.relate(formal, bound, known, 0);
        }
    }

    fn relate(&mut self, formal: &Type, bound: Bound, known: &Type, depth: u32) {
        let model = self.model;
        match (formal, known) {
            _ if depth > MAX_DEPTH => {}
            (_, Type::Null | Type::Void) => {}
            (_, Type::Unknown) if bound != Bound::Lower || depth > 0 => {}
            (Type::Var(var), _) if self.vars.contains(var) => {
                self.bounds.push((*var, bound, known.clone().boxed()))
            }
            (Type::Array(formal), _) => {
                if let Type::Array(known) = model.upper_bound(known) {
                    self.relate(formal, bound, &known, depth + 1);
                }
            }
            (Type::Wildcard(formal), _) => match (&formal.lower, known) {
                (Some(lower), Type::Wildcard(known)) => {
                    known
                        .lower
                        .iter()
                        .for_each(|part| self.relate(lower, Bound::Upper, part, depth + 1));
                }
                (Some(lower), _) => self.relate(lower, Bound::Upper, known, depth + 1),
                (None, _) => self.relate(&formal.upper, Bound::Lower, known, depth + 1),
            },
            (Type::Class(class, args), _) if !args.is_empty() && bound != Bound::Upper => {
                let known = model.as_supertype(&model.capture(known), *class).unwrap_or_default();
                for (formal, known) in args.iter().zip(known.args()) {
                    self.relate(formal, Bound::Exact, known, depth + 1);
                }
            }
            (Type::Class(_, args), Type::Class(class, wanted)) if !args.is_empty() => {
                let formal = model.as_supertype(formal, *class).unwrap_or_default();
                for (formal, wanted) in formal.args().iter().zip(wanted.iter()) {
                    match wanted {
                        Type::Wildcard(_) if matches!(formal, Type::Wildcard(_)) => {}
                        Type::Wildcard(wildcard) => match &wildcard.lower {
                            Some(lower) => self.relate(formal, Bound::Lower, lower, depth + 1),
                            None if wildcard.upper == model.object() => {}
                            None => self.relate(formal, Bound::Upper, &wildcard.upper, depth + 1),
                        },
                        _ => self.relate(formal, Bound::Exact, wanted, depth + 1),
                    }
                }
            }
            _ => {}
        }
    }

    /// The type with what is known so far put in for the variables.
    pub fn apply(&self, ty: &Type) -> Type {
        if self.vars.is_empty() {
            return ty.clone();
        }
        let applied = ty.substitute(&|var| self.vars.contains(&var).then(|| self.solve(var)));
        let mut parts = 0;
        let is_huge = applied.any(&mut |_| {
            parts += 1;
            parts > MAX_PARTS
        });
        if is_huge { Type::Unknown } else { applied }
    }

    fn solve(&self, var: TypeVar) -> Type {
        let all = |kind| {
            let bounds = self.bounds.iter().filter(move |bound| bound.0 == var && bound.1 == kind);
            bounds.map(|bound| bound.2.clone())
        };
        (all(Bound::Exact).next())
            .or_else(|| all(Bound::Lower).reduce(|a, b| self.model.common_supertype(a, b)))
            .or_else(|| {
                all(Bound::Upper).reduce(|a, b| if self.model.is_subclass(&b, &a) { b } else { a })
            })
            .unwrap_or_default()
    }
}
