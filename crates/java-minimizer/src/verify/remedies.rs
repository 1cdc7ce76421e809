//! From an error of `javac` to the mildest change that has not been tried yet: a cast, a cut of the
//! statement, a cut of the whole body, the loss of the member, the loss of the class.

use java_model::syntax::Span;
use java_model::{Call, ClassId, Decl, FileId, MemberId, Model, Target, Type};

use super::javac::Rejection;
use crate::Minimized;
use crate::repair::{Cast, Cause, Damage, Flaw, Lessons, annotations};

/// Words in the errors that a changed library causes.
const OF_LIBRARIES: [&str; 8] = [
    "cannot find symbol",
    "does not exist",
    "not visible",
    "another module",
    "override",
    "implement",
    "ambiguous",
    "access",
];

/// Whether there was anything to learn.
pub(super) fn learn(
    minimized: &Minimized<'_>,
    errors: &[Rejection],
    lessons: &mut Lessons,
) -> bool {
    let (model, before) = (&minimized.minimizer.model, lessons.clone());
    let damage = Damage::new(model, &before);
    for Rejection { place, message } in errors {
        let Some((file, offset)) = *place else { continue };
        let is_library = says(message, &OF_LIBRARIES);
        let flaw = Flaw {
            cause: if is_library { Cause::Library } else { Cause::Language },
            message: message.clone(),
        };
        Remedy { model, minimized, damage: &damage, lessons, file, offset }.apply(flaw);
    }
    *lessons != before
}

fn says(message: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|words| message.contains(words))
}

struct Remedy<'a> {
    model: &'a Model,
    minimized: &'a Minimized<'a>,
    /// As it was for the attempt that failed.
    damage: &'a Damage<'a>,
    lessons: &'a mut Lessons,
    file: FileId,
    offset: u32,
}

impl Remedy<'_> {
    fn apply(mut self, flaw: Flaw) {
        let (model, offset) = (self.model, self.offset);
        let holds = |span: Span| span.contains(offset);
        let decl = self.declaration();
        let imports = model.file(self.file).unit().imports.iter().map(|import| import.span);
        let marks =
            decl.into_iter().flat_map(|decl| annotations(model, decl)).map(|mark| mark.span);
        if let Some(span) = imports.chain(marks).find(|&span| holds(span)) {
            self.lessons.spans.insert((self.file, span), flaw);
            return;
        }
        let lost = match decl {
            Some(Decl::Member(member)) if self.cast(member, &flaw) || self.cut(member, &flaw) => {
                return;
            }
            Some(decl) => vec![decl],
            None => model.classes_in(self.file).iter().copied().map(Decl::Class).collect(),
        };
        lost.into_iter()
            .for_each(|decl| _ = self.lessons.declarations.entry(decl).or_insert(flaw.clone()));
    }

    /// The innermost declaration at the error.
    fn declaration(&self) -> Option<Decl> {
        let (model, offset) = (self.model, self.offset);
        let holds = |&&class: &&ClassId| {
            model.class_syntax(class).is_some_and(|syntax| syntax.span.contains(offset))
        };
        let class = *model.classes_in(self.file).iter().rfind(holds)?;
        let members = model.members(class).filter_map(|id| Some((id, model.member_syntax(id)?)));
        // The fields of one declaration share a span.
        let members = members.filter(|(_, syntax)| syntax.span.contains(offset));
        let member = members.reduce(|a, b| if b.1.name.span.start <= offset { b } else { a });
        Some(member.map_or(Decl::Class(class), |(member, _)| Decl::Member(member)))
    }

    /// Since Java 8, the context of an expression takes part in inferring its type. A cast to an
    /// erased type shuts it out again.
    fn cast(&mut self, member: MemberId, flaw: &Flaw) -> bool {
        let (model, offset) = (self.model, self.offset);
        let is_ambiguous = flaw.message.contains("is ambiguous");
        let is_mismatch =
            says(&flaw.message, &["incompatible types", "no suitable", "cannot be applied"]);
        if !is_ambiguous && !is_mismatch {
            return false;
        }
        // `javac` points at the dot before a method's name, or at the `new` before a class's.
        let extent = |name: Span, call: &Call| {
            let end = call.arguments.last().map_or(0, |(_, last)| last.end);
            name.start.saturating_sub("new ".len() as u32)..=end
        };
        let options = model.body_uses(member).iter().map(|found| match &found.target {
            Target::Conversion { to, .. } if is_mismatch && found.span.contains(offset) => {
                vec![(found.span, to.clone())]
            }
            Target::Call(call) if extent(found.span, call).contains(&offset) => {
                let loose = call.arguments.iter().filter_map(|(ty, span)| match ty {
                    Type::Unknown if is_ambiguous => Some((*span, Type::raw(ClassId::OBJECT))),
                    ty => (!ty.args().is_empty()).then(|| (*span, ty.clone())),
                });
                loose.collect()
            }
            _ => Vec::new(),
        });
        let casts = options.map(|option| {
            let casts = option
                .iter()
                .filter_map(|(span, ty)| Cast::erasing(model, *span, ty, Cause::Language));
            casts
                .map(|cast| (self.file, cast))
                .filter(|cast| !self.damage.lessons.casts.contains(cast))
                .collect::<Vec<_>>()
        });
        let Some(casts) = casts.rev().find(|casts| !casts.is_empty()) else { return false };
        for cast in casts {
            if !self.lessons.casts.contains(&cast) {
                self.lessons.casts.push(cast);
            }
        }
        true
    }

    fn cut(&mut self, member: MemberId, flaw: &Flaw) -> bool {
        let Some(syntax) = self.model.member_syntax(member) else { return false };
        let is_in_delegation = syntax.delegation().is_some_and(|call| call.contains(self.offset));
        let is_kept = self.minimized.decision(Decl::Member(member)) == crate::Decision::Keep;
        let body = syntax.body.as_ref().map(|body| body.span).unwrap_or_default();
        if !body.contains(self.offset) || !is_kept || is_in_delegation {
            return false;
        }
        let cuts = self.damage.cuts(member);
        if cuts.iter().any(|cut| cut.offset == body.start) || self.offset == body.start {
            return false;
        }
        // An error in the flow after a cut is the cut's doing, so the old flaw is the one to tell.
        let is_of_flow =
            says(&flaw.message, &["unreachable", "missing return", "might", "never thrown"]);
        let failed = cuts.into_iter().find(|cut| is_of_flow || cut.span.contains(self.offset));
        let lesson = match failed {
            Some(cut) => (body.start, cut.flaw),
            None if self.offset + 1 == body.end => (body.start, flaw.clone()),
            None => (self.offset, flaw.clone()),
        };
        self.lessons.statements.entry(member).or_default().push(lesson);
        true
    }
}
