//! NSGA-III's selection: by front, then by filling the emptiest reference directions.

use core_metrics::{Points, pareto};
use rand::Rng;
use rand::seq::SliceRandom;
use sbst_traits::{SettingError, require_within};
use serde::{Deserialize, Serialize};

use super::Survivor;
use super::normalization::Normalization;
use crate::directions::{self, MOST_OBJECTIVES};
use crate::math::{max, vectorized};
use crate::{Error, SearchRng};

const LANES: usize = 16;
/// What the distance along a direction counts for, beside the distance from it. It decides between
/// points that are both close to the line; much more would pull them toward the front's knee.
const CONVERGENCE_WEIGHT: f64 = 0.05;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Niching {
    /// As published: mating is random, and only the distance from a direction counts.
    classic: bool,
    /// Unit vectors; empty until the number of objectives is known.
    directions: Vec<Vec<f64>>,
    normalization: Normalization,
    /// The violation of the points that `normalization` has learnt from.
    violation: f64,
}

/// A point's nearest direction, and how poorly it stands for that direction.
#[derive(Debug, Clone, Copy)]
struct Association {
    niche: usize,
    cost: f64,
}

impl Niching {
    pub fn new(directions: Option<Vec<Vec<f64>>>, classic: bool) -> Self {
        let directions = directions.map(unit_vectors).unwrap_or_default();
        Self { classic, directions, normalization: Normalization::default(), violation: 0.0 }
    }

    pub fn prepare(&mut self, objectives: usize, population: usize) -> Result<(), Error> {
        match self.directions.first().map(Vec::len) {
            None => {
                require_within("NSGA-III's number of objectives", objectives, 1..=MOST_OBJECTIVES)?;
                self.directions = unit_vectors(directions::spread(objectives, population));
                Ok(())
            }
            Some(length) if length == objectives => Ok(()),
            Some(length) => Err(SettingError::new(
                "the length of a reference direction",
                length,
                format_args!("the number of objectives, {objectives}"),
            )
            .into()),
        }
    }

    pub fn select(
        &mut self,
        points: &Points,
        violation: f64,
        keep: usize,
        rng: &mut SearchRng,
    ) -> Vec<Survivor> {
        if violation != self.violation {
            // An infeasible ideal point says nothing of where the feasible front lies.
            (self.normalization, self.violation) = (Normalization::default(), violation);
        }
        let fronts = pareto::fronts(points);
        let (origin, spans) = self.normalization.update(points, &fronts[0]);

        let mut survivors = Vec::with_capacity(points.len());
        let mut safe = 0;
        for (rank, front) in fronts.into_iter().enumerate() {
            if survivors.len() < keep {
                safe = survivors.len();
                let fitness = if self.classic { 0.0 } else { rank as f64 };
                survivors.extend(front.into_iter().map(|index| Survivor { index, fitness }));
            }
        }
        if survivors.len() > keep {
            survivors[safe..].shuffle(rng);
            let rows = survivors.iter().map(|survivor| points.row(survivor.index));
            let weight = if self.classic { 0.0 } else { CONVERGENCE_WEIGHT };
            let associations = associate(rows.collect(), (origin, spans), &self.directions, weight);
            let turns = take_turns(&associations, safe, self.directions.len(), keep - safe, rng);
            let chosen: Vec<Survivor> = turns.map(|at| survivors[at]).collect();
            survivors.splice(safe.., chosen);
        }
        survivors
    }
}

fn unit_vectors(mut directions: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for direction in &mut directions {
        let length = direction.iter().map(|x| x * x).sum::<f64>().sqrt();
        direction.iter_mut().for_each(|x| *x /= length);
    }
    directions
}

fn associate(
    points: Vec<&[f64]>,
    (origin, spans): (&[f64], &[f64]),
    directions: &[Vec<f64>],
    convergence_weight: f64,
) -> Vec<Association> {
    let mut associations = Vec::with_capacity(points.len());
    let mut block = vec![[0.0; LANES]; origin.len()];
    for rows in points.chunks(LANES) {
        for (k, column) in block.iter_mut().enumerate() {
            column.iter_mut().zip(rows).for_each(|(x, row)| *x = (row[k] - origin[k]) / spans[k]);
        }
        let (niches, reach) = longest_projections(&block, directions);
        associations.extend((0..rows.len()).map(|lane| {
            let squared_length: f64 = block.iter().map(|column| column[lane].powi(2)).sum();
            let aside = max(squared_length - reach[lane].powi(2), 0.0).sqrt();
            Association {
                niche: niches[lane] as usize,
                cost: aside + convergence_weight * reach[lane],
            }
        }));
    }
    associations
}

/// The nearest direction is the one onto which a point projects farthest.
fn longest_projections(
    block: &[[f64; LANES]],
    directions: &[Vec<f64>],
) -> ([u64; LANES], [f64; LANES]) {
    vectorized!({
        let (mut niches, mut reach) = ([0; LANES], [-1.0; LANES]);
        for (niche, direction) in directions.iter().enumerate() {
            let mut projection = [0.0; LANES];
            for (column, weight) in block.iter().zip(direction) {
                (0..LANES).for_each(|lane| projection[lane] += weight * column[lane]);
            }
            for lane in 0..LANES {
                let farther = projection[lane] > reach[lane];
                niches[lane] = if farther { niche as u64 } else { niches[lane] };
                reach[lane] = if farther { projection[lane] } else { reach[lane] };
            }
        }
        (niches, reach)
    })
}

/// Chooses `room` of the associations after the first `safe`, which come in random order.
///
/// The paper serves a random one of the emptiest niches until the room is full. So a point's turn
/// is the number of points in its niche before it, and the earliest turns are the ones chosen.
fn take_turns(
    associations: &[Association],
    safe: usize,
    niches: usize,
    room: usize,
    rng: &mut SearchRng,
) -> impl Iterator<Item = usize> + use<> {
    let mut counts = vec![0; niches];
    associations[..safe].iter().for_each(|association| counts[association.niche] += 1);

    // An empty niche takes its closest point first.
    let mut closest: Vec<Option<usize>> = vec![None; niches];
    for (at, own) in associations.iter().enumerate().skip(safe) {
        let rival = &mut closest[own.niche];
        if counts[own.niche] == 0 && rival.is_none_or(|rival| own.cost < associations[rival].cost) {
            *rival = Some(at);
        }
    }

    let mut turns: Vec<(u64, usize)> = (safe..associations.len())
        .map(|at| {
            let niche = associations[at].niche;
            let turn = if closest[niche] == Some(at) {
                0
            } else {
                counts[niche] += 1;
                counts[niche] - u64::from(closest[niche].is_none())
            };
            (turn << 32 | u64::from(rng.next_u32()), at)
        })
        .collect();
    turns.select_nth_unstable(room - 1);
    // In a stated order, whatever the standard library leaves.
    turns[..room].sort_unstable();
    turns.into_iter().take(room).map(|(_, at)| at)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::survival::tests::{front, indices};

    #[test]
    fn keeps_the_point_on_each_direction_at_any_scale() {
        let lattice = directions::spread(3, 28);
        let others = front(100, 3, 1);
        let rows = lattice.iter().map(Vec::as_slice).chain(others.rows());
        let points =
            Points::from_rows(rows.map(|row| [row[0] * 1e-6, row[1] - 5.0, row[2] * 1e6])).unwrap();
        let survivors = Niching::new(Some(lattice), false).select(
            &points,
            0.0,
            28,
            &mut SearchRng::seed_from_u64(0),
        );
        assert_eq!(indices(&survivors), (0..28).collect::<Vec<_>>());
    }

    #[test]
    fn serves_the_emptiest_niches_first() {
        let associations = [(0, 0.0), (0, 0.0), (1, 0.0), (0, 0.1), (1, 0.1), (2, 0.9), (2, 0.2)]
            .map(|(niche, cost)| Association { niche, cost });
        let chosen = |room| {
            let rng = &mut SearchRng::seed_from_u64(0);
            take_turns(&associations, 3, 3, room, rng).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(chosen(1), [6].into());
        assert_eq!(chosen(3), [4, 5, 6].into());
    }
}
