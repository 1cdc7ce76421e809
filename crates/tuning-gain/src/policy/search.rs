//! The paper's strategies: an optimizer for each subject of a subset, or one for them all.

use std::sync::Arc;

use rand::seq::SliceRandom;
use sbst_traits::{Evaluation, Optimizer, Seed, figure};

use super::{Choice, Funds, Method, Policy, Request, Setup, Subset};
use crate::ranking::descending;
use crate::runs::{Cell, has_score};
use crate::{Configuration, Error, IndexMap, Result, Runs};

/// Global tuning on a small budget uses as many subjects as one generation of this size can try.
const GENERATION: f64 = 6.0;

pub(super) type Factory = Arc<dyn Fn(usize, Seed) -> Result<Box<dyn AnySearch>> + Send + Sync>;

/// An [`Optimizer`] without its type of error.
pub(super) trait AnySearch {
    fn candidates(&mut self) -> &[Vec<f64>];
    fn report(&mut self, evaluation: Evaluation) -> Result<()>;
}

impl<O: Optimizer<Solution = Vec<f64>>> AnySearch for O {
    fn candidates(&mut self) -> &[Vec<f64>] {
        self.ask()
    }

    fn report(&mut self, evaluation: Evaluation) -> Result<()> {
        self.tell(&[evaluation]).map_err(|error| Error::Search(error.into()))
    }
}

pub(super) fn erased(optimizer: impl AnySearch + 'static) -> Box<dyn AnySearch> {
    Box::new(optimizer)
}

pub(super) struct Searches {
    factory: Factory,
    /// The subjects to tune, in order.
    subjects: Vec<usize>,
    is_global: bool,
    seed: Seed,
    /// Made once the budget is known.
    groups: Vec<Group>,
}

/// Subjects that share one search.
struct Group {
    subjects: Vec<usize>,
    search: Box<dyn AnySearch>,
    /// How many runs of each configuration the search has been told of.
    told: IndexMap<Configuration, usize>,
    /// The total score of each candidate that had one, in turn.
    totals: Vec<(f64, Configuration)>,
}

impl Searches {
    pub fn global(method: &Method, setup: &Setup<'_>) -> Self {
        Self::new(method, shuffled(setup), true, setup.seed)
    }

    pub fn per_subject(subset: Subset, method: &Method, setup: &Setup<'_>) -> Self {
        let mut subjects = match subset {
            Subset::Random => shuffled(setup),
            Subset::Prioritized => descending(&setup.sizes),
        };
        subjects.truncate(((subjects.len() as f64 * setup.cutoff).round() as usize).max(1));
        Self::new(method, subjects, false, setup.seed)
    }

    fn new(method: &Method, subjects: Vec<usize>, is_global: bool, seed: Seed) -> Self {
        Self { factory: method.factory.clone(), subjects, is_global, seed, groups: Vec::new() }
    }

    /// Starts the searches if need be, and tells them of all runs that they have asked for.
    fn catch_up(&mut self, runs: &Runs, budget: f64) -> Result<()> {
        if self.is_global {
            // A resumed study keeps the subjects that it began with.
            let tried = self.subjects.iter().rposition(|&s| !runs.cells(s).is_empty());
            let affordable = ((budget / GENERATION) as usize).max(1);
            self.subjects.truncate(tried.map_or(affordable, |last| last + 1));
        }
        let size = if self.is_global { self.subjects.len() } else { 1 };
        for subjects in self.subjects.chunks(size).skip(self.groups.len()) {
            let seed = self.seed.split(subjects[0] as u64);
            let search = (self.factory)(runs.space().tuned().count(), seed)?;
            let (subjects, told) = (subjects.to_vec(), IndexMap::default());
            self.groups.push(Group { subjects, search, told, totals: Vec::new() });
        }
        self.groups.iter_mut().try_for_each(|group| group.catch_up(runs))
    }
}

impl Group {
    fn catch_up(&mut self, runs: &Runs) -> Result<()> {
        while let Some(point) = self.search.candidates().first() {
            let configuration = runs.space().at(point.iter().copied());
            let turn = self.told.entry(configuration.clone()).or_default();
            let cell = |&subject: &usize| {
                runs.cells(subject).get(&configuration).filter(|c| c.trials() > *turn)
            };
            let Some(cells) = self.subjects.iter().map(cell).collect::<Option<Vec<_>>>() else {
                break;
            };
            // One subject that never works must not fail every configuration of a global search.
            let working = cells.iter().zip(&self.subjects).filter(|&(_, &subject)| {
                self.subjects.len() == 1 || has_score(runs.cells(subject))
            });
            let total: Option<f64> = working.map(|(cell, _)| cell.score(*turn)).sum();
            *turn += 1;
            self.search.report(total.map(|total| -total).into())?;
            self.totals.extend(total.map(|total| (total, configuration)));
        }
        Ok(())
    }

    /// The first candidate with the highest total, once each is cut by its share of failures.
    fn best(&self, runs: &Runs) -> Option<(f64, &Configuration)> {
        let working =
            self.subjects.iter().copied().filter(|&subject| has_score(runs.cells(subject)));
        let working: Vec<_> = working.collect();
        let failure: f64 = working.iter().map(|&subject| runs.failure_worth(subject)).sum();
        let worths = self.totals.iter().map(|(total, configuration)| {
            let cells =
                working.iter().filter_map(|&subject| runs.cells(subject).get(configuration));
            let failures: usize = cells.clone().map(Cell::failures).sum();
            let trials: usize = cells.map(Cell::trials).sum();
            (total - (total - failure) * failures as f64 / trials.max(1) as f64, configuration)
        });
        worths.reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    /// The runs that the waiting candidates still lack.
    fn requests(&mut self, runs: &Runs) -> Vec<Request> {
        let mut needed = IndexMap::default();
        let mut requests = Vec::new();
        for point in self.search.candidates() {
            let configuration = runs.space().at(point.iter().copied());
            let told = self.told.get(&configuration).copied().unwrap_or(0);
            let needed = needed.entry(configuration.clone()).or_insert(told);
            *needed += 1;
            for &subject in &self.subjects {
                if runs.trials(subject, &configuration) < *needed {
                    requests.push(Request { subject, configuration: configuration.clone() });
                }
            }
        }
        requests
    }
}

impl Policy for Searches {
    fn plan(&mut self, runs: &Runs, funds: Funds) -> Result<Vec<Request>> {
        self.catch_up(runs, funds.spent + funds.left)?;
        Ok(self.groups.iter_mut().flat_map(|group| group.requests(runs)).collect())
    }

    fn choose(&mut self, runs: &Runs) -> Result<Vec<Choice>> {
        self.catch_up(runs, f64::INFINITY)?;
        let count = runs.subjects().len();
        let untuned = |_| Choice::new(runs.space().default_configuration(), "it was not tuned");
        let mut choices: Vec<_> = (0..count).map(untuned).collect();
        for group in &self.groups {
            let Some((score, best)) = group.best(runs) else { continue };
            let tried: usize = group.told.values().sum();
            let reason = format!("{} was the highest score of {tried} candidates", figure(score));
            let subjects =
                if self.is_global { 0..count } else { group.subjects[0]..group.subjects[0] + 1 };
            choices[subjects].fill_with(|| Choice::new(best, &reason));
        }
        Ok(choices)
    }
}

fn shuffled(setup: &Setup<'_>) -> Vec<usize> {
    let mut subjects: Vec<usize> = (0..setup.sizes.len()).collect();
    subjects.shuffle(&mut setup.seed.rng());
    subjects
}
