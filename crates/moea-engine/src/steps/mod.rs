//! The steps from which evolutionary algorithms are made, this crate's and your own.
//!
//! A [`Strategy`] says who mates and who survives. The [`Search`](crate::Search) around it breeds and
//! keeps the solutions, and gives it budgets, threads and checkpoints.
//!
//! | Step | Take |
//! |---|---|
//! | Selection | [`Tournament`], or any choice among the [`Member`]s |
//! | Variation | [`Recipe`], which the search carries out with the encoding's operators |
//! | Survival | [`Survival`], or [`survive_by`] with a rule of your own |
//!
//! This is the (μ + λ) evolution strategy:
//!
//! ```
//! use moea_engine::steps::{Member, Recipe, Strategy, Survival, Tournament};
//! use moea_engine::{Budget, Real, Search, SearchRng};
//!
//! #[derive(Clone, Default)]
//! struct FivePlusTwenty {
//!     parents: Vec<Member>,
//! }
//!
//! impl Strategy for FivePlusTwenty {
//!     fn first_generation(&self) -> usize {
//!         5
//!     }
//!
//!     fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
//!         let mut draw = Tournament::new(&self.parents, 1);
//!         plan.extend((0..20).map(|_| Recipe::Mutant { parent: draw.winner(rng).slot }));
//!     }
//!
//!     fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
//!         self.parents.extend_from_slice(children);
//!         Survival::lowest().apply(&mut self.parents, 5, rng);
//!     }
//!
//!     fn result(&self) -> &[Member] {
//!         &self.parents
//!     }
//! }
//!
//! let space = Real::uniform(2, -5.0..=5.0);
//! let mut search = Search::with_strategy(space, FivePlusTwenty::default()).build()?;
//! let outcome = search.run(&|x: &[f64]| x[0].hypot(x[1]), Budget::evaluations(2_000))?;
//! assert!(outcome.solutions[0].objectives()[0] < 0.05);
//! # Ok::<(), moea_engine::Error>(())
//! ```

mod strategy;
mod tournament;

pub use self::strategy::{Recipe, Strategy};
pub use self::tournament::Tournament;
pub use crate::member::{Member, Slot};
pub use crate::survival::{Survival, Survivor, survive_by};
