mod coverage;
mod forecast;
mod objectives;
mod past;
mod reason;
mod search;
mod settings;
mod strategy;
mod suite;
mod trial;
mod walk;

use sbst_traits::{Budget, Observer, Seed, StopReason};
use serde::{Deserialize, Serialize};

pub use self::forecast::Signals;
pub use self::objectives::Aptec;
use self::past::Past;
pub use self::search::SearchSummary;
pub use self::settings::{Awareness, NextVersion, Preset, Settings};
pub use self::strategy::{Goal, Strategy};
use self::suite::{Effort, Suite};
pub use self::walk::{Scores, WalkForward, WalkScores};
use crate::{History, Result};

/// Orders a history's benchmarks so that those most likely to change run first.
pub fn order(history: &History) -> Result<Order> {
    Prioritizer::new(history).order(&NextVersion::default())
}

/// Orders benchmarks with a strategy and settings of your choice.
///
/// ```
/// # use bench_prioritizer::{Coverage, History, NextVersion, Prioritizer, Strategy};
/// let coverage = Coverage::from_iter([("lex", vec!["a"]), ("parse", vec!["a", "b"])]);
/// let next = NextVersion { coverage: Some(coverage), ..NextVersion::default() };
/// let order = Prioritizer::new(&History::default()).strategy(Strategy::Total).order(&next)?;
/// assert!(order.names().eq(["parse", "lex"]));
/// # Ok::<(), bench_prioritizer::Error>(())
/// ```
#[must_use]
pub struct Prioritizer<'a> {
    history: &'a History,
    strategy: Strategy,
    settings: Settings,
    budget: Budget,
    seed: Seed,
    observer: &'a dyn Observer,
}

/// Benchmarks in the order in which to run them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// The strategy that made it.
    pub strategy: Strategy,
    /// Every benchmark once.
    pub order: Vec<Ranked>,
    /// How the order does in the three objectives.
    pub aptec: Aptec,
    /// What a random order scores on average in each of them.
    pub random_aptec: f64,
    /// The trade-offs among the objectives that a multi-objective search found, or that
    /// [`Strategy::Exact`] reaches at other weights. Empty for the other strategies.
    pub front: Vec<Aptec>,
    /// How the search went, if there was one.
    pub search: Option<SearchSummary>,
    /// Why the search ended. A strategy without one always converges.
    pub stop: StopReason,
}

/// A benchmark in an [`Order`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranked {
    /// Its name.
    pub benchmark: String,
    /// What the strategy sorted by, higher first; `None` for a search, a shuffle or a retired
    /// benchmark. For [`Strategy::Forecast`] it is positive and grows like the expected change, so
    /// it can be divided by a duration.
    pub score: Option<f64>,
    /// Why it is here.
    pub reason: String,
}

impl Order {
    /// The benchmarks' names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.order.iter().map(|ranked| ranked.benchmark.as_str())
    }
}

impl<'a> Prioritizer<'a> {
    /// With the default strategy and settings.
    pub fn new(history: &'a History) -> Self {
        Self {
            history,
            strategy: Strategy::default(),
            settings: Settings::default(),
            budget: Budget::unlimited(),
            seed: Seed::default(),
            observer: &(),
        }
    }

    /// Sets the strategy.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// Sets the settings.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Limits a search, which runs on one thread. A target is refused.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets the source of all randomness.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Lets `observer` watch a search, and stop it at the best order so far.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Orders the benchmarks for the version after the history's latest. Ties go by name.
    ///
    /// It fails if a setting cannot work, or if `next` lacks what the strategy goes by.
    pub fn order(&self, next: &NextVersion) -> Result<Order> {
        let Self { history, strategy, ref settings, ref budget, seed, observer } = *self;
        settings.validate(budget)?;
        let awareness = settings.awareness(next, &[strategy])?;
        let mut past = Past::new(history, settings.change_kind(history)?);
        past.advance_to(history.versions.len());
        let suite = Suite::new(&past, next, awareness)?;
        let proposal = suite.propose(strategy, settings, Effort { budget, seed, observer })?;

        let chosen = &proposal.orders[proposal.chosen];
        let current = chosen.iter().map(|&index| {
            let score = proposal.scores.as_ref().map(|scores| scores[index]);
            let reason = reason::explain(&suite, next, strategy, index, score);
            Ranked { benchmark: suite.names[index].to_owned(), score, reason }
        });
        let versions: Vec<_> = history.versions().collect();
        let retired = suite.retired(&past, 0..history.benchmarks.len());
        let retired = retired.iter().map(|&(name, version)| Ranked {
            benchmark: name.to_owned(),
            score: None,
            reason: format!("missing from the latest version; last seen in {}", versions[version]),
        });
        let front = match strategy {
            Strategy::Exact => &suite.objectives.front()?,
            _ if proposal.search.is_some() && strategy.goal().is_none() => &proposal.orders,
            _ => &[][..],
        };
        Ok(Order {
            strategy,
            order: current.chain(retired).collect(),
            aptec: suite.objectives.aptec(chosen),
            random_aptec: random_area(chosen.len()),
            front: front.iter().map(|order| suite.objectives.aptec(order)).collect(),
            search: proposal.search,
            stop: proposal.search.map_or(StopReason::Converged, |search| search.stop),
        })
    }
}

/// The mean APFD-P or APTEC of all orders of `size` benchmarks.
fn random_area(size: usize) -> f64 {
    0.5 + 0.5 / size.max(1) as f64
}
