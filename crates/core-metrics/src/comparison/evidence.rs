//! Runs the chosen test on the observations.

use super::{Observations, Overall, Test};
use crate::error::Result;
use crate::stats::{self, PValue};

/// What a test makes of two techniques, before any correction.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub first: usize,
    pub second: usize,
    pub a12: f64,
    pub p: PValue,
}

impl Evidence {
    pub fn reversed(self) -> Self {
        let p = PValue { less: self.p.greater, greater: self.p.less, ..self.p };
        Self { first: self.second, second: self.first, a12: 1.0 - self.a12, p }
    }
}

pub(super) fn each_pair(observations: &Observations, test: Test) -> Result<Vec<Evidence>> {
    if test == Test::Dunn {
        let groups = groups(observations);
        let with_effect = |stats::DunnPair { first, second, p, .. }| {
            Ok(Evidence { first, second, a12: stats::a12(&groups[first], &groups[second])?, p })
        };
        return stats::dunn(&groups)?.into_iter().map(with_effect).collect();
    }
    let test_pair = |(first, second)| {
        let shared = observations.shared(first, second)?;
        let (a12, p) = if test == Test::Wilcoxon {
            paired_medians(&shared)?
        } else {
            stats::stratified_mann_whitney(&shared).map(|test| (test.a12, test.p))?
        };
        Ok(Evidence { first, second, a12, p })
    };
    stats::pairs(observations.techniques().len()).map(test_pair).collect()
}

/// Kruskal-Wallis where the values are pooled, and Friedman where every subject has every technique.
pub(super) fn overall(observations: &Observations, test: Test) -> Result<Option<Overall>> {
    let subjects = observations.subjects().len();
    let (name, omnibus) = match test {
        Test::Wilcoxon if observations.incomplete_subjects() == 0 => {
            let block = |subject| {
                let techniques = 0..observations.techniques().len();
                techniques.map(|at| decimal_median(observations.values(at, subject))).collect()
            };
            let blocks: Vec<Vec<f64>> = (0..subjects).map(block).collect::<Result<_>>()?;
            ("Friedman", stats::friedman(&blocks)?)
        }
        _ if test == Test::Dunn || subjects == 1 => {
            ("Kruskal-Wallis", stats::kruskal_wallis(&groups(observations))?)
        }
        _ => return Ok(None),
    };
    Ok(Some(Overall { test: name.into(), statistic: omnibus.statistic, p: omnibus.p }))
}

fn groups(observations: &Observations) -> Vec<Vec<f64>> {
    (0..observations.techniques().len()).map(|technique| observations.pooled(technique)).collect()
}

/// The share of the subjects on which the first median is higher, and the signed-rank test.
fn paired_medians(shared: &[(&[f64], &[f64])]) -> Result<(f64, PValue)> {
    let medians = shared.iter().map(|(x, y)| Ok((decimal_median(x)?, decimal_median(y)?)));
    let (x, y): (Vec<f64>, Vec<f64>) = medians.collect::<Result<_>>()?;
    let wins: f64 = x.iter().zip(&y).map(|(x, y)| f64::from(x > y) + f64::from(x == y) / 2.0).sum();
    Ok((wins / shared.len() as f64, stats::wilcoxon(&x, &y)?.p))
}

/// The median in 15 digits, so that the middle of 0.1 and 0.2 ties with 0.15.
fn decimal_median(values: &[f64]) -> Result<f64> {
    let median = stats::median(values)?;
    if values.contains(&median) {
        return Ok(median);
    }
    Ok(format!("{median:.14e}").parse().unwrap_or(median))
}
