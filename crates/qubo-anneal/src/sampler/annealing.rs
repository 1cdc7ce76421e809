use sbst_traits::require;

use super::Sampler;
use super::driver::{Driver, Plan};
use super::job::Job;
use crate::error::require_positive;
use crate::kernel::{Bits, Graph, LANES, Landscape, Pack, Schedule, Walker, Weight, with_graph};
use crate::{Error, Model, SampleSet, Settings};

/// Simulated annealing: Metropolis sweeps at falling temperatures, then a descent.
///
/// By default it makes 32 reads of 1,000 sweeps, on a schedule that it measures from the model.
/// A read with a warm start begins halfway through the schedule.
#[derive(Debug, Clone, Default)]
pub struct SimulatedAnnealing {
    temperatures: Option<(f64, f64)>,
}

impl SimulatedAnnealing {
    /// With the measured schedule.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cools geometrically from `hot` to `cold` instead, in units of energy.
    /// These are the reciprocals of dimod's `beta_range`.
    #[must_use]
    pub fn temperatures(self, hot: f64, cold: f64) -> Self {
        Self { temperatures: Some((hot, cold)) }
    }
}

impl Sampler for SimulatedAnnealing {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let driver = Driver::new(model, settings)?;
        let landscape = Landscape::new(model, geometric(self.temperatures)?, false);
        let sweeps = settings.sweeps.unwrap_or(1_000);
        with_graph!(landscape.thermal(), |graph| {
            let replicas = replicas(graph, settings.reads.unwrap_or(u64::MAX));
            let cycles = sweeps as f64 * sweep_cost(graph, replicas) / replicas as f64;
            let plan = Plan { width: replicas as u64, ..Plan::new(LANES as u64, cycles) };
            driver.run(plan, &|job| {
                let reads = if replicas == 1 {
                    vec![anneal_one(graph, &landscape.schedule, sweeps, job)]
                } else {
                    let pack =
                        anneal_pack(graph, &landscape.schedule, sweeps, job, &mut |_, _, _| {});
                    (0..job.reads).map(|lane| pack.bits(lane)).collect()
                };
                Ok(reads.into_iter().map(|bits| landscape.settled(bits)).collect())
            })
        })
    }
}

/// The schedule between a user's two temperatures, if there are any.
pub(super) fn geometric(temperatures: Option<(f64, f64)>) -> Result<Option<Schedule>, Error> {
    let Some((hot, cold)) = temperatures else { return Ok(None) };
    require_positive("the hot temperature", hot)?;
    require_positive("the cold temperature", cold)?;
    require(cold <= hot, "the cold temperature", cold, format_args!("at most the hot one, {hot}"))?;
    Ok(Some(Schedule::geometric(hot, cold)))
}

/// Whether `reads` are made faster one at a time or a pack at a time: 1 or 32.
pub(super) fn replicas<T: Weight>(graph: &Graph<T>, reads: u64) -> usize {
    let singly = sweep_cost(graph, 1) * reads.min(LANES as u64) as f64;
    if sweep_cost(graph, LANES) < singly { LANES } else { 1 }
}

/// About how many cycles a sweep of 1 or 32 replicas takes. One replica flips few of its variables
/// in a sweep, but a pack flips most of them in some lane.
pub(super) fn sweep_cost<T: Weight>(graph: &Graph<T>, replicas: usize) -> f64 {
    let variables = graph.variables() as f64;
    let per_variable = if replicas == 1 {
        1.0 + 0.17 * (60.0 + graph.flip_cost())
    } else {
        let registers = size_of::<T>() as f64 / 2.0;
        let beyond_the_cache = (variables * registers * 64.0 / 2e6).sqrt().clamp(1.0, 4.0);
        35.0 + 1.6 * graph.degree() * registers * beyond_the_cache
    };
    100.0 + variables * per_variable
}

pub(super) fn anneal_one<T: Weight>(
    graph: &Graph<T>,
    schedule: &Schedule,
    sweeps: u64,
    job: &mut Job<'_>,
) -> Bits {
    let mut walker = Walker::new(graph, &job.start(graph.variables()));
    for progress in job.course(sweeps, graph.variables()) {
        walker.sweep(schedule.temperature(job.stage(progress)), &mut job.noise);
    }
    walker.quenched()
}

/// `after_sweep` is told the progress.
pub(super) fn anneal_pack<'g, T: Weight>(
    graph: &'g Graph<T>,
    schedule: &Schedule,
    sweeps: u64,
    job: &mut Job<'_>,
    after_sweep: &mut dyn FnMut(&mut Pack<'g, T>, f64, &mut Job<'_>),
) -> Pack<'g, T> {
    let starts: [_; LANES] = std::array::from_fn(|lane| job.warm_start(lane));
    let mut pack = Pack::new(graph, starts, &mut job.noise);
    for progress in job.course(sweeps, graph.variables()) {
        pack.sweep([schedule.temperature(job.stage(progress)); LANES], &mut job.noise);
        after_sweep(&mut pack, progress, job);
    }
    pack.quench();
    pack
}
