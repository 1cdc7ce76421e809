//! One test over many revisions or snapshots: bisection, its single step, and batches.

mod batch;
mod bisect;
mod build_tools;
mod carry;
mod git;
mod list;
mod narrow;
mod probe;
mod setup;
mod state;

pub use batch::{Batch, Repaired, Snapshot};
pub use bisect::{Bisection, Change, Conclusion, Search};
pub use git::{Commit, Repository};
pub use probe::{Probe, ProbeObserver};
pub use setup::Setup;
