//! Types, modifiers and annotations.

use super::Reader;
use super::tree::{Node, Nodes, children, read_each};
use crate::syntax::{Annotation, Flags, Primitive, Segment, TypeKind, TypeParam, TypeRef};

/// The most that a class file allows.
const MAX_DIMENSIONS: usize = 255;

pub(super) fn is_annotation(node: Node<'_>) -> bool {
    matches!(node.rule(), "annotation" | "marker_annotation")
}

impl Reader<'_> {
    pub(super) fn ty<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> TypeRef {
        let Some(node) = node.into() else { return TypeRef::default() };
        let kind = self.nested(node, |reader| reader.type_kind(node)).unwrap_or_default();
        TypeRef { kind, span: node.span() }
    }

    fn type_kind(&mut self, node: Node<'_>) -> TypeKind {
        match node.rule() {
            "void_type" => TypeKind::Void,
            "integral_type" | "floating_point_type" | "boolean_type" => {
                let row = Primitive::TABLE.iter().find(|row| row.1 == self.text(node));
                row.map_or(TypeKind::Inferred, |row| TypeKind::Primitive(row.0))
            }
            "type_identifier" | "identifier" if self.text(node) == "var" => TypeKind::Inferred,
            "type_identifier" | "identifier" if self.text(node).contains('.') => {
                TypeKind::Named(super::gaps::split_name(self.text(node), node.span().start))
            }
            "type_identifier" | "identifier" => {
                TypeKind::Named(vec![Segment { ident: self.ident(node), args: None }])
            }
            "scoped_type_identifier" | "generic_type" => {
                let mut path: Vec<Segment> = Vec::new();
                for part in self.unannotated(node) {
                    if let ("type_arguments", Some(last)) = (part.rule(), path.last_mut()) {
                        last.args = Some(self.types(part));
                    } else if let TypeKind::Named(more) = self.ty(part).kind {
                        path.extend(more);
                    }
                }
                TypeKind::Named(path)
            }
            "array_type" => {
                let element = self.ty(node.field("element"));
                self.with_dimensions(element, node.field("dimensions")).kind
            }
            "annotated_type" => self.types(node).pop().unwrap_or_default().kind,
            "wildcard" => {
                let bound = self.unannotated(node).pop().map(|bound| Box::new(self.ty(bound)));
                match bound {
                    Some(bound) if node.has("super") => TypeKind::Super(bound),
                    bound => TypeKind::Extends(bound),
                }
            }
            _ => TypeKind::Inferred,
        }
    }

    /// The types in a clause or a list.
    pub(super) fn types<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Vec<TypeRef> {
        let Some(node) = node.into() else { return Vec::new() };
        let list = node.child("type_list").unwrap_or(node);
        read_each(self.unannotated(list), |ty| self.ty(ty))
    }

    /// `ty`, as an array for each `[` in `dimensions`.
    pub(super) fn with_dimensions(&mut self, ty: TypeRef, dimensions: Option<Node<'_>>) -> TypeRef {
        let Some(dimensions) = dimensions else { return ty };
        self.unannotated(dimensions);
        let brackets = dimensions.parts().filter(|n| n.rule() == "[").count();
        (0..brackets.min(MAX_DIMENSIONS)).fold(ty, |ty, _| ty.into_array())
    }

    pub(super) fn type_params(&mut self, owner: Node<'_>) -> Vec<TypeParam> {
        let params = children(owner.field("type_parameters")).map(|param| {
            let name = self.unannotated(param).first().copied();
            TypeParam { name: self.ident(name).name, bounds: self.types(param.child("type_bound")) }
        });
        params.collect()
    }

    /// The children that are neither modifiers nor annotations. Annotations are set aside.
    pub(super) fn unannotated<'t>(&mut self, node: Node<'t>) -> Nodes<'t> {
        let mut rest = Nodes::from_iter(children(node));
        rest.retain(|part: &mut Node<'t>| {
            if part.rule() == "modifiers" {
                self.unannotated(*part);
            } else if is_annotation(*part) {
                let annotation = self.annotation(*part);
                self.inner_annotations.push(annotation);
            } else {
                return true;
            }
            false
        });
        rest
    }

    pub(super) fn modifiers(&mut self, owner: Node<'_>) -> (Flags, Vec<Annotation>) {
        let (mut flags, mut annotations) = (Flags::empty(), Vec::new());
        let Some(list) = owner.child("modifiers") else { return (flags, annotations) };
        for modifier in list.parts() {
            if is_annotation(modifier) {
                annotations.push(self.annotation(modifier));
            } else {
                let mut all = Flags::all().iter_names();
                flags.extend(
                    all.find(|known| known.0.eq_ignore_ascii_case(modifier.rule()))
                        .map(|known| known.1),
                );
            }
        }
        (flags, annotations)
    }

    pub(super) fn annotation(&mut self, node: Node<'_>) -> Annotation {
        let name = node.field("name");
        let ty = TypeRef::named(self.path(name), name.unwrap_or(node).span());
        let values =
            children(node.field("arguments")).map(|argument| match argument.field("key") {
                Some(key) => (self.ident(key).name, self.expr(argument.field("value"))),
                None => ("value".into(), self.expr(argument)),
            });
        Annotation { values: values.collect(), ty, span: node.span() }
    }
}
