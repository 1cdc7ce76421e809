use serde::{Deserialize, Serialize};

use super::describe::check_sample;
use super::p_value::chi_squared_tail;
use super::ranks::{middle_rank, rank_variance};
use super::{PValue, mid_ranks};
use crate::error::{Result, check_count, check_len};

/// The result of a test of whether any of several groups differs from the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Omnibus {
    /// The statistic, corrected for ties. It is referred to the chi-squared distribution.
    pub statistic: f64,
    /// One less than the number of groups.
    pub degrees_of_freedom: usize,
    /// The p-value.
    pub p: f64,
    /// The mean rank of each group; the lowest value has rank 1.
    pub mean_ranks: Vec<f64>,
}

impl Omnibus {
    /// `sizes` counts the ranks behind each mean, and `middle` is what a mean is expected to be.
    fn new(
        mean_ranks: Vec<f64>,
        sizes: impl Iterator<Item = usize>,
        middle: f64,
        variance: f64,
    ) -> Self {
        let square = |(rank, size): (&f64, usize)| size as f64 * (rank - middle).powi(2);
        let between: f64 = mean_ranks.iter().zip(sizes).map(square).sum();
        let statistic = if variance > 0.0 { between / variance } else { 0.0 };
        let degrees_of_freedom = mean_ranks.len() - 1;
        let p = chi_squared_tail(statistic, degrees_of_freedom);
        Self { statistic, degrees_of_freedom, p, mean_ranks }
    }
}

/// One pair of groups in Dunn's test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DunnPair {
    /// The index of one group.
    pub first: usize,
    /// The index of a later group.
    pub second: usize,
    /// Above zero when the first group ranks higher.
    pub z: f64,
    /// The p-values, not yet [adjusted](super::adjust).
    pub p: PValue,
}

/// The Kruskal-Wallis H test of two or more independent groups.
pub fn kruskal_wallis(groups: &[impl AsRef<[f64]>]) -> Result<Omnibus> {
    let (mean_ranks, variance) = rank_together(groups)?;
    let sizes = groups.iter().map(|group| group.as_ref().len());
    Ok(Omnibus::new(mean_ranks, sizes.clone(), middle_rank(sizes.sum()), variance))
}

/// Dunn's test of every pair of groups, on the ranks of [`kruskal_wallis`].
/// The pairs come in the order (0, 1), (0, 2), …, (1, 2), ….
pub fn dunn(groups: &[impl AsRef<[f64]>]) -> Result<Vec<DunnPair>> {
    let (mean_ranks, variance) = rank_together(groups)?;
    let variance_of_mean = |group: usize| variance / groups[group].as_ref().len() as f64;
    let test = |(first, second): (usize, usize)| {
        let shift = mean_ranks[first] - mean_ranks[second];
        let variance = variance_of_mean(first) + variance_of_mean(second);
        let z = if variance > 0.0 { shift / variance.sqrt() } else { 0.0 };
        DunnPair { first, second, z, p: PValue::normal(shift, variance, 0.0) }
    };
    Ok(pairs(groups.len()).map(test).collect())
}

/// The Friedman test. Each block, such as a subject, holds one value for every treatment.
pub fn friedman(blocks: &[impl AsRef<[f64]>]) -> Result<Omnibus> {
    check_count("blocks", 1, blocks.len())?;
    let treatments = blocks[0].as_ref().len();
    check_count("treatments", 2, treatments)?;
    let (mut sums, mut variance) = (vec![0.0; treatments], 0.0);
    for (index, block) in blocks.iter().enumerate() {
        check_len(format_args!("block {index}"), treatments, block.as_ref().len())?;
        let ranks = mid_ranks(block.as_ref())?;
        variance += rank_variance(&ranks);
        sums.iter_mut().zip(ranks).for_each(|(sum, rank)| *sum += rank);
    }
    let count = blocks.len() as f64;
    let mean_ranks = sums.iter().map(|sum| sum / count).collect();
    let sizes = std::iter::repeat(blocks.len());
    Ok(Omnibus::new(mean_ranks, sizes, middle_rank(treatments), variance / count))
}

pub(crate) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
}

/// The mean rank of each group among all values, and the variance of those ranks.
fn rank_together(groups: &[impl AsRef<[f64]>]) -> Result<(Vec<f64>, f64)> {
    check_count("groups", 2, groups.len())?;
    let groups: Vec<&[f64]> = groups.iter().map(AsRef::as_ref).collect();
    groups.iter().try_for_each(|group| check_sample(group, 1))?;
    let ranks = mid_ranks(&groups.concat())?;
    let mut rest = ranks.iter();
    let mean = |group: &&[f64]| rest.by_ref().take(group.len()).sum::<f64>() / group.len() as f64;
    Ok((groups.iter().map(mean).collect(), rank_variance(&ranks)))
}
