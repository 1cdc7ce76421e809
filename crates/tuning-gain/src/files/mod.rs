//! Tables, models and a study's folder on disk.

mod folder;
mod generator;
mod log;
mod model;
mod modules;
mod tables;

pub(crate) use self::folder::{ARRAY, Folder, SUITE_PREFIX};
pub(crate) use self::generator::{GeneratorWatch, NamedFile};
pub(crate) use self::log::{Log, Position, read_lines};
pub(crate) use self::tables::REMARKS;
pub use self::tables::RunsLayout;
