#![doc = include_str!("../README.md")]

pub mod change_points;
pub mod comparison;
mod distinct;
mod error;
#[cfg(feature = "forest")]
pub mod forest;
pub mod indicators;
#[cfg(feature = "linear")]
pub mod linear;
mod order;
pub mod pareto;
mod points;
pub mod ranking;
mod staircase;
pub mod stats;
mod tiles;

pub use error::{Error, Result};
pub use points::Points;
