//! Single numbers for the quality of a front. Nothing is normalized first.

mod distance;
mod hypervolume;
mod nearest;
mod pyramid;

pub use distance::{additive_epsilon, igd, igd_plus};
pub use hypervolume::{hypervolume, hypervolume_contributions};
