//! Subtypes, conversions and common supertypes, all of which may be uncertain.

use super::Known;
use crate::{ClassId, Model, Type};

/// Whether a value fits a type. `min` is "and", and `max` is "or".
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

impl Model {
    /// Whether the erasure of `sub` is certainly a subtype of that of `sup`.
    pub fn is_subclass(&self, sub: &Type, sup: &Type) -> bool {
        self.erased_fit(sub, sup) == Fit::Yes
    }

    /// Subtyping without type arguments, with primitives widening.
    pub(crate) fn erased_fit(&self, sub: &Type, sup: &Type) -> Fit {
        let subs = self.facets(sub);
        let fit = |sup: &Type| subs.iter().map(|sub| self.facet_fit(sub, sup)).max();
        self.facets(sup).iter().filter_map(fit).min().unwrap_or(Fit::Maybe)
    }

    fn facet_fit(&self, sub: &Type, sup: &Type) -> Fit {
        match (sub, sup) {
            (Type::Primitive(sub), Type::Primitive(sup)) => sub.widens_to(*sup).into(),
            (Type::Unknown, _) | (_, Type::Unknown) => Fit::Maybe,
            (Type::Primitive(_) | Type::Void, _) | (_, Type::Primitive(_) | Type::Void) => Fit::No,
            (Type::Null, _) | (_, Type::Class(ClassId::OBJECT, _)) => Fit::Yes,
            (Type::Class(sub, _), Type::Class(sup, _)) if self.inherits(*sub, *sup) => Fit::Yes,
            (Type::Class(sub, _), Type::Class(..)) if self.has_unknown_ancestor(*sub) => Fit::Maybe,
            (Type::Array(sub), Type::Array(sup)) => match (&**sub, &**sup) {
                (Type::Primitive(sub), Type::Primitive(sup)) => (sub == sup).into(),
                _ => self.erased_fit(sub, sup),
            },
            (Type::Array(_), Type::Class(Known::CLONEABLE | Known::SERIALIZABLE, _)) => Fit::Yes,
            _ => Fit::No,
        }
    }

    /// Subtyping with type arguments. They are inferred only roughly, so where they differ the
    /// answer is "maybe". `is_free` tells the variables that may still take any type.
    pub(crate) fn fit(&self, sub: &Type, sup: &Type, is_free: &impl Fn(&Type) -> bool) -> Fit {
        let erased = self.erased_fit(sub, sup);
        if erased != Fit::Yes || *sub == Type::Null || sub == sup || is_free(sup) {
            return erased;
        }
        let is_sure = match (sub, sup) {
            (Type::Array(sub), Type::Array(sup)) => return self.fit(sub, sup, is_free),
            (_, Type::Class(class, wanted)) if !wanted.is_empty() => {
                let given = self.as_supertype(sub, *class).unwrap_or_default();
                given
                    .args()
                    .iter()
                    .zip(wanted.iter())
                    .all(|(arg, wanted)| self.contains(wanted, arg, is_free))
            }
            (Type::Wildcard(bounds), Type::Var(_)) => bounds.upper == *sup,
            (Type::Var(var), Type::Var(_)) => self.bound(*var) == *sup,
            (Type::Class(..) | Type::Array(_), Type::Var(_)) => return Fit::No,
            (_, Type::Wildcard(bounds)) => {
                return bounds
                    .lower
                    .as_ref()
                    .map_or(Fit::Maybe, |lower| self.erased_fit(sub, lower));
            }
            _ => true,
        };
        if is_sure { Fit::Yes } else { Fit::Maybe }
    }

    fn contains(&self, wanted: &Type, given: &Type, is_free: &impl Fn(&Type) -> bool) -> bool {
        match wanted {
            _ if wanted == given || *given == Type::Unknown || is_free(wanted) => true,
            Type::Wildcard(bounds) => {
                let holds = |lower: &Type| is_free(lower) || self.is_subclass(lower, given);
                self.is_subclass(given, &bounds.upper) && bounds.lower.as_ref().is_none_or(holds)
            }
            Type::Class(class, args) => {
                given.class() == Some(*class)
                    && args.iter().zip(given.args()).all(|(a, b)| self.contains(a, b, is_free))
            }
            _ => false,
        }
    }

    /// The least type that holds values of both types, after boxing.
    pub(crate) fn common_supertype(&self, a: Type, b: Type) -> Type {
        let (a, b) = (a.boxed(), b.boxed());
        if a == b || b == Type::Null {
            return a;
        } else if a == Type::Null {
            return b;
        }
        let (near, far) = (self.facets(&a), self.facets(&b));
        let is_unknown = |ty: &Type| match ty {
            Type::Class(class, _) => self.has_unknown_ancestor(*class),
            other => !matches!(other, Type::Array(_)),
        };
        if near.iter().chain(&far).any(is_unknown) {
            return Type::Unknown;
        }
        if let (Type::Array(a), Type::Array(b)) = (&near[0], &far[0])
            && ![a, b].iter().any(|element| matches!(***element, Type::Primitive(_)))
        {
            return self.common_supertype((**a).clone(), (**b).clone()).into_array();
        }
        let mut shared: Vec<ClassId> = Vec::new();
        for class in near.iter().filter_map(Type::class).flat_map(|class| self.lineage(class)) {
            if self.is_subclass(&b, &Type::raw(class))
                && !shared.iter().any(|&other| self.inherits(other, class))
            {
                shared.retain(|&other| !self.inherits(class, other));
                shared.push(class);
            }
        }
        self.intersection(shared.into_iter().map(|class| self.merged(class, &a, &b)).collect())
    }

    /// `class` with the type arguments that two of its subtypes agree on.
    fn merged(&self, class: ClassId, a: &Type, b: &Type) -> Type {
        let [a, b] = [a, b].map(|ty| self.as_supertype(ty, class).unwrap_or_default());
        let args = a.args().iter().zip(b.args()).map(|pair| match pair {
            (a, b) if a == b => a.clone(),
            (known, Type::Unknown) | (Type::Unknown, known) => known.clone(),
            _ => Type::Unknown,
        });
        Type::Class(class, args.collect())
    }
}
