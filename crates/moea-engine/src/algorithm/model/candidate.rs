//! Finding a point that a fitted process expects much of.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::process::{Climber, Process};
use crate::SearchRng;
use crate::encoding::Axis;
use crate::math::{exp2, max};

/// The first half of these start from the best point, and the others from the most promising so far.
const CHANGES: usize = 40;
const DESCENT_STEPS: usize = 20;

pub(super) struct Hunt<'a> {
    pub process: &'a Process<'a>,
    pub axes: &'a [Axis],
    /// The box within which the process has data.
    pub bounds: &'a [(f64, f64)],
    pub best: &'a [f64],
    /// How many standard deviations of hope a prediction gets.
    pub boldness: f64,
}

impl Hunt<'_> {
    /// The most promising point that `is_new`: random changes of the best point, and then a descent from the
    /// best of those.
    pub fn next(&self, is_new: impl Fn(&[f64]) -> bool, rng: &mut SearchRng) -> Option<Vec<f64>> {
        let mut found: Option<(f64, Vec<f64>)> = None;
        let offer = |found: &mut Option<(f64, Vec<f64>)>, mut point: Vec<f64>| {
            point.iter_mut().zip(self.axes).for_each(|(x, axis)| *x = axis.snap(*x));
            let promise = self.process.lower_bound(&point, self.boldness, &mut []);
            if found.as_ref().is_none_or(|(lowest, _)| promise < *lowest) && is_new(&point) {
                *found = Some((promise, point));
            }
        };
        for attempt in 0..CHANGES {
            let base = found
                .as_ref()
                .filter(|_| 2 * attempt > CHANGES)
                .map_or(self.best, |(_, point)| point);
            let changed = self.changed(base, rng);
            offer(&mut found, changed);
        }
        let descended = self.descend(&found.as_ref()?.1);
        offer(&mut found, descended);
        found.map(|(_, point)| point)
    }

    /// A copy in which a few variables have moved, near or far.
    fn changed(&self, base: &[f64], rng: &mut SearchRng) -> Vec<f64> {
        let mut point = base.to_vec();
        let spread = exp2(rng.random_range(-5.0..-1.0));
        for _ in 0..rng.random_range(1..=self.axes.len().min(3)) {
            let i = rng.random_range(0..self.axes.len());
            let (axis, (low, high)) = (self.axes[i], self.bounds[i]);
            point[i] = if axis.is_ordered() {
                let deviation = max(spread * (high - low), axis.step());
                (point[i] + deviation * rng.sample::<f64, _>(StandardNormal)).clamp(low, high)
            } else {
                rng.random()
            };
        }
        point
    }

    fn descend(&self, start: &[f64]) -> Vec<f64> {
        let widths = self.bounds.iter().map(|(low, high)| high - low);
        let mut climbers: Vec<Climber> =
            start.iter().zip(widths).map(|(&x, width)| Climber::new(x, 0.01 * width)).collect();
        let (mut point, mut gradient) = (start.to_vec(), vec![0.0; start.len()]);
        let mut lowest = (f64::INFINITY, point.clone());
        for _ in 0..DESCENT_STEPS {
            let promise = self.process.lower_bound(&point, self.boldness, &mut gradient);
            if promise < lowest.0 {
                lowest = (promise, point.clone());
            }
            for i in (0..point.len()).filter(|&i| self.axes[i].is_ordered()) {
                climbers[i].climb(-gradient[i], self.bounds[i], (0.0, 0.1));
                point[i] = climbers[i].value;
            }
        }
        lowest.1
    }
}
