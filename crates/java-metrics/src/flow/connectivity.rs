//! How many edges or nodes must go to split a connected, undirected graph.

use std::cmp::Reverse;

use petgraph::algo::articulation_points::articulation_points;
use petgraph::algo::{bridges, ford_fulkerson};
use petgraph::graph::{DiGraph, NodeIndex, UnGraph};

use super::simple::Adjacency;

/// The edge connectivity and the node connectivity. Neither exceeds the least degree, which is
/// nearly always 1 or 2, and then no flow needs to be computed.
pub(super) fn of(graph: &Adjacency) -> [usize; 2] {
    let least = graph.nodes().map(|node| graph.of(node).len()).min().unwrap_or_default();
    if least <= 1 {
        return [least; 2];
    }
    let plain = UnGraph::<(), ()>::from_edges(graph.arcs().filter(|(a, b)| a < b));
    let exact = |is_one, compute: fn(&Adjacency, usize) -> usize| match (is_one, least) {
        (true, _) => 1,
        (false, 2) => 2,
        _ => compute(graph, least),
    };
    [
        exact(bridges(&plain).next().is_some(), by_edges),
        exact(!articulation_points(&plain).is_empty(), by_nodes),
    ]
}

fn max_flow(network: &DiGraph<(), u32>, from: u32, to: u32) -> usize {
    ford_fulkerson(network, NodeIndex::from(from), NodeIndex::from(to)).0 as usize
}

fn by_edges(graph: &Adjacency, least: usize) -> usize {
    let network = DiGraph::from_edges(graph.arcs().map(|(a, b)| (a, b, 1)));
    weakest_tie(graph, network, &hubs_first(graph), 1, least, |node| (node, least as u32))
}

/// After Even, "An Algorithm for Determining Whether the Connectivity of a Graph is at Least k".
/// A cut of fewer than `least` nodes parts two of the first `least`, or a later one from all before
/// it. Each node becomes an edge from `2n` to `2n + 1`.
fn by_nodes(graph: &Adjacency, least: usize) -> usize {
    let through = graph.nodes().map(|node| (2 * node, 2 * node + 1, 1));
    let network =
        DiGraph::from_edges(through.chain(graph.arcs().map(|(a, b)| (2 * a + 1, 2 * b, 1))));
    let order = hubs_first(graph);
    let pairs = (0..least).flat_map(|a| (0..a).map(move |b| (a, b)));
    let apart = pairs.map(|(a, b)| (order[a], order[b])).filter(|&(a, b)| !graph.has(a, b));
    let bound = apart.map(|(a, b)| max_flow(&network, 2 * a + 1, 2 * b)).fold(least, usize::min);
    weakest_tie(graph, network, &order, least, bound, |node| (2 * node + 1, 1))
}

/// With the handlers of a `try` first, its blocks have most of their neighbours before them.
fn hubs_first(graph: &Adjacency) -> Vec<u32> {
    let mut order: Vec<_> = graph.nodes().collect();
    order.sort_by_key(|&node| Reverse(graph.of(node).len()));
    order
}

/// The least flow from a node after the first `skipped` to all before it, and at most `bound`.
/// `outlet` gives a node's place in the network, and how much may end there.
fn weakest_tie(
    graph: &Adjacency,
    mut network: DiGraph<(), u32>,
    order: &[u32],
    skipped: usize,
    mut bound: usize,
    outlet: impl Fn(u32) -> (u32, u32),
) -> usize {
    let (sink, mut is_before) = (network.add_node(()), vec![false; order.len()]);
    for (position, &node) in order.iter().enumerate() {
        let (place, capacity) = outlet(node);
        let direct = graph.of(node).iter().filter(|&&near| is_before[near as usize]).count();
        // No cut is below 2 here.
        if position >= skipped && direct.max(2) < bound {
            bound = bound.min(max_flow(&network, place, sink.index() as u32));
        }
        network.add_edge(place.into(), sink, capacity);
        is_before[node as usize] = true;
    }
    bound
}
