//! A graph without parallel edges and self-loops, as the measures take it.

use super::Graph;

/// The distinct edges between different blocks, in order.
pub(super) fn edges(graph: &Graph) -> Vec<[u32; 2]> {
    let all = graph
        .raw_edges()
        .iter()
        .map(|edge| [edge.source(), edge.target()].map(|end| end.index() as u32));
    let mut edges: Vec<_> = all.filter(|[from, to]| from != to).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// The neighbours of each node, in one array.
pub(super) struct Adjacency {
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Adjacency {
    /// `edges` are sorted.
    pub fn directed(nodes: usize, edges: &[[u32; 2]]) -> Self {
        let starts = (0..=nodes as u32).map(|node| edges.partition_point(|edge| edge[0] < node));
        Self { starts: starts.collect(), targets: edges.iter().map(|edge| edge[1]).collect() }
    }

    pub fn undirected(nodes: usize, edges: &[[u32; 2]]) -> Self {
        let mut both: Vec<_> =
            edges.iter().flat_map(|&[from, to]| [[from, to], [to, from]]).collect();
        both.sort_unstable();
        both.dedup();
        Self::directed(nodes, &both)
    }

    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.starts.len() as u32 - 1
    }

    /// In order.
    pub fn of(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    pub fn has(&self, from: u32, to: u32) -> bool {
        self.of(from).binary_search(&to).is_ok()
    }

    /// Each edge; an undirected one comes once from each end.
    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.nodes().flat_map(|from| self.of(from).iter().map(move |&to| (from, to)))
    }

    /// For each node, the greatest distance to a node that it reaches, and the sum of them all.
    pub fn distances(&self) -> impl Iterator<Item = (u32, usize)> {
        let count = self.nodes().len();
        let (mut seen_from, mut queue) = (vec![u32::MAX; count], Vec::with_capacity(count));
        self.nodes().map(move |source| {
            queue.clear();
            queue.push((source, 0));
            seen_from[source as usize] = source;
            let (mut next, mut sum) = (0, 0);
            while let Some(&(node, distance)) = queue.get(next) {
                (next, sum) = (next + 1, sum + distance as usize);
                for &neighbour in self.of(node) {
                    if std::mem::replace(&mut seen_from[neighbour as usize], source) != source {
                        queue.push((neighbour, distance + 1));
                    }
                }
            }
            (queue[next - 1].1, sum)
        })
    }
}
