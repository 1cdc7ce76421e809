//! The graph features of Neelofar et al., "Instance Space Analysis of Search-Based Software
//! Testing". Each is directed or undirected as in their script, which uses NetworkX.

use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::simple::{Adjacency, edges};
use super::spectrum::Laplacian;
use super::{Flow, Graph, connectivity};
use crate::Metric;
use crate::metric::share;

/// Distances take quadratic time. A method within the JVM's 64 KiB has far fewer blocks.
const MAX_BLOCKS: usize = 20_000;
pub(crate) const TOO_LARGE: &str =
    "this code has more than 20,000 blocks, so the graph measures of its class are left empty";

/// Only small graphs recur.
const MAX_REMEMBERED_BLOCKS: usize = 16;

macro_rules! shape {
    ($($field:ident $name:literal $definition:literal;)*) => {
        /// The measures of one graph, without its parallel edges and self-loops.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
        pub struct Shape {
            $(#[doc = $definition] pub $field: f64,)*
        }

        impl Shape {
            pub(crate) const METRICS: &[Metric] =
                &[$(Metric { name: $name, definition: $definition }),*];

            pub(crate) fn values(&self) -> [f64; Shape::METRICS.len()] {
                [$(self.$field),*]
            }

            fn add(&mut self, other: &Self, weight: f64) {
                $(self.$field += other.$field * weight;)*
            }
        }
    };
}

shape! {
    radius "avg_radius" "The least eccentricity, which is a block's greatest undirected distance to another";
    diameter "avg_diameter" "The greatest eccentricity";
    center_size "avg_center_size" "Blocks of the least eccentricity";
    periphery_size "avg_periphery_size" "Blocks of the greatest eccentricity";
    path_length "avg_avg_shortest_path_length" "The mean directed distance over all ordered pairs of blocks, 0 where there is no path";
    largest_eigenvalue "avg_largest_eigenvalue_laplacian" "The largest eigenvalue of the normalized undirected Laplacian";
    second_eigenvalue "avg_second_largest_eigenvalue_laplacian" "Its second largest eigenvalue";
    algebraic_connectivity "avg_algebraic_connectivity" "The second smallest eigenvalue of the plain undirected Laplacian";
    eigenvalue_gap "avg_eigenvalue_gap_laplacian" "The largest normalized eigenvalue less the second largest";
    degree "avg_graph_degree" "The mean number of edges into and out of a block";
    max_degree "avg_max_node_degree" "The most edges into and out of a block";
    min_degree "avg_min_node_degree" "The fewest edges into and out of a block";
    density "avg_density" "Edges as a share of all ordered pairs of blocks";
    edge_connectivity "avg_edge_connectivity" "The fewest undirected edges whose removal splits the graph";
    node_connectivity "avg_node_connectivity" "The fewest blocks whose removal splits the undirected graph or leaves one block";
    clustering "avg_clustering_coefficient" "The mean over blocks of Fagiolo's directed clustering coefficient";
    transitivity "avg_transitivity" "The share of ordered pairs of successors of a block that an edge joins";
    circuit_rank "avg_cfg_cyclomatic_complexity" "Undirected edges − blocks + 1, which is 0 for straight code";
}

impl Shape {
    /// Measures a connected graph, as that of a [`Flow`] is. All is 0 for a single block.
    /// Eigenvalues are right to about seven decimals.
    pub fn of(graph: &Graph) -> Self {
        Self::of_edges(graph.node_count(), &edges(graph))
    }

    fn of_edges(nodes: usize, edges: &[[u32; 2]]) -> Self {
        if nodes < 2 {
            return Self::default();
        }
        let (directed, undirected) =
            (Adjacency::directed(nodes, edges), Adjacency::undirected(nodes, edges));
        let eccentricities: Vec<_> = undirected.distances().map(|reach| reach.0).collect();
        let mut degrees = vec![0; nodes];
        edges.iter().flatten().for_each(|&node| degrees[node as usize] += 1);
        let ([radius, diameter], [min_degree, max_degree]) =
            (range(&eccentricities), range(&degrees));
        let having =
            |wanted| eccentricities.iter().filter(|&&value| value == wanted).count() as f64;

        let [largest_eigenvalue, second_eigenvalue, algebraic_connectivity] =
            Laplacian::new(&undirected).eigenvalues();
        let [edge_connectivity, node_connectivity] =
            connectivity::of(&undirected).map(|count| count as f64);
        let pairs = nodes * (nodes - 1);
        Self {
            radius: radius.into(),
            diameter: diameter.into(),
            center_size: having(radius),
            periphery_size: having(diameter),
            path_length: share(directed.distances().map(|reach| reach.1).sum(), pairs),
            largest_eigenvalue,
            second_eigenvalue,
            algebraic_connectivity,
            eigenvalue_gap: (largest_eigenvalue - second_eigenvalue).max(0.0),
            degree: share(2 * edges.len(), nodes),
            max_degree: max_degree.into(),
            min_degree: min_degree.into(),
            density: share(edges.len(), pairs),
            edge_connectivity,
            node_connectivity,
            clustering: clustering(&directed, &undirected, &degrees),
            transitivity: transitivity(&directed),
            circuit_rank: (undirected.arcs().count() / 2 + 1) as f64 - nodes as f64,
        }
    }
}

fn range(values: &[u32]) -> [u32; 2] {
    values.iter().fold([u32::MAX, 0], |[least, most], &value| [least.min(value), most.max(value)])
}

/// The neighbours that two nodes have in common, found from the one that has fewer.
fn common(graph: &Adjacency, a: u32, b: u32) -> impl Iterator<Item = u32> {
    let (few, many) = if graph.of(a).len() < graph.of(b).len() { (a, b) } else { (b, a) };
    graph.of(few).iter().copied().filter(move |&near| graph.has(many, near))
}

fn clustering(directed: &Adjacency, undirected: &Adjacency, degrees: &[u32]) -> f64 {
    let links = |a, b| usize::from(directed.has(a, b)) + usize::from(directed.has(b, a));
    let coefficients = undirected.nodes().map(|a| {
        let through = |&b: &u32| {
            common(undirected, a, b).map(move |c| links(a, b) * links(b, c) * links(a, c))
        };
        let (degree, neighbours) = (degrees[a as usize] as usize, undirected.of(a));
        let possible = degree * degree.saturating_sub(1) - 2 * (degree - neighbours.len());
        share(neighbours.iter().flat_map(through).sum(), 2 * possible)
    });
    coefficients.sum::<f64>() / degrees.len() as f64
}

fn transitivity(graph: &Adjacency) -> f64 {
    let closed = graph.arcs().map(|(from, to)| common(graph, from, to).count());
    share(closed.sum(), graph.arcs().map(|(from, _)| graph.of(from).len() - 1).sum())
}

/// Remembers the measures of small graphs, since most methods have one of a few shapes.
#[derive(Default)]
pub(crate) struct Shapes(RwLock<HashMap<Vec<[u32; 2]>, Shape>>);

impl Shapes {
    /// The mean over some graphs, or where one starts that is too large.
    pub fn mean(&self, flows: &[Flow]) -> Result<Shape, u32> {
        let mut mean = Shape::default();
        for flow in flows {
            if flow.graph.node_count() > MAX_BLOCKS {
                return Err(flow.span.start);
            }
            mean.add(&self.get(&flow.graph), 1.0 / flows.len() as f64);
        }
        Ok(mean)
    }

    fn get(&self, graph: &Graph) -> Shape {
        let edges = edges(graph);
        if let Some(&known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&edges) {
            return known;
        }
        let shape = Shape::of_edges(graph.node_count(), &edges);
        if graph.node_count() <= MAX_REMEMBERED_BLOCKS {
            self.0.write().unwrap_or_else(PoisonError::into_inner).insert(edges, shape);
        }
        shape
    }
}
