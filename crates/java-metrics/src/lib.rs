#![doc = include_str!("../README.md")]

mod ck;
mod ckjm;
mod error;
mod extractor;
mod facts;
pub mod flow;
mod halstead;
mod keywords;
mod lexemes;
mod metric;
mod modules;
mod operands;
mod packages;
mod subject;
mod table;
mod usage;

pub use error::Error;
pub use extractor::{Extractor, measure};
pub use java_model::{Diagnostic, Jdk, Sources};
pub use metric::{Group, Metric};
pub use sbst_io::Csv;
pub use sbst_traits::{CancelToken, Deadline, Observer, Progress};
pub use table::{Kind, Metrics, Row};
