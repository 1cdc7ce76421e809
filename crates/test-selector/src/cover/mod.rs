//! The cheapest set of columns that meets every row's demand.
//!
//! Reductions shrink the problem and split it into parts. In each part, branch and bound takes
//! turns with a local search among the columns that its prices favour.

pub mod greedy;
mod local;
mod part;
mod prices;
pub mod reduce;

use rayon::prelude::*;
use sbst_traits::{Seed, StopReason};

use self::part::Part;
use self::reduce::{Subsets, reduce};
use crate::search::{Allowance, Empty, Fate, Matrix, Node, PARALLEL_EFFORT, efforts};

pub struct Cover {
    pub columns: Vec<u32>,
    pub lower_bound: f64,
    /// `Converged` once it is proven to be the cheapest.
    pub stop: StopReason,
}

/// Every row of `matrix` must have as many columns as it demands.
pub fn cheapest(
    matrix: &Matrix,
    is_required: &[bool],
    seed: Seed,
    allowance: &Allowance<'_>,
) -> Cover {
    solve(matrix, is_required, f64::INFINITY, seed, allowance)
}

/// The same if it costs at most `limit`. It gives up as soon as a bound rules that out.
pub fn cheapest_within(
    matrix: &Matrix,
    is_required: &[bool],
    limit: f64,
    seed: Seed,
    allowance: &Allowance<'_>,
) -> Option<Vec<u32>> {
    let may_fit = prices::fair(matrix).iter().sum::<f64>() <= limit;
    let columns = may_fit.then(|| solve(matrix, is_required, limit, seed, allowance).columns)?;
    (matrix.cost_of(&columns) <= limit).then_some(columns)
}

fn solve(
    matrix: &Matrix,
    is_required: &[bool],
    limit: f64,
    seed: Seed,
    allowance: &Allowance<'_>,
) -> Cover {
    let mut meter = allowance.meter(u64::MAX);
    let fate = |c| if is_required[c as usize] { Fate::Take } else { Fate::Open };
    let Node { matrix: core, taken, spent } =
        reduce(Node::of(matrix, fate, Empty::Drop), Subsets::Find, &mut meter)
            .expect("no row demands more columns than it has");
    drop(meter);
    let mut parts: Vec<_> = allowance.phase(0.6, |allowance| {
        let start =
            |(index, part)| Part::new(part, seed.split(index), &mut allowance.meter(u64::MAX));
        (0..).zip(core.components()).map(start).collect()
    });

    let stop = search(&mut parts, spent, limit, allowance);
    let mut columns = taken;
    parts.iter().for_each(|part| columns.extend(&part.best.columns));
    greedy::drop_spare(matrix, &mut columns, |column| !is_required[column as usize]);
    let lower_bound = spent + parts.iter().map(Part::lower_bound).sum::<f64>();
    Cover { columns, lower_bound, stop }
}

fn search(parts: &mut [Part], spent: f64, limit: f64, allowance: &Allowance<'_>) -> StopReason {
    let (mut efforts, mut best, mut found_at) = (efforts(), f64::INFINITY, 0);
    loop {
        let cost = spent + parts.iter().map(|part| part.best.value).sum::<f64>();
        if cost < best {
            (best, found_at) = (cost, allowance.evaluations());
        }
        if spent + parts.iter().map(Part::lower_bound).sum::<f64>() > limit {
            return StopReason::Stagnation;
        }
        let stop = allowance.report(Some(cost), found_at);
        let mut open: Vec<_> = parts.iter_mut().filter(|part| !part.is_solved()).collect();
        if let Some(stop) = open.is_empty().then_some(StopReason::Converged).or(stop) {
            return stop;
        }
        let size: u64 = open.iter().map(|part| part.size()).sum();
        let round =
            efforts.next().unwrap_or_default().max(4 * size).min(allowance.work_left().div_ceil(2));
        let share = |part: &Part| (round as f64 * part.size() as f64 / size as f64) as u64;
        // Small parts get more than their share, since they are the ones that can be finished.
        let least = round.div_ceil(4 * open.len() as u64);
        let advance = |part: &mut &mut Part| part.advance(share(part).max(least), allowance);
        if round >= PARALLEL_EFFORT && open.len() > 1 {
            open.par_iter_mut().for_each(advance);
        } else {
            open.iter_mut().for_each(advance);
        }
    }
}
