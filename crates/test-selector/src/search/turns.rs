//! Sharing the work between a proof and a local search.

use super::{Allowance, Goal, Incumbent, Meter, Tree};

/// Turns shorter than this are not worth another thread.
pub const PARALLEL_EFFORT: u64 = 2_000_000;

/// Rounds start short, so that easy problems end at once, and grow to some tens of milliseconds.
pub fn efforts() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(100_000), |effort| Some(30_000_000.min(effort + effort / 4)))
}

/// Gives the tree and the local search a turn each. Neither sees what the other finds until the
/// end, so it does not matter whether they run at once. Says whether the local search won.
pub fn take_turns(
    tree: &mut Tree,
    goal: &(impl Goal + Sync),
    best: &mut Incumbent,
    effort: u64,
    allowance: &Allowance<'_>,
    improve: impl FnOnce(&mut Incumbent, &mut Meter<'_>) + Send,
) -> bool {
    let mut found = best.clone();
    let mut prove = || tree.advance(goal, best, &mut allowance.meter(effort));
    let improve = || improve(&mut found, &mut allowance.meter(effort));
    if effort >= PARALLEL_EFFORT {
        rayon::join(prove, improve);
    } else {
        prove();
        improve();
    }
    let has_won = best.offer(found.value, || found.columns);
    tree.prune(best);
    has_won
}
