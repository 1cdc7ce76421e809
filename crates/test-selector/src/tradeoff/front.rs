//! The trade-offs between cost, coverage and faults.
//!
//! Greedy walks under several weightings lay the front out, and the cheapest full cover fixes its
//! far end. Short random walks from its points then push it forward.

use moea_engine::SearchRng;
use rand::RngExt;
use rand::seq::IndexedRandom;
use sbst_traits::{Seed, StopReason};

use super::{Archive, Draft, Field, Found, Queue, Walk};
use crate::cover;
use crate::model::{Gain, Model};
use crate::search::{Allowance, fast_rng};

/// The ends of the front, which are never thinned out.
pub const FEWEST_POINTS: usize = 4;
/// Up to this many tests, every subset is tried.
const ENUMERATED: usize = 14;
const FAULT_SHARES: [f64; 7] = [0.5, 1e-6, 1.0 - 1e-6, 0.25, 0.75, 0.1, 0.9];
const WALKS_PER_ROUND: usize = 500;
/// The search ends when this many rounds together add less than that much hypervolume.
const STALL: (usize, f64) = (3, 3e-5);

pub fn search(field: &Field<'_>, most: usize, seed: Seed, allowance: &Allowance<'_>) -> Found {
    let (model, width) = (field.model, field.matrix().width());
    let (mut draft, mut archive) = (field.draft(), field.archive());
    if width <= ENUMERATED {
        let mut walk = Walk::start(&draft);
        // A Gray code visits every subset.
        (1..1u32 << width).for_each(|step| walk.toggle(&mut draft, step.trailing_zeros()));
        archive.add(walk);
        return field.finish(archive, most, true, StopReason::Converged);
    }

    let failing = model.is_required_or_failing();
    let mut ends = vec![(0.3, &model.is_required)];
    ends.extend((failing != model.is_required).then_some((0.45, &failing)));
    for (share, required) in ends {
        let cover =
            allowance.phase(share, |phase| cover::cheapest(&model.matrix, required, seed, phase));
        draft.load(&field.columns_of(&cover.columns));
        let mut walk = Walk::start(&draft);
        grow(usize::MAX, model.weights(0.5), &mut draft, &mut walk);
        archive.add(walk);
        draft.load(&field.columns_of(&cover.columns));
        let mut walk = Walk::start(&draft);
        walk.follow(Queue::to_remove(&draft, model.weights(0.1)), usize::MAX, &mut draft);
        archive.add(walk);
    }
    let has_both = model.total.elements > 0.0 && model.total.faults > 0.0;
    for &share in &FAULT_SHARES[..if has_both { FAULT_SHARES.len() } else { 1 }] {
        draft.load(&[]);
        let mut walk = Walk::start(&draft);
        grow(usize::MAX, model.weights(share), &mut draft, &mut walk);
        archive.add(walk);
        if allowance.deadline.reason().is_some() {
            break;
        }
    }
    let stop = refine(model, &mut archive, &mut draft, most.max(1_000), seed, allowance);
    field.finish(archive, most, false, stop)
}

fn refine(
    model: &Model<'_>,
    archive: &mut Archive,
    draft: &mut Draft<'_>,
    most: usize,
    seed: Seed,
    allowance: &Allowance<'_>,
) -> StopReason {
    let mut rng = fast_rng(seed);
    let mut volumes: Vec<f64> = Vec::new();
    loop {
        archive.settle(most);
        let volume = archive.hypervolume();
        let has_stalled =
            volumes.iter().rev().nth(STALL.0 - 1).is_some_and(|v| volume < v + STALL.1);
        volumes.push(volume);
        let stop = allowance.report(None, allowance.evaluations());
        if let Some(stop) = stop.or(has_stalled.then_some(StopReason::Stagnation)) {
            return stop;
        }
        // In order of cost, each start is close to the last, and quick to load.
        let mut starts: Vec<_> =
            (0..WALKS_PER_ROUND).map(|_| rng.random_range(0..archive.points.len())).collect();
        starts.sort_unstable();
        let mut meter = allowance.meter(allowance.work_left());
        for start in starts {
            draft.load(&archive.points[start].columns(draft.matrix.width()));
            archive.add(wander(model.weights(rng.random()), draft, &mut rng));
            meter.spend(std::mem::take(&mut draft.tally.work) + 20 * draft.matrix.width());
            if meter.is_spent() {
                break;
            }
        }
    }
}

/// Makes a few random changes, and then greedy ones in both directions.
fn wander(weights: Gain, draft: &mut Draft<'_>, rng: &mut SearchRng) -> Walk {
    let mut walk = Walk::start(draft);
    let mut dropped = Vec::new();
    for _ in 0..rng.random_range(0..4) {
        let column = match draft.tally.chosen().choose(rng) {
            Some(&chosen) if rng.random_bool(0.7) => chosen,
            _ => rng.random_range(draft.matrix.all_columns()),
        };
        walk.toggle(draft, column);
        dropped.push(column);
    }
    let steps = rng.random_range(1..12);
    let others = draft.matrix.all_columns().filter(|column| !dropped.contains(column));
    walk.follow(Queue::to_add(draft, others, weights), steps, draft);
    walk.follow(Queue::to_remove(draft, weights), 2 * steps, draft);
    grow(steps, weights, draft, &mut walk);
    walk
}

fn grow(steps: usize, weights: Gain, draft: &mut Draft<'_>, walk: &mut Walk) {
    walk.follow(Queue::to_add(draft, draft.matrix.all_columns(), weights), steps, draft);
}
