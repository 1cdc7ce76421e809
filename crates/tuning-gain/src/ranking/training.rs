//! From recorded runs to an order of subjects, as one call.

use std::fmt;

use sbst_traits::StopReason;
use serde::Serialize;

use super::{GainModel, Ranker, RankingScore, Splits, eliminate_features, setters_of_splits};
use crate::{Result, Runs, Subjects};

/// So many of a model's features are named in a sentence.
const MOST_FEATURES: usize = 8;

/// Scores every ranker on recorded runs, fits one, and ranks subjects with it.
#[derive(Clone, Copy)]
#[must_use]
pub struct Training<'a> {
    runs: &'a Runs,
    ranker: Ranker,
    keep: Option<usize>,
    splits: Splits<'a>,
}

/// Subjects in the order in which to tune them. It serializes without its model.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The highest predicted gain first.
    pub order: Vec<Ranked>,
    /// As [`GainModel::importances`].
    pub importances: Vec<(String, f64)>,
    /// How well each ranker did on held-out subjects, if they were scored.
    pub scores: Vec<RankingScore>,
    /// `Converged`, or why splits or steps of elimination may be missing.
    pub stop: StopReason,
    /// What made the order.
    #[serde(skip)]
    pub model: GainModel,
}

/// One subject in a [`Ranking`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranked {
    /// Its name.
    pub subject: String,
    /// `None` if the order is by branches alone.
    pub predicted_gain: Option<f64>,
    /// `None` if no feature counts them.
    pub branches: Option<f64>,
}

impl<'a> Training<'a> {
    /// With the default ranker, on all features. With no splits, the rankers are not scored.
    pub fn new(runs: &'a Runs) -> Self {
        Self { runs, ranker: Ranker::default(), keep: None, splits: Splits::default() }
    }

    /// Sets what is fitted.
    pub fn ranker(self, ranker: Ranker) -> Self {
        Self { ranker, ..self }
    }

    /// Eliminates features until this many are left.
    pub fn keep(self, features: impl Into<Option<usize>>) -> Self {
        Self { keep: features.into(), ..self }
    }

    setters_of_splits!();

    /// Ranks `subjects` by the features that they share with the subjects of the runs. Fails if
    /// there is none, or as [`Splits::score`] and [`GainModel::fit`] do.
    pub fn run(&self, subjects: &Subjects) -> Result<Ranking> {
        let (known, gains) = self.runs.tuning_gains()?;
        let mut known = known.with_only(&Vec::from_iter(subjects.features().map(|(name, _)| name)));
        let mut rankers = Ranker::ALL.to_vec();
        rankers.retain(|&ranker| ranker != Ranker::Branches || known.size_feature().is_some());
        self.splits.start(|splits| {
            let (mut scores, mut stop) = (Vec::new(), StopReason::Converged);
            if self.splits.count > 0 {
                (scores, stop) = splits.score(&rankers, &known, &gains)?;
            }
            if let Some(keep) = self.keep {
                let kept = eliminate_features(
                    self.ranker,
                    &known,
                    &gains,
                    keep,
                    splits.seed,
                    &splits.clock,
                )?;
                known = known.with_only(&kept);
                stop = splits.clock.reason().unwrap_or(stop);
            }
            let model = GainModel::fit(self.ranker, &known, &gains, splits.seed)?;
            Ok(Ranking { scores, stop, ..Ranking::new(model, subjects)? })
        })
    }
}

impl Ranking {
    /// The order that `model` gives. Fails if the subjects lack one of its features.
    pub fn new(model: GainModel, subjects: &Subjects) -> Result<Self> {
        let baseline = GainModel::by_size(subjects).ok();
        let gains = model.predict(subjects)?;
        let has_gains = baseline.as_ref() != Some(&model);
        let branches = baseline.map(|baseline| baseline.predict(subjects)).transpose()?;
        let ranked = |at: usize| Ranked {
            subject: subjects.names()[at].clone(),
            predicted_gain: has_gains.then(|| gains[at]),
            branches: branches.as_ref().map(|branches| branches[at]),
        };
        let order = super::descending(&gains).into_iter().map(ranked).collect();
        let named = model.importances().into_iter().map(|(name, share)| (name.to_owned(), share));
        let importances = named.collect();
        Ok(Self { order, importances, scores: Vec::new(), stop: StopReason::Converged, model })
    }
}

/// What the order rests on.
impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |(name, share): &(String, f64)| match self.importances.len() {
            1 => name.clone(),
            _ => format!("{name} {:.0}%", 100.0 * share),
        };
        let features: Vec<_> = self.importances.iter().take(MOST_FEATURES).map(shown).collect();
        write!(f, "{} subjects, ranked by {}.", self.order.len(), features.join(", "))
    }
}
