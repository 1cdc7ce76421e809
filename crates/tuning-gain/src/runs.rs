use core_metrics::stats::{quantiles, variance};
use serde::{Deserialize, Serialize};

use crate::stored::StoredRuns;
use crate::{Configuration, Error, IndexMap, Result, Space, Subjects};

/// Sums of squares of larger scores could overflow.
pub(crate) const MOST_SCORE: f64 = 1e100;

/// Tuning Gain: the standard deviation of a subject's scores over configurations and seeds, times
/// the distance from their median to their maximum. It needs two scores.
///
/// ```
/// assert_eq!(tuning_gain::tuning_gain(&[10.0, 12.0, 14.0])?, 2.0 * 2.0);
/// # Ok::<(), tuning_gain::Error>(())
/// ```
pub fn tuning_gain(scores: &[f64]) -> Result<f64> {
    let [median, most] = quantiles(scores, [0.5, 1.0])?;
    Ok(variance(scores)?.sqrt() * (most - median))
}

/// Recorded runs of a generator: the scores of subjects under configurations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredRuns", try_from = "StoredRuns")]
pub struct Runs {
    space: Space,
    subjects: Subjects,
    cells: Vec<Cells>,
}

/// One subject's runs, in the order in which each configuration first appeared.
pub(crate) type Cells = IndexMap<Configuration, Cell>;

pub(crate) fn has_score(cells: &Cells) -> bool {
    cells.values().any(|cell| !cell.scores.is_empty())
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Cell {
    pub scores: Vec<f64>,
    /// The turns, among all trials here, that gave no score.
    failed: Vec<usize>,
}

impl Cell {
    pub fn trials(&self) -> usize {
        self.scores.len() + self.failures()
    }

    pub fn failures(&self) -> usize {
        self.failed.len()
    }

    /// The score of one trial, unless it failed.
    pub fn score(&self, turn: usize) -> Option<f64> {
        self.scores.get(turn - self.failed.binary_search(&turn).err()?).copied()
    }

    fn add(&mut self, score: Option<f64>) {
        match score.filter(|score| score.abs() <= MOST_SCORE) {
            Some(score) => self.scores.push(score),
            None => self.failed.push(self.trials()),
        }
    }

    pub fn mean(&self) -> Option<f64> {
        core_metrics::stats::mean(&self.scores).ok()
    }

    /// What each trial was worth, where a failure is worth `failure`.
    pub fn worths(&self, failure: f64) -> impl Iterator<Item = f64> {
        self.scores.iter().copied().chain(std::iter::repeat_n(failure, self.failures()))
    }

    /// The mean of [`worths`](Self::worths).
    pub fn worth(&self, failure: f64) -> Option<f64> {
        core_metrics::stats::mean(&Vec::from_iter(self.worths(failure))).ok()
    }

    pub fn mostly_fails(&self) -> bool {
        self.failures() > self.scores.len()
    }
}

impl Runs {
    /// No runs yet.
    pub fn new(space: Space, subjects: Subjects) -> Self {
        Self { cells: vec![Cells::default(); subjects.len()], space, subjects }
    }

    /// Records a run of the subject with this index. Higher scores are better. `None`, or anything
    /// but a number within ±10¹⁰⁰, is a failure.
    pub fn add(
        &mut self,
        subject: usize,
        configuration: &Configuration,
        score: impl Into<Option<f64>>,
    ) -> Result<()> {
        let known = self.space.checked(configuration.codes().collect());
        match known {
            Some(configuration) if subject < self.cells.len() => {
                self.record(subject, &configuration, score.into());
                Ok(())
            }
            _ => Err(Error::Data("the run is of another space or list of subjects".into())),
        }
    }

    /// The space of the configurations.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The subjects.
    pub fn subjects(&self) -> &Subjects {
        &self.subjects
    }

    /// Each subject's mean score under `configuration`, or NaN where it has none.
    pub fn means(&self, configuration: &Configuration) -> Vec<f64> {
        let mean = |cells: &Cells| cells.get(configuration).and_then(Cell::mean);
        self.cells.iter().map(|cells| mean(cells).unwrap_or(f64::NAN)).collect()
    }

    /// The same runs, with the features that `other` has for their subjects.
    pub fn with_features(self, other: &Subjects) -> Result<Self> {
        Ok(Self { subjects: self.subjects.joined(other)?, ..self })
    }

    /// The runs that `space` has too, such as after [`Space::freezing`]. A parameter that only one
    /// of the two spaces has must be at its default.
    pub fn within(&self, space: &Space) -> Self {
        let mut within = Self::new(space.clone(), self.subjects.clone());
        let mut translations = IndexMap::default();
        let translate = |configuration: &Configuration| {
            let values = self.space.values(configuration);
            let is_shared = |name: &str| space.parameters().iter().any(|p| p.name() == name);
            let pairs = self.space.parameters().iter().zip(values.into_values());
            let telling = pairs.filter(|(p, value)| is_shared(p.name()) || p.default() != value);
            space.configuration(telling.map(|(parameter, value)| (parameter.name(), value))).ok()
        };
        for (cells, kept) in self.cells.iter().zip(&mut within.cells) {
            for (own, cell) in cells {
                if let Some(theirs) = translations.entry(own).or_insert_with(|| translate(own)) {
                    let merged = kept.entry(theirs.clone()).or_default();
                    (0..cell.trials()).for_each(|turn| merged.add(cell.score(turn)));
                }
            }
        }
        within
    }

    /// The subjects with two or more scores at the default run length, and their [`tuning_gain`].
    pub fn tuning_gains(&self) -> Result<(Subjects, Vec<f64>)> {
        let measure = |subject| Some((subject, self.tuning_gain(subject)?));
        let (rows, gains): (Vec<_>, Vec<_>) = (0..self.cells.len()).filter_map(measure).unzip();
        if rows.is_empty() {
            return Err(Error::Data("no subject has two scores at the default run length".into()));
        }
        Ok((self.subjects.select(&rows), gains))
    }

    pub(crate) fn tuning_gain(&self, subject: usize) -> Option<f64> {
        let scores = self.short(subject).flat_map(|(_, cell)| cell.scores.iter().copied());
        tuning_gain(&Vec::from_iter(scores)).ok()
    }

    /// What a failed trial of a subject is worth: 0, as it covers nothing. Where scores are below 0,
    /// such as negated times, it is twice the lowest.
    pub(crate) fn failure_worth(&self, subject: usize) -> f64 {
        let scores = self.cells[subject].values().flat_map(|cell| &cell.scores);
        2.0 * scores.copied().fold(0.0, f64::min)
    }

    pub(crate) fn record(
        &mut self,
        subject: usize,
        configuration: &Configuration,
        score: Option<f64>,
    ) {
        self.cells[subject].entry(configuration.clone()).or_default().add(score);
    }

    pub(crate) fn cells(&self, subject: usize) -> &Cells {
        &self.cells[subject]
    }

    /// How often a subject was run under a configuration, failures included.
    pub(crate) fn trials(&self, subject: usize, configuration: &Configuration) -> usize {
        self.cells[subject].get(configuration).map_or(0, Cell::trials)
    }

    /// A subject's runs at the default run length.
    pub(crate) fn short(
        &self,
        subject: usize,
    ) -> impl Iterator<Item = (&Configuration, &Cell)> + Clone {
        self.cells[subject]
            .iter()
            .filter(|(configuration, _)| self.space.cost(configuration) == 1.0)
    }

    /// A subject's runs at longer ones.
    pub(crate) fn long(&self, subject: usize) -> impl Iterator<Item = (&Configuration, &Cell)> {
        self.cells[subject].iter().filter(|(configuration, _)| self.space.cost(configuration) > 1.0)
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let cells = rows.iter().map(|&row| self.cells[row].clone()).collect();
        Self { space: self.space.clone(), subjects: self.subjects.select(rows), cells }
    }
}
