//! Branch and bound over the values of a QUBO, from its last variable down.
//!
//! The first eight variables are *tabled*: a node holds the energy of all 256 of their combinations,
//! so they need no branches. A variable that is still free adds at least its field plus its negative
//! couplers to lower variables, or nothing. A node is dropped if even that cannot beat what was found.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use sbst_traits::{Deadline, StopReason, require};

use super::Sampler;
use super::driver::Driver;
use crate::kernel::{Bits, LANES};
use crate::samples::reaches;
use crate::{Error, Model, Sample, SampleSet, Settings};

/// The variables whose combinations are all held in one table.
const TABLED: usize = 8;
pub(super) const MOST_READS: u64 = 1 << 20;

/// Exact search for small models: branch and bound, on one thread.
///
/// It returns the `reads` states of lowest energy, or one by default, and ignores sweeps and seeds.
/// The result is [`optimal`](SampleSet::optimal) unless a limit ended the search.
#[derive(Debug, Clone, Copy, Default)]
pub struct Exact;

impl Exact {
    /// A larger model is refused. Its time may double with each variable.
    pub const MAX_VARIABLES: usize = 48;
}

impl Sampler for Exact {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let driver = Driver::new(model, settings)?;
        let (variables, wanted) = (model.variables(), settings.reads.unwrap_or(1));
        let limits = [
            ("the number of variables", variables as u64, Self::MAX_VARIABLES as u64),
            ("the number of reads", wanted, MOST_READS),
        ];
        for (name, count, most) in limits {
            require(
                count <= most,
                name,
                count,
                format_args!("at most {most} for an exact search"),
            )?;
        }

        let mut search = Tree::new(&model.as_qubo(), wanted as usize, driver.clock);
        search.target = settings.target;
        let stop = search.branch(variables, 0).err();
        search.trim();

        let mut set = SampleSet::empty(model.vartype(), model.label_set().clone());
        for &(_, state) in &search.found {
            let bits: Bits = (0..variables).map(|variable| state >> variable & 1 == 1).collect();
            set.add(Sample::from_bits(model, &bits)?);
        }
        if stop.is_some() {
            driver.warm_starts.iter().for_each(|start| set.add(start.clone()));
        }
        (set.stop, set.optimal) = (stop.unwrap_or(StopReason::Converged), stop.is_none());
        set.finished(settings.samples_to_keep())
    }
}

/// What is known once the variables from some index up have values, and the others count as 0.
#[derive(Clone)]
struct Node {
    /// The energy for each combination of the tabled variables.
    table: [f64; 1 << TABLED],
    /// The lowest of those.
    lowest: f64,
    /// The fields of the variables that are not tabled, without their couplers to those that are.
    fields: [f64; Exact::MAX_VARIABLES],
}

struct Tree<'a> {
    tabled: usize,
    /// For each variable, its couplers as a node. Setting it to 1 adds that.
    couplers: Vec<Node>,
    /// For each variable, the least that its couplers to lower variables can add.
    best_case: Vec<f64>,
    /// The nodes on the way down, so that no energy is a long chain of rounded sums.
    path: Vec<Node>,
    wanted: usize,
    found: Vec<(f64, u64)>,
    /// Only a lower energy is of use.
    limit: f64,
    target: Option<f64>,
    clock: Deadline<'a>,
    leaves: u64,
}

impl<'a> Tree<'a> {
    fn new(qubo: &Model, wanted: usize, clock: Deadline<'a>) -> Self {
        let (variables, linear) = (qubo.variables(), qubo.linear());
        let tabled = variables.min(TABLED);
        let mut matrix = vec![[0.0; Exact::MAX_VARIABLES]; variables];
        qubo.terms().for_each(|(lower, higher, weight)| matrix[higher][lower] = weight);
        let node = |fields: [f64; Exact::MAX_VARIABLES]| {
            let mut table = [0.0; 1 << TABLED];
            for ones in 1..table.len() {
                table[ones] = table[ones & (ones - 1)] + fields[ones.trailing_zeros() as usize];
            }
            Node { table, lowest: 0.0, fields }
        };
        let couplers: Vec<_> = matrix.iter().copied().map(node).collect();

        let mut root = Node {
            table: [f64::INFINITY; 1 << TABLED],
            ..node(from_fn(|i| linear.get(i).copied().unwrap_or(0.0)))
        };
        root.table[0] = qubo.offset();
        for ones in 1..1usize << tabled {
            let (highest, rest) = (ones.ilog2() as usize, ones ^ 1 << ones.ilog2());
            root.table[ones] = root.table[rest] + linear[highest] + couplers[highest].table[rest];
        }
        root.lowest = lowest(&root.table);
        Self {
            tabled,
            couplers,
            best_case: matrix
                .iter()
                .map(|row| row.iter().map(|weight| weight.min(0.0)).sum())
                .collect(),
            path: vec![root; variables - tabled + 1],
            wanted,
            found: Vec::new(),
            limit: f64::INFINITY,
            target: None,
            clock,
            leaves: 0,
        }
    }

    /// Tries all values of the variables below `free`. Those of the others are in `state`.
    fn branch(&mut self, free: usize, state: u64) -> Result<(), StopReason> {
        let depth = state.count_ones() as usize;
        let node = &self.path[depth];
        let gains = (self.tabled..free).map(|i| (node.fields[i] + self.best_case[i]).min(0.0));
        if node.lowest + gains.sum::<f64>() < self.limit {
            if free == self.tabled {
                self.collect(depth, state)?;
            } else {
                self.branch(free - 1, state)?;
                self.set_to_one(free - 1, depth);
                self.branch(free - 1, state | 1 << (free - 1))?;
            }
        }
        self.leaves += 1;
        if self.leaves.is_multiple_of(1_024) {
            self.clock.reason().map_or(Ok(()), Err)
        } else {
            Ok(())
        }
    }

    fn set_to_one(&mut self, variable: usize, depth: usize) {
        let (above, below) = self.path.split_at_mut(depth + 1);
        let (parent, child, couplers) = (&above[depth], &mut below[0], &self.couplers[variable]);
        dispatch!(Level::new(), _ => {
            for ones in 0..child.table.len() {
                child.table[ones] = parent.table[ones] + (couplers.table[ones] + parent.fields[variable]);
            }
            for other in 0..child.fields.len() {
                child.fields[other] = parent.fields[other] + couplers.fields[other];
            }
            child.lowest = lowest(&child.table);
        });
    }

    fn collect(&mut self, depth: usize, state: u64) -> Result<(), StopReason> {
        let Node { table, lowest, .. } = &self.path[depth];
        let useful = table.iter().zip(0..).filter(|&(&energy, _)| energy < self.limit);
        self.found.extend(useful.map(|(&energy, ones)| (energy, state | ones)));
        let reached = self.target.is_some_and(|target| reaches(*lowest, target));
        if self.found.len() >= 2 * self.wanted {
            self.trim();
        }
        if reached { Err(StopReason::Target) } else { Ok(()) }
    }

    fn trim(&mut self) {
        self.found.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.found.truncate(self.wanted);
        self.limit = self.found.get(self.wanted - 1).map_or(f64::INFINITY, |last| last.0);
    }
}

#[inline(always)]
fn lowest(table: &[f64; 1 << TABLED]) -> f64 {
    let mut lanes = [f64::INFINITY; LANES];
    for chunk in table.as_chunks::<LANES>().0 {
        for (lane, &energy) in lanes.iter_mut().zip(chunk) {
            *lane = if energy < *lane { energy } else { *lane };
        }
    }
    lanes.into_iter().fold(f64::INFINITY, f64::min)
}
