//! The default algorithm.
//!
//! Each open target that has been reached has a *lead*: the nearest test so far. A *turn* works on one
//! target from its lead, and ends when a number of tests in a row have come no nearer. That number is
//! its *patience*. The target then rises one *level*, and each level has twice the patience of the
//! one below. So easy targets are covered early, and impossible ones gather at the top.
//!
//! A *lane* runs one test in each generation. A free lane chooses an *activity*: a random test, a
//! long one, a mutant of an archived one, or a turn at some level. Within a turn, it chooses a *tactic*
//! for each test. Both choices go to what has lately paid most for each evaluation: an activity is paid
//! in newly covered targets, and a tactic also by coming nearer.

mod guesses;
mod leads;
mod line;
mod payoffs;
mod turn;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::leads::{LEVELS, Leads};
use self::payoffs::{Hope, Payoffs};
use self::turn::Turn;
use super::Adaptive;
use super::context::{Case, Context};
use super::targets::Graph;
use crate::Encoding;

/// The activities are numbered: first the levels, then these two, and last the archive's mutants.
const SAMPLING: usize = LEVELS;
const SAMPLING_LONG: usize = LEVELS + 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct State<S> {
    leads: Leads<S>,
    /// The first ones are those of the running generation, in its order.
    lanes: Vec<Lane<S>>,
    batch: usize,
    activities: Payoffs,
    /// For each level.
    tactics: Vec<Payoffs>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Lane<S> {
    activity: usize,
    turn: Option<Turn<S>>,
}

impl<S: Clone + PartialEq> State<S> {
    pub fn new(settings: Adaptive, graph: &Graph) -> Self {
        let turns = (0..LEVELS).map(|level| Hope { gain: 1.5, price: commitment(level) });
        Self {
            leads: Leads::new(graph.count()),
            lanes: Vec::new(),
            batch: settings.batch,
            activities: Payoffs::new(turns.chain([Hope { gain: 0.5, price: 4.0 }; 3])),
            tactics: vec![turn::untried_tactics(); LEVELS],
        }
    }

    pub fn step<E: Encoding<Solution = S>>(
        &mut self,
        cases: Vec<Case<S>>,
        context: &mut Context<'_, E>,
        next: &mut Vec<S>,
    ) {
        self.absorb(cases, context);
        for _ in self.lanes.len()..self.batch {
            self.open_lane(context);
        }
        for Lane { activity, turn } in &mut self.lanes {
            next.push(match turn {
                Some(turn) => turn.propose(&mut self.leads, &self.tactics[*activity], context),
                None if *activity == SAMPLING => context.sample(),
                None if *activity == SAMPLING_LONG => long_sample(context),
                None => archived_mutant(context),
            });
        }
    }

    /// Leaves only the lanes whose turns go on. The cases of a warm start have no lanes.
    fn absorb<E: Encoding<Solution = S>>(&mut self, cases: Vec<Case<S>>, context: &Context<'_, E>) {
        for (at, case) in cases.into_iter().enumerate() {
            let Some(Lane { activity, turn }) = self.lanes.get_mut(at) else {
                self.leads.offer(case, None, context);
                continue;
            };
            self.activities.record(*activity, case.firsts.len() as f64);
            match turn {
                Some(turn) => {
                    turn.learn(case, &mut self.leads, &mut self.tactics[*activity], context)
                }
                None => self.leads.offer(case, None, context),
            }
        }
        for lane in &mut self.lanes {
            if let Some(turn) = lane.turn.take_if(|turn| turn.is_over(&self.leads)) {
                turn.finish(&mut self.leads);
            }
        }
        self.lanes.retain(|lane| lane.turn.is_some());
    }

    /// If the target that it draws has a turn already, the lane rests: other work would pay less.
    fn open_lane<E: Encoding<Solution = S>>(&mut self, context: &mut Context<'_, E>) {
        let is_possible = |activity| activity >= LEVELS || !self.leads.at(activity).is_empty();
        let lanes = |activity| self.lanes.iter().filter(|lane| lane.activity == activity).count();
        let planned = |activity| lanes(activity) as f64 * commitment(activity);
        let activity = self.activities.best(is_possible, planned);
        if activity >= LEVELS {
            return self.lanes.push(Lane { activity, turn: None });
        }
        let target = self.leads.draw(activity, context.rng);
        if self.lanes.iter().flat_map(|lane| &lane.turn).all(|turn| turn.target != target) {
            let turn = Turn::begin(target, activity, &self.leads, context.rng);
            self.lanes.push(Lane { activity, turn });
        }
    }
}

/// The evaluations that a lane can be expected to spend on an activity before it is free again.
fn commitment(activity: usize) -> f64 {
    if activity < LEVELS { turn::patience(activity) as f64 / 2.0 } else { 1.0 }
}

/// The longest of three random tests, which runs most code for one evaluation.
fn long_sample<E: Encoding>(context: &mut Context<'_, E>) -> E::Solution {
    let [a, b, c] = [(); 3].map(|()| context.sample());
    let longer = |a, b| std::cmp::max_by_key(a, b, |test| context.encoding.length(test));
    longer(longer(a, b), c)
}

fn archived_mutant<E: Encoding>(context: &mut Context<'_, E>) -> E::Solution {
    // The targets that were covered last are the rarest, and least is known behind them.
    let from_last: f64 = context.rng.random();
    let mut test = context.archived_at(1.0 - from_last * from_last);
    if context.rng.random() {
        let mut other = context.sample();
        context.encoding.crossover(&mut test, &mut other, context.rng);
    }
    let steps = 1 << context.rng.random_range(0..3);
    context.descendant(test, steps)
}
