use std::array::from_fn;

use rand::RngExt;

use super::Sampler;
use super::annealing::{geometric, sweep_cost};
use super::driver::{Driver, Plan};
use super::job::Job;
use crate::kernel::{Bits, Graph, LANES, Landscape, Pack, Walker, Weight, with_graph};
use crate::{Error, Model, SampleSet, Settings};

const SWEEPS_BETWEEN_EXCHANGES: usize = 2;

/// Parallel tempering: 32 replicas at fixed temperatures, which neighbours exchange by the
/// Metropolis rule. A read gives the best state that any of its replicas had at an exchange.
///
/// By default it makes 2 reads of 1,000 sweeps, at temperatures that it measures from the model.
#[derive(Debug, Clone, Default)]
pub struct ParallelTempering {
    temperatures: Option<(f64, f64)>,
}

impl ParallelTempering {
    /// With the measured temperatures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Spaces the temperatures geometrically from `hot` to `cold` instead, in units of energy.
    #[must_use]
    pub fn temperatures(self, hot: f64, cold: f64) -> Self {
        Self { temperatures: Some((hot, cold)) }
    }
}

impl Sampler for ParallelTempering {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let driver = Driver::new(model, settings)?;
        let landscape = Landscape::new(model, geometric(self.temperatures)?, false);
        let ladder =
            from_fn(|rung| landscape.schedule.temperature(rung as f64 / (LANES - 1) as f64));
        let sweeps = settings.sweeps.unwrap_or(1_000);
        with_graph!(landscape.thermal(), |graph| {
            driver.run(Plan::new(2, sweeps as f64 * sweep_cost(graph, LANES)), &|job| {
                let best = temper(graph, &ladder, sweeps, settings.target, job);
                Ok(vec![landscape.settled(best)])
            })
        })
    }
}

fn temper<T: Weight>(
    graph: &Graph<T>,
    ladder: &[f64; LANES],
    sweeps: u64,
    target: Option<f64>,
    job: &mut Job<'_>,
) -> Bits {
    let mut pack = Pack::new(graph, [job.warm_start(0); LANES], &mut job.noise);
    let (mut lane_on, mut temperatures): ([usize; LANES], _) = (from_fn(|rung| rung), *ladder);
    let (mut best, mut lowest) = (pack.bits(0), f64::INFINITY);
    for (sweep, _) in job.course(sweeps, graph.variables()).enumerate() {
        pack.sweep(temperatures, &mut job.noise);
        if sweep % SWEEPS_BETWEEN_EXCHANGES != 0 {
            continue;
        }
        let energies = pack.energies();
        let leader = (0..LANES).min_by(|&a, &b| energies[a].total_cmp(&energies[b])).unwrap_or(0);
        if energies[leader] < lowest {
            (best, lowest) = (pack.bits(leader), energies[leader]);
            if graph.reaches(lowest, target) {
                break;
            }
        }
        for rung in (sweep / SWEEPS_BETWEEN_EXCHANGES % 2..LANES - 1).step_by(2) {
            let (hotter, colder) = (lane_on[rung], lane_on[rung + 1]);
            let gap = (energies[hotter] - energies[colder]) * graph.unit;
            if job.noise.rng.random::<f64>() < (gap / ladder[rung] - gap / ladder[rung + 1]).exp() {
                lane_on.swap(rung, rung + 1);
                temperatures.swap(hotter, colder);
            }
        }
    }
    Walker::new(graph, &best).quenched()
}
