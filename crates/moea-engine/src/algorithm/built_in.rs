use serde::{Deserialize, Serialize};

use super::Algorithm;
use super::adaptive::Adaptive;
use super::auto::Undecided;
use super::differential::Trials;
use super::generational::Generations;
use super::hill_climbing::Climb;
use super::mocell::Grid;
use super::moead::Decomposition;
use super::paes::Walk;
use super::relay::Relay;
use crate::steps::{Member, Recipe, Strategy};
use crate::{Error, SearchRng};

/// The [`Strategy`] of whichever [`Algorithm`] was chosen at run time.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BuiltIn {
    pub(crate) algorithm: Algorithm,
    pub(super) state: State,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum State {
    Generations(Generations),
    Grid(Grid),
    Walk(Walk),
    Trials(Trials),
    Climb(Climb),
    Undecided(Undecided),
    Relay(Box<Relay>),
    Adaptive(Box<Adaptive>),
    Decomposition(Decomposition),
}

/// Calls a method of whichever strategy `state` holds.
macro_rules! on_any {
    ($state:expr, $($call:tt)*) => {
        match $state {
            State::Generations(strategy) => strategy.$($call)*,
            State::Grid(strategy) => strategy.$($call)*,
            State::Walk(strategy) => strategy.$($call)*,
            State::Trials(strategy) => strategy.$($call)*,
            State::Climb(strategy) => strategy.$($call)*,
            State::Undecided(strategy) => strategy.$($call)*,
            State::Relay(strategy) => strategy.$($call)*,
            State::Adaptive(strategy) => strategy.$($call)*,
            State::Decomposition(strategy) => strategy.$($call)*,
        }
    };
}

impl Strategy for BuiltIn {
    fn first_generation(&self) -> usize {
        on_any!(&self.state, first_generation())
    }

    fn prepare(&mut self, objectives: usize) -> Result<(), Error> {
        if objectives > 1 && self.algorithm.is_single_objective() {
            let algorithm = self.algorithm.name();
            return Err(Error::SingleObjectiveOnly { algorithm, found: objectives });
        }
        if let State::Undecided(undecided) = &self.state {
            self.state = undecided.decide(objectives)?;
        }
        on_any!(&mut self.state, prepare(objectives))
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        on_any!(&mut self.state, absorb(children, rng));
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        on_any!(&mut self.state, propose(plan, rng));
    }

    fn result(&self) -> &[Member] {
        on_any!(&self.state, result())
    }

    fn others(&self) -> &[Member] {
        on_any!(&self.state, others())
    }

    fn conclude(&mut self) {
        on_any!(&mut self.state, conclude());
    }

    fn needs_coordinates(&self) -> bool {
        on_any!(&self.state, needs_coordinates())
    }

    fn method(&self) -> Option<String> {
        Some(on_any!(&self.state, method()).unwrap_or_else(|| self.algorithm.name().to_owned()))
    }

    fn ends_by_itself(&self) -> bool {
        on_any!(&self.state, ends_by_itself())
    }
}
