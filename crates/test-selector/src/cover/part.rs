//! The search for the cheapest cover of one connected part.

use moea_engine::SearchRng;
use sbst_traits::Seed;

use super::local::LocalSearch;
use super::reduce::{Subsets, cheapest_replacements, reduce};
use super::{greedy, prices};
use crate::search::{
    Allowance, Empty, Goal, Incumbent, Matrix, Meter, Node, Tree, fast_rng, take_turns,
};

/// Below this size, it pays to look for subsets in a node of the tree.
const SMALL: usize = 2_000;
/// The columns for each row that successive local searches choose among.
const BREADTHS: [u32; 4] = [5, 3, 8, 12];
/// The first of them may fail for this many passes over the matrix, the second for twice that.
const PATIENCE: u64 = 500;

struct Cheapest;

impl Goal for Cheapest {
    const EMPTY: Empty = Empty::Drop;

    fn simplify(&self, node: Node, meter: &mut Meter<'_>) -> Option<Node> {
        let subsets = if node.matrix.size() < SMALL { Subsets::Find } else { Subsets::Skip };
        reduce(node, subsets, meter)
    }

    fn offset(&self, node: &Node) -> f64 {
        node.spent
    }

    fn price_ranges(&self, node: &Node) -> (Vec<f64>, Vec<f64>) {
        (prices::fair(&node.matrix), cheapest_replacements(&node.matrix))
    }

    fn relax(&self, node: &Node, incomes: &mut [f64], usage: &mut [f64]) -> f64 {
        let mut value = 0.0;
        for (reduced, usage, cost) in itertools::izip!(incomes, usage, &node.matrix.costs) {
            *reduced = cost - *reduced;
            *usage = f64::from(*reduced < 0.0);
            value += *usage * *reduced;
        }
        value
    }

    fn complete(&self, node: &Node, best: &mut Incumbent, meter: &mut Meter<'_>) {
        let columns = greedy::cover(&node.matrix, meter);
        best.offer(node.spent + node.matrix.cost_of(&columns), || node.with(&columns));
    }
}

pub struct Part {
    pub best: Incumbent,
    tree: Tree,
    local: Option<LocalSearch>,
    rng: SearchRng,
    size: u64,
    has_final_prices: bool,
    restarts: usize,
    /// The effort that the local search has left, unless it finds something.
    patience: u64,
}

impl Part {
    pub fn new(mut matrix: Matrix, seed: Seed, meter: &mut Meter<'_>) -> Self {
        let size = matrix.size() as u64;
        matrix.prices = prices::scaled(&matrix, meter);
        let columns = greedy::cover(&matrix, meter);
        let ids = matrix.ids_of(&columns).collect();
        let best = Incumbent::new(matrix.cost_of(&columns), ids, &matrix.costs);
        let mut tree = Tree::new(&Cheapest, Node::new(matrix));
        tree.prune(&best);
        Self {
            best,
            tree,
            local: None,
            rng: fast_rng(seed),
            size,
            has_final_prices: false,
            restarts: 0,
            patience: 0,
        }
    }

    pub fn is_solved(&self) -> bool {
        self.tree.is_exhausted()
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn lower_bound(&self) -> f64 {
        self.best.floor(self.tree.bound())
    }

    pub fn advance(&mut self, effort: u64, allowance: &Allowance<'_>) {
        // The prices are final once the tree branches, and earn the local search a fresh start.
        if self.tree.has_branched() && !std::mem::replace(&mut self.has_final_prices, true) {
            (self.patience, self.restarts) = (0, 0);
        }
        if self.patience == 0 {
            self.restart(allowance);
        }
        let Self { tree, best, local, rng, .. } = self;
        let has_improved = take_turns(tree, &Cheapest, best, effort, allowance, |best, meter| {
            local.iter_mut().for_each(|local| local.advance(best, rng, meter));
        });
        if !has_improved {
            self.patience = self.patience.saturating_sub(effort);
        }
    }

    fn restart(&mut self, allowance: &Allowance<'_>) {
        let Some((root, reduced)) = self.tree.root() else { return };
        let breadth = BREADTHS[self.restarts % BREADTHS.len()];
        self.restarts += 1;
        self.patience = PATIENCE * root.matrix.size() as u64 * self.restarts as u64;
        // Frees its memory first.
        self.local = None;
        self.local = Some(LocalSearch::new(root, reduced, breadth, &mut allowance.meter(u64::MAX)));
    }
}
