use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

const IN_STEP: usize = 16;

/// Nodes in preorder: a split's left child comes next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree(pub Vec<Node>);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Node {
    Leaf(f64),
    /// A feature, the largest value that goes left, and the place of the right child.
    Split(u32, f64, u32),
}

impl Tree {
    /// Calls `found` with each of `rows` and its prediction.
    pub fn predict(
        &self,
        features: ArrayView2<'_, f64>,
        rows: &[usize],
        mut found: impl FnMut(usize, f64),
    ) {
        // Which way a row goes cannot be guessed, so several walk in step and without branches.
        for rows in rows.chunks(IN_STEP) {
            let (mut places, mut is_moving) = ([0; IN_STEP], true);
            while std::mem::take(&mut is_moving) {
                for (at, &row) in places.iter_mut().zip(rows) {
                    if let Node::Split(feature, threshold, right) = self.0[*at] {
                        let goes_left = features[[row, feature as usize]] <= threshold;
                        *at = std::hint::select_unpredictable(goes_left, *at + 1, right as usize);
                        is_moving = true;
                    }
                }
            }
            for (&at, &row) in places.iter().zip(rows) {
                if let Node::Leaf(value) = self.0[at] {
                    found(row, value);
                }
            }
        }
    }

    /// Whether every walk from the root ends in a leaf.
    pub fn is_whole(&self, features: usize) -> bool {
        let leads_on = |(at, node): (usize, &Node)| match *node {
            Node::Leaf(_) => true,
            Node::Split(feature, _, right) => {
                (feature as usize) < features && (at + 1..self.0.len()).contains(&(right as usize))
            }
        };
        !self.0.is_empty() && self.0.iter().enumerate().all(leads_on)
    }
}
