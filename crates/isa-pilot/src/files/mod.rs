//! Everything that is read from or written to disk.

mod folder;
mod matilda;
mod model;
mod options;
mod sheet;
mod tables;

pub use self::options::Options;
pub use self::tables::Instances;
