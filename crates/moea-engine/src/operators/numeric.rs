use rand::{Rng, RngExt};

use super::gene::Domain;
use crate::SearchRng;
use crate::math::{Exponent, max, min, pow, vectorized};

/// The genes that are crossed at once: one random number holds two coins for each.
const BLOCK: usize = 32;
const LANES: usize = 8;

/// Bounded simulated binary crossover (Deb and Agrawal, "Simulated Binary Crossover for Continuous
/// Search Space"). A larger `eta` keeps children closer to their parents.
///
/// Each gene takes part with probability one half, and then its two new values go to either child
/// with probability one half. Genes that are not numbers are exchanged as in uniform crossover.
pub fn simulated_binary_crossover<D: Domain>(
    a: &mut [D::Value],
    b: &mut [D::Value],
    domains: &[D],
    eta: f64,
    rng: &mut SearchRng,
) {
    let blocks = a.chunks_mut(BLOCK).zip(b.chunks_mut(BLOCK)).zip(domains.chunks(BLOCK));
    for ((a, b), domains) in blocks {
        let coins = rng.next_u64();
        let genes = a.len().min(b.len()).min(domains.len());
        let mut chosen = coins & ((1 << genes) - 1);

        // The powers are the cost, so gather the chosen genes and take them all in one go.
        let mut crossings = Crossings::default();
        let mut crossed = [0; BLOCK];
        let mut count = 0;
        while chosen != 0 {
            let gene = chosen.trailing_zeros() as usize;
            chosen &= chosen - 1;
            let domain = &domains[gene];
            let Some((lower, upper)) = domain.interval() else {
                std::mem::swap(&mut a[gene], &mut b[gene]);
                continue;
            };
            let (x, y) = (domain.number(a[gene]), domain.number(b[gene]));
            crossings.low[count] = min(x, y);
            crossings.high[count] = max(x, y);
            crossings.lower[count] = lower;
            crossings.upper[count] = upper;
            crossings.draw[count] = rng.random();
            crossed[count] = gene as u8;
            count += usize::from(x != y);
        }

        crossings.spread(count, eta);
        for (i, &gene) in crossed[..count].iter().enumerate() {
            let gene = usize::from(gene);
            let children = [crossings.low[i], crossings.high[i]];
            let coin = (coins >> (BLOCK + gene) & 1) as usize;
            a[gene] = domains[gene].nearest(children[coin]);
            b[gene] = domains[gene].nearest(children[1 - coin]);
        }
    }
}

#[derive(Default)]
struct Crossings {
    low: [f64; BLOCK],
    high: [f64; BLOCK],
    lower: [f64; BLOCK],
    upper: [f64; BLOCK],
    draw: [f64; BLOCK],
}

impl Crossings {
    /// Turns the first `count` pairs of parents' values into children's values.
    fn spread(&mut self, count: usize, eta: f64) {
        let root = 1.0 / (eta + 1.0);
        // One loop for each kind of exponent, so that neither holds a branch.
        vectorized!({
            match Exponent::new(eta + 1.0) {
                small @ Exponent::Small(_) => self.spread_with(count, small, root),
                any @ Exponent::Any(_) => self.spread_with(count, any, root),
            }
        });
    }

    #[inline(always)]
    fn spread_with(&mut self, count: usize, exponent: Exponent, root: f64) {
        // Whole vectors only: a scalar remainder would cost more than the spare lanes.
        for i in 0..count.next_multiple_of(LANES).min(BLOCK) {
            let (low, high, draw) = (self.low[i], self.high[i], self.draw[i]);
            let half_gap = 0.5 * (high - low);
            let middle = low + half_gap;
            // The part of the distribution beyond each bound is cut off.
            let below = exponent.raise(half_gap / (middle - self.lower[i]));
            let above = exponent.raise(half_gap / (self.upper[i] - middle));
            self.low[i] = middle - half_gap * spread_factor(draw * (2.0 - below), root);
            self.high[i] = middle + half_gap * spread_factor(draw * (2.0 - above), root);
        }
    }
}

/// The quantile `area / 2` of SBX's spread distribution.
#[inline(always)]
fn spread_factor(area: f64, root: f64) -> f64 {
    let (base, exponent) = if area <= 1.0 { (area, root) } else { (2.0 - area, -root) };
    pow(base, exponent)
}

/// Bounded polynomial mutation of one value (Deb and Goyal, "A Combined Genetic Adaptive Search
/// (GeneAS) for Engineering Design"). A larger `eta` takes smaller steps.
#[inline]
pub fn polynomial_mutation(
    value: f64,
    (lower, upper): (f64, f64),
    eta: f64,
    rng: &mut SearchRng,
) -> f64 {
    if lower >= upper {
        return lower;
    }
    let width = upper - lower;
    let coin = rng.next_u64();
    let (behind, sign) = std::hint::select_unpredictable(
        coin >> 63 == 0,
        (upper - value, -1.0),
        (value - lower, 1.0),
    );
    let draw: f64 = rng.random();
    let cut_off = Exponent::new(eta + 1.0).raise(behind / width);
    let step = 1.0 - pow(draw + (1.0 - draw) * cut_off, 1.0 / (eta + 1.0));
    min(max(value + sign * step * width, lower), upper)
}
