//! Support vector machines with a Gaussian kernel (Cortes and Vapnik, "Support-Vector Networks").

use itertools::Itertools;
use ndarray::{ArrayView2, Axis};
use sbst_traits::{Observer, Seed, Threads};
use serde::{Deserialize, Serialize};

use super::smo::{Kernel, Solver, gaussian};
use super::{Confusion, Parameters, Place, Pythia};
use crate::copies::Copies;
use crate::data::picked;
use crate::error::{Result, require};
use crate::geometry::{check_coordinates, points};
use crate::matrix::{shuffled, sorted_by};

/// Training is quadratic in instances, and a plane needs no more.
const MOST_INSTANCES: usize = 2_000;
/// LIBSVM's tolerance, and a rougher one that is enough to count mistakes.
const EXACT: f32 = 1e-3;
const ROUGH: f32 = 5e-2;

/// One support vector machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    box_constraint: f64,
    kernel_scale: f64,
    bias: f32,
    support: Vec<(Place, f32)>,
}

impl Svm {
    /// Trains on at most 2,000 instances, with the kernel `exp(-(distance / kernel_scale)²)`.
    pub fn fit(
        coordinates: ArrayView2<'_, f64>,
        good: &[bool],
        box_constraint: f64,
        kernel_scale: f64,
    ) -> Result<Self> {
        check_coordinates(coordinates, good.len())?;
        require(
            good.len() <= MOST_INSTANCES,
            "the number of instances",
            good.len(),
            "at most 2,000",
        )?;
        for (what, value) in
            [("the box constraint", box_constraint), ("the kernel scale", kernel_scale)]
        {
            require((1e-6..=1e6).contains(&value), what, value, "from 1e-6 to 1e6")?;
        }
        Ok(Self::train(&points(coordinates), good, [box_constraint, kernel_scale]))
    }

    /// The decision function at each of `coordinates`. Above 0 is good.
    pub fn decide(&self, coordinates: ArrayView2<'_, f64>) -> Result<Vec<f32>> {
        check_coordinates(coordinates, coordinates.nrows())?;
        Ok(points(coordinates).into_iter().map(|place| self.decision(place)).collect())
    }

    fn train(places: &[Place], good: &[bool], [box_constraint, kernel_scale]: [f64; 2]) -> Self {
        let kernel = Kernel::new(places, kernel_scale);
        let Solver { weights, bias, .. } =
            Solver::solve(&kernel, good, &|_| true, box_constraint, EXACT);
        let support =
            places.iter().copied().zip(weights).filter(|&(_, weight)| weight != 0.0).collect();
        Self { box_constraint, kernel_scale, bias, support }
    }

    fn decision(&self, place: Place) -> f32 {
        let pulls = self
            .support
            .iter()
            .map(|&(at, weight)| weight * gaussian(at, place, self.kernel_scale));
        self.bias + pulls.sum::<f32>()
    }

    pub(super) fn parameters(&self) -> Parameters {
        Parameters::Svm { box_constraint: self.box_constraint, kernel_scale: self.kernel_scale }
    }
}

/// For each technique, the machine with the fewest mistakes among Sobol points from 2⁻¹⁰ to 2⁴ in
/// both parameters. All techniques and folds share a point's kernel.
pub(super) fn tune(
    places: &[Place],
    good: ArrayView2<'_, bool>,
    copies: &Copies,
    settings: &Pythia,
    seed: Seed,
    observer: &dyn Observer,
) -> (Vec<Svm>, Vec<Confusion>) {
    let mut rows = shuffled(places.len(), seed.split(0));
    rows.truncate(MOST_INSTANCES);
    let (places, good) = (picked(places, &rows), good.select(Axis(0), &rows));
    let labels = good.columns().into_iter().map(|column| column.to_vec()).collect_vec();
    let copies = copies.among(&rows);
    let folds = labels.iter().map(|good| deal_folds(good, &copies, settings.folds)).collect_vec();
    let scramble = seed.split(1).value() as u32;
    let mut best: Vec<Option<([f64; 2], Confusion)>> = vec![None; labels.len()];
    for index in
        (0..=u16::MAX).take(settings.candidates).take_while_inclusive(|_| !observer.cancelled())
    {
        let candidate = [0, 1].map(|axis| {
            (14.0 * f64::from(sobol_burley::sample(index.into(), axis, scramble)) - 10.0).exp2()
        });
        let kernel = Kernel::new(&places, candidate[1]);
        let judge = |at: usize| cross_validate(&kernel, &labels[at], candidate[0], &folds[at]);
        for (best, confusion) in best.iter_mut().zip(Threads::map(labels.len(), judge)) {
            if best.is_none_or(|(_, so_far)| confusion.mistakes() < so_far.mistakes()) {
                *best = Some((candidate, confusion));
            }
        }
    }
    let (chosen, confusions): (Vec<_>, Vec<_>) = best.into_iter().flatten().unzip();
    (Threads::map(chosen.len(), |at| Svm::train(&places, &labels[at], chosen[at])), confusions)
}

/// Each row's fold, which its copies share. The instances are in random order, so dealing out each
/// class in turn stratifies the folds.
fn deal_folds(good: &[bool], copies: &Copies, folds: usize) -> Vec<usize> {
    let mut fold_of = vec![0; good.len()];
    let by_class = sorted_by(0..copies.groups.len(), |at| good[copies.groups[at][0]].into());
    for (group, fold) in by_class.into_iter().zip((0..folds).cycle()) {
        copies.groups[group].iter().for_each(|&row| fold_of[row] = fold);
    }
    fold_of
}

fn cross_validate(
    kernel: &Kernel,
    good: &[bool],
    box_constraint: f64,
    fold_of: &[usize],
) -> Confusion {
    let mut confusion = Confusion::default();
    for &fold in fold_of.iter().unique() {
        let solver = Solver::solve(kernel, good, &|at| fold_of[at] != fold, box_constraint, ROUGH);
        for at in fold_of.iter().positions(|&own| own == fold) {
            confusion.add(good[at], solver.predicts_good(at, good[at]), 1);
        }
    }
    confusion
}

/// For each technique, whether it is good at each place.
pub(super) fn predict(machines: &[Svm], places: &[Place]) -> Vec<Vec<bool>> {
    let of = |machine: &Svm| Threads::map(places.len(), |at| machine.decision(places[at]) > 0.0);
    machines.iter().map(of).collect()
}
