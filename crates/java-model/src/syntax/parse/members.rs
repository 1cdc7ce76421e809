//! Fields, methods, constructors, initializers and variables.

use std::mem::take;

use super::Reader;
use super::tree::{Node, children};
use crate::syntax::{
    ClassIndex, ClassKind, Expr, ExprKind, Flags, Ident, MemberDecl, MemberKind, Span, TypeKind,
    TypeRef, Variable,
};

impl Reader<'_> {
    pub(super) fn member(&mut self, node: Node<'_>, class: ClassIndex, into: &mut Vec<MemberDecl>) {
        self.member = into.len() as u32;
        let (flags, annotations) = self.modifiers(node);
        let mut member = MemberDecl { flags, annotations, span: node.span(), ..Default::default() };
        let constant = Flags::PUBLIC | Flags::STATIC | Flags::FINAL;
        match node.rule() {
            kind @ ("field_declaration" | "constant_declaration") => {
                let flags = if kind == "field_declaration" { flags } else { constant };
                let base = self.ty(node.field("type"));
                for declarator in node.fields("declarator") {
                    self.member = into.len() as u32;
                    let Variable { name, ty, value } = self.variable(declarator, base.clone());
                    let annotations = member.annotations.clone();
                    let inner_annotations = take(&mut self.inner_annotations);
                    let field = MemberDecl { name, flags, ty, value, ..MemberDecl::default() };
                    let span = member.span;
                    into.push(MemberDecl { annotations, inner_annotations, span, ..field });
                }
                return;
            }
            "enum_constant" => {
                member.flags = constant;
                self.enum_constant(node, class, &mut member);
            }
            "block" | "static_initializer" => {
                let is_static = node.rule() == "static_initializer";
                member.kind = MemberKind::Initializer;
                member.name = Ident { name: "<block>".into(), span: Span::at(member.span.start) };
                member.flags.set(Flags::STATIC, is_static);
                member.body =
                    Some(self.block(if is_static { node.child("block") } else { Some(node) }));
            }
            "method_declaration"
            | "annotation_type_element_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration" => self.callable(node, class, &mut member),
            _ => return,
        }
        into.push(MemberDecl { inner_annotations: take(&mut self.inner_annotations), ..member });
    }

    fn enum_constant(&mut self, node: Node<'_>, class: ClassIndex, member: &mut MemberDecl) {
        member.kind = MemberKind::EnumConstant;
        member.name = self.ident(node.field("name"));
        let place = Span::at(member.name.span.start);
        let own = Ident { name: self.unit[class].name.name.clone(), span: place };
        member.ty = TypeRef::named([own], place);
        let args = self.exprs(node.field("arguments"));
        let body = node.field("body").map(|body| self.anonymous_class(&member.ty, body));
        let kind = ExprKind::New { outer: None, ty: member.ty.clone(), args, body };
        member.value = Some(Expr { kind, span: Span { start: place.start, ..member.span } });
    }

    fn callable(&mut self, node: Node<'_>, class: ClassIndex, member: &mut MemberDecl) {
        member.name = self.ident(node.field("name"));
        member.type_params = self.type_params(node);
        let (params, varargs) = self.params(node.field("parameters"));
        (member.params, member.flags) = (params, member.flags | varargs);
        member.throws = self.types(node.child("throws"));
        member.value = node.field("value").map(|value| self.expr(value));
        member.body = node.field("body").map(|body| self.block(body));
        let owner = self.unit[class].kind;
        if let Some(result) = node.field("type") {
            self.result_annotations(node);
            let result = self.ty(result);
            member.kind = MemberKind::Method;
            member.ty = self.with_dimensions(result, node.field("dimensions"));
            if owner.is_interface() {
                member.flags.set(Flags::PUBLIC, !member.flags.contains(Flags::PRIVATE));
                member.flags.set(Flags::ABSTRACT, member.body.is_none());
            }
        } else {
            (member.kind, member.name.name) = (MemberKind::Constructor, "<init>".into());
            if node.rule() == "constructor_declaration" {
                member.ty.kind = TypeKind::Void;
            }
            if owner == ClassKind::Enum {
                member.flags |= Flags::PRIVATE;
            }
        }
    }

    /// Sets aside the annotations between a method's type parameters and its result.
    fn result_annotations(&mut self, method: Node<'_>) {
        for node in children(method).filter(|&child| super::types::is_annotation(child)) {
            let annotation = self.annotation(node);
            self.inner_annotations.push(annotation);
        }
    }

    /// The parameters, and [`Flags::VARARGS`] if the last is variadic.
    pub(super) fn params(&mut self, list: Option<Node<'_>>) -> (Vec<Variable>, Flags) {
        let (mut params, mut flags) = (Vec::with_capacity(children(list).count()), Flags::empty());
        for param in children(list) {
            match param.rule() {
                "formal_parameter" => params.push(self.typed_variable(param)),
                "identifier" => params.push(self.untyped_variable(param)),
                "spread_parameter" => {
                    let masked = self.unit.masked_annotations.iter();
                    let own = masked.filter(|mark| param.span().contains(mark.span.start));
                    self.inner_annotations.extend(own.cloned());
                    let element = self.unannotated(param).first().copied();
                    let ty = self.ty(element).into_array();
                    let declarator = param.child("variable_declarator").unwrap_or(param);
                    params.push(self.variable(declarator, ty));
                    flags = Flags::VARARGS;
                }
                _ => {}
            }
        }
        (params, flags)
    }

    pub(super) fn untyped_variable(&self, name: Node<'_>) -> Variable {
        Variable { name: self.ident(name), ..Variable::default() }
    }

    /// A node that holds a variable's type as well as its name.
    pub(super) fn typed_variable(&mut self, node: Node<'_>) -> Variable {
        let ty = self.declared_type(node);
        self.variable(node, ty)
    }

    pub(super) fn declared_type(&mut self, node: Node<'_>) -> TypeRef {
        if let Some(modifiers) = node.named_child(0).filter(|first| first.rule() == "modifiers") {
            self.unannotated(modifiers);
        }
        self.ty(node.field("type"))
    }

    pub(super) fn variable(&mut self, node: Node<'_>, ty: TypeRef) -> Variable {
        Variable {
            name: self.ident(node.field("name")),
            ty: self.with_dimensions(ty, node.field("dimensions")),
            value: node.field("value").map(|value| self.expr(value)),
        }
    }
}
