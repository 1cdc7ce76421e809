//! A Gaussian process over the unit cube.
//!
//! Two points are correlated by Matérn's 5/2 kernel of their distance. Each axis counts in that distance by
//! its *relevance*, the inverse square of its length scale, and two different choices are [`CHOICE_GAP`] apart.
//! A share of *noise* takes up what is too rough to model. The values have a constant mean and a variance,
//! which follow from the data in closed form. The relevances and the noise, the *shape*, climb the
//! likelihood one step at a time, under a prior that draws the relevances together.

use serde::{Deserialize, Serialize};

use crate::encoding::Axis;
use crate::math::{add_multiple, dot, exp, max, min, vectorized};
use crate::triangle::Triangle;

/// The squared distance between two different choices.
const CHOICE_GAP: f64 = 0.25;
/// The prior's variances: of each log relevance about their mean, and of that mean about 0.
const VARIANCE_AMONG_AXES: f64 = 4.0;
const VARIANCE_OF_ALL: f64 = 10.0;
const LOG_RELEVANCES: (f64, f64) = (-9.0, 25.0);
const LOG_NOISES: (f64, f64) = (-20.0, 0.0);

/// A number that follows the signs of its slopes, faster for as long as they agree (Riedmiller and Braun's Rprop).
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Climber {
    pub value: f64,
    /// The last step, with its sign.
    step: f64,
}

impl Climber {
    pub fn new(value: f64, step: f64) -> Self {
        Self { value, step }
    }

    pub fn climb(&mut self, slope: f64, (low, high): (f64, f64), (shortest, longest): (f64, f64)) {
        let length = self.step.abs() * if slope * self.step > 0.0 { 1.3 } else { 0.5 };
        self.step = min(max(length, shortest), longest) * if slope > 0.0 { 1.0 } else { -1.0 };
        self.value = min(max(self.value + self.step, low), high);
    }
}

/// The logarithms of the relevances and of the noise.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Shape {
    relevances: Vec<Climber>,
    noise: Climber,
}

impl Shape {
    pub fn new(variables: usize) -> Self {
        Self { relevances: vec![Climber::new(0.0, 0.2); variables], noise: Climber::new(-6.0, 0.2) }
    }

    pub fn relevances(&self) -> Vec<f64> {
        self.relevances.iter().map(|relevance| exp(relevance.value)).collect()
    }
}

/// The largest squared distance along an axis.
pub(super) fn reach(axis: Axis) -> f64 {
    if axis.is_ordered() { 1.0 } else { CHOICE_GAP }
}

/// The squared distance along an axis. Choices are stretched so that any two are at least its reach apart.
#[inline(always)]
pub(super) fn squared_gap(axis: Axis, a: f64, b: f64) -> f64 {
    let stretch = if axis.is_ordered() { 1.0 } else { 1e24 };
    min(stretch * (a - b) * (a - b), reach(axis))
}

/// The correlation at a squared distance, and its derivative by that.
#[inline(always)]
fn kernel(squared: f64) -> (f64, f64) {
    let r = (5.0 * squared).sqrt();
    let decay = exp(-r);
    ((1.0 + r + r * r / 3.0) * decay, -5.0 / 6.0 * (1.0 + r) * decay)
}

pub(super) struct Process<'a> {
    axes: &'a [Axis],
    relevances: Vec<f64>,
    /// The points' coordinates, axis by axis.
    columns: Vec<Vec<f64>>,
    /// Cholesky's factor of the points' correlations.
    factor: Triangle,
    /// The kernel's derivative for each pair.
    slopes: Triangle,
    /// What each point adds to a prediction, for each unit of correlation with it.
    weights: Vec<f64>,
    mean: f64,
    variance: f64,
}

impl<'a> Process<'a> {
    /// `None` if the values are all equal, or the points too close together for this shape.
    pub fn fit(shape: &Shape, axes: &'a [Axis], points: &[&[f64]], values: &[f64]) -> Option<Self> {
        let n = points.len();
        let columns: Vec<Vec<f64>> =
            (0..axes.len()).map(|axis| points.iter().map(|point| point[axis]).collect()).collect();
        let relevances = shape.relevances();
        let (mut correlations, mut slopes) =
            (Triangle::diagonal(n, 0.0), Triangle::diagonal(n, 0.0));
        for (i, point) in points.iter().enumerate() {
            correlate(
                point,
                axes,
                &relevances,
                &columns,
                correlations.row_mut(i),
                slopes.row_mut(i),
            );
            correlations.row_mut(i)[0] = 1.0 + exp(shape.noise.value);
        }
        vectorized!({
            let factor = correlations.factor(0.0)?;
            let (mut weights, mut ones) = (values.to_vec(), vec![1.0; n]);
            factor.solve_transposed(&mut weights);
            factor.solve_transposed(&mut ones);
            let mean = dot(&weights, &ones) / dot(&ones, &ones);
            add_multiple(&mut weights, -mean, &ones);
            let variance = dot(&weights, &weights) / n as f64;
            factor.solve(&mut weights);
            variance.is_normal().then_some(Self {
                axes,
                relevances,
                columns,
                factor,
                slopes,
                weights,
                mean,
                variance,
            })
        })
    }

    /// Moves the shape that it was fitted with one step toward a likelier one.
    pub fn refine(&self, shape: &mut Shape) {
        let n = self.weights.len();
        let mut slopes = vec![0.0; self.axes.len()];
        let mut noise_slope = 0.0;
        vectorized!({
            // Each entry becomes the likelihood's derivative by the squared distance of that pair.
            let mut pairs = self.factor.inverse_of_square();
            for i in 0..n {
                add_multiple(
                    pairs.row_mut(i),
                    -self.weights[i] / self.variance,
                    &self.weights[i..],
                );
                noise_slope -= pairs.row(i)[0] / 2.0;
                pairs
                    .row_mut(i)
                    .iter_mut()
                    .zip(self.slopes.row(i))
                    .for_each(|(pair, slope)| *pair *= -slope);
            }
            let mut sums = vec![0.0; n];
            for ((slope, &axis), column) in slopes.iter_mut().zip(self.axes).zip(&self.columns) {
                sums.fill(0.0);
                for i in 0..n {
                    for ((sum, pair), &other) in sums.iter_mut().zip(pairs.row(i)).zip(&column[i..])
                    {
                        *sum += pair * squared_gap(axis, column[i], other);
                    }
                }
                *slope = sums.iter().sum();
            }
        });
        let steps = (0.03, 0.7);
        let usual = shape.relevances.iter().map(|own| own.value).sum::<f64>() / slopes.len() as f64;
        for ((climber, slope), relevance) in
            shape.relevances.iter_mut().zip(slopes).zip(&self.relevances)
        {
            let prior = (usual - climber.value) / VARIANCE_AMONG_AXES
                - usual / VARIANCE_OF_ALL / self.axes.len() as f64;
            climber.climb(slope * relevance + prior, LOG_RELEVANCES, steps);
        }
        // The prior leans a little toward no noise, so that a smooth function is fitted closely.
        shape.noise.climb(noise_slope * exp(shape.noise.value) - 0.1, LOG_NOISES, steps);
    }

    /// The predicted value less `boldness` standard deviations. Its derivatives go into `gradient`, if that
    /// has room for them.
    pub fn lower_bound(&self, point: &[f64], boldness: f64, gradient: &mut [f64]) -> f64 {
        let n = self.weights.len();
        let (mut correlations, mut slopes) = (vec![0.0; n], vec![0.0; n]);
        correlate(
            point,
            self.axes,
            &self.relevances,
            &self.columns,
            &mut correlations,
            &mut slopes,
        );
        vectorized!({
            let predicted = self.mean + dot(&correlations, &self.weights);
            let mut solved = correlations;
            self.factor.solve_transposed(&mut solved);
            let deviation = (self.variance * max(1.0 - dot(&solved, &solved), 1e-14)).sqrt();
            if !gradient.is_empty() {
                self.factor.solve(&mut solved);
                let pull = boldness * self.variance / deviation;
                for ((slope, weight), solved) in slopes.iter_mut().zip(&self.weights).zip(&solved) {
                    *slope *= weight + pull * solved;
                }
                let total: f64 = slopes.iter().sum();
                for (axis, derivative) in gradient.iter_mut().enumerate() {
                    *derivative = 2.0
                        * self.relevances[axis]
                        * (point[axis] * total - dot(&slopes, &self.columns[axis]));
                }
            }
            predicted - boldness * deviation
        })
    }
}

/// The kernel and its derivative between `point` and as many of the last points as the slices hold.
fn correlate(
    point: &[f64],
    axes: &[Axis],
    relevances: &[f64],
    columns: &[Vec<f64>],
    correlations: &mut [f64],
    slopes: &mut [f64],
) {
    vectorized!({
        for (((&own, &axis), relevance), column) in
            point.iter().zip(axes).zip(relevances).zip(columns)
        {
            let others = &column[column.len() - correlations.len()..];
            correlations
                .iter_mut()
                .zip(others)
                .for_each(|(sum, &other)| *sum += relevance * squared_gap(axis, own, other));
        }
        for (correlation, slope) in correlations.iter_mut().zip(slopes) {
            (*correlation, *slope) = kernel(*correlation);
        }
    });
}
