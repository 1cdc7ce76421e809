//! Virtual calls. One lands only on classes that are instantiated, and if all that its receiver is
//! ever assigned is known, only on those.

use foldhash::{HashMap, HashSet};
use java_model::syntax::Flags;
use java_model::{ClassId, MemberId, Origin, Type};

use super::{Fact, Marker, Node, Reason};
use crate::IndexSet;
use crate::entry::is_hook;

#[derive(Default)]
pub(super) struct Dispatcher {
    /// By a type: the instantiated classes below it, and the calls on it.
    instances: HashMap<ClassId, IndexSet<ClassId>>,
    sites: HashMap<ClassId, Vec<Site>>,
    seen: HashSet<(ClassId, MemberId)>,
    fields: HashMap<MemberId, Field>,
}

#[derive(Clone, Copy)]
struct Site {
    receiver: ClassId,
    method: MemberId,
    cause: Node,
}

#[derive(Default)]
struct Field {
    /// Whether it may hold anything.
    is_open: bool,
    classes: Vec<ClassId>,
    sites: Vec<Site>,
}

impl Marker<'_, '_> {
    pub(super) fn dispatch_call(
        &mut self,
        receiver: ClassId,
        origin: &Origin,
        method: MemberId,
        cause: Node,
    ) {
        let site = Site { receiver, method, cause };
        match origin {
            Origin::Created(classes) => classes.iter().for_each(|&class| self.land(site, class)),
            Origin::Field(field) if self.is_tracked(*field) => {
                let field = self.dispatcher.fields.entry(*field).or_default();
                field.sites.push(site);
                field.classes.clone().into_iter().for_each(|class| self.land(site, class));
            }
            _ => self.open_site(site),
        }
    }

    /// Whether all values of a field come from assignments that we see.
    fn is_tracked(&self, field: MemberId) -> bool {
        let model = self.model;
        model.is_source(field.class)
            && !model.member(field).flags.contains(Flags::IMPLICIT)
            && !is_hook(model, field)
            && self.dispatcher.fields.get(&field).is_none_or(|field| !field.is_open)
    }

    fn open_site(&mut self, site: Site) {
        if self.dispatcher.seen.insert((site.receiver, site.method)) {
            self.dispatcher.sites.entry(site.receiver).or_default().push(site);
            let instances = self.dispatcher.instances.get(&site.receiver).cloned();
            instances.into_iter().flatten().for_each(|class| self.land(site, class));
        }
    }

    /// Calls on an `Object` have to wait until the instance is seen to become one.
    pub(super) fn dispatch_on_instance(&mut self, class: ClassId) {
        let ancestors = self.model.lineage(class).filter(|&owner| owner != ClassId::OBJECT);
        ancestors.for_each(|ancestor| self.dispatch_through(ancestor, class));
    }

    /// From now on, calls on a value of the type `ancestor` may land on `class`.
    pub(super) fn dispatch_through(&mut self, ancestor: ClassId, class: ClassId) {
        if self.dispatcher.instances.entry(ancestor).or_default().insert(class) {
            let sites = self.dispatcher.sites.get(&ancestor).cloned();
            sites.into_iter().flatten().for_each(|site| self.land(site, class));
        }
    }

    pub(super) fn store(&mut self, id: MemberId, origin: &Origin) {
        if !self.model.is_source(id.class) {
            return self.escapes.add_type(self.model, &self.model.signature(id).result);
        }
        let field = self.dispatcher.fields.entry(id).or_default();
        let Origin::Created(classes) = origin else {
            field.is_open = true;
            return std::mem::take(&mut field.sites)
                .into_iter()
                .for_each(|site| self.open_site(site));
        };
        let new: Vec<_> =
            classes.iter().filter(|class| !field.classes.contains(class)).copied().collect();
        field.classes.extend(&new);
        for site in if new.is_empty() { Vec::new() } else { field.sites.clone() } {
            new.iter().for_each(|&class| self.land(site, class));
        }
    }

    /// A call reaches an instance of `class`.
    fn land(&mut self, site: Site, class: ClassId) {
        let model = self.model;
        if !model.is_source(class) {
            return;
        }
        for target in model.implementations(class, site.method) {
            if model.is_source(target.class) {
                self.need(Fact::Runs(target), site.cause, Reason::Dispatch);
                if model.erasure(&model.signature(site.method).result).innermost().class()
                    == Some(ClassId::OBJECT)
                {
                    self.escapes.widen(model, &model.signature(target).result);
                }
            } else if target.class != ClassId::OBJECT {
                self.escapes.add_type(model, &Type::raw(class));
            } else if model.member(target).name == "toString" {
                let hash = model.members_named(ClassId::OBJECT, "hashCode");
                hash.for_each(|method| self.land(Site { method, ..site }, class));
            }
        }
    }
}
