//! Steps that shrink a covering problem and keep at least one of its cheapest solutions.

use crate::search::{Empty, Fate, Matrix, Meter, Node, Sets, sum_at};

/// The work that one search for subsets may take, beyond a few passes over the matrix.
const SUBSET_WORK: usize = 60_000_000;
/// Above this size, another round must be earned by the progress of the last.
const LARGE: usize = 100_000;
/// Above this size, the search for subsets would give up long before it paid for its setup.
const HUGE: usize = 40_000_000;

/// Repeats all steps while they pay. `None` if some row has too few columns.
pub fn reduce(mut node: Node, subsets: Subsets, meter: &mut Meter<'_>) -> Option<Node> {
    for round in 0.. {
        let size = node.matrix.size();
        meter.spend(4 * size);
        let forced = forced_columns(&node.matrix)?;
        if forced.contains(&true) {
            let fate = |c| if forced[c as usize] { Fate::Take } else { Fate::Open };
            node = node.decide(fate, Empty::Drop);
        }
        if node.matrix.size() > HUGE || size > LARGE && meter.is_interrupted() {
            break;
        }
        let mut is_useless = overpriced_columns(&node.matrix);
        let mut has_shrunk = is_useless.contains(&true);
        // Looking for subsets is the dearest step, so it waits until the others have done theirs.
        if subsets == Subsets::Find && 8 * count(&is_useless) <= node.matrix.width() {
            let Matrix { columns, demands, .. } = &node.matrix;
            let is_replaceable = |c| columns[c].iter().all(|&row| demands[row as usize] == 1);
            has_shrunk |=
                mark_dominated_columns(&node.matrix, &mut is_useless, is_replaceable, meter);
            has_shrunk |= clear_implied_rows(&mut node.matrix, meter);
        }
        if !has_shrunk {
            break;
        }
        let fate = |c| if is_useless[c as usize] { Fate::Leave } else { Fate::Open };
        node = node.decide(fate, Empty::Drop);
        let is_slow = node.matrix.size() > size - size / 20;
        if is_slow && (round + 1) * size > 20 * LARGE {
            break;
        }
    }
    Some(node)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subsets {
    Find,
    Skip,
}

fn count(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}

/// Those that cost nothing, and those of a row that needs all its columns.
fn forced_columns(matrix: &Matrix) -> Option<Vec<bool>> {
    let counts = matrix.columns.counts(matrix.height());
    let spare = counts.iter().zip(&matrix.demands).map(|(count, &need)| count.checked_sub(need));
    let is_tight = spare.map(|spare| Some(spare? == 0)).collect::<Option<Vec<_>>>()?;
    let any_tight = is_tight.contains(&true);
    let is_forced = |(rows, &cost): (&[u32], &f64)| {
        cost <= 0.0 || any_tight && rows.iter().any(|&row| is_tight[row as usize])
    };
    Some(matrix.columns.iter().zip(&matrix.costs).map(is_forced).collect())
}

/// Those that cost more than the cheapest columns of their rows together.
fn overpriced_columns(matrix: &Matrix) -> Vec<bool> {
    let cheapest = cheapest_replacements(matrix);
    let columns = matrix.columns.iter().zip(&matrix.costs);
    columns.map(|(rows, &cost)| cost > sum_at(&cheapest, rows)).collect()
}

/// What each row costs at most. Where it needs several columns, the cheapest may be in use.
pub fn cheapest_replacements(matrix: &Matrix) -> Vec<f64> {
    let mut cheapest = matrix.row_minima(|cost, _| cost);
    let repeated = cheapest.iter_mut().zip(&matrix.demands).filter(|(_, demand)| **demand > 1);
    repeated.for_each(|(cost, _)| *cost = f64::INFINITY);
    cheapest
}

/// Marks those whose rows all lie in another column that costs no more.
pub fn mark_dominated_columns(
    matrix: &Matrix,
    is_useless: &mut [bool],
    is_replaceable: impl Fn(u32) -> bool,
    meter: &mut Meter<'_>,
) -> bool {
    let mut finder = Supersets::new(&matrix.columns, matrix.rows());
    let mut has_marked = false;
    for column in matrix.all_columns() {
        let cost = matrix.costs[column as usize];
        if is_useless[column as usize] || !is_replaceable(column) {
            continue;
        }
        let is_rival = |other| matrix.costs[other as usize] <= cost && !is_useless[other as usize];
        if finder.of(column, is_rival).next().is_some() {
            (is_useless[column as usize], has_marked) = (true, true);
        }
        if finder.work > SUBSET_WORK / 2 {
            break;
        }
    }
    meter.spend(finder.work);
    has_marked
}

/// Clears the demand of each row that is met whenever another one is, and hands that its price.
fn clear_implied_rows(matrix: &mut Matrix, meter: &mut Meter<'_>) -> bool {
    let (mut demands, mut prices) = (matrix.demands.clone(), matrix.prices.clone());
    let mut finder = Supersets::new(matrix.rows(), &matrix.columns);
    let mut shortest_first: Vec<u32> = (0..matrix.height() as u32).collect();
    shortest_first.sort_by_key(|&row| matrix.rows()[row].len());
    let mut implied = Vec::new();
    for row in shortest_first {
        let demand = demands[row as usize];
        if demand > 0 && finder.work <= SUBSET_WORK {
            implied.extend(finder.of(row, |other| (1..=demand).contains(&demands[other as usize])));
        }
        for other in implied.drain(..) {
            demands[other as usize] = 0;
            prices[row as usize] += prices[other as usize];
        }
    }
    meter.spend(finder.work);
    (matrix.demands, matrix.prices) = (demands, prices);
    matrix.demands.contains(&0)
}

struct Supersets<'a> {
    sets: &'a Sets,
    transposed: &'a Sets,
    /// A bit for each member, folded into one word. It rules out most pairs.
    signatures: Vec<u64>,
    work: usize,
}

impl<'a> Supersets<'a> {
    fn new(sets: &'a Sets, transposed: &'a Sets) -> Self {
        let signature = |set: &[u32]| set.iter().fold(0, |bits, member| bits | 1 << (member % 64));
        Self { sets, transposed, signatures: sets.iter().map(signature).collect(), work: 0 }
    }

    /// The other sets that hold all of `set`, among those that are `wanted`.
    fn of(&mut self, set: u32, wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
        let Self { sets, transposed, signatures, work } = self;
        let (own, signature) = (&sets[set], signatures[set as usize]);
        let lists = own.iter().map(|&member| &transposed[member]);
        let candidates = lists.min_by_key(|list| list.len()).unwrap_or_default();
        *work += 4 * own.len() + 3 * candidates.len();
        candidates.iter().copied().filter(move |&other| {
            signature & !signatures[other as usize] == 0
                && other != set
                && wanted(other)
                && is_subset(own, &sets[other], work)
        })
    }
}

fn is_subset(small: &[u32], large: &[u32], work: &mut usize) -> bool {
    let mut rest = large.iter();
    let holds = small.len() <= large.len()
        && small.iter().all(|member| rest.find(|&other| other >= member) == Some(member));
    *work += 20 + 2 * (large.len() - rest.len());
    holds
}
