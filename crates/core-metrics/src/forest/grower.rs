//! Exact splits without sorting: each feature's rows are sorted once, and stay so as they are
//! divided among the nodes.
//!
//! A node is a range of places. In the list of every feature, that range holds the node's rows in the
//! order of that feature, so the best split is found in one pass, and dividing a node is a stable
//! partition of each list. A row that was drawn several times stands once, with that *weight*. Its *moment*
//! is its weight times its target, and the best split has the highest sum of `moment² / weight` over its sides.

use std::ops::Range;

use ndarray::ArrayView2;
use rand::{Rng, RngExt};
use sbst_traits::Seed;

use super::ForestSettings;
use super::tree::{Node, Tree};
use crate::error::in_range;
use crate::{Error, Result};

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Entry {
    row: u32,
    /// Equal values have equal ranks.
    rank: u32,
}

/// What all trees share.
pub(super) struct Training<'a> {
    features: ArrayView2<'a, f64>,
    targets: Vec<f64>,
    /// The targets from 0 to 1, so that squares of their sums stay in range.
    scaled: Vec<f64>,
    /// For each feature, the rows in order.
    sorted: Vec<Vec<Entry>>,
}

impl<'a> Training<'a> {
    pub fn new(features: ArrayView2<'a, f64>, targets: &[f64]) -> Result<Self> {
        let rows = i32::try_from(targets.len()).map_err(|_| Error::Argument {
            what: "the number of rows",
            value: targets.len() as f64,
            expected: "below 2^31",
        })? as u32;
        let lowest = targets.iter().copied().fold(f64::INFINITY, f64::min);
        let range = targets.iter().map(|target| target - lowest).fold(f64::MIN_POSITIVE, f64::max);
        in_range("the sum of the targets", range * f64::from(rows))?;
        let in_order = |feature: usize| {
            let mut values: Vec<_> = features.column(feature).into_iter().zip(0..rows).collect();
            values.sort_by(|a, b| a.0.total_cmp(b.0));
            let ties = values.chunk_by(|a, b| a.0 == b.0).zip(0..);
            ties.flat_map(|(tie, rank)| tie.iter().map(move |&(_, row)| Entry { row, rank }))
                .collect()
        };
        Ok(Self {
            features,
            targets: targets.to_vec(),
            scaled: targets.iter().map(|target| (target - lowest) / range).collect(),
            sorted: (0..features.ncols()).map(in_order).collect(),
        })
    }
}

/// How often a row was drawn, and that times its scaled target; or the sums of these.
#[derive(Clone, Copy, Default)]
struct Mass {
    weight: f64,
    moment: f64,
}

struct Split {
    feature: usize,
    /// How many of the node's rows go left.
    left: usize,
    /// The fall in squared error, divided by the node's weight.
    gain: f64,
}

/// The memory in which one thread grows its trees.
pub(super) struct Grower<'a, 'data> {
    training: &'a Training<'data>,
    settings: &'a ForestSettings,
    masses: Vec<Mass>,
    /// For each feature, the drawn rows: node by node, and in order within each.
    lists: Vec<Vec<Entry>>,
    goes_left: Vec<bool>,
    spill: [Vec<Entry>; 2],
}

impl<'a, 'data> Grower<'a, 'data> {
    pub fn new(training: &'a Training<'data>, settings: &'a ForestSettings) -> Self {
        let rows = training.targets.len();
        Self {
            training,
            settings,
            masses: vec![Mass::default(); rows],
            lists: training.sorted.clone(),
            goes_left: vec![false; rows],
            spill: [(); 2].map(|()| vec![Entry::default(); rows]),
        }
    }

    /// A tree on a bootstrap sample, and the fall in error that each feature gave.
    pub fn grow(&mut self, seed: Seed) -> (Tree, Vec<f64>) {
        let mut rng = seed.rng();
        let (mut nodes, mut gains) = (Vec::new(), vec![0.0; self.lists.len()]);
        let mut order: Vec<usize> = (0..self.lists.len()).collect();
        // A node's rows, the feature whose list holds them, its depth, and the split to its left.
        let mut waiting = vec![(0..self.draw_rows(&mut rng), 0, 0, None)];
        while let Some((rows, listed_in, depth, parent)) = waiting.pop() {
            let place = nodes.len();
            if let Some(Node::Split(.., right)) = parent.map(|parent: usize| &mut nodes[parent]) {
                *right = place as u32;
            }
            let (total, mean, varies) = self.summary(&self.lists[listed_in][rows.clone()]);
            let split = (varies && self.may_split(rows.len(), depth))
                .then(|| self.best_split(rows.clone(), total, &mut order, &mut rng));
            let Some(Split { feature, left, gain }) = split.flatten() else {
                nodes.push(Node::Leaf(mean));
                continue;
            };
            let middle = rows.start + left;
            nodes.push(Node::Split(feature as u32, self.threshold(feature, middle), 0));
            gains[feature] += gain * total.weight;
            if self.may_split(left.max(rows.len() - left), depth + 1) {
                self.divide(rows.clone(), feature, middle);
            }
            waiting.push((middle..rows.end, feature, depth + 1, Some(place)));
            waiting.push((rows.start..middle, feature, depth + 1, None));
        }
        (Tree(nodes), gains)
    }

    /// Draws the sample, and returns how many distinct rows it has.
    fn draw_rows(&mut self, rng: &mut impl Rng) -> usize {
        let rows = self.masses.len();
        self.masses.fill(Mass::default());
        for row in self.settings.draws(rows, rng) {
            self.masses[row].weight += 1.0;
            self.masses[row].moment += self.training.scaled[row];
        }
        for (is_drawn, mass) in self.goes_left.iter_mut().zip(&self.masses) {
            *is_drawn = mass.weight > 0.0;
        }
        let mut drawn = 0;
        for (list, sorted) in self.lists.iter_mut().zip(&self.training.sorted) {
            drawn = sift(sorted, &self.goes_left, list, &mut self.spill[0]);
        }
        drawn
    }

    fn may_split(&self, rows: usize, depth: usize) -> bool {
        depth < self.settings.depth && rows / 2 >= self.settings.least_leaf
    }

    /// The rows' mass, their mean target, and whether their targets differ.
    fn summary(&self, entries: &[Entry]) -> (Mass, f64, bool) {
        let first = self.training.targets[entries[0].row as usize];
        let (mut total, mut excess, mut varies) = (Mass::default(), 0.0, false);
        for entry in entries {
            let row = entry.row as usize;
            let (mass, target) = (self.masses[row], self.training.targets[row]);
            total.weight += mass.weight;
            total.moment += mass.moment;
            excess += mass.weight * (target - first);
            varies |= target != first;
        }
        (total, first + excess / total.weight, varies)
    }

    /// Features are drawn in random order, so that none gains importance by winning ties.
    fn best_split(
        &self,
        rows: Range<usize>,
        total: Mass,
        order: &mut [usize],
        rng: &mut impl Rng,
    ) -> Option<Split> {
        let mut best = Split { feature: 0, left: 0, gain: -1.0 };
        let mut tried = 0;
        for turn in 0..order.len() {
            order.swap(turn, rng.random_range(turn..order.len()));
            let (feature, entries) = (order[turn], &self.lists[order[turn]][rows.clone()]);
            if entries[0].rank == entries[entries.len() - 1].rank {
                continue;
            }
            if let Some((left, gain)) = self.best_cut(entries, total, best.gain) {
                best = Split { feature, left, gain };
            }
            tried += 1;
            if tried == self.settings.features_per_split {
                break;
            }
        }
        (best.left > 0).then_some(best)
    }

    /// How many of `entries` go left in their best cut, and its gain, if that beats `to_beat`.
    #[inline(never)]
    fn best_cut(&self, entries: &[Entry], total: Mass, mut to_beat: f64) -> Option<(usize, f64)> {
        let (mean, least, masses) =
            (total.moment / total.weight, self.settings.least_leaf, &self.masses[..]);
        let (mut weight, mut excess, mut best) = (0.0, 0.0, None);
        for (entry, left) in entries[..entries.len() - least].iter().zip(1..) {
            let mass = masses[entry.row as usize];
            weight += mass.weight;
            excess += mass.moment - mean * mass.weight;
            let balance = weight * (total.weight - weight);
            if excess * excess > to_beat * balance {
                // As a select instead of a branch, every step would wait for a division.
                std::hint::cold_path();
                if left >= least && entry.rank != entries[left].rank {
                    to_beat = excess * excess / balance;
                    best = Some(left);
                }
            }
        }
        best.map(|left| (left, to_beat))
    }

    fn threshold(&self, feature: usize, middle: usize) -> f64 {
        let value =
            |at: usize| self.training.features[[self.lists[feature][at].row as usize, feature]];
        let (below, above) = (value(middle - 1), value(middle));
        Some(below.midpoint(above)).filter(|&between| between < above).unwrap_or(below)
    }

    /// Moves, in every list, the rows that `feature` has before `middle` to the front.
    fn divide(&mut self, rows: Range<usize>, feature: usize, middle: usize) {
        for at in rows.clone() {
            self.goes_left[self.lists[feature][at].row as usize] = at < middle;
        }
        let [left, right] = &mut self.spill;
        for list in &mut self.lists {
            let entries = &mut list[rows.clone()];
            // A feature that no longer varies is not looked at again below this node.
            if entries[0].rank != entries[entries.len() - 1].rank {
                let count = sift(entries, &self.goes_left, left, right);
                entries[..count].copy_from_slice(&left[..count]);
                entries[count..].copy_from_slice(&right[..rows.len() - count]);
            }
        }
    }
}

/// Copies each entry to its side, without a branch, and returns how many went left.
fn sift(entries: &[Entry], goes_left: &[bool], left: &mut [Entry], right: &mut [Entry]) -> usize {
    let (mut lefts, mut rights) = (0, 0);
    let mut place = |entry: Entry, is_left: bool| {
        (left[lefts], right[rights]) = (entry, entry);
        lefts += usize::from(is_left);
        rights += usize::from(!is_left);
    };
    let look_up = |entry: Entry| (entry, goes_left[entry.row as usize]);
    // Loading several before storing any keeps loads from waiting on where stores will go.
    let (chunks, rest) = entries.as_chunks::<4>();
    for chunk in chunks {
        chunk.map(look_up).into_iter().for_each(|(entry, is_left)| place(entry, is_left));
    }
    rest.iter().copied().map(look_up).for_each(|(entry, is_left)| place(entry, is_left));
    lefts
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    /// The least squared error of the drawn `rows` after the best cut, by trying them all.
    fn error_after_best_cut(x: &Array2<f64>, y: &[f64], rows: &[usize]) -> f64 {
        let cuts = (0..x.ncols()).flat_map(|f| rows.iter().map(move |&row| (f, x[[row, f]])));
        cuts.map(|(f, cut)| error_after(x, y, rows, f, cut).0).fold(f64::INFINITY, f64::min)
    }

    fn error_after(
        x: &Array2<f64>,
        y: &[f64],
        rows: &[usize],
        feature: usize,
        cut: f64,
    ) -> (f64, [Vec<usize>; 2]) {
        let (left, right) = rows.iter().partition(|&&row| x[[row, feature]] <= cut);
        let sides: [Vec<usize>; 2] = [left, right];
        let squares = |side: &Vec<usize>| {
            side.iter().map(|&row| (y[row] - mean_of(y, side)).powi(2)).sum::<f64>()
        };
        (sides.iter().map(squares).sum(), sides)
    }

    fn mean_of(y: &[f64], rows: &[usize]) -> f64 {
        rows.iter().map(|&row| y[row]).sum::<f64>() / rows.len() as f64
    }

    #[test]
    fn every_split_is_the_best_and_every_leaf_the_mean() {
        for seed in (0..40).map(Seed::new) {
            let mut rng = seed.rng();
            let x = Array2::from_shape_simple_fn((30, 4), || f64::from(rng.random_range(0..6)));
            let y: Vec<f64> = (0..30).map(|_| 1e3 + rng.random::<f64>()).collect();
            let depth = 1 + seed.value() as usize % 8;
            let settings = ForestSettings::new().depth(depth);
            let training = Training::new(x.view(), &y).unwrap();
            let mut grower = Grower::new(&training, &settings);
            let (Tree(nodes), _) = grower.grow(seed.split(0));
            let drawn = (0..30).flat_map(|row| vec![row; grower.masses[row].weight as usize]);
            let mut waiting = vec![(0, Vec::from_iter(drawn), 0)];
            while let Some((at, rows, level)) = waiting.pop() {
                match nodes[at] {
                    Node::Leaf(value) => {
                        assert!((value - mean_of(&y, &rows)).abs() < 1e-9);
                        assert!(level == depth || rows.iter().all(|&r| x.row(r) == x.row(rows[0])));
                    }
                    Node::Split(feature, cut, right_child) => {
                        let (error, [left, right]) =
                            error_after(&x, &y, &rows, feature as usize, cut);
                        assert!(error <= error_after_best_cut(&x, &y, &rows) + 1e-9);
                        waiting.push((at + 1, left, level + 1));
                        waiting.push((right_child as usize, right, level + 1));
                    }
                }
            }
        }
    }
}
