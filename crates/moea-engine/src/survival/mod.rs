//! Environmental selection: which of a population and its children live on.
//!
//! Constraints and failures are dealt with here, once. Each method then sees only the objective
//! values of the members that tie for the least violation.

pub(crate) mod crowding;
mod geometry;
mod indicator;
pub(crate) mod isolation;
mod minimum;
mod nearest;
mod niching;
mod normalization;
mod scale;
mod strength;
pub(crate) mod volume;

use core_metrics::{Points, pareto};
use serde::{Deserialize, Serialize};

pub(crate) use self::scale::unit_front;
use crate::member::{Member, least_violating_first, points_of};
use crate::{Error, SearchRng};
pub(crate) use geometry::Geometry;
pub(crate) use niching::Niching;

pub(crate) const DEFAULT_INDICATOR: Indicator = Indicator::Hypervolume { reference: 2.0 };
pub(crate) const DEFAULT_KAPPA: f64 = 0.03;

/// How NSGA-II cuts the front that does not fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Truncation {
    /// Removes the most crowded point, updates the distances, and repeats.
    Stepwise,
    /// Computes the distances once, as published. A tight cluster then vanishes whole.
    AtOnce,
}

/// How IBEA compares two members, with each objective scaled from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Indicator {
    /// The volume that one dominates and the other does not.
    Hypervolume {
        /// The reference point's value in every objective.
        reference: f64,
    },
    /// The least shift that makes one weakly dominate the other.
    Epsilon,
}

/// A point that lives on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Survivor {
    /// Its row among the points.
    pub index: usize,
    /// Its [fitness for mating](Member::fitness).
    pub fitness: f64,
}

/// One of the built-in algorithms' ways to decide who lives on.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Survival(pub(crate) Rule);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Rule {
    /// Becomes crowding or niching once the number of objectives is known.
    Undecided,
    Crowding(Truncation),
    Niching(Niching),
    Strength {
        classic: bool,
    },
    Indicator {
        indicator: Indicator,
        kappa: f64,
    },
    Lowest,
    Volume {
        reference: f64,
    },
    Geometry(Geometry),
    Isolation,
}

impl Survival {
    /// As [`Nsga2`](crate::Nsga2): by front, then by crowding distance.
    pub fn crowding() -> Self {
        Self(Rule::Crowding(Truncation::Stepwise))
    }

    /// As [`Nsga3`](crate::Nsga3) with three objectives or more: by front, then by reference direction.
    /// With fewer it is [`crowding`](Self::crowding). It learns the objectives' ranges, so keep it
    /// from one generation to the next.
    pub fn directions() -> Self {
        Self(Rule::Undecided)
    }

    /// As [`Spea2`](crate::Spea2): by the strength of a member's dominators, then by distance to its neighbours.
    pub fn strength() -> Self {
        Self(Rule::Strength { classic: false })
    }

    /// As [`Ibea`](crate::Ibea): by what the hypervolume would lose with each member.
    pub fn indicator() -> Self {
        Self(Rule::Indicator { indicator: DEFAULT_INDICATOR, kappa: DEFAULT_KAPPA })
    }

    /// As [`SmsEmoa`](crate::SmsEmoa): by front, then by the hypervolume that each member alone adds.
    pub fn volume() -> Self {
        Self(Rule::Volume { reference: volume::NEAR_REFERENCE })
    }

    /// As [`AgeMoea`](crate::AgeMoea): by front, then by distances that follow the front's shape. It learns the
    /// objectives' ranges, so keep it from one generation to the next.
    pub fn geometry() -> Self {
        Self(Rule::Geometry(Geometry::default()))
    }

    /// As [`AdaptivePareto`](crate::AdaptivePareto): by front, then by how far each member is from being dominated.
    pub fn isolation() -> Self {
        Self(Rule::Isolation)
    }

    /// By the lowest values of the first objective.
    pub fn lowest() -> Self {
        Self(Rule::Lowest)
    }

    /// Fits the rule to the number of objectives, before it first meets a successful evaluation.
    pub(crate) fn prepare(&mut self, objectives: usize, population: usize) -> Result<(), Error> {
        match &mut self.0 {
            Rule::Niching(niching) => return niching.prepare(objectives, population),
            rule @ Rule::Undecided => *rule = Rule::suiting(objectives, population),
            _ => {}
        }
        Ok(())
    }

    /// Cuts `members` down to `keep` and sets their fitness, through [`survive_by`].
    pub fn apply(&mut self, members: &mut Vec<Member>, keep: usize, rng: &mut SearchRng) {
        survive(members, keep, &mut |points, violation, room| {
            if let Rule::Undecided = self.0 {
                self.0 = Rule::suiting(points.objectives(), keep);
            }
            match &mut self.0 {
                Rule::Crowding(truncation) => crowding::select(points, room, *truncation),
                Rule::Niching(niching) => niching.select(points, violation, room, rng),
                Rule::Strength { classic } => strength::select(points, room, *classic),
                Rule::Indicator { indicator, kappa } => {
                    indicator::select(points, room, *indicator, *kappa)
                }
                Rule::Volume { reference } => by_fronts(points, room, |front, room| {
                    volume::thin(&unit_front(front), room, *reference)
                }),
                Rule::Geometry(geometry) => geometry.select(points, room),
                Rule::Isolation => isolation::select(points, room),
                Rule::Lowest | Rule::Undecided => {
                    let order = pareto::sorted_by_objective(points, 0).into_iter().take(room);
                    order.map(|index| Survivor { index, fitness: points.row(index)[0] }).collect()
                }
            }
        });
    }
}

impl Rule {
    fn suiting(objectives: usize, population: usize) -> Self {
        let mut niching = Niching::new(None, false);
        if objectives > 2 && niching.prepare(objectives, population).is_ok() {
            Self::Niching(niching)
        } else {
            Self::Crowding(Truncation::Stepwise)
        }
    }
}

/// Keeps front after front. `thin` gives the places of up to `room` points of one, each with a merit from 0 up.
fn by_fronts(
    points: &Points,
    keep: usize,
    mut thin: impl FnMut(&Points, usize) -> Vec<(usize, f64)>,
) -> Vec<Survivor> {
    let mut survivors = Vec::with_capacity(keep);
    for (rank, front) in pareto::fronts(points).iter().enumerate() {
        let room = keep - survivors.len();
        if room == 0 {
            break;
        }
        survivors.extend(thin(&points.select(front), room).into_iter().map(|(at, merit)| {
            Survivor {
                index: front[at],
                // The fraction stays below 1, so the rank always counts first.
                fitness: rank as f64 + 1.0 / (2.0 + merit),
            }
        }));
    }
    survivors
}

/// Cuts `members` down to `keep` by a rule of your own, which need not know of constraints or failures.
///
/// `select` gets the objective values of the members that tie for the least violation, and how many of
/// them to keep. If there is room left, the others follow in order of their violation, failures last.
///
/// # Panics
///
/// If a survivor's index is not that of a point.
pub fn survive_by(
    members: &mut Vec<Member>,
    keep: usize,
    mut select: impl FnMut(&Points, usize) -> Vec<Survivor>,
) {
    survive(members, keep, &mut |points, _, room| select(points, room));
}

/// `select` also gets the violation that the points share.
fn survive(
    members: &mut Vec<Member>,
    keep: usize,
    select: &mut dyn FnMut(&Points, f64, usize) -> Vec<Survivor>,
) {
    let leaders = if keep > 0 { least_violating_first(members) } else { 0 };
    if let Some(points) = points_of(&members[..leaders]) {
        let survivors = select(&points, members[0].violation(), keep.min(leaders));
        let member =
            |&Survivor { index, fitness }| Member { fitness, ..members[..leaders][index].clone() };
        let kept: Vec<Member> = survivors.iter().map(member).collect();
        members.splice(..leaders, kept);
    }
    members.truncate(keep);
}

#[cfg(test)]
pub(crate) mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    pub fn cloud(count: usize, objectives: usize, seed: u64) -> Points {
        let mut rng = SearchRng::seed_from_u64(seed);
        Points::new(objectives, (0..count * objectives).map(|_| rng.random()).collect()).unwrap()
    }

    /// Points on the unit simplex, so that none dominates another.
    pub fn front(count: usize, objectives: usize, seed: u64) -> Points {
        let project =
            |row: &[f64]| row.iter().map(|x| x / row.iter().sum::<f64>()).collect::<Vec<_>>();
        Points::from_rows(cloud(count, objectives, seed).rows().map(project)).unwrap()
    }

    /// Sets of 40 points, in one front and in many.
    pub fn clouds() -> impl Iterator<Item = Points> {
        (0..10).flat_map(|seed| (2..5).flat_map(move |m| [cloud(40, m, seed), front(40, m, seed)]))
    }

    pub fn indices(survivors: &[Survivor]) -> Vec<usize> {
        let mut indices: Vec<usize> = survivors.iter().map(|survivor| survivor.index).collect();
        indices.sort_unstable();
        indices
    }
}
