//! Sampling a model one part at a time.
//!
//! A *part* is a set of variables. *Clamping* fixes all others at their values, which turns each
//! coupler that leaves the part into a linear weight or nothing. The clamped model differs from the
//! whole by a constant, so an answer that is no worse for the part is no worse for the whole, and a
//! read's energy never rises. A *pass* grows parts from shuffled *roots* until all are covered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use rand::Rng;
use rand::seq::SliceRandom;
use sbst_traits::{Observer, require};

use super::Sampler;
use super::driver::{Driver, Plan};
use super::job::Job;
use crate::kernel::{AnyGraph, Bits, Graph, Link, Walker, Weight, with_graph};
use crate::{Error, Model, SampleSet, Settings, Vartype};

/// A read ends after this many passes without a lower energy.
const PATIENCE: u64 = 3;

/// Samples a large model with a sampler that takes only small ones, such as a real annealer.
///
/// A read starts from a local minimum and makes passes over the model. Each step of a pass grows a
/// part from one variable, always by the neighbour that would then be cheapest to flip. It fixes
/// all other variables, has the inner sampler solve the part, and keeps the answer unless it is
/// worse. Each read is then fused with the best one before it.
///
/// `sweeps` limits the passes; a read also ends after three passes without gain. By default it
/// makes one read. Parts are QUBOs with the large model's units.
#[derive(Debug, Clone)]
pub struct Decomposition<S> {
    sampler: S,
    size: usize,
    reads: Option<u64>,
    sweeps: Option<u64>,
}

impl<S: Sampler> Decomposition<S> {
    /// Hands `sampler` parts of at most `size` variables.
    pub fn new(sampler: S, size: usize) -> Self {
        Self { sampler, size, reads: None, sweeps: None }
    }

    /// Sets the reads of each part. By default the inner sampler chooses.
    #[must_use]
    pub fn part_reads(self, reads: u64) -> Self {
        Self { reads: Some(reads), ..self }
    }

    /// Sets the sweeps of each part's reads. By default the inner sampler chooses.
    #[must_use]
    pub fn part_sweeps(self, sweeps: u64) -> Self {
        Self { sweeps: Some(sweeps), ..self }
    }
}

impl<S: Sampler> Sampler for Decomposition<S> {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let Self { ref sampler, size, reads, sweeps } = *self;
        Decomposition { sampler: sampler as &dyn Sampler, size, reads, sweeps }.run(model, settings)
    }
}

/// The work is compiled once, and not for each inner sampler.
impl Decomposition<&dyn Sampler> {
    fn run(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let driver = Driver::new(model, settings)?;
        require(self.size > 0, "the size of a part", self.size, "at least 1")?;
        let exact = AnyGraph::exact(model);
        // The inner sampler's cost is unknown, and may be money.
        let plan = Plan { target_reads: 10, fuse_on: Some(&exact), ..Plan::new(1, 0.0) };
        driver.run(plan, &|job| {
            Ok(vec![with_graph!(&exact, |graph| self.read(graph, settings, job))?])
        })
    }

    fn read<T: Weight>(
        &self,
        graph: &Graph<T>,
        settings: &Settings<'_>,
        job: &mut Job<'_>,
    ) -> Result<Bits, Error> {
        let mut walker = Walker::new(graph, &job.start(graph.variables()));
        walker.quench();
        let (mut roots, mut stalled): (Vec<_>, _) = ((0..graph.variables()).collect(), 0);
        'passes: for _ in 0..settings.sweeps.unwrap_or(u64::MAX) {
            roots.shuffle(&mut job.noise.rng);
            let (before, mut covered) = (walker.energy, vec![false; roots.len()]);
            let mut waiting = roots.iter().copied();
            while let Some(root) = waiting.find(|&root| !covered[root]) {
                if job.clock.cancelled() || graph.reaches(walker.energy, settings.target) {
                    break 'passes;
                }
                let others = waiting.clone().filter(|&other| !covered[other]);
                let part = grow(graph, &walker, [root].into_iter().chain(others), self.size);
                part.iter().for_each(|&variable| covered[variable] = true);
                match self.improve(graph, &mut walker, &part, job) {
                    // An outside program that is stopped has no samples, but this read has.
                    Err(_) if job.clock.cancelled() => break 'passes,
                    result => result?,
                }
            }
            let gained = walker.energy < before - 1e-12 * before.abs();
            stalled = if gained { 0 } else { stalled + 1 };
            if stalled == PATIENCE || self.size >= roots.len() {
                break;
            }
        }
        Ok(walker.quenched())
    }

    fn improve<T: Weight>(
        &self,
        graph: &Graph<T>,
        walker: &mut Walker<'_, T>,
        part: &Part,
        job: &mut Job<'_>,
    ) -> Result<(), Error> {
        let model = clamped(graph, walker, part)?;
        let current: Vec<i8> =
            part.iter().map(|&variable| walker.is_one(variable).into()).collect();
        let settings = Settings { reads: self.reads, sweeps: self.sweeps, ..Settings::new() };
        let settings =
            settings.seed(job.noise.rng.next_u64()).threads(1).keep(1).observer(&job.clock);
        let answer = self.sampler.sample(&model, &settings)?;
        if model.energy(&answer.best().values)? <= model.energy(&current)? {
            let changed = (0..part.len()).filter(|&i| current[i] != answer.best().values[i]);
            walker.flip_all(&changed.map(|i| part[i]).collect::<Vec<_>>());
        }
        Ok(())
    }
}

/// Variables, in the order that they have in the small model.
type Part = IndexSet<usize>;

/// Up to `size` variables that might be flipped together. It starts from the next of `roots`
/// whenever it runs out of neighbours.
fn grow<T: Weight>(
    graph: &Graph<T>,
    walker: &Walker<'_, T>,
    mut roots: impl Iterator<Item = usize>,
    size: usize,
) -> Part {
    let (mut part, mut frontier) = (Part::new(), BinaryHeap::new());
    // What each neighbour's rise would be if the whole part were flipped.
    let mut rises = IndexMap::<usize, f64>::new();
    while part.len() < size {
        let is_current =
            |&Reverse((rise, place)): &Reverse<(i64, usize)>| ordered(rises[place]) == rise;
        let cheapest = std::iter::from_fn(|| frontier.pop()).find(is_current);
        let neighbour =
            cheapest.and_then(|Reverse((_, place))| rises.get_index(place)).map(|entry| *entry.0);
        let Some(variable) = neighbour.or_else(|| roots.next()) else { break };
        if !part.insert(variable) {
            continue;
        }
        for &Link { to, weight } in graph.links(variable) {
            let entry = rises.entry(to as usize);
            let place = entry.index();
            let rise = entry.or_insert_with(|| walker.rise(to as usize));
            *rise += (walker.step(variable) * walker.step(to as usize) * weight).into();
            frontier.push(Reverse((ordered(*rise), place)));
        }
    }
    part
}

/// An integer that sorts as the float does.
fn ordered(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value < 0.0 { -size } else { size }
}

/// The QUBO on `part`, with all other variables fixed at their values.
fn clamped<T: Weight>(
    graph: &Graph<T>,
    walker: &Walker<'_, T>,
    part: &Part,
) -> Result<Model, Error> {
    let mut terms = Vec::new();
    for (place, &variable) in part.iter().enumerate() {
        let mut field = graph.linear[variable];
        for &Link { to, weight } in graph.links(variable) {
            match part.get_index_of(&(to as usize)) {
                Some(other) if other > place => {
                    terms.push((place, other, weight.into() * graph.unit))
                }
                None if walker.is_one(to as usize) => field += weight,
                _ => {}
            }
        }
        terms.push((place, place, field.into() * graph.unit));
    }
    Model::new(Vartype::Binary, vec![0.0; part.len()], terms, 0.0)
}
