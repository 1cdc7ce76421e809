//! Raises a Lagrangian bound by the volume algorithm (Barahona and Anbil): a subgradient method
//! that steps along an average of its gradients, and so also estimates the LP's solution.
//!
//! The *gradient* of a row is its demand less the columns that the relaxed problem takes for it. The
//! *direction* is a running average of the gradients. A step tries the prices
//! `p + stride · gap / |direction|² · direction`, each scaled and held within its range, and keeps them
//! only if the bound rises. So the node always has the best prices found, and any pause leaves a true bound.

use super::{Goal, Node};

/// The most and the least weight that a new gradient gets in the average.
const BLEND: (f64, f64) = (0.1, 0.01);
/// Steps without a better bound, after which they get shorter.
const PATIENCE: u32 = 4;

pub struct Ascent {
    /// The bound at the node's prices, which are the best so far.
    pub bound: f64,
    /// At those prices, how much taking a column (if positive) or leaving it adds to the bound.
    pub reduced: Vec<f64>,
    /// How much of each column the LP's solution takes, roughly.
    pub usage: Vec<f64>,
    /// The length of a step, relative to the gap.
    pub stride: f64,
    pub steps: u32,
    offset: f64,
    failures: u32,
    direction: Vec<f64>,
    /// Costs span orders of magnitude, so each price moves on a scale of its own.
    scales: Vec<f64>,
    ceilings: Vec<f64>,
    trial: Trial,
}

/// The relaxed problem's solution at some prices.
struct Trial {
    prices: Vec<f64>,
    reduced: Vec<f64>,
    usage: Vec<f64>,
    gradient: Vec<f64>,
}

impl Ascent {
    pub fn new(goal: &impl Goal, node: &mut Node, stride: f64) -> Self {
        let (scales, ceilings) = goal.price_ranges(node);
        let matrix = &mut node.matrix;
        matrix.prices.iter_mut().zip(&ceilings).for_each(|(price, &most)| *price = price.min(most));
        let mut trial = Trial {
            prices: matrix.prices.clone(),
            reduced: vec![0.0; matrix.width()],
            usage: vec![0.0; matrix.width()],
            gradient: vec![0.0; matrix.height()],
        };
        let offset = goal.offset(node);
        Self {
            bound: offset + trial.solve(goal, node),
            reduced: trial.reduced.clone(),
            usage: trial.usage.clone(),
            direction: trial.gradient.clone(),
            steps: 0,
            failures: 0,
            stride,
            offset,
            scales,
            ceilings,
            trial,
        }
    }

    /// `target` is the value of a known solution.
    pub fn step(&mut self, goal: &impl Goal, node: &mut Node, target: f64) {
        self.steps += 1;
        self.choose_prices(&node.matrix.prices, target - self.bound);
        let bound = self.offset + self.trial.solve(goal, node);
        let is_onward = self.blend(&node.matrix.prices);
        if bound > self.bound {
            self.bound = bound;
            std::mem::swap(&mut node.matrix.prices, &mut self.trial.prices);
            std::mem::swap(&mut self.reduced, &mut self.trial.reduced);
            self.failures = 0;
            if is_onward {
                self.stride = (self.stride * 1.5).min(2.0);
            }
        } else {
            self.failures += 1;
            if self.failures.is_multiple_of(PATIENCE) {
                self.stride = (self.stride * 0.7).max(1e-4);
            }
        }
    }

    /// Whether a price is not held at an end of its range.
    #[inline]
    fn can_move(price: f64, slope: f64, ceiling: f64) -> bool {
        (slope > 0.0) & (price < ceiling) | (slope < 0.0) & (price > 0.0)
    }

    fn choose_prices(&mut self, prices: &[f64], gap: f64) {
        let rows = || itertools::izip!(prices, &self.direction, &self.scales, &self.ceilings);
        let norm: f64 = rows()
            .map(|(&price, &slope, scale, &ceiling)| {
                f64::from(Self::can_move(price, slope, ceiling)) * scale * slope * slope
            })
            .sum();
        let length = if norm > 0.0 { self.stride * gap / norm } else { 0.0 };
        for (trial, (price, slope, scale, &ceiling)) in self.trial.prices.iter_mut().zip(rows()) {
            *trial = (price + length * scale * slope).max(0.0).min(ceiling);
        }
    }

    /// Mixes the trial into the averages so that the direction gets short, and says whether its
    /// gradient still points the same way.
    fn blend(&mut self, prices: &[f64]) -> bool {
        let (mut old_old, mut old_new, mut new_new) = (0.0, 0.0, 0.0);
        for (&price, &old, new, scale, &ceiling) in itertools::izip!(
            prices,
            &self.direction,
            &self.trial.gradient,
            &self.scales,
            &self.ceilings
        ) {
            let scale = f64::from(Self::can_move(price, old, ceiling)) * scale;
            old_old += scale * old * old;
            old_new += scale * old * new;
            new_new += scale * new * new;
        }
        let shortest = (old_old - old_new) / (old_old - 2.0 * old_new + new_new);
        let weight = if shortest < 0.0 { BLEND.1 } else { shortest.min(BLEND.0).max(BLEND.1) };
        let mix = |(old, new): (&mut f64, &f64)| *old += weight * (new - *old);
        self.direction.iter_mut().zip(&self.trial.gradient).for_each(mix);
        self.usage.iter_mut().zip(&self.trial.usage).for_each(mix);
        old_new >= 0.0
    }
}

impl Trial {
    /// Returns the bound, without the node's offset.
    fn solve(&mut self, goal: &impl Goal, node: &Node) -> f64 {
        let matrix = &node.matrix;
        for (income, rows) in self.reduced.iter_mut().zip(matrix.columns.iter()) {
            *income = sum_at(&self.prices, rows);
        }
        let mut bound = goal.relax(node, &mut self.reduced, &mut self.usage);
        for (slope, &demand, price) in
            itertools::izip!(&mut self.gradient, &matrix.demands, &self.prices)
        {
            *slope = f64::from(demand);
            bound += *slope * price;
        }
        for (column, usage) in (0..).zip(&self.usage).filter(|(_, usage)| **usage > 0.0) {
            matrix.columns[column].iter().for_each(|&row| self.gradient[row as usize] -= usage);
        }
        bound
    }
}

/// In four independent sums, so that the additions overlap.
#[inline]
pub fn sum_at(values: &[f64], indices: &[u32]) -> f64 {
    let (quads, rest) = indices.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for quad in quads {
        (0..4).for_each(|lane| sums[lane] += values[quad[lane] as usize]);
    }
    let start = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    rest.iter().fold(start, |sum, &index| sum + values[index as usize])
}
