//! Removing, stubbing and completing classes and members.

use java_model::syntax::{ClassKind, Flags, MemberDecl, MemberKind, Span};
use java_model::{ClassId, Decl, MemberId};

use super::Rewriter;
use crate::fact::Fact;
use crate::reach::Decision;
use crate::repair::{Cause, Cut, SUFFIX, missing_methods};

impl Rewriter<'_> {
    pub(super) fn class(&mut self, class: ClassId) {
        let (model, sweep) = (self.model, self.sweep);
        let Some(syntax) = model.class_syntax(class) else { return };
        if !sweep.reach.graph.holds(Fact::Exists(class)) {
            // A local class goes with the code around it.
            if syntax.local.is_none() {
                self.remove(syntax.span);
            }
            return;
        }
        self.drop_annotations(Decl::Class(class));
        for member in model.members(class) {
            let written = model
                .member_syntax(member)
                .filter(|syntax| !syntax.flags.contains(Flags::IMPLICIT));
            written.into_iter().for_each(|syntax| self.member(member, syntax));
        }
        syntax.nested.iter().for_each(|&nested| self.class(model.class_at(self.id, nested)));

        let end = syntax.span.end.saturating_sub(1);
        for head in missing_methods(model, class, &sweep.renamed) {
            let stub = self.stub(format!("{} lacks `{head}`", model.name(class)), None);
            let separator = if syntax.kind == ClassKind::Enum { "; " } else { "" };
            self.edits.insert(end, format!("{separator}{head} {{ {stub} }} "));
            self.note(end, Cause::Library, format!("added a stub for `{head}`"));
        }
    }

    fn member(&mut self, id: MemberId, syntax: &MemberDecl) {
        let (model, sweep) = (self.model, self.sweep);
        match (sweep.reach.decision(model, Decl::Member(id)), &syntax.body) {
            (Decision::Remove, _) => return self.remove(self.with_comma(syntax)),
            (Decision::Dummy, Some(body)) if !syntax.flags.contains(Flags::DAMAGED) => {
                let start = syntax.delegation().map_or(body.span.start + 1, |call| call.end);
                let stub = self.stub(model.show(Decl::Member(id)), Some(id));
                self.edits.replace(Span { start, ..body.span }, format!(" {stub} }}"));
            }
            _ => sweep.damage.cuts(id).into_iter().for_each(|cut| self.cut(cut)),
        }
        self.drop_annotations(Decl::Member(id));
        if sweep.renamed.contains(&id) {
            let name = &syntax.name.name;
            self.edits.insert(syntax.name.span.end, SUFFIX);
            let change =
                format!("renamed {name} to {name}{SUFFIX}: it clashes with a method of the JDK");
            self.note(syntax.name.span.start, Cause::Library, change);
        }
    }

    fn cut(&mut self, Cut { span, offset, flaw, completes, caught }: Cut) {
        let stub = self.stub(format!("{}: {}", self.place(offset), flaw.message), None);
        let throws: String =
            caught.iter().map(|ty| format!("if (false) throw ({ty}) null; ")).collect();
        let guard = if completes { "if (true) " } else { "" };
        self.edits.replace(span, format!("{{ {throws}{guard}{stub} }}"));
        self.note(offset, flaw.cause, format!("cut a statement: {}", flaw.message));
    }

    fn drop_annotations(&mut self, decl: Decl) {
        for (annotation, flaw) in self.sweep.damage.dropped_annotations(decl) {
            let change = format!("dropped @{}: {}", annotation.name(), flaw.message);
            let is_inert = matches!(annotation.name(), "Override" | "Generated");
            if self.sweep.reach.is_reflective && !is_inert {
                let place = self.place(annotation.span.start);
                self.tree.silent_losses.push(format!("{change} ({place})"));
            }
            self.edits.replace(annotation.span, "");
            self.note(annotation.span.start, flaw.cause, change);
        }
    }

    /// The text of a member, which for an enum constant includes its comma.
    fn with_comma(&self, member: &MemberDecl) -> Span {
        let after = &self.file.text[member.span.end as usize..];
        match after.trim_start().strip_prefix(',') {
            Some(rest) if member.kind == MemberKind::EnumConstant => {
                Span { end: (self.file.text.len() - rest.len()) as u32, ..member.span }
            }
            _ => member.span,
        }
    }

    /// Removes a declaration with its Javadoc.
    fn remove(&mut self, span: Span) {
        let comments = &self.file.unit().comments;
        let above =
            comments[..comments.partition_point(|comment| comment.end <= span.start)].last();
        let doc = above.filter(|&&comment| {
            self.file.slice(comment).starts_with("/**")
                && self
                    .file
                    .slice(Span { start: comment.end, end: span.start })
                    .trim_start()
                    .is_empty()
        });
        self.edits.replace(Span { start: doc.map_or(span.start, |doc| doc.start), ..span }, "");
    }
}
