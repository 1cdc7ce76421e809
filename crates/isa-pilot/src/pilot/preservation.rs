//! Topological preservation, and the stretch of the coordinates that maximizes it.
//!
//! For a stretch `S` near the identity, a pair at offset `d` ends at a distance of about
//! `dᵀSd / |d|`, which is linear in `S`. So regressing the features' distances on those terms is a
//! Gauss-Newton step towards the highest correlation.

use itertools::Itertools;

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, concatenate, s};
use sbst_traits::Seed;

use crate::matrix::{Svd, ratio, shuffled};

/// So many pairs bring the stretch close, before all are used.
const ROUGH_PAIRS: usize = 1 << 15;
const MOST_STEPS: usize = 30;
const LEAST_GAIN: f64 = 1e-8;
/// One axis is never squeezed more than this against another, since a line is no picture.
const MOST_SQUEEZE: f64 = 20.0;

/// Pairs of instances. In a random cycle, each is paired with the next, with the second next, and
/// so on: that gives every pair in the end, and a fair sample before.
pub(super) struct Pairs {
    order: Vec<usize>,
    /// For each offset in the cycle, the distances in features, less about their mean.
    distances: Vec<Array1<f64>>,
}

impl Pairs {
    pub fn new(features: ArrayView2<'_, f64>, about: usize, seed: Seed) -> Self {
        let count = features.nrows();
        let mut pairs = Self { order: shuffled(count, seed), distances: Vec::new() };
        let cycle = pairs.cycle(features);
        let mut typical = None;
        for offset in 1..=about.div_ceil(count).min(count / 2) {
            let width = if 2 * offset == count { offset } else { count };
            let mut squares = Array1::<f64>::zeros(width);
            for values in cycle.rows() {
                Zip::from(&mut squares)
                    .and(values.slice(s![..width]))
                    .and(values.slice(s![offset..offset + width]))
                    .for_each(|sum, a, b| *sum += (a - b) * (a - b));
            }
            let distances = squares.mapv_into(f64::sqrt);
            let typical = *typical.get_or_insert(distances.sum() / width as f64);
            pairs.distances.push(distances - typical);
        }
        pairs
    }

    pub fn preservation(&self, coordinates: ArrayView2<'_, f64>) -> f64 {
        Sums::new(&self.cycle(coordinates), &self.distances).correlation()
    }

    /// The best stretch, and the preservation that it gives.
    pub fn best_stretch(&self, coordinates: ArrayView2<'_, f64>) -> (Array2<f64>, f64) {
        let cycle = self.cycle(coordinates);
        let rough = ROUGH_PAIRS.div_ceil(self.order.len()).min(self.distances.len());
        let (stretch, preservation) =
            climb(&cycle, &self.distances[..rough], Array2::eye(cycle.nrows()));
        match rough == self.distances.len() {
            true => (stretch, preservation),
            false => climb(&cycle, &self.distances, stretch),
        }
    }

    /// A row for each column of `matrix`, which goes round the cycle twice.
    fn cycle(&self, matrix: ArrayView2<'_, f64>) -> Array2<f64> {
        let once = matrix.select(Axis(0), &self.order).reversed_axes();
        concatenate![Axis(1), once, once].as_standard_layout().into_owned()
    }
}

fn climb(
    cycle: &Array2<f64>,
    distances: &[Array1<f64>],
    mut stretch: Array2<f64>,
) -> (Array2<f64>, f64) {
    let measure = |stretch: &Array2<f64>| {
        Sums::new(&stretch.dot(cycle).as_standard_layout().into_owned(), distances)
    };
    let (mut sums, mut stride) = (measure(&stretch), 1.0);
    for _ in 0..MOST_STEPS {
        let (step, promise) = sums.step(stride);
        if stride * (promise - sums.correlation()) < LEAST_GAIN {
            break;
        }
        let next = step.dot(&stretch);
        let values = Svd::of(next.view()).values;
        let is_wide =
            values.len() == next.nrows() && values[0] <= MOST_SQUEEZE * values[values.len() - 1];
        match is_wide.then(|| measure(&next)).filter(|new| new.correlation() > sums.correlation()) {
            Some(better) => (stretch, sums) = (next, better),
            None => stride /= 2.0,
        }
    }
    (stretch, sums.correlation())
}

/// The covariances, over all pairs, of the terms `dᵢdⱼ / |d|` and lastly the features' distance.
struct Sums {
    terms: Vec<[usize; 2]>,
    covariance: Array2<f64>,
}

impl Sums {
    fn new(cycle: &Array2<f64>, distances: &[Array1<f64>]) -> Self {
        let terms: Vec<[usize; 2]> = (0..cycle.nrows())
            .tuple_combinations()
            .map(|(i, j)| [i, j])
            .chain((0..cycle.nrows()).map(|i| [i, i]))
            .collect();
        let last = terms.len();
        let (mut products, mut totals) =
            (Array2::<f64>::zeros((last + 1, last + 1)), Array1::<f64>::zeros(last + 1));
        let mut count = 0.0;
        for (offset, distances) in (1..).zip(distances) {
            let width = distances.len();
            let offsets =
                &cycle.slice(s![.., ..width]) - &cycle.slice(s![.., offset..offset + width]);
            let squares = (&offsets * &offsets).sum_axis(Axis(0));
            let inverse = squares.mapv_into(|square| (square + f64::MIN_POSITIVE).sqrt().recip());
            let mut values = Array2::<f64>::zeros((last + 1, width));
            for (row, &[i, j]) in values.rows_mut().into_iter().zip(&terms) {
                Zip::from(row)
                    .and(offsets.row(i))
                    .and(offsets.row(j))
                    .and(&inverse)
                    .for_each(|value, a, b, inverse| *value = a * b * inverse);
            }
            values.row_mut(last).assign(distances);
            for (i, j) in (0..=last).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                products[[i, j]] += values.row(i).dot(&values.row(j));
            }
            totals += &values.sum_axis(Axis(1));
            count += width as f64;
        }
        let covariance = Array2::from_shape_fn(products.dim(), |(i, j)| {
            products[[i.max(j), i.min(j)]] - ratio(totals[i] * totals[j], count)
        });
        Self { terms, covariance }
    }

    /// The terms of the diagonal add up to the distance in coordinates.
    fn correlation(&self) -> f64 {
        self.correlation_of(&self.terms.iter().map(|[i, j]| f64::from(i == j)).collect())
    }

    fn correlation_of(&self, weights: &Array1<f64>) -> f64 {
        let last = self.terms.len();
        let variance = weights.dot(&self.covariance.slice(s![..last, ..last]).dot(weights));
        let spread = (variance * self.covariance[[last, last]]).sqrt();
        ratio(weights.dot(&self.covariance.slice(s![..last, last])), spread).clamp(-1.0, 1.0)
    }

    /// The share `stride` of a step, and the correlation that a whole one would give if it were
    /// linear.
    fn step(&self, stride: f64) -> (Array2<f64>, f64) {
        let last = self.terms.len();
        let inverse = Svd::of(self.covariance.slice(s![..last, ..last])).inverse();
        let weights = inverse.dot(&self.covariance.slice(s![..last, last]));
        let dimensions = self.terms[last - 1][0] + 1;
        let mut step = Array2::<f64>::zeros((dimensions, dimensions));
        for (&[i, j], weight) in self.terms.iter().zip(&weights) {
            step[[i, j]] += weight / 2.0;
            step[[j, i]] += weight / 2.0;
        }
        step *= ratio(stride * dimensions as f64, step.diag().sum());
        (step + Array2::<f64>::eye(dimensions) * (1.0 - stride), self.correlation_of(&weights))
    }
}
