//! Scoring strategies on a history, each version ordered from the versions before it alone.

use std::borrow::Borrow;

use rayon::prelude::*;
use sbst_traits::{
    Budget, Deadline, Observer, Progress, Seed, StopReason, Threads, require_within,
};
use serde::{Deserialize, Serialize};

use super::past::Past;
use super::suite::{Effort, Suite};
use super::trial::{Actual, Tally, Trial};
use super::{NextVersion, Preset, Prioritizer, Settings, Strategy};
use crate::{ChangeKind, Error, History, Result};

/// The first version with a change on record before it.
pub(super) const FIRST_SCORED: usize = 2;
const PAPER_REPETITIONS: usize = 30;
const MAX_REPETITIONS: usize = 10_000;

/// Tells what is known of a version, borrowed for `'n` or owned.
type Describe<'a, 'n> = dyn FnMut(&str) -> Result<Box<dyn Borrow<NextVersion> + 'n>> + 'a;

/// Scores strategies by APFD-P, beside a random order and the best possible one.
///
/// Each version from the third on is ordered from the earlier ones, and scored on the benchmarks
/// that have a change in it. Versions in which nothing changed are skipped.
#[must_use]
pub struct WalkForward<'a> {
    /// All but its strategy counts.
    base: Prioritizer<'a>,
    strategies: Vec<Strategy>,
    repetitions: Option<usize>,
    threads: usize,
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
    /// Why the walk ended: `Converged` if it reached the latest version.
    pub stop: StopReason,
}

/// The APFD-P of one strategy. Its numbers are NaN if the walk was stopped before its first score.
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
        Self { base: Prioritizer::new(history), strategies, repetitions: None, threads: 0 }
    }

    /// Sets the settings of all strategies.
    pub fn settings(self, settings: Settings) -> Self {
        Self { base: self.base.settings(settings), ..self }
    }

    /// Sets how often a stochastic strategy orders each version, up to 10,000.
    /// The default is once, or 30 times under the paper's preset.
    pub fn repetitions(self, repetitions: usize) -> Self {
        Self { repetitions: Some(repetitions), ..self }
    }

    /// Limits the time of the whole walk, and the evaluations and stagnation of each search in it.
    /// A target is refused.
    pub fn budget(self, budget: Budget) -> Self {
        Self { base: self.base.budget(budget), ..self }
    }

    /// Sets the source of all randomness.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { base: self.base.seed(seed), ..self }
    }

    /// Sets the most strategies and repetitions that run at once. The default of 0 is rayon's pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Lets `observer` count the versions, and stop the walk at those that are finished.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { base: self.base.observer(observer), ..self }
    }

    /// Walks with nothing but the history. It fails where [`Prioritizer`] would,
    /// and if no version has a change to score.
    pub fn run(&self) -> Result<WalkScores> {
        self.run_with(|_| Ok(NextVersion::default()))
    }

    /// Walks with the coverage and changed units that `describe` gives for each version's name.
    pub fn run_with<N: Borrow<NextVersion>>(
        &self,
        mut describe: impl FnMut(&str) -> Result<N>,
    ) -> Result<WalkScores> {
        self.walk(&mut |version| Ok(Box::new(describe(version)?)))
    }

    fn walk<'n>(&self, describe: &mut Describe<'_, 'n>) -> Result<WalkScores> {
        let Prioritizer { history, ref settings, ref budget, seed, observer, .. } = self.base;
        settings.validate(budget)?;
        let usual = if settings.preset == Preset::Paper { PAPER_REPETITIONS } else { 1 };
        let repetitions = self.repetitions.unwrap_or(usual);
        require_within("the number of repetitions", repetitions, 1..=MAX_REPETITIONS)?;
        let changes = settings.change_kind(history)?;
        let threads = Threads::new(self.threads)?;
        let clock = Deadline::new(observer, budget.time).quiet();
        let mut past = Past::new(history, changes);
        let mut tallies = vec![Tally::EMPTY; self.strategies.len()];
        let (mut random, mut oracle) = (Tally::EMPTY, Tally::EMPTY);
        let (mut versions, mut stop) = (Vec::new(), StopReason::Converged);

        for (index, version) in history.versions().enumerate().skip(FIRST_SCORED) {
            let total = Some(history.versions.len() as u64);
            observer.progress(&Progress { done: index as u64, total, best: &[] });
            past.advance_to(index);
            if past.coming_changes().iter().all(|&(_, size)| size == 0.0) {
                continue;
            }
            let next = describe(version)?;
            let next: &NextVersion = (*next).borrow();
            let suite = Suite::new(&past, next, settings.awareness(next, &self.strategies)?)?;
            let Some(actual) = Actual::new(&suite, &mut past) else { continue };
            let seed = seed.split(index as u64);
            let trials =
                threads.install(|| self.try_all(&suite, &actual, repetitions, seed, clock));
            // A search that was cut short would make its strategy look worse than it is.
            if let Some(reason) = clock.reason() {
                stop = reason;
                break;
            }
            let mut trials = trials.into_iter().flatten();
            for (tally, &strategy) in tallies.iter_mut().zip(&self.strategies) {
                let own = trials.by_ref().take(trials_of(strategy, repetitions));
                tally.add(&own.collect::<Result<Vec<_>>>()?);
            }
            random.add(&[actual.random()]);
            oracle.add(&[actual.oracle()?]);
            versions.push(version.to_owned());
        }

        if versions.is_empty() && stop == StopReason::Converged {
            return Err(Error::NothingToScore);
        }
        let strategies = tallies.into_iter().zip(&self.strategies);
        let strategies = strategies.map(|(tally, name)| tally.finish(name)).collect();
        let (random, oracle) = (random.finish("random (expected)"), oracle.finish("oracle"));
        Ok(WalkScores { changes, versions, strategies, random, oracle, stop })
    }

    /// The trials of each strategy in turn. Those that the clock left no time to start are `None`.
    fn try_all(
        &self,
        suite: &Suite<'_>,
        actual: &Actual,
        repetitions: usize,
        seed: Seed,
        clock: Deadline<'_>,
    ) -> Vec<Option<Result<Trial>>> {
        let (settings, mut budget) = (&self.base.settings, self.base.budget.clone());
        budget.time = None;
        let mut tasks = Vec::new();
        for &strategy in &self.strategies {
            tasks.extend((0..trials_of(strategy, repetitions)).map(|i| (strategy, i as u64)));
        }
        let trial = |&(strategy, repetition): &(Strategy, u64)| {
            let effort = Effort { budget: &budget, seed: seed.split(repetition), observer: &clock };
            actual.score(&suite.propose(strategy, settings, effort)?, settings.preset)
        };
        tasks
            .par_iter()
            .with_max_len(1)
            .map(|task| (!clock.cancelled()).then(|| trial(task)))
            .collect()
    }
}

impl WalkScores {
    /// The scores of the strategies, then those of the random order and the oracle.
    pub fn all(&self) -> impl Iterator<Item = &Scores> {
        self.strategies.iter().chain([&self.random, &self.oracle])
    }
}

fn trials_of(strategy: Strategy, repetitions: usize) -> usize {
    if strategy.is_stochastic() { repetitions } else { 1 }
}
