//! What is beyond repair. A declaration with a broken head is lost, and so is a field with a broken
//! initializer. Each use of what is lost is broken in turn. A broken statement is cut out.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use java_model::syntax::{Annotation, MemberDecl, MemberKind, Span};
use java_model::{Decl, FileId, MemberId, Model, NameKind, Target, Use};

use super::vanished::vanished_class;
use super::{Cast, Cause, Cut, cuts};

/// How far a loss is traced through other declarations. `javac` finds the rest.
const MAX_DEPTH: u32 = 48;

/// Why some code cannot be compiled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Flaw {
    pub cause: Cause,
    pub message: String,
}

/// What `javac` has rejected in earlier attempts.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Lessons {
    pub declarations: HashMap<Decl, Flaw>,
    /// Offsets in the body of a member. Its opening brace stands for all of it.
    pub statements: HashMap<MemberId, Vec<(u32, Flaw)>>,
    /// Annotations and imports.
    pub spans: HashMap<(FileId, Span), Flaw>,
    pub casts: Vec<(FileId, Cast)>,
}

pub(crate) struct Damage<'a> {
    model: &'a Model,
    pub lessons: &'a Lessons,
    losses: RefCell<HashMap<Decl, Option<Rc<Flaw>>>>,
    depth: Cell<u32>,
}

impl<'a> Damage<'a> {
    pub fn new(model: &'a Model, lessons: &'a Lessons) -> Self {
        Self { model, lessons, losses: RefCell::default(), depth: Cell::new(0) }
    }

    /// Why a declaration cannot stay, not even as a stub.
    pub fn loss(&self, decl: Decl) -> Option<Rc<Flaw>> {
        if let Some(known) = self.losses.borrow().get(&decl) {
            return known.clone();
        } else if self.depth.get() >= MAX_DEPTH {
            return None;
        }
        let (file, _) = self.model.class(decl.class()).source?;
        self.losses.borrow_mut().insert(decl, None);
        self.depth.update(|depth| depth + 1);
        let loss = self.find_loss(file, decl);
        self.depth.update(|depth| depth - 1);
        self.losses.borrow_mut().insert(decl, loss.clone());
        loss
    }

    fn find_loss(&self, file: FileId, decl: Decl) -> Option<Rc<Flaw>> {
        let model = self.model;
        if let Some(flaw) = self.lessons.declarations.get(&decl) {
            return Some(Rc::new(flaw.clone()));
        }
        let (owner, syntax) = match decl {
            Decl::Class(class) => (model.class(class).outer, None),
            Decl::Member(member) => {
                (Some(member.class), model.member_syntax(member).map(|syntax| (member, syntax)))
            }
        };
        let is_annotation =
            |found: &Use| annotations(model, decl).any(|mark| mark.span.contains(found.span.start));
        let head = model.signature_uses(decl).iter().filter(|found| !is_annotation(found));
        let code = syntax
            .filter(|(_, syntax)| syntax.value.is_some() || syntax.kind == MemberKind::Constructor);
        let code = code.into_iter().flat_map(|(member, syntax)| {
            model
                .body_uses(member)
                .iter()
                .filter(|found| syntax.value.is_some() || is_in_delegation(syntax, found))
        });
        (owner.and_then(|owner| self.loss(Decl::Class(owner))))
            .or_else(|| head.chain(code).find_map(|found| self.flaw(file, found)))
    }

    /// Why a use cannot be compiled.
    fn flaw(&self, file: FileId, found: &Use) -> Option<Rc<Flaw>> {
        let absent = |name: &str| {
            let message = format!("{name} is not in JDK {}", self.model.jdk()?.version());
            Some(Rc::new(Flaw { cause: Cause::Library, message }))
        };
        match &found.target {
            Target::Type(class) | Target::LocalClass(class) => self.loss(Decl::Class(*class)),
            Target::Field(field) => self.loss(Decl::Member(*field)),
            Target::Call(call) => {
                let losses = call.candidates.iter().map(|&callee| self.loss(Decl::Member(callee)));
                losses.reduce(Option::and).flatten()
            }
            Target::Unresolved { name, kind: NameKind::Type } => {
                absent(&vanished_class(self.model, file, name)?)
            }
            Target::Unresolved { name, kind: NameKind::AbsentFromJdk } => absent(name),
            _ => None,
        }
    }

    /// The annotations in the head of a declaration that cannot stay.
    pub fn dropped_annotations(
        &self,
        decl: Decl,
    ) -> impl Iterator<Item = (&'a Annotation, Rc<Flaw>)> {
        annotations(self.model, decl).filter_map(move |annotation| {
            let (file, _) = self.model.class(decl.class()).source?;
            let rejected = self.lessons.spans.get(&(file, annotation.span)).cloned().map(Rc::new);
            let mut inside = self
                .model
                .signature_uses(decl)
                .iter()
                .filter(|found| annotation.span.contains(found.span.start));
            Some((
                annotation,
                rejected.or_else(|| inside.find_map(|found| self.flaw(file, found)))?,
            ))
        })
    }

    pub fn is_in_dropped_annotation(&self, decl: Decl, found: &Use) -> bool {
        self.dropped_annotations(decl)
            .any(|(annotation, _)| annotation.span.contains(found.span.start))
    }

    /// The parts of a member's body that give way to stubs. None lies within another.
    pub fn cuts(&self, member: MemberId) -> Vec<Cut> {
        let model = self.model;
        let (Some((file, _)), Some(syntax)) =
            (model.class(member.class).source, model.member_syntax(member))
        else {
            return Vec::new();
        };
        let broken = model
            .body_uses(member)
            .iter()
            .filter_map(|found| Some((found.span.start, Flaw::clone(&*self.flaw(file, found)?))));
        let rejected = self.lessons.statements.get(&member).into_iter().flatten().cloned();
        cuts::around(model.file(file), syntax, broken.chain(rejected))
    }
}

pub(crate) fn annotations(model: &Model, decl: Decl) -> impl Iterator<Item = &Annotation> {
    let lists = match decl {
        Decl::Class(class) => {
            model.class_syntax(class).map(|syntax| [&syntax.annotations, &syntax.inner_annotations])
        }
        Decl::Member(member) => {
            model.member_syntax(member).map(|own| [&own.annotations, &own.inner_annotations])
        }
    };
    lists.into_iter().flatten().flatten()
}

/// Whether a use is in a constructor's call of `this(…)` or `super(…)`, written or implied.
pub(crate) fn is_in_delegation(constructor: &MemberDecl, found: &Use) -> bool {
    let implied = Span::at(constructor.name.span.start);
    constructor.delegation().map_or(found.span == implied, |call| call.contains(found.span.start))
}
