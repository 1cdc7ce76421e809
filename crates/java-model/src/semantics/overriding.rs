//! Which method stands in for which.

use smallvec::SmallVec;

use super::headers::cached;
use crate::syntax::{ClassKind, Flags, MemberKind};
use crate::{ClassId, MemberId, Model, Type};

impl Model {
    /// The erased parameters of a method as a member of `class`.
    pub fn erased_params(&self, class: ClassId, method: MemberId) -> Vec<Type> {
        let params = self.signature(method).params.iter();
        params.map(|param| self.erased_in(class, method, param)).collect()
    }

    /// The erased result of a method as a member of `class`.
    pub fn erased_result(&self, class: ClassId, method: MemberId) -> Type {
        self.erased_in(class, method, &self.signature(method).result)
    }

    fn erased_in(&self, class: ClassId, method: MemberId, ty: &Type) -> Type {
        if matches!(ty.innermost(), Type::Class(..) | Type::Primitive(_)) {
            return self.erasure(ty);
        }
        // The bound of the method's own variable may be a variable of its class.
        let own_bound = |var: crate::TypeVar| {
            (var.owner == crate::Decl::Member(method)).then(|| self.bound(var))
        };
        self.erasure(&self.member_type(
            &self.ancestors(class)[0],
            method,
            &ty.substitute(&own_bound),
        ))
    }

    /// Whether two methods of one name have the same parameters as members of `class`. Unknown
    /// types count as equal to any.
    pub(crate) fn same_params(&self, class: ClassId, a: MemberId, b: MemberId) -> bool {
        let (left, right) = (&self.signature(a).params, &self.signature(b).params);
        let is_unknown = |ty: &Type| *ty.innermost() == Type::Unknown;
        let agree = |a: &Type, b: &Type| a == b || is_unknown(a) || is_unknown(b);
        let pairs = || left.iter().zip(right);
        let agree_in = |of_a, of_b| {
            pairs().all(|(l, r)| agree(&self.erased_in(of_a, a, l), &self.erased_in(of_b, b, r)))
        };
        left.len() == right.len()
            && (pairs().all(|(l, r)| agree(l, r))
                || agree_in(class, class)
                || agree_in(a.class, b.class))
    }

    /// The methods that `class` has with the name and parameters of `method`, the nearest first.
    /// `method` is among them if it is declared in the class or above.
    pub fn counterparts(&self, class: ClassId, method: MemberId) -> impl Iterator<Item = MemberId> {
        let name = &self.member(method).name;
        let all = self.lineage(class).flat_map(move |owner| self.members_named(owner, name));
        all.filter(move |&other| {
            let member = self.member(other);
            other == method
                || (member.kind == MemberKind::Method
                    && !member.flags.contains(Flags::PRIVATE)
                    && !(member.is_static() && self.class(other.class).kind.is_interface())
                    && self.same_params(class, other, method))
        })
    }

    /// The methods of its supertypes that a method overrides, implements or hides.
    pub fn overridden(&self, method: MemberId) -> impl Iterator<Item = MemberId> {
        self.counterparts(method.class, method).filter(move |&other| {
            other.class != method.class
                && self.is_inherited(self.member(other).flags, other.class, method.class)
        })
    }

    /// What a call of `method` may run on an instance of `class`. That is one method, which may
    /// be abstract, unless types are unknown, packages differ or default methods conflict.
    pub fn implementations(&self, class: ClassId, method: MemberId) -> SmallVec<[MemberId; 1]> {
        let all: SmallVec<[_; 4]> = self.counterparts(class, method).collect();
        let is_interface = |id: MemberId| self.class(id.class).kind.is_interface();
        let mut found = SmallVec::new();
        for &candidate in all.iter().filter(|&&method| !is_interface(method)) {
            // The protected methods of `Object` implement nothing of an interface.
            let is_public = self.member(candidate).flags.contains(Flags::PUBLIC);
            if candidate.class == ClassId::OBJECT && !is_public && is_interface(method) {
                continue;
            }
            found.push(candidate);
            let is_sure = |id| {
                self.signature(id).params.iter().all(|param| *param.innermost() != Type::Unknown)
            };
            let flags = self.member(method).flags;
            if candidate == method
                || (is_sure(candidate)
                    && is_sure(method)
                    && self.is_inherited(flags, method.class, candidate.class))
            {
                return found;
            }
        }
        let is_replaced = |old: MemberId| {
            all.iter().any(|new| {
                new.class != old.class && is_interface(*new) && self.inherits(new.class, old.class)
            })
        };
        found.extend(
            all.iter().copied().filter(|&method| is_interface(method) && !is_replaced(method)),
        );
        found
    }

    /// The one abstract method of a functional interface.
    pub fn functional_method(&self, id: ClassId) -> Option<MemberId> {
        let class = self.class(id);
        *cached(&class.function, || {
            if class.kind != ClassKind::Interface {
                return None;
            }
            let all = self.lineage(id).flat_map(|owner| self.members(owner));
            let mut open = all.filter(|&method| {
                self.member(method).is_abstract()
                    && self.implementations(id, method).contains(&method)
            });
            let first = open.next()?;
            let is_same = |other| self.counterparts(id, first).any(|base| base == other);
            open.all(is_same).then_some(first)
        })
    }
}
