//! Files, classes, members and types as they are written.

use super::{Block, Expr, Ident, Name, Span, StmtKind, Variable};

/// One file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Unit {
    /// The imports, in order.
    pub imports: Vec<Import>,
    /// All classes, also nested, local and anonymous ones, each before those inside it.
    pub classes: Vec<ClassDecl>,
    /// The comments, in order.
    pub comments: Vec<Span>,
    /// Where each expression in parentheses starts, also that of an `if` or its like.
    pub parentheses: Vec<u32>,
    /// Identifiers that later became keywords: `enum`, `assert` and `_`.
    pub reserved_names: Vec<Span>,
    /// The annotations before each `...`, which the parser does not see.
    pub(crate) masked_annotations: Vec<Annotation>,
    /// Text that could not be parsed, and why.
    pub problems: Vec<(Span, &'static str)>,
}

/// A position in [`Unit::classes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassIndex(pub(crate) u32);

impl std::ops::Index<ClassIndex> for Unit {
    type Output = ClassDecl;

    fn index(&self, index: ClassIndex) -> &ClassDecl {
        &self.classes[index.0 as usize]
    }
}

/// An import declaration.
#[derive(Debug)]
pub struct Import {
    /// The parts of the name, without a final `*`.
    pub path: Vec<Ident>,
    /// Whether it imports members.
    pub is_static: bool,
    /// Whether it ends in `*`.
    pub on_demand: bool,
    /// From `import` to the semicolon.
    pub span: Span,
}

impl Import {
    /// The name with dots, without a final `*`.
    pub fn dotted(&self) -> String {
        self.path.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(".")
    }

    /// The one name that it brings into scope, unless it is on demand.
    pub fn single_name(&self) -> Option<&Name> {
        if self.on_demand { None } else { Some(&self.path.last()?.name) }
    }
}

bitflags::bitflags! {
    /// Modifiers, written or implied. The low 16 bits are those of a class file.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Flags: u32 {
        /// `public`.
        const PUBLIC = 0x1;
        /// `private`.
        const PRIVATE = 0x2;
        /// `protected`.
        const PROTECTED = 0x4;
        /// `static`.
        const STATIC = 0x8;
        /// `final`.
        const FINAL = 0x10;
        /// `synchronized`.
        const SYNCHRONIZED = 0x20;
        /// The last parameter takes any number of arguments.
        const VARARGS = 0x80;
        /// `native`.
        const NATIVE = 0x100;
        /// `abstract`.
        const ABSTRACT = 0x400;
        /// `sealed`.
        const SEALED = 0x1_0000;
        /// Declared by the language, with no text of its own.
        const IMPLICIT = 0x2_0000;
        /// Part of its text could not be parsed.
        const DAMAGED = 0x4_0000;
    }
}

/// The keyword of a class declaration.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ClassKind {
    #[default]
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
}

impl ClassKind {
    /// Whether it is an interface or an annotation type.
    pub fn is_interface(self) -> bool {
        matches!(self, Self::Interface | Self::Annotation)
    }
}

/// A class, interface, enum, record or annotation type.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ClassDecl {
    /// Its keyword.
    pub kind: ClassKind,
    /// Empty for an anonymous class.
    pub name: Ident,
    /// Such as `java.util.Map$Entry`.
    pub binary_name: String,
    /// Its modifiers.
    pub flags: Flags,
    /// The annotations on it.
    pub annotations: Vec<Annotation>,
    /// The annotations on types and components in its header.
    pub inner_annotations: Vec<Annotation>,
    /// Its type parameters.
    pub type_params: Vec<TypeParam>,
    /// What follows `extends` and `implements`, or `new` for an anonymous class.
    pub supertypes: Vec<TypeRef>,
    /// What follows `permits`.
    pub permits: Vec<TypeRef>,
    /// Its members other than classes, in order, and then the implicit ones.
    pub members: Vec<MemberDecl>,
    /// The classes directly inside it, also local and anonymous ones.
    pub nested: Vec<ClassIndex>,
    /// The class around it.
    pub outer: Option<ClassIndex>,
    /// For a local or anonymous class: the member of `outer` that holds it, and where its name is
    /// in scope.
    pub local: Option<(u32, Span)>,
    /// All its text.
    pub span: Span,
}

/// What kind of member.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum MemberKind {
    #[default]
    Field,
    EnumConstant,
    Method,
    Constructor,
    Initializer,
}

impl MemberKind {
    /// Whether it is a method or a constructor.
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Method | Self::Constructor)
    }

    /// Whether it is a field or an enum constant.
    pub fn is_variable(self) -> bool {
        matches!(self, Self::Field | Self::EnumConstant)
    }
}

/// A member. `int a, b;` declares two, which share a span.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct MemberDecl {
    /// What kind of member.
    pub kind: MemberKind,
    /// `<init>` for a constructor, and `<block>` for an initializer.
    pub name: Ident,
    /// Its modifiers.
    pub flags: Flags,
    /// The annotations on it.
    pub annotations: Vec<Annotation>,
    /// The annotations on parameters, local variables and types in it.
    pub inner_annotations: Vec<Annotation>,
    /// Its type parameters.
    pub type_params: Vec<TypeParam>,
    /// The type of a field, or the result of a method.
    pub ty: TypeRef,
    /// Its parameters.
    pub params: Vec<Variable>,
    /// What follows `throws`.
    pub throws: Vec<TypeRef>,
    /// A field's initializer, an annotation element's default, or an enum constant as a `new`.
    pub value: Option<Expr>,
    /// Its code.
    pub body: Option<Block>,
    /// All its text.
    pub span: Span,
}

impl MemberDecl {
    /// A constructor's call of `this(…)` or `super(…)`, if it is written.
    pub fn delegation(&self) -> Option<Span> {
        let first = self.body.as_ref()?.statements.first()?;
        matches!(first.kind, StmtKind::Delegate { .. }).then_some(first.span)
    }
}

/// The use of an annotation.
#[derive(Debug, Clone)]
pub struct Annotation {
    /// Its type.
    pub ty: TypeRef,
    /// Its elements by name. A lone one is named `value`.
    pub values: Vec<(Name, Expr)>,
    /// From `@` to its end.
    pub span: Span,
}

impl Annotation {
    /// The last part of its type's name.
    pub fn name(&self) -> &str {
        match &self.ty.kind {
            TypeKind::Named(path) => path.last().map_or("", |last| &last.ident.name),
            _ => "",
        }
    }
}

/// `T extends A & B`.
#[derive(Debug, Clone)]
#[allow(missing_docs)]
pub struct TypeParam {
    pub name: Name,
    pub bounds: Vec<TypeRef>,
}

/// A primitive type. From `Short` on, each widens to those after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    /// Each with its keyword, its letter in a descriptor, and its box.
    pub(crate) const TABLE: [(Self, &str, char, &str); 8] = [
        (Self::Boolean, "boolean", 'Z', "java.lang.Boolean"),
        (Self::Byte, "byte", 'B', "java.lang.Byte"),
        (Self::Char, "char", 'C', "java.lang.Character"),
        (Self::Short, "short", 'S', "java.lang.Short"),
        (Self::Int, "int", 'I', "java.lang.Integer"),
        (Self::Long, "long", 'J', "java.lang.Long"),
        (Self::Float, "float", 'F', "java.lang.Float"),
        (Self::Double, "double", 'D', "java.lang.Double"),
    ];

    pub(crate) fn widens_to(self, other: Self) -> bool {
        self == other
            || (self != Self::Boolean
                && self < other
                && other != Self::Char
                && (self, other) != (Self::Char, Self::Short))
    }
}

/// A type as it is written.
#[derive(Debug, Clone, Default)]
#[allow(missing_docs)]
pub struct TypeRef {
    pub kind: TypeKind,
    pub span: Span,
}

/// The forms of a [`TypeRef`].
#[derive(Debug, Clone, Default)]
pub enum TypeKind {
    /// Not written, or `var`.
    #[default]
    Inferred,
    /// `void`.
    Void,
    /// `int` and its like.
    Primitive(Primitive),
    /// `java.util.Map.Entry<K, V>`, or a type variable.
    Named(Vec<Segment>),
    /// `T[]` or `T...`.
    Array(Box<TypeRef>),
    /// `?` or `? extends T`.
    Extends(Option<Box<TypeRef>>),
    /// `? super T`.
    Super(Box<TypeRef>),
}

/// One part of a type's name.
#[derive(Debug, Clone)]
pub struct Segment {
    /// The name.
    pub ident: Ident,
    /// Its type arguments, of which the diamond has none.
    pub args: Option<Vec<TypeRef>>,
}

impl TypeRef {
    pub(crate) fn named(path: impl IntoIterator<Item = Ident>, span: Span) -> Self {
        let path = path.into_iter().map(|ident| Segment { ident, args: None });
        Self { kind: TypeKind::Named(path.collect()), span }
    }

    pub(crate) fn into_array(self) -> Self {
        Self { span: self.span, kind: TypeKind::Array(Box::new(self)) }
    }
}
