//! Single eigenvalues of a graph's Laplacian L, in nearly linear time.
//!
//! By Sylvester's law of inertia, L − σI has as many negative pivots as L has eigenvalues below σ,
//! and L − σD as many as the normalized Laplacian has. So bisection finds any one of them. Control
//! flow is nearly a tree, so eliminating the node of least degree first fills in very little,
//! where a dense solver would take cubic time.

use std::array::from_fn;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::simple::Adjacency;

/// Narrows the first interval to about a billionth of itself.
const BISECTIONS: usize = 31;

/// A bound times this puts no shift on a simple fraction, where a pivot could be exactly 0.
const MARGIN: f64 = 1.012_345_678_9;

/// The three eigenvalues are searched side by side, as each step waits for a division.
type Lanes = [f64; 3];

/// The entries of the matrix lie in slots: first the diagonal, then the edges, then the fill.
pub(super) struct Laplacian {
    degrees: Vec<f64>,
    edges: usize,
    /// In the order of elimination, each node with the end of its part of `updates`.
    pivots: Vec<(usize, usize)>,
    /// The first slot loses the product of the other two, divided by the pivot.
    updates: Vec<[u32; 3]>,
    slots: Vec<Lanes>,
}

impl Laplacian {
    pub fn new(graph: &Adjacency) -> Self {
        let nodes = graph.nodes().len();
        let (mut rows, mut slots) = (vec![BTreeMap::<u32, u32>::new(); nodes], nodes as u32);
        let mut slot = |rows: &mut [BTreeMap<u32, u32>], a: u32, b: u32| {
            let known = rows[a as usize].get(&b).copied();
            known.unwrap_or_else(|| {
                rows[a as usize].insert(b, slots);
                rows[b as usize].insert(a, slots);
                slots += 1;
                slots - 1
            })
        };
        graph.arcs().for_each(|(a, b)| _ = slot(&mut rows, a, b));

        let (mut pivots, mut updates, mut is_done) = (Vec::new(), Vec::new(), vec![false; nodes]);
        let mut queue: BinaryHeap<_> =
            graph.nodes().map(|node| Reverse((graph.of(node).len(), node))).collect();
        while let Some(Reverse((degree, node))) = queue.pop() {
            if is_done[node as usize] || degree != rows[node as usize].len() {
                continue;
            }
            is_done[node as usize] = true;
            let row = std::mem::take(&mut rows[node as usize]);
            for (&a, &left) in &row {
                rows[a as usize].remove(&node);
                updates.push([a, left, left]);
                updates.extend(
                    row.range(..a).map(|(&b, &right)| [slot(&mut rows, a, b), left, right]),
                );
            }
            queue.extend(row.keys().map(|&near| Reverse((rows[near as usize].len(), near))));
            pivots.push((node as usize, updates.len()));
        }
        let degrees = graph.nodes().map(|node| graph.of(node).len() as f64).collect();
        Self {
            degrees,
            edges: graph.arcs().count() / 2,
            pivots,
            updates,
            slots: vec![[0.0; 3]; slots as usize],
        }
    }

    /// The largest and the second largest eigenvalue of the normalized Laplacian, and the second
    /// smallest of the plain one.
    pub fn eigenvalues(&mut self) -> Lanes {
        let ranks = [self.degrees.len() - 1, self.degrees.len() - 2, 1];
        // By Fiedler's bound, the last is at most twice the least degree.
        let least = self.degrees.iter().copied().fold(f64::MAX, f64::min);
        let mut intervals = [2.0, 2.0, 2.0 * least].map(|bound| [0.0, bound * MARGIN]);
        let middle = |[low, high]: [f64; 2]| f64::midpoint(low, high);
        for _ in 0..BISECTIONS {
            let shifts = intervals.map(middle);
            for (lane, below) in self.count_below(shifts).into_iter().enumerate() {
                intervals[lane][usize::from(below > ranks[lane])] = shifts[lane];
            }
        }
        intervals.map(middle)
    }

    fn count_below(&mut self, [first, second, plain]: Lanes) -> [usize; 3] {
        let (diagonal, rest) = self.slots.split_at_mut(self.degrees.len());
        for (slot, &degree) in diagonal.iter_mut().zip(&self.degrees) {
            *slot = [first * degree, second * degree, plain].map(|shift| degree - shift);
        }
        rest[..self.edges].fill([-1.0; 3]);
        rest[self.edges..].fill([0.0; 3]);
        let (mut start, mut negative) = (0, [0; 3]);
        for &(node, end) in &self.pivots {
            let pivot =
                self.slots[node].map(|value| if value == 0.0 { f64::EPSILON } else { value });
            negative = from_fn(|lane| negative[lane] + usize::from(pivot[lane] < 0.0));
            let inverse = pivot.map(f64::recip);
            for update in &self.updates[start..end] {
                let [old, left, right] = update.map(|slot| self.slots[slot as usize]);
                self.slots[update[0] as usize] =
                    from_fn(|lane| old[lane] - left[lane] * right[lane] * inverse[lane]);
            }
            start = end;
        }
        negative
    }
}
