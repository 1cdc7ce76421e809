//! Types, modifiers and annotations.

use tree_sitter::Node;

use super::{Reader, Rule, child, children, field, has, span};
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
        TypeRef { kind, span: span(node) }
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
                TypeKind::Named(super::gaps::split_name(self.text(node), span(node).start))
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
                let element = self.ty(field(node, "element"));
                self.with_dimensions(element, field(node, "dimensions")).kind
            }
            "annotated_type" => self.types(node).pop().unwrap_or_default().kind,
            "wildcard" => {
                let bound = self.unannotated(node).pop().map(|bound| Box::new(self.ty(bound)));
                match bound {
                    Some(bound) if has(node, "super") => TypeKind::Super(bound),
                    bound => TypeKind::Extends(bound),
                }
            }
            _ => TypeKind::Inferred,
        }
    }

    /// The types in a clause or a list.
    pub(super) fn types<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Vec<TypeRef> {
        let Some(node) = node.into() else { return Vec::new() };
        let list = child(node, "type_list").unwrap_or(node);
        self.unannotated(list).into_iter().map(|ty| self.ty(ty)).collect()
    }

    /// `ty`, as an array for each `[` in `dimensions`.
    pub(super) fn with_dimensions(&mut self, ty: TypeRef, dimensions: Option<Node<'_>>) -> TypeRef {
        let Some(dimensions) = dimensions else { return ty };
        self.unannotated(dimensions);
        let brackets =
            dimensions.children(&mut dimensions.walk()).filter(|n| n.rule() == "[").count();
        (0..brackets.min(MAX_DIMENSIONS)).fold(ty, |ty, _| ty.into_array())
    }

    pub(super) fn type_params(&mut self, owner: Node<'_>) -> Vec<TypeParam> {
        let params = children(field(owner, "type_parameters")).into_iter().map(|param| {
            let name = self.unannotated(param).first().copied();
            TypeParam {
                name: self.ident(name).name,
                bounds: self.types(child(param, "type_bound")),
            }
        });
        params.collect()
    }

    /// The children that are neither modifiers nor annotations. Annotations are set aside.
    pub(super) fn unannotated<'t>(&mut self, node: Node<'t>) -> super::Nodes<'t> {
        let mut rest = children(node);
        rest.retain(|part| {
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
        let Some(list) = child(owner, "modifiers") else { return (flags, annotations) };
        for modifier in list.children(&mut list.walk()) {
            if is_annotation(modifier) {
                annotations.push(self.annotation(modifier));
            } else {
                flags |= Flags::from_name(&modifier.rule().to_uppercase()).unwrap_or_default();
            }
        }
        (flags, annotations)
    }

    pub(super) fn annotation(&mut self, node: Node<'_>) -> Annotation {
        let name = field(node, "name");
        let ty = TypeRef::named(self.path(name), span(name.unwrap_or(node)));
        let values = children(field(node, "arguments")).into_iter().map(|argument| {
            match field(argument, "key") {
                Some(key) => (self.ident(key).name, self.expr(field(argument, "value"))),
                None => ("value".into(), self.expr(argument)),
            }
        });
        Annotation { values: values.collect(), ty, span: span(node) }
    }
}
