//! Everything that is read from or written to disk.

mod folder;
mod generator;
mod journal;
mod log;
mod model;
mod modules;
mod study;
mod tables;

pub(crate) use self::folder::{ARRAY, Folder};
pub(crate) use self::generator::{GeneratorWatch, NamedFile};
pub(crate) use self::journal::{Identity, Journal};
pub(crate) use self::log::{Log, Position, read_lines};
pub use self::study::Study;
pub use self::tables::RunsLayout;
