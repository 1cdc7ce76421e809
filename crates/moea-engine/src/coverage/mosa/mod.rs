//! MOSA is NSGA-II with the open targets as its objectives, and with a first front of its own: the
//! *preferred* tests, each of which is the nearest to some target. DynaMOSA opens a target only once
//! one that it depends on is covered.

mod objectives;
mod ranking;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::objectives::Objectives;
use super::context::{Case, Context};
use super::targets::Graph;
use super::{Mosa, Target};
use crate::Encoding;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct State<S> {
    settings: Mosa,
    is_dynamic: bool,
    open: Vec<Target>,
    /// The best first.
    population: Vec<Case<S>>,
}

impl<S: Clone + PartialEq> State<S> {
    pub fn new(settings: Mosa, is_dynamic: bool, graph: &Graph) -> Self {
        let open = graph.all().filter(|&target| !is_dynamic || graph.parents(target).is_empty());
        Self { settings, is_dynamic, open: open.collect(), population: Vec::new() }
    }

    pub fn step<E: Encoding<Solution = S>>(
        &mut self,
        cases: Vec<Case<S>>,
        context: &mut Context<'_, E>,
        next: &mut Vec<S>,
    ) {
        if self.is_dynamic {
            let firsts = cases.iter().flat_map(|case| &case.firsts);
            self.open.extend(firsts.flat_map(|&target| context.graph.children(target)));
            self.open.sort();
            self.open.dedup();
        }
        self.open.retain(|&target| !context.archive.is_covered(target));
        self.population.extend(cases);
        match self.settings.population.checked_sub(self.population.len()) {
            Some(missing @ 1..) => next.extend((0..missing).map(|_| context.sample())),
            _ => {
                self.survive(context);
                self.breed(context, next);
            }
        }
    }

    fn survive<E: Encoding>(&mut self, context: &mut Context<'_, E>) {
        let rows: Vec<_> = self.population.iter().map(|case| &case.row).collect();
        let objectives = Objectives::new(&rows, &self.open, context.graph);
        let lengths: Vec<_> = self.population.iter().map(|case| case.length).collect();
        let order = ranking::best(&objectives, &lengths, self.settings.population, context.rng);
        let mut all: Vec<_> = self.population.drain(..).map(Some).collect();
        self.population.extend(order.into_iter().filter_map(|at| all[at].take()));
    }

    fn breed<E: Encoding<Solution = S>>(&self, context: &mut Context<'_, E>, next: &mut Vec<S>) {
        let Mosa { population, crossover_rate, tournament, newcomers } = self.settings;
        while next.len() < population {
            let parents = [(); 2].map(|()| {
                let entrants = (0..tournament).map(|_| context.rng.random_range(0..population));
                &self.population[entrants.min().unwrap_or(0)].solution
            });
            let [mut a, mut b] = parents.map(S::clone);
            if context.rng.random_bool(crossover_rate) {
                context.encoding.crossover(&mut a, &mut b, context.rng);
            }
            for mut child in [a, b].into_iter().take(population - next.len()) {
                context.mutate_away(&mut child, &parents);
                next.push(child);
            }
        }
        for _ in 0..newcomers {
            let archived = context.rng.random_bool(0.5).then(|| context.archived());
            next.push(match archived {
                Some(test) => context.mutant(&test),
                None => context.sample(),
            });
        }
    }
}
