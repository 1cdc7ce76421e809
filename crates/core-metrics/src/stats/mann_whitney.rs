use serde::{Deserialize, Serialize};

use super::describe::check_sample;
use super::p_value::ExactLimits;
use super::ranks::{doubled, middle_rank, rank_variance};
use super::{Exactness, PValue, mid_ranks};
use crate::error::{Result, check_count};

const LIMITS: ExactLimits = ExactLimits {
    what: "the product of the sample sizes",
    by_default: 2_500,
    on_request: 40_000,
    advice: "at most 40,000 for the exact test; use the asymptotic one",
};

/// The result of a Mann-Whitney U test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MannWhitney {
    /// The number of pairs in which `x` is higher; a tie counts a half.
    pub u: f64,
    /// The effect size, as [`a12`](super::a12) gives it.
    pub a12: f64,
    /// The p-values.
    pub p: PValue,
    /// Whether they are exact.
    pub exact: bool,
}

/// The Mann-Whitney U test of two independent samples. It is exact, ties included, while the
/// product of their sizes is at most 2,500.
pub fn mann_whitney(x: &[f64], y: &[f64]) -> Result<MannWhitney> {
    mann_whitney_with(x, y, Exactness::Auto)
}

/// [`mann_whitney`] by a given method. The exact one refuses sizes whose product is above 40,000.
pub fn mann_whitney_with(x: &[f64], y: &[f64], method: Exactness) -> Result<MannWhitney> {
    let exact = method.is_exact(x.len().saturating_mul(y.len()), &LIMITS)?;
    let pooled = Pooled::new(x, y)?;
    let p = if exact {
        pooled.exact_p()
    } else {
        PValue::normal(pooled.shift(), pooled.variance(), method.continuity())
    };
    Ok(MannWhitney { u: pooled.u, a12: pooled.u / pooled.pairs, p, exact })
}

/// Van Elteren's test: [`mann_whitney`] over several subjects, each given as its `(x, y)`.
///
/// Values are ranked within their subject only, so subjects may differ in scale. `u` is the sum
/// and `a12` the mean over the subjects. With more than one subject the test is asymptotic.
pub fn stratified_mann_whitney(subjects: &[(&[f64], &[f64])]) -> Result<MannWhitney> {
    check_count("subjects", 1, subjects.len())?;
    if let [(x, y)] = subjects {
        return mann_whitney(x, y);
    }
    let (mut u, mut a12, mut shift, mut variance, mut step) = (0.0, 0.0, 0.0, 0.0, 1.0_f64);
    for (x, y) in subjects {
        let pooled = Pooled::new(x, y)?;
        let weight = 1.0 / (pooled.ranks.len() + 1) as f64;
        u += pooled.u;
        a12 += pooled.u / pooled.pairs;
        shift += weight * pooled.shift();
        variance += weight * weight * pooled.variance();
        step = step.min(weight);
    }
    let p = PValue::normal(shift, variance, step / 2.0);
    Ok(MannWhitney { u, a12: a12 / subjects.len() as f64, p, exact: false })
}

/// Two samples, ranked together.
struct Pooled {
    /// Those of `x`, then those of `y`.
    ranks: Vec<f64>,
    x_count: usize,
    pairs: f64,
    u: f64,
}

impl Pooled {
    fn new(x: &[f64], y: &[f64]) -> Result<Self> {
        check_sample(x, 1)?;
        check_sample(y, 1)?;
        let ranks = mid_ranks(&[x, y].concat())?;
        let u = ranks[..x.len()].iter().sum::<f64>() - x.len() as f64 * middle_rank(x.len());
        Ok(Self { ranks, x_count: x.len(), pairs: x.len() as f64 * y.len() as f64, u })
    }

    fn shift(&self) -> f64 {
        self.u - self.pairs / 2.0
    }

    fn variance(&self) -> f64 {
        self.pairs / self.ranks.len() as f64 * rank_variance(&self.ranks)
    }

    /// Counts the subsets of the smaller sample's size, by their rank sum, in the nearer tail.
    fn exact_p(&self) -> PValue {
        let (x, y) = self.ranks.split_at(self.x_count);
        let (sample, shift) =
            if x.len() <= y.len() { (x, self.shift()) } else { (y, -self.shift()) };
        let top = (self.ranks.len() + 1) as f64;
        let score = |&rank: &f64| doubled(if shift > 0.0 { top - rank } else { rank });
        let mut scores: Vec<usize> = self.ranks.iter().map(score).collect();
        scores.sort_unstable();
        let tail = subset_sum_tail(&scores, sample.len(), sample.iter().map(score).sum());
        PValue::exact(&tail, (shift > 0.0) == (x.len() <= y.len()))
    }
}

/// The probability of each sum of `size` of the rising `scores`, from the least up to `observed`.
fn subset_sum_tail(scores: &[usize], size: usize, observed: usize) -> Vec<f64> {
    let width = observed - scores[..size].iter().sum::<usize>() + 1;
    // Row k counts the subsets of k scores, by how far their sum exceeds the least possible.
    let mut counts = vec![0.0; (size + 1) * width];
    counts[0] = 1.0;
    let unchosen = scores.len() - size;
    for (seen, score) in scores.iter().enumerate() {
        for chosen in (seen.saturating_sub(unchosen)..size.min(seen + 1)).rev() {
            let (from, to) = counts[chosen * width..][..2 * width].split_at_mut(width);
            let excess = (score - scores[chosen]).min(width);
            to[excess..].iter_mut().zip(from).for_each(|(to, from)| *to += *from);
        }
    }
    let subsets: f64 = (1..=size).map(|k| (unchosen + k) as f64 / k as f64).product();
    counts[size * width..].iter().map(|count| count / subsets).collect()
}
