use std::cmp::Ordering;

use core_metrics::Points;
use core_metrics::pareto::{self, Dominance};
use sbst_traits::Evaluation;
use serde::{Deserialize, Serialize};

/// Where a search keeps a solution. It stays valid while the strategy keeps the member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Slot(pub(crate) usize);

/// An evaluated solution as a [`Strategy`](crate::steps::Strategy) sees it. A strategy never touches
/// the solution itself, so it serves every encoding.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Names the solution in a [`Recipe`](crate::steps::Recipe).
    pub slot: Slot,
    /// What the problem made of it.
    pub evaluation: Evaluation,
    /// The strategy's verdict for mating; lower is better. It starts at 0, and must stay finite.
    pub fitness: f64,
    /// Where the solution lies in the unit cube. It is empty unless the strategy
    /// [asks for it](crate::steps::Strategy::needs_coordinates).
    #[serde(default, skip_serializing_if = "<[f64]>::is_empty")]
    pub coordinates: Box<[f64]>,
}

impl Member {
    #[inline]
    pub(crate) fn new(slot: Slot, evaluation: &Evaluation) -> Self {
        Self { slot, evaluation: evaluation.clone(), fitness: 0.0, coordinates: Box::default() }
    }

    /// The objective values; empty for a failure.
    #[inline]
    pub fn objectives(&self) -> &[f64] {
        self.evaluation.objectives()
    }

    /// How far the constraints are from being met: zero when feasible, infinity for a failure.
    #[inline]
    pub fn violation(&self) -> f64 {
        self.evaluation.violation()
    }

    /// Whether it was evaluated, and violates a constraint.
    #[inline]
    pub fn is_infeasible(&self) -> bool {
        !self.evaluation.is_failed() && !self.evaluation.is_feasible()
    }

    /// Deb's constrained dominance: less violation wins, and the objectives decide between equals.
    #[inline]
    pub fn relation(&self, other: &Self) -> Dominance {
        if self.violation() < other.violation() {
            Dominance::Dominates
        } else if self.violation() > other.violation() {
            Dominance::Dominated
        } else {
            pareto::relation(self.objectives(), other.objectives())
        }
    }

    /// Orders by violation and then by the first objective, best first.
    pub fn by_value(&self, other: &Self) -> Ordering {
        let key = |member: &Self| (member.violation(), member.objectives().first().copied());
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }

    /// Whether it has less violation than `other`, or as much and a lower fitness.
    pub fn fitter_than(&self, other: &Self) -> bool {
        (self.violation(), self.fitness) < (other.violation(), other.fitness)
    }
}

/// The objective values of members that have not failed; `None` if there are none.
pub(crate) fn points_of<'a>(members: impl IntoIterator<Item = &'a Member>) -> Option<Points> {
    let mut rows = members.into_iter().map(Member::objectives).peekable();
    rows.peek()?;
    Points::from_rows(rows).ok()
}

/// The first of the best members by a single objective, unless all failed.
pub(crate) fn best_of<'a>(members: impl IntoIterator<Item = &'a Member>) -> Option<&'a Member> {
    members.into_iter().min_by(|a, b| a.by_value(b)).filter(|best| !best.evaluation.is_failed())
}

/// Replaces `champion` by the best of `rivals` if that is better, and says whether it did.
pub(crate) fn challenge(champion: &mut Option<Member>, rivals: &[Member]) -> bool {
    let beats = |rival: &&Member| champion.as_ref().is_none_or(|best| rival.by_value(best).is_lt());
    let winner = best_of(rivals).filter(beats);
    if let Some(winner) = winner {
        *champion = Some(winner.clone());
    }
    winner.is_some()
}

/// Moves the members with the least violation to the front and counts them. Failures never count.
pub(crate) fn least_violating_first(members: &mut [Member]) -> usize {
    if members.iter().all(|member| member.evaluation.is_feasible()) {
        return members.len();
    }
    members.sort_by(|a, b| a.violation().total_cmp(&b.violation()));
    let least = members[0].violation();
    members.partition_point(|member| member.violation() == least && least.is_finite())
}
