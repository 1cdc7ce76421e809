//! Scoring orders against what a version really showed.

use std::collections::HashMap;

use core_metrics::ranking::{apfd_p, detection_curve};
use core_metrics::stats::{mean, median};

use super::past::Past;
use super::suite::{Proposal, Suite};
use super::{Preset, Scores, random_area};
use crate::Result;

const CURVE_STEPS: usize = 50;
type Curve = [f64; CURVE_STEPS + 1];

/// The changes of the version that a suite was ordered for.
pub(super) struct Actual {
    /// By place in the suite, with the retired benchmarks that came back at the end.
    sizes: Vec<Option<f64>>,
}

impl Actual {
    /// `None` if none of the suite changed.
    pub fn new(suite: &Suite<'_>, past: &mut Past<'_>) -> Option<Self> {
        let changes: HashMap<_, _> = past.coming_changes().iter().copied().collect();
        let retired = suite.retired(past, changes.keys().copied());
        let names = suite.names.iter().chain(retired.iter().map(|(name, _)| name));
        let sizes: Vec<_> =
            names.map(|name| changes.get(&past.history.benchmarks.find(name)?).copied()).collect();
        sizes.iter().flatten().any(|&size| size > 0.0).then_some(Self { sizes })
    }

    /// The changes in the order in which `order` finds them.
    pub fn found_by(&self, order: &[usize]) -> Vec<f64> {
        let retired = order.len()..self.sizes.len();
        order.iter().copied().chain(retired).filter_map(|place| self.sizes[place]).collect()
    }

    /// The paper takes the front's solution of median effectiveness; here, of two, the lower.
    pub fn score(&self, proposal: &Proposal, preset: Preset) -> Result<Trial> {
        let mut chosen = &proposal.orders[proposal.chosen];
        if preset == Preset::Paper {
            let scored = proposal.orders.iter().map(|o| Ok((apfd_p(&self.found_by(o))?, o)));
            let mut front = scored.collect::<Result<Vec<_>>>()?;
            front.sort_by(|a, b| a.0.total_cmp(&b.0));
            chosen = front[(front.len() - 1) / 2].1;
        }
        Trial::new(&self.found_by(chosen))
    }

    pub fn oracle(&self) -> Result<Trial> {
        let mut sizes = self.found_by(&[]);
        sizes.sort_by(|a, b| b.total_cmp(a));
        Trial::new(&sizes)
    }

    pub fn random(&self) -> Trial {
        let curve = std::array::from_fn(|step| step as f64 / CURVE_STEPS as f64);
        Trial { apfd_p: random_area(self.sizes.iter().flatten().count()), curve }
    }
}

/// How one order did in one version.
pub(super) struct Trial {
    apfd_p: f64,
    curve: Curve,
}

impl Trial {
    fn new(changes: &[f64]) -> Result<Self> {
        let found = [vec![0.0], detection_curve(changes)?].concat();
        let curve = std::array::from_fn(|step| {
            let run = (step * changes.len()) as f64 / CURVE_STEPS as f64;
            let (before, after) = (found[run.floor() as usize], found[run.ceil() as usize]);
            before + (after - before) * run.fract()
        });
        Ok(Self { apfd_p: apfd_p(changes)?, curve })
    }
}

/// The trials of one strategy so far.
#[derive(Clone)]
pub(super) struct Tally {
    apfd_p: Vec<Vec<f64>>,
    curve_sum: Curve,
}

impl Tally {
    pub const EMPTY: Self = Self { apfd_p: Vec::new(), curve_sum: [0.0; CURVE_STEPS + 1] };

    /// Adds the repetitions of one version.
    pub fn add(&mut self, trials: &[Trial]) {
        self.apfd_p.push(trials.iter().map(|trial| trial.apfd_p).collect());
        for trial in trials {
            self.curve_sum.iter_mut().zip(trial.curve).for_each(|(sum, found)| *sum += found);
        }
    }

    pub fn finish(self, strategy: impl ToString) -> Scores {
        let all = self.apfd_p.concat();
        Scores {
            strategy: strategy.to_string(),
            median: median(&all).unwrap_or(f64::NAN),
            mean: mean(&all).unwrap_or(f64::NAN),
            apfd_p: self.apfd_p,
            detection: self.curve_sum.map(|sum| sum / all.len() as f64).into(),
        }
    }
}
