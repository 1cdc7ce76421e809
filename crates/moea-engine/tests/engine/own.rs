//! Algorithms and optimizers from outside the crate.

use std::fmt;

use moea_engine::rand::RngExt;
use moea_engine::steps::{Member, Recipe, Strategy, Survival, Tournament};
use moea_engine::*;
use serde::{Deserialize, Serialize};

use crate::{awkward, bowls, unit_cube};

const SIZE: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
struct Elitist {
    survival: Survival,
    population: Vec<Member>,
}

impl Strategy for Elitist {
    fn first_generation(&self) -> usize {
        SIZE
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        self.population.splice(..0, children.iter().cloned());
        self.survival.apply(&mut self.population, SIZE, rng);
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        let mut tournament = Tournament::new(&self.population, 2);
        for _ in 0..SIZE / 2 {
            let parents = [tournament.winner(rng).slot, tournament.winner(rng).slot];
            plan.push(Recipe::Children { parents, twins: true });
        }
    }

    fn result(&self) -> &[Member] {
        &self.population
    }
}

#[test]
fn the_public_steps_make_the_built_in_algorithms() {
    let problem = |x: &[f64]| awkward(x, 3);
    for (survival, algorithm) in [
        (Survival::crowding(), Algorithm::from(Nsga2::new(SIZE))),
        (Survival::directions(), Nsga3::new(SIZE).into()),
        (Survival::strength(), Spea2::new(SIZE).into()),
        (Survival::volume(), SmsEmoa::new(SIZE).into()),
        (Survival::geometry(), AgeMoea::new(SIZE).into()),
        (Survival::indicator(), Ibea::new(SIZE).into()),
    ] {
        let budget = Budget::evaluations(500);
        let mut built_in = Search::new(unit_cube(), algorithm.clone()).unwrap();
        let expected = built_in.run(&problem, budget.clone()).unwrap();

        let strategy = Elitist { survival, population: Vec::new() };
        let mut own = Search::with_strategy(unit_cube(), strategy).build().unwrap();
        own.run(&problem, Budget::evaluations(101)).unwrap();
        own = Search::from_checkpoint(&own.to_checkpoint().unwrap()).unwrap();
        let found = own.runner(budget).threads(3).run(&problem).unwrap();
        assert_eq!(found.solutions, expected.solutions, "{algorithm:?}");
    }
}

/// Samples ever closer around the best point. It knows nothing of this crate's evolution.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Shrinking {
    round: u64,
    waiting: Vec<Vec<f64>>,
    best: Option<Scored<Vec<f64>>>,
}

impl Optimizer for Shrinking {
    type Solution = Vec<f64>;
    type Error = fmt::Error;

    fn ask(&mut self) -> &[Vec<f64>] {
        if self.waiting.is_empty() {
            self.round += 1;
            let (mut rng, reach) = (Seed::new(self.round).rng(), 0.9_f64.powi(self.round as i32));
            let centre = self.best.as_ref().map_or(vec![0.5; 4], |best| best.solution.clone());
            let mut near = |x: &f64| x + rng.random_range(-reach..=reach);
            self.waiting = (0..10).map(|_| centre.iter().map(&mut near).collect()).collect();
        }
        &self.waiting
    }

    fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), fmt::Error> {
        if evaluations.iter().any(|evaluation| evaluation.objectives().len() > 1) {
            return Err(fmt::Error);
        }
        for (solution, evaluation) in self.waiting.drain(..evaluations.len()).zip(evaluations) {
            let beats = |best: &Scored<_>| evaluation.objectives() < best.objectives();
            if !evaluation.is_failed() && self.best.as_ref().is_none_or(beats) {
                self.best = Some(Scored { solution, evaluation: evaluation.clone() });
            }
        }
        Ok(())
    }

    fn best(&self) -> Vec<Scored<Vec<f64>>> {
        self.best.iter().cloned().collect()
    }
}

#[test]
fn any_optimizer_gets_every_limit_on_any_threads_and_across_checkpoints() {
    let problem = |x: &[f64]| bowls(x, 1).objectives()[0].max(1e-3);
    for (budget, stop) in [
        (Budget::evaluations(205), StopReason::Evaluations),
        (Budget::evaluations(9_000).or_target([1e-2]), StopReason::Target),
        (Budget::evaluations(9_000).or_stagnation(95), StopReason::Stagnation),
    ] {
        let mut driver = Driver::of(Shrinking::default());
        let whole = driver.clone().run(&problem, budget.clone()).unwrap();
        assert_eq!(whole.stop, stop);
        assert_eq!(whole.evaluations % 10, if stop == StopReason::Evaluations { 5 } else { 0 });

        for pause in (0..whole.evaluations).step_by(7) {
            let mut shorter = budget.clone();
            shorter.evaluations = Some(pause);
            assert_eq!(driver.run(&problem, shorter).unwrap().evaluations, pause);
            driver = Driver::from_checkpoint(&driver.to_checkpoint().unwrap()).unwrap();
        }
        assert_eq!(driver.runner(budget).threads(3).run(&problem).unwrap(), whole);
    }
}

#[test]
fn an_optimizers_own_error_ends_the_run_and_counts_nothing() {
    let mut driver = Driver::of(Shrinking::default());
    let refused = driver.run(&|x: &[f64]| bowls(x, 2), Budget::evaluations(50));
    assert!(matches!(refused, Err(Error::Optimizer(error)) if error.is::<fmt::Error>()));
    assert_eq!(driver.evaluations(), 0);
    assert!(matches!(driver.run(&|x: &[f64]| x[0], Budget::unlimited()), Err(Error::Endless)));
}

#[test]
fn a_search_in_which_all_fail_says_why() {
    let problem = |_: &[f64]| std::fs::read("no such file").map(|bytes| bytes.len() as f64);
    let outcome = minimize(unit_cube(), &problem, Budget::evaluations(300)).unwrap();
    assert!(outcome.solutions.is_empty() && outcome.failures == 300);
    assert!(outcome.first_error.unwrap().contains("NotFound"));
}

#[test]
fn a_state_that_would_not_read_back_is_not_saved() {
    let mut search = Search::new(unit_cube(), Nsga2::new(SIZE)).unwrap();
    search.run(&|x: &[f64]| bowls(x, 2), Budget::evaluations(50)).unwrap();
    let mut member = search.strategy().result()[0].clone();
    member.fitness = f64::INFINITY;
    let strategy = Elitist { survival: Survival::crowding(), population: vec![member] };
    let search = Search::with_strategy(unit_cube(), strategy).build().unwrap();
    assert!(search.to_checkpoint().unwrap_err().to_string().contains("no infinity"));
}
