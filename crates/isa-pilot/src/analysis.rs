//! All stages as one call.

use std::time::Duration;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use sbst_traits::{Deadline, Observer, Progress, Seed, StopReason, some_of};

use crate::copies::Copies;
use crate::error::Result;
use crate::matrix::shuffled;
use crate::model::{Parts, Steps};
use crate::validation::HeldOut;
use crate::{
    Adequacy, Columns, Dataset, Model, Outcomes, Pilot, Predicted, Selection, Selector, Settings,
    Validation,
};

/// A fold's projection is not reported, and this many pairs fix its stretch well enough.
const PAIRS_IN_A_FOLD: usize = 1 << 15;

/// An instance space, and all that was found in it. Rows are the instances of `data`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Analysis {
    /// The instances and features that could be used, with notes on the others.
    pub data: Dataset,
    /// Which techniques are good and best.
    pub outcomes: Outcomes,
    /// The selected features, scaled.
    pub scaled_features: Array2<f64>,
    /// [`Outcomes::scores`], scaled.
    pub scaled_scores: Array2<f64>,
    /// Where each instance lies.
    pub coordinates: Array2<f64>,
    /// Whether each technique's classifier says that it is good.
    pub predicted_good: Array2<bool>,
    /// The toolkits' choice from those predictions.
    pub space_choices: Vec<Option<usize>>,
    /// What the model's selector chose for each instance when it was held out. Where it never was,
    /// the model's own choice.
    pub recommended: Vec<usize>,
    /// What the selectors are worth. `None` if no fold was asked for, or finished.
    pub validation: Option<Validation>,
    /// What the instances cover, and what they lack.
    pub adequacy: Adequacy,
    /// The fitted stages, with the boundary and the footprints.
    pub model: Model,
    /// Why searches or folds were cut short, if they were.
    pub stop: Option<StopReason>,
}

/// Runs every stage, with [`Settings`] or with the defaults for a [`Goal`](crate::Goal).
pub fn analyze(data: &Dataset, settings: impl Into<Settings>) -> Result<Analysis> {
    Analyzer::new(settings).run(data)
}

/// As [`analyze`], with a limit of time or an observer.
///
/// Once it must stop, searches take their best so far and no further fold is fitted.
#[derive(Clone, Copy)]
#[must_use]
pub struct Analyzer<'a> {
    settings: Settings,
    time: Option<Duration>,
    observer: &'a dyn Observer,
}

impl<'a> Analyzer<'a> {
    /// An analyzer with no limit.
    pub fn new(settings: impl Into<Settings>) -> Self {
        Self { settings: settings.into(), time: None, observer: &() }
    }

    /// Stops after `limit` of wall-clock time.
    pub fn time(self, limit: Duration) -> Self {
        Self { time: Some(limit), ..self }
    }

    /// Sets who sees each fit, that of all instances and then each fold's, and may cancel.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Runs every stage.
    pub fn run(&self, data: &Dataset) -> Result<Analysis> {
        self.settings.check()?;
        self.settings.analyze(data, &Deadline::new(self.observer, self.time))
    }
}

impl Settings {
    fn analyze(&self, data: &Dataset, watch: &Deadline<'_>) -> Result<Analysis> {
        let mut data = data.cleaned(self.most_missing)?;
        let copies = Copies::of(&data)?;
        let (instance_of, instances) = (&copies.group_of, copies.groups.len());
        data.notes.extend(copies.note(&data));
        // Copies of one instance leave nothing to learn from once they are held out.
        let folds = if instances > 1 { self.folds.min(instances) } else { 0 };
        let report = |done: usize| {
            watch.progress(&Progress {
                done: done as u64,
                total: Some(folds as u64 + 1),
                best: &[],
            });
        };

        report(0);
        let (mut steps, outcomes, scaled_scores) =
            self.fit(&data.features, &data.performance, &copies, watch)?;
        let mut stop = watch.reason();
        let order = shuffled(instances, self.seed.split(5));
        let mut held_out = Vec::new();
        for fold in 0..folds {
            report(fold + 1);
            let (test, train): (Vec<_>, Vec<_>) =
                (0..instance_of.len()).partition(|&row| order[instance_of[row]] % folds == fold);
            let choices = stop
                .is_none()
                .then(|| self.hold_out(&data, &copies, &train, &test, watch))
                .transpose()?;
            // A fold whose searches were cut short would judge another method.
            stop = watch.reason();
            held_out.extend(choices.filter(|_| stop.is_none()).unwrap_or_default());
        }
        report(folds + 1);
        let validation =
            Validation::new(&held_out, &data.performance, &outcomes, &self.goal, &steps.selector);
        if validation.as_ref().is_some_and(|it| !it.favours_forests()) {
            steps.selector = Selector::always(steps.selector.single_best());
        }
        let recommended = recommended(&steps, &data.features, &held_out)?;

        let scaled_features = steps.scaled(data.features.values())?;
        let coordinates = steps.projection.apply(scaled_features.view())?;
        let predicted_good = steps.predictor.predict(coordinates.view())?;
        let space_choices =
            predicted_good.rows().into_iter().map(|row| steps.predictor.choose(row)).collect_vec();
        let predicted = Predicted { good: predicted_good.view(), choices: &space_choices };
        let model = Model(Parts {
            goal: self.goal,
            features: data.features.names().to_vec(),
            techniques: data.performance.names().to_vec(),
            boundary: self.cloister.fit(scaled_features.view(), steps.projection.matrix.view())?,
            footprints: self.trace.fit(coordinates.view(), &outcomes, Some(predicted))?,
            steps,
        });
        if outcomes.good.iter().all_equal() && data.performance.names().len() > 1 {
            let which = if outcomes.good[[0, 0]] {
                "Every technique is good on every"
            } else {
                "No technique is good on any"
            };
            let limit = self.goal.epsilon;
            let meaning = if self.goal.absolute { "a result" } else { "a share, as 0.05 is 5%" };
            data.notes
                .push(format!("{which} instance. Is {limit} the right limit? It is {meaning}."));
        }
        if model.footprints().hull.rings().is_empty() {
            let names = some_of(model.selected_features());
            data.notes.push(format!(
                "By {names}, all instances lie on one line, so there are no footprints."
            ));
        }
        Ok(Analysis {
            adequacy: Adequacy::new(
                &data,
                &outcomes,
                &model,
                scaled_features.view(),
                coordinates.view(),
            )?,
            data,
            outcomes,
            scaled_features,
            scaled_scores,
            coordinates,
            predicted_good,
            space_choices,
            recommended,
            validation,
            model,
            stop,
        })
    }

    /// Also gives the outcomes and their scaled scores.
    fn fit(
        &self,
        features: &Columns,
        performance: &Columns,
        copies: &Copies,
        watch: &Deadline<'_>,
    ) -> Result<(Steps, Outcomes, Array2<f64>)> {
        let seed = |stage: u64| -> Seed { self.seed.split(stage) };
        let outcomes = self.goal.judge(performance, seed(0))?;
        let scores = self.scaling.scores(outcomes.scores.view())?;
        let scaler = self.scaling.fit(features.values())?;
        let all = scaler.apply(features.values())?;
        let selection = match &self.sifting {
            Some(sifting) => sifting.select_among(
                all.view(),
                scores.view(),
                outcomes.good.view(),
                copies,
                seed(1),
                watch,
            )?,
            None => Selection::all(all.view(), scores.view()),
        };
        let selected = all.select(Axis(1), &selection.features);
        let projection = self.pilot.fit(selected.view(), scores.view(), &outcomes.easy, seed(2))?;
        let predictor = self.pythia.fit_instances(
            projection.apply(selected.view())?.view(),
            &outcomes,
            copies,
            seed(3),
            watch,
        )?;
        let selector = Selector::fit_instances(
            scaler.filled(features.values())?.view(),
            performance,
            copies,
            &self.goal,
            seed(4),
        )?;
        Ok((Steps { scaler, selection, projection, predictor, selector }, outcomes, scores))
    }

    fn hold_out(
        &self,
        data: &Dataset,
        copies: &Copies,
        train: &[usize],
        test: &[usize],
        watch: &Deadline<'_>,
    ) -> Result<Vec<HeldOut>> {
        let pilot = Pilot { pairs: self.pilot.pairs.min(PAIRS_IN_A_FOLD), ..self.pilot };
        let (steps, ..) = Self { pilot, ..*self }.fit(
            &data.features.rows(train),
            &data.performance.rows(train),
            &copies.among(train),
            watch,
        )?;
        let Steps { scaler, predictor, selector, .. } = &steps;
        let features = data.features.values().select(Axis(0), test);
        let predicted = predictor.predict(steps.coordinates(features.view())?.view())?;
        let choices = selector.choose(scaler.filled(features.view())?.view())?;
        let held_out =
            itertools::izip!(test, choices, predicted.rows()).map(|(&row, choice, predicted)| {
                HeldOut {
                    row,
                    instance: copies.group_of[row],
                    forest: choice.technique,
                    space: predictor.choose(predicted).unwrap_or(predictor.most_often_good()),
                    single_best: selector.single_best(),
                }
            });
        Ok(held_out.collect())
    }
}

fn recommended(steps: &Steps, features: &Columns, held_out: &[HeldOut]) -> Result<Vec<usize>> {
    let (selector, features) = (&steps.selector, features.values());
    let mut techniques = vec![selector.single_best(); features.nrows()];
    if held_out.len() < features.nrows() {
        let choices = selector.choose(steps.scaler.filled(features)?.view())?;
        techniques = choices.iter().map(|choice| choice.technique).collect();
    }
    if selector.switches() {
        held_out.iter().for_each(|it| techniques[it.row] = it.forest);
    }
    Ok(techniques)
}
