//! Classes and members as loaded: their names and modifiers. Types are resolved later.

use std::sync::OnceLock;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::signature::type_param_names;
use crate::library::{ClassFile, package_of};
use crate::syntax::{
    ClassDecl, ClassIndex, ClassKind, Flags, MemberDecl, MemberKind, Name, Primitive, TypeParam,
};
use crate::{Diagnostic, FileId, Model, Type, Use};

/// A class of any kind. The numbers depend on the order of queries, so they have no order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId(pub(crate) u32);

/// A field, method, constructor or initializer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemberId {
    /// The class that declares it.
    pub class: ClassId,
    pub(crate) index: u32,
}

/// A class or a member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Decl {
    Class(ClassId),
    Member(MemberId),
}

impl Decl {
    /// The class itself, or the class of the member.
    pub fn class(self) -> ClassId {
        match self {
            Self::Class(class) | Self::Member(MemberId { class, .. }) => class,
        }
    }
}

/// The classes that the language itself refers to, which take the first ids.
pub(crate) struct Known;

impl Known {
    pub const STRING: ClassId = ClassId(1);
    pub const CLASS: ClassId = ClassId(2);
    pub const CLONEABLE: ClassId = ClassId(3);
    pub const SERIALIZABLE: ClassId = ClassId(4);
    pub const ITERABLE: ClassId = ClassId(5);
    const FIRST_BOX: u32 = 6;

    pub fn register(model: &Model) {
        let names = ["lang.Object", "lang.String", "lang.Class", "lang.Cloneable"];
        for name in names.into_iter().chain(["io.Serializable", "lang.Iterable"]) {
            model.intern(&format!("java.{name}"));
        }
        Primitive::TABLE.iter().for_each(|row| _ = model.intern(row.3));
    }

    pub fn box_of(primitive: Primitive) -> ClassId {
        ClassId(Self::FIRST_BOX + primitive as u32)
    }

    pub fn boxed_in(class: ClassId) -> Option<Primitive> {
        Some(Primitive::TABLE.get(class.0.checked_sub(Self::FIRST_BOX)? as usize)?.0)
    }
}

impl ClassId {
    /// `java.lang.Object`.
    pub const OBJECT: Self = Self(0);
}

/// A class, interface, enum, record or annotation type.
#[derive(Default)]
pub struct Class {
    /// Its keyword. A compiled record counts as a class.
    pub kind: ClassKind,
    /// Its modifiers.
    pub flags: Flags,
    /// The class around it.
    pub outer: Option<ClassId>,
    /// Its declaration, if it is a source class.
    pub source: Option<(FileId, ClassIndex)>,
    /// Whether it is the JDK's.
    pub in_jdk: bool,
    /// Whether something refers to it, but it cannot be found or read.
    pub is_missing: bool,
    pub(crate) type_params: Vec<Name>,
    pub(crate) member_types: Vec<(Name, ClassId)>,
    pub(crate) members: Vec<Member>,
    by_name: HashMap<Name, SmallVec<[u32; 2]>>,
    pub(super) compiled_signature: String,
    pub(super) header: OnceLock<Header>,
    pub(super) ancestors: OnceLock<Vec<Type>>,
    pub(super) function: OnceLock<Option<MemberId>>,
    pub(crate) signature_uses: OnceLock<Vec<Use>>,
}

/// A field, method, constructor or initializer. Private compiled members are left out.
#[derive(Default)]
pub struct Member {
    /// What kind of member.
    pub kind: MemberKind,
    /// `<init>` for a constructor, and `<block>` for an initializer.
    pub name: Name,
    /// Its modifiers.
    pub flags: Flags,
    pub(crate) type_params: Vec<Name>,
    pub(super) compiled_signature: String,
    pub(super) signature: OnceLock<Signature>,
    pub(crate) signature_uses: OnceLock<Vec<Use>>,
    pub(crate) body_uses: OnceLock<Vec<Use>>,
}

/// The types in the head of a class.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Header {
    /// The bound of each type parameter.
    pub bounds: Vec<Type>,
    /// The superclass, also an implied one, and then the interfaces.
    pub supertypes: Vec<Type>,
}

/// The types in the head of a member.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Signature {
    /// The bound of each type parameter.
    pub bounds: Vec<Type>,
    /// The parameters. A variadic one is an array.
    pub params: Vec<Type>,
    /// The result of a method, or the type of a field.
    pub result: Type,
    /// The exceptions.
    pub throws: Vec<Type>,
}

impl Member {
    /// Whether it is `static`.
    pub fn is_static(&self) -> bool {
        self.flags.contains(Flags::STATIC)
    }

    /// Whether it is `abstract`.
    pub fn is_abstract(&self) -> bool {
        self.flags.contains(Flags::ABSTRACT)
    }

    /// Whether a call of it looks at the class of the receiver.
    pub fn is_virtual(&self) -> bool {
        self.kind == MemberKind::Method && !self.flags.intersects(Flags::STATIC | Flags::PRIVATE)
    }
}

impl Class {
    pub(crate) fn load(model: &Model, name: &str) -> Self {
        let found = Self::from_source(model, name).or_else(|| Self::from_library(model, name));
        let mut class = found.unwrap_or_else(|| Self {
            is_missing: true,
            flags: Flags::PUBLIC,
            ..Self::default()
        });
        for (index, member) in class.members.iter().enumerate() {
            class.by_name.entry(member.name.clone()).or_default().push(index as u32);
        }
        class
    }

    fn from_source(model: &Model, name: &str) -> Option<Self> {
        let file = model.file_of(name)?;
        let unit = model.file(file).unit();
        let index =
            ClassIndex(unit.classes.iter().position(|decl| decl.binary_name == name)? as u32);
        let decl = &unit[index];
        // In broken code, the name of the class around this one may lead to another declaration.
        let is_own = |outer: ClassIndex| {
            model.class(model.class_at(file, outer)).source == Some((file, outer))
        };
        if !decl.outer.is_none_or(is_own) {
            return None;
        }
        let names = |params: &[TypeParam]| params.iter().map(|param| param.name.clone()).collect();
        let member_types = decl.nested.iter().filter(|&&inner| unit[inner].local.is_none());
        let members = decl.members.iter().map(|member| Member {
            kind: member.kind,
            name: member.name.name.clone(),
            flags: member.flags,
            type_params: names(&member.type_params),
            ..Member::default()
        });
        Some(Self {
            kind: decl.kind,
            flags: decl.flags,
            outer: decl.outer.map(|outer| model.class_at(file, outer)),
            source: Some((file, index)),
            type_params: names(&decl.type_params),
            member_types: member_types
                .map(|&inner| (unit[inner].name.name.clone(), model.class_at(file, inner)))
                .collect(),
            members: members.collect(),
            ..Self::default()
        })
    }

    fn from_library(model: &Model, name: &str) -> Option<Self> {
        let (bytes, in_jdk) = model.library.read(name)?;
        let report = |cause: &_| {
            let message = format!("the class file of {name} is corrupt ({cause}); replace its jar");
            model.report(Diagnostic { path: None, line: None, message });
        };
        let file = ClassFile::parse(name, &bytes).inspect_err(report).ok()?;
        let members = file.members.into_iter().map(|member| Member {
            kind: member.kind,
            name: member.name,
            flags: member.flags,
            type_params: type_param_names(&member.signature),
            compiled_signature: member.signature,
            ..Member::default()
        });
        let member_types = file.member_types.into_iter();
        Some(Self {
            kind: file.kind,
            flags: file.flags,
            outer: file.outer.map(|outer| model.intern(&outer)),
            in_jdk,
            type_params: type_param_names(&file.signature),
            member_types: member_types
                .map(|(simple, name)| (simple, model.intern(&name)))
                .collect(),
            members: members.collect(),
            compiled_signature: file.signature,
            ..Self::default()
        })
    }
}

impl Model {
    /// One member.
    pub fn member(&self, id: MemberId) -> &Member {
        &self.class(id.class).members[id.index as usize]
    }

    /// The members that a class declares, in order.
    pub fn members(&self, class: ClassId) -> impl Iterator<Item = MemberId> + Clone + use<> {
        (0..self.class(class).members.len() as u32).map(move |index| MemberId { class, index })
    }

    /// The classes that a class declares as members, in order.
    pub fn member_classes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        self.class(class).member_types.iter().map(|&(_, nested)| nested)
    }

    /// The members that are declared just before and just after one.
    pub fn neighbours(&self, id: MemberId) -> impl Iterator<Item = MemberId> + use<> {
        let count = self.class(id.class).members.len() as u32;
        let indices = [id.index.wrapping_sub(1), id.index + 1].into_iter();
        indices.filter(move |&index| index < count).map(move |index| MemberId { index, ..id })
    }

    /// The members of one name that a class declares.
    pub fn members_named<'m>(
        &'m self,
        class: ClassId,
        name: &str,
    ) -> impl Iterator<Item = MemberId> + use<'m> {
        let indices = self.class(class).by_name.get(name).into_iter().flatten();
        indices.map(move |&index| MemberId { class, index })
    }

    /// The constructors of a class. An anonymous class has none.
    pub fn constructors(&self, class: ClassId) -> impl Iterator<Item = MemberId> {
        self.members_named(class, "<init>")
    }

    /// The package of a class.
    pub fn package(&self, class: ClassId) -> &str {
        package_of(self.name(class))
    }

    /// The syntax of a source class.
    pub fn class_syntax(&self, id: ClassId) -> Option<&ClassDecl> {
        let (file, index) = self.class(id).source?;
        Some(&self.file(file).unit()[index])
    }

    /// The syntax of a member of a source class.
    pub fn member_syntax(&self, id: MemberId) -> Option<&MemberDecl> {
        self.class_syntax(id.class)?.members.get(id.index as usize)
    }

    /// What directly encloses a declaration: a class, or the member that holds a local class.
    pub fn parent(&self, decl: Decl) -> Option<Decl> {
        let Decl::Class(id) = decl else { return Some(Decl::Class(decl.class())) };
        let class = self.class(id).outer?;
        let local = self.class_syntax(id).and_then(|syntax| syntax.local);
        Some(local.map_or(Decl::Class(class), |(index, _)| Decl::Member(MemberId { class, index })))
    }

    /// A class, and then those around it.
    pub fn enclosing(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.class(class).outer)
    }
}
