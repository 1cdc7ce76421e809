//! What must stay for the rest to compile, and to keep its meaning.

use java_model::syntax::{ClassKind, Flags, MemberKind};
use java_model::{ClassId, Decl, MemberId, Model};

use super::{Fact, Marker, Mode, Node, Override, Reason};
use crate::repair;

impl Marker<'_, '_> {
    /// The parts without which a class is not what it was.
    pub(super) fn keep_structure(&mut self, class: ClassId, node: Node) {
        let model = self.model;
        let (Some((file, _)), Some(syntax)) =
            (model.class(class).source, model.class_syntax(class))
        else {
            return;
        };
        let is_damaged = syntax.flags.contains(Flags::DAMAGED);
        let is_whole =
            self.mode >= Mode::Classes || is_damaged || syntax.kind == ClassKind::Annotation;
        for id in model.members(class) {
            let member = model.member(id);
            // Without its own, the class would get a default constructor that does nothing.
            let is_plain_constructor = member.kind == MemberKind::Constructor
                && model.member_syntax(id).is_some_and(|own| {
                    own.params.is_empty()
                        || (syntax.kind == ClassKind::Record && own.delegation().is_none())
                });
            if is_whole {
                self.need(Fact::Runs(id), node, Reason::Part);
            } else if is_plain_constructor
                || member.kind == MemberKind::EnumConstant
                || member.flags.contains(Flags::IMPLICIT)
            {
                self.need(Fact::Declared(id), node, Reason::Part);
            }
        }
        if self.mode == Mode::Repair || is_damaged {
            for nested in model.member_classes(class) {
                self.need(Fact::Exists(nested), node, Reason::Part);
            }
        }
        if syntax.flags.contains(Flags::SEALED) {
            let permitted =
                model.classes_in(file).iter().filter(|&&inner| model.inherits(inner, class));
            permitted.for_each(|&inner| self.need(Fact::Exists(inner), node, Reason::Part));
        }
        // Any lambda may be an instance, and needs the abstract method although nothing names it.
        if let Some(method) = model.functional_method(class) {
            self.need(Fact::Declared(method), node, Reason::Part);
            self.need(Fact::Instantiated(class), node, Reason::Part);
        }
    }

    /// The members that one member cannot be declared without.
    pub(super) fn keep_companions(&mut self, member: MemberId, node: Node) {
        let model = self.model;
        let Some(syntax) = model.member_syntax(member) else { return };
        if syntax.annotations.iter().any(|mark| mark.name() == "Override") {
            model
                .overridden(member)
                .for_each(|base| self.need(Fact::Declared(base), node, Reason::Override));
        }
        if syntax.kind != MemberKind::Field {
            return;
        }
        let is_blank_final = syntax.flags.contains(Flags::FINAL) && syntax.value.is_none();
        let assigns = |code: MemberId| {
            model.member(code).kind == MemberKind::Initializer
                && model.member(code).is_static() == model.member(member).is_static()
        };
        let shares_text = |other: &MemberId| {
            model.member_syntax(*other).is_some_and(|own| own.span == syntax.span)
        };
        // In `int a, b, c` it is enough that each keeps its neighbours.
        let mut others: Vec<_> = model.neighbours(member).filter(shares_text).collect();
        if is_blank_final {
            others.extend(model.members(member.class).filter(|&code| assigns(code)));
        }
        others.into_iter().for_each(|other| self.need(Fact::Declared(other), node, Reason::Part));
    }

    /// An override of what stays stays too, at least as a stub: the class may need it to be
    /// concrete, and without it a call would silently run the inherited code.
    pub(super) fn keep_overrides(&mut self, class: ClassId, node: Node) {
        let model = self.model;
        let known = self.reach.overrides.entry(class).or_insert_with(|| overrides(model, class));
        for Override { base, method, clashes } in known.clone() {
            let is_compiled = !model.is_source(base.class);
            if (is_compiled && !clashes) || self.reach.graph.holds(Fact::Declared(base)) {
                self.need(Fact::Declared(method), node, Reason::Override);
            }
        }
        if model.has_unknown_ancestor(class) {
            for method in model.all_members(class).filter(|&id| may_override_unknown(model, id)) {
                self.need(Fact::Declared(method), node, Reason::Unresolved);
            }
        }
    }

    /// Keeps the members that an unresolved name may mean.
    pub(super) fn keep_namesakes(&mut self, class: ClassId) {
        let model = self.model;
        if self.unresolved.is_empty() {
            return;
        }
        for member in model.members(class) {
            let name = &model.member(member).name;
            if let Some(&cause) = self.unresolved.get(&(name.clone(), true)) {
                self.need(Fact::Runs(member), cause, Reason::Unresolved);
            } else if let Some(&cause) = self.unresolved.get(&(name.clone(), false)) {
                self.need(Fact::Declared(member), cause, Reason::Unresolved);
            }
        }
    }

    pub(super) fn keep_a_constructor(&mut self, class: ClassId, node: Node) {
        let model = self.model;
        let is_sound = |&id: &MemberId| self.damage.loss(Decl::Member(id)).is_none();
        let sound = || model.constructors(class).filter(is_sound);
        if !sound().any(|id| self.reach.graph.holds(Fact::Declared(id)))
            && let Some(simplest) = sound().min_by_key(|&id| model.signature(id).params.len())
        {
            self.need(Fact::Declared(simplest), node, Reason::Delegation);
        }
    }
}

/// Whether a method might override one of a class that is missing. Other tests are taken not to.
pub(super) fn may_override_unknown(model: &Model, method: MemberId) -> bool {
    let member = model.member(method);
    member.is_virtual()
        && member.flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
        && !member.name.starts_with("test")
}

/// An implementation may be inherited from a class that knows nothing of the interface.
fn overrides(model: &Model, class: ClassId) -> Vec<Override> {
    let mut found = Vec::new();
    let owners = model.lineage(class).filter(|&owner| model.is_source(owner));
    for method in owners.flat_map(|owner| model.members(owner)) {
        let member = model.member(method);
        if member.kind != MemberKind::Method || (method.class != class && !member.is_virtual()) {
            continue;
        }
        let mut bases = model.counterparts(class, method).filter(|&base| base != method).peekable();
        if bases.peek().is_some()
            && (method.class == class || model.implementations(class, method).contains(&method))
        {
            let bases = bases.filter(|base| base.class != method.class);
            found.extend(bases.map(|base| Override {
                base,
                method,
                clashes: repair::clashes(model, class, method, base),
            }));
        }
    }
    found
}
