use std::array::from_fn;

use sbst_traits::require;

use super::Sampler;
use super::annealing::sweep_cost;
use super::driver::{Driver, Plan};
use crate::error::require_positive;
use crate::kernel::{LANES, Landscape, Pack, with_graph};
use crate::{Error, Model, SampleSet, Settings};

/// The transverse field starts at this multiple of the temperature of a slice.
const FIELD_OVER_HEAT: f64 = 2.3;

/// Simulated quantum annealing, by path-integral Monte Carlo. It is a classical algorithm.
///
/// Each read is a ring of copies of the model, the Trotter slices. Neighbouring slices are tied by
/// the coupling `-(P T / 2) ln tanh(Γ / P T)` of Martoňák, Santoro and Tosatti, "Quantum annealing
/// by the path-integral Monte Carlo method", which tightens as the transverse field `Γ` falls
/// linearly to zero. At the end each slice descends, and the best one is the sample.
///
/// By default it makes 8 reads of 1,000 sweeps over 4 slices, and lowers `T` along with `Γ`
/// on the measured schedule, which does better than any fixed temperature.
#[derive(Debug, Clone, Default)]
pub struct SimulatedQuantumAnnealing {
    slices: Option<usize>,
    temperature: Option<f64>,
    field: Option<f64>,
}

impl SimulatedQuantumAnnealing {
    /// With the temperature and the field measured from the model.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of slices `P`: 2, 4, 8, 16 or 32.
    #[must_use]
    pub fn slices(self, slices: usize) -> Self {
        Self { slices: Some(slices), ..self }
    }

    /// Fixes the temperature `T`, in units of energy.
    #[must_use]
    pub fn temperature(self, temperature: f64) -> Self {
        Self { temperature: Some(temperature), ..self }
    }

    /// Sets the transverse field `Γ` at the start, in units of energy.
    #[must_use]
    pub fn field(self, field: f64) -> Self {
        Self { field: Some(field), ..self }
    }
}

impl Sampler for SimulatedQuantumAnnealing {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let driver = Driver::new(model, settings)?;
        let slices = self.slices.unwrap_or(4);
        let fits = (2..=LANES).contains(&slices) && slices.is_power_of_two();
        require(fits, "the number of slices", slices, "2, 4, 8, 16 or 32")?;
        self.temperature.map_or(Ok(()), |value| require_positive("the temperature", value))?;
        self.field.map_or(Ok(()), |value| require_positive("the transverse field", value))?;
        let landscape = Landscape::new(model, None, false);
        let (sweeps, rings) = (settings.sweeps.unwrap_or(1_000), LANES / slices);
        with_graph!(landscape.thermal(), |graph| {
            let cycles = sweeps as f64 * sweep_cost(graph, LANES) / rings as f64;
            driver.run(Plan { width: rings as u64, ..Plan::new(8, cycles) }, &|job| {
                let starts = from_fn(|lane| job.warm_start(lane / slices));
                let mut pack = Pack::new(graph, starts, &mut job.noise);
                for progress in job.course(sweeps, graph.variables()) {
                    let stage = job.stage(progress);
                    let measured = || landscape.schedule.temperature(0.05 + 0.85 * stage);
                    let heat = self.temperature.map_or_else(measured, |t| t * slices as f64);
                    let field = self.field.unwrap_or(FIELD_OVER_HEAT * heat) * (1.0 - stage);
                    let coupling = -heat / 2.0 * (field / heat).tanh().ln();
                    pack.sweep_rings(slices, heat, 2.0 * coupling, &mut job.noise);
                }
                pack.quench();
                let order = pack.lanes_by_energy();
                let best_of = |ring| order.into_iter().find(|lane| lane / slices == ring);
                let lanes = (0..job.reads).filter_map(best_of);
                Ok(lanes.map(|lane| landscape.settled(pack.bits(lane))).collect())
            })
        })
    }
}
