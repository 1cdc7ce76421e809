//! Class declarations.

use std::mem::{replace, take};

use super::tree::{Node, children};
use super::{Reader, implicit};
use crate::syntax::{ClassDecl, ClassIndex, ClassKind, Flags, Span, TypeRef, qualified};

fn class_kind(kind: &str) -> Option<ClassKind> {
    match kind {
        "class_declaration" => Some(ClassKind::Class),
        "interface_declaration" => Some(ClassKind::Interface),
        "enum_declaration" => Some(ClassKind::Enum),
        "record_declaration" => Some(ClassKind::Record),
        "annotation_type_declaration" => Some(ClassKind::Annotation),
        _ => None,
    }
}

pub(super) fn is_class(kind: &str) -> bool {
    class_kind(kind).is_some()
}

impl Reader<'_> {
    /// A named class. A local one is given the span in which its name is in scope.
    pub(super) fn class(&mut self, node: Node<'_>, scope: Option<Span>) -> ClassIndex {
        let around = take(&mut self.inner_annotations);
        let kind = class_kind(node.rule()).unwrap_or_default();
        let (mut flags, annotations) = self.modifiers(node);
        if kind != ClassKind::Class {
            flags |= Flags::STATIC;
        }
        if kind.is_interface() {
            flags |= Flags::ABSTRACT;
        }
        if scope.is_none() && self.class.is_some_and(|outer| self.unit[outer].kind.is_interface()) {
            flags |= Flags::PUBLIC | Flags::STATIC;
        }
        let clauses = ["superclass", "super_interfaces", "extends_interfaces"];
        let components = self.params(node.field("parameters"));
        let class = ClassDecl {
            kind,
            name: self.ident(node.field("name")),
            flags,
            annotations,
            type_params: self.type_params(node),
            supertypes: clauses.iter().flat_map(|clause| self.types(node.child(clause))).collect(),
            permits: self.types(node.field("permits")),
            inner_annotations: replace(&mut self.inner_annotations, around),
            local: scope.map(|scope| (self.member, scope)),
            span: node.span(),
            ..ClassDecl::default()
        };
        let index = self.with_body(class, node.field("body"));
        implicit::add(&mut self.unit.classes[index.0 as usize], components);
        index
    }

    pub(super) fn anonymous_class(&mut self, supertype: &TypeRef, body: Node<'_>) -> ClassIndex {
        let class = ClassDecl {
            supertypes: vec![supertype.clone()],
            local: Some((self.member, Span::default())),
            span: body.span(),
            ..ClassDecl::default()
        };
        self.with_body(class, Some(body))
    }

    fn with_body(&mut self, mut class: ClassDecl, body: Option<Node<'_>>) -> ClassIndex {
        let index = ClassIndex(self.unit.classes.len() as u32);
        class.outer = self.class;
        class.binary_name = self.binary_name(&class);
        if let Some(outer) = self.class {
            self.unit.classes[outer.0 as usize].nested.push(index);
        }
        self.unit.classes.push(class);

        let around = (self.class.replace(index), self.member, take(&mut self.inner_annotations));
        // With room for a default constructor.
        let mut members = Vec::with_capacity(children(body).count() + 1);
        for node in children(body) {
            let list = Some(node).filter(|node| node.rule() == "enum_body_declarations");
            for node in children(list).chain(list.is_none().then_some(node)) {
                self.nested(node, |reader| match is_class(node.rule()) {
                    true => drop(reader.class(node, None)),
                    false => reader.member(node, index, &mut members),
                });
            }
        }
        (self.class, self.member, self.inner_annotations) = around;
        self.unit.classes[index.0 as usize].members = members;
        self.flag_damage(index);
        index
    }

    fn binary_name(&mut self, class: &ClassDecl) -> String {
        let name = &class.name.name;
        let Some(outer) = class.outer else { return qualified(self.package, name) };
        let outer = &self.unit[outer].binary_name;
        if class.local.is_none() {
            return format!("{outer}${name}");
        }
        let count = self.local_names.entry(format!("{outer} {name}")).or_default();
        *count += 1;
        format!("{outer}${count}{name}")
    }

    /// Flags the member that holds each problem, or else the class.
    fn flag_damage(&mut self, index: ClassIndex) {
        let class = &mut self.unit.classes[index.0 as usize];
        let touches = |a: Span, b: Span| a.start <= b.start && b.end <= a.end;
        for &(problem, _) in self.unit.problems.iter().filter(|p| touches(class.span, p.0)) {
            match class.members.iter_mut().find(|member| touches(member.span, problem)) {
                Some(member) => member.flags |= Flags::DAMAGED,
                None => class.flags |= Flags::DAMAGED,
            }
        }
    }
}
