//! The hierarchical bootstrap: forks, then iterations, then invocations.

use core_metrics::stats::{mean, quantiles, variance};
use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::{Rng, SeedableRng};
use sbst_traits::Seed;

use super::simulation::normal;
use crate::harness::{Fork, Sample};

/// The mean of a resample of more iterations than this is drawn from its normal limit.
const MOST_ITERATIONS: usize = 1000;
/// A table of sums has at most this many entries, so that it stays in the first cache.
const TABLE_SIZE: usize = 512;
/// Indices use up this many bits of a random word. The other 16 keep each one even to 1 in 65,536.
const USABLE_BITS: u32 = 48;

/// The logarithms of the percentile interval of the new mean over the old.
pub(super) fn interval(
    old: &Sample,
    new: &Sample,
    replicates: usize,
    seed: Seed,
    confidence: f64,
) -> Option<(f64, f64)> {
    let mut rng = Generator::from_rng(&mut seed.rng());
    let old = resampled_means(old, replicates, &mut rng)?;
    let mut ratios = resampled_means(new, replicates, &mut rng)?;
    // Iterations of 0 can make a mean of 0, and quantiles need finite values.
    for (ratio, old) in ratios.iter_mut().zip(old) {
        *ratio = (*ratio / old.max(f64::MIN_POSITIVE)).clamp(f64::MIN_POSITIVE, f64::MAX);
    }
    let tail = (1.0 - confidence) / 2.0;
    let [low, high] = quantiles(&ratios, [tail, 1.0 - tail]).ok()?;
    Some((low.ln(), high.ln()))
}

fn resampled_means(sample: &Sample, replicates: usize, rng: &mut Generator) -> Option<Vec<f64>> {
    let forks: Vec<_> = sample.forks.iter().map(Resampler::new).collect::<Option<_>>()?;
    let fork_draws = Draws::new(forks.len(), forks.len());
    let has_normal_part = forks.iter().any(|fork| fork.normal_variance > 0.0);
    let mut chosen = vec![0; forks.len()];
    let replicate = |_| {
        let mut slots = chosen.iter_mut();
        fork_draws.each(rng, |fork| *slots.next().expect("each draw has a slot") = fork);
        let mut total: f64 = chosen.iter().map(|&fork| forks[fork].mean(rng)).sum();
        if has_normal_part {
            let variance: f64 = chosen.iter().map(|&fork| forks[fork].normal_variance).sum();
            total += variance.sqrt() * normal(rng);
        }
        total / forks.len() as f64
    };
    Some((0..replicates).map(replicate).collect())
}

/// Draws the mean of one fork's resampled iterations.
///
/// One draw from a table of the sums of all pairs is the same as two draws of single values, so
/// the table holds sums of as many values as fit.
struct Resampler {
    /// Each value over the number of values.
    shares: Vec<f64>,
    sums: Vec<f64>,
    sum_draws: Draws,
    /// For the values that are left when whole sums are drawn.
    share_draws: Draws,
    /// What the lowest level adds to the mean's variance. It averages thousands of values, so it
    /// is drawn from a normal distribution.
    normal_variance: f64,
}

impl Resampler {
    fn new(fork: &Fork) -> Option<Self> {
        let mut values = fork.values().to_vec();
        let count = values.len() as f64;
        let mut normal_variance = match fork {
            Fork::Iterations(_) => 0.0,
            Fork::Sampled { errors, .. } => errors.iter().map(|e| (e / count).powi(2)).sum(),
            Fork::Summary { error, .. } => error.powi(2),
        };
        if values.len() > MOST_ITERATIONS {
            normal_variance += variance(&values).ok()? * (count - 1.0) / count.powi(2);
            values = vec![mean(&values).ok()?];
        }
        let count = values.len();
        let shares: Vec<_> = values.iter().map(|value| value / count as f64).collect();
        let (mut sums, mut terms) = (shares.clone(), 1);
        while terms < count && sums.len() * count <= TABLE_SIZE {
            sums = sums.iter().flat_map(|sum| shares.iter().map(move |s| sum + s)).collect();
            terms += 1;
        }
        let (sum_draws, share_draws) =
            (Draws::new(sums.len(), count / terms), Draws::new(count, count % terms));
        Some(Self { shares, sums, sum_draws, share_draws, normal_variance })
    }

    #[inline]
    fn mean(&self, rng: &mut Generator) -> f64 {
        let mut total = 0.0;
        self.sum_draws.each(rng, |index| total += self.sums[index]);
        self.share_draws.each(rng, |index| total += self.shares[index]);
        total
    }
}

/// Draws `count` indices below `bound`, several from each random word.
struct Draws {
    bound: u64,
    count: usize,
    per_word: usize,
}

impl Draws {
    fn new(bound: usize, count: usize) -> Self {
        let bits = bound.next_power_of_two().ilog2().max(1);
        Self { bound: bound as u64, count, per_word: (USABLE_BITS / bits).max(1) as usize }
    }

    #[inline]
    fn each(&self, rng: &mut Generator, mut take: impl FnMut(usize)) {
        let mut left = self.count;
        while left > 0 {
            // The word is a fraction, and the indices are its digits in base `bound`.
            let mut fraction = rng.next_u64();
            let digits = left.min(self.per_word);
            for _ in 0..digits {
                let product = u128::from(fraction) * u128::from(self.bound);
                fraction = product as u64;
                take((product >> 64) as usize);
            }
            left -= digits;
        }
    }
}
