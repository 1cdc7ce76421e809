use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use core_metrics::ranking::{auc_ratio, detection_curve, normalized_cumulative_gain};
use core_metrics::stats::median;
use rand::seq::SliceRandom;

use sbst_traits::{Budget, Deadline, Observer, Progress, Seed, StopReason, Threads, require};
use serde::{Deserialize, Serialize};

use super::descending;
use super::{GainModel, Ranker, eliminate_features};
use crate::{Error, Result, Subjects};

const TEST_SHARE: f64 = 0.4;
const LEAST_SUBJECTS: usize = 5;
/// Where NCG is taken.
const SELECTED_SHARE: f64 = 0.2;

/// Repeated random splits of the subjects: 60% to learn from, and 40% to test on.
#[derive(Clone, Copy)]
#[must_use]
pub struct Splits<'a> {
    pub(super) count: usize,
    // Each of these is `None` until it is set.
    seed: Option<Seed>,
    /// The time, and whether the budget had no other limit.
    limit: Option<(Option<Duration>, bool)>,
    threads: Option<usize>,
    observer: Option<&'a dyn Observer>,
}

/// The setters of a job that keeps these settings in its field `splits`.
macro_rules! setters_of_splits {
    () => {
        /// As [`Splits::budget`].
        pub fn budget(self, budget: sbst_traits::Budget) -> Self {
            Self { splits: self.splits.budget(budget), ..self }
        }

        /// As [`Splits::seed`].
        pub fn seed(self, seed: impl Into<sbst_traits::Seed>) -> Self {
            Self { splits: self.splits.seed(seed), ..self }
        }

        /// As [`Splits::threads`].
        pub fn threads(self, threads: usize) -> Self {
            Self { splits: self.splits.threads(threads), ..self }
        }

        /// As [`Splits::observer`].
        pub fn observer(self, observer: &'a dyn sbst_traits::Observer) -> Self {
            Self { splits: self.splits.observer(observer), ..self }
        }

        /// Sets the number of splits, and whatever else was set on `splits`.
        pub fn splits(self, splits: Splits<'a>) -> Self {
            Self { splits: splits.or(self.splits), ..self }
        }
    };
}
pub(crate) use setters_of_splits;

/// How well an order put the subjects with the most gain first. Each figure is the median over the
/// splits whose test subjects have any gain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RankingScore {
    /// The ranker, or `random` or `optimal`.
    pub name: String,
    /// The area under the cumulative gain, over that of the optimal order.
    pub auc_ratio: f64,
    /// The gain of the first 20%, over the most that so many can have.
    pub ncg: f64,
    /// The share of all gain after each subject.
    pub curve: Vec<f64>,
    /// The splits that were scored.
    pub splits: usize,
}

impl RankingScore {
    /// The cut-off: the share of the subjects to tune to reach `share` of all gain.
    pub fn cutoff(&self, share: f64) -> f64 {
        let needed = self.curve.iter().position(|&reached| reached >= share - 1e-9);
        needed.map_or(1.0, |at| (at + 1) as f64 / self.curve.len() as f64)
    }
}

impl Default for Splits<'_> {
    /// 100 splits, as in the paper.
    fn default() -> Self {
        Self::new(100)
    }
}

impl<'a> Splits<'a> {
    /// This many splits.
    pub fn new(count: usize) -> Self {
        Self { count, seed: None, limit: None, threads: None, observer: None }
    }

    /// Sets the limit, which can only be a time. The figures are then of the splits that were begun
    /// by then, and the first always is.
    pub fn budget(self, budget: Budget) -> Self {
        Self { limit: Some((budget.time, budget.time_alone().is_ok())), ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: Some(seed.into()), ..self }
    }

    /// Sets the most threads. The default, 0, is the caller's pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Reports each split. A cancellation acts as the end of the time does.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// With the settings of `other` where it has none.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            count: self.count,
            seed: self.seed.or(other.seed),
            limit: self.limit.or(other.limit),
            threads: self.threads.or(other.threads),
            observer: self.observer.or(other.observer),
        }
    }

    /// Starts the clock and the threads, and does `work` on them.
    pub(crate) fn start<T: Send>(
        &self,
        work: impl FnOnce(&Running<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        let (time, is_only_time) = self.limit.unwrap_or((None, true));
        require(is_only_time, "the budget", "more than a time", "a time alone")?;
        let clock = Deadline::new(self.observer.unwrap_or(&()), time);
        let running = Running { count: self.count, seed: self.seed.unwrap_or_default(), clock };
        Threads::new(self.threads.unwrap_or(0))?.install(|| work(&running))
    }

    /// Scores the rankers, and then a random and the optimal order. Fails with fewer than five
    /// subjects, or if no test subject has any gain.
    pub fn score(
        &self,
        rankers: &[Ranker],
        subjects: &Subjects,
        gains: &[f64],
    ) -> Result<Vec<RankingScore>> {
        Ok(self.start(|splits| splits.score(rankers, subjects, gains))?.0)
    }

    /// Scores a ranker on each number of features, which [`eliminate_features`] picks in each split.
    pub fn score_with_fewer_features(
        &self,
        ranker: Ranker,
        subjects: &Subjects,
        gains: &[f64],
        counts: &[usize],
    ) -> Result<Vec<RankingScore>> {
        let names = counts.iter().map(|count| format!("{ranker}, top {count}")).collect();
        let most_first = descending(&Vec::from_iter(counts.iter().map(|&count| count as f64)));
        let scored = self.start(|splits| {
            splits.compare(names, subjects, gains, &|learn, known, test, _, seed| {
                let (mut orders, mut left) = (vec![Vec::new(); counts.len()], learn.clone());
                for &at in &most_first {
                    let kept =
                        eliminate_features(ranker, &left, known, counts[at], seed, &splits.clock)?;
                    left = left.with_only(&kept);
                    orders[at] = GainModel::fit(ranker, &left, known, seed)?.order(test)?;
                }
                Ok(orders)
            })
        });
        Ok(scored?.0)
    }
}

/// Splits whose clock has started.
pub(crate) struct Running<'a> {
    count: usize,
    pub seed: Seed,
    pub clock: Deadline<'a>,
}

/// From the subjects to learn from and their gains, those to test on and theirs, and a seed: the
/// orders of the test subjects that are to be scored.
type Orders<'a> =
    dyn Fn(&Subjects, &[f64], &Subjects, &[f64], Seed) -> Result<Vec<Vec<usize>>> + Sync + 'a;

impl Running<'_> {
    /// Does `work` in parallel on the rows to learn from and to test on of each split.
    pub fn each<T: Send>(
        &self,
        subjects: usize,
        work: impl Fn(&[usize], &[usize], Seed) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, StopReason)> {
        require(self.count > 0, "the number of splits", 0, "at least 1")?;
        require(
            subjects >= LEAST_SUBJECTS,
            "the number of subjects to split",
            subjects,
            "at least 5",
        )?;
        let (done, total) = (AtomicU64::new(0), Some(self.count as u64));
        let results = Threads::map(self.count, |split| {
            if split > 0
                && let Some(stop) = self.clock.reason()
            {
                return Err(stop);
            }
            let (mut rows, seed) = (Vec::from_iter(0..subjects), self.seed.split(split as u64));
            rows.shuffle(&mut seed.rng());
            let (test, learn) = rows.split_at((TEST_SHARE * subjects as f64).round() as usize);
            let result = work(learn, test, seed.split(0));
            self.clock.progress(&Progress {
                done: done.fetch_add(1, Relaxed) + 1,
                total,
                best: &[],
            });
            Ok(result)
        });
        let (mut finished, mut stop) = (Vec::new(), StopReason::Converged);
        for result in results {
            match result {
                Ok(result) => finished.push(result?),
                Err(reason) => stop = reason,
            }
        }
        Ok((finished, stop))
    }

    /// As [`Splits::score`].
    pub fn score(
        &self,
        rankers: &[Ranker],
        subjects: &Subjects,
        gains: &[f64],
    ) -> Result<(Vec<RankingScore>, StopReason)> {
        let names =
            rankers.iter().map(Ranker::to_string).chain(["random", "optimal"].map(String::from));
        self.compare(names.collect(), subjects, gains, &|learn, known, test, truth, seed| {
            let mut orders = Vec::new();
            for &ranker in rankers {
                orders.push(GainModel::fit(ranker, learn, known, seed)?.order(test)?);
            }
            // The test subjects are shuffled already.
            orders.extend([(0..truth.len()).collect(), descending(truth)]);
            Ok(orders)
        })
    }

    fn compare(
        &self,
        names: Vec<String>,
        subjects: &Subjects,
        gains: &[f64],
        orders: &Orders<'_>,
    ) -> Result<(Vec<RankingScore>, StopReason)> {
        require(gains.len() == subjects.len(), "the number of gains", gains.len(), subjects.len())?;
        let pick =
            |values: &[f64], rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| values[row]));
        let (mut splits, stop) = self.each(subjects.len(), |learn, test, seed| {
            let (known, truth) = (pick(gains, learn), pick(gains, test));
            let orders =
                orders(&subjects.select(learn), &known, &subjects.select(test), &truth, seed)?;
            Ok(Vec::from_iter(orders.iter().map(|order| pick(&truth, order))))
        })?;
        splits.retain(|orders| orders.iter().flatten().any(|&gain| gain > 0.0));
        if splits.is_empty() {
            return Err(Error::Data(
                "no test subject has any Tuning Gain, so all orders are alike".into(),
            ));
        }
        let mut scores = Vec::new();
        for (at, name) in names.into_iter().enumerate() {
            scores
                .push(summary(name, &Vec::from_iter(splits.iter().map(|orders| &orders[at][..])))?);
        }
        Ok((scores, stop))
    }
}

/// `splits` holds the gains of each split's test subjects, in the order to be scored.
fn summary(name: String, splits: &[&[f64]]) -> Result<RankingScore> {
    let count = splits[0].len();
    let selected = ((SELECTED_SHARE * count as f64).round() as usize).max(1);
    let middle = |of: &dyn Fn(&[f64]) -> core_metrics::Result<f64>| {
        median(&splits.iter().map(|gains| of(gains)).collect::<Result<Vec<_>, _>>()?)
    };
    let curves =
        splits.iter().map(|gains| detection_curve(gains)).collect::<Result<Vec<_>, _>>()?;
    let at = |place: usize| median(&Vec::from_iter(curves.iter().map(|curve| curve[place])));
    Ok(RankingScore {
        name,
        auc_ratio: middle(&auc_ratio)?,
        ncg: middle(&|gains| normalized_cumulative_gain(gains, selected))?,
        curve: (0..count).map(at).collect::<Result<_, _>>()?,
        splits: splits.len(),
    })
}
