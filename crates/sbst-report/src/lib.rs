#![doc = include_str!("../README.md")]

mod comparison;
mod page;
mod plot;
mod table;
mod text;

pub use page::Report;
pub use plot::{Atlas, Map, Plot};
pub use table::Table;
pub use text::{printable, rounded};
