//! A search for one objective as a series of *legs*, each one run of one method.
//!
//! A leg ends when it has nothing more to propose. The *course* then decides on the next, which may start
//! from the *champion*, the best member so far. Restarts of one method and the choices of `Auto` are all courses.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::generational::Genetic;
use super::sweep::Sweep;
use super::{Annealing, CmaEs, ModelBased, Shade, Task, annealing, auto, cma, model, shade};
use crate::SearchRng;
use crate::member::challenge;
use crate::steps::{Member, Recipe, Strategy};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Course {
    Auto(auto::Itinerary),
    Annealing(Annealing),
    CmaEs(CmaEs),
    ModelBased(ModelBased),
    Shade(Shade),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Leg {
    Annealing(annealing::Run),
    CmaEs(Box<cma::Run>),
    Genetic(Genetic),
    ModelBased(model::Run),
    Shade(shade::Run),
    Sweep(Sweep),
}

/// What a course goes by.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Standing {
    pub task: Task,
    pub spent: u64,
    pub legs: u32,
    pub champion: Option<Member>,
    /// Whether the last leg found a new champion.
    pub has_gained: bool,
    /// Whether any solution has violated a constraint.
    pub is_constrained: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Relay {
    course: Course,
    standing: Standing,
    first_generation: usize,
    /// `None` until an evaluation has succeeded.
    leg: Option<Leg>,
    /// The methods of the legs so far, each once.
    methods: Vec<String>,
}

impl Relay {
    pub fn new(course: Course, task: &Task, first_generation: usize) -> Box<Self> {
        let standing = Standing {
            task: task.clone(),
            spent: 0,
            legs: 0,
            champion: None,
            has_gained: false,
            is_constrained: false,
        };
        Box::new(Self { course, standing, first_generation, leg: None, methods: Vec::new() })
    }

    /// Begins the next leg. One that keeps members starts with `known`.
    fn begin_leg(&mut self, known: &[Member], rng: &mut SearchRng) {
        let standing = &mut self.standing;
        let mut leg = match &mut self.course {
            Course::Auto(itinerary) => itinerary.next(standing, self.leg.as_ref(), rng),
            Course::Annealing(settings) => Leg::Annealing(settings.run(
                &standing.task,
                standing.task.moves,
                standing.share_of_left(1.0, annealing::USUAL_EVALUATIONS),
            )),
            Course::CmaEs(settings) => {
                let centre = standing.centre(standing.legs, rng);
                standing.cma_es(settings.run(
                    &standing.task,
                    standing.legs,
                    centre,
                    standing.record(),
                ))
            }
            Course::ModelBased(settings) => Leg::ModelBased(settings.run(&standing.task, u64::MAX)),
            Course::Shade(settings) => standing.shade(settings, 1.0),
        };
        standing.legs += 1;
        standing.has_gained = false;
        // A champion would soon take over a fresh population.
        if !matches!(leg, Leg::Genetic(_)) {
            leg.absorb(known, rng);
        }
        if !self.methods.iter().any(|method| method == leg.method()) {
            self.methods.push(leg.method().to_owned());
        }
        self.leg = Some(leg);
    }
}

impl Standing {
    pub fn best_point(&self) -> Vec<f64> {
        self.champion.iter().flat_map(|champion| &champion.coordinates).copied().collect()
    }

    /// Where CMA-ES starts: at the champion, and in a restart at random on each axis that has an order.
    pub fn centre(&self, restarts: u32, rng: &mut SearchRng) -> Vec<f64> {
        if restarts == 0 {
            return self.best_point();
        }
        let axes = self.task.axes.iter().zip(self.best_point());
        axes.map(|(axis, own)| if axis.is_ordered() { rng.random_range(0.1..0.9) } else { own })
            .collect()
    }

    /// The best feasible value.
    pub fn record(&self) -> Option<f64> {
        let feasible = self.champion.as_ref().filter(|champion| champion.evaluation.is_feasible());
        feasible.map(|champion| champion.objectives()[0])
    }

    pub fn cma_es(&self, start: cma::Start) -> Leg {
        Leg::CmaEs(Box::new(cma::Run::new(start, &self.task.axes)))
    }

    /// A run of SHADE for this share of the evaluations that are left.
    pub fn shade(&self, settings: &Shade, share: f64) -> Leg {
        let usual = shade::USUAL_EVALUATIONS * self.task.axes.len() as u64;
        Leg::Shade(settings.run(&self.task, self.share_of_left(share, usual)))
    }

    /// A share of the evaluations that are left and [safe to spend](Task::safe_to_spend). It is at least two, since a leg counts the champion
    /// that it starts from.
    pub fn share_of_left(&self, share: f64, usual: u64) -> u64 {
        ((self.task.safe_to_spend(self.spent, usual) as f64 * share) as u64).max(2)
    }
}

impl Leg {
    fn method(&self) -> &'static str {
        match self {
            Self::Annealing(_) => "annealing",
            Self::CmaEs(_) => "CMA-ES",
            Self::Genetic(_) => "the genetic algorithm",
            Self::ModelBased(_) => "model-based search",
            Self::Shade(_) => "SHADE",
            Self::Sweep(_) => "a sweep of each variable",
        }
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        match self {
            Self::Annealing(run) => run.absorb(children, rng),
            Self::CmaEs(run) => run.absorb(children),
            Self::Genetic(run) => run.absorb(children, rng),
            Self::ModelBased(run) => run.absorb(children),
            Self::Shade(run) => run.absorb(children, rng),
            Self::Sweep(sweep) => sweep.absorb(children),
        }
    }
}

impl Strategy for Relay {
    fn first_generation(&self) -> usize {
        self.first_generation
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        let standing = &mut self.standing;
        standing.spent += children.len() as u64;
        standing.has_gained |= challenge(&mut standing.champion, children);
        standing.is_constrained |= children.iter().any(Member::is_infeasible);
        match &mut self.leg {
            Some(leg) => leg.absorb(children, rng),
            None if standing.champion.is_some() => self.begin_leg(children, rng),
            None => {}
        }
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        loop {
            let axes = &self.standing.task.axes;
            match &mut self.leg {
                None => plan.resize(self.first_generation, Recipe::Random),
                Some(Leg::Annealing(run)) => run.propose(plan, rng),
                Some(Leg::CmaEs(run)) => run.propose(plan, rng),
                Some(Leg::Genetic(run)) => run.propose(plan, rng),
                Some(Leg::ModelBased(run)) => run.propose(plan, axes, rng),
                Some(Leg::Shade(run)) => run.propose(plan, axes, rng),
                Some(Leg::Sweep(sweep)) => sweep.propose(plan, axes, rng),
            }
            if !plan.is_empty() {
                return;
            }
            self.begin_leg(self.standing.champion.clone().as_slice(), rng);
        }
    }

    fn result(&self) -> &[Member] {
        self.standing.champion.as_slice()
    }

    fn others(&self) -> &[Member] {
        match &self.leg {
            Some(Leg::Annealing(run)) => run.current(),
            Some(Leg::Genetic(run)) => run.population(),
            Some(Leg::Shade(run)) => run.population(),
            _ => &[],
        }
    }

    fn needs_coordinates(&self) -> bool {
        // Without numbers, no course goes on from annealing to another method.
        !matches!(self.leg, Some(Leg::Annealing(_)))
            || self.standing.task.axes.iter().any(|axis| axis.is_ordered())
    }

    fn method(&self) -> Option<String> {
        match self.course {
            Course::Auto(_) if self.methods.is_empty() => Some("random sampling".to_owned()),
            Course::Auto(_) => Some(self.methods.join(", then ")),
            _ => None,
        }
    }
}
