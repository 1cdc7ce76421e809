use std::ops::Range;
use std::sync::OnceLock;

use super::{GONE, Sets};

/// Columns with costs, and rows that each demand some number of the columns that hold them.
#[derive(Debug, Clone, Default)]
pub struct Matrix {
    /// The rows of each column, ascending.
    pub columns: Sets,
    pub costs: Vec<f64>,
    pub demands: Vec<u32>,
    /// A Lagrange multiplier for each row. It follows the row into smaller matrices.
    pub prices: Vec<f64>,
    /// The numbers that the columns and rows have in the first matrix, which all others are cut from.
    pub column_ids: Vec<u32>,
    pub row_ids: Vec<u32>,
    rows: OnceLock<Sets>,
}

impl Matrix {
    pub fn new(columns: Sets, costs: Vec<f64>, demands: Vec<u32>) -> Self {
        Self {
            prices: vec![0.0; demands.len()],
            column_ids: (0..costs.len() as u32).collect(),
            row_ids: (0..demands.len() as u32).collect(),
            rows: OnceLock::new(),
            columns,
            costs,
            demands,
        }
    }

    pub fn width(&self) -> usize {
        self.costs.len()
    }

    pub fn height(&self) -> usize {
        self.demands.len()
    }

    pub fn all_columns(&self) -> Range<u32> {
        0..self.width() as u32
    }

    /// The work of one pass over the matrix.
    pub fn size(&self) -> usize {
        self.columns.entries() + 4 * (self.width() + self.height())
    }

    /// The columns of each row, ascending.
    #[inline]
    pub fn rows(&self) -> &Sets {
        self.rows.get_or_init(|| self.columns.transposed(self.height()))
    }

    pub fn cost_of(&self, columns: &[u32]) -> f64 {
        columns.iter().fold(0.0, |sum, &column| sum + self.costs[column as usize])
    }

    pub fn ids_of(&self, columns: &[u32]) -> impl Iterator<Item = u32> {
        columns.iter().map(|&column| self.column_ids[column as usize])
    }

    /// For each row, the lowest `value` among its columns.
    pub fn row_minima(&self, value: impl Fn(f64, &[u32]) -> f64) -> Vec<f64> {
        let mut minima = vec![f64::INFINITY; self.height()];
        for (rows, &cost) in self.columns.iter().zip(&self.costs) {
            let value = value(cost, rows);
            for &row in rows {
                let least = &mut minima[row as usize];
                *least = if value < *least { value } else { *least };
            }
        }
        minima
    }

    /// Only these columns, and the rows that still have a demand.
    pub fn restricted(&self, columns: &[u32], demands: &[u32], empty: Empty) -> Self {
        let rows: Vec<_> = (0..).zip(demands).filter(|row| *row.1 > 0).map(|row| row.0).collect();
        let mut numbers = vec![GONE; self.height()];
        (0..).zip(&rows).for_each(|(number, &row)| numbers[row as usize] = number);
        self.cut(columns, &rows, &numbers, demands, empty)
    }

    /// The parts that share no row, which can be solved one by one.
    pub fn components(self) -> Vec<Self> {
        let mut leaders: Vec<u32> = (0..self.height() as u32).collect();
        let mut count = self.height();
        for column in self.all_columns() {
            if count == 1 {
                return vec![self];
            }
            let rows = &self.columns[column];
            let Some(first) = rows.first().map(|&row| leader(&mut leaders, row)) else { continue };
            for &row in &rows[1..] {
                let other = leader(&mut leaders, row);
                count -= usize::from(other != first);
                leaders[other as usize] = first;
            }
        }
        let mut parts: Vec<(Vec<u32>, Vec<u32>)> = Vec::new();
        let (mut part_of, mut numbers) = (vec![GONE; self.height()], vec![0; self.height()]);
        for row in 0..self.height() as u32 {
            let part = &mut part_of[leader(&mut leaders, row) as usize];
            if *part == GONE {
                *part = parts.len() as u32;
                parts.push(Default::default());
            }
            let rows = &mut parts[*part as usize].1;
            numbers[row as usize] = rows.len() as u32;
            rows.push(row);
        }
        for column in self.all_columns() {
            if let Some(&row) = self.columns[column].first() {
                parts[part_of[leader(&mut leaders, row) as usize] as usize].0.push(column);
            }
        }
        (parts.iter())
            .map(|(columns, rows)| self.cut(columns, rows, &numbers, &self.demands, Empty::Drop))
            .collect()
    }

    fn cut(
        &self,
        columns: &[u32],
        rows: &[u32],
        numbers: &[u32],
        demands: &[u32],
        empty: Empty,
    ) -> Self {
        let entries = columns.iter().map(|&column| self.columns[column].len()).sum();
        let mut sets = Sets::with_capacity(columns.len(), entries);
        let mut kept = columns.to_vec();
        kept.retain(|&column| {
            if rows.len() == self.height() {
                sets.push(&self.columns[column]);
            } else {
                sets.push_mapped([(&self.columns[column], numbers)]);
            }
            empty == Empty::Keep || !sets.pop_if_empty()
        });
        Self {
            columns: sets,
            costs: pick(&self.costs, &kept),
            demands: pick(demands, rows),
            prices: pick(&self.prices, rows),
            column_ids: pick(&self.column_ids, &kept),
            row_ids: pick(&self.row_ids, rows),
            rows: OnceLock::new(),
        }
    }
}

/// What becomes of a column that has no rows left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Empty {
    Keep,
    Drop,
}

pub fn pick<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| values[index as usize]).collect()
}

fn leader(leaders: &mut [u32], mut row: u32) -> u32 {
    while leaders[row as usize] != row {
        leaders[row as usize] = leaders[leaders[row as usize] as usize];
        row = leaders[row as usize];
    }
    row
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Take,
    Leave,
    Open,
}

/// A problem in which some columns have been decided.
#[derive(Debug, Clone, Default)]
pub struct Node {
    /// What is still open.
    pub matrix: Matrix,
    /// The ids of the columns taken, and their cost.
    pub taken: Vec<u32>,
    pub spent: f64,
}

impl Node {
    pub fn new(matrix: Matrix) -> Self {
        Self { matrix, ..Self::default() }
    }

    /// What is left of `matrix` after a fate on each column.
    pub fn of(matrix: &Matrix, fate: impl Fn(u32) -> Fate, empty: Empty) -> Self {
        let mut demands = matrix.demands.clone();
        let (mut open, mut taken) = (Vec::with_capacity(matrix.width()), Vec::new());
        for column in matrix.all_columns() {
            match fate(column) {
                Fate::Open => open.push(column),
                Fate::Take => taken.push(column),
                Fate::Leave => {}
            }
        }
        for &row in taken.iter().flat_map(|&column| &matrix.columns[column]) {
            demands[row as usize] = demands[row as usize].saturating_sub(1);
        }
        Self {
            matrix: matrix.restricted(&open, &demands, empty),
            spent: matrix.cost_of(&taken),
            taken: matrix.ids_of(&taken).collect(),
        }
    }

    pub fn decide(&self, fate: impl Fn(u32) -> Fate, empty: Empty) -> Self {
        let mut next = Self::of(&self.matrix, fate, empty);
        next.taken.extend(&self.taken);
        next.spent += self.spent;
        next
    }

    /// The ids of the taken columns and of these open ones.
    pub fn with(&self, columns: &[u32]) -> Vec<u32> {
        self.matrix.ids_of(columns).chain(self.taken.iter().copied()).collect()
    }
}
