//! The choices of [`Algorithm::Auto`](super::Algorithm::Auto).

use serde::{Deserialize, Serialize};

use super::generational::Genetic;
use super::relay::{Course, Leg, Relay, Standing};
use super::sweep::{self, Sweep};
use super::{AdaptivePareto, Annealing, CmaEs, ModelBased, Shade, State, Task, annealing, cma};
use crate::steps::{Member, Recipe, Strategy};
use crate::{Error, SearchRng};

const FIRST_GENERATION: usize = 10;
/// A budget counts as small up to 100 evaluations for each number, within these limits.
const ALWAYS_FEW: u64 = 200;
const MOST_FEW: u64 = 1_000;
/// The most variables that are given to a model.
const MOST_MODELLED: usize = 100;
/// The step sizes that CMA-ES starts with beside the champion, which at first is only rough.
const FIRST_POLISH: f64 = 0.02;
const LATER_POLISH: f64 = 0.003;

/// Samples at random until an evaluation has shown the number of objectives.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Undecided(pub Task);

impl Undecided {
    pub fn decide(&self, objectives: usize) -> Result<State, Error> {
        if objectives > 1 {
            return AdaptivePareto::new().start(&self.0);
        }
        Ok(State::Relay(Relay::new(Course::Auto(Itinerary::default()), &self.0, FIRST_GENERATION)))
    }
}

impl Strategy for Undecided {
    fn first_generation(&self) -> usize {
        FIRST_GENERATION
    }

    fn absorb(&mut self, _failures: &[Member], _rng: &mut SearchRng) {}

    fn propose(&mut self, plan: &mut Vec<Recipe>, _rng: &mut SearchRng) {
        plan.resize(FIRST_GENERATION, Recipe::Random);
    }

    fn result(&self) -> &[Member] {
        &[]
    }

    fn method(&self) -> Option<String> {
        Some("random sampling".to_owned())
    }
}

/// The kinds of leg that a search for one objective goes through.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Step {
    /// Model-based search, since few evaluations are worth much thought each.
    Model,
    /// Looks for a better valley along each axis.
    Sweep,
    /// Mutates the champion for as long as that helps.
    Descend,
    /// CMA-ES close to the champion.
    Polish,
    /// CMA-ES over the whole space, with a larger population each time.
    Explore,
    /// SHADE, which copes with constraints and with choices among the numbers.
    Evolve,
    /// The genetic algorithm, in case an encoding's own crossover is what works.
    Breed,
    Anneal,
}

/// Decides on each leg of a search for one objective, by what the legs before it have shown.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Itinerary {
    last: Option<Step>,
    explorations: u32,
    sweeps: u32,
    has_polished: bool,
    /// Whether a sweep has ever found nothing, or found that the variables are linked.
    are_sweeps_useless: bool,
    /// The evaluations that the first descent took, which show how large an unknown neighbourhood is.
    descent: Option<u64>,
}

impl Itinerary {
    pub(super) fn next(
        &mut self,
        standing: &Standing,
        ended: Option<&Leg>,
        rng: &mut SearchRng,
    ) -> Leg {
        let are_linked = matches!(ended, Some(Leg::Sweep(sweep)) if sweep.has_found_links());
        match self.last {
            Some(Step::Sweep) => self.are_sweeps_useless |= are_linked || !standing.has_gained,
            Some(Step::Descend) => self.descent = self.descent.or(Some(standing.spent)),
            _ => {}
        }
        let task = &standing.task;
        let step = match self.last {
            None if suits_a_model(task) => Step::Model,
            Some(Step::Model) => Step::Descend,
            // Among linked variables, the valley that a sweep ends in is nothing special.
            _ if are_linked && self.sweeps == 1 => Step::Explore,
            _ if task.numbers() > 0 => self.step_among_numbers(standing),
            _ if !task.axes.is_empty() || task.mutations > 1 => Step::Anneal,
            // Nothing is known of the encoding, so each kind of search gets its turn.
            None => Step::Descend,
            Some(Step::Breed) => Step::Anneal,
            _ => Step::Breed,
        };
        self.last = Some(step);
        self.leg(step, standing, rng)
    }

    fn step_among_numbers(&self, standing: &Standing) -> Step {
        let Standing { task, has_gained, is_constrained, .. } = standing;
        let is_plain = !is_constrained && task.numbers() == task.axes.len();
        let sweep_cost = sweep::EVALUATIONS_PER_AXIS * task.axes.len() as u64;
        match self.last {
            None if *is_constrained => Step::Evolve,
            None if 2 * sweep_cost > task.left(standing.spent, u64::MAX) => Step::Descend,
            None => Step::Sweep,
            // Choices may be linked with each other, which only a population finds out.
            Some(Step::Sweep) if !is_plain && standing.legs == 1 => Step::Evolve,
            Some(Step::Sweep | Step::Descend) if *has_gained => Step::Polish,
            Some(Step::Polish | Step::Explore | Step::Evolve)
                if *has_gained && !is_constrained && !self.are_sweeps_useless =>
            {
                Step::Sweep
            }
            // The champion is at the bottom of its valley, and a closer look may find a better one.
            Some(Step::Polish) if is_plain && self.sweeps > 0 && !self.are_sweeps_useless => {
                Step::Sweep
            }
            Some(Step::Evolve) => Step::Polish,
            // The first exploration has left the champion's valley, and found none as good.
            Some(Step::Explore) if self.explorations == 1 && !has_gained && !self.has_polished => {
                Step::Polish
            }
            _ if is_plain => Step::Explore,
            _ => Step::Evolve,
        }
    }

    fn leg(&mut self, step: Step, standing: &Standing, rng: &mut SearchRng) -> Leg {
        let task = &standing.task;
        let annealing_share = |share| standing.share_of_left(share, annealing::USUAL_EVALUATIONS);
        match step {
            Step::Model => Leg::ModelBased(
                ModelBased::new().run(task, standing.share_of_left(0.6, MOST_FEW).max(ALWAYS_FEW)),
            ),
            Step::Sweep => {
                self.sweeps += 1;
                Leg::Sweep(Sweep::new(&task.axes, self.sweeps - 1, rng))
            }
            Step::Descend => Leg::Annealing(Annealing::new().descent(task, annealing_share(0.6))),
            Step::Polish => {
                self.has_polished = true;
                let step_size = if standing.legs == 1 { FIRST_POLISH } else { LATER_POLISH };
                standing
                    .cma_es(cma::Start { step_size, ..start(standing, 0, standing.best_point()) })
            }
            Step::Explore => {
                let restarts = self.explorations;
                self.explorations += 1;
                standing.cma_es(start(standing, restarts, standing.centre(restarts, rng)))
            }
            Step::Evolve => standing.shade(&Shade::new(), 0.85),
            Step::Breed => Leg::Genetic(Genetic::new(annealing_share(0.5))),
            Step::Anneal => {
                // A descent passes over its neighbourhood about four times.
                let moves = task.moves.max((self.descent.unwrap_or(0) / 4) as usize);
                Leg::Annealing(Annealing::new().run(task, moves, annealing_share(1.0)))
            }
        }
    }
}

fn suits_a_model(task: &Task) -> bool {
    let few = (100 * task.numbers() as u64).clamp(ALWAYS_FEW, MOST_FEW);
    (1..=MOST_MODELLED).contains(&task.axes.len())
        && task.plan.evaluations.is_some_and(|planned| planned <= few)
}

/// The start of CMA-ES, within what the evaluations that are left can pay for.
fn start(standing: &Standing, doublings: u32, centre: Vec<f64>) -> cma::Start {
    let (task, settings) = (&standing.task, CmaEs::new());
    let start = settings.run(task, doublings, centre, standing.record());
    let numbers = task.numbers() as u64;
    // A population that has too few generations to converge is wasted.
    let affordable = task.left(standing.spent, u64::MAX) / (50 * numbers.isqrt());
    cma::Start {
        population: start.population.min(affordable as usize).max(settings.first_population(task)),
        // Correlations cost the square of the variables, both in time and in evaluations to learn them.
        correlated: numbers <= 100 || numbers <= 300 && task.left(0, 0) >= 10 * numbers * numbers,
        ..start
    }
}
