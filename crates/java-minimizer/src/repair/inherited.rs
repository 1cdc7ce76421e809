//! Methods that the JDK has added to a supertype since the code was written.

use foldhash::HashSet;
use java_model::syntax::Flags;
use java_model::{ClassId, MemberId, Model, Type};

use crate::IndexSet;

/// Whether, in `class`, the compiler rejects `method` in the place of the JDK's `base`.
pub(crate) fn clashes(model: &Model, class: ClassId, method: MemberId, base: MemberId) -> bool {
    let (own, other) = (model.member(method), model.member(base));
    let is_visible = other.flags.intersects(Flags::PUBLIC | Flags::PROTECTED);
    if !model.class(base.class).in_jdk || base.class == ClassId::OBJECT || !is_visible {
        return false;
    }
    let is_sure = |ty: &Type| match ty.innermost() {
        Type::Class(class, _) => !model.has_unknown_ancestor(*class),
        other => *other != Type::Unknown,
    };
    let (result, wanted) = (model.erased_result(class, method), model.erased_result(class, base));
    let result_fits = result == wanted
        || !is_sure(&result)
        || (!matches!(result, Type::Primitive(_)) && model.is_subclass(&result, &wanted));
    let unchecked =
        ["java.lang.RuntimeException", "java.lang.Error"].map(|name| model.find_class(name));
    let allowed = unchecked
        .into_iter()
        .flatten()
        .map(Type::raw)
        .chain(model.signature(base).throws.iter().cloned());
    let may_throw =
        |ty: &Type| !is_sure(ty) || allowed.clone().any(|base| model.is_subclass(ty, &base));
    let access = |flags: Flags| (flags.contains(Flags::PUBLIC), flags.contains(Flags::PROTECTED));
    model.signature(method).params.iter().all(|param| *param.innermost() != Type::Unknown)
        && (own.is_static() != other.is_static()
            || other.flags.contains(Flags::FINAL)
            || access(own.flags) < access(other.flags)
            || !result_fits
            || !model.signature(method).throws.iter().all(may_throw))
}

/// The compiled methods that a class must declare but does not: abstract ones, and defaults that
/// conflict. Each comes as the head of a method.
pub(crate) fn missing_methods(
    model: &Model,
    class: ClassId,
    renamed: &HashSet<MemberId>,
) -> IndexSet<String> {
    let own = model.class(class);
    let is_concrete = !own.flags.contains(Flags::ABSTRACT)
        && !model.members(class).any(|member| model.member(member).is_abstract());
    let owners = model.lineage(class).filter(|&owner| {
        !model.is_source(owner) && model.class(owner).flags.contains(Flags::ABSTRACT)
    });
    // A record implements these implicitly; the constants of an enum may each have a body.
    let is_exempt = model.has_unknown_ancestor(class)
        || own.flags.contains(Flags::DAMAGED)
        || (own.kind == java_model::syntax::ClassKind::Enum
            && model.class_syntax(class).is_some_and(|syntax| !syntax.nested.is_empty()));
    let owners = owners.filter(|&owner| !is_exempt && model.name(owner) != "java.lang.Record");
    let mut heads = IndexSet::default();
    let members = owners.flat_map(|owner| model.members(owner));
    for method in members.filter(|&id| model.member(id).is_virtual()) {
        let found = model.implementations(class, method);
        let is_lacking = |&member: &MemberId| {
            renamed.contains(&member)
                || (model.member(member).is_abstract()
                    && !model.is_source(member.class)
                    && model.name(member.class) != "java.lang.Record")
        };
        let conflicts = found.len() > 1
            && found.iter().all(|rival| {
                !model.is_source(rival.class) && model.class(rival.class).kind.is_interface()
            })
            && found.iter().any(|&rival| !model.member(rival).is_abstract());
        let is_open =
            is_concrete && model.member(method).is_abstract() && found.iter().all(is_lacking);
        if (conflicts || is_open)
            && model
                .members_named(class, &model.member(method).name)
                .all(|own| !found.contains(&own) || renamed.contains(&own))
        {
            heads.insert(head(model, class, method, &found));
        }
    }
    heads
}

fn head(model: &Model, class: ClassId, method: MemberId, rivals: &[MemberId]) -> String {
    let compiled = rivals.iter().filter(|rival| !model.is_source(rival.class));
    let results: Vec<_> =
        compiled.chain([&method]).map(|&rival| model.erased_result(class, rival)).collect();
    let fits_all = |result: &&Type| {
        results.iter().all(|other| other == *result || model.is_subclass(result, other))
    };
    let result = model.show_type(results.iter().find(fits_all).unwrap_or(&Type::raw(class)));
    let params = model.erased_params(class, method).into_iter().enumerate();
    let params: Vec<_> =
        params.map(|(position, ty)| format!("{} p{position}", model.show_type(&ty))).collect();
    let modifier = if model.class(class).kind.is_interface() { "default" } else { "public" };
    format!("{modifier} {result} {}({})", model.member(method).name, params.join(", "))
}
