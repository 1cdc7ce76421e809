//! The words of the analysis: what is needed of a declaration, and why.

use std::fmt;

use java_model::syntax::Flags;
use java_model::{ClassId, Decl, MemberId, Model};
use serde::{Deserialize, Serialize};

/// What is needed of a declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// The compiler needs the class.
    Exists(ClassId),
    /// Its static initializers may run.
    Initialized(ClassId),
    /// There may be an object of exactly this class.
    Instantiated(ClassId),
    /// Its `Class` object may be handed to reflection.
    Exposed(ClassId),
    /// The compiler needs the member. A method may be a stub; a field keeps its initializer.
    Declared(MemberId),
    /// Its code may run.
    Runs(MemberId),
}

impl Fact {
    pub fn decl(self) -> Decl {
        match self {
            Self::Exists(class)
            | Self::Initialized(class)
            | Self::Instantiated(class)
            | Self::Exposed(class) => Decl::Class(class),
            Self::Declared(member) | Self::Runs(member) => Decl::Member(member),
        }
    }

    /// The facts that keep a declaration fit for any use.
    pub fn all_of(model: &Model, decl: Decl) -> Vec<Self> {
        let class = decl.class();
        let members: Vec<_> = match decl {
            Decl::Class(_) => model.members(class).collect(),
            Decl::Member(member) => vec![member],
        };
        let has_instance = !model.class(class).flags.contains(Flags::ABSTRACT)
            && members.iter().any(|&member| !model.member(member).is_static());
        let own =
            [Some(Self::Initialized(class)), has_instance.then_some(Self::Instantiated(class))];
        members.into_iter().map(Self::Runs).chain(own.into_iter().flatten()).collect()
    }
}

/// Why a step of a chain follows from the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Reason {
    Entry,
    Framework,
    Requested,
    Covered,
    Observed,
    Referenced,
    Called,
    Dispatch,
    Callback,
    Delegation,
    Initialization,
    Parent,
    Part,
    Override,
    Unresolved,
    Reflection,
    Serialization,
    Resource,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Entry => "it is the test",
            Self::Framework => "the test framework uses it",
            Self::Requested => "it was asked for",
            Self::Covered => "coverage shows that it ran",
            Self::Observed => "a trial run missed it",
            Self::Referenced => "it is referenced",
            Self::Called => "it is called",
            Self::Dispatch => "a virtual call may land on it",
            Self::Callback => "library code may call it",
            Self::Delegation => "its class needs a constructor",
            Self::Initialization => "initialization takes it in",
            Self::Parent => "it holds the above",
            Self::Part => "it is part of the above",
            Self::Override => "it overrides, or is overridden by, what stays",
            Self::Unresolved => "a name that could not be resolved may mean it",
            Self::Reflection => "reflection may use it",
            Self::Serialization => "serialization may use it",
            Self::Resource => "a resource names it",
        })
    }
}
