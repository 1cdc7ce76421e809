//! Simulated annealing that needs no temperatures from its user.
//!
//! A *rise* is how much worse a neighbour is. The schedule sets the share of the rises that is accepted,
//! and the temperature is whatever gives that share on the latest rises. So the objective's unit does not matter.
//!
//! Repairing what was accepted takes a few passes over the neighbourhood. That much of a run's end accepts
//! no rise, and a run that is too short for more is a plain descent.
//!
//! The best solutions often lie along a constraint, with no feasible step between them. So once the search
//! has been feasible, violation only adds to a rise, at a *price* that keeps the search near the border.

use rand::RngExt;
use sbst_traits::require_within;
use serde::{Deserialize, Serialize};

use super::odds::Odds;
use super::relay::{Course, Relay};
use super::{MOST_MEMBERS, State, Task};
use crate::math::{exp2, gap, log2, max, min, vectorized};
use crate::member::best_of;
use crate::steps::{Member, Recipe};
use crate::{Error, SearchRng};

/// The temperature and the odds of the mutations are set anew after this many evaluations.
const PERIOD: usize = 128;
/// The passes over the neighbourhood that a run ends with, and the most of it that comes before them.
const COLD_PASSES: f64 = 2.0;
const MOST_WARM: f64 = 0.97;
/// The share of the rises that is accepted at first grows with the passes that a run has time for.
const ACCEPTED_PER_PASS: f64 = 0.002;
const MOST_ACCEPTED: f64 = 0.1;
/// What a step on feasible ground, and one off it, does to the price of violation. It settles where one
/// step in four is feasible.
const CHEAPER: f64 = 0.97;
const DEARER: f64 = 1.01;
/// Without a plan, a run has at least this many evaluations.
pub(super) const USUAL_EVALUATIONS: u64 = 2_000;

/// Simulated annealing, for one objective and any encoding. It finds its temperatures by itself, and
/// prefers the [kinds of mutation](crate::Encoding::mutations) that pay off.
///
/// Kirkpatrick, Gelatt and Vecchi, "Optimization by Simulated Annealing". It paces itself by
/// [`plan_for`](crate::SearchBuilder::plan_for), and otherwise makes runs of doubling length.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annealing {
    batch: usize,
}

impl Annealing {
    /// With four neighbours at a time.
    pub fn new() -> Self {
        Self { batch: 4 }
    }

    /// Sets how many neighbours are evaluated at a time, which is how many threads can be busy. Only the
    /// best of them can be accepted, so more take more evaluations.
    #[must_use]
    pub fn batch(self, batch: usize) -> Self {
        Self { batch }
    }

    pub(super) fn start(&self, task: &Task) -> Result<State, Error> {
        require_within("the batch", self.batch, 1..=MOST_MEMBERS)?;
        Ok(State::Relay(Relay::new(Course::Annealing(self.clone()), task, self.batch)))
    }

    /// A run of so many evaluations, among neighbourhoods of so many moves.
    pub(super) fn run(&self, task: &Task, moves: usize, evaluations: u64) -> Run {
        let passes = evaluations as f64 / moves.max(1) as f64;
        Run {
            warm_for: max(0.0, MOST_WARM - COLD_PASSES / passes),
            first_share: min(MOST_ACCEPTED, ACCEPTED_PER_PASS * passes),
            last_gain: None,
            ..self.descent(task, evaluations)
        }
    }

    /// A run that accepts no rise, and ends once the second half of it has brought no gain.
    pub(super) fn descent(&self, task: &Task, evaluations: u64) -> Run {
        Run {
            batch: self.batch,
            evaluations,
            spent: 0,
            last_gain: Some(PERIOD as u64),
            warm_for: 0.0,
            first_share: 0.0,
            temperature: 0.0,
            rises: Vec::new(),
            price: None,
            odds: Odds::even(task.mutations),
            kinds: Vec::new(),
            current: None,
        }
    }
}

impl Default for Annealing {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    batch: usize,
    evaluations: u64,
    spent: u64,
    /// For a descent, the evaluations at its last gain.
    last_gain: Option<u64>,
    /// The share of the run in which rises are accepted.
    warm_for: f64,
    /// The share of the rises that is accepted at first.
    first_share: f64,
    /// A rise of this size is accepted half of the time.
    temperature: f64,
    rises: Vec<f64>,
    /// What a unit of violation costs. `None` until a step has left feasible ground.
    price: Option<f64>,
    odds: Odds,
    /// The kind of mutation of each neighbour that is under way.
    kinds: Vec<usize>,
    current: Option<Member>,
}

impl Run {
    pub fn current(&self) -> &[Member] {
        self.current.as_slice()
    }

    pub fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        let Some(current) = &self.current else { return plan.resize(self.batch, Recipe::Random) };
        if self.spent < self.evaluations && self.last_gain.is_none_or(|last| self.spent < 2 * last)
        {
            self.kinds.extend((0..self.batch).map(|_| self.odds.draw(rng)));
            plan.extend(
                self.kinds.iter().map(|&kind| Recipe::Variant { parent: current.slot, kind }),
            );
        }
    }

    pub fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        self.current = match self.current.take() {
            Some(current) => Some(self.step(current, children, rng)),
            None => best_of(children).cloned(),
        };
        let periods = self.spent / PERIOD as u64;
        self.spent += children.len() as u64;
        if self.spent / PERIOD as u64 > periods {
            self.odds.update(0.98);
            self.cool();
        }
    }

    /// The best of the children if it is accepted, and else `current`.
    fn step(&mut self, current: Member, children: &[Member], rng: &mut SearchRng) -> Member {
        let mut lowest = (-self.temperature * log2(1.0 - rng.random::<f64>()), None);
        for (place, child) in children.iter().enumerate() {
            let rise = self.rise(&current, child);
            if let Some(&kind) = self.kinds.get(place) {
                self.odds.credit(kind, rise < 0.0);
            }
            if rise > 0.0 && rise.is_finite() {
                self.rises.push(rise);
            }
            if rise <= lowest.0 {
                lowest = (rise, Some(child));
            }
        }
        self.kinds.clear();
        if lowest.0 < 0.0 {
            self.last_gain = self.last_gain.map(|last| last.max(self.spent));
        }
        let next = lowest.1.cloned().unwrap_or(current);
        let factor = if next.evaluation.is_feasible() { CHEAPER } else { DEARER };
        self.price = self.price.map(|price| (price * factor).clamp(f64::MIN_POSITIVE, f64::MAX));
        next
    }

    /// How much worse `child` is. Until violation has a price, it outweighs all else.
    fn rise(&mut self, current: &Member, child: &Member) -> f64 {
        let (&[before], &[after]) = (current.objectives(), child.objectives()) else {
            return f64::INFINITY;
        };
        let (rise, violation) = (gap(after, before), child.violation() - current.violation());
        if violation == 0.0 {
            return rise;
        }
        if self.price.is_none() && current.evaluation.is_feasible() && rise < 0.0 {
            self.price = Some(min(-2.0 * rise / violation, f64::MAX));
        }
        rise + self.price.unwrap_or(f64::INFINITY) * violation
    }

    fn cool(&mut self) {
        let warmth = self.warm_for - self.spent as f64 / self.evaluations as f64;
        if warmth <= 0.0 {
            self.temperature = 0.0;
        } else if !self.rises.is_empty() {
            let share = self.first_share * warmth / self.warm_for;
            self.temperature = temperature_for(share, &self.rises);
        }
        self.rises.drain(..self.rises.len().saturating_sub(PERIOD));
    }
}

/// The temperature at which this `share` of the `rises` is accepted, by bisecting its logarithm.
fn temperature_for(share: f64, rises: &[f64]) -> f64 {
    let mut low = log2(rises.iter().copied().fold(f64::MAX, min)) - 6.0;
    let mut high = log2(rises.iter().copied().fold(0.0, max));
    let mut chances = rises.to_vec();
    while high - low > 0.1 {
        let middle = low.midpoint(high);
        let coldness = exp2(-middle);
        vectorized!({
            chances
                .iter_mut()
                .zip(rises)
                .for_each(|(chance, rise)| *chance = exp2(-rise * coldness))
        });
        if chances.iter().sum::<f64>() > share * rises.len() as f64 {
            high = middle
        } else {
            low = middle
        }
    }
    exp2(low)
}
