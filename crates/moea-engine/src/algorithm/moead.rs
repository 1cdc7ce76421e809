use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use sbst_traits::require_within;
use serde::{Deserialize, Serialize};

use super::{State, Task};
use crate::directions::{MOST_OBJECTIVES, spread};
use crate::math::{gap, max, min};
use crate::steps::{Member, Recipe, Strategy};
use crate::{Error, SearchRng};

/// Finding the neighbours takes the square of the population.
const LARGEST_POPULATION: usize = 20_000;
const NEIGHBOURS: usize = 20;
/// Stands in for a weight of 0, under which a dominated point would do as well as its dominator.
const LEAST_WEIGHT: f64 = 1e-4;
const MOST_REPLACED: usize = 2;
const NEAR_MATING: f64 = 0.9;

/// MOEA/D: each member minimizes its own weighted distance from the ideal point, by Tchebycheff's norm. It mates
/// with, and may be replaced by the children of, the 20 members whose weights are nearest.
///
/// Zhang and Li, "MOEA/D: A Multiobjective Evolutionary Algorithm Based on Decomposition". There is one member for
/// each of as many even directions as fit in the population.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoeaD {
    population: usize,
    classic: bool,
}

impl MoeaD {
    /// Scales each objective to its range, and divides by the weights, which spreads the front evenly. A whole
    /// generation is bred at a time, one mate in ten comes from anywhere, and a child replaces at most two members.
    pub fn new(population: usize) -> Self {
        Self { population, classic: false }
    }

    /// As published: raw objectives times the weights, and one child at a time, which replaces every neighbour that it beats.
    pub fn classic(population: usize) -> Self {
        Self { population, classic: true }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        require_within("the population", self.population, 1..=LARGEST_POPULATION)?;
        let (subproblems, members, ideal, breeding) = Default::default();
        Ok(State::Decomposition(Decomposition {
            settings: self.clone(),
            subproblems,
            members,
            ideal,
            breeding,
            next: 0,
        }))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Subproblem {
    weights: Vec<f64>,
    neighbours: Vec<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Decomposition {
    settings: MoeaD,
    subproblems: Vec<Subproblem>,
    /// One for each subproblem, once an evaluation has succeeded.
    members: Vec<Member>,
    ideal: Vec<f64>,
    /// The subproblems whose children are under way.
    breeding: Vec<usize>,
    next: usize,
}

impl Decomposition {
    /// What each objective is divided by: the members' reach from the ideal point.
    fn spans(&self) -> Vec<f64> {
        let span = |(objective, &ideal): (usize, &f64)| {
            let values =
                self.members.iter().filter_map(|member| member.objectives().get(objective));
            Some(values.map(|&value| gap(value, ideal)).fold(0.0, max))
                .filter(|span| span.is_normal())
                .unwrap_or(1.0)
        };
        if self.settings.classic {
            vec![1.0; self.ideal.len()]
        } else {
            self.ideal.iter().enumerate().map(span).collect()
        }
    }

    /// The violation, and then the subproblem's objective.
    fn cost(&self, member: &Member, subproblem: usize, spans: &[f64]) -> (f64, f64) {
        let weights = &self.subproblems[subproblem].weights;
        let values = member.objectives().iter().enumerate();
        (
            member.violation(),
            values
                .map(|(k, &value)| weights[k] * (gap(value, self.ideal[k]) / spans[k]))
                .fold(0.0, max),
        )
    }

    /// Puts `child` in the place of up to `most` of these members, if it is as good for their subproblems.
    fn offer(&mut self, child: &Member, places: &[usize], most: usize, spans: &[f64]) {
        let mut replaced = 0;
        for &place in places {
            if replaced < most
                && self.cost(child, place, spans) <= self.cost(&self.members[place], place, spans)
            {
                self.members[place] = child.clone();
                replaced += 1;
            }
        }
    }
}

impl Strategy for Decomposition {
    fn first_generation(&self) -> usize {
        self.settings.population
    }

    fn prepare(&mut self, objectives: usize) -> Result<(), Error> {
        require_within("the number of objectives for MOEA/D", objectives, 1..=MOST_OBJECTIVES)?;
        let MoeaD { population, classic } = self.settings;
        let directions = if objectives == 1 {
            vec![vec![1.0]; population]
        } else {
            spread(objectives, population)
        };
        let subproblem = |own: &Vec<f64>| {
            let squared =
                |other: &Vec<f64>| own.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum();
            let distances: Vec<f64> = directions.iter().map(squared).collect();
            let mut order: Vec<usize> = (0..directions.len()).collect();
            order.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
            let weight = |&share: &f64| {
                if classic { max(share, LEAST_WEIGHT) } else { 1.0 / max(share, LEAST_WEIGHT) }
            };
            Subproblem {
                weights: own.iter().map(weight).collect(),
                neighbours: order[..NEIGHBOURS.min(order.len())].to_vec(),
            }
        };
        self.subproblems = directions.iter().map(subproblem).collect();
        self.ideal = vec![f64::MAX; objectives];
        Ok(())
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        for child in children {
            self.ideal
                .iter_mut()
                .zip(child.objectives())
                .for_each(|(ideal, &value)| *ideal = min(*ideal, value));
        }
        let (mut children, breeding) = (children.iter(), std::mem::take(&mut self.breeding));
        if self.members.is_empty() {
            self.members.extend(children.clone().cycle().take(self.subproblems.len()).cloned());
            children.nth(self.members.len().saturating_sub(1));
        }
        let spans = self.spans();
        let most = if self.settings.classic { usize::MAX } else { MOST_REPLACED };
        for (subproblem, child) in breeding.into_iter().zip(&mut children) {
            let mut places = self.subproblems[subproblem].neighbours.clone();
            places.shuffle(rng);
            self.offer(child, &places, most, &spans);
        }
        // The rest are warm starts or were injected, and belong nowhere in particular.
        for child in children {
            self.offer(child, &Vec::from_iter(0..self.members.len()), most, &spans);
        }
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        let size = self.members.len();
        if size == 0 {
            return plan.resize(self.settings.population, Recipe::Random);
        }
        for _ in 0..if self.settings.classic { 1 } else { size } {
            let neighbours = &self.subproblems[self.next].neighbours;
            let mut parent = || {
                let near = neighbours
                    .choose(rng)
                    .filter(|_| self.settings.classic || rng.random::<f64>() < NEAR_MATING);
                &self.members[near.copied().unwrap_or_else(|| rng.random_range(0..size))]
            };
            let parents = [parent(), parent()];
            let has_failed = parents.iter().any(|parent| parent.evaluation.is_failed());
            plan.push(if has_failed {
                Recipe::Random
            } else {
                Recipe::Children { parents: parents.map(|parent| parent.slot), twins: false }
            });
            self.breeding.push(self.next);
            self.next = (self.next + 1) % size;
        }
    }

    fn result(&self) -> &[Member] {
        &self.members
    }
}
