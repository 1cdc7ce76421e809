//! What the code in a declaration refers to.
//!
//! A walk over one member gives each expression a type and records each [`Use`]. It includes the
//! local classes in that member, because they see its variables.
//!
//! The rules are those of the language specification, chapters 6 and 15, for code that need not
//! compile. Where a class is missing or inference gives up, a type is [`Unknown`](crate::Type), and
//! fits everywhere *maybe*. So a call has *candidates*: the one method that `javac` chooses, or all
//! that it may choose. The invariant is that `javac`'s choice is among them, or else the name is
//! recorded as unresolved. A *trial* types an expression without recording its uses, as is needed
//! for an argument whose type depends on the method that is chosen.

mod calls;
mod creation;
mod expressions;
mod functions;
mod inference;
mod names;
mod overloads;
mod statements;
mod trace;
mod walker;

pub use trace::{Instance, Trace};
use walker::Walker;

use crate::{Decl, MemberId, Model, Use};

impl Model {
    /// What the head of a source declaration refers to: its annotations, supertypes, bounds,
    /// parameters, result and exceptions.
    pub fn signature_uses(&self, decl: Decl) -> &[Use] {
        if !self.is_source(decl.class()) {
            return &[];
        }
        let cell = match decl {
            Decl::Class(class) => &self.class(class).signature_uses,
            Decl::Member(member) => &self.member(member).signature_uses,
        };
        cell.get_or_init(|| Walker::new(self, decl).signature())
    }

    /// What the body or the initializer of a source member refers to, written or implied. Lambdas
    /// are part of it; the members of a local class have uses of their own.
    pub fn body_uses(&self, member: MemberId) -> &[Use] {
        let cell = &self.member(member).body_uses;
        if cell.get().is_none() && self.is_source(member.class) {
            let around =
                std::iter::successors(Some(Decl::Member(member)), |&decl| self.parent(decl));
            let outermost = around.filter(|decl| matches!(decl, Decl::Member(_))).last();
            // The second walk is for a class that the first could not reach in damaged code.
            for decl in outermost.into_iter().chain([Decl::Member(member)]) {
                if let (Decl::Member(start), None) = (decl, cell.get()) {
                    Walker::new(self, decl).member(start);
                }
            }
        }
        cell.get().map_or(&[], Vec::as_slice)
    }
}
