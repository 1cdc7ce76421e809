//! Trying strategies against recorded runs.

use std::fmt;
use std::ops::Deref;

use core_metrics::stats::{mean, median, variance};
use rand::seq::SliceRandom;
use sbst_traits::{Deadline, Seed, StopReason, require};
use serde::{Deserialize, Serialize};

use crate::policy::{Experience, Funds, Policy, Setup};
use crate::ranking::{GainModel, Ranker, Splits, setters_of_splits, sizes};
use crate::runs::has_score;
use crate::tuner::{DEFAULT_CUTOFF, check_cutoff};
use crate::{Configuration, Error, Result, Runs, Strategy};

/// The share of each configuration's seeds that is kept for scoring.
const HELD_OUT: f64 = 0.4;
const MOST_BUDGET: f64 = 1e8;

/// Measures strategies on a table of runs, without running anything.
///
/// In each split, a strategy learns from the training subjects and tunes the test subjects. Its
/// trials are answered from 60% of each configuration's seeds, and its choices are scored on the
/// others. A paper's strategy ranks with the paper's forest, and ours with the default ranker.
#[derive(Clone)]
#[must_use]
pub struct Replay<'a> {
    runs: Runs,
    splits: Splits<'a>,
    cutoff: f64,
    warm_start: bool,
    left_out: usize,
}

/// What a replay found. It is also a list of its scores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Replayed {
    /// The subjects that were used.
    pub subjects: usize,
    /// Those that lack runs.
    pub left_out: usize,
    /// The splits that were finished.
    pub splits: usize,
    /// `Converged`, or why there are no more.
    pub stop: StopReason,
    /// For each strategy, the score at each budget.
    pub scores: Vec<ReplayScore>,
}

impl Deref for Replayed {
    type Target = [ReplayScore];

    fn deref(&self) -> &[ReplayScore] {
        &self.scores
    }
}

impl IntoIterator for Replayed {
    type Item = ReplayScore;
    type IntoIter = std::vec::IntoIter<ReplayScore>;

    fn into_iter(self) -> Self::IntoIter {
        self.scores.into_iter()
    }
}

/// What the scores mean.
impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subjects, left_out, splits, .. } = self;
        write!(
            f,
            "The gain over the default on held-out seeds, summed over 40% of {subjects} subjects, in {splits} splits.\n\
             Best suites is what each subject's highest trial shows instead, luck included.\n\
             Left out for lack of two runs of each configuration: {left_out} subjects."
        )
    }
}

/// What one strategy gained with one budget: the sum over the test subjects of the chosen
/// configuration's mean less the default's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReplayScore {
    /// The strategy's name.
    pub strategy: String,
    /// In trials at the default run length.
    pub budget: f64,
    /// The mean over the splits, on held-out seeds.
    pub mean: f64,
    /// The standard error of that mean on this table.
    pub error: f64,
    /// The median.
    pub median: f64,
    /// The mean of what the best trial of each subject shows instead, luck included.
    pub best_suites: f64,
    /// The gain in each split.
    pub gains: Vec<f64>,
}

impl<'a> Replay<'a> {
    /// Uses the subjects that have two or more runs of every configuration and run length, and a score.
    /// Fails if there is none.
    pub fn new(runs: &Runs) -> Result<Self> {
        let all = runs.space().grid_of_all_lengths()?;
        let has = |subject, c: &Configuration| {
            runs.cells(subject).get(c).is_some_and(|cell| cell.trials() > 1)
        };
        let complete: Vec<_> = (0..runs.subjects().len())
            .filter(|&s| has_score(runs.cells(s)) && all.iter().all(|c| has(s, c)))
            .collect();
        if complete.is_empty() {
            let count = all.len();
            let subjects = 0..runs.subjects().len();
            let rarest = all.iter().min_by_key(|c| subjects.clone().filter(|&s| has(s, c)).count());
            let values = rarest.into_iter().flat_map(|c| runs.space().values(c));
            let rarest =
                Vec::from_iter(values.map(|(name, value)| format!("{name}={value}"))).join(" ");
            return Err(Error::Data(format!(
                "a replay needs two runs for each of the {count} configurations, and no subject has them, least of all for `{rarest}`; record them with the strategy `grid`"
            )));
        }
        Ok(Self {
            runs: runs.select(&complete),
            splits: Splits::default(),
            cutoff: DEFAULT_CUTOFF,
            warm_start: true,
            left_out: runs.subjects().len() - complete.len(),
        })
    }

    /// The number of subjects that it uses.
    pub fn subjects(&self) -> usize {
        self.runs.subjects().len()
    }

    setters_of_splits!();

    /// Sets the share of the subjects that the paper's strategies tune. The default is 0.2.
    pub fn cutoff(self, cutoff: f64) -> Self {
        Self { cutoff, ..self }
    }

    /// Sets whether the adaptive strategy may see the training subjects at all, as it does by default.
    pub fn warm_start(self, warm_start: bool) -> Self {
        Self { warm_start, ..self }
    }

    /// Scores each strategy at each budget of trials. Fails with fewer than five subjects.
    pub fn run(&self, strategies: &[Strategy], budgets: &[f64]) -> Result<Replayed> {
        check_cutoff(self.cutoff)?;
        for budget in budgets {
            require(
                (0.0..=MOST_BUDGET).contains(budget),
                "a budget",
                budget,
                "from 0 to 100 million trials",
            )?;
        }
        let split = |learn: &[usize], test: &[usize], seed| {
            let table = Table { runs: self.runs.select(test), seed };
            self.split(strategies, budgets, &self.runs.select(learn), table)
        };
        let (splits, stop) = self.splits.start(|splits| splits.each(self.subjects(), split))?;
        let cases = strategies
            .iter()
            .flat_map(|strategy| budgets.iter().map(move |&budget| (strategy, budget)));
        let score = |(case, (strategy, budget)): (usize, (&Strategy, f64))| {
            let (gains, lucky): (Vec<_>, Vec<_>) = splits.iter().map(|split| split[case]).unzip();
            Ok(ReplayScore {
                strategy: strategy.to_string(),
                budget,
                mean: mean(&gains)?,
                error: (variance(&gains).unwrap_or(0.0) / gains.len() as f64).sqrt(),
                median: median(&gains)?,
                best_suites: mean(&lucky)?,
                gains,
            })
        };
        let scores = cases.enumerate().map(score).collect::<Result<_>>()?;
        Ok(Replayed {
            subjects: self.subjects(),
            left_out: self.left_out,
            splits: splits.len(),
            stop,
            scores,
        })
    }

    fn split(
        &self,
        strategies: &[Strategy],
        budgets: &[f64],
        known: &Runs,
        table: Table,
    ) -> Result<Vec<(f64, f64)>> {
        let (training, gains) = known.tuning_gains()?;
        let learn = |ranker| {
            let has_features = training.features().len() > 0;
            has_features.then(|| GainModel::fit(ranker, &training, &gains, table.seed)).transpose()
        };
        let (mut papers, ours) =
            (None, if self.warm_start { learn(Ranker::default())? } else { None });
        let experience = self.warm_start.then(|| Experience::new(known)).transpose()?;
        let mut results = Vec::new();
        for strategy in strategies {
            let model = match strategy {
                Strategy::PerSubject(..) if papers.is_none() => {
                    papers.insert(learn(Ranker::Forest)?).as_ref()
                }
                Strategy::PerSubject(..) => papers.as_ref().and_then(Option::as_ref),
                _ => ours.as_ref(),
            };
            let setup = Setup {
                space: known.space(),
                sizes: sizes(table.runs.subjects(), model)?,
                experience: experience.as_ref(),
                cutoff: self.cutoff,
                seed: table.seed,
                hurry: Deadline::new(&(), None),
            };
            for &budget in budgets {
                results.push(table.play(&mut *strategy.start(&setup)?, budget)?);
            }
        }
        Ok(results)
    }
}

/// `None` is a failure.
type Scores = Vec<Option<f64>>;

/// The test subjects of one split.
struct Table {
    runs: Runs,
    seed: Seed,
}

impl Table {
    /// The gain on held-out seeds, and that of the best trials.
    fn play(&self, policy: &mut dyn Policy, budget: f64) -> Result<(f64, f64)> {
        let space = self.runs.space();
        let (mut seen, mut spent) = (Runs::new(space.clone(), self.runs.subjects().clone()), 0.0);
        loop {
            let funds = Funds { spent, left: budget - spent, at_once: f64::INFINITY };
            let mut round = policy.plan(&seen, funds)?;
            spent += funds.afford(space, &mut round);
            if round.is_empty() {
                break;
            }
            for request in round {
                let (_, open) = self.seeds(request.subject, &request.configuration)?;
                let turn = seen.trials(request.subject, &request.configuration);
                seen.record(request.subject, &request.configuration, open[turn % open.len()]);
            }
        }
        let (mut gain, mut lucky) = (0.0, 0.0);
        for (subject, choice) in policy.choose(&seen)?.iter().enumerate() {
            let failure = self.runs.failure_worth(subject);
            let held_out = |configuration| {
                let (scores, _) = self.seeds(subject, configuration)?;
                let worths: Vec<_> = scores.iter().map(|score| score.unwrap_or(failure)).collect();
                Ok::<_, Error>(mean(&worths)?)
            };
            let default = held_out(space.default_configuration())?;
            gain += held_out(&choice.configuration)? - default;
            let scores = seen.cells(subject).values().flat_map(|cell| cell.scores.iter().copied());
            lucky += scores.reduce(f64::max).map_or(0.0, |best| best - default);
        }
        Ok((gain, lucky))
    }

    /// A configuration's held-out scores and its open ones.
    fn seeds(&self, subject: usize, configuration: &Configuration) -> Result<(Scores, Scores)> {
        let missing = || {
            Error::Data("a strategy asked for a value between those of the table; list each parameter's values".into())
        };
        let (index, _, cell) =
            self.runs.cells(subject).get_full(configuration).ok_or_else(missing)?;
        let mut scores: Scores = (0..cell.trials()).map(|turn| cell.score(turn)).collect();
        scores.shuffle(&mut self.seed.split((subject as u64) << 32 | index as u64).rng());
        let open = scores
            .split_off(((HELD_OUT * scores.len() as f64).round() as usize).min(scores.len() - 1));
        Ok((scores, open))
    }
}
