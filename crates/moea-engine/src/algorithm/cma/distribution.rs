//! The normal distribution that CMA-ES adapts.
//!
//! A point is `mean + step_size · scales ∘ (Uᵀ z)`, where the *draw* `z` is standard normal and `Uᵀ U` is a
//! matrix of correlations. The *scales* learn by themselves and much faster than the correlations, as in
//! Akimoto and Hansen, "Diagonal Acceleration for Covariance Matrix Adaptation Evolution Strategies",
//! from which the rates come. The worse half of a generation has negative weights.
//!
//! Only the triangular `U` is kept, as in Krause, Arbonès and Igel, "CMA-ES with Optimal Covariance Update
//! and Storage Complexity". An update is made in the space of the draws, where the covariance is the
//! identity, and its Cholesky factor is multiplied onto `U`. So no eigenvalues are ever needed.

use serde::{Deserialize, Serialize};

use crate::math::{add_multiple, dot, exp, ln, max, min, pow, vectorized};
use crate::triangle::Triangle;

/// The published rates times this match those of Hansen's tutorial in ten variables, and learn sooner.
const HASTE: f64 = 1.3;
/// No direction keeps less than this share of its variance in one update.
const LEAST_KEPT: f64 = 0.25;
/// Correlations are renewed once in as many generations as there are this many variables.
const VARIABLES_PER_DELAY: usize = 30;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Distribution {
    pub mean: Vec<f64>,
    step_size: f64,
    scales: Vec<f64>,
    /// Of the better half by rank, adding up to 1; then of the worse half, adding up to -1.
    weights: Vec<f64>,
    /// The number of parents that the weights amount to.
    parents: f64,
    /// The recent steps of the mean, as draws. It is long if the step size is too small.
    step_path: Vec<f64>,
    /// The variance that `step_path` would have under random selection.
    step_path_variance: f64,
    scale_learner: Option<Learner>,
    correlations: Option<Correlations>,
    generations: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Correlations {
    factor: Triangle,
    /// The change of covariance that is yet to be made, in the space of the draws.
    pending: Triangle,
    learner: Learner,
}

/// The rates at which a part of the covariance learns, and the path of the mean that it learns from.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Learner {
    path_rate: f64,
    generation_rate: f64,
    forgetting: f64,
    /// How much the worse half weighs against the better.
    negative_share: f64,
    path: Vec<f64>,
    path_variance: f64,
}

impl Distribution {
    pub fn new(
        mean: Vec<f64>,
        step_size: f64,
        population: usize,
        quick_scales: bool,
        correlated: bool,
    ) -> Self {
        let n = mean.len();
        let mut weights: Vec<f64> =
            (1..=population).map(|rank| ln((population + 1) as f64 / 2.0 / rank as f64)).collect();
        let (better, worse) = weights.split_at_mut(population / 2);
        let [parents, losers] = [better, worse].map(|half| {
            let total: f64 = half.iter().sum::<f64>().abs();
            half.iter_mut().for_each(|weight| *weight /= total);
            1.0 / dot(half, half)
        });
        let learner = |unknowns| Learner::new(n, unknowns, population, parents, losers);
        let correlations = correlated.then(|| Correlations {
            factor: Triangle::diagonal(n, 1.0),
            pending: Triangle::diagonal(n, 0.0),
            learner: learner(n * (n + 1) / 2),
        });
        Self {
            mean,
            step_size,
            scales: vec![1.0; n],
            weights,
            parents,
            step_path: vec![0.0; n],
            step_path_variance: 0.0,
            scale_learner: quick_scales.then(|| learner(n)),
            correlations,
            generations: 0,
        }
    }

    pub fn population(&self) -> usize {
        self.weights.len()
    }

    pub fn generations(&self) -> usize {
        self.generations
    }

    /// The standard deviation along each axis.
    pub fn deviations(&self) -> impl Iterator<Item = f64> {
        self.scales.iter().map(|scale| scale * self.step_size)
    }

    /// Keeps the standard deviation along each axis within these limits.
    pub fn confine(&mut self, least: &[f64], most: f64) {
        let largest = self.scales.iter().copied().fold(0.0, max);
        self.step_size *= largest;
        for (scale, &least) in self.scales.iter_mut().zip(least) {
            *scale = min(max(*scale / largest, least / self.step_size), most / self.step_size);
        }
    }

    /// Whether rounding has left some direction without any variance to speak of.
    pub fn is_degenerate(&self) -> bool {
        self.thinnest() < 1e-8
    }

    /// The point of a draw.
    pub fn point(&self, draw: &[f64]) -> Vec<f64> {
        let mut point = self.direction(draw);
        point.iter_mut().zip(&self.mean).for_each(|(x, mean)| *x = mean + self.step_size * *x);
        point
    }

    fn direction(&self, draw: &[f64]) -> Vec<f64> {
        let mut direction = draw.to_vec();
        if let Some(correlations) = &self.correlations {
            vectorized!({ correlations.factor.transposed_times(draw, &mut direction) });
        }
        direction.iter_mut().zip(&self.scales).for_each(|(x, scale)| *x *= scale);
        direction
    }

    /// The draw that goes in a direction.
    fn draw_of(&self, direction: &[f64]) -> Vec<f64> {
        let mut draw: Vec<f64> =
            direction.iter().zip(&self.scales).map(|(x, scale)| x / scale).collect();
        if let Some(correlations) = &self.correlations {
            correlations.factor.solve_transposed(&mut draw);
        }
        draw
    }

    /// The least standard deviation that a variable has once those before it are known, from 0 to 1.
    fn thinnest(&self) -> f64 {
        let Some(Correlations { factor, .. }) = &self.correlations else { return 1.0 };
        (0..self.mean.len()).map(|i| factor.row(i)[0]).fold(1.0, min)
    }

    /// Learns from a generation's draws, the best first.
    pub fn update(&mut self, ranked: &[&[f64]]) {
        self.generations += 1;
        let mut mean_draw = vec![0.0; self.mean.len()];
        for (draw, &weight) in ranked.iter().zip(&self.weights).take(ranked.len() / 2) {
            add_multiple(&mut mean_draw, weight, draw);
        }
        let direction = self.direction(&mean_draw);
        add_multiple(&mut self.mean, self.step_size, &direction);
        let is_hurrying = self.adapt_step_size(&mean_draw);

        // While the step size grows fast, the paths would stretch the covariance too.
        let step = (!is_hurrying).then_some(direction.as_slice());
        let correlation_learner = self.correlations.as_mut().map(|own| &mut own.learner);
        for learner in correlation_learner.into_iter().chain(&mut self.scale_learner) {
            learner.follow(step, self.parents);
        }
        let scale_changes = self.scale_changes(ranked);
        self.adapt_correlations(ranked);
        self.scales.iter_mut().zip(scale_changes).for_each(|(scale, change)| *scale *= change);
    }

    /// Says whether the path is much longer than chance would make it.
    fn adapt_step_size(&mut self, mean_draw: &[f64]) -> bool {
        let (n, parents) = (self.mean.len() as f64, self.parents);
        let rate = (parents + 2.0) / (n + parents + 5.0);
        let damping = 1.0 + rate + 2.0 * max(0.0, ((parents - 1.0) / (n + 1.0)).sqrt() - 1.0);
        accumulate(
            &mut self.step_path,
            &mut self.step_path_variance,
            rate,
            parents,
            Some(mean_draw),
        );
        let squared = dot(&self.step_path, &self.step_path);
        let by_chance = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let excess = squared.sqrt() / by_chance - self.step_path_variance.sqrt();
        self.step_size *= exp(min(1.0, rate / damping * excess));
        squared / self.step_path_variance >= (2.0 + 4.0 / (n + 1.0)) * n
    }

    fn scale_changes(&self, ranked: &[&[f64]]) -> Vec<f64> {
        let Some(learner) = &self.scale_learner else { return Vec::new() };
        let mut changes = vec![0.0; self.mean.len()];
        let path = self.draw_of(&learner.path);
        let decay = learner.lessons(&path, ranked, &self.weights, |weight, draw| {
            changes.iter_mut().zip(draw).for_each(|(change, z)| *change += weight * z * z);
        });
        // Under strong correlations, a change of scale would tilt the long axes out of their valley.
        let damping = 1.0 + 10.0 * (1.0 / self.thinnest() - 1.0);
        changes
            .into_iter()
            .map(|change| exp(min(1.0, (change - decay) / (2.0 * damping))))
            .collect()
    }

    fn adapt_correlations(&mut self, ranked: &[&[f64]]) {
        let Some(path) = self.correlations.as_ref().map(|own| self.draw_of(&own.learner.path))
        else {
            return;
        };
        let Some(Correlations { factor, pending, learner }) = &mut self.correlations else {
            return;
        };
        let n = self.mean.len();
        let decay = learner.lessons(&path, ranked, &self.weights, |weight, draw| {
            vectorized!({ pending.add_square(weight, draw) });
        });
        (0..n).for_each(|i| pending.row_mut(i)[0] -= decay);
        if self.generations.is_multiple_of(n.div_ceil(VARIABLES_PER_DELAY)) {
            renew(
                factor,
                &std::mem::replace(pending, Triangle::diagonal(n, 0.0)),
                &mut self.scales,
            );
        }
    }
}

/// Makes as much of the `change` as leaves the covariance sound, and moves the variances into `scales`.
fn renew(factor: &mut Triangle, change: &Triangle, scales: &mut [f64]) {
    let n = scales.len();
    let factor_of = |share: f64| {
        let mut covariance = Triangle::diagonal(n, 1.0);
        (0..n).for_each(|i| add_multiple(covariance.row_mut(i), share, change.row(i)));
        vectorized!({ covariance.factor(LEAST_KEPT) })
    };
    let Some(update) = [1.0, 0.5, 0.25, 0.125].into_iter().find_map(factor_of) else { return };
    *factor = vectorized!({ update.times(factor) });

    let mut deviations = vec![0.0; n];
    for i in 0..n {
        deviations[i..]
            .iter_mut()
            .zip(factor.row(i))
            .for_each(|(sum, value)| *sum += value * value);
    }
    deviations.iter_mut().for_each(|sum| *sum = sum.sqrt());
    for i in 0..n {
        factor
            .row_mut(i)
            .iter_mut()
            .zip(&deviations[i..])
            .for_each(|(value, deviation)| *value /= deviation);
        scales[i] *= deviations[i];
    }
}

/// Lets a path fade at `rate`, and adds a step so that its variance tends to 1.
fn accumulate(path: &mut [f64], variance: &mut f64, rate: f64, parents: f64, step: Option<&[f64]>) {
    path.iter_mut().for_each(|x| *x *= 1.0 - rate);
    *variance *= (1.0 - rate) * (1.0 - rate);
    if let Some(step) = step {
        add_multiple(path, (rate * (2.0 - rate) * parents).sqrt(), step);
        *variance += rate * (2.0 - rate);
    }
}

impl Learner {
    fn new(
        variables: usize,
        unknowns: usize,
        population: usize,
        parents: f64,
        losers: f64,
    ) -> Self {
        let (n, population) = (variables as f64, population as f64);
        let path_rate =
            HASTE / (2.0 * (unknowns as f64 / n + 1.0) * pow(n + 1.0, 0.75) + parents / 2.0);
        let worth = parents + 1.0 / parents - 2.0 + population / (2.0 * (population + 5.0));
        let generation_rate = min(worth * path_rate, 1.0 - path_rate);
        Self {
            path_rate,
            generation_rate,
            forgetting: (parents * path_rate).sqrt() / 2.0,
            negative_share: 1.0 + min(path_rate / generation_rate, 2.0 * losers / (parents + 2.0)),
            path: vec![0.0; variables],
            path_variance: 0.0,
        }
    }

    fn follow(&mut self, step: Option<&[f64]>, parents: f64) {
        accumulate(&mut self.path, &mut self.path_variance, self.forgetting, parents, step);
    }

    /// Gives `learn` each draw whose square the covariance gains, with its weight. Returns the
    /// multiple of the identity that it loses in exchange.
    fn lessons(
        &self,
        path: &[f64],
        ranked: &[&[f64]],
        weights: &[f64],
        mut learn: impl FnMut(f64, &[f64]),
    ) -> f64 {
        learn(self.path_rate, path);
        for (draw, &weight) in ranked.iter().zip(weights) {
            // A bad draw counts at the usual length, so that a long one cannot take too much away.
            let scale = if weight < 0.0 {
                self.negative_share * draw.len() as f64 / dot(draw, draw)
            } else {
                1.0
            };
            learn(self.generation_rate * weight * scale, draw);
        }
        self.path_rate * self.path_variance + self.generation_rate * (1.0 - self.negative_share)
    }
}
