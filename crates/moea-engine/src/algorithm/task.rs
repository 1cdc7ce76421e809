use serde::{Deserialize, Serialize};

use crate::Encoding;
use crate::encoding::Axis;

/// What an algorithm knows of its work before the first evaluation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    /// The size of a solution's neighbourhood.
    pub moves: usize,
    /// The kinds of mutation.
    pub mutations: usize,
    /// Empty unless the solutions are points of a cube.
    pub axes: Vec<Axis>,
    /// The evaluations that the search expects to get.
    pub planned: Option<u64>,
}

impl Task {
    pub fn new(encoding: &impl Encoding, planned: Option<u64>) -> Self {
        let axes = encoding.cube().and_then(|cube| cube.axes()).unwrap_or_default();
        Self { moves: encoding.moves(), mutations: encoding.mutations().max(1), axes, planned }
    }

    /// The number of variables whose values have an order.
    pub fn numbers(&self) -> usize {
        self.axes.iter().filter(|axis| axis.is_ordered()).count()
    }

    /// The evaluations to reckon with after `spent`. Without a plan, or beyond it, that is as many
    /// again as have been spent, and at least `usual`.
    pub fn left(&self, spent: u64, usual: u64) -> u64 {
        match self.planned {
            Some(planned) if planned > spent => planned - spent,
            _ => spent.max(usual),
        }
    }
}
