//! One walk over a whole file, which tells more than the uses and leaves nothing in the model.

use foldhash::HashMap;

use super::inference::Inference;
use super::walker::Walker;
use crate::syntax::Span;
use crate::{Decl, FileId, MemberId, Model, Type, Use};

/// What the code of one file refers to. A tool that reads each file once saves memory with it.
#[derive(Debug, Default)]
pub struct Trace {
    heads: HashMap<Decl, Vec<Use>>,
    bodies: HashMap<MemberId, Vec<Use>>,
    values: HashMap<Span, Type>,
    instances: HashMap<Span, Instance>,
}

/// A method as one call sees it, with the type arguments put in.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Instance {
    /// The class that declares it, as a supertype of the receiver. It is raw for a static method.
    pub owner: Type,
    /// Its parameters.
    pub params: Vec<Type>,
}

impl Trace {
    /// As [`Model::signature_uses`].
    pub fn signature_uses(&self, decl: Decl) -> &[Use] {
        self.heads.get(&decl).map_or(&[], Vec::as_slice)
    }

    /// As [`Model::body_uses`].
    pub fn body_uses(&self, member: MemberId) -> &[Use] {
        self.bodies.get(&member).map_or(&[], Vec::as_slice)
    }

    /// The type of an expression that is returned, thrown or tested with `instanceof`.
    pub fn type_of(&self, value: Span) -> Option<&Type> {
        self.values.get(&value)
    }

    /// The generic method, or method of a generic class, that is called by the name at a span.
    pub fn instance(&self, name: Span) -> Option<&Instance> {
        self.instances.get(&name)
    }
}

impl Model {
    /// Resolves all code in a file. Each call does the work anew.
    pub fn trace(&self, file: FileId) -> Trace {
        let is_here = |class: &_| self.class(*class).source.is_some_and(|source| source.0 == file);
        let classes = || self.classes_in(file).iter().copied().filter(is_here);
        let members = || classes().flat_map(|class| self.members(class));
        let mut trace = Box::<Trace>::default();
        // The walk over a member takes in the local classes in it.
        for member in members() {
            if !trace.bodies.contains_key(&member) {
                let mut walker = Walker::new(self, Decl::Member(member));
                walker.trace = Some(trace);
                walker.member(member);
                trace = walker.trace.unwrap_or_default();
            }
        }
        let decls = classes().map(Decl::Class).chain(members().map(Decl::Member));
        trace.heads = decls.map(|decl| (decl, Walker::new(self, decl).signature())).collect();
        *trace
    }
}

impl Walker<'_> {
    /// Hands over the uses of a member, to the trace if there is one and otherwise to the model.
    pub fn store(&mut self, member: MemberId) {
        let uses = std::mem::take(&mut self.uses);
        match &mut self.trace {
            Some(trace) => _ = trace.bodies.insert(member, uses),
            None => _ = self.model.member(member).body_uses.set(uses),
        }
    }

    pub fn trace_value(&mut self, value: Span, ty: &Type) {
        if let (Some(trace), 0) = (&mut self.trace, self.trials) {
            trace.values.insert(value, ty.clone());
        }
    }

    pub fn trace_call(&mut self, name: Span, receiver: &Type, id: MemberId, with: &Inference<'_>) {
        let (model, Some(trace), 0) = (self.model, &mut self.trace, self.trials) else { return };
        let (signature, is_static) = (model.signature(id), model.member(id).is_static());
        let has_arguments = !is_static && model.type_vars(id.class).next().is_some();
        if name.is_empty() || (signature.bounds.is_empty() && !has_arguments) {
            return;
        }
        let owner = has_arguments.then(|| model.as_supertype(receiver, id.class)).flatten();
        let params = signature.params.iter();
        let params =
            params.map(|param| with.apply(&model.member_type(receiver, id, param))).collect();
        trace
            .instances
            .insert(name, Instance { owner: owner.unwrap_or(Type::raw(id.class)), params });
    }
}
