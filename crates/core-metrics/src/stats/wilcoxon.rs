use serde::{Deserialize, Serialize};

use super::describe::check_sample;
use super::p_value::ExactLimits;
use super::ranks::doubled;
use super::{Exactness, PValue, mid_ranks};
use crate::error::{Result, check_len};

const LIMITS: ExactLimits = ExactLimits {
    what: "the number of pairs",
    by_default: 100,
    on_request: 1_000,
    advice: "at most 1,000 for the exact test; use the asymptotic one",
};

/// The result of a Wilcoxon signed-rank test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wilcoxon {
    /// The number of pairs that differ.
    pub nonzero: usize,
    /// The rank sum of the pairs in which `x` is higher.
    pub w_plus: f64,
    /// The rank sum of the pairs in which `y` is higher.
    pub w_minus: f64,
    /// The p-values.
    pub p: PValue,
    /// Whether they are exact.
    pub exact: bool,
}

/// What the signed-rank test does with equal pairs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Zeros {
    /// They are dropped before ranking.
    #[default]
    Dropped,
    /// They take the lowest ranks, and are dropped then.
    Pratt,
}

/// The Wilcoxon signed-rank test of paired samples. Equal pairs are dropped. It is exact, ties
/// included, up to 100 pairs. Differences that are equal but for rounding are ties.
pub fn wilcoxon(x: &[f64], y: &[f64]) -> Result<Wilcoxon> {
    wilcoxon_with(x, y, Exactness::Auto, Zeros::Dropped)
}

/// [`wilcoxon`] by a given method. The exact one refuses more than 1,000 pairs.
pub fn wilcoxon_with(x: &[f64], y: &[f64], method: Exactness, zeros: Zeros) -> Result<Wilcoxon> {
    check_sample(x, 1)?;
    check_sample(y, 1)?;
    check_len("the second sample", x.len(), y.len())?;
    let mut differences: Vec<_> = x.iter().zip(y).map(|(&x, &y)| Difference::of(x, y)).collect();
    differences.retain(|difference| difference.value != 0.0 || zeros == Zeros::Pratt);
    let exact = method.is_exact(differences.len(), &LIMITS)?;
    let sizes = tied_sizes(&mut differences);

    let (mut w_plus, mut w_minus, mut ranks) = (0.0, 0.0, Vec::new());
    for (rank, Difference { value: difference, .. }) in
        mid_ranks(&sizes)?.into_iter().zip(differences)
    {
        if difference != 0.0 {
            *(if difference > 0.0 { &mut w_plus } else { &mut w_minus }) += rank;
            ranks.push(rank);
        }
    }
    let p = if exact {
        PValue::exact(&signed_sum_tail(&ranks, f64::min(w_plus, w_minus)), w_plus > w_minus)
    } else {
        let variance = ranks.iter().map(|rank| rank * rank).sum::<f64>() / 4.0;
        PValue::normal((w_plus - w_minus) / 2.0, variance, method.continuity())
    };
    Ok(Wilcoxon { nonzero: ranks.len(), w_plus, w_minus, p, exact })
}

/// A difference, and how far the rounding of its two numbers to binary may have moved it.
struct Difference {
    value: f64,
    error: f64,
}

impl Difference {
    fn of(x: f64, y: f64) -> Self {
        let error = 2.0 * f64::EPSILON * x.abs().max(y.abs());
        let value = (x - y).clamp(f64::MIN, f64::MAX);
        Self { value: if value.abs() <= error { 0.0 } else { value }, error }
    }
}

/// Sorts the differences by size, and gives those sizes. Two that differ only by rounding, as
/// 0.54 - 0.53 and 0.9 - 0.89 do, get the same.
fn tied_sizes(differences: &mut [Difference]) -> Vec<f64> {
    differences.sort_by(|a, b| a.value.abs().total_cmp(&b.value.abs()));
    let (mut size, mut error) = (0.0, 0.0);
    let sizes = differences.iter().map(|next| {
        if size == 0.0 || next.value.abs() - size > error + next.error {
            (size, error) = (next.value.abs(), next.error);
        }
        size
    });
    sizes.collect()
}

/// The probability of each sum up to `observed`, when each rank is taken on the toss of a coin.
fn signed_sum_tail(ranks: &[f64], observed: f64) -> Vec<f64> {
    let mut counts = vec![0.0; doubled(observed) + 1];
    counts[0] = 1.0;
    for score in ranks.iter().map(|&rank| doubled(rank)) {
        for sum in (score..counts.len()).rev() {
            counts[sum] += counts[sum - score];
        }
    }
    let tosses = (ranks.len() as f64).exp2();
    counts.iter().map(|count| count / tosses).collect()
}
