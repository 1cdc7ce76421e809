//! Declarations and types, whether from source or from class files.

mod class;
mod display;
mod headers;
mod hierarchy;
mod imports;
mod overriding;
mod scope;
mod subtyping;
mod type_list;
mod types;

pub(crate) use class::Known;
pub use class::{Class, ClassId, Decl, Header, Member, MemberId, Signature};
pub(crate) use imports::Imported;
pub(crate) use scope::Scope;
pub(crate) use subtyping::Fit;
pub use type_list::TypeList;
pub use types::{Type, TypeVar, Wildcard};
