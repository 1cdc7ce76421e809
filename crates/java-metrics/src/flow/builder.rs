//! A graph under construction. A block is made only when code needs one, so none is empty.

use std::mem::take;

use java_model::syntax::{Name, Span, Stmt};
use petgraph::graph::NodeIndex;
use smallvec::{SmallVec, smallvec};

use super::{Edge, Flow, Graph};

/// Edges that wait for their target.
pub(super) type Ends = SmallVec<[(NodeIndex, Edge); 2]>;

/// A way of leaving a statement early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump<'a> {
    Break(Option<&'a Name>),
    Continue(Option<&'a Name>),
    Yield,
    Return,
    Throw,
    /// Any block in a `try` may throw. That makes an edge only if a handler takes it.
    MayThrow,
}

pub(super) struct Builder<'a, 'l> {
    graph: Graph,
    /// What leads to the next code. Without any, that code is dead and gets no block.
    pub ends: Ends,
    /// Whether the next code may join the block that `ends` comes from.
    is_open: bool,
    /// The jumps that have not reached their statement yet, the latest last.
    pub jumps: Vec<(Jump<'a>, (NodeIndex, Edge))>,
    /// How many `try` statements guard the code.
    pub guards: u32,
    pub lambdas: &'l mut Vec<&'a Stmt>,
    pub branches: usize,
    pub complexity: usize,
}

impl<'a, 'l> Builder<'a, 'l> {
    pub fn build(
        member: &Name,
        span: Span,
        lambdas: &'l mut Vec<&'a Stmt>,
        walk: impl FnOnce(&mut Self),
    ) -> Flow {
        let (graph, ends, jumps) = Default::default();
        let mut builder = Self {
            graph,
            ends,
            is_open: false,
            jumps,
            guards: 0,
            lambdas,
            branches: 0,
            complexity: 1,
        };
        walk(&mut builder);
        if builder.graph.node_count() == 0 {
            builder.code(span);
        }
        let leaving = builder.take_jumps(0, |jump| jump != Jump::MayThrow);
        builder.join(leaving);
        builder.code(Span::at(span.end));
        let Self { graph, branches, complexity, .. } = builder;
        Flow { member: member.clone(), span, graph, branches, complexity }
    }

    /// Adds code that does not branch, and gives its block unless it is dead.
    pub fn code(&mut self, span: Span) -> Option<NodeIndex> {
        if !self.is_open && (!self.ends.is_empty() || self.graph.node_count() == 0) {
            let block = self.graph.add_node(span.start);
            self.lead_to(Some(block));
            (self.ends, self.is_open) = (smallvec![(block, Edge::Next)], true);
            if self.guards > 0 {
                self.jumps.push((Jump::MayThrow, (block, Edge::Exception)));
            }
        }
        self.ends.first().map(|end| end.0)
    }

    /// Starts a block that other edges will lead to.
    pub fn label(&mut self, span: Span) -> Option<NodeIndex> {
        self.is_open = false;
        self.code(span)
    }

    /// Leads what is waiting to a block that is already there.
    pub fn lead_to(&mut self, target: Option<NodeIndex>) {
        for (source, edge) in self.take_ends() {
            target.into_iter().for_each(|target| _ = self.graph.add_edge(source, target, edge));
        }
    }

    pub fn take_ends(&mut self) -> Ends {
        self.is_open = false;
        take(&mut self.ends)
    }

    /// Lets more edges lead to the next code, which then starts a block.
    pub fn join(&mut self, more: Ends) {
        self.is_open = false;
        self.ends.extend(more);
    }

    /// Ends the block with a test, and gives the edges for true and for false.
    pub fn test(&mut self, span: Span) -> [Ends; 2] {
        let block = self.code(span);
        self.take_ends();
        self.decide(block.map_or(0, |_| 2));
        [Edge::True, Edge::False].map(|edge| block.iter().map(|&node| (node, edge)).collect())
    }

    pub fn decide(&mut self, outcomes: usize) {
        if outcomes > 1 {
            self.branches += outcomes;
            self.complexity += outcomes - 1;
        }
    }

    pub fn jump(&mut self, jump: Jump<'a>) {
        let ends = self.take_ends().into_iter();
        let ends = ends
            .map(|(block, edge)| (block, if jump == Jump::Throw { Edge::Exception } else { edge }));
        self.jumps.extend(ends.map(|end| (jump, end)));
    }

    /// Takes out some of the jumps from a position on.
    pub fn take_jumps(&mut self, from: usize, wanted: impl Fn(Jump<'a>) -> bool) -> Ends {
        self.jumps.extract_if(from.., |(jump, _)| wanted(*jump)).map(|(_, end)| end).collect()
    }

    /// Lets such jumps lead to the next code.
    pub fn land(&mut self, from: usize, wanted: impl Fn(Jump<'a>) -> bool) {
        let landing = self.take_jumps(from, wanted);
        if !landing.is_empty() {
            self.join(landing);
        }
    }
}
