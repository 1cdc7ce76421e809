//! The members that the language declares by itself.

use crate::syntax::{
    ClassDecl, ClassKind, Flags, Ident, MemberDecl, MemberKind, Span, TypeKind, TypeRef, Variable,
};

/// `components` are those of a record, with the flag that tells whether the last is variadic.
pub(super) fn add(class: &mut ClassDecl, (components, varargs): (Vec<Variable>, Flags)) {
    let place = Span::at(class.name.span.start);
    let ident = |name: &str| Ident { name: name.into(), span: place };
    let member = |kind, name: &str, flags, ty| MemberDecl {
        kind,
        name: ident(name),
        flags: flags | Flags::IMPLICIT,
        ty,
        span: place,
        ..MemberDecl::default()
    };
    let members = &mut class.members;

    for Variable { name: Ident { name, .. }, ty, .. } in &components {
        let is_accessor = |member: &MemberDecl| {
            member.kind == MemberKind::Method
                && member.name.name == *name
                && member.params.is_empty()
        };
        if !members.iter().any(is_accessor) {
            members.push(member(MemberKind::Method, name, Flags::PUBLIC, ty.clone()));
        }
        members.push(member(MemberKind::Field, name, Flags::PRIVATE | Flags::FINAL, ty.clone()));
    }
    if class.kind == ClassKind::Enum {
        let own = TypeRef::named([ident(&class.name.name)], place);
        let flags = Flags::PUBLIC | Flags::STATIC;
        let ty = TypeRef::named(["java", "lang", "String"].map(ident), place);
        let params = vec![Variable { ty, ..Variable::default() }];
        members.push(member(MemberKind::Method, "values", flags, own.clone().into_array()));
        members.push(MemberDecl { params, ..member(MemberKind::Method, "valueOf", flags, own) });
    }

    let mut constructors =
        members.iter_mut().filter(|member| member.kind == MemberKind::Constructor);
    let has_own = constructors.any(|constructor| {
        // A compact constructor is the one without a `void` result.
        if matches!(constructor.ty.kind, TypeKind::Inferred) {
            constructor.params.clone_from(&components);
            constructor.flags |= varargs;
        }
        class.kind != ClassKind::Record || constructor.delegation().is_none()
    });
    if !has_own && !class.kind.is_interface() {
        let flags = class.flags & (Flags::PUBLIC | Flags::PROTECTED | Flags::PRIVATE) | varargs;
        let constructor = member(MemberKind::Constructor, "<init>", flags, TypeRef::default());
        members.push(MemberDecl { params: components, ..constructor });
    }
}
