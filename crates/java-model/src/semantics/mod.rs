//! Declarations and types, whether from source or from class files.

mod class;
mod display;
mod headers;
mod hierarchy;
mod imports;
mod model;
mod overriding;
mod scope;
mod signature;
mod subtyping;
mod type_list;
mod types;
mod uses;

pub(crate) use class::Known;
pub use class::{Class, ClassId, Decl, Header, Member, MemberId, Signature};
use imports::Imported;
pub use model::{Model, Sources};
pub(crate) use scope::Scope;
pub(crate) use subtyping::Fit;
pub use type_list::TypeList;
pub use types::{Type, TypeVar, Wildcard};
pub use uses::{Call, Dispatch, NameKind, Origin, Target, Use};
