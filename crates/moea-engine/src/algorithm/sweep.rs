//! A search of one whole axis after another, through the best point.
//!
//! Where the variables act independently, this finds the best of many valleys, which a search that moves
//! all variables at once does not. It samples an axis evenly, and then halves the gaps around the lowest dips.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::SearchRng;
use crate::encoding::Axis;
use crate::member::challenge;
use crate::steps::{Member, Recipe};

const EVEN_SAMPLES: usize = 24;
/// How many of the lowest dips are narrowed in each round after the even samples.
const DIPS: [usize; 5] = [5, 4, 3, 2, 2];
/// It gives up after this many axes without a gain. Each axis with one buys two more.
const PATIENCE: i64 = 3;
/// About what it spends on each axis.
pub(super) const EVALUATIONS_PER_AXIS: u64 = 56;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Sweep {
    /// The axes that are left, the current one last.
    order: Vec<usize>,
    best: Option<Member>,
    /// The samples on the current axis, in its order. It begins with the best point alone.
    line: Vec<Member>,
    round: usize,
    has_gained: bool,
    credit: i64,
}

impl Sweep {
    pub fn new(axes: usize, rng: &mut SearchRng) -> Self {
        let mut order: Vec<usize> = (0..axes).collect();
        order.shuffle(rng);
        Self { order, best: None, line: Vec::new(), round: 0, has_gained: false, credit: PATIENCE }
    }

    pub fn propose(&mut self, plan: &mut Vec<Recipe>, axes: &[Axis], rng: &mut SearchRng) {
        while let (Some(&axis), Some(best), 1..) = (self.order.last(), &self.best, self.credit) {
            let mut places = self.places(axis, rng);
            places.iter_mut().for_each(|place| *place = axes[axis].snap(*place));
            places.sort_by(f64::total_cmp);
            places.dedup();
            places.retain(|&place| {
                self.line.iter().all(|known| axes[axis].snap(known.coordinates[axis]) != place)
            });
            if !places.is_empty() {
                self.round += 1;
                return plan.extend(places.into_iter().map(|place| {
                    let mut point = best.coordinates.to_vec();
                    point[axis] = place;
                    Recipe::At(point)
                }));
            }
            self.credit += if std::mem::take(&mut self.has_gained) { 2 } else { -1 };
            (self.line, self.round) = (vec![best.clone()], 0);
            self.order.pop();
        }
    }

    /// Where to sample the axis next; nowhere once it is done.
    fn places(&self, axis: usize, rng: &mut SearchRng) -> Vec<f64> {
        if self.round == 0 {
            let offset: f64 = rng.random();
            return (0..EVEN_SAMPLES).map(|i| (i as f64 + offset) / EVEN_SAMPLES as f64).collect();
        }
        let line = &self.line;
        let sides = |at: usize| [at.checked_sub(1).map(|before| &line[before]), line.get(at + 1)];
        let is_dip = |&at: &usize| {
            sides(at).into_iter().flatten().all(|side| line[at].by_value(side).is_le())
        };
        let mut dips: Vec<usize> = (0..line.len()).filter(is_dip).collect();
        dips.sort_by(|&a, &b| line[a].by_value(&line[b]));
        dips.truncate(DIPS.get(self.round - 1).copied().unwrap_or(0));
        let halfway = |at: usize| {
            let own = line[at].coordinates[axis];
            let ends = sides(at).into_iter().zip([0.0, 1.0]);
            ends.map(move |(side, bound)| {
                side.map_or(bound, |side| side.coordinates[axis].midpoint(own))
            })
        };
        dips.into_iter().flat_map(halfway).collect()
    }

    pub fn absorb(&mut self, children: &[Member]) {
        let Some(&axis) = self.order.last() else { return };
        let is_better = challenge(&mut self.best, children);
        if self.line.is_empty() {
            return self.line.extend(self.best.clone());
        }
        self.has_gained |= is_better;
        self.line.extend_from_slice(children);
        self.line.sort_by(|a, b| a.coordinates[axis].total_cmp(&b.coordinates[axis]));
    }
}
