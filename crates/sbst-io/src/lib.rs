#![doc = include_str!("../README.md")]

mod atomic;
#[cfg(feature = "read")]
mod coverage;
mod csv;
#[cfg(feature = "read")]
mod error;
#[cfg(feature = "read")]
mod features;
mod folder;
#[cfg(all(feature = "process", feature = "read"))]
pub mod git;
#[cfg(feature = "read")]
mod grouping;
#[cfg(feature = "read")]
mod junit;
#[cfg(feature = "read")]
pub mod model_file;
#[cfg(feature = "read")]
mod names;
#[cfg(feature = "process")]
pub mod process;
#[cfg(feature = "read")]
mod repetitions;
#[cfg(feature = "read")]
mod table;
pub mod test_name;
#[cfg(feature = "read")]
mod text;
mod unpack;
#[cfg(feature = "xlsx")]
mod workbook;

pub use self::csv::Csv;
pub use atomic::{WriteError, WriteLock, write_atomically};
#[cfg(feature = "read")]
pub use coverage::{
    COST_COLUMNS, Coverage, CoverageBuilder, Edit, Granularity, Outline, Patch, Place, Side,
};
#[cfg(feature = "read")]
pub use error::ReadError;
#[cfg(feature = "read")]
pub use features::Numbers;
pub use folder::{FolderError, OutputFolder};
#[cfg(feature = "read")]
pub use grouping::{Grouping, Groups};
#[cfg(feature = "read")]
pub use junit::{JunitReport, Outcome, TestCase};
#[cfg(feature = "read")]
pub use names::{Names, normal_form};
#[cfg(feature = "read")]
pub use repetitions::{Factor, Repetitions};
pub use sbst_traits::Format;
#[cfg(feature = "read")]
pub use table::{Column, Row, Table};
#[cfg(feature = "read")]
pub use text::{MAX_TEXT_BYTES, open_text, read_list, read_text};
pub use unpack::open_bytes;
