//! What every sampler is told.

use std::time::Duration;

use sbst_traits::{Budget, Observer, Seed, Threads, require, require_within};

use crate::Error;

/// How long to sample, and from where. What is not set is the sampler's to choose.
///
/// Sampling stops at the first limit that it meets. With a time limit, a target or a stagnation
/// limit but no number of reads, it makes reads until one of those ends it. A target alone gives up
/// after a fixed amount of work, about a minute of one core.
///
/// ```
/// # use qubo_anneal::Settings;
/// # use std::time::Duration;
/// let fixed = Settings::new().reads(100).sweeps(5_000).seed(7);
/// let timed = Settings::new().time(Duration::from_secs(2)).target(-11_624.0);
/// ```
#[derive(Clone)]
#[non_exhaustive]
#[must_use]
pub struct Settings<'a> {
    /// The number of independent runs, each of which gives one sample.
    pub reads: Option<u64>,
    /// The length of a read, in attempted flips for each variable.
    pub sweeps: Option<u64>,
    /// The wall-clock limit. An anneal that would not end in time cools faster.
    pub time: Option<Duration>,
    /// Stop at this energy or below.
    pub target: Option<f64>,
    /// Stop after this many reads without a lower energy.
    pub stagnation: Option<u64>,
    /// The source of all randomness.
    pub seed: Seed,
    /// Values for reads to start from in turn, best first. No read ends worse than it began.
    pub warm_starts: Vec<Vec<i8>>,
    /// The most threads at once, or 0 for rayon's current pool. It changes no result, unless time
    /// ends the run.
    pub threads: usize,
    /// The most samples to return. By default all if `reads` is set, and otherwise the lowest 100.
    pub keep: Option<usize>,
    /// Hears of each finished read, and may cancel.
    pub observer: &'a dyn Observer,
    /// How many values a budget's target had. Only one can be met.
    pub(crate) target_values: usize,
}

impl<'a> Settings<'a> {
    /// The sampler's own defaults, with the default seed, on rayon's current pool.
    pub fn new() -> Self {
        Self {
            reads: None,
            sweeps: None,
            time: None,
            target: None,
            stagnation: None,
            seed: Seed::default(),
            warm_starts: Vec::new(),
            threads: 0,
            keep: None,
            observer: &(),
            target_values: 1,
        }
    }

    /// Sets all limits. A whole read counts as one evaluation. A target must have one value, the
    /// energy, or sampling is an error.
    pub fn budget(self, budget: Budget) -> Self {
        let Budget { evaluations: reads, time, target, stagnation, .. } = budget;
        let target_values = target.as_ref().map_or(1, Vec::len);
        let target = target.and_then(|target| target.first().copied());
        Self { reads, time, target, stagnation, target_values, ..self }
    }

    /// Sets [`reads`](#structfield.reads).
    pub fn reads(self, reads: u64) -> Self {
        Self { reads: Some(reads), ..self }
    }

    /// Sets [`sweeps`](#structfield.sweeps).
    pub fn sweeps(self, sweeps: u64) -> Self {
        Self { sweeps: Some(sweeps), ..self }
    }

    /// Sets the [`time`](#structfield.time) limit.
    pub fn time(self, limit: Duration) -> Self {
        Self { time: Some(limit), ..self }
    }

    /// Sets the [`target`](#structfield.target).
    pub fn target(self, energy: f64) -> Self {
        Self { target: Some(energy), target_values: 1, ..self }
    }

    /// Sets the [`stagnation`](#structfield.stagnation) limit.
    pub fn stagnation(self, reads: u64) -> Self {
        Self { stagnation: Some(reads), ..self }
    }

    /// Sets the [`seed`](#structfield.seed).
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Adds one of the [`warm_starts`](#structfield.warm_starts).
    pub fn warm_start(mut self, values: impl Into<Vec<i8>>) -> Self {
        self.warm_starts.push(values.into());
        self
    }

    /// Sets the number of [`threads`](#structfield.threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets how many samples to [`keep`](#structfield.keep).
    pub fn keep(self, samples: usize) -> Self {
        Self { keep: Some(samples), ..self }
    }

    /// Sets the [`observer`](#structfield.observer).
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let keep = self.keep.map(|keep| keep as u64);
        let counts = [("reads", self.reads), ("sweeps", self.sweeps), ("samples to keep", keep)];
        for (name, count) in counts {
            require(count != Some(0), format_args!("the number of {name}"), 0, "at least 1")?;
        }
        let values = self.target_values;
        require(values == 1, "the number of the target's values", values, "1, for the energy")?;
        let target = self.target.unwrap_or_default();
        require(target.is_finite(), "the target", target, "a finite number")?;
        Ok(require_within("threads", self.threads, 0..=Threads::MOST)?)
    }

    pub(crate) fn is_unlimited(&self) -> bool {
        self.reads.or(self.stagnation).is_none() && self.time.is_none() && self.target.is_none()
    }

    pub(crate) fn samples_to_keep(&self) -> usize {
        self.keep.unwrap_or(if self.reads.is_some() { usize::MAX } else { 100 })
    }
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Self::new()
    }
}
