//! What the subjects have in common: shared effects, and how many are of each kind.
//!
//! A subject's *kind* is its signal, and whether its effects follow the shared ones or are its own.
//! Each subject is judged against what all the others say, so its runs are never counted twice.
//!
//! A subject's *vote* is the likelihood of the shared effects under its runs, weighed by the chance
//! that it follows them. A pass adds up the votes, judges each subject without its own, and then
//! finds the shares of the kinds by expectation-maximization.

use std::cell::LazyCell;

use sbst_traits::{Deadline, Observer};

use super::evidence::{Evidence, Fit, SIGNALS};
use super::gaussian::{Factor, Gaussian, Prior};

/// The correlation of a follower's effects with the shared ones.
const FOLLOWING: f64 = 0.9;
/// No signal; then for each other signal a loner and a follower.
pub(super) const KINDS: usize = 2 * SIGNALS.len() - 1;
/// The prior on the kinds counts as this many subjects, of which this share has no signal.
const PRIOR_SUBJECTS: f64 = 2.0;
const PRIOR_WITHOUT_SIGNAL: f64 = 0.4;
/// Other subjects may differ from ours: their kinds count as at most this many, and our shared
/// effects may stray from theirs with this variance.
const MOST_REMEMBERED: f64 = 30.0;
const DRIFT: f64 = 0.05;
const PASSES: usize = 2;
const MIXING_STEPS: usize = 30;

pub(super) type Shares = [f64; KINDS];

/// A kind's place in [`SIGNALS`].
pub(super) fn signal_of(kind: usize) -> usize {
    kind.div_ceil(2)
}

fn correlation(kind: usize) -> f64 {
    if kind > 0 && kind.is_multiple_of(2) { FOLLOWING } else { 0.0 }
}

#[derive(Clone)]
pub(super) struct Pool {
    shared: Factor,
    counts: Shares,
}

/// A subject's effects, if it is of each kind, and how likely each kind is.
#[derive(Clone)]
pub(super) struct Posterior {
    pub shares: Shares,
    /// In units of the root of the signal.
    pub effects: Vec<Gaussian>,
}

impl Pool {
    pub fn new(dimensions: usize) -> Self {
        let mut counts =
            [PRIOR_SUBJECTS * (1.0 - PRIOR_WITHOUT_SIGNAL) / (KINDS - 1) as f64; KINDS];
        counts[0] = PRIOR_SUBJECTS * PRIOR_WITHOUT_SIGNAL;
        Self { shared: Factor::isotropic(dimensions, 1.0), counts }
    }

    /// The pool after these subjects, whose scores must differ, and the posterior of each.
    ///
    /// Leaving out each subject in turn is slow in a large space. In a hurry, each half of them is
    /// judged against the other half instead.
    pub fn learn(
        &self,
        subjects: &[&Evidence],
        hurry: Deadline<'static>,
    ) -> (Self, Vec<Posterior>) {
        let mut pool = self.clone();
        let mut shares = vec![normalized(self.counts); subjects.len()];
        let mut posteriors = Vec::new();
        let dimensions = self.shared.shift.len();
        let loner = loner(dimensions);
        for _ in 0..PASSES {
            let votes: Vec<_> = subjects
                .iter()
                .zip(&shares)
                .map(|(e, shares)| vote(&e.fits, shares, dimensions))
                .collect();
            pool.shared = self.shared.clone();
            votes.iter().for_each(|vote| pool.shared.add(1.0, vote));
            let without = |left_out: &mut dyn Iterator<Item = &Factor>| {
                let mut others = pool.shared.clone();
                left_out.for_each(|vote| others.add(-1.0, vote));
                follower(&others)
            };
            let halves = LazyCell::new(|| {
                [0, 1].map(|half| without(&mut votes.iter().skip(half).step_by(2)))
            });
            let judge = |(at, evidence): (usize, &&Evidence)| {
                if hurry.cancelled() {
                    return judged([&loner, &halves[at % 2]], &evidence.fits);
                }
                judged([&loner, &without(&mut [&votes[at]].into_iter())], &evidence.fits)
            };
            posteriors = subjects.iter().enumerate().map(judge).collect();
            for _ in 0..MIXING_STEPS {
                let known = std::mem::replace(&mut pool.counts, self.counts);
                for (shares, likelihoods) in shares.iter_mut().zip(&posteriors) {
                    *shares = normalized(std::array::from_fn(|kind| {
                        known[kind] * likelihoods.shares[kind]
                    }));
                    pool.counts.iter_mut().zip(*shares).for_each(|(count, share)| *count += share);
                }
            }
            if hurry.cancelled() {
                break;
            }
        }
        posteriors.iter_mut().zip(shares).for_each(|(posterior, shares)| posterior.shares = shares);
        (pool, posteriors)
    }

    /// What a study of other subjects should start from.
    pub fn remembered(self) -> Self {
        let kept = (MOST_REMEMBERED / self.counts.iter().sum::<f64>()).min(1.0);
        let mut remembered = Self::new(self.shared.shift.len());
        let mut learned = self.shared;
        learned.add(-1.0, &remembered.shared);
        remembered.shared.add(1.0, &learned.blurred(1.0, DRIFT));
        for (count, known) in remembered.counts.iter_mut().zip(self.counts) {
            *count += kept * (known - *count);
        }
        remembered
    }

    /// The posterior of a subject of which nothing is known.
    pub fn newcomer(&self) -> Posterior {
        let priors =
            [loner(self.shared.shift.len()), follower(&self.shared)].map(|prior| prior.gaussian);
        let effects = (0..KINDS).map(|kind| priors[usize::from(correlation(kind) > 0.0)].clone());
        Posterior { shares: normalized(self.counts), effects: effects.collect() }
    }

    pub fn shared(&self) -> Gaussian {
        Gaussian::new(self.shared.clone())
    }

    /// How much of a unit of shared effect shows in a typical subject's scores.
    pub fn reach(&self) -> f64 {
        let shares = normalized(self.counts).into_iter().enumerate();
        shares
            .map(|(kind, share)| share * SIGNALS[signal_of(kind)].sqrt() * correlation(kind))
            .sum()
    }
}

/// What a subject says of the shared effects.
fn vote(fits: &[Fit], shares: &Shares, dimensions: usize) -> Factor {
    let mut vote = Factor::isotropic(dimensions, 0.0);
    for kind in (0..KINDS).filter(|&kind| correlation(kind) > 0.0) {
        let likelihood = &fits[signal_of(kind)].likelihood;
        vote.add(shares[kind], &likelihood.blurred(FOLLOWING, 1.0 - FOLLOWING.powi(2)));
    }
    vote
}

/// A loner's effects before its runs.
fn loner(dimensions: usize) -> Prior {
    Prior::new(Factor::isotropic(dimensions, 1.0))
}

/// A follower's effects before its runs.
fn follower(shared: &Factor) -> Prior {
    let own = (1.0 - FOLLOWING.powi(2)) / FOLLOWING.powi(2);
    Prior::new(shared.blurred(FOLLOWING.recip(), own))
}

/// A posterior as if all kinds were equally common, from a loner's prior and a follower's.
fn judged(priors: [&Prior; 2], fits: &[Fit]) -> Posterior {
    let (mut deviances, mut effects) = ([0.0; KINDS], Vec::with_capacity(KINDS));
    for (kind, deviance) in deviances.iter_mut().enumerate() {
        let (prior, fit) = (priors[usize::from(correlation(kind) > 0.0)], &fits[signal_of(kind)]);
        let (posterior, of_effects) = prior.after(&fit.likelihood);
        *deviance = fit.deviance + of_effects;
        effects.push(posterior);
    }
    let least = deviances.into_iter().fold(f64::INFINITY, f64::min);
    Posterior {
        shares: normalized(deviances.map(|deviance| ((least - deviance) / 2.0).exp())),
        effects,
    }
}

fn normalized(weights: Shares) -> Shares {
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};
    use rand::RngExt;

    use super::super::basis::Basis;
    use super::*;
    use crate::{Runs, Seed, Space, Subjects};

    /// The same model as one normal distribution over all runs, with a very wide prior on the level.
    #[test]
    fn the_shares_of_the_kinds_are_those_of_the_joint_distribution() {
        let (basis, mut rng) = (Basis::new(&Space::paper()), Seed::default().rng());
        let mut runs = Runs::new(Space::paper(), Subjects::new(["a"]).unwrap());
        let grid = basis.space.grid().unwrap();
        let trials: Vec<_> = (0..12)
            .map(|i| (&grid[i % 8 * 150], f64::from(i as u32 % 8) + rng.random::<f64>()))
            .collect();
        trials
            .iter()
            .for_each(|&(configuration, score)| runs.add(0, configuration, score).unwrap());
        let evidence = Evidence::of(&runs, 0, &basis);
        let shared = DVector::from_fn(basis.dimensions, |_, _| rng.random_range(-1.0..1.0));
        let others = Factor { shift: &shared * 4.0, ..Factor::isotropic(basis.dimensions, 4.0) };

        let density = |kind: usize| {
            let (signal, rho) = (SIGNALS[signal_of(kind)], correlation(kind));
            let vector = |i: usize| basis.vector(trials[i].0);
            let covariance = DMatrix::from_fn(12, 12, |i, j| {
                1e6 + signal * (1.0 - rho * rho + rho * rho / 4.0) * vector(i).dot(&vector(j))
                    + signal * basis.interaction * f64::from(trials[i].0 == trials[j].0)
                    + (1.0 - signal) * f64::from(i == j)
            });
            let residuals = DVector::from_fn(12, |i, _| {
                trials[i].1 / evidence.spread - signal.sqrt() * rho * vector(i).dot(&shared)
            });
            let solved = covariance.clone().lu().solve(&residuals).unwrap();
            (-residuals.dot(&solved) / 2.0).exp() / covariance.determinant().sqrt()
        };
        let expected = normalized(std::array::from_fn(density));
        let found = judged([&loner(basis.dimensions), &follower(&others)], &evidence.fits);
        for (found, expected) in found.shares.into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-4, "{found} for {expected}");
        }
    }
}
