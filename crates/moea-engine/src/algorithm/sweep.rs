//! A search of one whole axis after another, through the best point.
//!
//! Where the variables act independently, this finds the best of many valleys, which a search that moves
//! all variables at once does not. It samples an axis evenly, and then halves the gaps around the lowest dips.
//!
//! Whether they do is tested on the way. The best samples of the first axis are the *witnesses*. After each
//! gain on another axis they are run again, and if their order has changed, the variables are *linked*.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::SearchRng;
use crate::encoding::Axis;
use crate::member::challenge;
use crate::steps::{Member, Recipe};

const EVEN_SAMPLES: usize = 24;
/// Later sweeps double the even samples up to this many times.
const MOST_DOUBLINGS: u32 = 2;
/// How many of the lowest dips are narrowed in each round after the even samples.
const DIPS: [usize; 5] = [5, 4, 3, 2, 2];
/// A first sweep gives up after this many axes without a gain. Each axis with one buys two more.
const PATIENCE: i64 = 3;
const WITNESSES: usize = 6;
/// This many pairs of witnesses may change places before the variables count as linked.
const MOST_SWAPS: usize = 2;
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
    even_samples: usize,
    /// The first axis, and the places of its witnesses, the best first.
    witnesses: Option<(usize, Vec<f64>)>,
    link: Link,
}

/// What is known of links between the variables.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Link {
    /// Choices are worth a sweep in any case.
    Ignored,
    Unseen,
    /// The witnesses are being run.
    Testing,
    Found,
}

impl Sweep {
    /// A sweep after this many `earlier` ones. Among numbers, each looks closer than the last.
    pub fn new(axes: &[Axis], earlier: u32, rng: &mut SearchRng) -> Self {
        let mut order: Vec<usize> = (0..axes.len()).collect();
        order.shuffle(rng);
        let has_choices = !axes.iter().all(|axis| axis.is_ordered());
        let is_thorough = earlier > 0 && !has_choices;
        Self {
            order,
            best: None,
            line: Vec::new(),
            round: 0,
            has_gained: false,
            credit: if is_thorough { axes.len() as i64 } else { PATIENCE },
            even_samples: EVEN_SAMPLES << if is_thorough { earlier.min(MOST_DOUBLINGS) } else { 0 },
            witnesses: None,
            link: if has_choices { Link::Ignored } else { Link::Unseen },
        }
    }

    pub fn has_found_links(&self) -> bool {
        self.link == Link::Found
    }

    pub fn propose(&mut self, plan: &mut Vec<Recipe>, axes: &[Axis], rng: &mut SearchRng) {
        if self.has_found_links() {
            return;
        }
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
                return plan.extend(places.into_iter().map(|place| moved(best, axis, place)));
            }
            let has_gained = std::mem::take(&mut self.has_gained);
            self.credit += if has_gained { 2 } else { -1 };
            (self.line, self.round) = (vec![best.clone()], 0);
            self.order.pop();
            if let Some((first, places)) = &self.witnesses
                && has_gained
                && *first != axis
            {
                self.link = Link::Testing;
                return plan.extend(places.iter().map(|&place| moved(best, *first, place)));
            }
        }
    }

    /// Where to sample the axis next; nowhere once it is done.
    fn places(&self, axis: usize, rng: &mut SearchRng) -> Vec<f64> {
        if self.round == 0 {
            let offset: f64 = rng.random();
            return (0..self.even_samples)
                .map(|i| (i as f64 + offset) / self.even_samples as f64)
                .collect();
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
        let is_better = challenge(&mut self.best, children);
        if self.link == Link::Testing {
            self.link = if swaps(children) > MOST_SWAPS { Link::Found } else { Link::Unseen };
            self.line.clear();
        }
        let Some(&axis) = self.order.last() else { return };
        if self.line.is_empty() {
            return self.line.extend(self.best.clone());
        }
        if self.link == Link::Unseen && self.witnesses.is_none() {
            let mut ranked: Vec<&Member> = successes(children).collect();
            ranked.sort_by(|a, b| a.by_value(b));
            let places = ranked.iter().take(WITNESSES).map(|member| member.coordinates[axis]);
            self.witnesses = Some((axis, places.collect()));
        }
        self.has_gained |= is_better;
        self.line.extend_from_slice(children);
        self.line.sort_by(|a, b| a.coordinates[axis].total_cmp(&b.coordinates[axis]));
    }
}

/// The point that differs from `member` in its place on one axis.
fn moved(member: &Member, axis: usize, place: f64) -> Recipe {
    let mut point = member.coordinates.to_vec();
    point[axis] = place;
    Recipe::At(point)
}

fn successes(members: &[Member]) -> impl Iterator<Item = &Member> {
    members.iter().filter(|member| !member.evaluation.is_failed())
}

/// The pairs in which the later member is the better. A failure says nothing of that.
fn swaps(members: &[Member]) -> usize {
    let members: Vec<&Member> = successes(members).collect();
    let better_than = |at: usize| {
        members[at + 1..].iter().filter(|later| later.by_value(members[at]).is_lt()).count()
    };
    (0..members.len()).map(better_than).sum()
}
