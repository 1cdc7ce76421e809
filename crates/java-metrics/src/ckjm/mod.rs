//! What Jureczko's CKJM-extended adds to CK. It reads bytecode, so here the members that the
//! language declares by itself count, and implied modifiers too.

mod inheritance;

use foldhash::HashSet;
use java_model::syntax::{Flags, MemberKind};
use java_model::{ClassId, Model};

use self::inheritance::Inheritance;
pub(crate) use self::inheritance::link;
use crate::metric::{columns, share};
use crate::subject::{Subject, superclasses};
use crate::usage::Usage;

pub(crate) struct Ckjm {
    public_methods: usize,
    lack_of_cohesion: f64,
    encapsulation: f64,
    aggregates: usize,
    inherited_share: f64,
    parameter_cohesion: f64,
    method_size: f64,
    depth: usize,
    inheritance: Inheritance,
}

columns! { it: Ckjm;
    "NPM" = it.public_methods, "Public methods and constructors, also implied ones";
    "LCOM3" = it.lack_of_cohesion, "(m − u) / (m − 1), for m methods and u users of the mean field, also through calls; 2 without fields or two methods";
    "DAM" = it.encapsulation, "The share of its fields that are private or protected";
    "MOA" = it.aggregates, "Fields whose type is a measured class, or an array of one";
    "MFA" = it.inherited_share, "Non-private methods of its superclasses below `Object`, as a share of those and its own";
    "CAM" = it.parameter_cohesion, "The mean share that a method has of all parameter types in the class, `this` being one";
    "IC" = it.inheritance.coupled_classes, "Superclasses that have a method in `CBM`";
    "CBM" = it.inheritance.coupled_methods, "Pairs of an own and an inherited method, where that reads a field which the own one writes, calls it, or is called by it as it overrides";
    "AMC" = it.method_size, "The mean number of tokens in the body of a method or constructor; CKJM counts bytecodes";
    "inheritance_depth" = it.depth, "1, plus its superclasses below `Object`, also `Enum` and `Record`";
}

impl Ckjm {
    pub fn of(class: &Subject<'_>, usage: &Usage<'_>) -> Self {
        let model = class.file.model;
        let fields = class.members().filter(|member| member.1.kind.is_variable());
        let hidden = fields
            .clone()
            .filter(|field| field.1.flags.intersects(Flags::PRIVATE | Flags::PROTECTED));
        let types = fields.filter_map(|field| model.signature(field.0).result.innermost().class());

        let mut callables = usage.through_calls();
        callables.retain(|callable| callable.0.kind.is_callable());
        let methods = callables.len();
        let uses = callables.iter().map(|callable| callable.1.count_ones(..)).sum();
        let bodies = callables.iter().filter_map(|callable| callable.0.body.as_ref());
        let tokens =
            bodies.map(|body| class.file.lexemes.within(body.span).len().saturating_sub(2)).sum();

        let above = superclasses(model, class.id).flatten();
        let inherited: usize =
            above.map(|owner| methods_without(model, owner, Flags::PRIVATE)).sum();
        let own = methods_without(model, class.id, Flags::empty());
        Self {
            public_methods: callables
                .iter()
                .filter(|callable| callable.0.flags.contains(Flags::PUBLIC))
                .count(),
            lack_of_cohesion: match (methods, usage.fields) {
                (0 | 1, _) | (_, 0) => 2.0,
                _ => (methods as f64 - share(uses, usage.fields)) / (methods - 1) as f64,
            },
            encapsulation: share(hidden.count(), usage.fields),
            aggregates: types.filter(|&ty| model.file_of(model.name(ty)).is_some()).count(),
            inherited_share: share(inherited, inherited + own),
            parameter_cohesion: parameter_cohesion(class),
            method_size: share(tokens, methods),
            depth: 1 + superclasses(model, class.id).count(),
            inheritance: Inheritance::of(class),
        }
    }
}

fn methods_without(model: &Model, class: ClassId, flags: Flags) -> usize {
    let members = model.members(class).map(|id| model.member(id));
    members
        .filter(|member| member.kind == MemberKind::Method && !member.flags.intersects(flags))
        .count()
}

fn parameter_cohesion(class: &Subject<'_>) -> f64 {
    let model = class.file.model;
    let (mut all, mut total, mut methods) = (HashSet::default(), 0, 0);
    for (id, method) in class.members().filter(|member| member.1.kind.is_callable()) {
        let params = model.signature(id).params.iter().zip(&method.params);
        let mut types: Vec<_> = params
            .map(|(ty, written)| match ty.innermost() {
                java_model::Type::Unknown => class.file.source.slice(written.ty.span).to_owned(),
                _ => model.show_type(&model.erasure(ty)),
            })
            .chain((!method.flags.contains(Flags::STATIC)).then(|| "this".into()))
            .collect();
        types.sort_unstable();
        types.dedup();
        (total, methods) = (total + types.len(), methods + 1);
        all.extend(types);
    }
    share(total, methods * all.len())
}
