use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::SearchRng;

/// The share of the draws that is spread evenly, so that an operator can prove itself again.
const EXPLORATION: f64 = 0.15;

/// Chooses among operators, each by the square of how often it has succeeded of late.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Odds {
    successes: Vec<f64>,
    uses: Vec<f64>,
    chances: Vec<f64>,
}

impl Odds {
    pub fn even(operators: usize) -> Self {
        Self {
            successes: vec![0.0; operators],
            uses: vec![1.0; operators],
            chances: vec![1.0 / operators as f64; operators],
        }
    }

    pub fn draw(&self, rng: &mut SearchRng) -> usize {
        let mut left: f64 = rng.random();
        let is_drawn = |chance: &f64| {
            left -= chance;
            left < 0.0
        };
        self.chances.iter().position(is_drawn).unwrap_or(0)
    }

    /// Counts one use.
    pub fn credit(&mut self, operator: usize, has_succeeded: bool) {
        self.successes[operator] += f64::from(has_succeeded);
        self.uses[operator] += 1.0;
    }

    /// Sets the chances by the credits so far, and keeps the share `memory` of those.
    pub fn update(&mut self, memory: f64) {
        let operators = self.chances.len() as f64;
        let merits = self
            .successes
            .iter()
            .zip(&self.uses)
            .map(|(successes, uses)| (successes / uses).powi(2));
        let total: f64 = merits.clone().sum();
        if total.is_normal() {
            for (chance, merit) in self.chances.iter_mut().zip(merits) {
                *chance = EXPLORATION / operators + (1.0 - EXPLORATION) * merit / total;
            }
        }
        self.successes.iter_mut().for_each(|successes| *successes *= memory);
        self.uses.iter_mut().for_each(|uses| *uses = (*uses * memory).max(1.0));
    }
}
