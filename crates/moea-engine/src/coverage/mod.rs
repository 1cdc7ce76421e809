//! Search for coverage: many targets at once, and a suite of tests as the result.
//!
//! A *target* is anything that a test can cover, such as one outcome of a branch. A [`Subject`] runs
//! one test and reports its [`Distances`] from the targets that it reached; at 0 a target is *covered*.
//! [`Targets`] may say which targets lie behind which. A target is *open* while it is not covered
//! and, for the algorithms that use dependencies, is behind none or behind a covered one.
//!
//! ```
//! use moea_engine::coverage::{Branch, Distances, cover};
//! use moea_engine::encoding::IntegerRange;
//! use moea_engine::{Budget, Sequence};
//!
//! // Branch 0 has the targets 0 and 1, branch 1 has 2 and 3, and so on.
//! let subject = |x: &[i64]| {
//!     let mut trace = Distances::new();
//!     if trace.branch(0, Branch::greater(x.len(), 2)) && trace.branch(1, Branch::equal(x[0], 31_337)) {
//!         trace.branch(2, Branch::equal(x[1] - x[2], 4_242));
//!     }
//!     trace
//! };
//! let lists = Sequence::of_values(IntegerRange(-1_000_000, 1_000_000), 0..=8);
//! let suite = cover(lists, 6, &subject, Budget::evaluations(1_000))?;
//! assert!(suite.uncovered.is_empty());
//! assert_eq!(suite.shortest_for(4).map(|test| test.solution[0]), Some(31_337));
//! # Ok::<(), moea_engine::Error>(())
//! ```
//!
//! [`Search`] chooses an [`Algorithm`] and a seed, and has threads, observers and checkpoints.

mod adaptive;
mod algorithm;
mod archive;
mod branch;
mod context;
mod distances;
mod generator;
mod mio;
mod mosa;
mod program;
mod search;
mod shelf;
mod suite;
mod targets;
mod whole_suite;

pub use algorithm::{Adaptive, Algorithm, Mio, Mosa, SuiteGa};
pub use branch::{Branch, Operand, approach, normalize};
pub use distances::{Distances, Subject};
pub use generator::Generator;
pub use program::{Program, Shape};
pub use search::{Search, SearchBuilder, cover};
pub use suite::{Suite, Test};
pub use targets::Targets;

/// A target's number, inside the search.
type Target = u32;
