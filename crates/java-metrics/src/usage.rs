//! Which of its own fields each method of a class uses.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use java_model::Target;
use java_model::syntax::MemberDecl;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::subject::Subject;

pub(crate) struct Usage<'a> {
    /// The number of fields and enum constants.
    pub fields: usize,
    /// The methods, constructors and initializers, each with the positions of its fields.
    pub methods: Vec<(&'a MemberDecl, FixedBitSet)>,
    /// Which of them calls which.
    calls: DiGraph<(), ()>,
}

impl<'a> Usage<'a> {
    pub fn of(class: &Subject<'a>) -> Self {
        let (fields, methods): (Vec<_>, Vec<_>) =
            class.members().partition(|(_, member)| member.kind.is_variable());
        let mut used = vec![FixedBitSet::with_capacity(fields.len()); methods.len()];
        let positions = [&fields, &methods].map(|all| all.iter().map(|&(id, _)| id).zip(0..));
        let position: HashMap<_, usize> = positions.into_iter().flatten().collect();

        let mut calls = DiGraph::<(), ()>::default();
        methods.iter().for_each(|_| _ = calls.add_node(()));
        let users = if fields.is_empty() { &[][..] } else { &methods };
        for (method, &(id, _)) in users.iter().enumerate() {
            for found in class.file.trace.body_uses(id) {
                match &found.target {
                    Target::Field(field) => used[method].extend(position.get(field).copied()),
                    Target::Call(call) => {
                        for &callee in call.candidates.iter().filter_map(|id| position.get(id)) {
                            calls.add_edge(NodeIndex::new(method), NodeIndex::new(callee), ());
                        }
                    }
                    _ => {}
                }
            }
        }

        Self {
            fields: fields.len(),
            methods: methods.iter().map(|&(_, method)| method).zip(used).collect(),
            calls,
        }
    }

    /// The same, where a method also has the fields of all that it calls in the class.
    pub fn through_calls(&self) -> Vec<(&'a MemberDecl, FixedBitSet)> {
        let mut methods = self.methods.clone();
        // Callees come before their callers, and those that call each other come together.
        for cycle in kosaraju_scc(&self.calls) {
            let mut all = FixedBitSet::with_capacity(self.fields);
            let reached = cycle.iter().flat_map(|&node| self.calls.neighbors(node).chain([node]));
            reached.for_each(|node| all.union_with(&methods[node.index()].1));
            cycle.iter().for_each(|node| methods[node.index()].1.clone_from(&all));
        }
        methods
    }
}
