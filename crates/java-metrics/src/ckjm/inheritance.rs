//! Coupling through inheritance, after Tang, Kao and Chen, "An Empirical Study on Object-Oriented
//! Metrics". Only a superclass among the sources shows what its methods read and call.

use foldhash::{HashMap, HashSet};
use java_model::syntax::MemberKind;
use java_model::{ClassId, MemberId, Target};

use super::Ckjm;
use crate::subject::{Subject, superclasses};

pub(super) struct Inheritance {
    class: ClassId,
    superclasses: Vec<ClassId>,
    /// Each field that its methods read and each method that they call, of its own or from above,
    /// with the method that does.
    needs: Vec<(MemberId, MemberId)>,
    /// Each inherited field that its methods write and each method that they override, with the
    /// method that does.
    supplies: Vec<(MemberId, MemberId)>,
    /// The methods from above that it overrides.
    overridden: HashSet<MemberId>,
    /// Each inherited method that an overriding method calls, with that one.
    calls: Vec<(MemberId, MemberId)>,
    pub coupled_classes: usize,
    pub coupled_methods: usize,
}

impl Inheritance {
    pub fn of(class: &Subject<'_>) -> Self {
        let model = class.file.model;
        let above: Vec<_> = superclasses(model, class.id).flatten().collect();
        let is_above = |member: &MemberId| above.contains(&member.class);
        let (mut needs, mut supplies, mut calls, mut overridden) =
            (vec![], vec![], vec![], HashSet::default());
        for (method, _) in class.members().filter(|member| member.1.kind == MemberKind::Method) {
            let replaced: Vec<_> =
                if above.is_empty() { vec![] } else { model.overridden(method).collect() };
            supplies.extend(replaced.iter().map(|&base| (base, method)));
            let uses = class.file.trace.body_uses(method);
            for found in uses {
                match &found.target {
                    &Target::Field(field) if field.class == class.id || is_above(&field) => {
                        needs.push((field, method))
                    }
                    Target::Store(field, _) if is_above(field) => supplies.push((*field, method)),
                    Target::Call(call) => {
                        let Some(&callee) = call.candidates.first() else { continue };
                        if model.member(callee).is_virtual()
                            && model.inherits(class.id, callee.class)
                        {
                            needs.push((callee, method));
                            calls.extend(
                                (!replaced.is_empty() && is_above(&callee))
                                    .then_some((callee, method)),
                            );
                        }
                    }
                    _ => {}
                }
            }
            overridden.extend(replaced);
        }
        let class = class.id;
        Self {
            class,
            superclasses: above,
            needs,
            supplies,
            overridden,
            calls,
            coupled_classes: 0,
            coupled_methods: 0,
        }
    }
}

/// Counts the coupled pairs, for which each class needs to see its superclasses.
pub(crate) fn link(classes: Vec<&mut Ckjm>) {
    let mut needed_by = HashMap::<(ClassId, MemberId), HashSet<MemberId>>::default();
    for Inheritance { class, needs, .. } in classes.iter().map(|class| &class.inheritance) {
        for &(needed, method) in needs {
            needed_by.entry((*class, needed)).or_default().insert(method);
        }
    }
    for heir in classes.into_iter().map(|class| &mut class.inheritance) {
        let mut pairs: HashSet<_> = heir.calls.iter().copied().collect();
        for &(supplied, own) in &heir.supplies {
            let users =
                heir.superclasses.iter().filter_map(|&above| needed_by.get(&(above, supplied)));
            pairs.extend(users.flatten().map(|&inherited| (inherited, own)));
        }
        pairs.retain(|(inherited, _)| !heir.overridden.contains(inherited));
        heir.coupled_methods = pairs.len();
        heir.coupled_classes = pairs.iter().map(|pair| pair.0.class).collect::<HashSet<_>>().len();
    }
}
