//! NSGA-II and DIV-GA over a bit for each test.

use itertools::Itertools;
use moea_engine::{Binary, Evaluation, Nsga2, Optimizer, Search};
use rayon::prelude::*;
use sbst_traits::{Seed, StopReason, require};
use serde::{Deserialize, Serialize};

use super::diversity::{self, Drift};
use crate::Result;
use crate::model::Gain;
use crate::search::{Allowance, PARALLEL_EFFORT, fast_rng, pick};
use crate::tradeoff::{Field, Found, Walk};

/// DIV-GA adds new individuals after this many generations.
const INJECTION_PERIOD: u32 = 2;

/// The settings of NSGA-II and DIV-GA. Both cross half of the pairs uniformly, and flip one bit of
/// a child on average.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Genetic {
    /// The individuals in a generation, from 4 to 2,000. By default 200.
    pub population: usize,
    /// By default 500.
    pub generations: u32,
}

impl Default for Genetic {
    fn default() -> Self {
        Self { population: 200, generations: 500 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Diversity {
    Plain,
    Injected,
}

impl Genetic {
    pub(crate) fn validate(self) -> Result<()> {
        let is_valid = (4..=2_000).contains(&self.population);
        Ok(require(is_valid, "the population", self.population, "from 4 to 2000")?)
    }

    pub(crate) fn search(
        self,
        diversity: Diversity,
        field: &Field<'_>,
        most: usize,
        seed: Seed,
        allowance: &Allowance<'_>,
    ) -> Result<Found> {
        let width = field.matrix().width();
        if width == 0 {
            return Ok(field.greedy_front(&[], most, StopReason::Converged));
        }
        let mut builder = Search::builder(Binary::new(width), Nsga2::classic(self.population))
            .seed(seed)
            .crossover_rate(0.5)
            .allow_clones(true);
        if diversity == Diversity::Injected {
            builder = builder.warm_start(diversity::orthogonal_population(self.population, width));
        }
        let mut search = builder.build()?;
        let objectives = Objectives::new(field);
        let (mut drift, mut rng) = (Drift::default(), fast_rng(seed.split(0)));
        let mut stop = StopReason::Evaluations;
        for generation in 0..=self.generations {
            let evaluations = objectives.of_all(search.ask(), allowance);
            search.tell(&evaluations)?;
            if let Some(reason) = allowance.report(None, allowance.evaluations()) {
                stop = reason;
                break;
            }
            if diversity == Diversity::Injected && generation % INJECTION_PERIOD == 0 {
                search.inject(drift.newcomers(&search.population(), &mut rng))?;
            }
        }

        let (mut draft, mut archive) = (field.draft(), field.archive());
        for member in search.best() {
            draft.load(
                &member.solution.iter().positions(|&bit| bit).map(|c| c as u32).collect_vec(),
            );
            archive.add(Walk::start(&draft));
        }
        Ok(field.finish(archive, most, false, stop))
    }
}

/// Cost, and the elements and faults gained, negated.
struct Objectives {
    columns: Vec<Column>,
    worth: Vec<Gain>,
    /// The work of one evaluation, on average.
    work: usize,
}

struct Column {
    cost: f64,
    rate: f64,
    /// Its rows as a bit set, of which only the words that are not zero are stored.
    words: Vec<(usize, u64)>,
}

impl Objectives {
    fn new(field: &Field<'_>) -> Self {
        let matrix = field.matrix();
        let word = |rows: &[u32]| {
            (rows[0] as usize / 64, rows.iter().fold(0, |bits, row| bits | 1 << (row % 64)))
        };
        let rates = pick(&field.model.rates, &matrix.column_ids);
        let columns: Vec<_> = itertools::izip!(matrix.columns.iter(), &matrix.costs, rates)
            .map(|(rows, &cost, rate)| {
                let words = rows.chunk_by(|a, b| a / 64 == b / 64).map(word).collect();
                Column { cost, rate, words }
            })
            .collect();
        let work = matrix.height() + columns.iter().map(|c| c.words.len() + 2).sum::<usize>();
        Self { columns, worth: pick(&field.model.worth, &matrix.row_ids), work }
    }

    fn of_all(&self, individuals: &[Vec<bool>], allowance: &Allowance<'_>) -> Vec<Evaluation> {
        let work = self.work * individuals.len();
        allowance.meter(0).spend(work);
        if work as u64 >= PARALLEL_EFFORT {
            individuals.par_iter().map(|bits| self.of(bits)).collect()
        } else {
            individuals.iter().map(|bits| self.of(bits)).collect()
        }
    }

    fn of(&self, bits: &[bool]) -> Evaluation {
        let (mut cost, mut gain) = (0.0, Gain::default());
        let mut covered = vec![0u64; self.worth.len().div_ceil(64)];
        for (column, _) in self.columns.iter().zip(bits).filter(|(_, bit)| **bit) {
            cost += column.cost;
            gain.faults += column.rate;
            column.words.iter().for_each(|&(word, bits)| covered[word] |= bits);
        }
        for (worth, mut bits) in self.worth.chunks(64).zip(covered) {
            while bits != 0 {
                gain += worth[bits.trailing_zeros() as usize];
                bits &= bits - 1;
            }
        }
        [cost, -gain.elements, -gain.faults].into()
    }
}
