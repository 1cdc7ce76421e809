//! Scoring strategies on a history, each version ordered from the versions before it alone.

use std::borrow::Borrow;

use rayon::prelude::*;
use sbst_traits::{Deadline, Observer, Progress, StopReason, require_within};
use serde::{Deserialize, Serialize};

use super::past::Past;
use super::suite::Suite;
use super::trial::{Actual, Tally, Trial};
use super::{NextVersion, Preset, Settings, Strategy};
use crate::{ChangeKind, Error, History, Result};

/// The first version with a change on record before it.
pub(super) const FIRST_SCORED: usize = 2;
const PAPER_REPETITIONS: usize = 30;
const MAX_REPETITIONS: usize = 10_000;

/// Scores strategies by APFD-P, beside a random order and the best possible one.
///
/// Each version from the third on is ordered from the earlier ones, and scored on the benchmarks
/// that have a change in it. Versions in which nothing changed are skipped. Repetitions run on
/// rayon's threads, whose number does not affect the result.
#[must_use]
pub struct WalkForward<'a> {
    history: &'a History,
    strategies: Vec<Strategy>,
    settings: Settings,
    repetitions: Option<usize>,
    observer: &'a dyn Observer,
}

/// The result of a [`WalkForward`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WalkScores {
    /// The kind of change that was scored.
    pub changes: ChangeKind,
    /// The versions that were scored.
    pub versions: Vec<String>,
    /// The strategies, in the order given.
    pub strategies: Vec<Scores>,
    /// The exact mean over all orders.
    pub random: Scores,
    /// The order that knows the changes beforehand.
    pub oracle: Scores,
    /// Why the walk ended before the latest version, if it did.
    pub stop: Option<StopReason>,
}

/// The APFD-P of one strategy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scores {
    /// The strategy's name.
    pub strategy: String,
    /// The median of all scores.
    pub median: f64,
    /// Their mean.
    pub mean: f64,
    /// For each version, the score of each repetition; only one if chance plays no part.
    pub apfd_p: Vec<Vec<f64>>,
    /// The mean share of the change that is found, at even steps from none of the suite to all.
    pub detection: Vec<f64>,
}

impl<'a> WalkForward<'a> {
    /// With the default settings.
    pub fn new(history: &'a History, strategies: impl IntoIterator<Item = Strategy>) -> Self {
        let strategies = strategies.into_iter().collect();
        Self {
            history,
            strategies,
            settings: Settings::default(),
            repetitions: None,
            observer: &(),
        }
    }

    /// Sets the settings of all strategies.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Sets how often a stochastic strategy orders each version, up to 10,000.
    /// The default is once, or 30 times under the paper's preset.
    pub fn repetitions(self, repetitions: usize) -> Self {
        Self { repetitions: Some(repetitions), ..self }
    }

    /// Lets `observer` count the versions, and stop the walk at those that are finished.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Walks with nothing but the history.
    pub fn run(&self) -> Result<WalkScores> {
        self.run_with(|_| Ok(NextVersion::default()))
    }

    /// Walks with the coverage and changed units that `describe` gives for each version's name.
    pub fn run_with<N: Borrow<NextVersion>>(
        &self,
        mut describe: impl FnMut(&str) -> Result<N>,
    ) -> Result<WalkScores> {
        self.settings.validate()?;
        require_within(
            "the number of repetitions",
            self.repetitions.unwrap_or(1),
            1..=MAX_REPETITIONS,
        )?;
        let changes = self.settings.change_kind(self.history)?;
        let stopper = Stopper(Deadline::new(self.observer, self.settings.time));
        let mut past = Past::new(self.history, changes);
        let mut tallies = vec![Tally::EMPTY; self.strategies.len()];
        let (mut random, mut oracle) = (Tally::EMPTY, Tally::EMPTY);
        let (mut versions, mut stop) = (Vec::new(), None);

        for (index, version) in self.history.versions().enumerate().skip(FIRST_SCORED) {
            let total = Some(self.history.versions.len() as u64);
            self.observer.progress(&Progress { done: index as u64, total, best: &[] });
            past.advance_to(index);
            if past.coming_changes().iter().all(|&(_, size)| size == 0.0) {
                continue;
            }
            let next = describe(version)?;
            let awareness = self.settings.awareness(next.borrow(), &self.strategies)?;
            let suite = Suite::new(&past, next.borrow(), awareness)?;
            let Some(actual) = Actual::new(&suite, &mut past) else { continue };
            let trials = self.try_strategies(&suite, &actual, index, &stopper)?;
            // A search that was cut short would make its strategy look worse than it is.
            stop = stopper.0.reason();
            if stop.is_some() {
                break;
            }
            tallies.iter_mut().zip(trials).for_each(|(tally, trials)| tally.add(&trials));
            random.add(&[actual.random()]);
            oracle.add(&[actual.oracle()?]);
            versions.push(version.to_owned());
        }

        if versions.is_empty() {
            return Err(stop.map_or(Error::NothingToScore, Error::StoppedEarly));
        }
        let strategies = tallies.into_iter().zip(&self.strategies);
        Ok(WalkScores {
            changes,
            versions,
            strategies: strategies
                .map(|(tally, name)| tally.finish(name))
                .collect::<Result<_>>()?,
            random: random.finish("random (expected)")?,
            oracle: oracle.finish("oracle")?,
            stop,
        })
    }

    fn try_strategies(
        &self,
        suite: &Suite<'_>,
        actual: &Actual,
        version: usize,
        stopper: &Stopper<'_>,
    ) -> Result<Vec<Vec<Trial>>> {
        let settings = Settings { time: None, ..self.settings.clone() };
        let seed = settings.seed.split(version as u64);
        let usual = if settings.preset == Preset::Paper { PAPER_REPETITIONS } else { 1 };
        let repetitions = self.repetitions.unwrap_or(usual);
        let trials = |&strategy: &Strategy| {
            let repetitions = if strategy.is_stochastic() { repetitions } else { 1 };
            let trial = |repetition: usize| {
                let seed = seed.split(repetition as u64);
                actual.score(&suite.propose(strategy, &settings, seed, stopper)?, settings.preset)
            };
            (0..repetitions)
                .into_par_iter()
                .take_any_while(|_| !stopper.cancelled())
                .map(trial)
                .collect()
        };
        self.strategies.par_iter().map(trials).collect()
    }
}

/// Passes the walk's time limit and cancellation on to its searches, but not their progress back.
struct Stopper<'a>(Deadline<'a>);

impl Observer for Stopper<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
