//! The features that need only counting.

use super::Flow;
use super::simple::edges;
use crate::metric::{columns, share};

/// McCabe's limit for one method.
const COMPLEX: usize = 10;

pub(crate) struct Sizes {
    branches: usize,
    complexity: Vec<usize>,
    vertices: Vec<usize>,
    edges: Vec<usize>,
}

columns! { it: Sizes;
    "branches" = it.branches, "Two for each condition, also each operand of a short circuit and each comparison, and one for each outcome of a switch";
    "avg_cc" = mean(&it.complexity), "The mean cyclomatic complexity: 1, plus conditions, catches, and the outcomes of each switch but one";
    "std_cc" = deviation(&it.complexity), "Its standard deviation, dividing by the number of graphs";
    "per_cc10" = 100.0 * share(it.complexity.iter().filter(|&&value| value > COMPLEX).count(), it.complexity.len()), "The percentage of graphs in which it is above 10";
    "sum_num_cfs" = it.vertices.len(), "Control-flow graphs";
    "avg_num_vertices" = mean(&it.vertices), "The mean number of blocks in a graph, the exit included";
    "min_vertices" = least(&it.vertices), "The fewest blocks in a graph";
    "max_vertices" = most(&it.vertices), "The most blocks in a graph";
    "avg_num_edges" = mean(&it.edges), "The mean number of edges in a graph";
    "min_edges" = least(&it.edges), "The fewest edges in a graph";
    "max_edges" = most(&it.edges), "The most edges in a graph";
}

impl Sizes {
    pub fn of(flows: &[Flow]) -> Self {
        Self {
            branches: flows.iter().map(|flow| flow.branches).sum(),
            complexity: flows.iter().map(|flow| flow.complexity).collect(),
            vertices: flows.iter().map(|flow| flow.graph.node_count()).collect(),
            edges: flows.iter().map(|flow| edges(&flow.graph).len()).collect(),
        }
    }
}

fn mean(values: &[usize]) -> f64 {
    share(values.iter().sum(), values.len())
}

fn deviation(values: &[usize]) -> f64 {
    let (sum, squares) =
        (values.iter().sum::<usize>(), values.iter().map(|value| value * value).sum::<usize>());
    share(values.len() * squares - sum * sum, values.len().pow(2)).sqrt()
}

fn least(values: &[usize]) -> usize {
    values.iter().copied().min().unwrap_or_default()
}

fn most(values: &[usize]) -> usize {
    values.iter().copied().max().unwrap_or_default()
}
