//! The groups of metrics.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Metric, ck, ckjm, flow, halstead, keywords, packages};

/// Metrics that are computed together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Group {
    /// The class metrics of Aniche's CK, under its names and with its habits.
    Ck,
    /// The class metrics that CKJM-extended adds.
    Ckjm,
    /// JDepend's measures of the class's package.
    Packages,
    /// Halstead's measures of the class's text.
    Halstead,
    /// How often each keyword occurs.
    Keywords,
    /// Branches, cyclomatic complexity and the sizes of the control-flow graphs.
    Flow,
    /// Distances, connectivity, clustering and eigenvalues of the control-flow graphs.
    Graph,
}

impl Group {
    /// All groups, in the order of their columns.
    pub const ALL: [Self; 7] = [
        Self::Ck,
        Self::Ckjm,
        Self::Packages,
        Self::Halstead,
        Self::Keywords,
        Self::Flow,
        Self::Graph,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["ck", "ckjm", "packages", "halstead", "keywords", "flow", "graph"][self as usize]
    }

    /// Its columns, in order.
    pub fn metrics(self) -> &'static [Metric] {
        match self {
            Self::Ck => ck::Ck::METRICS,
            Self::Ckjm => ckjm::Ckjm::METRICS,
            Self::Packages => packages::Package::METRICS,
            Self::Halstead => halstead::Halstead::METRICS,
            Self::Keywords => keywords::METRICS,
            Self::Flow => flow::Sizes::METRICS,
            Self::Graph => flow::Shape::METRICS,
        }
    }

    pub(crate) fn needs_names_resolved(self) -> bool {
        matches!(self, Self::Ck | Self::Ckjm | Self::Packages)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Group {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found =
            Self::ALL.into_iter().find(|group| group.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Error::UnknownGroup(name.to_owned()))
    }
}
