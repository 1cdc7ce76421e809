//! The least distance from a set of points to each reference point.
//!
//! Points lie in *tiles* of 32, and one SIMD pass gives the distances from a whole tile. A *scan* looks at
//! every tile, which is fastest for few points or few reference points. Otherwise the points are sorted
//! into a [`Pyramid`] of boxes, and a *descent* opens only the boxes that could hold a nearer point. Both
//! give the same distance, since a box's distance is never more than that of a point in it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use super::pyramid::Pyramid;
use crate::Points;
use crate::tiles::TILE;

/// Sorting the points into a pyramid takes about as long as this many looks at all of them.
const PATIENCE: usize = 100;
/// So few tiles are sooner scanned than chosen among.
const FEW_TILES: usize = 12;

/// What is made of the gaps between a point and a reference point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Distance {
    Squares,
    SquaredExcess,
    /// Only the largest of these is wanted, so those that cannot be it are not exact.
    WorstGap,
}

/// For each reference point, the least distance from any of `points`.
pub(super) fn nearest(points: &Points, reference: &Points, distance: Distance) -> Vec<f64> {
    // Each arm compiles to loops for that one distance.
    dispatch!(Level::new(), simd => match distance {
        Distance::Squares => search(simd, points, reference, Distance::Squares),
        Distance::SquaredExcess => search(simd, points, reference, Distance::SquaredExcess),
        Distance::WorstGap => search(simd, points, reference, Distance::WorstGap),
    })
}

/// Starts with scans, since they may end early or be few. It builds the pyramid once the scans have
/// cost as much as building does, if the remaining reference points would cost that much again.
#[inline(always)]
fn search<S: Simd>(simd: S, points: &Points, reference: &Points, distance: Distance) -> Vec<f64> {
    let mut searcher = Searcher::new(Pyramid::flat(points));
    let tiles = points.len().div_ceil(TILE);
    let mut distances = Vec::with_capacity(reference.len());
    for (done, target) in reference.rows().enumerate() {
        let (spent, left) = (searcher.scanned / (PATIENCE * tiles), reference.len() - done);
        if spent > 0 && spent * left >= done && tiles > FEW_TILES {
            searcher = Searcher { enough: searcher.enough, ..Searcher::new(Pyramid::of(points)) };
        }
        let least = match searcher.pyramid.height() {
            0 => searcher.scan(simd, tiles, target, distance),
            _ => searcher.descend(simd, target, distance),
        };
        if distance == Distance::WorstGap {
            searcher.enough = searcher.enough.max(least);
        }
        distances.push(least);
    }
    distances
}

struct Searcher {
    pyramid: Pyramid,
    /// A search ends when it finds this distance or less.
    enough: f64,
    /// The tile at which a scan last ended early. In a sorted front the next soon ends there too.
    start: usize,
    scanned: usize,
    /// A bound on the distance, a level and a tile, for each that is yet to be looked at.
    pending: Vec<(f64, usize, usize)>,
}

impl Searcher {
    fn new(pyramid: Pyramid) -> Self {
        Self { pyramid, enough: f64::NEG_INFINITY, start: 0, scanned: 0, pending: Vec::new() }
    }

    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, tiles: usize, target: &[f64], distance: Distance) -> f64 {
        let mut least = f64x8::splat(simd, f64::INFINITY);
        for _ in 0..tiles {
            self.scanned += 1;
            let (lows, _) = self.pyramid.tile(0, self.start);
            least = least.min(lowest(measure(simd, lows, None, target, distance)));
            if distance == Distance::WorstGap && least.simd_le(self.enough).any_true() {
                return self.enough;
            }
            self.start = if self.start + 1 < tiles { self.start + 1 } else { 0 };
        }
        least.reduce_min()
    }

    /// Opens only the boxes that could hold a nearer point, the most promising first.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, target: &[f64], distance: Distance) -> f64 {
        let mut least = f64::INFINITY;
        self.pending.clear();
        self.pending.push((f64::NEG_INFINITY, self.pyramid.height(), 0));
        while least > self.enough
            && let Some((bound, level, tile)) = self.pending.pop()
        {
            if bound >= least {
                continue;
            }
            let (lows, highs) = self.pyramid.tile(level, tile);
            let lanes = measure(simd, lows, highs, target, distance);
            let best = lowest(lanes).reduce_min();
            if level == 0 {
                least = least.min(best);
                continue;
            }
            let mut first = None;
            for (child, bound) in
                (tile * TILE..).zip(lanes.map(|eight| *eight).into_iter().flatten())
            {
                if bound == best && first.is_none() {
                    first = Some((bound, level - 1, child));
                } else if bound < least {
                    self.pending.push((bound, level - 1, child));
                }
            }
            self.pending.extend(first);
        }
        least
    }
}

#[inline(always)]
fn lowest<S: Simd>([a, b, c, d]: [f64x8<S>; TILE / 8]) -> f64x8<S> {
    a.min(b).min(c.min(d))
}

/// The distance from each point of a tile, or with `highs`, from the best point in each box.
#[inline(always)]
fn measure<S: Simd>(
    simd: S,
    lows: &[[f64; TILE]],
    highs: Option<&[[f64; TILE]]>,
    target: &[f64],
    distance: Distance,
) -> [f64x8<S>; TILE / 8] {
    let nothing = if distance == Distance::WorstGap { f64::NEG_INFINITY } else { 0.0 };
    let mut totals = [f64x8::splat(simd, nothing); TILE / 8];
    for (objective, (lows, &value)) in lows.iter().zip(target).enumerate() {
        for (part, total) in totals.iter_mut().enumerate() {
            let gap = f64x8::from_slice(simd, &lows[8 * part..][..8]) - value;
            *total = match (distance, highs) {
                (Distance::Squares, None) => *total + gap * gap,
                (Distance::Squares, Some(highs)) => {
                    let high = f64x8::from_slice(simd, &highs[objective][8 * part..][..8]);
                    let gap = gap.max(-(high - value)).max(0.0);
                    *total + gap * gap
                }
                (Distance::SquaredExcess, _) => *total + gap.max(0.0) * gap.max(0.0),
                (Distance::WorstGap, _) => total.max(gap),
            };
        }
    }
    totals
}
