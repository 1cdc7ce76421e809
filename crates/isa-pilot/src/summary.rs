//! The figures of an analysis, by name.

use sbst_traits::StopReason;
use serde::{Deserialize, Serialize};

use crate::matrix::{mean, share};
use crate::validation::deviation;
use crate::{Adequacy, Analysis, Footprint, Goal, Parameters, Validation};

/// All that an [`Analysis`] found, without what it has for each instance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many instances were used.
    pub instances: usize,
    /// What counted as good.
    pub goal: Goal,
    /// How many instances have several best techniques.
    pub ties: usize,
    /// The technique with the best mean.
    pub best_on_average: String,
    /// Whether the model ever recommends another.
    pub switches: bool,
    /// What the selectors are worth.
    #[serde(flatten)]
    pub validation: Option<Validation>,
    /// PILOT's squared error.
    pub projection_error: f64,
    /// The correlation of distances before and after the projection.
    pub preservation: f64,
    /// The selected features.
    pub features: Vec<Feature>,
    /// The techniques, from the best mean on.
    pub techniques: Vec<Technique>,
    /// The footprint of the instances that are not easy.
    pub hard_footprint: Figures,
    /// What the instances cover, and what they lack.
    pub adequacy: Adequacy,
    /// What was left out or filled in.
    pub notes: Vec<String>,
    /// `Converged`, or why the analysis was cut short.
    pub stop: StopReason,
}

/// A selected feature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feature {
    /// Its name.
    pub name: String,
    /// Its weight in each coordinate.
    pub weights: Vec<f64>,
    /// The share of its variance that the coordinates explain.
    pub r_squared: f64,
    /// Its strongest correlation with a technique's scores.
    pub correlation: f64,
    /// The other features of its cluster.
    pub stands_for: Vec<String>,
}

/// How a technique did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Technique {
    /// Its name.
    pub name: String,
    /// Its mean result.
    pub mean: f64,
    /// The standard deviation of its results.
    pub deviation: f64,
    /// The share of instances on which it is good.
    pub good: f64,
    /// The share on which it is best, by the rule for ties.
    pub best: f64,
    /// The share on which it beats all others.
    pub best_alone: f64,
    /// The share of the variance of its scores that the coordinates explain.
    pub r_squared: f64,
    /// Where it is good.
    pub good_footprint: Figures,
    /// Where it is best.
    pub best_footprint: Figures,
    /// Its classifier's parameters.
    pub classifier: Parameters,
    /// Its classifier's [`Confusion::accuracy`](crate::Confusion::accuracy).
    pub accuracy: f64,
    /// Its classifier's [`Confusion::precision`](crate::Confusion::precision).
    pub precision: f64,
    /// Its classifier's [`Confusion::recall`](crate::Confusion::recall).
    pub recall: f64,
}

/// A [`Footprint`] without its outline.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Figures {
    pub area: f64,
    pub density: f64,
    pub purity: f64,
}

impl From<&Footprint> for Figures {
    fn from(&Footprint { area, density, purity, .. }: &Footprint) -> Self {
        Self { area, density, purity }
    }
}

impl Analysis {
    /// The figures, by name.
    pub fn summary(&self) -> Summary {
        let Self { data, outcomes, model, .. } = self;
        Summary {
            instances: data.instances.len(),
            goal: model.goal(),
            ties: outcomes.tied.iter().filter(|&&is_tied| is_tied).count(),
            best_on_average: model.techniques()[model.selector().single_best()].clone(),
            switches: model.selector().switches(),
            validation: self.validation.clone(),
            projection_error: model.projection().error,
            preservation: model.projection().preservation,
            features: (0..self.scaled_features.ncols()).map(|place| self.feature(place)).collect(),
            techniques: outcomes
                .ranking
                .iter()
                .map(|&technique| self.technique(technique))
                .collect(),
            hard_footprint: (&model.footprints().hard).into(),
            adequacy: self.adequacy.clone(),
            notes: data.notes.clone(),
            stop: self.stop,
        }
    }

    fn feature(&self, place: usize) -> Feature {
        let (selection, projection) = (self.model.selection(), self.model.projection());
        let (feature, names) = (selection.features[place], self.model.features());
        let cluster = selection.clusters.iter().filter(|cluster| cluster.contains(&feature));
        Feature {
            name: names[feature].clone(),
            weights: projection.matrix.column(place).to_vec(),
            r_squared: projection.r_squared[place],
            correlation: selection.correlations[feature],
            stands_for: cluster
                .flatten()
                .filter(|&&other| other != feature)
                .map(|&other| names[other].clone())
                .collect(),
        }
    }

    pub(crate) fn technique(&self, technique: usize) -> Technique {
        let Self { data, outcomes, model, .. } = self;
        let results = data.performance.values().column(technique).to_vec();
        let is_best = outcomes.best.iter().map(|&best| best == technique);
        let confusion = model.predictor().confusions()[technique];
        Technique {
            name: model.techniques()[technique].clone(),
            deviation: deviation(&results),
            mean: mean(results),
            good: share(outcomes.good.column(technique).iter().copied()),
            best: share(is_best.clone()),
            best_alone: share(
                is_best.zip(&outcomes.tied).map(|(is_best, is_tied)| is_best && !is_tied),
            ),
            r_squared: model.projection().r_squared[self.scaled_features.ncols() + technique],
            good_footprint: (&model.footprints().good[technique]).into(),
            best_footprint: (&model.footprints().best[technique]).into(),
            classifier: model.predictor().parameters()[technique],
            accuracy: confusion.accuracy(),
            precision: confusion.precision(),
            recall: confusion.recall(),
        }
    }
}
