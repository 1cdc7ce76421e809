//! `new`, `this(…)` and `super(…)`.

use super::calls::Site;
use super::overloads::Argument;
use super::walker::Walker;
use crate::syntax::{ClassIndex, Expr, Flags, Ident, Span, TypeKind, TypeRef};
use crate::{Call, ClassId, Dispatch, Target, Type};

impl Walker<'_> {
    pub fn create(
        &mut self,
        outer: Option<&Expr>,
        written: &TypeRef,
        args: &[Expr],
        body: Option<ClassIndex>,
        expected: &Type,
    ) -> Type {
        let TypeKind::Named(path) = &written.kind else { return Type::Unknown };
        let outer = outer.map(|outer| self.expr(outer));
        let ty = self.scope.resolve_path(outer, path, &mut self.uses);
        let last = path.last();
        let is_diamond =
            last.is_some_and(|segment| segment.args.as_ref().is_some_and(Vec::is_empty));
        let span = last.map_or(written.span, |segment| segment.ident.span);
        let args = self.arguments(args);
        let mut created = self.construct(ty, is_diamond, args, span, expected, body.is_some());
        if let Some(index) = body {
            let anonymous = self.model.class_at(self.scope.file, index);
            if self.trials == 0 {
                self.model.set_supertype(anonymous, created);
                created = Type::raw(anonymous);
            }
            self.local_class(index);
        }
        if let Some(class) = created.class() {
            self.record(Span::at(span.start), Target::Instance(class));
        }
        created
    }

    pub fn delegate(&mut self, to_super: bool, args: &[Expr], at: Span) {
        let class = self.model.ancestors(self.class()).get(usize::from(to_super));
        let args = self.arguments(args);
        self.construct(class.cloned().unwrap_or_default(), false, args, at, &Type::Unknown, true);
    }

    /// Calls a constructor of `ty`. A subclass may also call a protected one.
    pub fn construct(
        &mut self,
        ty: Type,
        is_diamond: bool,
        args: Vec<Argument<'_>>,
        span: Span,
        expected: &Type,
        for_subclass: bool,
    ) -> Type {
        let model = self.model;
        let (ty, vars) = match ty.class() {
            Some(class) if is_diamond => (model.this_type(class), model.type_vars(class).collect()),
            _ => (ty, Vec::new()),
        };
        let constructors = ty.class().into_iter().flat_map(|class| model.constructors(class));
        let constructors = constructors.filter(|&constructor| {
            model.is_accessible(constructor, self.class())
                || (for_subclass && model.member(constructor).flags.contains(Flags::PROTECTED))
        });
        let name = Ident { name: "<init>".into(), span };
        let mut site = Site::new(ty.clone(), constructors.collect(), &name, Dispatch::Direct);
        let unknown = ty.substitute(&|var| vars.contains(&var).then_some(Type::Unknown));
        site.created = Some((ty, vars));
        match self.invoke(site, args, expected) {
            Type::Unknown => unknown,
            created => created,
        }
    }

    /// Records that a class may be created through any of its constructors.
    pub fn unresolved_creation(&mut self, class: ClassId, span: Span) {
        let candidates = self.model.constructors(class).collect();
        let (dispatch, arguments) = (Dispatch::Direct, Vec::new());
        self.record(
            span,
            Target::Call(Call { candidates, is_ambiguous: false, dispatch, arguments }),
        );
        self.record(span, Target::Instance(class));
    }
}
