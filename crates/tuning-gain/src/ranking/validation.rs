use core_metrics::ranking::{auc_ratio, detection_curve, normalized_cumulative_gain};
use core_metrics::stats::median;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use sbst_traits::{Observer, Seed, require};
use serde::{Deserialize, Serialize};

use super::{GainModel, Ranker, eliminate_features};
use crate::policy::descending;
use crate::{Error, Result, Subjects};

const TEST_SHARE: f64 = 0.4;
const LEAST_SUBJECTS: usize = 5;
/// Where NCG is taken.
const SELECTED_SHARE: f64 = 0.2;

/// Repeated random splits of the subjects: 60% to learn from, and 40% to test on.
#[derive(Clone, Copy)]
#[must_use]
pub struct Splits<'a> {
    count: usize,
    seed: Seed,
    observer: &'a dyn Observer,
}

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
        Self { count, seed: Seed::default(), observer: &() }
    }

    /// Sets the seed.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Reports each split. After a cancellation, the figures are of the splits that were finished.
    /// A [`Deadline`](crate::Deadline) sets a time limit.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Scores the rankers, and then a random and the optimal order.
    pub fn score(
        &self,
        rankers: &[Ranker],
        subjects: &Subjects,
        gains: &[f64],
    ) -> Result<Vec<RankingScore>> {
        let names =
            rankers.iter().map(Ranker::to_string).chain(["random", "optimal"].map(String::from));
        self.compare(names.collect(), subjects, gains, |learn, known, test, truth, seed| {
            let mut orders = Vec::new();
            for &ranker in rankers {
                orders.push(GainModel::fit(ranker, learn, known, seed)?.order(test)?);
            }
            // The test subjects are shuffled already.
            orders.extend([(0..truth.len()).collect(), descending(truth)]);
            Ok(orders)
        })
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
        self.compare(names, subjects, gains, |learn, known, test, _, seed| {
            let (mut orders, mut left) = (vec![Vec::new(); counts.len()], learn.clone());
            for &at in &most_first {
                left = left.with_only(&eliminate_features(
                    ranker,
                    &left,
                    known,
                    counts[at],
                    seed,
                    self.observer,
                )?);
                orders[at] = GainModel::fit(ranker, &left, known, seed)?.order(test)?;
            }
            Ok(orders)
        })
    }

    /// Does `work` in parallel on the rows to learn from and to test on of each split.
    pub(crate) fn each<T: Send>(
        &self,
        subjects: usize,
        work: impl Fn(&[usize], &[usize], Seed) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        require(self.count > 0, "the number of splits", 0, "at least 1")?;
        require(
            subjects >= LEAST_SUBJECTS,
            "the number of subjects to split",
            subjects,
            "at least 5",
        )?;
        let (done, total) = (std::sync::atomic::AtomicU64::new(0), Some(self.count as u64));
        let wanted = (0..self.count as u64)
            .into_par_iter()
            .filter(|&split| split == 0 || !self.observer.cancelled());
        let results = wanted.map(|split| {
            let (mut rows, seed) = (Vec::from_iter(0..subjects), self.seed.split(split));
            rows.shuffle(&mut seed.rng());
            let (test, learn) = rows.split_at((TEST_SHARE * subjects as f64).round() as usize);
            let result = work(learn, test, seed.split(0));
            let done = done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1;
            self.observer.progress(&sbst_traits::Progress { done, total, best: &[] });
            result
        });
        results.collect::<Vec<_>>().into_iter().collect()
    }

    fn compare(
        &self,
        names: Vec<String>,
        subjects: &Subjects,
        gains: &[f64],
        orders: impl Fn(&Subjects, &[f64], &Subjects, &[f64], Seed) -> Result<Vec<Vec<usize>>> + Sync,
    ) -> Result<Vec<RankingScore>> {
        require(gains.len() == subjects.len(), "the number of gains", gains.len(), subjects.len())?;
        let pick =
            |values: &[f64], rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| values[row]));
        let mut splits = self.each(subjects.len(), |learn, test, seed| {
            let truth = pick(gains, test);
            let orders = orders(
                &subjects.select(learn),
                &pick(gains, learn),
                &subjects.select(test),
                &truth,
                seed,
            )?;
            let has_gain = truth.iter().any(|&gain| gain > 0.0);
            Ok(Vec::from_iter(orders.iter().filter(|_| has_gain).map(|order| pick(&truth, order))))
        })?;
        splits.retain(|orders| !orders.is_empty());
        if splits.is_empty() {
            return Err(Error::Data(
                "no test subject has any Tuning Gain, so all orders are alike".into(),
            ));
        }
        let score = |(at, name)| {
            summary(
                name,
                &Vec::from_iter(splits.iter().map(|orders: &Vec<Vec<f64>>| &orders[at] as &[f64])),
            )
        };
        names.into_iter().enumerate().map(|(at, name): (usize, String)| score((at, name))).collect()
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
