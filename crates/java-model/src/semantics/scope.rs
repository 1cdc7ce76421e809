//! What the name of a type means at a place in the source.

use crate::syntax::{Ident, Segment, Span, TypeKind, TypeRef, qualified};
use crate::{ClassId, Decl, FileId, Model, NameKind, Target, Type, Use};

/// The inside of a declaration, or the header of a class.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'m> {
    pub model: &'m Model,
    pub decl: Decl,
    pub file: FileId,
    /// A class's own member types are not in scope in its header.
    is_header: bool,
}

impl<'m> Scope<'m> {
    /// `decl` must be from source.
    pub fn inside(model: &'m Model, decl: Decl) -> Self {
        let (file, _) = model.class(decl.class()).source.expect("only sources have scopes");
        Self { model, decl, file, is_header: false }
    }

    pub fn header(model: &'m Model, class: ClassId) -> Self {
        Self { is_header: true, ..Self::inside(model, Decl::Class(class)) }
    }

    /// The type variable or class of a simple name that is written at `offset`.
    pub fn lookup(&self, name: &str, offset: u32) -> Option<Type> {
        let model = self.model;
        for decl in std::iter::successors(Some(self.decl), |&decl| model.parent(decl)) {
            let class = match decl {
                Decl::Member(member) => self.local_class(member.class, name, offset),
                Decl::Class(_) => None,
            };
            if let (None, Some(var)) = (class, model.own_type_var(decl, name)) {
                return Some(Type::Var(var));
            }
            let has_members =
                matches!(decl, Decl::Class(_)) && !(self.is_header && decl == self.decl);
            let class =
                class.or_else(|| has_members.then(|| model.member_class(decl.class(), name))?);
            if let Some(class) = class {
                return Some(Type::raw(class));
            }
        }
        model.imported(self.file, name).map(|found| Type::raw(found.class))
    }

    fn local_class(&self, within: ClassId, name: &str, offset: u32) -> Option<ClassId> {
        let unit = self.model.file(self.file).unit();
        let found = self.model.class_syntax(within)?.nested.iter().rfind(|&&index| {
            unit[index].name.name == name
                && unit[index].local.is_some_and(|local| local.1.contains(offset))
        })?;
        Some(self.model.class_at(self.file, *found))
    }

    pub fn quietly(&self, ty: &TypeRef) -> Type {
        self.resolve(ty, &mut Vec::new())
    }

    /// Resolves a type, and adds each class in it to `uses`.
    pub fn resolve(&self, ty: &TypeRef, uses: &mut Vec<Use>) -> Type {
        let object = || self.model.object();
        match &ty.kind {
            TypeKind::Inferred => Type::Unknown,
            TypeKind::Void => Type::Void,
            TypeKind::Primitive(primitive) => Type::Primitive(*primitive),
            TypeKind::Array(element) => self.resolve(element, uses).into_array(),
            TypeKind::Extends(bound) => Type::wildcard(
                bound.as_ref().map_or_else(object, |bound| self.resolve(bound, uses)),
                None,
            ),
            TypeKind::Super(bound) => Type::wildcard(object(), Some(self.resolve(bound, uses))),
            TypeKind::Named(path) => self.resolve_path(None, path, uses),
        }
    }

    /// Resolves a dotted name, which for `outer.new Inner()` continues the type of `outer`.
    pub fn resolve_path(
        &self,
        mut found: Option<Type>,
        path: &[Segment],
        uses: &mut Vec<Use>,
    ) -> Type {
        let (model, mut dotted) = (self.model, String::new());
        for (position, Segment { ident: Ident { name, span }, args }) in path.iter().enumerate() {
            let args: Vec<_> = args.iter().flatten().map(|arg| self.resolve(arg, uses)).collect();
            if found.is_none() && position == 0 {
                found = self.lookup(name, span.start);
                if let Some(class) = found.as_ref().and_then(Type::class) {
                    uses.push(Use { span: *span, target: Target::Type(class) });
                    found = Some(self.applied(class, args, None));
                }
                dotted = if found.is_none() { name.to_string() } else { dotted };
                continue;
            }
            dotted = qualified(&dotted, name);
            let class = match &found {
                // Java has no `T.Inner`, and the bound of `T` may be waiting for this very type.
                Some(Type::Var(_)) if position > 0 => None,
                Some(outer) => {
                    model.erasure(outer).class().and_then(|class| model.member_class(class, name))
                }
                None => model.top_level(&dotted),
            };
            if let Some(class) = class {
                uses.push(Use { span: *span, target: Target::Type(class) });
                found = Some(self.applied(class, args, found.as_ref()));
            } else if let Some(outer) = found.take() {
                let outer = outer.class().map(|outer| model.name(outer));
                uses.push(unresolved_type(*span, &qualified(outer.unwrap_or_default(), name)));
                return Type::Unknown;
            }
        }
        if let (None, Some(first)) = (&found, path.first()) {
            uses.push(unresolved_type(first.ident.span, &dotted));
        }
        found.unwrap_or_default()
    }

    /// A class with its written arguments, and those of its enclosing instance.
    fn applied(&self, class: ClassId, mut args: Vec<Type>, outer: Option<&Type>) -> Type {
        let model = self.model;
        // Only a nested class needs to be loaded for this.
        if !model.name(class).contains('$') || args.len() != model.class(class).type_params.len() {
            return Type::Class(class, args.into());
        }
        for var in model.type_vars(class).skip(args.len()) {
            let owner = var.owner.class();
            args.push(match outer {
                Some(outer) if outer.class() == Some(owner) => {
                    model.seen_from(outer, &Type::Var(var))
                }
                None if model.enclosing(self.decl.class()).any(|around| around == owner) => {
                    Type::Var(var)
                }
                _ => Type::Unknown,
            });
        }
        Type::Class(class, args.into())
    }
}

fn unresolved_type(span: Span, name: &str) -> Use {
    Use { span, target: Target::Unresolved { name: name.into(), kind: NameKind::Type } }
}
