//! The most coverage and faults within a limit on the cost.
//!
//! Branch and bound, in which pricing the rows leaves a knapsack, takes turns with a local search
//! that tears out part of a selection and fills it up again.

use moea_engine::SearchRng;
use rand::RngExt;
use rand::seq::IndexedRandom;
use sbst_traits::{Seed, StopReason};

use super::{Draft, Field, Queue};
use crate::cover::{self, greedy, reduce};
use crate::model::{Gain, Model};
use crate::search::{
    Allowance, Empty, Fate, Goal, Incumbent, Meter, Node, Tree, efforts, fast_rng, fill_knapsack,
    take_turns,
};

pub struct Fullest {
    pub tests: Vec<u32>,
    /// No selection within the limit scores more.
    pub upper_bound: f64,
    pub stop: StopReason,
}

/// The required tests must fit the `limit`, and something must have a weight.
pub fn search(
    model: &Model<'_>,
    weights: Gain,
    limit: f64,
    seed: Seed,
    allowance: &Allowance,
) -> Fullest {
    let mut required = model.is_required_or_failing();
    if weights.faults == 0.0 {
        required.clone_from(&model.is_required);
    }
    let whole = |allowance: &Allowance| {
        cover::cheapest_within(&model.matrix, &required, limit, seed, allowance)
    };
    if let Some(tests) = allowance.phase(0.3, whole) {
        return Fullest { tests, upper_bound: 1.0, stop: StopReason::Converged };
    }

    // At this scale counts stay whole, which lets bounds be rounded.
    let scale = model.total.elements.max(1.0) * model.total.faults.max(1.0);
    let weights = Gain { elements: weights.elements * scale, faults: weights.faults * scale };
    let goal = Knapsack { model, weights, limit, start: 2.0 * model.total.dot(weights) };
    let root = goal.simplify(Field::new(model, limit).node, &mut allowance.meter(u64::MAX));
    let root = root.expect("the required tests fit");
    let mut terms: Vec<_> = model.worth.iter().map(|worth| worth.dot(weights)).collect();
    terms.extend(model.rates.iter().map(|rate| rate * weights.faults));
    let mut best = Incumbent::new(goal.value_of(&root.taken), root.taken.clone(), &terms);

    let mut local = LocalSearch::new(&goal, &root, seed);
    local.offer(&mut best);
    let mut priced = root.clone();
    priced.matrix.prices = goal.worth_of_rows(&root).collect();
    // At the best prices, a row that is missed costs its worth, and one that is covered often nothing.
    for &column in local.draft.tally.chosen() {
        let rows = root.matrix.columns[column].iter();
        rows.for_each(|&row| priced.matrix.prices[row as usize] *= 0.4);
    }
    let mut tree = Tree::new(&goal, priced);
    let (mut efforts, mut found_at) = (efforts(), 0);
    let stop = loop {
        let before = best.value;
        let effort = efforts.next().unwrap_or_default().min(allowance.work_left().div_ceil(2));
        take_turns(&mut tree, &goal, &mut best, effort, allowance, |best, meter| {
            local.advance(best, meter);
        });
        found_at = if best.value < before { allowance.evaluations() } else { found_at };
        let stop = allowance.report(None, found_at);
        if let Some(stop) = tree.is_exhausted().then_some(StopReason::Converged).or(stop) {
            break stop;
        }
    };
    let upper_bound = ((goal.start - best.floor(tree.bound())) / scale).min(1.0);
    greedy::drop_spare(&model.matrix, &mut best.columns, |test| !required[test as usize]);
    Fullest { tests: best.columns, upper_bound, stop }
}

struct Knapsack<'a> {
    model: &'a Model<'a>,
    weights: Gain,
    limit: f64,
    /// The value to minimize is this less the gain. It stays well above 0 and its rounding errors.
    start: f64,
}

impl Knapsack<'_> {
    fn value_of(&self, tests: &[u32]) -> f64 {
        self.start - self.model.gain_of(tests).dot(self.weights)
    }

    fn worth_of_rows(&self, node: &Node) -> impl Iterator<Item = f64> {
        node.matrix.row_ids.iter().map(|&row| self.model.worth[row as usize].dot(self.weights))
    }

    fn bonus(&self, node: &Node, column: u32) -> f64 {
        self.model.rates[node.matrix.column_ids[column as usize] as usize] * self.weights.faults
    }
}

impl Goal for Knapsack<'_> {
    const EMPTY: Empty = Empty::Keep;

    fn simplify(&self, mut node: Node, meter: &mut Meter<'_>) -> Option<Node> {
        let room = Some(self.limit - node.spent).filter(|&room| room >= 0.0)?;
        let matrix = &node.matrix;
        let cost = |column: u32| matrix.costs[column as usize];
        let is_useless = |column| cost(column) > room || self.model.is_idle(matrix, column);
        let mut is_useless: Vec<_> = matrix.all_columns().map(is_useless).collect();
        let is_replaceable = |column| self.bonus(&node, column) == 0.0;
        reduce::mark_dominated_columns(matrix, &mut is_useless, is_replaceable, meter);
        let mut demands = vec![0; matrix.height()];
        for column in matrix.all_columns().filter(|&column| !is_useless[column as usize]) {
            matrix.columns[column].iter().for_each(|&row| demands[row as usize] = 1);
        }
        node.matrix.demands = demands;
        let fate = |c| if is_useless[c as usize] { Fate::Leave } else { Fate::Open };
        Some(node.decide(fate, Empty::Keep))
    }

    fn offset(&self, node: &Node) -> f64 {
        self.value_of(&node.taken) - self.worth_of_rows(node).sum::<f64>()
    }

    fn price_ranges(&self, node: &Node) -> (Vec<f64>, Vec<f64>) {
        (self.worth_of_rows(node).collect(), self.worth_of_rows(node).collect())
    }

    fn relax(&self, node: &Node, incomes: &mut [f64], usage: &mut [f64]) -> f64 {
        let costs = &node.matrix.costs;
        (0..).zip(&mut *incomes).for_each(|(column, income)| *income += self.bonus(node, column));
        let ratio = |column: usize| incomes[column] / costs[column].max(1e-100);
        let mut ranked: Vec<_> = (0..costs.len()).map(|column| (ratio(column), column)).collect();
        let room = self.limit - node.spent;
        let rate = fill_knapsack(&mut ranked, costs, room, usage);
        let mut value = -rate * room;
        for (reduced, cost) in incomes.iter_mut().zip(costs) {
            *reduced = rate * cost - *reduced;
            value += reduced.min(0.0);
        }
        value
    }

    fn complete(&self, node: &Node, best: &mut Incumbent, meter: &mut Meter<'_>) {
        let mut draft = Draft::new(self.model, &node.matrix);
        draft.fill(node.matrix.all_columns(), self.weights, self.limit - node.spent);
        let tests = node.with(draft.tally.chosen());
        meter.spend(2 * draft.tally.work + self.model.matrix.height());
        best.offer(self.value_of(&tests), || tests);
    }
}

struct LocalSearch<'a> {
    goal: &'a Knapsack<'a>,
    root: &'a Node,
    draft: Draft<'a>,
    rng: SearchRng,
}

impl<'a> LocalSearch<'a> {
    fn new(goal: &'a Knapsack<'a>, root: &'a Node, seed: Seed) -> Self {
        let mut draft = Draft::new(goal.model, &root.matrix);
        draft.gain = goal.model.gain_of(&root.taken);
        let mut search = Self { goal, root, draft, rng: fast_rng(seed) };
        search.refill(&[]);
        search
    }

    fn score(&self) -> f64 {
        self.draft.gain.dot(self.goal.weights)
    }

    fn room(&self) -> f64 {
        self.goal.limit - self.root.spent
    }

    fn offer(&self, best: &mut Incumbent) {
        if self.goal.start - self.score() <= best.cutoff() {
            let tests = self.root.with(self.draft.tally.chosen());
            if self.goal.model.matrix.cost_of(&tests) <= self.goal.limit {
                best.offer(self.goal.value_of(&tests), || tests);
            }
        }
    }

    fn refill(&mut self, banned: &[u32]) {
        let (columns, weights, room) =
            (self.root.matrix.all_columns(), self.goal.weights, self.room());
        self.draft.fill(columns.clone().filter(|column| !banned.contains(column)), weights, room);
        self.draft.drop_spare(weights);
        self.draft.fill(columns, weights, room);
    }

    fn advance(&mut self, best: &mut Incumbent, meter: &mut Meter<'_>) {
        while !meter.is_spent() && self.root.matrix.width() > 0 {
            let (before, score) = (self.draft.tally.chosen().to_vec(), self.score());
            let removed = self.tear();
            self.refill(&removed);
            self.offer(best);
            // Now and then it accepts the loss of a small part of what a test is worth.
            let typical = score / (before.len() + self.root.taken.len() + 1) as f64;
            if self.score() < score - 0.02 * typical * self.rng.random::<f64>().powi(8) {
                self.draft.load(&before);
            }
            meter.spend(std::mem::take(&mut self.draft.tally.work) + 10 * before.len() + 100);
        }
    }

    /// Removes a few columns, or forces one in and removes the worst until the rest fit.
    fn tear(&mut self) -> Vec<u32> {
        let mut removed = Vec::new();
        if self.rng.random() {
            for _ in 0..self.rng.random_range(1..5) {
                let Some(&column) = self.draft.tally.chosen().choose(&mut self.rng) else { break };
                self.draft.toggle(column);
                removed.push(column);
            }
            return removed;
        }
        let forced = self.rng.random_range(self.root.matrix.all_columns());
        self.draft.toggle(forced);
        let mut queue = Queue::to_remove(&self.draft, self.goal.weights);
        while self.draft.tally.cost > self.room() {
            match queue.pop(&self.draft) {
                Some(column) if column != forced => self.draft.toggle(column),
                Some(_) => {}
                None => break,
            }
        }
        removed.push(forced);
        removed
    }
}
