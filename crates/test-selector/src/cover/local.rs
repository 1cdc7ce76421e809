//! Local search with row weights. It stays cheaper than the best cover, and makes the rows that it
//! fails to cover heavier until it covers them all.
//!
//! A row is *short* while fewer chosen columns hold it than it demands. A column's *score* is the weight
//! of the short rows that adding it would serve, or that removing it would leave short, and its *merit* is
//! that for each unit of its cost. One move adds the column of most merit for a random short row, removes
//! those of least merit until the cost is below the incumbent's again, and adds weight to the short rows.

use moea_engine::SearchRng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::greedy;
use crate::search::{Empty, Fate, Incumbent, Meter, Node, Tally};

/// With more chosen columns than this, the one to remove is the best of a sample of this size.
const SAMPLE: usize = 200;
/// A row starts at the weight that this many moves would add.
const HEAD_START: i64 = 20;
/// A removed column stays out for up to this many moves.
const TENURE: u64 = 3;

pub struct LocalSearch {
    /// Only the columns that the prices make promising.
    core: Node,
    tally: Tally<i64>,
    steps: Vec<i64>,
    per_cost: Vec<f64>,
    /// The move at which each column last came or went.
    moved_at: Vec<u64>,
    moves: u64,
}

impl LocalSearch {
    /// Searches among the `breadth` columns of each row that have the lowest reduced costs.
    pub fn new(root: &Node, reduced: &[f64], breadth: u32, meter: &mut Meter<'_>) -> Self {
        let matrix = &root.matrix;
        let mut best_first: Vec<_> = matrix.all_columns().collect();
        best_first.sort_unstable_by(|&a, &b| reduced[a as usize].total_cmp(&reduced[b as usize]));
        let mut wanted: Vec<_> = matrix.demands.iter().map(|need| need + breadth - 1).collect();
        let mut fates = vec![Fate::Leave; matrix.width()];
        for column in best_first {
            let rows = || matrix.columns[column].iter().map(|&row| row as usize);
            if rows().any(|row| wanted[row] > 0) {
                rows().for_each(|row| wanted[row] = wanted[row].saturating_sub(1));
                fates[column as usize] = Fate::Open;
            }
        }
        meter.spend(4 * matrix.size());
        let core = root.decide(|column| fates[column as usize], Empty::Drop);
        let matrix = &core.matrix;

        let mean = matrix.prices.iter().sum::<f64>() / matrix.height() as f64;
        // Weights are whole, so that scores stay exact. Rows with high prices gain weight faster.
        let steps: Vec<_> =
            matrix.prices.iter().map(|price| 4 + (16.0 * price / mean) as i64).collect();
        let weights = steps.iter().map(|step| HEAD_START * step).collect();
        let mut tally = Tally::new(matrix, weights);
        greedy::cover(matrix, meter).into_iter().for_each(|column| tally.add(matrix, column));
        Self {
            per_cost: matrix.costs.iter().map(|cost| cost.recip()).collect(),
            moved_at: vec![0; matrix.width()],
            moves: TENURE,
            steps,
            tally,
            core,
        }
    }

    pub fn advance(&mut self, best: &mut Incumbent, rng: &mut SearchRng, meter: &mut Meter<'_>) {
        while !meter.is_spent() {
            self.moves += 1;
            let mut added = None;
            if let Some(&row) = self.tally.short().choose(rng) {
                added = self.best_to_add(row, rng);
            }
            if let Some(column) = added {
                self.tally.add(&self.core.matrix, column);
                self.moved_at[column as usize] = self.moves;
            }
            loop {
                if self.tally.short().is_empty() {
                    self.tally.cost = self.core.matrix.cost_of(self.tally.chosen());
                    let cost = self.core.spent + self.tally.cost;
                    best.offer(cost, || self.core.with(self.tally.chosen()));
                } else if self.core.spent + self.tally.cost <= best.cutoff() {
                    break;
                }
                let Some(column) = self.best_to_remove(added, rng) else { break };
                self.tally.remove(&self.core.matrix, column);
                self.moved_at[column as usize] = self.moves;
            }
            self.tally.stress_short_rows(&self.core.matrix, &self.steps);
            meter.spend(std::mem::take(&mut self.tally.work) + 50);
        }
    }

    #[inline]
    fn merit(&self, column: u32) -> f64 {
        self.tally.score(column) as f64 * self.per_cost[column as usize]
    }

    /// The column with the highest `sign * merit`, and among equals the one that moved longest ago.
    #[inline]
    fn extreme(&self, columns: impl Iterator<Item = u32>, sign: f64) -> Option<u32> {
        let (mut found, mut highest) = (None, f64::NEG_INFINITY);
        let moved_at = |column: u32| self.moved_at[column as usize];
        for column in columns {
            let merit = sign * self.merit(column);
            if merit >= highest
                && (merit > highest || found.is_none_or(|old| moved_at(column) < moved_at(old)))
            {
                (found, highest) = (Some(column), merit);
            }
        }
        found
    }

    fn best_to_add(&mut self, row: u32, rng: &mut SearchRng) -> Option<u32> {
        let columns = &self.core.matrix.rows()[row];
        self.tally.work += 2 * columns.len();
        let rested = self.moves - rng.random_range(1..=TENURE);
        let free = || columns.iter().copied().filter(|&column| !self.tally.is_chosen(column));
        self.extreme(free().filter(|&column| self.moved_at[column as usize] < rested), 1.0)
            .or_else(|| self.extreme(free(), 1.0))
    }

    fn best_to_remove(&mut self, added: Option<u32>, rng: &mut SearchRng) -> Option<u32> {
        self.tally.work += self.tally.chosen().len().min(SAMPLE);
        let chosen = self.tally.chosen();
        let is_older = |column: &u32| Some(*column) != added;
        let found = if chosen.len() <= SAMPLE {
            self.extreme(chosen.iter().copied().filter(is_older), -1.0)
        } else {
            let start = rng.random_range(0..chosen.len());
            let sample = chosen[start..].iter().chain(chosen).take(SAMPLE);
            self.extreme(sample.copied().filter(is_older), -1.0)
        };
        found.or(chosen.first().copied())
    }
}
