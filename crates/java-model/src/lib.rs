#![doc = include_str!("../README.md")]

mod diagnostic;
mod error;
mod library;
mod resolve;
mod semantics;
mod source;
pub mod syntax;

pub use diagnostic::Diagnostic;
pub use error::Error;
pub use library::{Jdk, expand_classpath};
pub use resolve::{Instance, Trace};
pub use semantics::{
    Call, Class, ClassId, Decl, Dispatch, Header, Member, MemberId, Model, NameKind, Origin,
    Signature, Sources, Target, Type, TypeList, TypeVar, Use, Wildcard,
};
pub use source::{FileId, Listing, SourceFile, files_under};
pub use syntax::{Token, TokenKind, tokens};
/// The crates of the lists in [`Call`] and [`Origin`], and of [`syntax::Name`].
pub use {smallvec, smol_str};
