use std::collections::HashMap;

use core_metrics::pareto;
use sbst_traits::{Evaluation, Optimizer, Scored};
use serde::{Deserialize, Serialize};

use super::nursery::Nursery;
use crate::member::{best_of, challenge, least_violating_first, points_of};
use crate::steps::{Member, Recipe, Strategy};
use crate::{Encoding, Error, SearchRng};

/// The loop of every evolutionary algorithm: it keeps the solutions, and breeds what a [`Strategy`]
/// proposes. It is only ever found inside a [`Search`](crate::Search).
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound(
    serialize = "E: Serialize, E::Solution: Serialize, S: Serialize",
    deserialize = "E: Deserialize<'de>, E::Solution: Deserialize<'de>, S: Deserialize<'de>"
))]
pub struct Evolution<E: Encoding, S> {
    pub(super) encoding: E,
    pub(super) strategy: S,
    pub(super) rng: SearchRng,
    pub(super) nursery: Nursery<E::Solution>,
    /// The part of the current generation that has been evaluated.
    pub(super) told: Vec<Member>,
    /// With one objective, the best member ever, whatever the strategy forgets.
    pub(super) champion: Option<Member>,
    /// What the strategy has been prepared for.
    pub(super) objectives: Option<usize>,
    #[serde(skip)]
    pub(super) plan: Vec<Recipe>,
}

impl<E: Encoding, S: Strategy> Evolution<E, S> {
    pub(super) fn scored(&self, member: &Member) -> Scored<E::Solution> {
        Scored {
            solution: self.nursery.solution(member.slot).clone(),
            evaluation: member.evaluation.clone(),
        }
    }

    /// Gives the members their coordinates, if the strategy needs them.
    fn locate(&self, members: &mut [Member]) {
        if let Some(cube) = self.encoding.cube()
            && self.strategy.needs_coordinates()
        {
            for member in members {
                member.coordinates = cube.coordinates(self.nursery.solution(member.slot)).into();
            }
        }
    }

    fn finish_generation(&mut self) {
        if self.objectives == Some(1) {
            challenge(&mut self.champion, &self.told);
        }
        let mut told = std::mem::take(&mut self.told);
        self.locate(&mut told);
        self.strategy.absorb(&told, &mut self.rng);
        told.clear();
        self.told = told;
        self.nursery.finish_generation(|| {
            let kept = self.strategy.result().iter().chain(self.strategy.others());
            kept.chain(&self.champion).map(|member| member.slot)
        });
        // A plan of hill-climbing moves may hold none that applies.
        while self.nursery.generation().is_empty() {
            self.strategy.propose(&mut self.plan, &mut self.rng);
            if self.plan.is_empty() {
                break;
            }
            for recipe in self.plan.drain(..) {
                self.nursery.make(recipe, &self.encoding, &mut self.rng);
            }
        }
    }
}

impl<E: Encoding, S: Strategy + Clone> Optimizer for Evolution<E, S> {
    type Solution = E::Solution;
    type Error = Error;

    fn ask(&mut self) -> &[E::Solution] {
        &self.nursery.generation()[self.told.len()..]
    }

    /// The driver has checked the number of the evaluations and of their objectives.
    fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), Error> {
        if self.objectives.is_none()
            && let Some(first) = evaluations.iter().find(|evaluation| !evaluation.is_failed())
        {
            self.strategy.prepare(first.objectives().len())?;
            self.objectives = Some(first.objectives().len());
        }
        for evaluation in evaluations {
            self.told.push(Member::new(self.nursery.slot(self.told.len()), evaluation));
        }
        if self.ask().is_empty() && !self.told.is_empty() {
            self.finish_generation();
        }
        Ok(())
    }

    /// In order of the objectives, without repeated solutions.
    fn best(&self) -> Vec<Scored<E::Solution>> {
        if self.objectives == Some(1) {
            return best_of(self.champion.iter().chain(&self.told))
                .iter()
                .map(|best| self.scored(best))
                .collect();
        }
        // A copy takes in an unfinished generation, so that stopping here does not alter the rest.
        let mut preview = self.strategy.clone();
        if !self.told.is_empty() {
            let mut told = self.told.clone();
            self.locate(&mut told);
            preview.absorb(&told, &mut self.rng.clone());
        }
        preview.conclude();
        let mut members = preview.result().to_vec();
        let leaders = least_violating_first(&mut members);
        let front = points_of(&members[..leaders])
            .map_or_else(Vec::new, |points| pareto::non_dominated(&points));
        let mut front: Vec<&Member> = front.into_iter().map(|index| &members[index]).collect();
        front.sort_by(|a, b| {
            a.objectives().partial_cmp(b.objectives()).unwrap_or(std::cmp::Ordering::Equal)
        });

        let mut best = Vec::with_capacity(front.len());
        for tie in front.chunk_by(|a, b| a.objectives() == b.objectives()) {
            if let [only] = tie {
                best.push(self.scored(only));
                continue;
            }
            let mut seen = HashMap::<u64, Vec<_>>::new();
            for member in tie {
                let solution = self.nursery.solution(member.slot);
                let alike = seen.entry(self.encoding.fingerprint(solution)).or_default();
                if !alike.contains(&solution) {
                    alike.push(solution);
                    best.push(self.scored(member));
                }
            }
        }
        best
    }

    fn method(&self) -> Option<String> {
        self.strategy.method()
    }

    fn ends_by_itself(&self) -> bool {
        self.strategy.ends_by_itself()
    }
}
