//! Supertypes, and the members that a type inherits.

use foldhash::HashSet;
use smallvec::SmallVec;

use super::headers::cached;
use crate::syntax::Flags;
use crate::{ClassId, MemberId, Model, Type};

impl Model {
    /// A class and all its supertypes, each once and in terms of the class's own type parameters:
    /// first the chain of superclasses, then the interfaces. One that does not resolve is
    /// [`Type::Unknown`]. A cycle is cut, and reported.
    pub fn ancestors(&self, id: ClassId) -> &[Type] {
        cached::<Vec<_>>(&self.class(id).ancestors, || {
            let (mut all, mut seen) = (vec![self.this_type(id)], HashSet::from_iter([Some(id)]));
            for breadth in [1, usize::MAX] {
                let mut next = 0;
                while let Some(ty) = all.get(next).cloned() {
                    next += 1;
                    let direct = ty.class().map_or(&[][..], |class| &self.header(class).supertypes);
                    for supertype in direct.iter().take(breadth) {
                        if supertype.class() == Some(id) {
                            self.report_cycle(id);
                        } else if seen.insert(supertype.class()) {
                            let known = supertype.class().map(|_| self.seen_from(&ty, supertype));
                            all.push(known.unwrap_or_default());
                        }
                    }
                }
            }
            if seen.insert(Some(ClassId::OBJECT)) {
                all.push(self.object());
            }
            all
        })
    }

    fn report_cycle(&self, id: ClassId) {
        if let Some(((file, _), syntax)) = self.class(id).source.zip(self.class_syntax(id)) {
            let message = format!("cyclic inheritance: {} is its own supertype", self.name(id));
            self.report(self.file(file).diagnostic(syntax.name.span.start, message));
        }
    }

    /// The classes among [`Model::ancestors`].
    pub fn lineage(&self, id: ClassId) -> impl Iterator<Item = ClassId> {
        self.ancestors(id).iter().filter_map(Type::class)
    }

    /// Whether `class` is `ancestor` or a subtype of it.
    pub fn inherits(&self, class: ClassId, ancestor: ClassId) -> bool {
        self.lineage(class).any(|owner| owner == ancestor)
    }

    /// Whether a class has this binary name or inherits from one that has.
    pub fn extends(&self, class: ClassId, name: &str) -> bool {
        self.lineage(class).any(|owner| self.name(owner) == name)
    }

    /// The members of a class and of all its ancestors, the nearest first.
    pub fn all_members(&self, class: ClassId) -> impl Iterator<Item = MemberId> {
        self.lineage(class).flat_map(|owner| self.members(owner))
    }

    /// Whether a supertype other than `Object` is missing, so that the class may inherit anything.
    pub fn has_unknown_ancestor(&self, id: ClassId) -> bool {
        let is_missing = |owner: ClassId| owner != ClassId::OBJECT && self.class(owner).is_missing;
        self.ancestors(id).iter().any(|ty| ty.class().is_none_or(is_missing))
    }

    /// The superclass. That of an interface is `Object`.
    pub fn superclass(&self, id: ClassId) -> Option<ClassId> {
        self.ancestors(id).get(1)?.class()
    }

    /// `ty` as an instance of `ancestor`: `List<String>` for `ArrayList<String>` and `List`.
    pub fn as_supertype(&self, ty: &Type, ancestor: ClassId) -> Option<Type> {
        self.facets(ty).iter().find_map(|facet| match facet.class()? {
            class if class == ancestor => Some(facet.clone()),
            class => {
                let found = self.ancestors(class).iter().find(|ty| ty.class() == Some(ancestor))?;
                Some(self.seen_from(facet, found))
            }
        })
    }

    /// A type in the head of `member`, as seen through a receiver.
    pub(crate) fn member_type(&self, receiver: &Type, member: MemberId, ty: &Type) -> Type {
        if self.member(member).is_static() || self.type_vars(member.class).next().is_none() {
            return ty.clone();
        }
        let mut facets = self.facets(receiver).into_iter();
        match facets.find_map(|facet| self.as_supertype(&self.capture(&facet), member.class)) {
            Some(owner) => self.seen_from(&owner, ty),
            None => self.erasure(ty),
        }
    }

    /// The class that is declared in `class` under this name, or inherited by it.
    ///
    /// Headers depend on this, so it must not use the cached ancestors.
    pub(crate) fn member_class(&self, class: ClassId, name: &str) -> Option<ClassId> {
        let mut queue = SmallVec::<[ClassId; 16]>::from_slice(&[class]);
        let mut next = 0;
        while let Some(&owner) = queue.get(next) {
            next += 1;
            let own = self.class(owner).member_types.iter().find(|(simple, _)| simple == name);
            if let Some(&(_, found)) = own
                && (owner == class || self.is_inherited(self.class(found).flags, owner, class))
            {
                return Some(found);
            }
            for supertype in self.header(owner).supertypes.iter().filter_map(Type::class) {
                if !queue.contains(&supertype) {
                    queue.push(supertype);
                }
            }
        }
        None
    }

    /// Whether a member of `owner` with these flags is inherited by its subclass `heir`.
    pub(crate) fn is_inherited(&self, flags: Flags, owner: ClassId, heir: ClassId) -> bool {
        flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
            || (!flags.contains(Flags::PRIVATE) && self.package(owner) == self.package(heir))
    }

    /// The members of this name that a class declares or inherits, the nearest first. Overridden
    /// and hidden ones are among them.
    pub fn inherited_named(&self, class: ClassId, name: &str) -> impl Iterator<Item = MemberId> {
        let all = self.lineage(class).flat_map(move |owner| self.members_named(owner, name));
        all.filter(move |&id| {
            let member = self.member(id);
            let stays_in_interface = member.is_static()
                && member.kind.is_callable()
                && self.class(id.class).kind.is_interface();
            id.class == class
                || (!stays_in_interface && self.is_inherited(member.flags, id.class, class))
        })
    }

    /// The field of this name that a class declares or inherits.
    pub fn field(&self, class: ClassId, name: &str) -> Option<MemberId> {
        let fields =
            self.inherited_named(class, name).filter(|&id| self.member(id).kind.is_variable());
        fields.reduce(|near, far| if self.inherits(far.class, near.class) { far } else { near })
    }

    /// Whether code in the class `from` may name a member.
    pub(crate) fn is_accessible(&self, id: MemberId, from: ClassId) -> bool {
        let flags = self.member(id).flags;
        if flags.contains(Flags::PRIVATE) {
            return self.enclosing(from).last() == self.enclosing(id.class).last();
        }
        let may_inherit =
            |owner| self.inherits(owner, id.class) || self.has_unknown_ancestor(owner);
        flags.contains(Flags::PUBLIC)
            || self.package(from) == self.package(id.class)
            || (flags.contains(Flags::PROTECTED) && self.enclosing(from).any(may_inherit))
    }
}
