//! Types, and the operations on them that need no hierarchy.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Known;
use crate::syntax::{Flags, Primitive};
use crate::{ClassId, Decl, Model, TypeList};

/// A chain of bounds longer than this is taken for a cycle.
const MAX_BOUNDS: usize = 32;

/// A resolved type.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Type {
    /// It could not be worked out, and may be anything.
    #[default]
    Unknown,
    /// `void`.
    Void,
    /// The type of `null`.
    Null,
    /// `int` and its like.
    Primitive(Primitive),
    /// A class with its own type arguments, and then those of its enclosing instances. A raw type
    /// has none.
    Class(ClassId, TypeList),
    /// An array of this element.
    Array(Arc<Type>),
    /// A type variable.
    Var(TypeVar),
    /// A wildcard, or outside of type arguments the capture of one.
    Wildcard(Arc<Wildcard>),
    /// `A & B`.
    Intersection(TypeList),
}

/// A type parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeVar {
    /// The class or method that declares it.
    pub owner: Decl,
    /// Its position there.
    pub index: u32,
}

/// The bounds of a wildcard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wildcard {
    /// What follows `extends`, or `Object`.
    pub upper: Type,
    /// What follows `super`.
    pub lower: Option<Type>,
}

impl Type {
    /// A class without type arguments.
    pub fn raw(class: ClassId) -> Self {
        Self::Class(class, TypeList::default())
    }

    /// The class of a class type.
    pub fn class(&self) -> Option<ClassId> {
        match self {
            Self::Class(class, _) => Some(*class),
            _ => None,
        }
    }

    /// The type arguments of a class type.
    pub fn args(&self) -> &[Type] {
        match self {
            Self::Class(_, args) => args,
            _ => &[],
        }
    }

    /// The type itself, or the innermost element of an array.
    pub fn innermost(&self) -> &Type {
        match self {
            Self::Array(element) => element.innermost(),
            other => other,
        }
    }

    /// Whether the type or any part of it passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Self::Class(_, parts) | Self::Intersection(parts) => {
                    parts.iter().any(|part| part.any(test))
                }
                Self::Array(element) => element.any(test),
                Self::Wildcard(bounds) => {
                    bounds.upper.any(test)
                        || bounds.lower.as_ref().is_some_and(|lower| lower.any(test))
                }
                _ => false,
            }
    }

    pub(crate) fn into_array(self) -> Self {
        Self::Array(Arc::new(self))
    }

    pub(crate) fn wildcard(upper: Type, lower: Option<Type>) -> Self {
        Self::Wildcard(Arc::new(Wildcard { upper, lower }))
    }

    pub(crate) fn boxed(self) -> Self {
        match self {
            Self::Primitive(primitive) => Self::raw(Known::box_of(primitive)),
            other => other,
        }
    }

    /// The type with each variable replaced for which `value` has a type.
    pub(crate) fn substitute(&self, value: &impl Fn(TypeVar) -> Option<Type>) -> Type {
        let all = |types: &[Type]| types.iter().map(|ty| ty.substitute(value)).collect();
        match self {
            Self::Var(var) => value(*var).unwrap_or(Self::Var(*var)),
            Self::Class(class, args) if !args.is_empty() => Self::Class(*class, all(args)),
            Self::Intersection(parts) => Self::Intersection(all(parts)),
            Self::Array(element) => element.substitute(value).into_array(),
            Self::Wildcard(bounds) => {
                let lower = bounds.lower.as_ref().map(|lower| lower.substitute(value));
                Self::wildcard(bounds.upper.substitute(value), lower)
            }
            other => other.clone(),
        }
    }
}

impl Model {
    pub(crate) fn object(&self) -> Type {
        Type::raw(ClassId::OBJECT)
    }

    pub(crate) fn intersection(&self, mut parts: Vec<Type>) -> Type {
        match parts.len() {
            0 | 1 => parts.pop().unwrap_or_else(|| self.object()),
            _ => Type::Intersection(parts.into()),
        }
    }

    /// The type parameters that the arguments of a [`Type::Class`] stand for.
    pub(crate) fn type_vars(&self, class: ClassId) -> impl Iterator<Item = TypeVar> {
        let instance = |&inner: &ClassId| {
            let is_member = matches!(self.parent(Decl::Class(inner)), Some(Decl::Class(_)));
            let inner = self.class(inner);
            if is_member && !inner.flags.contains(Flags::STATIC) { inner.outer } else { None }
        };
        std::iter::successors(Some(class), instance).flat_map(|class| {
            let count = self.class(class).type_params.len() as u32;
            (0..count).map(move |index| TypeVar { owner: Decl::Class(class), index })
        })
    }

    /// The type of `this` in a class.
    pub fn this_type(&self, class: ClassId) -> Type {
        Type::Class(class, self.type_vars(class).map(Type::Var).collect())
    }

    pub(crate) fn is_raw(&self, ty: &Type) -> bool {
        matches!(ty, Type::Class(class, args) if args.is_empty() && self.type_vars(*class).next().is_some())
    }

    /// A type from the declaration of `owner`'s class, with `owner`'s type arguments put in.
    pub(crate) fn seen_from(&self, owner: &Type, ty: &Type) -> Type {
        match owner {
            Type::Class(class, args) if !args.is_empty() => ty.substitute(&|var| {
                let position = self.type_vars(*class).position(|own| own == var)?;
                Some(args.get(position).cloned().unwrap_or_default())
            }),
            _ if self.is_raw(owner) => self.erasure(ty),
            _ => ty.clone(),
        }
    }

    pub(crate) fn bound(&self, var: TypeVar) -> Type {
        let bounds = match var.owner {
            Decl::Class(class) => &self.header(class).bounds,
            Decl::Member(member) => &self.signature(member).bounds,
        };
        bounds.get(var.index as usize).cloned().unwrap_or_default()
    }

    /// The type itself, or the bound of a variable or a capture.
    pub fn upper_bound(&self, ty: &Type) -> Type {
        let mut ty = ty.clone();
        for _ in 0..MAX_BOUNDS {
            ty = match &ty {
                Type::Var(var) => self.bound(*var),
                Type::Wildcard(bounds) => bounds.upper.clone(),
                _ => return ty,
            };
        }
        Type::Unknown
    }

    /// The types that a value of `ty` has all at once: no variable, capture or intersection.
    pub(crate) fn facets(&self, ty: &Type) -> SmallVec<[Type; 1]> {
        let (mut facets, mut at) = (SmallVec::from_buf([self.upper_bound(ty)]), 0);
        while let Some(facet) = facets.get(at) {
            match facet.clone() {
                Type::Intersection(_) if facets.len() > MAX_BOUNDS => facets[at] = Type::Unknown,
                Type::Intersection(parts) => {
                    facets.remove(at);
                    facets.insert_many(at, parts.iter().map(|part| self.upper_bound(part)));
                }
                _ => at += 1,
            }
        }
        facets
    }

    /// The type without type arguments and variables.
    pub fn erasure(&self, ty: &Type) -> Type {
        let erase = |facet: &Type| match facet {
            Type::Class(class, _) => Type::raw(*class),
            Type::Array(element) => self.erasure(element).into_array(),
            other => other.clone(),
        };
        match ty {
            Type::Var(_) | Type::Wildcard(_) | Type::Intersection(_) => erase(&self.facets(ty)[0]),
            plain => erase(plain),
        }
    }

    pub(crate) fn unboxed(&self, ty: &Type) -> Option<Primitive> {
        self.facets(ty).iter().find_map(|facet| match facet {
            Type::Primitive(primitive) => Some(*primitive),
            other => Known::boxed_in(other.class()?),
        })
    }

    /// Gives each wildcard argument the bound of its parameter too, so that `EnumMap<?, ?>` still
    /// has enums for keys at the end of a chain of calls.
    pub(crate) fn capture(&self, ty: &Type) -> Type {
        let Type::Class(class, args) = ty else { return ty.clone() };
        if !args.iter().any(|arg| matches!(arg, Type::Wildcard(_))) {
            return ty.clone();
        }
        let captured = self.type_vars(*class).zip(args.iter()).map(|(var, arg)| {
            let Type::Wildcard(bounds) = arg else { return arg.clone() };
            let declared = self.seen_from(ty, &self.bound(var));
            let upper = if self.is_subclass(&bounds.upper, &declared) {
                return arg.clone();
            } else if self.is_subclass(&declared, &bounds.upper) {
                declared
            } else {
                self.intersection(vec![bounds.upper.clone(), declared])
            };
            Type::wildcard(upper, bounds.lower.clone())
        });
        Type::Class(*class, captured.collect())
    }
}
