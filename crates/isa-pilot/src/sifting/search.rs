//! Finds the combination, one feature from each cluster, on whose two principal components forests
//! best tell good from bad. Small forests screen many combinations, and full ones judge the best.

use std::collections::BTreeMap;

use core_metrics::forest::ForestSettings;
use itertools::Itertools;
use ndarray::{Array2, ArrayView2, Axis};
use rand::RngExt;
use sbst_traits::{Observer, Seed, Threads};

use super::Sifting;
use crate::copies::Copies;
use crate::data::picked;
use crate::error::Result;
use crate::matrix::{Svd, mean, moments, sample, sorted_by};

const MOST_INSTANCES: usize = 5_000;
const FINALISTS: usize = 4;

type Combination = Vec<usize>;

pub(super) struct Contest {
    /// Centred.
    features: Array2<f64>,
    covariance: Array2<f64>,
    /// For each technique, 1 where it is good.
    targets: Vec<Vec<f64>>,
    seed: Seed,
}

impl Contest {
    /// Only one of an instance's copies is used, since another would be known out of the bag.
    pub fn new(
        features: ArrayView2<'_, f64>,
        good: ArrayView2<'_, bool>,
        copies: &Copies,
        seed: Seed,
    ) -> Self {
        let rows =
            picked(&copies.firsts(), &sample(copies.groups.len(), MOST_INSTANCES, seed.split(0)));
        let features = features.select(Axis(0), &rows) - moments(features).0;
        let good = good.select(Axis(0), &rows).mapv(f64::from);
        let targets = good.columns().into_iter().map(|column| column.to_vec()).collect();
        Self { covariance: features.t().dot(&features), features, targets, seed }
    }

    /// The best combination, and its forests' mean out-of-bag error.
    pub fn run(
        &self,
        clusters: &[Vec<usize>],
        settings: &Sifting,
        observer: &dyn Observer,
    ) -> Result<(Combination, f64)> {
        let screened = Vec::from_iter(self.screen(clusters, settings.combinations, observer)?);
        let ranked = sorted_by(0..screened.len(), |at| screened[at].1).into_iter();
        let forest = ForestSettings::new().trees(settings.trees).least_leaf(3);
        let mut best = (Vec::new(), f64::INFINITY);
        for at in ranked.take(if observer.cancelled() { 1 } else { FINALISTS }) {
            let combination = screened[at].0.clone();
            let error = self.error(&combination, &forest, |miss| f64::from(miss.abs() > 0.5))?;
            if error < best.1 {
                best = (combination, error);
            }
        }
        Ok(best)
    }

    /// Tries all combinations if `most` allows it. Otherwise it takes each cluster's best feature in
    /// turn, and where that changes nothing, goes on from a random change to the best so far.
    fn screen(
        &self,
        clusters: &[Vec<usize>],
        most: usize,
        observer: &dyn Observer,
    ) -> Result<BTreeMap<Combination, f64>> {
        let all = clusters.iter().map(|cluster| cluster.iter().copied()).multi_cartesian_product();
        let all: Vec<Combination> = all.take(most + 1).collect();
        let mut current = all[0].clone();
        let mut errors = BTreeMap::new();
        self.try_new(vec![current.clone()], &mut errors, &())?;
        if all.len() <= most {
            self.try_new(all, &mut errors, observer)?;
            return Ok(errors);
        }
        let lowest = |a: &(&Combination, &f64), b: &(&Combination, &f64)| a.1.total_cmp(b.1);
        let mut rng = self.seed.split(1).rng();
        // Rounds that only meet known combinations must end too.
        for _ in 0..most {
            let before = current.clone();
            for (place, cluster) in clusters.iter().enumerate() {
                let with =
                    |&feature| [&current[..place], &[feature], &current[place + 1..]].concat();
                let options: Vec<Combination> = cluster.iter().map(with).collect();
                let new = options.iter().filter(|&option| !errors.contains_key(option));
                self.try_new(
                    new.take(most - errors.len()).cloned().collect(),
                    &mut errors,
                    observer,
                )?;
                if errors.len() >= most || observer.cancelled() {
                    return Ok(errors);
                }
                let tried = options.iter().filter_map(|option| errors.get_key_value(option));
                current = tried.min_by(lowest).map_or(current, |best| best.0.clone());
            }
            if current == before {
                current = errors.iter().min_by(lowest).map_or(current, |best| best.0.clone());
                for (feature, cluster) in current.iter_mut().zip(clusters) {
                    if rng.random_bool(0.4) {
                        *feature = cluster[rng.random_range(0..cluster.len())];
                    }
                }
            }
        }
        Ok(errors)
    }

    /// The squared error is used here, since it is much less noisy than a count of mistakes.
    fn try_new(
        &self,
        combinations: Vec<Combination>,
        errors: &mut BTreeMap<Combination, f64>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let forest = ForestSettings::new().trees(6).rows_per_tree(800).least_leaf(8);
        let tried = Threads::map(combinations.len(), |at| {
            (!observer.cancelled())
                .then(|| self.error(&combinations[at], &forest, |miss| miss * miss))
        });
        for (combination, error) in combinations.into_iter().zip(tried) {
            if let Some(error) = error {
                errors.insert(combination, error?);
            }
        }
        Ok(())
    }

    /// Every combination gets the same samples, so that chance favours none.
    fn error(
        &self,
        chosen: &[usize],
        forest: &ForestSettings,
        loss: fn(f64) -> f64,
    ) -> Result<f64> {
        let covariance = self.covariance.select(Axis(0), chosen).select(Axis(1), chosen);
        let axes = Svd::of(covariance.view()).leading(2);
        let components = self.features.select(Axis(1), chosen).dot(&axes.t());
        let forest = forest.clone().features_per_split(1).seed(self.seed.split(2));
        let mut errors = Vec::new();
        for targets in &self.targets {
            let (_, predicted) = forest.fit_out_of_bag(components.view(), targets)?;
            let misses =
                predicted.iter().zip(targets).filter_map(|(&guess, target)| Some(guess? - target));
            errors.push(mean(misses.map(loss)));
        }
        // In order, so that the sum does not depend on the techniques' order.
        errors.sort_unstable_by(f64::total_cmp);
        Ok(mean(errors))
    }
}
