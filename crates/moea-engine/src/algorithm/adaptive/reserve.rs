//! The archive from which the result is chosen.

use core_metrics::{Points, pareto};
use serde::{Deserialize, Serialize};

use crate::member::{Member, least_violating_first, points_of};
use crate::survival::{isolation, unit_front, volume};

/// It keeps at least this many members for each that the result will have.
const SPARE: usize = 4;

/// The best members so far, several times as many as the result will have.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Reserve {
    /// The size of the result.
    wanted: usize,
    /// Some may be dominated: they are sifted only when there are many.
    members: Vec<Member>,
}

impl Reserve {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, members: Vec::new() }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn add<'a>(&mut self, members: impl Iterator<Item = &'a Member>) {
        self.members.extend(members.cloned());
        let capacity = SPARE * self.wanted;
        if self.members.len() > 2 * capacity {
            self.keep(|front| isolation::thin(front, capacity));
        }
    }

    /// Keeps only the result: the members that together dominate the most.
    pub fn conclude(&mut self) {
        let wanted = self.wanted;
        self.keep(|front| isolation::thin(front, SPARE * wanted));
        self.keep(|front| volume::thin(&unit_front(front), wanted, volume::NEAR_REFERENCE));
    }

    /// Keeps those of the least violating and non-dominated members that `thin` chooses.
    fn keep(&mut self, thin: impl FnOnce(&Points) -> Vec<(usize, f64)>) {
        let leaders = least_violating_first(&mut self.members);
        let Some(points) = points_of(&self.members[..leaders]) else { return self.members.clear() };
        let front = pareto::non_dominated(&points);
        let kept = thin(&points.select(&front));
        self.members =
            kept.into_iter().map(|(place, _)| self.members[front[place]].clone()).collect();
    }
}
