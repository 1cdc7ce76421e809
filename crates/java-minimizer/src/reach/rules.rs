//! What follows from one fact, and from the uses in the text that it keeps.

use java_model::syntax::{ClassKind, Expr, ExprKind, Flags, MemberKind};
use java_model::{Call, ClassId, Decl, Dispatch, MemberId, NameKind, Target, Type, Use};

use super::{Fact, Marker, Mode, Node, Reason};
use crate::repair::is_in_delegation;

impl<'m> Marker<'_, 'm> {
    pub(super) fn derive(&mut self, fact: Fact, node: Node) {
        match fact {
            Fact::Exists(class) => self.exists(class, node),
            Fact::Exposed(class) => self.exposed(class, node),
            Fact::Initialized(class) => self.initialized(class, node),
            Fact::Instantiated(class) => self.instantiated(class, node),
            Fact::Declared(member) => self.declared(member, node),
            Fact::Runs(member) => self.runs(member, node),
        }
    }

    fn exists(&mut self, class: ClassId, node: Node) {
        let model = self.model;
        if let Some(outer) = model.class(class).outer {
            self.need(Fact::Exists(outer), node, Reason::Parent);
        }
        self.follow_head(Decl::Class(class), node);
        self.keep_structure(class, node);
    }

    fn exposed(&mut self, class: ClassId, node: Node) {
        self.need(Fact::Exists(class), node, Reason::Referenced);
        // `EnumSet`, `EnumMap` and `Enum.valueOf` get the constants from the `Class` object.
        if self.model.class(class).kind == ClassKind::Enum {
            self.need(Fact::Initialized(class), node, Reason::Reflection);
        }
    }

    fn initialized(&mut self, class: ClassId, node: Node) {
        let model = self.model;
        self.need(Fact::Exists(class), node, Reason::Referenced);
        // An interface is initialized with its implementor only if it has default methods.
        let is_default = |id| model.member(id).is_virtual() && !model.member(id).is_abstract();
        for owner in model.lineage(class).skip(1) {
            if !model.class(owner).kind.is_interface() || model.members(owner).any(is_default) {
                self.need(Fact::Initialized(owner), node, Reason::Initialization);
            }
        }
        self.run_initializers(class, true, node);
    }

    fn instantiated(&mut self, class: ClassId, node: Node) {
        if self.model.class(class).kind.is_interface() {
            self.need(Fact::Exists(class), node, Reason::Referenced);
        } else {
            self.need(Fact::Initialized(class), node, Reason::Initialization);
            self.model.lineage(class).for_each(|owner| self.run_initializers(owner, false, node));
        }
        self.dispatch_on_instance(class);
    }

    /// Initializers may have side effects, and reflection may see any field, so all stay.
    fn run_initializers(&mut self, class: ClassId, of_statics: bool, node: Node) {
        let model = self.model;
        for member in model.members(class) {
            if model.is_source(class)
                && !model.member(member).kind.is_callable()
                && model.member(member).is_static() == of_statics
            {
                self.need(Fact::Runs(member), node, Reason::Initialization);
            }
        }
    }

    fn declared(&mut self, member: MemberId, node: Node) {
        self.need(Fact::Exists(member.class), node, Reason::Parent);
        self.follow_head(Decl::Member(member), node);
        self.keep_companions(member, node);
        let Some(syntax) = self.model.member_syntax(member) else { return };
        match syntax.kind {
            _ if self.reach.graph.holds(Fact::Runs(member)) => {}
            _ if syntax.flags.contains(Flags::DAMAGED)
                || (syntax.kind == MemberKind::Method && syntax.body.is_none()) =>
            {
                self.follow_body(member, node, false, |_| true);
            }
            MemberKind::Method => {}
            MemberKind::Constructor => {
                self.follow_body(member, node, false, |found| is_in_delegation(syntax, found));
            }
            _ => self.follow_body(member, node, false, |_| true),
        }
    }

    fn runs(&mut self, member: MemberId, node: Node) {
        self.need(Fact::Declared(member), node, Reason::Referenced);
        let Some(syntax) = self.model.member_syntax(member) else { return };
        let is_constant =
            syntax.flags.contains(Flags::FINAL) && syntax.value.as_ref().is_some_and(is_constant);
        if syntax.kind == MemberKind::Constructor
            || (syntax.flags.contains(Flags::STATIC) && !is_constant)
        {
            self.need(Fact::Initialized(member.class), node, Reason::Initialization);
        }
        if syntax.kind == MemberKind::Constructor {
            self.run_initializers(member.class, false, node);
        }
        self.follow_body(member, node, self.mode != Mode::Coverage, |_| true);
    }

    /// Frameworks act on annotations, so their values count as live.
    fn follow_head(&mut self, decl: Decl, node: Node) {
        for found in self.model.signature_uses(decl) {
            if !self.damage.is_in_dropped_annotation(decl, found) {
                self.follow(decl.class(), found, node, self.mode != Mode::Coverage);
            }
        }
        self.hand_over_annotated(decl, node);
    }

    fn follow_body(
        &mut self,
        member: MemberId,
        node: Node,
        is_live: bool,
        stays: impl Fn(&Use) -> bool,
    ) {
        let cuts = self.damage.cuts(member);
        for found in self.model.body_uses(member).iter().filter(|&found| stays(found)) {
            if !cuts.iter().any(|cut| cut.span.contains(found.span.start)) {
                self.follow(member.class, found, node, is_live);
            }
        }
    }

    /// A use that is not live is only seen by the compiler.
    fn follow(&mut self, within: ClassId, found: &'m Use, node: Node, is_live: bool) {
        let file = self.model.class(within).source.map(|(file, _)| file);
        self.reach.followed.extend(file.map(|file| (file, found)));
        match &found.target {
            Target::Type(class) | Target::LocalClass(class) => {
                self.need(Fact::Exists(*class), node, Reason::Referenced);
            }
            Target::Field(field) if is_live && self.model.member(*field).is_static() => {
                self.need(Fact::Runs(*field), node, Reason::Referenced);
            }
            Target::Field(field) => self.need(Fact::Declared(*field), node, Reason::Referenced),
            Target::Call(call) => self.call(within, call, node, is_live),
            Target::Unresolved { name, kind: NameKind::Member } => {
                self.unresolved.entry((name.clone(), is_live)).or_insert(node);
                if is_live {
                    self.escapes.add_type(self.model, &Type::Unknown);
                    self.reflection.note_name(name);
                }
            }
            _ if !is_live => {}
            Target::Instance(class) => self.need(Fact::Instantiated(*class), node, Reason::Called),
            Target::ClassLiteral(class) => {
                self.need(Fact::Exposed(*class), node, Reason::Reflection)
            }
            Target::Store(field, origin) => self.store(*field, origin),
            Target::Text(text) => self.note_text(text, node),
            Target::Unresolved { name, .. } => self.reflection.note_name(name),
            Target::Widening(ty) => self.escapes.widen(self.model, ty),
            _ => {}
        }
    }

    fn call(&mut self, within: ClassId, call: &Call, node: Node, is_live: bool) {
        for &method in &call.candidates {
            self.need(Fact::Declared(method), node, Reason::Referenced);
            if !is_live {
                continue;
            }
            match &call.dispatch {
                Dispatch::Receiver { class, origin } if self.model.member(method).is_virtual() => {
                    self.dispatch_call(*class, origin, method, node);
                }
                _ => self.need(Fact::Runs(method), node, Reason::Called),
            }
            if !self.model.is_source(method.class) {
                self.call_library(within, method, call, node);
                self.reflection.note_call(self.model, method, call);
            } else {
                self.pass_arguments(method, call);
            }
        }
    }

    fn pass_arguments(&mut self, method: MemberId, call: &Call) {
        let (model, params) = (self.model, &self.model.signature(method).params);
        for (position, (ty, _)) in call.arguments.iter().enumerate() {
            let Some(param) = params.get(position).or(params.last()) else { return };
            if let Type::Unknown | Type::Class(ClassId::OBJECT, _) =
                model.erasure(param).innermost()
            {
                self.escapes.widen(model, ty);
            }
        }
    }
}

/// Whether the compiler may work it out, so that reading it initializes no class.
fn is_constant(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Literal(literal) => !matches!(literal, java_model::syntax::Literal::Null),
        ExprKind::Unary { operand: value, .. } | ExprKind::Cast { value, .. } => is_constant(value),
        ExprKind::Binary { first, rest } => {
            is_constant(first) && rest.iter().all(|link| is_constant(&link.1))
        }
        _ => false,
    }
}
