//! The search for several objectives that `Auto` chooses.
//!
//! The *settlers* are a population that puts feasibility first, and survives by [isolation](crate::survival::isolation).
//! Each child is bred in one of several [ways](breeding), and a way is used the more, the more of its children settle.
//!
//! Once a constraint has been violated, *scouts* evolve beside them. They go by the objectives alone, so they cross
//! infeasible ground that the settlers would stop at. Every child is offered to both populations, as in Tian, Zhang, Xiao,
//! Zhang and Jin, "A Coevolutionary Framework for Constrained Multiobjective Optimization Problems".
//!
//! Every feasible child also enters the [reserve], from which the result is chosen.

mod breeding;
mod record;
mod reserve;

use sbst_traits::require_within;
use serde::{Deserialize, Serialize};

use self::breeding::{Breeder, ways};
use self::record::Record;
use self::reserve::Reserve;
use super::{DEFAULT_POPULATION, State, Task, require_population};
use crate::member::points_of;
use crate::steps::{Member, Recipe, Strategy, Survival, Survivor};
use crate::survival::isolation;
use crate::{Error, SearchRng};

const LARGEST_RESULT: usize = 10_000;

/// A search for several objectives that adapts itself to the problem, and returns an even choice from all that it found.
///
/// It learns which of the encoding's operators pay off, and assumes nothing of the front's shape. Under constraints a
/// second population searches across infeasible ground.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdaptivePareto {
    population: Option<usize>,
    solutions: usize,
}

impl AdaptivePareto {
    /// Returns up to 100 solutions.
    pub fn new() -> Self {
        Self { population: None, solutions: DEFAULT_POPULATION }
    }

    /// Sets the population. The default is 100, or less if [few evaluations](crate::SearchBuilder::plan_for) are planned.
    #[must_use]
    pub fn population(self, population: usize) -> Self {
        Self { population: Some(population), ..self }
    }

    /// Sets how many solutions it returns at most.
    #[must_use]
    pub fn solutions(self, solutions: usize) -> Self {
        Self { solutions, ..self }
    }

    pub(super) fn start(&self, task: &Task) -> Result<State, Error> {
        let affordable = task
            .plan
            .evaluations
            .map_or(usize::MAX, |planned| (0.42 * (planned as f64).sqrt()) as usize);
        let size = self.population.unwrap_or(affordable.clamp(8, DEFAULT_POPULATION));
        require_population(size, 1)?;
        require_within("the number of solutions", self.solutions, 1..=LARGEST_RESULT)?;
        Ok(State::Adaptive(Box::new(Adaptive {
            task: task.clone(),
            size,
            members: Vec::new(),
            settlers: 0,
            is_constrained: false,
            records: [(); 2].map(|()| Record::new(ways(task).len())),
            reserve: Reserve::new(self.solutions),
        })))
    }
}

impl Default for AdaptivePareto {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Adaptive {
    task: Task,
    size: usize,
    /// The settlers, and then the scouts.
    members: Vec<Member>,
    settlers: usize,
    is_constrained: bool,
    /// Of the settlers, and of the scouts.
    records: [Record; 2],
    reserve: Reserve,
}

/// The best `size` members by their objectives alone.
fn surviving_scouts(scouts: &[Member], size: usize) -> Vec<Member> {
    let survivors =
        points_of(scouts).map(|points| isolation::select(&points, size.min(scouts.len())));
    survivors
        .into_iter()
        .flatten()
        .map(|Survivor { index, fitness }| Member { fitness, ..scouts[index].clone() })
        .collect()
}

impl Strategy for Adaptive {
    fn first_generation(&self) -> usize {
        self.size
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        self.is_constrained |= children.iter().any(Member::is_infeasible);
        let sound = children.iter().filter(|child| !child.evaluation.is_failed());
        let mut scouts = self.members.split_off(self.settlers);
        // Children go first, so that they lose ties and a copy of a member earns its way nothing.
        self.members.splice(..0, sound.clone().cloned());
        Survival::isolation().apply(&mut self.members, self.size, rng);
        self.settlers = self.members.len();

        let least = self.members.first().map_or(0.0, Member::violation);
        self.reserve.add(sound.clone().filter(|child| child.violation() <= least));

        if self.is_constrained {
            scouts.extend(sound.cloned());
            self.members.extend(surviving_scouts(&scouts, self.size));
        }
        let (settlers, scouts) = self.members.split_at(self.settlers);
        let of_scouts = self.records[0].judge(children, settlers);
        self.records[1].judge(of_scouts, scouts);
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        let (settlers, scouts) = self.members.split_at(self.settlers);
        if settlers.len() < self.size {
            return plan.resize(self.size - settlers.len(), Recipe::Random);
        }
        let ways = ways(&self.task);
        // Over subsets and orders, what is best without the constraints is mostly trivial, such as taking everything.
        let one_in = if self.task.numbers() > 0 { 2 } else { 8 };
        let scouting = if scouts.is_empty() { 0 } else { self.size / one_in };
        let groups = [(settlers, self.size - scouting), (scouts, scouting)];
        for (record, (parents, children)) in self.records.iter_mut().zip(groups) {
            if children > 0 {
                let mut breeder = Breeder::new(parents);
                plan.extend((0..children).map(|_| breeder.recipe(ways[record.next_way(rng)], rng)));
            }
        }
    }

    fn conclude(&mut self) {
        self.reserve.conclude();
    }

    fn result(&self) -> &[Member] {
        self.reserve.members()
    }

    fn others(&self) -> &[Member] {
        &self.members
    }

    fn method(&self) -> Option<String> {
        let across = if self.is_constrained { " across infeasible ground" } else { "" };
        Some(format!("adaptive Pareto search{across}"))
    }
}
