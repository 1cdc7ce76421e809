use crate::member::{Member, Slot};
use crate::{Error, SearchRng};

/// How to make a candidate from members that a strategy has kept.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Recipe {
    /// A random solution.
    Random,
    /// Crossover and then mutation, each at the search's rate.
    Children {
        /// The first child takes after the first parent in every gene that is not crossed.
        parents: [Slot; 2],
        /// Whether the second child is kept too.
        twins: bool,
    },
    /// A mutated copy.
    Mutant {
        /// The member that is copied.
        parent: Slot,
    },
    /// A copy after [one kind of mutation](crate::Encoding::mutate_with).
    Variant {
        /// The member that is copied.
        parent: Slot,
        /// Which kind, below [`Encoding::mutations`](crate::Encoding::mutations).
        kind: usize,
    },
    /// The solution at these coordinates of the [unit cube](crate::encoding::Cube). An encoding
    /// without one gives a random solution.
    At(Vec<f64>),
    /// A copy after one [move](crate::Encoding::make_move), or nothing if the move does not apply.
    Neighbour {
        /// The member that is copied.
        of: Slot,
        /// Which move, below [`Encoding::moves`](crate::Encoding::moves).
        index: usize,
    },
    /// The [step of differential evolution](crate::encoding::Differential::mix). An encoding
    /// without one gives a plain copy.
    Trial {
        /// The member that is copied.
        target: Slot,
        /// The base, and the two whose difference is added to it.
        donors: [Slot; 3],
        /// The weight of the difference.
        weight: f64,
        /// The chance that each gene comes from the donors.
        crossover_rate: f64,
    },
}

/// An evolutionary algorithm's own logic: who mates, and who survives.
///
/// The search makes the first generation at random, and then calls [`absorb`](Self::absorb) and
/// [`propose`](Self::propose) in turn. Draw all randomness from the `rng` that they get, and runs
/// will repeat. Derive `serde`'s traits, and the search has checkpoints.
///
/// Members may have failed or may violate constraints. The [steps](crate::steps) rank those last.
///
/// # Panics
///
/// The search forgets the solutions of members that are in neither [`result`](Self::result) nor
/// [`others`](Self::others) after `absorb`, and panics if a recipe names one.
pub trait Strategy {
    /// The size of the first generation. Warm starts may make it larger.
    fn first_generation(&self) -> usize;

    /// Called once, as soon as the number of objectives is known. An error refuses the problem.
    fn prepare(&mut self, _objectives: usize) -> Result<(), Error> {
        Ok(())
    }

    /// Takes an evaluated generation, in the order proposed. When a run stops within a generation, a
    /// clone of the strategy takes its start, so that the result has every evaluation.
    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng);

    /// Plans the next generation. An empty plan ends the search.
    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng);

    /// The members from which the result is taken.
    fn result(&self) -> &[Member];

    /// Any other members whose solutions are still needed.
    fn others(&self) -> &[Member] {
        &[]
    }

    /// Readies [`result`](Self::result) to be shown, as by choosing from an archive. It is called on a
    /// clone, and only with several objectives.
    fn conclude(&mut self) {}

    /// Whether the children that it absorbs should have their [`coordinates`](Member::coordinates).
    fn needs_coordinates(&self) -> bool {
        false
    }

    /// What it is doing, for [`Outcome::method`](crate::Outcome::method).
    fn method(&self) -> Option<String> {
        None
    }

    /// Whether it comes to an empty plan, so that it may run without any limit.
    fn ends_by_itself(&self) -> bool {
        false
    }
}
