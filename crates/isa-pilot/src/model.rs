//! What is kept of an analysis to place new instances.

use itertools::Itertools;
use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::geometry::points;
use crate::{
    Boundary, Columns, Footprints, Goal, Predictor, Projection, Scaler, Selection, Selector,
};

/// The steps from features to coordinates and to both selectors. Each fold fits its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Steps {
    pub scaler: Scaler,
    pub selection: Selection,
    pub projection: Projection,
    pub predictor: Predictor,
    pub selector: Selector,
}

impl Steps {
    /// The selected features, scaled.
    pub fn scaled(&self, features: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        Ok(self.scaler.apply(features)?.select(Axis(1), &self.selection.features))
    }

    pub fn coordinates(&self, features: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        self.projection.apply(self.scaled(features)?.view())
    }
}

/// A fitted instance space.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Model(pub(crate) Parts);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub goal: Goal,
    pub features: Vec<String>,
    pub techniques: Vec<String>,
    pub steps: Steps,
    pub boundary: Boundary,
    pub footprints: Footprints,
}

/// Where an instance lies, and what to use on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// Its coordinates.
    pub coordinates: Vec<f64>,
    /// The technique to use.
    pub recommended: String,
    /// By how much that is predicted to beat the single best; 0 if it is the single best.
    pub lead: f64,
    /// The techniques whose classifiers say that they are good there.
    pub predicted_good: Vec<String>,
    /// The techniques whose good footprints hold it.
    pub footprints: Vec<String>,
    /// The features in which it is beyond all that the model has seen. Trust it less then.
    pub out_of_range: Vec<String>,
    /// The features that it lacks, for which the median stood in.
    pub missing: Vec<String>,
}

impl Model {
    /// Places each row of `features`, which are found by name. Nothing is fitted again.
    pub fn place(&self, features: &Columns) -> Result<Vec<Placement>> {
        let Parts { features: names, techniques, steps, footprints, .. } = &self.0;
        let features = features.only(names)?;
        let features = features.values();
        if features.nrows() == 0 {
            return Ok(Vec::new());
        }
        let coordinates = steps.coordinates(features)?;
        let predicted = steps.predictor.predict(coordinates.view())?;
        let choices = steps.selector.choose(steps.scaler.filled(features)?.view())?;
        let places = points(coordinates.view());
        let holds: Vec<_> = footprints
            .good
            .iter()
            .map(|footprint| footprint.region.holds(&places))
            .try_collect()?;
        let place = |(row, choice): (usize, crate::Choice)| Placement {
            coordinates: coordinates.row(row).to_vec(),
            recommended: techniques[choice.technique].clone(),
            lead: choice.lead,
            predicted_good: those(techniques, |technique| predicted[[row, technique]]),
            footprints: those(techniques, |technique| holds[technique][row]),
            out_of_range: those(names, |feature| {
                let ([low, high], value) =
                    (steps.scaler.columns[feature].seen, features[[row, feature]]);
                value < low || value > high
            }),
            missing: those(names, |feature| features[[row, feature]].is_nan()),
        };
        Ok(choices.into_iter().enumerate().map(place).collect())
    }

    /// What counted as good.
    pub fn goal(&self) -> Goal {
        self.0.goal
    }

    /// The features that a new instance needs.
    pub fn features(&self) -> &[String] {
        &self.0.features
    }

    /// The features that the space is made of.
    pub fn selected_features(&self) -> impl Iterator<Item = &str> {
        self.selection().features.iter().map(|&feature| self.0.features[feature].as_str())
    }

    /// The techniques.
    pub fn techniques(&self) -> &[String] {
        &self.0.techniques
    }

    /// How each feature is scaled.
    pub fn scaler(&self) -> &Scaler {
        &self.0.steps.scaler
    }

    /// Which features were selected, and why.
    pub fn selection(&self) -> &Selection {
        &self.0.steps.selection
    }

    /// The projection of the selected features.
    pub fn projection(&self) -> &Projection {
        &self.0.steps.projection
    }

    /// The classifiers on the coordinates.
    pub fn predictor(&self) -> &Predictor {
        &self.0.steps.predictor
    }

    /// What recommends a technique.
    pub fn selector(&self) -> &Selector {
        &self.0.steps.selector
    }

    /// Where instances could lie.
    pub fn boundary(&self) -> &Boundary {
        &self.0.boundary
    }

    /// Where each technique is good and best.
    pub fn footprints(&self) -> &Footprints {
        &self.0.footprints
    }
}

impl TryFrom<Parts> for Model {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let (Parts { features, steps, footprints, .. }, techniques) =
            (&parts, parts.techniques.len());
        let is_whole = steps.scaler.columns.len() == features.len()
            && steps.selection.features.iter().all(|&feature| feature < features.len())
            && steps.predictor.is_whole(techniques)
            && steps.selector.is_whole(techniques)
            && footprints.good.len() == techniques;
        is_whole.then_some(Self(parts)).ok_or("its parts do not fit together")
    }
}

fn those(names: &[String], holds: impl Fn(usize) -> bool) -> Vec<String> {
    (0..names.len()).filter(|&at| holds(at)).map(|at| names[at].clone()).collect()
}
