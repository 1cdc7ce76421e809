//! A test that takes pairs of forks until it can tell.
//!
//! A *pair* is one fork of each version, run back to back, and gives the logarithm of their ratio.
//! The test is Yuen's: Student's on the mean without the outer fifths, so a fork that other work
//! disturbed does not decide. It may find a slowdown only at a few *looks*, which share its error
//! rate by Bonferroni's rule. It may give up at any time, since that raises no false alarm.

use core_metrics::stats::{mean, variance};

use super::Verdict;
use super::estimate::student_interval;

/// The pairs before the first look.
pub(crate) const FEWEST_PAIRS: usize = 3;
/// A gain fails no build, so it gets no more pairs than this to show itself.
const GAIN_PAIRS: usize = 6;
/// How sure the test must be that there is nothing to find.
const GIVING_UP: f64 = 0.9;

/// The settings of the test for one benchmark.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sequential {
    /// The chance of a false alarm, over all looks.
    pub risk: f64,
    /// The logarithm of the ratio that it should not miss. Under half of that is no change.
    pub resolution: f64,
    pub most_pairs: usize,
}

/// What the pairs so far show, in logarithms.
pub(crate) struct Trimmed {
    pub centre: f64,
    variance: f64,
    freedom: f64,
}

impl Trimmed {
    pub fn of(pairs: &[f64]) -> Option<Self> {
        let mut sorted = pairs.to_vec();
        sorted.sort_by(f64::total_cmp);
        // Trimming fewer than six would leave too few degrees of freedom.
        let cut = if pairs.len() < 6 { 0 } else { pairs.len() / 5 };
        let kept = &sorted[cut..pairs.len() - cut];
        let centre = mean(kept).ok()?;
        let (low, high) = (kept[0], kept[kept.len() - 1]);
        let winsorized: Vec<_> = pairs.iter().map(|pair| pair.clamp(low, high)).collect();
        let squares = variance(&winsorized).ok()? * (pairs.len() - 1) as f64;
        let freedom = kept.len() as f64 - 1.0;
        Some(Self { centre, variance: squares / (freedom * (freedom + 1.0)), freedom })
    }

    pub fn interval(&self, confidence: f64) -> (f64, f64) {
        let interval = student_interval(self.centre, self.variance, self.freedom, confidence);
        interval.unwrap_or((f64::NEG_INFINITY, f64::INFINITY))
    }
}

impl Sequential {
    /// The verdict, or `None` while it is open.
    pub fn verdict(&self, pairs: &[f64]) -> Option<Verdict> {
        let seen = Trimmed::of(pairs).filter(|_| pairs.len() >= FEWEST_PAIRS)?;
        let (size, least) = (seen.centre, self.resolution / 2.0);
        if size >= least {
            return (self.look(pairs)?.0 > 0.0).then_some(Verdict::Slower);
        }
        if size <= -least && seen.interval(0.99).1 < 0.0 {
            return Some(Verdict::Faster);
        }
        let may_gain = size <= -self.resolution && pairs.len() < GAIN_PAIRS.min(self.most_pairs);
        (seen.interval(GIVING_UP).1 < self.resolution && !may_gain).then_some(Verdict::Same)
    }

    /// The interval that holds over all looks, if this many pairs make a look. Each of its ends
    /// has the whole risk.
    pub fn look(&self, pairs: &[f64]) -> Option<(f64, f64)> {
        let later = |&pairs: &usize| {
            (pairs < self.most_pairs).then(|| pairs.saturating_add(pairs / 2).min(self.most_pairs))
        };
        let looks: Vec<_> = std::iter::successors(Some(FEWEST_PAIRS), later).collect();
        let confidence = 1.0 - 2.0 * self.risk / looks.len() as f64;
        Trimmed::of(pairs)
            .filter(|_| looks.contains(&pairs.len()))
            .map(|it| it.interval(confidence))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;
    use sbst_traits::Seed;

    use super::*;

    /// The share of 4,000 trials that end as slower, and their mean number of pairs. Forks differ
    /// by 1.5%, and one in ten is disturbed by up to a half.
    fn simulate(ratio: f64) -> (f64, f64) {
        let test = Sequential { risk: 0.01, resolution: 1.05_f64.ln(), most_pairs: 30 };
        let mut rng = Seed::default().rng();
        let mut fork = || {
            let disturbance = if rng.random_bool(0.1) { rng.random_range(0.0..0.4) } else { 0.0 };
            0.015 * rng.sample::<f64, _>(StandardNormal) + disturbance
        };
        let (mut slower, mut spent) = (0, 0);
        for _ in 0..4000 {
            let mut pairs = Vec::new();
            while pairs.len() < test.most_pairs && test.verdict(&pairs).is_none() {
                pairs.push(ratio.ln() + fork() - fork());
            }
            slower += usize::from(test.verdict(&pairs) == Some(Verdict::Slower));
            spent += pairs.len();
        }
        (slower as f64 / 4000.0, spent as f64 / 4000.0)
    }

    #[test]
    fn it_holds_its_rate_stops_early_and_finds_five_percent() {
        let [same, slower] = [1.0, 1.05].map(simulate);
        println!("unchanged: {same:?}; 5% slower: {slower:?}");
        assert!(same.0 <= 0.01 && same.1 < 7.0 && slower.0 > 0.8, "{same:?} {slower:?}");
    }

    #[test]
    fn the_trimmed_mean_and_its_error_are_yuen_s() {
        // Winsorized: 2, 2, 3, 4, 5, 5, whose squares about 3.5 add up to 9.5.
        let seen = Trimmed::of(&[90.0, 2.0, 3.0, 4.0, 5.0, -7.0]).unwrap();
        assert!(seen.centre == 3.5 && (seen.variance - 9.5 / 12.0).abs() < 1e-12);
    }
}
