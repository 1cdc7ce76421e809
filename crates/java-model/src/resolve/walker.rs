//! The state of a walk, and the declarations that it starts from.

use std::mem::{replace, take};

use crate::semantics::Scope;
use crate::syntax::{
    Annotation, ClassIndex, Flags, Ident, MemberDecl, MemberKind, Name, Span, TypeRef,
};
use crate::{
    ClassId, Decl, Dispatch, MemberId, Model, NameKind, Origin, Target, TokenKind, Type, Use,
    tokens,
};

pub(super) struct Walker<'m> {
    pub model: &'m Model,
    pub scope: Scope<'m>,
    pub uses: Vec<Use>,
    /// The variables in scope, the innermost last.
    pub locals: Vec<Local>,
    /// For each variable of the walk, in scope or not, the origin of all its values.
    pub origins: Vec<Origin>,
    /// Calls on a variable, as positions in `uses` and `origins`.
    pub calls_on_locals: Vec<(usize, usize)>,
    /// The types for [`Target::Widening`], which go last among the uses of a member.
    widened: Vec<Type>,
    /// What `return` and `yield` hand their values to.
    pub returns: Results,
    pub yields: Results,
    /// How many trial walks, whose uses are thrown away, are under way.
    pub trials: u32,
    /// Where the results go, if not into the model.
    pub trace: Option<Box<crate::Trace>>,
}

pub(super) struct Local {
    pub name: Name,
    pub ty: Type,
    /// The class in whose code it is declared.
    pub class: ClassId,
    /// Its position in [`Walker::origins`].
    pub number: usize,
    /// The scope of a pattern's variable follows the flow. We take it to be the rest of the block.
    pub is_pattern: bool,
}

#[derive(Default)]
pub(super) struct Results {
    pub expected: Type,
    pub found: Vec<Type>,
}

impl Results {
    pub fn expecting(expected: Type) -> Self {
        Self { expected, found: Vec::new() }
    }
}

impl<'m> Walker<'m> {
    pub fn new(model: &'m Model, decl: Decl) -> Self {
        let (uses, locals, origins, calls_on_locals, widened, returns, yields, trace) =
            Default::default();
        let scope = Scope::inside(model, decl);
        Self {
            model,
            scope,
            uses,
            locals,
            origins,
            calls_on_locals,
            widened,
            returns,
            yields,
            trials: 0,
            trace,
        }
    }

    pub fn class(&self) -> ClassId {
        self.scope.decl.class()
    }

    pub fn record(&mut self, span: Span, target: Target) {
        self.uses.push(Use { span, target });
    }

    pub fn unresolved(&mut self, name: &Ident, kind: NameKind) -> Type {
        self.record(name.span, Target::Unresolved { name: name.name.clone(), kind });
        Type::Unknown
    }

    /// Notes that a value is converted. A target that is not known counts as `Object`.
    pub fn widen(&mut self, from: &Type, to: &Type) {
        let [from, to] = [from, to].map(|ty| self.model.erasure(ty).innermost().clone());
        let is_kept = to.class().is_some_and(|class| class != ClassId::OBJECT)
            || matches!(to, Type::Primitive(_));
        if !is_kept
            && matches!(from, Type::Class(..) | Type::Unknown)
            && !self.widened.contains(&from)
        {
            self.widened.push(from);
        }
    }

    pub fn ty(&mut self, ty: &TypeRef) -> Type {
        self.scope.resolve(ty, &mut self.uses)
    }

    pub fn declare(&mut self, name: &Ident, ty: Type, origin: Origin) {
        let (name, class, number) = (name.name.clone(), self.class(), self.origins.len());
        self.origins.push(origin);
        self.locals.push(Local { name, ty, class, number, is_pattern: false });
    }

    /// Walks code whose variables go out of scope after it.
    pub fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.locals.len();
        let value = walk(self);
        self.locals.truncate(outside);
        value
    }

    /// Walks code only to learn its type.
    pub fn trial<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (uses, calls) = (self.uses.len(), self.calls_on_locals.len());
        self.trials += 1;
        let value = self.scoped(walk);
        self.trials -= 1;
        self.uses.truncate(uses);
        self.calls_on_locals.truncate(calls);
        value
    }

    pub fn signature(mut self) -> Vec<Use> {
        match self.scope.decl {
            Decl::Class(class) => self.class_head(class),
            Decl::Member(member) => self.member_head(member),
        }
        self.uses
    }

    fn class_head(&mut self, class: ClassId) {
        let Some(syntax) = self.model.class_syntax(class) else { return };
        syntax
            .annotations
            .iter()
            .chain(&syntax.inner_annotations)
            .for_each(|mark| self.annotation(mark));
        let bounds = syntax.type_params.iter().flat_map(|param| &param.bounds);
        bounds.chain(&syntax.permits).for_each(|ty| _ = self.ty(ty));
        // The supertype of an anonymous class belongs to the `new` around it.
        let written = if syntax.name.name.is_empty() { &[][..] } else { &syntax.supertypes };
        for supertype in written {
            Scope::header(self.model, class).resolve(supertype, &mut self.uses);
        }
        if syntax.flags.contains(Flags::DAMAGED) {
            self.guess(syntax.span);
        }
    }

    fn member_head(&mut self, member: MemberId) {
        let Some(syntax) = self.model.member_syntax(member) else { return };
        let inner = syntax.inner_annotations.iter().filter(|mark| !is_in_body(syntax, mark));
        syntax.annotations.iter().chain(inner).for_each(|mark| self.annotation(mark));
        let bounds = syntax.type_params.iter().flat_map(|param| &param.bounds);
        let params = syntax.params.iter().map(|param| &param.ty);
        bounds
            .chain([&syntax.ty])
            .chain(params)
            .chain(&syntax.throws)
            .for_each(|ty| _ = self.ty(ty));
    }

    /// Walks the code of a member, and stores its uses in the model.
    pub fn member(&mut self, id: MemberId) {
        let Some(syntax) = self.model.member_syntax(id) else { return };
        let signature = self.model.signature(id);
        let around = (
            replace(&mut self.scope, Scope::inside(self.model, Decl::Member(id))),
            replace(&mut self.returns, Results::expecting(signature.result.clone())),
            take(&mut self.uses),
            take(&mut self.calls_on_locals),
            take(&mut self.widened),
        );
        self.scoped(|walker| {
            for (param, ty) in syntax.params.iter().zip(&signature.params) {
                walker.declare(&param.name, ty.clone(), Origin::Any);
            }
            walker.code(id, syntax);
        });
        for (call, local) in take(&mut self.calls_on_locals) {
            if let Target::Call(call) = &mut self.uses[call].target
                && let Dispatch::Receiver { origin, .. } = &mut call.dispatch
            {
                origin.clone_from(&self.origins[local]);
            }
        }
        for ty in take(&mut self.widened) {
            self.record(Span::at(syntax.name.span.start), Target::Widening(ty));
        }
        self.store(id);
        (self.scope, self.returns, self.uses, self.calls_on_locals, self.widened) = around;
    }

    fn code(&mut self, id: MemberId, syntax: &MemberDecl) {
        if syntax.kind == MemberKind::Constructor && syntax.delegation().is_none() {
            self.delegate(true, &[], Span::at(syntax.name.span.start));
        }
        if let Some(value) = &syntax.value {
            self.convert(value, &self.model.signature(id).result);
            let origin = self.origin(value);
            self.record(Span::at(value.span.start), Target::Store(id, origin));
        }
        syntax.body.iter().for_each(|body| self.block(body));
        for annotation in syntax.inner_annotations.iter().filter(|mark| is_in_body(syntax, mark)) {
            self.annotation(annotation);
        }
        if syntax.flags.contains(Flags::DAMAGED) {
            self.guess(syntax.span);
        }
    }

    pub fn local_class(&mut self, index: ClassIndex) {
        let file = self.scope.file;
        let (class, unit) = (self.model.class_at(file, index), self.model.file(file).unit());
        if unit[index].local.is_some() {
            self.record(Span::at(unit[index].span.start), Target::LocalClass(class));
        }
        if self.trials == 0 {
            self.model.members(class).for_each(|member| self.member(member));
            let member_types =
                unit[index].nested.iter().filter(|&&inner| unit[inner].local.is_none());
            member_types.for_each(|&nested| self.local_class(nested));
        }
    }

    pub fn annotation(&mut self, annotation: &Annotation) {
        self.ty(&annotation.ty);
        annotation.values.iter().for_each(|(_, value)| _ = self.expr(value));
    }

    /// Takes each word of damaged code for whatever it could name.
    fn guess(&mut self, damaged: Span) {
        let (model, text) = (self.model, self.model.file(self.scope.file).slice(damaged));
        let (mut dotted, mut seen) = (String::new(), foldhash::HashSet::default());
        for token in tokens(text) {
            if token.kind != TokenKind::Word && token.text != "." {
                dotted.clear();
                continue;
            } else if token.kind == TokenKind::Word && !dotted.ends_with('.') {
                dotted.clear();
            }
            dotted += token.text;
            if token.text == "." || dotted.len() > 255 || !seen.insert(dotted.clone()) {
                continue;
            }
            let span = Span::at(damaged.start + token.span.start);
            let in_scope = self.scope.lookup(token.text, span.start).and_then(|ty| ty.class());
            let imported = model.static_imports(self.scope.file, token.text).into_iter();
            let named = in_scope.or_else(|| model.find_class(&dotted));
            for class in named.into_iter().chain(imported.map(|(member, _)| member.class)) {
                self.record(span, Target::Type(class));
                self.unresolved_creation(class, span);
                for nested in model.member_classes(class) {
                    self.record(span, Target::Type(nested));
                    self.unresolved_creation(nested, span);
                }
            }
            self.unresolved(&Ident { name: token.text.into(), span }, NameKind::Member);
        }
    }
}

fn is_in_body(member: &MemberDecl, annotation: &Annotation) -> bool {
    let body = member.body.as_ref().map(|body| body.span);
    body.or(member.value.as_ref().map(|value| value.span))
        .is_some_and(|code| code.contains(annotation.span.start))
}
