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
    pub plan: Plan,
}

/// The evaluations that a search expects to get.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub evaluations: Option<u64>,
    /// Whether another limit may end the search long before they are spent.
    pub may_end_early: bool,
}

impl Task {
    pub fn new(encoding: &impl Encoding, plan: Plan) -> Self {
        let axes = encoding.cube().and_then(|cube| cube.axes()).unwrap_or_default();
        Self { moves: encoding.moves(), mutations: encoding.mutations().max(1), axes, plan }
    }

    /// The number of variables whose values have an order.
    pub fn numbers(&self) -> usize {
        self.axes.iter().filter(|axis| axis.is_ordered()).count()
    }

    /// The evaluations to reckon with after `spent`. Without a plan, or beyond it, that is as many
    /// again as have been spent, and at least `usual`.
    pub fn left(&self, spent: u64, usual: u64) -> u64 {
        match self.plan.evaluations {
            Some(planned) if planned > spent => planned - spent,
            _ => spent.max(usual),
        }
    }

    /// The evaluations to give a run that pays off only at its end, as annealing does. If the search may
    /// end early, such runs double in length, and the last takes all that is [left](Self::left).
    pub fn safe_to_spend(&self, spent: u64, usual: u64) -> u64 {
        let (left, doubled) = (self.left(spent, usual), spent.max(usual));
        if self.plan.may_end_early && left / 3 > doubled { doubled } else { left }
    }
}
