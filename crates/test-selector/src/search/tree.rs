//! Branch and bound, depth first, on Lagrangian bounds. It can pause after any step.
//!
//! Every solution that is better than the incumbent lies in some *open* node, so the least of their
//! bounds is a bound for the whole, and the incumbent is optimal once none is left.
//!
//! A visit raises the node's bound for a batch of steps. The *gap* is what then remains to the
//! incumbent. A column whose reduced cost is beyond the gap, on either side, has only one fate that
//! could give a better solution. The node then goes on in the first of these ways that applies:
//!
//! 1. If that decides a quarter of its columns, it is replaced by the smaller node.
//! 2. If its bound is still rising, it gets another batch.
//! 3. It branches on the dear column that the relaxation is least sure of.

use super::ascent::Ascent;
use super::{Empty, Fate, Incumbent, Meter, Node};

/// The steps of ascent between two looks at what to do with a node.
const BATCH: u32 = 20;
const FIRST_STRIDE: f64 = 0.1;
/// The most entries that the open nodes may hold. Past that, a proof is out of reach anyway.
const MOST_ENTRIES: usize = 30_000_000;

/// A minimization whose rows can be relaxed by giving each a price.
pub trait Goal {
    const EMPTY: Empty;

    /// Decides what needs no search. `None` if the node has no solution.
    fn simplify(&self, node: Node, meter: &mut Meter<'_>) -> Option<Node>;

    /// The part of the value that is settled in this node.
    fn offset(&self, node: &Node) -> f64;

    /// For each row, a typical price and the highest useful one.
    fn price_ranges(&self, node: &Node) -> (Vec<f64>, Vec<f64>);

    /// Solves the problem without its rows, where each column earns the prices of its own. Turns
    /// those `incomes` into reduced costs, sets the `usage`, and returns the value.
    fn relax(&self, node: &Node, incomes: &mut [f64], usage: &mut [f64]) -> f64;

    /// Offers a solution of the node, guided by its prices.
    fn complete(&self, node: &Node, best: &mut Incumbent, meter: &mut Meter<'_>);
}

pub struct Tree {
    open: Vec<Open>,
    /// The root, once it has branched.
    root: Option<Open>,
}

struct Open {
    node: Node,
    bound: f64,
    stride: f64,
    /// There once the node is simplified.
    ascent: Option<Ascent>,
    /// The bounds after each batch.
    history: Vec<f64>,
}

impl Open {
    fn new(node: Node, bound: f64, stride: f64) -> Self {
        Self { node, bound, stride, ascent: None, history: Vec::new() }
    }
}

impl Tree {
    /// `node` must be simplified.
    pub fn new(goal: &impl Goal, mut node: Node) -> Self {
        let ascent = Ascent::new(goal, &mut node, FIRST_STRIDE);
        let root = Open::new(node, ascent.bound, FIRST_STRIDE);
        Self { open: vec![Open { ascent: Some(ascent), ..root }], root: None }
    }

    pub fn is_exhausted(&self) -> bool {
        self.open.is_empty()
    }

    pub fn has_branched(&self) -> bool {
        self.root.is_some()
    }

    /// No solution is better than both this and the incumbent.
    pub fn bound(&self) -> f64 {
        self.open.iter().map(|open| open.bound).fold(f64::INFINITY, f64::min)
    }

    /// A node that holds every better solution, with its reduced costs.
    pub fn root(&self) -> Option<(&Node, &[f64])> {
        let root = self.root.as_ref().or(self.open.first())?;
        root.ascent.as_ref().map(|ascent| (&root.node, &ascent.reduced[..]))
    }

    pub fn prune(&mut self, best: &Incumbent) {
        self.open.retain(|open| open.bound <= best.cutoff());
    }

    pub fn advance<G: Goal>(&mut self, goal: &G, best: &mut Incumbent, meter: &mut Meter<'_>) {
        loop {
            self.prune(best);
            let held: usize = self.open.iter().skip(1).map(|open| open.node.matrix.size()).sum();
            let is_ready = self.has_branched() || self.root().is_some();
            if held > MOST_ENTRIES || is_ready && meter.is_spent() {
                return;
            }
            let Some(open) = self.open.pop() else { return };
            if let Some(open) = Self::prepare(open, goal, best, meter) {
                self.visit(open, goal, best, meter);
            }
        }
    }

    fn prepare<G: Goal>(
        mut open: Open,
        goal: &G,
        best: &mut Incumbent,
        meter: &mut Meter<'_>,
    ) -> Option<Open> {
        if open.ascent.is_none() {
            open.node = goal.simplify(open.node, meter)?;
            meter.spend(4 * open.node.matrix.size() + 1_000);
            if open.node.matrix.width() == 0 {
                goal.complete(&open.node, best, meter);
                return None;
            }
            open.ascent = Some(Ascent::new(goal, &mut open.node, open.stride));
        }
        Some(open)
    }

    fn visit<G: Goal>(
        &mut self,
        mut open: Open,
        goal: &G,
        best: &mut Incumbent,
        meter: &mut Meter<'_>,
    ) {
        let Open { node, ascent: Some(ascent), bound, history, .. } = &mut open else { return };
        let has_rows = node.matrix.height() > 0;
        loop {
            *bound = bound.max(ascent.bound);
            if *bound > best.cutoff() {
                return;
            } else if ascent.steps >= BATCH * (history.len() as u32 + 1) || !has_rows {
                break;
            } else if meter.is_spent() {
                return self.open.push(open);
            }
            ascent.step(goal, node, best.value);
            meter.spend(node.matrix.size());
        }
        history.push(ascent.bound);
        goal.complete(node, best, meter);

        let gap = best.cutoff() - ascent.bound;
        if gap < 0.0 {
            return;
        }
        let fate = |column: u32| match ascent.reduced[column as usize] {
            reduced if reduced > gap => Fate::Leave,
            reduced if -reduced > gap => Fate::Take,
            _ => Fate::Open,
        };
        let undecided = || node.matrix.all_columns().filter(|&c| fate(c) == Fate::Open);
        // The root's bound is the one reported, and its prices guide everything else.
        let (window, progress) = if self.root.is_none() { (4, 0.01) } else { (1, 0.2) };
        let earlier = history.iter().rev().nth(window);
        let stride = ascent.stride.max(FIRST_STRIDE);
        if 4 * undecided().count() <= 3 * node.matrix.width() {
            self.open.push(Open::new(node.decide(fate, G::EMPTY), *bound, stride));
        } else if has_rows && earlier.is_none_or(|then| ascent.bound - then > progress * gap) {
            self.open.push(open);
        } else {
            let doubt = |&column: &u32| {
                let usage = ascent.usage[column as usize];
                (usage * (1.0 - usage) + 1e-6) * node.matrix.costs[column as usize]
            };
            let pivot = undecided().max_by(|a, b| doubt(a).total_cmp(&doubt(b)));
            for choice in [Fate::Leave, Fate::Take] {
                let fate = |column| if Some(column) == pivot { choice } else { fate(column) };
                self.open.push(Open::new(node.decide(fate, G::EMPTY), *bound, stride));
            }
            self.root.get_or_insert(open);
        }
    }
}
