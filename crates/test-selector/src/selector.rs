//! What to ask of a suite.

use std::time::Duration;

use qubo_anneal::{Auto, Sampler};
use sbst_traits::{Budget, Observer, Seed, Threads, require};

use crate::job::Job;
use crate::tradeoff::front::FEWEST_POINTS;
use crate::{Changed, Error, Front, Method, Result, Selection, Suite};

/// The cheapest tests that keep all of the coverage, after at most ten seconds.
pub fn select(suite: &Suite) -> Result<Selection> {
    Selector::new(suite).select()
}

/// A selection with more than the defaults.
///
/// ```
/// # use test_selector::{Selector, synthetic};
/// # let suite = synthetic::suite(60, 400, 0.into())?;
/// let twice = Selector::new(&suite).times(2).select()?;
/// let quick = Selector::new(&suite).within(twice.cost / 10.0).select()?;
/// assert!(quick.optimal && quick.elements.fraction() < 1.0);
/// # Ok::<(), test_selector::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Selector<'a> {
    pub(crate) suite: &'a Suite,
    pub(crate) method: Method,
    pub(crate) scope: Scope<'a>,
    pub(crate) times: Option<u32>,
    pub(crate) limit: Option<f64>,
    pub(crate) fault_weight: f64,
    pub(crate) points: usize,
    pub(crate) budget: Budget,
    pub(crate) seed: Seed,
    threads: usize,
    pub(crate) sampler: &'a dyn Sampler,
    pub(crate) observer: &'a dyn Observer,
}

/// The elements that matter.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    All,
    Only(&'a [String]),
    Changed(&'a Changed),
}

impl<'a> Selector<'a> {
    /// How long a search may take unless [`Selector::budget`] says otherwise.
    pub const TIME: Duration = Duration::from_secs(10);

    /// With the defaults of [`select`].
    pub fn new(suite: &'a Suite) -> Self {
        Self {
            suite,
            method: Method::default(),
            scope: Scope::All,
            times: None,
            limit: None,
            fault_weight: 0.5,
            points: 1_000,
            budget: Budget::time(Self::TIME),
            seed: Seed::default(),
            threads: 0,
            sampler: &Auto,
            observer: &(),
        }
    }

    /// Uses one of the published methods.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Gives the QUBOs of SelectQA and BootQA to this sampler, which may be a real annealer.
    pub fn sampler(self, sampler: &'a dyn Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// Asks only for these elements, each of which some test must cover.
    pub fn only(self, elements: &'a [String]) -> Self {
        Self { scope: Scope::Only(elements), ..self }
    }

    /// Selects every test that covers a changed element, or with [`Selector::times`] the cheapest
    /// that cover each so often. If a changed file is unknown, every test is selected; a limit or
    /// a front then weighs all elements.
    pub fn changed(self, changed: &'a Changed) -> Self {
        Self { scope: Scope::Changed(changed), ..self }
    }

    /// Covers each element with this many tests, or with all that it has.
    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Spends at most this cost, on as much coverage and as many faults as it buys.
    pub fn within(self, cost: f64) -> Self {
        Self { limit: Some(cost), ..self }
    }

    /// Sets how much the faults count against the coverage, from 0 to 1, under a limit and in the
    /// order. By default they count the same.
    pub fn fault_weight(self, fault_weight: f64) -> Self {
        Self { fault_weight, ..self }
    }

    /// Thins a front to at most this many points, by default 1,000.
    pub fn points(self, points: usize) -> Self {
        Self { points, ..self }
    }

    /// Limits the search. An evaluation is about a thousand pairs of a test and an element visited,
    /// and is checked between rounds. A target is a cost at which a full cover is good enough.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets the seed. The default is fixed.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Searches on up to this many threads. The default, 0, is rayon's current pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Reports progress to `observer`, and stops when it says so.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Finds one selection. Fails if a setting cannot work, or the suite has nothing to choose by.
    pub fn select(&self) -> Result<Selection> {
        self.validate(self.limit.is_some())?;
        Threads::new(self.threads)?.install(|| Job::new(self, self.limit.is_some())?.select())
    }

    /// Finds the trade-offs between cost, coverage and faults, up to any limit on the cost. Fails as
    /// [`Selector::select`] does.
    pub fn front(&self) -> Result<Front> {
        self.validate(true)?;
        Threads::new(self.threads)?.install(|| Job::new(self, true)?.front())
    }

    fn validate(&self, is_trade_off: bool) -> Result<()> {
        let Self { suite, fault_weight, points, .. } = *self;
        self.method.validate()?;
        if let Some(target) = &self.budget.target {
            require(target.len() == 1, "the number of target values", target.len(), "1, a cost")?;
        }
        if let Some(times) = self.times {
            require(times > 0, "times", times, "at least 1")?;
            let is_offered = times == 1 || !is_trade_off && self.method == Method::Exact;
            require(is_offered, "times", times, "1 for a limit, a front or another method")?;
        }
        if let Some(limit) = self.limit {
            require(limit >= 0.0 && limit.is_finite(), "the limit", limit, "a cost of 0 or more")?;
        }
        require((0.0..=1.0).contains(&fault_weight), "the fault weight", fault_weight, "0 to 1")?;
        require(points >= FEWEST_POINTS, "the number of points", points, "at least 4")?;
        if suite.elements.names.is_empty() && suite.faults.names.is_empty() {
            if !is_trade_off && matches!(self.method, Method::Exact | Method::Greedy) {
                return Err(Error::NothingToKeep);
            } else if suite.tests().iter().all(|test| test.failure_rate == 0.0) {
                return Err(Error::NothingToGain);
            }
        }
        Ok(())
    }
}
