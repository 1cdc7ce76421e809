//! Settles where two techniques both claim to be best.

use itertools::Itertools;

use super::{Claim, Space, clusters};
use crate::error::Result;

const ROUNDS: usize = 3;

/// Of two claims, the one that is less pure in their overlap loses the instances there, and is
/// outlined again. Equally pure ones both stay. A round judges all pairs before it changes any, so
/// the techniques' order does not matter.
pub(super) fn remove(space: &Space, claims: &mut [Claim]) -> Result<()> {
    let mut lost = vec![vec![false; space.sizes.len()]; claims.len()];
    for _ in 0..ROUNDS {
        let mut losers = Vec::new();
        let drawn = claims.iter().positions(|claim| !claim.region.rings().is_empty()).collect_vec();
        for (a, b) in drawn.into_iter().tuple_combinations() {
            let is_shared = |spot: usize| claims[a].holds[spot] && claims[b].holds[spot];
            let [of_a, of_b] = [a, b].map(|claim| space.tally(&claims[claim].hits, is_shared).1);
            if of_a != of_b {
                let loser = if of_a < of_b { a } else { b };
                lost[loser]
                    .iter_mut()
                    .enumerate()
                    .for_each(|(spot, lost)| *lost |= is_shared(spot));
                losers.push(loser);
            }
        }
        for loser in losers.into_iter().unique() {
            let hits = std::mem::take(&mut claims[loser].hits);
            claims[loser] = clusters::outline(space, hits, &lost[loser])?;
        }
    }
    Ok(())
}
