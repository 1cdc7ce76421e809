//! How spaces, subjects and runs pass through `serde`. What comes back is checked as new data is.

use serde::{Deserialize, Serialize};

use crate::space::Domain;
use crate::{Error, IndexMap, Parameter, Result, Runs, Space, Subjects, Value, Values};

/// A parameter as its space has it, under its name.
#[derive(Deserialize)]
pub(crate) struct Nameless {
    #[serde(flatten)]
    domain: Domain,
    default: Value,
    log: bool,
    run_length: bool,
    when: Option<(String, Vec<Value>)>,
}

impl TryFrom<Vec<(String, Nameless)>> for Space {
    type Error = Error;

    fn try_from(parameters: Vec<(String, Nameless)>) -> Result<Self> {
        Self::new(parameters.into_iter().map(|(name, stored)| {
            let mut parameter = Parameter::new(name, stored.domain, stored.default);
            (parameter.log, parameter.run_length) = (stored.log, stored.run_length);
            parameter.when = stored.when;
            parameter
        }))
    }
}

/// JSON has no NaN, so a missing value is `None`.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSubjects {
    names: Vec<String>,
    features: IndexMap<String, Vec<Option<f64>>>,
}

impl From<Subjects> for StoredSubjects {
    fn from(subjects: Subjects) -> Self {
        let known = |&value: &f64| Some(value).filter(|value| !value.is_nan());
        let feature =
            |(name, values): (&str, &[f64])| (name.into(), values.iter().map(known).collect());
        Self {
            names: subjects.names().to_vec(),
            features: subjects.features().map(feature).collect(),
        }
    }
}

impl TryFrom<StoredSubjects> for Subjects {
    type Error = Error;

    fn try_from(StoredSubjects { names, features }: StoredSubjects) -> Result<Self> {
        let filled =
            |values: Vec<Option<f64>>| values.into_iter().map(|value| value.unwrap_or(f64::NAN));
        Self::new(names)?
            .with_features(features.into_iter().map(|(name, values)| (name, filled(values))))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRuns {
    space: Space,
    subjects: Subjects,
    /// A subject's index, a configuration, and its scores in turn.
    runs: Vec<(usize, Values, Vec<Option<f64>>)>,
}

impl From<Runs> for StoredRuns {
    fn from(all: Runs) -> Self {
        let mut runs = Vec::new();
        for subject in 0..all.subjects().len() {
            for (configuration, cell) in all.cells(subject) {
                let scores = (0..cell.trials()).map(|turn| cell.score(turn));
                runs.push((subject, all.space().values(configuration), scores.collect()));
            }
        }
        Self { space: all.space().clone(), subjects: all.subjects().clone(), runs }
    }
}

impl TryFrom<StoredRuns> for Runs {
    type Error = Error;

    fn try_from(stored: StoredRuns) -> Result<Self> {
        let mut runs = Self::new(stored.space, stored.subjects);
        for (subject, values, scores) in stored.runs {
            let values = values.iter().map(|(name, value)| (name.as_str(), value.clone()));
            let configuration = runs.space().configuration(values)?;
            scores.into_iter().try_for_each(|score| runs.add(subject, &configuration, score))?;
        }
        Ok(runs)
    }
}
