//! The ways in which a child is bred, among which the search learns to choose.

use rand::RngExt;

use crate::SearchRng;
use crate::algorithm::Task;
use crate::math::max;
use crate::steps::{Member, Recipe, Tournament};

#[derive(Debug, Clone, Copy)]
pub(super) enum Way {
    /// Crossover with a mate, and then mutation.
    Cross(Mates),
    /// A step of differential evolution in a share of the genes, which follows variables that are linked.
    Differential {
        mates: Mates,
        share: f64,
    },
    Mutate {
        kind: usize,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Mates {
    Any,
    /// Each is the nearest, by the objectives, of a few.
    Near,
}

/// The ways that an encoding allows. The first is always plain crossover.
pub(super) fn ways(task: &Task) -> Vec<Way> {
    let mut ways = vec![Way::Cross(Mates::Any), Way::Cross(Mates::Near)];
    if task.numbers() > 0 {
        ways.extend([
            Way::Differential { mates: Mates::Near, share: 1.0 },
            Way::Differential { mates: Mates::Near, share: 0.3 },
            Way::Differential { mates: Mates::Any, share: 0.0 },
        ]);
    }
    ways.extend((0..task.mutations).map(|kind| Way::Mutate { kind }));
    ways
}

/// Chooses parents from one population.
pub(super) struct Breeder<'a> {
    members: &'a [Member],
    tournament: Tournament<'a>,
    /// One over the range of each objective.
    scales: Vec<f64>,
}

impl<'a> Breeder<'a> {
    /// `members` must not be empty, and none may have failed.
    pub fn new(members: &'a [Member]) -> Self {
        let scale = |objective: usize| {
            let values = members.iter().map(|member| member.objectives()[objective]);
            let (low, high) =
                (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
            1.0 / max(high - low, 1e-300)
        };
        let scales = (0..members[0].objectives().len()).map(scale).collect();
        Self { members, tournament: Tournament::new(members, 2), scales }
    }

    pub fn recipe(&mut self, way: Way, rng: &mut SearchRng) -> Recipe {
        let parent = self.tournament.winner(rng);
        match way {
            Way::Cross(mates) => Recipe::Children {
                parents: [parent.slot, self.mate(parent, mates, rng).slot],
                twins: false,
            },
            Way::Differential { mates, share } => {
                let [base, plus, minus] = [(); 3].map(|()| self.mate(parent, mates, rng).slot);
                let base = if rng.random() { parent.slot } else { base };
                Recipe::Trial {
                    target: parent.slot,
                    donors: [base, plus, minus],
                    weight: rng.random_range(0.2..1.0),
                    crossover_rate: share,
                }
            }
            Way::Mutate { kind } => Recipe::Variant { parent: parent.slot, kind },
        }
    }

    fn mate(&self, parent: &Member, mates: Mates, rng: &mut SearchRng) -> &'a Member {
        let entrants = match mates {
            Mates::Any => 1,
            Mates::Near => 6,
        };
        let mut nearest = (f64::INFINITY, &self.members[0]);
        for _ in 0..entrants {
            let other = &self.members[rng.random_range(0..self.members.len())];
            let gaps = other.objectives().iter().zip(parent.objectives()).zip(&self.scales);
            let distance: f64 = gaps.map(|((a, b), scale)| (a - b).abs() * scale).sum();
            let distance = if other.slot == parent.slot { f64::MAX } else { distance };
            nearest =
                std::hint::select_unpredictable(distance < nearest.0, (distance, other), nearest);
        }
        nearest.1
    }
}
