//! The results of resolution.

use smallvec::SmallVec;

use crate::syntax::{Name, Span};
use crate::{ClassId, MemberId, Type};

/// One thing that code refers to.
#[derive(Debug, Clone)]
pub struct Use {
    /// The name that refers to it. It is empty, at the place in question, for an implied use.
    pub span: Span,
    /// What it refers to.
    pub target: Target,
}

/// What a [`Use`] refers to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Target {
    /// A class by name.
    Type(ClassId),
    /// The class in `X.class`.
    ClassLiteral(ClassId),
    /// A local or anonymous class is declared here.
    LocalClass(ClassId),
    /// An instance of exactly this class is created.
    Instance(ClassId),
    /// A field or an enum constant.
    Field(MemberId),
    /// A field is given a value, by an assignment or by its initializer.
    Store(MemberId, Origin),
    /// A method or a constructor.
    Call(Call),
    /// The value of a string literal, or of several that are joined.
    Text(String),
    /// The span is an expression whose inferred type depends on the type that is wanted.
    Conversion {
        /// The type that is wanted.
        to: Type,
        /// Whether it fits only by the rules before Java 8.
        is_outdated: bool,
    },
    /// A value of this erased type, or an array of such, may become a mere `Object` other than as
    /// an argument. The type is unknown for whatever a lambda or a method reference gives.
    Widening(Type),
    /// A name that could not be resolved. It may mean anything of that name.
    Unresolved {
        /// The name, which for a type may have dots.
        name: Name,
        /// What it must be the name of.
        kind: NameKind,
    },
}

/// What an unresolved name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// A class that is not there.
    Type,
    /// A member that its class in the JDK does not have.
    AbsentFromJdk,
    /// Any other member, or any word in code that could not be parsed.
    Member,
}

/// A call, written or implied.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Call {
    /// The method that the compiler chooses. Where that is uncertain, all that it may choose.
    pub candidates: SmallVec<[MemberId; 1]>,
    /// Whether the candidates certainly all fit equally well, which `javac` rejects.
    pub is_ambiguous: bool,
    /// How the method that runs is found.
    pub dispatch: Dispatch,
    /// The type and place of each argument. The type of a lambda is unknown.
    pub arguments: Vec<(Type, Span)>,
}

/// How a call finds the method that runs.
#[derive(Debug, Clone)]
pub enum Dispatch {
    /// It is the candidate itself: a constructor, or a call through `super`.
    Direct,
    /// If the candidate is virtual, by the class of the receiver.
    Receiver {
        /// The erased static type of the receiver.
        class: ClassId,
        /// Where its value comes from.
        origin: Origin,
    },
}

/// Where a value comes from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Origin {
    /// From anywhere.
    #[default]
    Any,
    /// It is null, or a new instance of exactly one of these classes.
    Created(SmallVec<[ClassId; 2]>),
    /// From a field.
    Field(MemberId),
}

impl Origin {
    /// The origin of a value that comes from either.
    pub(crate) fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Created(mut all), Self::Created(more)) => {
                all.extend(more);
                Self::Created(all)
            }
            _ => Self::Any,
        }
    }
}
