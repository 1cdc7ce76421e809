//! The syntax of a source file, with no name resolved.
//!
//! What the language declares implicitly is here too, flagged [`Flags::IMPLICIT`]: default
//! constructors, `values` and `valueOf`, and a record's fields, accessors and constructor.

mod code;
mod declarations;
mod lexer;
mod literal;
mod parse;

use std::ops::Range;

pub use code::{
    Block, Case, Catch, Expr, ExprKind, Lambda, Literal, Operator, Pattern, Stmt, StmtKind, Switch,
    Variable,
};
pub use declarations::{
    Annotation, ClassDecl, ClassIndex, ClassKind, Flags, Import, MemberDecl, MemberKind, Primitive,
    Segment, TypeKind, TypeParam, TypeRef, Unit,
};
pub use lexer::{Token, TokenKind, tokens};
pub(crate) use literal::identifier;
pub(crate) use parse::{Forms, parse};

/// A simple name.
pub type Name = smol_str::SmolStr;

/// A range of bytes in a file's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The empty span at an offset.
    pub fn at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }

    /// The same as a range to slice with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether the byte at `offset` lies in it.
    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    /// Whether it holds no text.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A name and where it is written.
#[derive(Debug, Clone, Default)]
pub struct Ident {
    /// The name, with Unicode escapes decoded.
    pub name: Name,
    /// Empty if the name is implied.
    pub span: Span,
}

/// `name` within `package`.
pub(crate) fn qualified(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { [package, ".", name].concat() }
}
