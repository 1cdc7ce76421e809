//! PYTHIA: for each technique, a classifier that says from the coordinates whether it is good.

mod neighbours;
mod smo;
mod svm;

use ndarray::{Array2, ArrayView1, ArrayView2};
use sbst_traits::{Observer, Seed};
use serde::{Deserialize, Serialize};

pub use self::neighbours::Distance;
use self::neighbours::Neighbours;
pub use self::svm::Svm;
use crate::Outcomes;
use crate::copies::Copies;
use crate::error::{Result, SettingError, require_count};
use crate::geometry::{Spots, check_coordinates, points};
use crate::matrix::{moments, ratio, sorted_by};

/// Standardized coordinates. In a plane the third is 0.
type Place = [f64; 3];

/// How the classifiers are chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pythia {
    /// Their kind.
    pub classifier: Classifier,
    /// The stratified folds that judge an SVM's parameters.
    pub folds: usize,
    /// How many of an SVM's parameters are tried.
    pub candidates: usize,
}

/// A kind of classifier.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Classifier {
    /// A vote of the nearest 1 to 25 instances. Every count is tried at both distances, leaving out
    /// one instance at a time, with its copies.
    #[default]
    Neighbours,
    /// A support vector machine with a Gaussian kernel, on a sample of at most 2,000 instances.
    Svm,
}

impl Default for Pythia {
    fn default() -> Self {
        Self { classifier: Classifier::default(), folds: 5, candidates: 20 }
    }
}

/// The parameters that were chosen for one technique.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Parameters {
    Neighbours { count: usize, distance: Distance },
    Svm { box_constraint: f64, kernel_scale: f64 },
}

/// How a classifier did on instances that it had not seen. The projection had seen them, and the
/// parameters were chosen by this, so it flatters: [`Validation`](crate::Validation) does not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Confusion {
    /// The instances, by whether the technique is good and then by whether that was predicted.
    pub counts: [[u32; 2]; 2],
}

impl Confusion {
    /// The share of predictions that are right.
    pub fn accuracy(&self) -> f64 {
        let [[a, b], [c, d]] = self.counts.map(|row| row.map(f64::from));
        ratio(a + d, a + b + c + d)
    }

    /// The share of the instances predicted good that are good, or 0 of none.
    pub fn precision(&self) -> f64 {
        let [wrong, right] = self.counts.map(|row| f64::from(row[1]));
        ratio(right, wrong + right)
    }

    /// The share of the good instances that are predicted good, or 0 of none.
    pub fn recall(&self) -> f64 {
        let [missed, found] = self.counts[1].map(f64::from);
        ratio(found, missed + found)
    }

    fn add(&mut self, is_good: bool, predicted: bool, instances: u32) {
        self.counts[usize::from(is_good)][usize::from(predicted)] += instances;
    }

    fn mistakes(&self) -> u32 {
        self.counts[0][1] + self.counts[1][0]
    }
}

/// A classifier for each technique.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    means: Place,
    deviations: Place,
    classifiers: Classifiers,
    confusions: Vec<Confusion>,
    /// The techniques, from the most precise classifier to the least.
    preference: Vec<usize>,
    most_often_good: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Classifiers {
    Neighbours(Neighbours),
    Svm(Vec<Svm>),
}

impl Pythia {
    /// Fits the instances at `coordinates`. If the observer cancels, an SVM takes the best
    /// parameters so far. Rows at the same coordinates are held out together.
    pub fn fit(
        &self,
        coordinates: ArrayView2<'_, f64>,
        outcomes: &Outcomes,
        seed: Seed,
        observer: &dyn Observer,
    ) -> Result<Predictor> {
        self.check()?;
        check_coordinates(coordinates, outcomes.good.nrows())?;
        let copies = Copies::equal(coordinates, outcomes.scores.view());
        self.fit_instances(coordinates, outcomes, &copies, seed, observer)
    }

    /// As [`fit`](Self::fit), where the copies are known.
    pub(crate) fn fit_instances(
        &self,
        coordinates: ArrayView2<'_, f64>,
        outcomes: &Outcomes,
        copies: &Copies,
        seed: Seed,
        observer: &dyn Observer,
    ) -> Result<Predictor> {
        let good = outcomes.good.view();
        check_coordinates(coordinates, good.nrows())?;
        let [means, deviations] = <[_; 2]>::from(moments(coordinates))
            .map(|values| std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(0.0)));
        let places = places(coordinates, means, deviations);
        let (classifiers, confusions) = match self.classifier {
            Classifier::Neighbours => {
                let (neighbours, confusions) = Neighbours::tune(&places, good, copies);
                (Classifiers::Neighbours(neighbours), confusions)
            }
            Classifier::Svm => {
                let (machines, confusions) = svm::tune(&places, good, copies, self, seed, observer);
                (Classifiers::Svm(machines), confusions)
            }
        };
        let ranking = outcomes.ranking.iter().copied();
        let preference = sorted_by(ranking.clone(), |technique| -confusions[technique].precision());
        let times_bad =
            |&technique: &usize| good.column(technique).iter().filter(|&&is| !is).count();
        let most_often_good = ranking.min_by_key(times_bad).unwrap_or(0);
        Ok(Predictor { means, deviations, classifiers, confusions, preference, most_often_good })
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        require_count("the number of an SVM's folds", self.folds, 2)?;
        require_count("the number of an SVM's candidates", self.candidates, 1)
    }
}

impl Predictor {
    /// Whether each technique is predicted to be good at each of `coordinates`.
    pub fn predict(&self, coordinates: ArrayView2<'_, f64>) -> Result<Array2<bool>> {
        check_coordinates(coordinates, coordinates.nrows())?;
        let spots = Spots::new(&places(coordinates, self.means, self.deviations));
        let by_technique = match &self.classifiers {
            Classifiers::Neighbours(neighbours) => neighbours.predict(&spots.points),
            Classifiers::Svm(machines) => svm::predict(machines, &spots.points),
        };
        let shape = (coordinates.nrows(), by_technique.len());
        Ok(Array2::from_shape_fn(shape, |(row, technique)| {
            by_technique[technique][spots.of_each[row]]
        }))
    }

    /// The toolkits' choice for a row of predictions: among the techniques that are predicted good,
    /// the one whose classifier is most precise.
    pub fn choose(&self, predicted: ArrayView1<'_, bool>) -> Option<usize> {
        self.preference.iter().copied().find(|&technique| predicted.get(technique) == Some(&true))
    }

    /// The technique to use where none is predicted good.
    pub fn most_often_good(&self) -> usize {
        self.most_often_good
    }

    /// How each technique's classifier did.
    pub fn confusions(&self) -> &[Confusion] {
        &self.confusions
    }

    /// The parameters of each technique's classifier.
    pub fn parameters(&self) -> Vec<Parameters> {
        match &self.classifiers {
            Classifiers::Neighbours(neighbours) => neighbours.parameters(),
            Classifiers::Svm(machines) => machines.iter().map(Svm::parameters).collect(),
        }
    }

    /// Whether a stored predictor fits this many techniques.
    pub(crate) fn is_whole(&self, techniques: usize) -> bool {
        let has_all = match &self.classifiers {
            Classifiers::Neighbours(neighbours) => neighbours.is_whole(),
            Classifiers::Svm(_) => true,
        };
        has_all && self.parameters().len() == techniques && self.most_often_good < techniques
    }
}

fn places(coordinates: ArrayView2<'_, f64>, means: Place, deviations: Place) -> Vec<Place> {
    let standardized = |point: Place| {
        std::array::from_fn(|axis| {
            ratio(point[axis] - means[axis], deviations[axis]).clamp(-1e15, 1e15)
        })
    };
    points(coordinates).into_iter().map(standardized).collect()
}
