use std::ops::RangeInclusive;

use rand::RngExt;
use sbst_traits::require;

use super::Sampler;
use super::driver::{Driver, Plan};
use super::job::Job;
use crate::kernel::{AnyGraph, Bits, Graph, Noise, TabuSearch, Weight, with_graph};
use crate::{Error, Model, SampleSet, Settings};

const MOVES_BETWEEN_LOOKS: u64 = 128;

/// Iterated tabu search: always the best flip that was not made lately, and a random shake of the
/// best state when that stalls.
///
/// A sweep is one move for each variable. By default it makes 8 reads of 50 sweeps.
#[derive(Debug, Clone, Default)]
pub struct Tabu {
    tenure: Option<RangeInclusive<usize>>,
}

impl Tabu {
    /// With a tenure that changes at each shake, since no one tenure suits all models.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps each flipped variable tabu for a number of moves drawn from `tenure` instead.
    #[must_use]
    pub fn tenure(self, tenure: RangeInclusive<usize>) -> Self {
        Self { tenure: Some(tenure) }
    }

    pub(super) fn search<T: Weight>(
        &self,
        graph: &Graph<T>,
        start: &[bool],
        moves: u64,
        target: Option<f64>,
        job: &mut Job<'_>,
    ) -> Bits {
        let variables = graph.variables();
        if variables == 0 {
            return Bits::new();
        }
        let longest = self.tenure.as_ref().map_or(variables / 2, |tenure| *tenure.end());
        let mut search = TabuSearch::new(graph, start, longest);
        let (mut phase, mut stalled) = (self.phase(variables, &mut job.noise), 0);
        let mut left = moves;
        for _ in job.course(moves.div_ceil(MOVES_BETWEEN_LOOKS), usize::MAX) {
            if graph.reaches(search.best_energy, target) {
                break;
            }
            let (before, count) = (search.best_energy, left.min(MOVES_BETWEEN_LOOKS));
            search.run(count, phase.tenure.clone(), &mut job.noise);
            left -= count;
            stalled = if search.best_energy < before { 0 } else { stalled + count };
            if stalled >= phase.patience {
                (phase, stalled) = (self.phase(variables, &mut job.noise), 0);
                search.shake(phase.shake, &mut job.noise);
            }
        }
        search.into_best()
    }

    /// The best values differ tenfold between kinds of model, so each phase draws its own.
    fn phase(&self, variables: usize, noise: &mut Noise) -> Phase {
        let size = variables as f64;
        let mut between =
            |low: f64, high: f64| (low * (high / low).powf(noise.rng.random())).ceil() as usize;
        let longest = between(8.0, (size / 8.0).max(16.0)).min(variables / 2);
        Phase {
            shake: between(0.03 * size, 0.5 * size),
            tenure: self.tenure.clone().unwrap_or(longest.div_ceil(4)..=longest),
            patience: between(0.3 * size, 15.0 * size) as u64,
        }
    }
}

/// The search from one shake to the next.
struct Phase {
    /// The number of random flips that it starts with.
    shake: usize,
    tenure: RangeInclusive<usize>,
    /// The moves without a new best after which it ends.
    patience: u64,
}

impl Sampler for Tabu {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let driver = Driver::new(model, settings)?;
        let variables = model.variables();
        if let Some(tenure) = &self.tenure {
            let fits = !tenure.is_empty() && *tenure.end() < variables.max(1);
            let expected = format_args!("a range below the {variables} variables");
            require(fits, "the tenure", format_args!("{tenure:?}"), expected)?;
        }
        let moves = settings.sweeps.unwrap_or(50).saturating_mul(variables as u64);
        with_graph!(&AnyGraph::exact(model), |graph| {
            driver.run(Plan::new(8, moves as f64 * TabuSearch::move_cost(graph)), &|job| {
                let start = job.start(variables);
                Ok(vec![self.search(graph, &start, moves, settings.target, job)])
            })
        })
    }
}
