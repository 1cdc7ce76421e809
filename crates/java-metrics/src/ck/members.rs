//! Counts of members by the modifiers that are written, not those that are implied.

use java_model::syntax::{MemberDecl, MemberKind, Span};

use crate::subject::{Scanned, Subject};

#[derive(Default)]
pub(super) struct Members {
    pub methods: Marks,
    pub fields: Marks,
    initializers: u32,
    pub class_modifiers: i32,
}

/// How many declarations bear each modifier.
#[derive(Default)]
pub(super) struct Marks {
    pub total: u32,
    pub public: u32,
    pub private: u32,
    pub protected: u32,
    pub statics: u32,
    pub abstracts: u32,
    pub finals: u32,
    pub synchronized: u32,
}

impl Members {
    pub fn of(class: &Subject<'_>) -> Self {
        let mut all = Self { class_modifiers: class_modifiers(class), ..Self::default() };
        for member in declarations(class) {
            let words = words_before(class.file, member.span, member.name.span);
            match member.kind {
                MemberKind::Field => all.fields.add(words),
                MemberKind::Method | MemberKind::Constructor => all.methods.add(words),
                MemberKind::Initializer => all.initializers += 1,
                MemberKind::EnumConstant => {}
            }
        }
        all
    }

    pub fn visible(&self) -> u32 {
        (self.methods.total + self.initializers).saturating_sub(self.methods.private)
    }
}

impl Marks {
    fn add<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        self.total += 1;
        for word in words {
            *match word {
                "public" => &mut self.public,
                "private" => &mut self.private,
                "protected" => &mut self.protected,
                "static" => &mut self.statics,
                "abstract" => &mut self.abstracts,
                "final" => &mut self.finals,
                "synchronized" => &mut self.synchronized,
                _ => continue,
            } += 1;
        }
    }

    pub fn unmarked(&self) -> u32 {
        self.total.saturating_sub(self.public + self.private + self.protected)
    }
}

/// The written members, and of `int a, b` only the first.
pub(super) fn declarations<'a>(
    class: &Subject<'a>,
) -> impl Iterator<Item = &'a MemberDecl> + use<'a> {
    let mut previous = None;
    class.written().filter(move |member| previous.replace(member.span) != Some(member.span))
}

fn words_before<'a>(
    file: &'a Scanned<'_>,
    declaration: Span,
    name: Span,
) -> impl Iterator<Item = &'a str> {
    let head = Span { end: name.start, ..declaration };
    file.lexemes.within(head).iter().map(|lexeme| file.lexemes.text(lexeme))
}

/// The bits are those of Eclipse's `Modifier`.
fn class_modifiers(class: &Subject<'_>) -> i32 {
    if class.decl.name.name.is_empty() {
        return -1;
    }
    let mut previous = "";
    let bits = words_before(class.file, class.decl.span, class.decl.name.span).map(|word| {
        match (std::mem::replace(&mut previous, word), word) {
            (_, "public") => 1,
            (_, "private") => 2,
            (_, "protected") => 4,
            (_, "static") => 8,
            (_, "final") => 16,
            ("-", "sealed") => 4096,
            (_, "sealed") => 512,
            (_, "abstract") => 1024,
            (_, "strictfp") => 2048,
            _ => 0,
        }
    });
    bits.fold(0, |all, bit| all | bit)
}
