//! A file and a class while they are measured.

use foldhash::HashMap;
use java_model::syntax::{ClassDecl, Flags, MemberDecl, Span};
use java_model::{
    ClassId, Decl, FileId, MemberId, Model, NameKind, SourceFile, Target, Trace, Use,
};

use crate::lexemes::Lexemes;

/// What all groups need of a file.
pub(crate) struct Scanned<'m> {
    pub model: &'m Model,
    id: FileId,
    pub source: &'m SourceFile,
    pub lexemes: Lexemes<'m>,
    /// Empty unless names are resolved.
    pub trace: Trace,
    /// [`Unit::parentheses`](java_model::syntax::Unit::parentheses), in order.
    pub parentheses: Vec<u32>,
}

/// One class of a file.
pub(crate) struct Subject<'a> {
    pub file: &'a Scanned<'a>,
    pub id: ClassId,
    pub decl: &'a ClassDecl,
}

impl<'m> Scanned<'m> {
    pub fn new(model: &'m Model, id: FileId, resolves: bool) -> Self {
        let source = model.file(id);
        let mut parentheses = source.unit().parentheses.clone();
        parentheses.sort_unstable();
        let trace = if resolves { model.trace(id) } else { Trace::default() };
        Self { model, id, source, lexemes: Lexemes::of(&source.text), trace, parentheses }
    }

    /// The classes. Of two with one name, the model knows only the first.
    pub fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        let all = self.model.classes_in(self.id).iter().zip(&self.source.unit().classes);
        all.filter(|&(&id, decl)| {
            self.model.class_syntax(id).is_some_and(|syntax| std::ptr::eq(syntax, decl))
        })
        .map(|(&id, decl)| Subject { file: self, id, decl })
    }

    /// The comments that start in a span.
    pub fn comments(&self, span: Span) -> &'m [Span] {
        let all = &self.source.unit().comments;
        let rest = &all[all.partition_point(|comment| comment.start < span.start)..];
        &rest[..rest.partition_point(|comment| comment.start < span.end)]
    }

    pub fn is_javadoc(&self, comment: Span) -> bool {
        self.source.slice(comment).starts_with("/**")
    }

    /// The Javadoc of the declaration that starts at an offset.
    pub fn javadoc(&self, start: u32) -> Option<Span> {
        let gap =
            Span { start: self.lexemes.before(start).map_or(0, |lexeme| lexeme.start), end: start };
        self.comments(gap).iter().copied().rfind(|&comment| self.is_javadoc(comment))
    }

    /// A declaration with its Javadoc.
    pub fn documented(&self, span: Span) -> Span {
        Span { start: self.javadoc(span.start).unwrap_or(span).start, ..span }
    }

    /// The full name of a type that did not resolve, as far as the imports tell it.
    pub fn missing_type(&self, name: &str) -> String {
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let mut imports = self.source.unit().imports.iter();
        match imports.find(|import| import.single_name().is_some_and(|single| single == first)) {
            Some(import) => import.dotted() + rest,
            None if self.model.jdk().is_none() && first.starts_with(char::is_uppercase) => {
                format!("java.lang.{name}")
            }
            None => name.to_owned(),
        }
    }
}

impl<'a> Subject<'a> {
    /// The members, also those that the language declares by itself.
    pub fn members(&self) -> impl Iterator<Item = (MemberId, &'a MemberDecl)> + Clone + use<'a> {
        self.file.model.members(self.id).zip(&self.decl.members)
    }

    /// The members that have a text.
    pub fn written(&self) -> impl Iterator<Item = &'a MemberDecl> + Clone + use<'a> {
        self.decl.members.iter().filter(|member| !member.flags.contains(Flags::IMPLICIT))
    }

    /// The classes directly inside it.
    pub fn nested(&self) -> impl Iterator<Item = (ClassId, &'a ClassDecl)> + use<'a> {
        let file = self.file;
        let nested = self.decl.nested.iter();
        nested.map(move |&index| (file.model.class_at(file.id, index), &file.source.unit()[index]))
    }

    /// Its text and Javadoc, without those of the classes inside it.
    pub fn own_text(&self) -> Vec<Span> {
        let mut holes: Vec<_> =
            self.nested().map(|inner| self.file.documented(inner.1.span)).collect();
        holes.sort_unstable();
        without(self.file.documented(self.decl.span), holes).collect()
    }

    /// All that its head and its members refer to.
    pub fn uses(&self) -> impl Iterator<Item = &'a Use> + use<'a> {
        let trace = &self.file.trace;
        let members = self.members().flat_map(move |(member, _)| {
            [trace.signature_uses(Decl::Member(member)), trace.body_uses(member)]
        });
        members.chain([trace.signature_uses(Decl::Class(self.id))]).flatten()
    }

    /// What the name that starts at each offset refers to, for types and methods.
    pub fn names(&self) -> HashMap<u32, &'a Target> {
        let model = self.file.model;
        let named = self.uses().filter(|found| match &found.target {
            Target::Type(_) | Target::Unresolved { kind: NameKind::Type, .. } => {
                !found.span.is_empty()
            }
            Target::Call(call) => {
                !found.span.is_empty()
                    && call
                        .candidates
                        .first()
                        .is_some_and(|&callee| model.member(callee).name != "<init>")
            }
            _ => false,
        });
        named.map(|found| (found.span.start, &found.target)).collect()
    }
}

/// The parts of a span around some holes, which are in order.
pub(crate) fn without(
    whole: Span,
    holes: impl IntoIterator<Item = Span>,
) -> impl Iterator<Item = Span> {
    let mut start = whole.start;
    holes.into_iter().chain([Span::at(whole.end)]).filter_map(move |hole| {
        let part = Span { start, end: hole.start };
        start = start.max(hole.end);
        (part.start < part.end).then_some(part)
    })
}

/// The superclasses below `Object`, the nearest first. One that does not resolve is `None`.
pub(crate) fn superclasses(model: &Model, class: ClassId) -> impl Iterator<Item = Option<ClassId>> {
    let is_interface = move |id| model.class(id).kind.is_interface();
    let mut ended = is_interface(class);
    model.ancestors(class).iter().skip(1).map(|ancestor| ancestor.class()).take_while(move |&id| {
        let goes_on = !ended && id != Some(ClassId::OBJECT) && !id.is_some_and(is_interface);
        ended = id.is_none();
        goes_on
    })
}
