#![doc = include_str!("../README.md")]

mod adequacy;
mod analysis;
mod boundary;
mod cleaning;
mod copies;
mod data;
mod equal_results;
mod error;
#[cfg(feature = "files")]
mod files;
mod footprints;
mod geometry;
mod goal;
mod matrix;
mod model;
mod pilot;
mod prediction;
#[cfg(feature = "report")]
mod report;
mod scaling;
mod selector;
mod settings;
mod sifting;
mod stored;
mod summary;
mod validation;

/// The version of `ndarray` that matrices are given in.
pub use ndarray;
#[cfg(feature = "files")]
pub use sbst_io::{FolderError, Grouping, ReadError, WriteError};
/// What pages, tables and maps are made of.
#[cfg(feature = "report")]
pub use sbst_report;
pub use sbst_traits::{Budget, CancelToken, Observer, Progress, Seed, SettingError, StopReason};

pub use self::adequacy::{Adequacy, Gap, Source};
pub use self::analysis::{Analysis, Analyzer, analyze};
pub use self::boundary::{Boundary, Cloister};
pub use self::data::{Columns, Dataset};
pub use self::error::{Error, Result};
#[cfg(feature = "files")]
pub use self::files::{Instances, Options};
pub use self::footprints::{Footprint, Footprints, Predicted, Trace, TraceMethod};
pub use self::geometry::{Point, Region};
pub use self::goal::{Goal, Outcomes, Ties};
pub use self::model::{Model, Placement};
pub use self::pilot::{Pilot, Projection};
pub use self::prediction::{Classifier, Confusion, Distance, Parameters, Predictor, Pythia, Svm};
pub use self::scaling::{ColumnScale, Scaler, Scaling};
pub use self::selector::{Choice, Selector};
pub use self::settings::Settings;
pub use self::sifting::{Selection, Sifting};
pub use self::summary::{Feature, Figures, Summary, Technique};
pub use self::validation::{Score, Validation};
