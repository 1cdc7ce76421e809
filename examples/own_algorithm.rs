//! Adds an evolutionary algorithm from outside the engine, which runs it on threads and resumes it.
//!
//! It is SMS-EMOA, of Beume, Naujoks and Emmerich, "SMS-EMOA: Multiobjective selection based on
//! dominated hypervolume", with several children at a time so that threads can share them.

use core_metrics::{Points, indicators, pareto};
use moea_engine::problems::TestProblem;
use moea_engine::steps::{Member, Recipe, Strategy, Survivor, Tournament, survive_by};
use moea_engine::{Budget, Nsga2, Real, Search, SearchRng};
use serde::{Deserialize, Serialize};

const POPULATION: usize = 50;
const CHILDREN: usize = 10;

#[derive(Clone, Default, Serialize, Deserialize)]
struct SmsEmoa {
    population: Vec<Member>,
}

impl Strategy for SmsEmoa {
    fn first_generation(&self) -> usize {
        POPULATION
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        let mut at_random = Tournament::new(&self.population, 1);
        for _ in 0..CHILDREN {
            let parents = [at_random.winner(rng).slot, at_random.winner(rng).slot];
            plan.push(Recipe::Children { parents, twins: false });
        }
    }

    fn absorb(&mut self, children: &[Member], _rng: &mut SearchRng) {
        self.population.extend_from_slice(children);
        survive_by(&mut self.population, POPULATION, reduce);
    }

    fn result(&self) -> &[Member] {
        &self.population
    }
}

/// Drops the point of the worst front that adds the least hypervolume, until `keep` are left.
fn reduce(points: &Points, keep: usize) -> Vec<Survivor> {
    let mut alive: Vec<usize> = pareto::fronts(points).concat();
    while alive.len() > keep {
        let worst = pareto::fronts(&points.select(&alive)).pop().unwrap_or_default();
        let front = points.select(&Vec::from_iter(worst.iter().map(|&at| alive[at])));
        let reference: Vec<f64> = front.bounds().iter().map(|(_, high)| high + 1.0).collect();
        let added = indicators::hypervolume_contributions(&front, &reference)
            .expect("the reference has a value for each objective");
        let least = (0..worst.len()).min_by(|&a, &b| added[a].total_cmp(&added[b]));
        alive.remove(worst[least.unwrap_or(0)]);
    }
    alive.into_iter().map(|index| Survivor { index, fitness: 0.0 }).collect()
}

fn main() -> anyhow::Result<()> {
    let problem = TestProblem::named("dtlz2", Some(3))?;
    let budget = Budget::evaluations(10_000);

    // Stop in the middle of a generation, and go on from a checkpoint.
    let mut search = Search::with_strategy(problem.encoding(), SmsEmoa::default()).build()?;
    search.run(&problem, Budget::evaluations(1_234))?;
    let mut search = Search::<Real, SmsEmoa>::from_checkpoint(&search.to_checkpoint()?)?;
    let own = search.runner(budget.clone()).threads(2).run(&problem)?;

    let built_in =
        Search::new(problem.encoding(), Nsga2::new(POPULATION))?.run(&problem, budget)?;
    for (name, outcome) in [("SMS-EMOA", own), ("NSGA-II", built_in)] {
        let front = outcome.front().ok_or(anyhow::anyhow!("every evaluation failed"))?;
        let volume = indicators::hypervolume(&front, &[1.1; 3])?;
        println!("{name:9} hypervolume {volume:.3} after {} evaluations", outcome.evaluations);
    }
    Ok(())
}
