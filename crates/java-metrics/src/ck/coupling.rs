//! The types that a class is coupled to, and the methods that it calls.

use foldhash::{HashMap, HashSet};
use java_model::syntax::{
    ClassKind, Expr, ExprKind, Ident, MemberDecl, MemberKind, Name, Segment, TypeKind, TypeRef,
};
use java_model::{ClassId, MemberId, Target, Type};

use crate::subject::{Scanned, Subject};

pub(super) struct Coupling {
    pub types: usize,
    /// Those of the types that are classes.
    pub classes: Vec<ClassId>,
    pub methods: usize,
    pub static_calls: usize,
}

/// CK tells types apart by their qualified names. So a type variable counts, as does `int` from
/// `int[]`, and all types without such a name count as one.
#[derive(PartialEq, Eq, Hash)]
enum Coupled {
    Class(ClassId),
    Other(Name),
    Nameless,
}

#[derive(PartialEq, Eq, Hash)]
enum Called<'a> {
    /// With the types that this call gives a generic method or class.
    Method(MemberId, String),
    Unresolved(&'a str),
}

pub(super) struct Coupler<'a> {
    file: &'a Scanned<'a>,
    names: HashMap<u32, &'a Target>,
    types: HashSet<Coupled>,
    methods: HashSet<Called<'a>>,
    static_calls: usize,
}

impl<'a> Coupler<'a> {
    /// Starts with the head of the class. CK also gives it the supertypes of the classes in it.
    pub fn new(class: &Subject<'a>) -> Self {
        let (file, (types, methods)) = (class.file, Default::default());
        let mut coupler = Self { file, names: class.names(), types, methods, static_calls: 0 };
        let decl = class.decl;
        if !decl.name.name.is_empty() {
            let bounds = decl.type_params.iter().flat_map(|param| &param.bounds);
            bounds.chain(&decl.supertypes).for_each(|ty| coupler.generic_parts(ty));
            if decl.kind != ClassKind::Enum {
                decl.supertypes.iter().for_each(|ty| coupler.written(ty));
            }
        }
        for (id, nested) in class.nested() {
            if !nested.name.name.is_empty()
                && matches!(nested.kind, ClassKind::Class | ClassKind::Interface)
            {
                file.model.header(id).supertypes.iter().for_each(|ty| coupler.resolved(ty));
            }
        }
        coupler
    }

    pub fn finish(self) -> Coupling {
        let classes = self.types.iter().filter_map(|coupled| match coupled {
            Coupled::Class(class) => Some(*class),
            _ => None,
        });
        let (types, methods) = (self.types.len(), self.methods.len());
        Coupling { types, classes: classes.collect(), methods, static_calls: self.static_calls }
    }

    pub fn head(&mut self, member: &'a MemberDecl) {
        if member.kind != MemberKind::EnumConstant {
            self.written(&member.ty);
        }
        member.params.iter().for_each(|param| self.written(&param.ty));
        member
            .type_params
            .iter()
            .flat_map(|param| &param.bounds)
            .for_each(|bound| self.generic_parts(bound));
    }

    /// What an expression adds by itself, apart from its operands.
    pub fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            // An enum constant is a `new` whose type has no text.
            ExprKind::New { ty, .. } if ty.span.is_empty() => {}
            ExprKind::New { ty, .. }
            | ExprKind::NewArray { ty, .. }
            | ExprKind::ClassLiteral(ty) => self.written(ty),
            ExprKind::Cast { types, .. } => types.iter().for_each(|ty| self.written(ty)),
            ExprKind::Type(ty) => self.generic_parts(ty),
            ExprKind::Call { target, type_args, name, .. } => {
                type_args.iter().for_each(|ty| self.generic_parts(ty));
                self.call(
                    name,
                    target.as_ref().is_some_and(|target| matches!(target.kind, ExprKind::Super(_))),
                );
            }
            _ => {}
        }
    }

    pub fn value(&mut self, expr: &Expr) {
        self.file.trace.type_of(expr.span).into_iter().for_each(|ty| self.resolved(ty));
    }

    fn call(&mut self, name: &'a Ident, is_super: bool) {
        let Some(Target::Call(call)) = self.names.get(&name.span.start) else {
            self.methods.insert(Called::Unresolved(&name.name));
            return;
        };
        let (method, mut types) = (call.candidates[0], String::new());
        if let Some(instance) = self.file.trace.instance(name.span) {
            instance.owner.args().iter().for_each(|ty| self.spell(ty, true, &mut types));
            instance.params.iter().for_each(|ty| self.spell(ty, true, &mut types));
        }
        self.methods.insert(Called::Method(method, types));
        if !is_super {
            self.static_calls += usize::from(self.file.model.member(method).is_static());
            self.class(method.class);
        }
    }

    /// Spells a type so that two are equal where Eclipse's names are. A capture has no name.
    fn spell(&self, ty: &Type, is_captured: bool, text: &mut String) {
        let model = self.file.model;
        match ty {
            Type::Wildcard(_) if is_captured => {}
            Type::Class(class, args) => {
                text.push_str(model.name(*class));
                text.push('<');
                args.iter().for_each(|arg| self.spell(arg, false, text));
                text.push('>');
            }
            other => text.push_str(&model.show_type(other)),
        }
        text.push(',');
    }

    pub fn written(&mut self, ty: &'a TypeRef) {
        match &ty.kind {
            TypeKind::Named(path) => {
                self.path(path);
                self.generic_parts(ty);
            }
            TypeKind::Array(element) => match element.kind {
                TypeKind::Primitive(primitive) => self.other(&Type::Primitive(primitive)),
                _ => self.written(element),
            },
            _ => self.generic_parts(ty),
        }
    }

    /// A type with arguments counts wherever it stands, and so do they.
    pub fn generic_parts(&mut self, ty: &'a TypeRef) {
        match &ty.kind {
            TypeKind::Named(path) if path.iter().any(|segment| segment.args.is_some()) => {
                self.path(path);
                path.iter()
                    .flat_map(|segment| segment.args.iter().flatten())
                    .for_each(|arg| self.written(arg));
            }
            TypeKind::Array(inner) | TypeKind::Super(inner) | TypeKind::Extends(Some(inner)) => {
                self.generic_parts(inner);
            }
            _ => {}
        }
    }

    fn path(&mut self, path: &[Segment]) {
        let target =
            path.iter().rev().find_map(|segment| self.names.get(&segment.ident.span.start));
        let name = match (target, path) {
            (Some(&&Target::Type(class)), _) => return self.class(class),
            (Some(Target::Unresolved { name, .. }), _) => self.file.missing_type(name).into(),
            (_, [variable]) => variable.ident.name.clone(),
            _ => return,
        };
        if !is_standard(&name) {
            self.types.insert(Coupled::Other(name));
        }
    }

    fn resolved(&mut self, ty: &Type) {
        match ty.innermost() {
            &Type::Class(class, _) => self.class(class),
            element @ Type::Primitive(_) if element != ty => self.other(element),
            variable @ Type::Var(_) => self.other(variable),
            Type::Wildcard(_) | Type::Intersection(_) => _ = self.types.insert(Coupled::Nameless),
            _ => {}
        }
    }

    fn other(&mut self, ty: &Type) {
        self.types.insert(Coupled::Other(self.file.model.show_type(ty).into()));
    }

    fn class(&mut self, class: ClassId) {
        let model = self.file.model;
        let name = model.name(class);
        if !is_standard(name) {
            let is_local = |id| model.class_syntax(id).is_some_and(|syntax| syntax.local.is_some());
            let is_nameless = name.contains('$') && model.enclosing(class).any(is_local);
            self.types.insert(if is_nameless { Coupled::Nameless } else { Coupled::Class(class) });
        }
    }
}

fn is_standard(name: &str) -> bool {
    name.starts_with("java.") || name.starts_with("javax.")
}
