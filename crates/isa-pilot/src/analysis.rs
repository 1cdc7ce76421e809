//! All stages as one call.

use itertools::Itertools;
use ndarray::{Array2, Axis};
use sbst_traits::{Budget, Deadline, Observer, Progress, Seed, StopReason, Threads, some_of};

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
    /// `Converged`, or why searches or folds were cut short.
    pub stop: StopReason,
}

/// Runs every stage, with [`Settings`] or with the defaults for a [`Goal`](crate::Goal). Fails as
/// [`Analyzer::run`] does.
pub fn analyze(data: &Dataset, settings: impl Into<Settings>) -> Result<Analysis> {
    Analyzer::new(settings).run(data)
}

/// As [`analyze`], with a limit of time, a number of threads or an observer.
///
/// Once it must stop, searches take their best so far and no further fold is fitted.
#[derive(Clone)]
#[must_use]
pub struct Analyzer<'a> {
    settings: Settings,
    budget: Budget,
    threads: usize,
    observer: &'a dyn Observer,
}

impl<'a> Analyzer<'a> {
    /// An analyzer with no limit.
    pub fn new(settings: impl Into<Settings>) -> Self {
        Self { settings: settings.into(), budget: Budget::unlimited(), threads: 0, observer: &() }
    }

    /// Sets the limit, which can only be a time.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets [`Settings::seed`].
    pub fn seed(mut self, seed: impl Into<Seed>) -> Self {
        self.settings.seed = seed.into();
        self
    }

    /// Sets the most threads. The default, 0, is the caller's pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets who sees each fit, that of all instances and then each fold's, and may cancel.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Runs every stage. Fails if a setting is out of range, if a technique lacks too many results,
    /// or if fewer than six instances or no feature can be used.
    pub fn run(&self, data: &Dataset) -> Result<Analysis> {
        let Self { settings, budget, .. } = self;
        settings.check()?;
        budget.time_alone()?;
        let watch = Deadline::new(self.observer, budget.time);
        Threads::new(self.threads)?.install(|| settings.analyze(data, &watch))
    }
}

impl Settings {
    fn analyze(&self, data: &Dataset, watch: &Deadline<'_>) -> Result<Analysis> {
        // Clean the data, and find the rows that are one instance.
        let mut data = data.cleaned(self.most_missing)?;
        let copies = Copies::of(&data)?;
        data.notes.extend(copies.note(&data));

        // Fit all instances, and then each fold.
        self.report(0, &copies, watch);
        let (mut steps, outcomes, scaled_scores) =
            self.fit(&data.features, &data.performance, &copies, watch)?;
        let (held_out, stop) = self.cross_validate(&data, &copies, watch)?;

        // Keep the selector only if the folds favour it.
        let validation =
            Validation::new(&held_out, &data.performance, &outcomes, &self.goal, &steps.selector);
        if validation.as_ref().is_some_and(|scores| !scores.favours_forests()) {
            steps.selector = Selector::always(steps.selector.single_best());
        }
        let recommended = recommended(&steps, &data.features, &held_out)?;

        // Place the instances.
        let scaled_features = steps.scaled(data.features.values())?;
        let coordinates = steps.projection.apply(scaled_features.view())?;
        let predicted_good = steps.predictor.predict(coordinates.view())?;
        let space_choices =
            predicted_good.rows().into_iter().map(|row| steps.predictor.choose(row)).collect_vec();

        // Draw the boundary and the footprints.
        let predicted = Predicted { good: predicted_good.view(), choices: &space_choices };
        let model = Model(Parts {
            goal: self.goal,
            features: data.features.names().to_vec(),
            techniques: data.performance.names().to_vec(),
            boundary: self.cloister.fit(scaled_features.view(), steps.projection.matrix.view())?,
            footprints: self.trace.fit(coordinates.view(), &outcomes, Some(predicted))?,
            steps,
        });

        // Judge the benchmark.
        data.notes.extend(advice(&outcomes, &model));
        let adequacy =
            Adequacy::new(&data, &outcomes, &model, scaled_features.view(), coordinates.view())?;
        Ok(Analysis {
            data,
            outcomes,
            scaled_features,
            scaled_scores,
            coordinates,
            predicted_good,
            space_choices,
            recommended,
            validation,
            adequacy,
            model,
            stop,
        })
    }

    fn folds_of(&self, copies: &Copies) -> usize {
        match copies.groups.len() {
            // Copies of one instance leave nothing to learn from once they are held out.
            1 => 0,
            instances => self.folds.min(instances),
        }
    }

    fn report(&self, fits: usize, copies: &Copies, watch: &Deadline<'_>) {
        let total = Some(self.folds_of(copies) as u64 + 1);
        watch.progress(&Progress { done: fits as u64, total, best: &[] });
    }

    /// The choices for the rows of each fold that was finished, and why there are no more.
    fn cross_validate(
        &self,
        data: &Dataset,
        copies: &Copies,
        watch: &Deadline<'_>,
    ) -> Result<(Vec<HeldOut>, StopReason)> {
        let (folds, order) =
            (self.folds_of(copies), shuffled(copies.groups.len(), self.seed.split(5)));
        let (mut held_out, mut stop) = (Vec::new(), watch.reason());
        for fold in 0..folds {
            self.report(fold + 1, copies, watch);
            if stop.is_some() {
                break;
            }
            let (test, train): (Vec<_>, Vec<_>) = (0..data.instances.len())
                .partition(|&row| order[copies.group_of[row]] % folds == fold);
            let choices = self.hold_out(data, copies, &train, &test, watch)?;
            // A fold whose searches were cut short would judge another method.
            stop = watch.reason();
            if stop.is_none() {
                held_out.extend(choices);
            }
        }
        self.report(folds + 1, copies, watch);
        Ok((held_out, stop.unwrap_or(StopReason::Converged)))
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

/// Notes on a space that shows nothing.
fn advice(outcomes: &Outcomes, model: &Model) -> Vec<String> {
    let mut notes = Vec::new();
    if outcomes.good.iter().all_equal() && model.techniques().len() > 1 {
        let which = if outcomes.good[[0, 0]] {
            "Every technique is good on every"
        } else {
            "No technique is good on any"
        };
        let limit = model.goal().epsilon;
        let meaning = if model.goal().absolute { "a result" } else { "a share, as 0.05 is 5%" };
        notes.push(format!("{which} instance. Is {limit} the right limit? It is {meaning}."));
    }
    if model.footprints().hull.rings().is_empty() {
        let names = some_of(model.selected_features());
        notes.push(format!(
            "By {names}, all instances lie on one line, so there are no footprints."
        ));
    }
    notes
}

fn recommended(steps: &Steps, features: &Columns, held_out: &[HeldOut]) -> Result<Vec<usize>> {
    let (selector, features) = (&steps.selector, features.values());
    let mut techniques = vec![selector.single_best(); features.nrows()];
    if held_out.len() < features.nrows() {
        let choices = selector.choose(steps.scaler.filled(features)?.view())?;
        techniques = choices.iter().map(|choice| choice.technique).collect();
    }
    if selector.switches() {
        held_out.iter().for_each(|held| techniques[held.row] = held.forest);
    }
    Ok(techniques)
}
