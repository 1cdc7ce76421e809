//! One run of CMA-ES within the unit cube, from its start until it has nothing more to find.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::distribution::Distribution;
use crate::SearchRng;
use crate::encoding::Axis;
use crate::math::{gap, max, min};
use crate::member::challenge;
use crate::steps::{Member, Recipe};

/// The width of the zone at each bound in which the cube bends away from the distribution's space.
const MARGIN: f64 = 0.03;
const WIDEST_DEVIATION: f64 = 0.4;
const FINEST_DEVIATION: f64 = 1e-15;
/// Values that differ by less than this share of their size count as equal.
const RESOLUTION: f64 = 2e-13;
/// A run is hopeless once its values differ by less than this share of how far they are behind.
const HOPELESS: f64 = 1e-3;
/// How often the failures of a generation are drawn again, while they are more than half of it.
const MOST_REDRAWS: usize = 10;
/// Beyond this many variables, correlations would take too long to learn.
pub(crate) const MOST_CORRELATED: usize = 1_000;

/// How a run begins.
pub(crate) struct Start {
    /// A point of the cube. The run moves only along the axes that have an order.
    pub centre: Vec<f64>,
    pub step_size: f64,
    pub population: usize,
    pub quick_scales: bool,
    pub correlated: bool,
    /// The value that it has to beat, if any. It gives up once it clearly cannot.
    pub record: Option<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    distribution: Distribution,
    centre: Vec<f64>,
    /// The axes that it moves along, and the least deviation on each.
    moving: Vec<usize>,
    least_deviations: Vec<f64>,
    /// The draws of the generation that is being evaluated, one after another.
    draws: Vec<f64>,
    /// The members for the first of those draws, while the rest is drawn again.
    successes: Vec<Member>,
    redraws: usize,
    record: Option<f64>,
    best: Option<Member>,
    /// The generations since `best` was found, and for how many the values have hardly differed.
    stalled: usize,
    level: usize,
}

impl Run {
    pub fn new(start: Start, axes: &[Axis]) -> Self {
        let Start { centre, step_size, population, quick_scales, correlated, record } = start;
        let moving: Vec<usize> = (0..axes.len()).filter(|&axis| axes[axis].is_ordered()).collect();
        let mean = moving.iter().map(|&axis| unfold(centre[axis])).collect();
        // An integer whose samples all round alike would never move again.
        let least_steps = min(0.2, population as f64 / 3.0 / moving.len() as f64);
        let least_deviations: Vec<f64> = moving
            .iter()
            .map(|&axis| max(least_steps * axes[axis].step(), FINEST_DEVIATION / 2.0))
            .collect();
        let mut distribution =
            Distribution::new(mean, step_size, population, quick_scales, correlated);
        distribution.confine(&least_deviations, WIDEST_DEVIATION);
        Self {
            distribution,
            centre,
            moving,
            least_deviations,
            draws: Vec::new(),
            successes: Vec::new(),
            redraws: 0,
            record,
            best: None,
            stalled: 0,
            level: 0,
        }
    }

    pub fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        if self.is_over() {
            return;
        }
        let kept = self.draws.len();
        let values = self.distribution.population() * self.moving.len() - kept;
        self.draws.extend((0..values).map(|_| rng.sample::<f64, _>(StandardNormal)));
        plan.extend(self.draws[kept..].chunks(self.moving.len()).map(|draw| {
            let mut point = self.distribution.point(draw);
            point.iter_mut().for_each(|x| *x = fold(*x));
            if point.len() == self.centre.len() {
                return Recipe::At(point);
            }
            let mut whole = self.centre.clone();
            self.moving.iter().zip(point).for_each(|(&axis, x)| whole[axis] = x);
            Recipe::At(whole)
        }));
    }

    pub fn absorb(&mut self, children: &[Member]) {
        let earlier = std::mem::take(&mut self.successes);
        let mut ranked: Vec<(&Member, &[f64])> =
            earlier.iter().chain(children).zip(self.draws.chunks(self.moving.len())).collect();
        if ranked.is_empty() {
            return;
        }
        ranked.sort_by(|a, b| a.0.by_value(b.0));
        // The better half moves the distribution, and a failure there would move it at random.
        let sound = ranked.partition_point(|(member, _)| !member.evaluation.is_failed());
        if sound < ranked.len() / 2 && self.redraws < MOST_REDRAWS {
            self.successes = ranked[..sound].iter().map(|&(member, _)| member.clone()).collect();
            self.draws = ranked[..sound].iter().flat_map(|&(_, draw)| draw).copied().collect();
            self.redraws += 1;
            return;
        }
        self.redraws = 0;
        let is_better = challenge(&mut self.best, std::slice::from_ref(ranked[0].0));
        self.stalled = if is_better { 0 } else { self.stalled + 1 };
        let is_level = self.is_level(ranked[0].0, ranked[ranked.len() * 3 / 4].0);
        self.level = if is_level { self.level + 1 } else { 0 };

        self.distribution.update(&Vec::from_iter(ranked.into_iter().map(|(_, draw)| draw)));
        self.distribution.confine(&self.least_deviations, WIDEST_DEVIATION);
        self.draws.clear();
    }

    /// Whether most of a generation is as good as its best, for all that matters.
    fn is_level(&self, best: &Member, poor: &Member) -> bool {
        let (&[low], &[high]) = (best.objectives(), poor.objectives()) else {
            return best.evaluation.is_failed();
        };
        let behind = self.record.map_or(0.0, |record| gap(low, record));
        best.violation() == poor.violation()
            && gap(high, low) <= max(RESOLUTION * low.abs(), HOPELESS * behind)
    }

    fn is_over(&self) -> bool {
        let (variables, population) = (self.moving.len(), self.distribution.population());
        let patience = 30 + 50 * variables / population + self.distribution.generations() / 5;
        self.stalled > patience
            || self.level > 4 + variables / population
            || self.distribution.deviations().all(|deviation| deviation < FINEST_DEVIATION)
            || self.distribution.is_degenerate()
    }
}

/// Maps the whole number line onto the unit interval, as mirrors at both ends would.
///
/// The middle stays as it is, and each turn is a parabola. An optimum on a bound then looks like the
/// bottom of a bowl, and no sample needs a repair that the distribution would have to learn around.
#[inline]
fn fold(x: f64) -> f64 {
    if (MARGIN..=1.0 - MARGIN).contains(&x) {
        return x;
    }
    let half_period = 1.0 + 2.0 * MARGIN;
    let phase = (x + MARGIN).rem_euclid(2.0 * half_period);
    let from_low = min(phase, 2.0 * half_period - phase);
    let bend = |depth: f64| {
        if depth < 2.0 * MARGIN { depth * depth / (4.0 * MARGIN) } else { depth - MARGIN }
    };
    if from_low < half_period / 2.0 { bend(from_low) } else { 1.0 - bend(half_period - from_low) }
}

/// A number that [`fold`] maps to `coordinate`.
fn unfold(coordinate: f64) -> f64 {
    let straighten =
        |x: f64| if x < MARGIN { (4.0 * MARGIN * max(x, 0.0)).sqrt() - MARGIN } else { x };
    if coordinate < 0.5 { straighten(coordinate) } else { 1.0 - straighten(1.0 - coordinate) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_stays_inside_has_no_jumps_and_can_be_undone() {
        for x in (-4_000..4_000).map(|i| f64::from(i) / 1_000.0) {
            assert!((0.0..=1.0).contains(&fold(x)));
            assert!((fold(x + 1e-3) - fold(x)).abs() < 1.001e-3);
            assert!((fold(unfold(fold(x))) - fold(x)).abs() < 1e-12);
        }
    }
}
