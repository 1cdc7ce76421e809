use std::collections::HashMap;

use sbst_traits::require;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::stored::StoredSubjects;
use crate::{Error, IndexMap, Result};

/// What the number of a subject's branches may be called, or a name that [`is_alike`].
pub(crate) const BRANCHES: [&str; 3] = ["branches", "branch_goals", "total_branches"];
/// What joins the parts of a name that comes from several columns.
const PART: &str = " / ";

/// The classes or modules to generate tests for, with any numeric features of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredSubjects", try_from = "StoredSubjects")]
pub struct Subjects {
    names: Vec<String>,
    features: IndexMap<String, Vec<f64>>,
}

impl Subjects {
    /// Subjects without features. There must be at least one, and no name twice.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        require(!names.is_empty(), "the number of subjects", 0, "at least 1")?;
        let subjects = Self { names, features: IndexMap::default() };
        let places = subjects.places();
        match (subjects.names.iter().enumerate()).find(|(at, name)| places[name.as_str()] != *at) {
            Some((_, name)) => Err(Error::Data(format!("the subject `{name}` is listed twice"))),
            None => Ok(subjects),
        }
    }

    /// Adds or replaces a feature, with a value for each subject. NaN is a missing value.
    pub fn feature(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = f64>,
    ) -> Result<Self> {
        let (name, values) = (name.into(), Vec::from_iter(values));
        if values.len() != self.len() || values.iter().any(|value| value.is_infinite()) {
            let count = self.len();
            return Err(Error::Data(format!("the feature `{name}` needs {count} finite values")));
        }
        self.features.insert(name, values);
        Ok(self)
    }

    /// As [`feature`](Self::feature), for each name and its values.
    pub fn with_features(
        self,
        features: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = f64>)>,
    ) -> Result<Self> {
        features
            .into_iter()
            .try_fold(self, |subjects, (name, values)| subjects.feature(name, values))
    }

    /// Adds the features that `other` has for subjects of the same names. A subject that it lacks
    /// has missing values; if it lacks them all, that is an error. A subject such as `Stack / monday`
    /// takes those of `Stack` if it has none of its own.
    pub fn joined(mut self, other: &Self) -> Result<Self> {
        let places: HashMap<String, usize> =
            other.names.iter().map(|name| name.nfc().collect()).zip(0..).collect();
        let place = |name: &String| {
            let name: String = name.nfc().collect();
            places.get(&name).or_else(|| places.get(name.split_once(PART)?.0))
        };
        let rows: Vec<_> = self.names.iter().map(place).collect();
        if rows.iter().all(Option::is_none) {
            let (own, theirs) = (&self.names[0], &other.names[0]);
            return Err(Error::Data(format!(
                "no subject has features: one is named `{own}`, and the features are of names like `{theirs}`"
            )));
        }
        for (name, values) in &other.features {
            let picked = rows.iter().map(|row| row.map_or(f64::NAN, |&row| values[row]));
            self.features.entry(name.clone()).or_insert_with(|| picked.collect());
        }
        Ok(self)
    }

    /// The subjects' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each feature's name and values.
    pub fn features(&self) -> impl ExactSizeIterator<Item = (&str, &[f64])> {
        self.features.iter().map(|(name, values)| (name.as_str(), &values[..]))
    }

    /// The name of the feature that counts branches: `branches`, `branch_goals` or
    /// `total_branches`, or else `wmc`, which comes close.
    pub fn size_feature(&self) -> Option<&'static str> {
        BRANCHES.into_iter().chain(["wmc"]).find(|name| self.values(name).is_some())
    }

    /// The same subjects with only these features.
    pub fn with_only(&self, features: &[impl AsRef<str>]) -> Self {
        let mut kept = self.clone();
        kept.features.retain(|name, _| features.iter().any(|wanted| wanted.as_ref() == name));
        kept
    }

    pub(crate) fn values(&self, feature: &str) -> Option<&[f64]> {
        let alike = || self.features.iter().find(|(name, _)| is_alike(name, feature));
        self.features.get(feature).or_else(|| Some(alike()?.1)).map(Vec::as_slice)
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect();
        Self {
            names: rows.iter().map(|&row| self.names[row].clone()).collect(),
            features: self
                .features()
                .map(|(name, values)| (name.to_owned(), pick(values)))
                .collect(),
        }
    }

    pub(crate) fn places(&self) -> HashMap<&str, usize> {
        self.names.iter().map(String::as_str).zip(0..).collect()
    }
}

/// Whether two names differ only in case, spaces, hyphens, underscores or the prefix `feature_`.
pub(crate) fn is_alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let own = name.strip_prefix("feature_").unwrap_or(name).bytes();
        own.filter(|byte| !b" -_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}
