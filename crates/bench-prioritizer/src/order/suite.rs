//! The benchmarks to order at one point of a history, and how each strategy orders them.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::seq::SliceRandom;
use sbst_traits::{Budget, Observer, Seed};

use super::coverage::Covered;
use super::forecast::learning::{Lesson, Row, learn, score};
use super::objectives::{Objectives, descending};
use super::past::{Past, Record};
use super::search::{self, SearchSummary};
use super::{Awareness, Goal, NextVersion, Settings, Signals, Strategy};
use crate::{Error, Result};

/// An order is a permutation of the indices into `names`.
pub(super) struct Suite<'a> {
    /// Sorted, so that ties go by name whatever the order of the files.
    pub names: Vec<&'a str>,
    next: &'a NextVersion,
    pub records: Vec<Record>,
    pub signals: Vec<Signals>,
    lessons: Vec<Arc<Lesson>>,
    pub covered: Covered<'a>,
    /// Each benchmark's elements of C, CO and CH.
    pub elements: [Vec<f64>; 3],
    pub objectives: Objectives,
    pub awareness: Awareness,
}

/// What a strategy may spend, and draw on.
pub(super) struct Effort<'a> {
    pub budget: &'a Budget,
    pub seed: Seed,
    pub observer: &'a dyn Observer,
}

/// What a strategy makes of a suite.
pub(super) struct Proposal {
    /// One order, or a Pareto front of them.
    pub orders: Vec<Vec<usize>>,
    /// The one to run.
    pub chosen: usize,
    /// What each benchmark was sorted by, if anything.
    pub scores: Option<Vec<f64>>,
    pub search: Option<SearchSummary>,
}

impl Proposal {
    fn of(order: Vec<usize>, scores: Option<Vec<f64>>) -> Self {
        Self { orders: vec![order], chosen: 0, scores, search: None }
    }

    fn sorted_by(scores: Vec<f64>) -> Self {
        Self::of(descending(&scores), Some(scores))
    }
}

impl<'a> Suite<'a> {
    pub fn new<'h: 'a>(
        past: &Past<'h>,
        next: &'a NextVersion,
        awareness: Awareness,
    ) -> Result<Self> {
        let names = members(past, next)?;
        let record = |name: &&str| Some(past.records[past.history.benchmarks.find(name)?].clone());
        let records: Vec<_> = names.iter().map(|name| record(name).unwrap_or_default()).collect();
        let trends: Vec<_> = records.iter().map(|record| &record.trend).collect();
        let signals = Signals::of(&names, &trends, &past.history.units);
        let covered = Covered::new(&names, next, awareness);
        let changes = records.iter().map(Record::mean_change).collect();
        let elements = [covered.sizes(), covered.overlaps(), changes];
        let objectives = Objectives::new(elements.each_ref().map(Vec::as_slice))?;
        let lessons = past.lessons.iter().cloned().collect();
        Ok(Self {
            names,
            next,
            records,
            signals,
            lessons,
            covered,
            elements,
            objectives,
            awareness,
        })
    }

    /// All signals of each benchmark.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.signals.iter().zip(&self.records).map(|(signals, record)| signals.row(&record.trend))
    }

    /// Those of `benchmarks` that only earlier versions have, with the latest of those, latest
    /// first. They run after the suite.
    pub fn retired<'h>(
        &self,
        past: &Past<'h>,
        benchmarks: impl Iterator<Item = usize>,
    ) -> Vec<(&'h str, usize)> {
        let last_seen = |number: usize| {
            Some((&past.history.benchmarks[number], past.records[number].last_seen?))
        };
        let mut retired: Vec<_> = benchmarks
            .filter_map(last_seen)
            .filter(|&(name, version)| {
                self.next.suite.is_none() && version + 1 < past.versions && !covers(self.next, name)
            })
            .collect();
        retired.sort_unstable_by_key(|&(name, version)| (Reverse(version), name));
        retired
    }

    pub fn propose(
        &self,
        strategy: Strategy,
        settings: &Settings,
        effort: Effort<'_>,
    ) -> Result<Proposal> {
        let [coverage, overlap, change] = &self.elements;
        let mut proposal = match strategy {
            _ if self.names.is_empty() => Proposal::of(Vec::new(), None),
            Strategy::Forecast => {
                let lessons = self.lessons.iter().filter(|_| settings.learn).map(Arc::as_ref);
                let weights = learn(settings.signal_weights.scaled(), lessons);
                Proposal::sorted_by(self.rows().map(|row| score(&row, &weights)).collect())
            }
            Strategy::Random => {
                let mut order: Vec<_> = (0..self.names.len()).collect();
                order.shuffle(&mut effort.seed.rng());
                Proposal::of(order, None)
            }
            Strategy::Total | Strategy::Greedy(Goal::Coverage) => {
                Proposal::sorted_by(coverage.clone())
            }
            Strategy::Additional => {
                let (order, added) = self.covered.additional();
                Proposal::of(order, Some(added))
            }
            Strategy::Greedy(Goal::Overlap) => {
                Proposal::sorted_by(overlap.iter().map(|shared| 0.0 - shared).collect())
            }
            Strategy::Greedy(Goal::ChangeHistory) => Proposal::sorted_by(change.clone()),
            Strategy::Greedy(Goal::All) => {
                Proposal::sorted_by(self.objectives.weighted_ranges(settings.weights))
            }
            Strategy::Exact => Proposal::of(
                self.objectives.optimum(settings.weights),
                Some(self.objectives.weighted_shares(settings.weights)),
            ),
            _ => search::run(self, strategy, settings, effort)?,
        };
        if self.awareness == Awareness::Ranking {
            for order in &mut proposal.orders {
                order.sort_by_key(|&benchmark| self.covered.changed[benchmark] == 0);
            }
        }
        Ok(proposal)
    }
}

fn covers(next: &NextVersion, name: &str) -> bool {
    next.coverage.as_ref().is_some_and(|coverage| coverage.covered_by(name).is_some())
}

fn members<'a, 'h: 'a>(past: &Past<'h>, next: &'a NextVersion) -> Result<Vec<&'a str>> {
    let mut names = Vec::new();
    if let Some(suite) = &next.suite {
        names.extend(suite.iter().map(|name| name.trim()));
    } else if let Some(latest) = past.history.versions[..past.versions].last() {
        names.extend(latest.iter().map(|entry| &past.history.benchmarks[entry.benchmark]));
    }
    if let Some(coverage) = &next.coverage {
        let known = || names.iter().copied().chain(past.history.benchmarks());
        if let (Some(example), Some(listed)) = (known().next(), coverage.tests().iter().next())
            && !known().any(|name| covers(next, name))
        {
            return Err(Error::NamesDiffer { covered: listed.into(), known: example.into() });
        }
        if next.suite.is_none() {
            names.extend(coverage.tests().iter());
        }
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}
