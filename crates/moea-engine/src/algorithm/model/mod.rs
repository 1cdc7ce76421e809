//! Search by a model of the objective, for when evaluations are few.
//!
//! Each step fits a [Gaussian process](process) to the points nearest the best one, and evaluates a
//! [candidate] whose prediction is low or unsure. Using only the near points keeps a step's time
//! bounded, and lets the model grow finer as the search closes in.

mod candidate;
mod process;

use rand::RngExt;
use sbst_traits::{require, require_within};
use serde::{Deserialize, Serialize};

use self::candidate::Hunt;
use self::process::{Process, Shape, squared_gap};
use super::relay::{Course, Relay};
use super::{State, Task};
use crate::encoding::Axis;
use crate::math::{gap, ln, max, min};
use crate::steps::{Member, Recipe};
use crate::{Error, SearchRng};

const FIRST_GENERATION: usize = 10;
/// The most points that are remembered. The worst are forgotten first.
const MOST_KNOWN: usize = 2_000;
const MOST_FITTED: usize = 80;
/// The most standard deviations by which a prediction is taken to be too high.
const MOST_BOLDNESS: f64 = 3.5;
const MOST_VARIABLES: usize = 1_000;

/// Bayesian optimization, for one objective over real, integer and categorical variables. It suits up to a
/// few hundred evaluations, and thinks for a fraction of a millisecond about each.
///
/// Srinivas, Krause, Kakade and Seeger, "Gaussian Process Optimization in the Bandit Setting".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelBased {
    batch: usize,
}

impl ModelBased {
    /// With one candidate at a time.
    pub fn new() -> Self {
        Self { batch: 1 }
    }

    /// Sets how many candidates are evaluated at a time, which is how many threads can be busy.
    #[must_use]
    pub fn batch(self, batch: usize) -> Self {
        Self { batch }
    }

    pub(super) fn start(&self, task: &Task) -> Result<State, Error> {
        require(
            !task.axes.is_empty(),
            "the algorithm for this encoding",
            "model-based search",
            "one that needs no vector of genes, such as annealing",
        )?;
        require_within("the number of variables for a model", task.axes.len(), 1..=MOST_VARIABLES)?;
        require_within("the batch", self.batch, 1..=MOST_KNOWN)?;
        Ok(State::Relay(Relay::new(
            Course::ModelBased(self.clone()),
            task,
            FIRST_GENERATION.max(self.batch),
        )))
    }

    pub(super) fn run(&self, task: &Task, evaluations: u64) -> Run {
        Run {
            batch: self.batch,
            left: evaluations,
            known: Vec::new(),
            shape: Shape::new(task.axes.len()),
        }
    }
}

impl Default for ModelBased {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    batch: usize,
    left: u64,
    /// The best first.
    known: Vec<Member>,
    shape: Shape,
}

impl Run {
    pub fn absorb(&mut self, children: &[Member]) {
        self.left = self.left.saturating_sub(children.len() as u64);
        for child in children {
            let place = self.known.partition_point(|known| known.by_value(child).is_le());
            self.known.insert(place, child.clone());
        }
        self.known.truncate(MOST_KNOWN);
    }

    pub fn propose(&mut self, plan: &mut Vec<Recipe>, axes: &[Axis], rng: &mut SearchRng) {
        if self.left == 0 {
            return;
        }
        let near = self.nearest(axes);
        let points: Vec<&[f64]> = near.iter().map(|&at| &*self.known[at].coordinates).collect();
        let values = heights(&Vec::from_iter(near.iter().map(|&at| &self.known[at])));
        let Some(process) = Process::fit(&self.shape, axes, &points, &values) else {
            self.shape = Shape::new(axes.len());
            return plan.resize(self.batch, Recipe::Random);
        };
        process.refine(&mut self.shape);

        let bounds = if points.len() < self.known.len() {
            box_around(&points, axes)
        } else {
            vec![(0.0, 1.0); axes.len()]
        };
        let mut chosen: Vec<Vec<f64>> = Vec::new();
        for _ in 0..self.batch {
            // Mixing bold and careful steps makes a batch diverse, and suits smooth and rugged problems alike.
            // Near the end there is no time to use what a bold step would teach.
            let time_left = min(1.0, 3.0 * self.left as f64 / self.known.len() as f64);
            let boldness = MOST_BOLDNESS * time_left * rng.random::<f64>();
            let hunt = Hunt { process: &process, axes, bounds: &bounds, best: points[0], boldness };
            let is_new = |point: &[f64]| {
                let mut others = self
                    .known
                    .iter()
                    .map(|known| &*known.coordinates)
                    .chain(chosen.iter().map(Vec::as_slice));
                others.all(|other| other.iter().zip(point).any(|(a, b)| (a - b).abs() > 1e-13))
            };
            chosen.extend(hunt.next(is_new, rng));
        }
        let missing = self.batch - chosen.len();
        plan.extend(chosen.into_iter().map(Recipe::At).chain(vec![Recipe::Random; missing]));
    }

    /// The places of the known points that the model is fitted to, the best first.
    fn nearest(&self, axes: &[Axis]) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.known.len()).collect();
        if places.len() > MOST_FITTED {
            let (best, relevances) = (&self.known[0].coordinates, self.shape.relevances());
            let distance = |known: &Member| -> f64 {
                (0..axes.len())
                    .map(|i| relevances[i] * squared_gap(axes[i], best[i], known.coordinates[i]))
                    .sum()
            };
            let distances: Vec<f64> = self.known.iter().map(distance).collect();
            places.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
            places.truncate(MOST_FITTED);
            places.sort_unstable();
        }
        places
    }
}

/// What the model is fitted to, for members that come best first.
///
/// The values are on a logarithmic scale well above the typical one, so that a few terrible ones do not hide the
/// rest. Members that violate more than the best does lie above all others, in their order.
fn heights(members: &[&Member]) -> Vec<f64> {
    let leaders = members.partition_point(|member| member.violation() == members[0].violation());
    let rises: Vec<f64> = members[..leaders]
        .iter()
        .map(|member| gap(member.objectives()[0], members[0].objectives()[0]))
        .collect();
    let typical = rises[leaders / 2..].iter().copied().find(|&rise| rise > 0.0).unwrap_or(1.0);
    let mut heights: Vec<f64> =
        rises.iter().map(|rise| ln(1.0 + min(rise / typical / 3.0, 1e9))).collect();
    let top = heights[leaders - 1];
    heights.extend(
        (leaders..members.len())
            .map(|place| top + (place + 1 - leaders) as f64 / members.len() as f64),
    );
    heights
}

/// The box that holds the points, a little widened so that the search can leave it.
fn box_around(points: &[&[f64]], axes: &[Axis]) -> Vec<(f64, f64)> {
    let side = |(i, axis): (usize, &Axis)| {
        let (low, high) = points
            .iter()
            .fold((1.0, 0.0), |(low, high), point| (min(low, point[i]), max(high, point[i])));
        let margin = max(0.25 * (high - low), axis.step());
        (max(low - margin, 0.0), min(high + margin, 1.0))
    };
    axes.iter().enumerate().map(side).collect()
}
