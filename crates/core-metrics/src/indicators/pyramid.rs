//! A tree of tiles. Level 0 has the points, and each lane above has the box around one tile below.

use crate::Points;
use crate::tiles::{TILE, tiled};

type Tiles = Vec<[f64; TILE]>;

pub(super) struct Pyramid {
    objectives: usize,
    /// The low corners, level by level. Padding is infinitely far from everything.
    lows: Vec<Tiles>,
    /// The high corners, from level 1 on.
    highs: Vec<Tiles>,
}

impl Pyramid {
    /// Level 0 alone, in the order of `points`.
    #[inline(always)]
    pub fn flat(points: &Points) -> Self {
        let objectives = points.objectives();
        let tiles = tiled(points.len(), objectives, f64::INFINITY, |at, k| points.row(at)[k]);
        Self { objectives, lows: vec![tiles], highs: Vec::new() }
    }

    /// Levels up to a single tile, over points that are sorted so that the boxes are small.
    pub fn of(points: &Points) -> Self {
        let mut order: Vec<_> = (0..points.len()).map(|point| (0.0, point)).collect();
        arrange(points, &mut order, &mut points.bounds());
        let order: Vec<_> = order.into_iter().map(|(_, point)| point).collect();
        let mut pyramid = Self::flat(&points.select(&order));
        let mut count = points.len();
        while count > TILE {
            let (objectives, lows) = (pyramid.objectives, &pyramid.lows[pyramid.height()]);
            let corners = |below: &Tiles, outer: fn(f64, f64) -> f64| {
                tiled(count.div_ceil(TILE), objectives, f64::INFINITY, |tile, k| {
                    let lanes = &below[tile * objectives + k][..TILE.min(count - tile * TILE)];
                    lanes.iter().copied().fold(lanes[0], outer)
                })
            };
            let highs = corners(pyramid.highs.last().unwrap_or(lows), f64::max);
            let lows = corners(lows, f64::min);
            pyramid.lows.push(lows);
            pyramid.highs.push(highs);
            count = count.div_ceil(TILE);
        }
        pyramid
    }

    /// The highest level.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.highs.len()
    }

    /// A tile's low corners, and above level 0 its high ones.
    #[inline(always)]
    pub fn tile(&self, level: usize, tile: usize) -> (&[[f64; TILE]], Option<&[[f64; TILE]]>) {
        let rows = tile * self.objectives..(tile + 1) * self.objectives;
        let highs = level.checked_sub(1).map(|level| &self.highs[level][rows.clone()]);
        (&self.lows[level][rows], highs)
    }
}

/// Halves `cell` across its longest side, again and again, as a k-d tree does. Cutting at powers
/// of two makes each tile of each level one cell.
fn arrange(points: &Points, order: &mut [(f64, usize)], cell: &mut [(f64, f64)]) {
    if order.len() <= TILE {
        return;
    }
    let side = |k: usize| cell[k].1 - cell[k].0;
    let k = (0..cell.len()).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for (value, point) in order.iter_mut() {
        *value = points.row(*point)[k];
        (low, high) = (low.min(*value), high.max(*value));
    }
    let half = order.len().next_power_of_two() / 2;
    let cut = order.select_nth_unstable_by(half, |a, b| a.0.total_cmp(&b.0)).1.0;
    let (below, above) = order.split_at_mut(half);
    let whole = cell[k];
    for (part, range) in [(below, (low, cut)), (above, (cut, high))] {
        cell[k] = range;
        arrange(points, part, cell);
    }
    cell[k] = whole;
}
