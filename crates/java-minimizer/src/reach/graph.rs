//! The reachability graph: facts about declarations, each with the reasons for it.

use foldhash::HashMap;
use java_model::{ClassId, Model};
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use serde::{Deserialize, Serialize};

use crate::fact::{Fact, Reason};

/// One link of the chain that keeps a declaration.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// A class or a member.
    pub declaration: String,
    /// What is needed of it, such as "runs" or "is instantiated".
    pub need: String,
    /// Why that follows from the step before.
    pub reason: Reason,
}

pub(super) type Node = NodeIndex;

pub(crate) struct Graph {
    /// Only the root has no fact.
    edges: DiGraph<Option<Fact>, Reason>,
    nodes: HashMap<Fact, Node>,
    /// How many nodes have been handed out by [`Graph::next_new`], with the root.
    seen: usize,
}

impl Default for Graph {
    fn default() -> Self {
        let mut edges = DiGraph::default();
        edges.add_node(None);
        Self { edges, nodes: HashMap::default(), seen: 1 }
    }
}

impl Graph {
    pub(super) fn root() -> Node {
        Node::new(0)
    }

    /// The work list is in order of discovery, so the first reason for a fact is among the nearest.
    pub(super) fn add(&mut self, fact: Fact, cause: Node, reason: Reason) {
        let node = *self.nodes.entry(fact).or_insert_with(|| self.edges.add_node(Some(fact)));
        if node.index() >= self.seen {
            self.edges.add_edge(cause, node, reason);
        }
    }

    pub(super) fn next_new(&mut self) -> Option<(Fact, Node)> {
        let node = Node::new(self.seen);
        let fact = (*self.edges.node_weight(node)?)?;
        self.seen += 1;
        Some((fact, node))
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn node(&self, fact: Fact) -> Option<Node> {
        self.nodes.get(&fact).copied()
    }

    pub fn holds(&self, fact: Fact) -> bool {
        self.nodes.contains_key(&fact)
    }

    pub(super) fn class_nodes(&self) -> impl Iterator<Item = (ClassId, Node)> {
        self.edges.node_indices().filter_map(|node| match self.edges[node] {
            Some(Fact::Exists(class)) => Some((class, node)),
            _ => None,
        })
    }

    /// The classes that stay.
    pub fn classes(&self) -> impl Iterator<Item = ClassId> {
        self.class_nodes().map(|(class, _)| class)
    }

    pub fn chain(&self, model: &Model, goal: Fact) -> Vec<Step> {
        let is_goal = |node| self.edges[node] == Some(goal);
        let (_, path) =
            astar(&self.edges, Self::root(), is_goal, |_| 1_u32, |_| 0).unwrap_or_default();
        let steps = path.windows(2).filter_map(|pair| {
            let (fact, edge) =
                (self.edges[pair[1]]?, self.edges.edges_connecting(pair[0], pair[1]).last()?);
            let need = match fact {
                Fact::Exists(_) | Fact::Declared(_) => "is declared",
                Fact::Initialized(_) => "is initialized",
                Fact::Instantiated(_) => "is instantiated",
                Fact::Exposed(_) => "is open to reflection",
                Fact::Runs(_) => "runs",
            };
            Some(Step {
                declaration: model.show(fact.decl()),
                need: need.into(),
                reason: *edge.weight(),
            })
        });
        steps.collect()
    }
}
