//! An anneal of 32 replicas that work together.

use rand::RngExt;

use super::annealing::anneal_pack;
use super::job::Job;
use crate::kernel::{Bits, Graph, LANES, Landscape, Noise, Pack, Weight, fuse};

/// The part of the anneal in which the worst replicas are replaced by copies of the best.
const SELECTION: std::ops::Range<f64> = 0.25..0.9;
const MOST_SELECTIONS: f64 = 100.0;
const LEAST_SWEEPS_BETWEEN_SELECTIONS: u64 = 14;
/// These lanes are never replaced. Selection alone would end in one valley, and leave nothing to fuse.
const INDEPENDENT: usize = LANES / 2;
const REPLACED: usize = 2;
const COPIED: usize = 4;
const PAIRS_PER_VARIABLE: usize = 2;
/// Keeps fusing to a small share of the work.
const SWEEPS_PER_FUSION: u64 = 200;

/// Anneals with selection among the replicas, and with joint flips of the landscape's pairs.
/// Returns the fusion of the best replicas.
pub(super) fn anneal_population<T: Weight>(
    graph: &Graph<T>,
    landscape: &Landscape,
    sweeps: u64,
    job: &mut Job<'_>,
) -> Bits {
    let mut pairs = landscape.pairs.chunks(PAIRS_PER_VARIABLE * graph.variables()).cycle();
    let (mut swept, mut next_selection) = (0, (SELECTION.start, 0));
    let mut after_sweep = |pack: &mut Pack<'_, T>, progress: f64, job: &mut Job<'_>| {
        swept += 1;
        if let Some(pairs) = pairs.next() {
            let temperature = landscape.schedule.temperature(job.stage(progress));
            pack.sweep_pairs(pairs, temperature, &mut job.noise);
        }
        if (next_selection.0..SELECTION.end).contains(&progress) && swept >= next_selection.1 {
            let pause = (SELECTION.end - SELECTION.start) / MOST_SELECTIONS;
            next_selection = (progress + pause, swept + LEAST_SWEEPS_BETWEEN_SELECTIONS);
            select(pack, &mut job.noise);
        }
    };
    let pack = anneal_pack(graph, &landscape.schedule, sweeps, job, &mut after_sweep);

    let [leader, rest @ ..] = pack.lanes_by_energy();
    let mut best = pack.bits(leader);
    let fusions = (swept / SWEEPS_PER_FUSION) as usize;
    for lane in rest.into_iter().filter(|&lane| lane < INDEPENDENT).take(fusions) {
        fuse(graph, &mut best, &pack.bits(lane));
    }
    best
}

fn select<T: Weight>(pack: &mut Pack<'_, T>, noise: &mut Noise) {
    let order = pack.lanes_by_energy();
    let worst = order.into_iter().rev().filter(|&lane| lane >= INDEPENDENT).take(REPLACED);
    let copies: Vec<_> =
        worst.map(|lane| (lane, order[noise.rng.random_range(0..COPIED)])).collect();
    pack.copy_lanes(&copies);
}
