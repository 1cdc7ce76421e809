//! Calls from library code, which we cannot see. It may call any override of its own methods, but
//! only on an object that it has been handed.

use java_model::syntax::{ClassKind, MemberKind};
use java_model::{Call, ClassId, Dispatch, MemberId, Origin, Type};

use super::structure::may_override_unknown;
use super::{Fact, Marker, Node, Reason};

/// Methods of the JDK and of JUnit that keep no `Object` argument, with what they call on it.
///
/// Both names count as prefixes, and a class is named without `org.`. So `junit` stands for every
/// class of JUnit 3, 4 and 5, and `print` also for `println`. `printf` hands its arguments on.
const TRANSPARENT: [(&str, &str, &[&str]); 16] = [
    ("java.lang.System", "arraycopy", &[]),
    ("java.lang.System", "identityHashCode", &[]),
    ("java.lang.Class", "isInstance", &[]),
    ("java.lang.Object", "equals", &[]),
    ("java.lang.String", "equals", &[]),
    ("java.lang.String", "valueOf", &["toString"]),
    ("java.lang.StringBuffer", "append", &["toString"]),
    ("java.lang.StringBuilder", "append", &["toString"]),
    ("java.io.PrintStream", "print", &["toString"]),
    ("java.io.PrintWriter", "print", &["toString"]),
    ("junit", "assertNotNull", &[]),
    ("junit", "assertNull", &["toString"]),
    ("junit", "assertSame", &["toString"]),
    ("junit", "assertNotSame", &["toString"]),
    ("junit", "assertEquals", &["equals", "toString"]),
    ("junit", "assertNotEquals", &["equals", "toString"]),
];

/// Classes of the JDK whose constructors neither call nor hand on `this`.
const QUIET_BASES: [&str; 11] = [
    "java.lang.Object",
    "java.lang.Enum",
    "java.lang.Number",
    "java.lang.Record",
    "java.io.InputStream",
    "java.io.OutputStream",
    "java.text.Format",
    "java.util.AbstractCollection",
    "java.util.AbstractList",
    "java.util.AbstractMap",
    "java.util.AbstractSet",
];

/// What a library may call on any object, for when there is no JDK to say so.
const OF_OBJECT: [&str; 5] = ["toString", "equals", "hashCode", "clone", "finalize"];

impl Marker<'_, '_> {
    /// Code in the class `within` calls a compiled method.
    pub(super) fn call_library(
        &mut self,
        within: ClassId,
        method: MemberId,
        call: &Call,
        node: Node,
    ) {
        let (model, member) = (self.model, self.model.member(method));
        let owner = model.name(method.class).trim_start_matches("org.");
        let known = TRANSPARENT.iter().find(|(class, name, _)| {
            owner.starts_with(class) && member.name.starts_with(name) && member.name != "printf"
        });
        for (position, (ty, _)) in call.arguments.iter().enumerate() {
            let takes_object = model.signature(method).params.get(position).and_then(Type::class)
                == Some(ClassId::OBJECT);
            let (Some((_, _, called)), true) = (known, takes_object) else {
                self.escapes.add_type(model, ty);
                continue;
            };
            if *ty == Type::Unknown || member.name == "arraycopy" {
                self.escapes.widen(model, ty);
            }
            let receiver = match model.erasure(ty) {
                Type::Class(class, _) => class,
                Type::Unknown => ClassId::OBJECT,
                _ => continue,
            };
            for called in called.iter().flat_map(|name| model.members_named(ClassId::OBJECT, name))
            {
                self.dispatch_call(receiver, &Origin::Any, called, node);
            }
        }
        if member.name == "clone" {
            let copied = match call.dispatch {
                Dispatch::Receiver { class, .. } => class,
                Dispatch::Direct => within,
            };
            self.escapes.widen(model, &Type::raw(copied));
        }
        let is_super_call = matches!(call.dispatch, Dispatch::Direct) && member.is_virtual();
        if is_super_call && (method.class != ClassId::OBJECT || member.name == "toString") {
            self.escapes.add_type(model, &Type::raw(within));
        }
    }

    pub(super) fn callbacks(&mut self, class: ClassId) {
        let model = self.model;
        let Some(node) = self.reach.graph.node(Fact::Instantiated(class)) else { return };
        let is_open = model.has_unknown_ancestor(class);
        // A library's constructor has `this`. Its other methods count once a call lands on them.
        let is_lent = model.lineage(class).any(|owner| {
            !model.is_source(owner)
                && !model.class(owner).kind.is_interface()
                && !QUIET_BASES.contains(&model.name(owner))
        });
        let escapes = is_open || is_lent || self.escapes.includes(model, class);
        if self.reflection.is_used() {
            self.escapes.widen(model, &Type::Unknown);
        } else if escapes {
            self.escapes.widen(model, &Type::raw(class));
        }
        if self.escapes.is_widened(model, class) {
            self.dispatch_through(ClassId::OBJECT, class);
        }

        let overrides = self.reach.overrides.get(&class).into_iter().flatten();
        // `Object.clone` is protected, so no library can call it on an object of ours.
        let is_hidden =
            |base: MemberId| base.class == ClassId::OBJECT && model.member(base).name == "clone";
        let overrides = overrides
            .filter(|pair| {
                !model.is_source(pair.base.class) && !pair.clashes && !is_hidden(pair.base)
            })
            .map(|pair| pair.method);
        let mut called: Vec<_> =
            overrides.filter(|&id| escapes || model.member(id).name == "finalize").collect();
        let members = model.all_members(class);
        if is_open || model.jdk().is_none() {
            let may_be_called = |&method: &MemberId| {
                OF_OBJECT.contains(&model.member(method).name.as_str())
                    || (is_open && may_override_unknown(model, method))
            };
            called.extend(members.filter(may_be_called));
        }
        for method in called {
            self.need(Fact::Runs(method), node, Reason::Callback);
            if escapes && model.member(method).name != "clone" {
                self.escapes.add_type(model, &model.signature(method).result);
            }
        }
        // The implicit methods of a record are library code.
        if model.class(class).kind == ClassKind::Record {
            for field in
                model.members(class).filter(|&id| model.member(id).kind == MemberKind::Field)
            {
                self.escapes.add_type(model, &model.signature(field).result);
            }
        }
    }
}
