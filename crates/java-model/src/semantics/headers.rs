//! Resolving the heads of classes and members.

use std::cell::RefCell;
use std::sync::{LazyLock, OnceLock};

use super::Scope;
use super::signature::SignatureReader;
use crate::syntax::{ClassDecl, ClassKind, MemberKind, TypeParam, TypeRef};
use crate::{ClassId, Decl, Header, MemberId, Model, Signature, Type, TypeVar};

/// How many headers may wait for each other.
const MAX_PENDING: usize = 64;

thread_local! {
    /// The headers that this thread is resolving. A name in one may lead back to it.
    static PENDING: RefCell<Vec<ClassId>> = const { RefCell::new(Vec::new()) };
}

static UNRESOLVED: LazyLock<Header> = LazyLock::new(Header::default);

/// Unlike `get_or_init`, this holds no lock while it computes, so threads that need each other's
/// values cannot deadlock.
pub(super) fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}

impl Model {
    /// The supertypes and bounds of a class.
    pub fn header(&self, id: ClassId) -> &Header {
        let class = self.class(id);
        if let Some(header) = class.header.get() {
            return header;
        }
        if PENDING.with_borrow(|pending| pending.contains(&id) || pending.len() > MAX_PENDING) {
            return &UNRESOLVED;
        }
        PENDING.with_borrow_mut(|pending| pending.push(id));
        let header = match self.class_syntax(id) {
            Some(syntax) => self.source_header(id, syntax),
            None => self.reader(Decl::Class(id), &class.compiled_signature).header(),
        };
        PENDING.with_borrow_mut(Vec::pop);
        class.header.get_or_init(|| header)
    }

    fn source_header(&self, id: ClassId, syntax: &ClassDecl) -> Header {
        let scope = Scope::header(self, id);
        let written = syntax.supertypes.iter().map(|ty| scope.quietly(ty)).collect();
        Header {
            bounds: bounds(&scope, &syntax.type_params),
            supertypes: self.with_superclass(id, written),
        }
    }

    /// Sets the supertype of an anonymous class, which may depend on the code around it.
    pub(crate) fn set_supertype(&self, anonymous: ClassId, supertype: Type) {
        let supertypes = self.with_superclass(anonymous, vec![supertype]);
        self.class(anonymous).header.get_or_init(|| Header { bounds: Vec::new(), supertypes });
    }

    fn with_superclass(&self, id: ClassId, mut written: Vec<Type>) -> Vec<Type> {
        let named = |name| self.intern(name);
        let is_interface =
            |ty: &Type| ty.class().is_some_and(|class| self.class(class).kind.is_interface());
        let implied = match self.class(id).kind {
            ClassKind::Enum => Type::Class(named("java.lang.Enum"), Type::raw(id).into()),
            ClassKind::Record => Type::raw(named("java.lang.Record")),
            ClassKind::Annotation => Type::raw(named("java.lang.annotation.Annotation")),
            _ if id != ClassId::OBJECT && written.first().is_none_or(is_interface) => self.object(),
            _ => return written,
        };
        written.insert(0, implied);
        written
    }

    /// The types in the head of a member.
    pub fn signature(&self, id: MemberId) -> &Signature {
        let (member, owner) = (self.member(id), Decl::Member(id));
        cached(&member.signature, || {
            let Some(syntax) = self.member_syntax(id) else {
                return self.reader(owner, &member.compiled_signature).member();
            };
            let scope = Scope::inside(self, owner);
            let has_result =
                !matches!(member.kind, MemberKind::Constructor | MemberKind::Initializer);
            Signature {
                bounds: bounds(&scope, &syntax.type_params),
                params: syntax.params.iter().map(|param| scope.quietly(&param.ty)).collect(),
                result: if has_result { scope.quietly(&syntax.ty) } else { Type::Void },
                throws: syntax.throws.iter().map(|ty| scope.quietly(ty)).collect(),
            }
        })
    }

    fn reader<'a>(&'a self, owner: Decl, rest: &'a str) -> SignatureReader<'a> {
        SignatureReader { model: self, owner, rest }
    }

    /// The type parameter of this name that `owner` itself declares.
    pub(super) fn own_type_var(&self, owner: Decl, name: &str) -> Option<TypeVar> {
        let index = self.type_param_names(owner).iter().position(|param| param == name)?;
        Some(TypeVar { owner, index: index as u32 })
    }

    pub(super) fn type_param_names(&self, owner: Decl) -> &[crate::syntax::Name] {
        match owner {
            Decl::Class(class) => &self.class(class).type_params,
            Decl::Member(member) => &self.member(member).type_params,
        }
    }

    pub(crate) fn compiled_type_var(&self, within: Decl, name: &str) -> Option<TypeVar> {
        let mut owners = std::iter::successors(Some(within), |&decl| self.parent(decl));
        owners.find_map(|owner| self.own_type_var(owner, name))
    }
}

fn bounds(scope: &Scope<'_>, params: &[TypeParam]) -> Vec<Type> {
    // An array is no legal bound, and `T extends T[]` would have no erasure.
    let resolve = |bound: &TypeRef| match scope.quietly(bound) {
        Type::Array(_) => Type::Unknown,
        bound => bound,
    };
    let bound =
        |param: &TypeParam| scope.model.intersection(param.bounds.iter().map(resolve).collect());
    params.iter().map(bound).collect()
}
