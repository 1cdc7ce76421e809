//! How the children of one population have fared of late.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::SearchRng;
use crate::algorithm::odds::Odds;
use crate::steps::Member;

/// Plain crossover always breeds this share. It seldom succeeds, but it is what leaves a false front.
const PLAIN_SHARE: f64 = 0.2;
/// How much a generation counts against the next.
const MEMORY: f64 = 0.9;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// Of the ways of breeding. A way succeeds when its child survives.
    odds: Odds,
    /// The way in which each child under way was bred.
    under_way: Vec<usize>,
}

impl Record {
    pub fn new(ways: usize) -> Self {
        Self { odds: Odds::even(ways), under_way: Vec::new() }
    }

    pub fn next_way(&mut self, rng: &mut SearchRng) -> usize {
        let way = if rng.random::<f64>() < PLAIN_SHARE { 0 } else { self.odds.draw(rng) };
        self.under_way.push(way);
        way
    }

    /// Looks for its own children, which come first, among the `survivors`. Returns the other children.
    pub fn judge<'a>(&mut self, children: &'a [Member], survivors: &[Member]) -> &'a [Member] {
        let (own, others) = children.split_at(self.under_way.len().min(children.len()));
        let mut slots: Vec<usize> = survivors.iter().map(|member| member.slot.0).collect();
        slots.sort_unstable();
        for (child, way) in own.iter().zip(self.under_way.drain(..)) {
            self.odds.credit(way, slots.binary_search(&child.slot.0).is_ok());
        }
        self.odds.update(MEMORY);
        others
    }
}
