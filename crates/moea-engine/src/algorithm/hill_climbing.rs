use serde::{Deserialize, Serialize};

use super::{State, Task};
use crate::steps::{Member, Recipe, Strategy};
use crate::{Error, SearchRng};

/// Neighbours are made this many at a time, so that a large neighbourhood takes no more memory.
const BATCH: usize = 64;

/// Steepest-ascent hill climbing, for one objective: try every move of the
/// [`Encoding`](crate::Encoding), take the best, and repeat while that is an improvement.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HillClimbing {
    restart: bool,
}

impl HillClimbing {
    /// Starts again from a random solution at each local optimum, until the budget is spent.
    pub fn new() -> Self {
        Self { restart: true }
    }

    /// Stops at the first local optimum.
    pub fn classic() -> Self {
        Self { restart: false }
    }

    pub(super) fn start(&self, task: &Task) -> Result<State, Error> {
        let moves = task.moves;
        Ok(State::Climb(Climb {
            restart: self.restart,
            moves,
            tried: moves,
            current: None,
            better: None,
        }))
    }
}

impl Default for HillClimbing {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Climb {
    restart: bool,
    moves: usize,
    /// The moves tried from `current`.
    tried: usize,
    current: Option<Member>,
    /// The best neighbour so far, if it is better than `current`.
    better: Option<Member>,
}

impl Strategy for Climb {
    fn first_generation(&self) -> usize {
        1
    }

    fn absorb(&mut self, children: &[Member], _rng: &mut SearchRng) {
        for child in children.iter().filter(|child| !child.evaluation.is_failed()) {
            let to_beat = self.better.as_ref().or(self.current.as_ref());
            if to_beat.is_none_or(|best| child.by_value(best).is_lt()) {
                self.better = Some(child.clone());
            }
        }
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, _rng: &mut SearchRng) {
        if self.tried == self.moves && self.better.is_some() {
            (self.current, self.tried) = (self.better.take(), 0);
        }
        match &self.current {
            Some(current) if self.tried < self.moves => {
                let batch = self.tried..self.moves.min(self.tried.saturating_add(BATCH));
                self.tried = batch.end;
                plan.extend(batch.map(|index| Recipe::Neighbour { of: current.slot, index }));
            }
            Some(_) if !self.restart => {}
            // The search itself remembers the best of all climbs.
            _ => {
                self.current = None;
                plan.push(Recipe::Random);
            }
        }
    }

    fn result(&self) -> &[Member] {
        self.better.as_slice()
    }

    fn others(&self) -> &[Member] {
        self.current.as_slice()
    }

    fn ends_by_itself(&self) -> bool {
        !self.restart
    }
}
