use serde::{Deserialize, Serialize};

use super::ranks::{middle_rank, rank_variance};
use super::{PValue, mid_ranks};
use crate::error::{Result, check_count, check_len};

/// Spearman's rank correlation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spearman {
    /// The correlation, from -1 to 1.
    pub rho: f64,
    /// The p-values, from Student's t; `greater` stands for a positive correlation.
    pub p: PValue,
}

/// The correlation between the ranks of `x` and of `y`.
///
/// If either is constant, `rho` is 0. Then, and with only two pairs, the p-value is 1.
pub fn spearman(x: &[f64], y: &[f64]) -> Result<Spearman> {
    check_count("pairs", 2, x.len())?;
    check_len("the second sample", x.len(), y.len())?;
    let (x, y) = (mid_ranks(x)?, mid_ranks(y)?);
    let spread = (rank_variance(&x) * rank_variance(&y)).sqrt();
    if spread == 0.0 {
        return Ok(Spearman { rho: 0.0, p: PValue::NO_EVIDENCE });
    }
    let middle = middle_rank(x.len());
    let products: f64 = x.iter().zip(&y).map(|(x, y)| (x - middle) * (y - middle)).sum();
    let rho = (products / (x.len() - 1) as f64 / spread).clamp(-1.0, 1.0);
    let freedom = (x.len() - 2) as f64;
    Ok(Spearman { rho, p: PValue::student(rho * (freedom / (1.0 - rho * rho)).sqrt(), freedom) })
}
