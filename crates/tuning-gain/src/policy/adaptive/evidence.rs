//! What one subject's runs say, in units of its own spread.
//!
//! A score is a level, plus effects of the parameters, plus an interaction that belongs to the
//! whole configuration, plus noise. The *signal* is the share of the variance that is not noise.
//! Since it is unknown, everything is worked out for each of a few signals.

use nalgebra::{DMatrix, DVector};

use super::basis::Basis;
use super::gaussian::Likelihood;
use crate::{Configuration, IndexMap, Runs};

pub(super) const SIGNALS: [f64; 7] = [0.0, 0.1, 0.3, 0.7, 0.95, 0.995, 0.9999];

#[derive(Default)]
pub(super) struct Evidence {
    /// The standard deviation of a score over configurations and seeds.
    pub spread: f64,
    pub scores: usize,
    /// By how many spreads the default's scores lead a failure, if they have a spread.
    pub stake: Option<f64>,
    pub means: IndexMap<Configuration, Mean>,
    /// For each of [`SIGNALS`]; empty unless the scores differ.
    pub fits: Vec<Fit>,
}

/// A configuration's mean score, less that of all configurations and over the spread.
#[derive(Clone, Copy)]
pub(super) struct Mean {
    pub value: f64,
    pub count: f64,
}

impl Mean {
    /// The variance of this mean about the sum of the effects.
    pub fn variance(self, signal: f64, basis: &Basis) -> f64 {
        signal * basis.interaction + (1.0 - signal) / self.count
    }
}

/// A weighted regression of the means on their vectors, with the subject's level taken out.
pub(super) struct Fit {
    /// Of the effects, in units of the root of the signal.
    pub likelihood: Likelihood,
    /// Twice the negative logarithm of the likelihood, if all effects were zero.
    pub deviance: f64,
    pub weight: f64,
    /// The weighted means of the vectors and of the values.
    pub centre: (DVector<f64>, f64),
}

impl Evidence {
    pub fn of(runs: &Runs, subject: usize, basis: &Basis) -> Self {
        let (mut means, mut squares, mut scores) = (IndexMap::default(), 0.0, 0);
        for (configuration, cell) in runs.short(subject) {
            let Some(value) = cell.mean() else { continue };
            squares += cell.scores.iter().map(|score| (score - value).powi(2)).sum::<f64>();
            scores += cell.scores.len();
            means.insert(configuration.clone(), Mean { value, count: cell.scores.len() as f64 });
        }
        let values: Vec<_> = means.values().map(|mean| mean.value).collect();
        let repeats = (scores - means.len()) as f64;
        // Each configuration counts alike, so that repeating the best does not shrink the spread.
        let unseen: f64 = means.values().map(|mean| 1.0 - 1.0 / mean.count).sum();
        let noise =
            if repeats > 0.0 { squares / repeats * unseen / values.len() as f64 } else { 0.0 };
        let spread = (core_metrics::stats::variance(&values).unwrap_or(0.0) + noise).sqrt();
        let level = core_metrics::stats::mean(&values).unwrap_or(0.0);
        let usual = means.get(basis.space.default_configuration()).map_or(level, |mean| mean.value);
        let stake = (spread > 0.0).then(|| (usual - runs.failure_worth(subject)) / spread);
        for mean in means.values_mut() {
            mean.value = if spread > 0.0 { (mean.value - level) / spread } else { 0.0 };
        }
        let mut evidence = Self { spread, scores, stake, means, fits: Vec::new() };
        if spread > 0.0 {
            let columns: Vec<_> = evidence.means.keys().map(|c| basis.vector(c)).collect();
            let vectors = DMatrix::from_columns(&columns);
            let noise = |signal: f64| {
                squares / spread / spread / (1.0 - signal) + repeats * (1.0 - signal).ln()
            };
            evidence.fits =
                SIGNALS.map(|signal| evidence.fit(&vectors, signal, noise(signal), basis)).into();
        }
        evidence
    }

    /// Whether several runs all gave one score.
    pub fn is_flat(&self) -> bool {
        self.scores > 1 && self.spread == 0.0
    }

    fn fit(&self, vectors: &DMatrix<f64>, signal: f64, of_noise: f64, basis: &Basis) -> Fit {
        let each = |of: &dyn Fn(Mean) -> f64| {
            DVector::from_iterator(self.means.len(), self.means.values().map(|&mean| of(mean)))
        };
        let (weights, values) =
            (each(&|mean| mean.variance(signal, basis).recip()), each(&|mean| mean.value));
        let weight = weights.sum();
        let centre = (vectors * &weights / weight, values.dot(&weights) / weight);
        let roots = weights.map(f64::sqrt);
        let scaled =
            vectors.map_with_location(|row, column, term| (term - centre.0[row]) * roots[column]);
        let values = values.add_scalar(-centre.1).component_mul(&roots);
        let of_weights = weight.ln() - weights.iter().map(|weight| weight.ln()).sum::<f64>();
        Fit {
            likelihood: Likelihood::new(&scaled, &values, signal),
            deviance: of_noise + of_weights + values.norm_squared(),
            weight,
            centre,
        }
    }
}
