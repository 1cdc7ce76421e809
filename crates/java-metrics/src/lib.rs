#![doc = include_str!("../README.md")]

mod ck;
mod ckjm;
mod error;
mod extractor;
mod facts;
pub mod flow;
mod group;
mod halstead;
mod keywords;
mod lexemes;
mod metric;
mod modules;
mod operands;
mod packages;
#[cfg(feature = "report")]
mod report;
mod subject;
mod table;
mod usage;

pub use error::Error;
pub use extractor::{Extractor, measure};
pub use group::Group;
pub use java_model::{Diagnostic, Jdk, Sources};
pub use metric::Metric;
/// The crate of [`flow::Graph`].
pub use petgraph;
pub use sbst_io::Csv;
/// What pages and tables are made of.
#[cfg(feature = "report")]
pub use sbst_report;
pub use sbst_traits::{
    Budget, CancelToken, Deadline, Observer, Progress, SettingError, StopReason,
};
pub use table::{Kind, Metrics, Row};
