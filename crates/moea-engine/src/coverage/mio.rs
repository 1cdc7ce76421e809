//! MIO keeps a *pool* of the nearest tests for each uncovered target that a test has reached.
//! It mutates a test of the pool that has been drawn least often since it last improved, so that an
//! impossible target soon stops costing anything. Over time it draws fewer random tests, keeps smaller
//! pools and climbs for longer from each test, until the *focused phase* begins.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::context::{Case, Context};
use super::distances::distance_in;
use super::shelf::{Place, Shelf};
use super::{Mio, Target};
use crate::Encoding;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct State<S> {
    settings: Mio,
    evaluations: u64,
    tests: Shelf<S>,
    /// One for each target.
    pools: Vec<Pool>,
    /// The targets whose pools have members.
    reached: Vec<Target>,
    climb: Option<Climb<S>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Pool {
    /// Each test's distance and length, the best first.
    members: Vec<((f64, usize), Place)>,
    draws: u64,
}

/// The mutations in a row of one test, of which each is kept unless it is farther from the target.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Climb<S> {
    target: Target,
    solution: S,
    distance: f64,
    steps_left: usize,
}

impl<S: Clone + PartialEq> State<S> {
    pub fn new(settings: Mio, targets: usize) -> Self {
        let (tests, pools) = (Shelf::new(), vec![Pool::default(); targets]);
        Self { settings, evaluations: 0, tests, pools, reached: Vec::new(), climb: None }
    }

    pub fn step<E: Encoding<Solution = S>>(
        &mut self,
        cases: Vec<Case<S>>,
        context: &mut Context<'_, E>,
        next: &mut Vec<S>,
    ) {
        cases.into_iter().for_each(|case| self.absorb(case, context));
        self.climb.take_if(|it| it.steps_left == 0 || context.archive.is_covered(it.target));
        if self.climb.is_none() {
            if context.rng.random::<f64>() < self.scheduled(self.settings.random_rate, 0.0) {
                return next.push(context.sample());
            }
            self.climb = self.draw(context);
        }
        let parent =
            self.climb.as_ref().map_or_else(|| context.archived(), |it| it.solution.clone());
        next.push(context.mutant(&parent));
    }

    /// The present value of a setting that moves from `first` to `focused`.
    fn scheduled(&self, first: f64, focused: f64) -> f64 {
        let progress = (self.evaluations as f64 / self.settings.focus_after as f64).min(1.0);
        first + progress * (focused - first)
    }

    fn capacity(&self) -> usize {
        self.scheduled(self.settings.tests_per_target as f64, 1.0).round() as usize
    }

    fn absorb<E: Encoding<Solution = S>>(&mut self, case: Case<S>, context: &Context<'_, E>) {
        self.evaluations += 1;
        if let Some(climb) = &mut self.climb {
            climb.steps_left -= 1;
            let distance = distance_in(&case.row, climb.target);
            if distance <= climb.distance {
                (climb.solution, climb.distance) = (case.solution.clone(), distance);
            }
        }
        for &target in &case.firsts {
            self.pools[target as usize].shrink(0, &mut self.tests);
        }
        if !case.firsts.is_empty() {
            self.reached.retain(|&target| !context.archive.is_covered(target));
        }
        let (place, capacity) = (self.tests.add(case.solution), self.capacity());
        for (target, distance) in case.row {
            if !context.archive.is_covered(target) {
                let pool = &mut self.pools[target as usize];
                self.reached.extend(pool.members.is_empty().then_some(target));
                pool.offer((distance, case.length), place, capacity, &mut self.tests);
            }
        }
        self.tests.release(place);
    }

    fn draw<E: Encoding>(&mut self, context: &mut Context<'_, E>) -> Option<Climb<S>> {
        let steps_left = self.scheduled(1.0, self.settings.mutations as f64).round() as usize;
        let capacity = self.capacity();
        let draws = |&target: &Target| self.pools[target as usize].draws;
        let fewest = self.reached.iter().map(draws).min()?;
        let tied = || self.reached.iter().filter(|target| draws(target) == fewest);
        let target = *tied().nth(context.rng.random_range(0..tied().count()))?;
        let pool = &mut self.pools[target as usize];
        pool.draws += 1;
        pool.shrink(capacity, &mut self.tests);
        let ((distance, _), place) = pool.members[context.rng.random_range(0..pool.members.len())];
        Some(Climb { target, solution: self.tests[place].clone(), distance, steps_left })
    }
}

impl Pool {
    /// A test takes the place of the worst unless it is worse. Only a better one is an improvement.
    fn offer<S>(&mut self, key: (f64, usize), place: Place, capacity: usize, tests: &mut Shelf<S>) {
        self.shrink(capacity, tests);
        match self.members.get(capacity - 1) {
            Some(&(worst, _)) if worst < key => return,
            Some(&(worst, _)) if worst == key => {}
            _ => self.draws = 0,
        }
        self.shrink(capacity - 1, tests);
        let at = self.members.partition_point(|member| member.0 < key);
        self.members.insert(at, (key, tests.hold(place)));
    }

    fn shrink<S>(&mut self, size: usize, tests: &mut Shelf<S>) {
        if size < self.members.len() {
            self.members.drain(size..).for_each(|(_, place)| tests.release(place));
        }
    }
}
