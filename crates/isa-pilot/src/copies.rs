//! Rows that are one instance under several names. An estimate that learns from one of them and is
//! judged on another only measures its memory, so they are always held out together.
//!
//! Rows with equal features are copies, unless the features are only a few *levels* of an experiment.
//! *Near* copies are found by a *leap*: going out from a row, the distance to the next row is a
//! multiple of that to the last, which evenly spread rows would hardly ever show. Comparing all
//! pairs is too slow, so rows are compared within *blocks* of rows that lie together.

use itertools::Itertools;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use petgraph::unionfind::UnionFind;
use rand::RngExt;
use sbst_traits::{Seed, Threads};

use crate::data::numbered;
use crate::equal_results::telling_groups;
use crate::error::Result;
use crate::matrix::standardized;
use crate::{Dataset, Scaling};

/// Up to this many combinations of features may be the levels of an experiment.
const MOST_LEVELS: usize = 16;
/// Near copies are sought within blocks of rows that lie together. A block has at most the rows
/// that keep all blocks to this many pairs, but within `BLOCK_ROWS`.
const PAIRS: usize = 2_000_000;
const BLOCK_ROWS: [usize; 2] = [48, 512];
/// The border of a block may part copies, so the rows are divided in several ways.
const DIVISIONS: u64 = 2;
/// Near copies are at most one part in this many of all rows. More are a kind of instances.
const LEAST_INSTANCES: usize = 5;
/// How often evenly spread rows may be taken for near copies.
const CHANCE: f32 = 0.003;

/// The rows in groups, each of which is one instance.
#[derive(Debug, Clone)]
pub(crate) struct Copies {
    /// Each row's group.
    pub group_of: Vec<usize>,
    /// Each group's rows. Groups are in the order of their first rows.
    pub groups: Vec<Vec<usize>>,
}

impl Copies {
    /// Rows with equal keys are copies.
    pub fn by_keys(keys: impl IntoIterator<Item = impl std::hash::Hash + Eq>) -> Self {
        let (firsts, group_of) = numbered(keys);
        let mut groups = vec![Vec::new(); firsts.len()];
        for (row, &group) in group_of.iter().enumerate() {
            groups[group].push(row);
        }
        Self { group_of, groups }
    }

    /// Rows with equal features are copies. But where the features are only a few levels, such as
    /// one flag, different instances must share them, and copies also have equal `results`.
    pub fn equal(features: ArrayView2<'_, f64>, results: ArrayView2<'_, f64>) -> Self {
        let by_features = Self::by_keys(features.rows().into_iter().map(bits));
        if !by_features.are_levels(features) {
            return by_features;
        }
        Self::by_keys(by_features.group_of.iter().zip(results.rows().into_iter().map(bits)))
    }

    /// As [`equal`](Self::equal), and rows whose features are nearly equal are copies too. So are
    /// those whose results are equal in much detail.
    pub fn find(features: ArrayView2<'_, f64>, results: ArrayView2<'_, f64>) -> Result<Self> {
        let equal = Self::equal(features, results);
        let distinct = Self::by_keys(features.rows().into_iter().map(bits));
        if distinct.are_levels(features) {
            return Ok(equal);
        }
        let points = features.select(Axis(0), &equal.firsts());
        let points = Scaling::default().fit(points.view())?.apply(points.view())?;
        let near =
            equal.joined(near_pairs(&standardized(points.view()).mapv(|value| value as f32)));
        // A chain of near pairs that grows too long is taken apart again.
        let most = features.nrows() / LEAST_INSTANCES;
        let near =
            Self::by_keys(near.group_of.iter().zip(&equal.group_of).map(|(&joined, &own)| {
                (joined, (near.groups[joined].len() > most).then_some(own))
            }));
        let alike = telling_groups(results);
        let few = alike.iter().filter(|rows| rows.len() <= most);
        let pairs = few.flat_map(|rows| rows.iter().tuple_windows());
        Ok(near.joined(pairs.map(|(&a, &b)| (near.group_of[a], near.group_of[b]))))
    }

    /// As [`find`](Self::find). Rows with the same name and features are copies in any case.
    pub fn of(data: &Dataset) -> Result<Self> {
        let features = data.features.values();
        let found = Self::find(features, data.performance.values())?;
        let named = Self::by_keys(data.instances.iter().zip(features.rows().into_iter().map(bits)));
        let pairs = named.groups.iter().flat_map(|rows| rows.iter().tuple_windows());
        Ok(found.joined(pairs.map(|(&a, &b)| (found.group_of[a], found.group_of[b]))))
    }

    /// What to tell the user, if there are any.
    pub fn note(&self, data: &Dataset) -> Option<String> {
        let largest = self.groups.iter().rev().max_by_key(|rows| rows.len())?;
        let [first, second] = [largest.first()?, largest.get(1)?].map(|&row| &data.instances[row]);
        Some(format!(
            "Rows with the detailed results or the features of another, or nearly: {}, such as \
             `{second}` with those of `{first}`. They may be copies, so they are held out together, \
             up to {} at a time.",
            self.group_of.len() - self.groups.len(),
            largest.len()
        ))
    }

    /// The copies among these rows, which are numbered anew.
    pub fn among(&self, rows: &[usize]) -> Self {
        Self::by_keys(rows.iter().map(|&row| self.group_of[row]))
    }

    /// The first row of each group.
    pub fn firsts(&self) -> Vec<usize> {
        self.groups.iter().map(|rows| rows[0]).collect()
    }

    /// A row for each group, with the means of its rows.
    pub fn means(&self, matrix: ArrayView2<'_, f64>) -> Array2<f64> {
        Array2::from_shape_fn((self.groups.len(), matrix.ncols()), |(group, column)| {
            let rows = &self.groups[group];
            // Taken from the first value on, the mean of equal values is exact.
            let first = matrix[[rows[0], column]];
            let excess: f64 = rows.iter().map(|&row| matrix[[row, column]] - first).sum();
            first + excess / rows.len() as f64
        })
    }

    /// Whether these groups of equal features are few, and at least half of all the combinations
    /// that the features' values allow.
    fn are_levels(&self, features: ArrayView2<'_, f64>) -> bool {
        if self.groups.len() > MOST_LEVELS {
            return false;
        }
        let distinct = features.select(Axis(0), &self.firsts());
        let values =
            distinct.columns().into_iter().map(|column| bits(column).iter().unique().count());
        values.fold(1, usize::saturating_mul) <= 2 * self.groups.len()
    }

    fn joined(&self, pairs_of_groups: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut sets = UnionFind::new(self.groups.len());
        for (a, b) in pairs_of_groups {
            sets.union(a, b);
        }
        Self::by_keys(self.group_of.iter().map(|&group| sets.find_mut(group)))
    }
}

/// The two zeros are one value, and so are all gaps.
pub(crate) fn bits(values: ArrayView1<'_, f64>) -> Vec<u64> {
    values
        .iter()
        .map(|value| if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() })
        .collect()
}

/// Pairs of `points` that are far nearer to each other than to the rest.
fn near_pairs(points: &Array2<f32>) -> Vec<(usize, usize)> {
    let count = points.nrows();
    let block_rows = (PAIRS / count).clamp(BLOCK_ROWS[0], BLOCK_ROWS[1]);
    let divisions = if count <= block_rows { 1 } else { DIVISIONS };
    // Which rows are copies must not depend on the analysis's seed.
    let blocks = (0..divisions).flat_map(|way| blocks(points, block_rows, Seed::new(way)));
    let leaps = (1..(count / LEAST_INSTANCES).min(block_rows))
        .map(|others| least_leap(others, points.ncols()));
    let leaps = leaps.collect_vec();
    let blocks = blocks.collect_vec();
    Threads::map(blocks.len(), |at| near_pairs_within(points, &blocks[at], &leaps)).concat()
}

/// Halves the rows along random directions until no part has more than `most`.
fn blocks(points: &Array2<f32>, most: usize, seed: Seed) -> Vec<Vec<usize>> {
    let mut rng = seed.rng();
    let (mut blocks, mut pending) = (Vec::new(), vec![(0..points.nrows()).collect_vec()]);
    while let Some(rows) = pending.pop() {
        if rows.len() <= most {
            blocks.push(rows);
            continue;
        }
        let [a, b] = [(); 2].map(|()| points.row(rows[rng.random_range(0..rows.len())]));
        let direction = &a - &b;
        let mut along =
            rows.iter().map(|&row| (points.row(row).dot(&direction), row)).collect_vec();
        let middle = along.len() / 2;
        along.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
        for half in [&along[..middle], &along[middle..]] {
            pending.push(half.iter().map(|&(_, row)| row).collect());
        }
    }
    blocks
}

fn near_pairs_within(points: &Array2<f32>, block: &[usize], leaps: &[f32]) -> Vec<(usize, usize)> {
    let by_feature: Vec<Vec<f32>> = points
        .columns()
        .into_iter()
        .map(|column| block.iter().map(|&row| column[row]).collect())
        .collect();
    let mut pairs = Vec::new();
    for (own, &row) in block.iter().enumerate() {
        // Under the root, one feature that differs wholly, such as a run's number, hides no copy.
        let mut distances = vec![0.0; block.len()];
        for values in &by_feature {
            let value = values[own];
            for (distance, other) in distances.iter_mut().zip(values) {
                *distance += (other - value).abs().sqrt();
            }
        }
        if let Some(reach) = reach_of_copies(&distances, leaps) {
            let near = block.iter().zip(&distances).filter(|(_, distance)| **distance <= reach);
            pairs.extend(near.map(|(&other, _)| (row, other)));
        }
    }
    pairs
}

/// By what factor a row's next distance must exceed that to the last of `others` copies.
fn least_leap(others: usize, features: usize) -> f32 {
    // Among evenly spread rows, a plain distance grows r-fold with the chance r^-(others · features).
    let beyond_chance = CHANCE.powf(-1.0 / (others * features) as f32).sqrt();
    // The more rows, the tighter they must lie, so that a mere cluster is not taken for one instance.
    beyond_chance.max(1.3 + others as f32 / 20.0)
}

/// The last of a row's `distances` after which the next one leaps. `leaps` has the least leap after
/// one other row, after two, and so on.
fn reach_of_copies(distances: &[f32], leaps: &[f32]) -> Option<f32> {
    // The bits of numbers that are not negative are in their order, and sort faster.
    let mut sorted = distances.iter().map(|distance| distance.to_bits()).collect_vec();
    let needed = sorted.len().min(leaps.len() + 2);
    sorted.select_nth_unstable(needed - 1);
    sorted[..needed].sort_unstable();
    // The first distance is the row's own.
    (1..needed - 1).rev().find_map(|others| {
        let [last, next] = [sorted[others], sorted[others + 1]].map(f32::from_bits);
        (next > last * leaps[others - 1]).then_some(last)
    })
}
