//! What a newer JDK rejects, and what is done about it.

mod casts;
mod cuts;
mod damage;
mod inherited;
mod keywords;
mod vanished;

use std::fmt;
use std::path::PathBuf;

pub(crate) use casts::{Cast, needed_cast};
pub(crate) use cuts::Cut;
pub(crate) use damage::{Damage, Flaw, Lessons, annotations, is_in_delegation};
pub(crate) use inherited::{clashes, missing_methods};
use java_model::SourceFile;
pub(crate) use keywords::{renamed, renamed_path, reserved_names};
use serde::{Deserialize, Serialize};
pub(crate) use vanished::is_jdk_name;

/// What a name gets at its end when it has to change.
pub(crate) const SUFFIX: &str = "_";

/// The paper's four causes of a broken build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The language has changed.
    Language,
    /// A library has changed, usually the JDK's.
    Library,
    /// A file is not UTF-8.
    Encoding,
    /// The build asks for a tool or a language level that the JDK does not work with. No build is
    /// ever run, so only a batch reports this.
    Tools,
}

impl Cause {
    /// All four, in the paper's order.
    pub const ALL: [Self; 4] = [Self::Language, Self::Library, Self::Encoding, Self::Tools];
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A change other than the deletion of what is not needed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Repair {
    /// The original file.
    pub path: PathBuf,
    /// The line, which is the same before and after.
    pub line: u32,
    /// Why it was needed.
    pub cause: Cause,
    /// What was done.
    pub change: String,
}

impl Repair {
    /// What decoding has done to a file, if anything.
    pub(crate) fn of_encoding(file: &SourceFile) -> Option<Self> {
        let change = match file.recoded_from? {
            "UTF-8" => "dropped the byte order mark".into(),
            encoding => format!("converted from {encoding} to UTF-8"),
        };
        Some(Self { path: file.path.clone(), line: 1, cause: Cause::Encoding, change })
    }
}
