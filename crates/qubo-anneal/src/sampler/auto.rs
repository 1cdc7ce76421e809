//! The default sampler: [`Reduction`], then [`Exact`] or reads of an anneal and a tabu search.
//!
//! Effort is planned in *cycles*, an estimate of processor time from the model's size and degree.
//! Unlike the clock it is the same in every run, so a seed repeats. A read of `s` sweeps anneals for
//! `s · sweep_cycles`, and then makes as many tabu moves as give those `tabu_share` of the whole.
//! Nobody knows how long a read must be, so reads grow geometrically, and the short ones waste only
//! a fixed share of the work. Only a run with nothing but a time limit goes by the clock.

use sbst_traits::Deadline;

use super::annealing::{anneal_one, replicas, sweep_cost};
use super::driver::{Driver, Plan, TARGET_CYCLES};
use super::job::Job;
use super::population::anneal_population;
use super::{Exact, Sampler, Tabu, exact};
use crate::kernel::{Bits, LANES, Landscape, TabuSearch, with_graph};
use crate::model::Reduction;
use crate::{Error, Model, Sample, SampleSet, Settings};

const MOST_EXACT_VARIABLES: usize = 24;
/// In a larger model, one long anneal beats 32 short ones.
const MOST_POPULATION_VARIABLES: usize = 50_000;
/// With this many neighbours or more, tabu search does about as well as annealing.
const DENSE: f64 = 50.0;

/// How many times longer a sweep takes with joint flips.
const PAIR_SWEEPS: f64 = 4.0;

const FIRST_SWEEPS: f64 = 50.0;
/// Each read is this much longer than the last.
const GROWTH: f64 = 1.3;
/// Towards a target, reads grow by this many sweeps each, until this factor is more. Where the
/// minimum lies in a rare valley, many short reads find it sooner than a few long ones.
const TARGET_GROWTH: (f64, f64) = (100.0, 1.07);
/// The sweeps of each read when the number of reads is given.
const FIXED_SWEEPS: u64 = 1_000;
/// The cycles after which a run without limits stops, unless its reads agree sooner.
const DEFAULT_CYCLES: f64 = 4e9;
/// With a time limit alone, a thread's reads get these shares of the time that is left.
const TIME_SHARES: [f64; 3] = [0.02, 0.12, 1.0];

/// The default sampler, which needs no tuning. It looks for the minimum, not for a fair spread.
///
/// It first removes the variables whose values follow from others, and solves the rest exactly if
/// 24 or fewer remain. Otherwise each read is an anneal, of a population unless the model is very
/// large or dense, followed by tabu search. Each read is fused with the best one before it.
///
/// | Limits | Reads |
/// |---|---|
/// | None | grow longer until four agree, or for about two seconds of one core |
/// | A target or stagnation | grow longer until that limit is met |
/// | Time alone | are three to a thread, and fill the time |
/// | Reads or sweeps | are all of one length, by default 1,000 sweeps |
#[derive(Debug, Clone, Copy, Default)]
pub struct Auto;

impl Sampler for Auto {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        if model.variables() <= MOST_EXACT_VARIABLES {
            let reads = settings.reads.map(|reads| reads.min(exact::MOST_READS));
            return Exact.sample(model, &Settings { reads, ..settings.clone() });
        }
        let clock = Deadline::new(&(), settings.time);
        let reduction = Reduction::of(model)?;
        let mut reduced = Settings { time: clock.left(), ..settings.clone() };
        let Some(reduction) = reduction else { return search(model, &reduced) };
        for values in &mut reduced.warm_starts {
            model.vartype().check(values, model.variables())?;
            *values = reduction.project(values);
        }
        let mut set = self.sample(&reduction.model, &reduced)?;
        set.labels = model.label_set().clone();
        for Sample { values, energy, .. } in &mut set.samples {
            *values = reduction.lift(values);
            *energy = model.energy(values)?;
        }
        set.finished(usize::MAX)
    }
}

fn search(model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
    let driver = Driver::new(model, settings)?;
    let mix = Mix::new(model);
    let longest = (TARGET_CYCLES / mix.sweep_cycles).max(1.0);
    let fixed = settings.sweeps.or(settings.reads.is_some().then_some(FIXED_SWEEPS));
    let grown = |read: f64| match settings.target {
        Some(_) => TARGET_GROWTH.0 * TARGET_GROWTH.1.powf(read).max(read + 1.0),
        None => FIRST_SWEEPS * GROWTH.powf(read),
    };
    let sweeps_of = |read: u64| fixed.unwrap_or(grown(read as f64).min(longest) as u64);
    let reads_within = |cycles: f64| {
        let mut left = cycles * (1.0 - mix.tabu_share) / mix.sweep_cycles;
        let fits = |&read: &u64| {
            // Setting up and scoring a read take about as long as 20 sweeps.
            left -= sweeps_of(read) as f64 + 20.0;
            left >= 0.0
        };
        (0..).take_while(fits).count().max(1) as u64
    };
    let variables = model.variables() as f64;
    let plan = Plan {
        width: 1,
        default_reads: reads_within(DEFAULT_CYCLES),
        target_reads: if settings.target.is_some() { reads_within(TARGET_CYCLES) } else { 0 },
        fuse_on: Some(&mix.landscape.exact),
        // Short reads can agree on a poor energy, above all where energies are small whole numbers.
        may_converge_after: Some(reads_within(20.0 * variables * mix.sweep_cycles)),
    };
    let only_time = settings.time.is_some()
        && fixed.or(settings.stagnation).is_none()
        && settings.target.is_none();
    if !only_time {
        let read = |job: &mut Job<'_>| mix.read(sweeps_of(job.first), settings.target, job);
        return driver.run(plan, &|job| Ok(vec![read(job)]));
    }
    let threads = driver.threads() as u64;
    driver.run(plan, &|job| {
        let round = (job.first / threads) as usize;
        job.clock = job.clock.part(*TIME_SHARES.get(round).unwrap_or(&1.0));
        Ok(vec![mix.read(u64::MAX, None, job)])
    })
}

/// How the reads of one model are made.
struct Mix {
    landscape: Landscape,
    is_population: bool,
    /// The part of a read's time that goes to tabu search.
    tabu_share: f64,
    sweep_cycles: f64,
    move_cycles: f64,
}

impl Mix {
    fn new(model: &Model) -> Self {
        let is_small = model.variables() <= MOST_POPULATION_VARIABLES;
        let landscape = Landscape::new(model, None, is_small);
        let has_pairs = !landscape.pairs.is_empty();
        let (replicas, sweep_cycles, degree) = with_graph!(landscape.thermal(), |graph| {
            let replicas = match (has_pairs, is_small) {
                (true, _) => LANES,
                (false, true) => replicas(graph, u64::MAX),
                (false, false) => 1,
            };
            let slowdown = if has_pairs { PAIR_SWEEPS } else { 1.0 };
            (replicas, sweep_cost(graph, replicas) * slowdown, graph.degree())
        });
        Self {
            is_population: replicas > 1,
            tabu_share: if has_pairs || degree >= DENSE { 0.4 } else { 0.05 },
            sweep_cycles,
            move_cycles: with_graph!(&landscape.exact, |graph| TabuSearch::move_cost(graph)),
            landscape,
        }
    }

    fn read(&self, sweeps: u64, target: Option<f64>, job: &mut Job<'_>) -> Bits {
        let (landscape, whole) = (&self.landscape, job.clock);
        job.clock = whole.part(1.0 - self.tabu_share);
        let annealed = with_graph!(landscape.thermal(), |graph| if self.is_population {
            anneal_population(graph, landscape, sweeps, job)
        } else {
            anneal_one(graph, &landscape.schedule, sweeps, job)
        });
        job.clock = whole;
        let cycles = sweeps as f64 * self.sweep_cycles * self.tabu_share / (1.0 - self.tabu_share);
        let moves = (cycles / self.move_cycles) as u64;
        with_graph!(&landscape.exact, |graph| Tabu::new()
            .search(graph, &annealed, moves, target, job))
    }
}
