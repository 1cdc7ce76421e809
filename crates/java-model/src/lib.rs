#![doc = include_str!("../README.md")]

mod diagnostic;
mod error;
mod library;
mod model;
mod resolve;
mod semantics;
mod source;
pub mod syntax;

pub use diagnostic::Diagnostic;
pub use error::Error;
pub use library::{Jdk, expand_classpath};
pub use model::{Model, Sources};
pub use resolve::{Call, Dispatch, Instance, NameKind, Origin, Target, Trace, Use};
pub use semantics::{
    Class, ClassId, Decl, Header, Member, MemberId, Signature, Type, TypeList, TypeVar, Wildcard,
};
pub use source::{FileId, Listing, SourceFile, Token, TokenKind, files_under, tokens};
