//! What it costs that a configuration fails more often than the default, or gains that it fails less.
//!
//! Failures are modelled apart from the scores. As low scores they would pass for noise, and a few
//! accidents would hide every effect.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::beta::ln_beta;

use super::basis::Basis;
use super::hazards::changed_levels;
use crate::runs::{Cell, Cells, has_score};
use crate::{Configuration, IndexMap};

/// A rate of failure over all subjects counts as this many of one subject's own trials.
const SHARED_TRIALS: f64 = 8.0;
/// Before any trial, a rate follows the beta distribution with these shapes, as most are near 0.
const PRIOR: (f64, f64) = (0.25, 1.0);
/// Before any trial, the odds against one rate for all trials that a configuration has a rate of its
/// own, and that the default has.
const OWN_RATE: (f64, f64) = (0.3, 0.07);
/// The same odds are so many times longer for a rate that holds on one subject alone.
const ON_ONE_SUBJECT: f64 = 5.0;
/// Few values gain this many spreads, so one whose failures surely cost more is not proposed.
const MOST_GAIN: f64 = 3.0;
const SURE: f64 = 0.99;

#[derive(Clone, Copy, Default)]
struct Tally {
    failures: f64,
    scores: f64,
}

impl Tally {
    fn add(&mut self, cell: &Cell) {
        self.failures += cell.failures() as f64;
        self.scores += cell.scores.len() as f64;
    }

    fn plus(self, times: f64, other: Self) -> Self {
        Self {
            failures: self.failures + times * other.failures,
            scores: self.scores + times * other.scores,
        }
    }

    fn trials(self) -> f64 {
        self.failures + self.scores
    }

    /// The logarithm of the chance of these outcomes, whatever the rate.
    fn evidence(self) -> f64 {
        ln_beta(self.failures + PRIOR.0, self.scores + PRIOR.1) - ln_beta(PRIOR.0, PRIOR.1)
    }

    /// A failure among few trials is taken to be the first of several.
    fn rate(self) -> f64 {
        if self.failures == 0.0 { 0.0 } else { (self.failures + 1.0) / (self.trials() + 1.0) }
    }

    fn variance_of_rate(self) -> f64 {
        let rate = (self.failures + 1.0) / (self.trials() + 2.0);
        rate * (1.0 - rate) / (self.trials() + 3.0)
    }
}

/// The outcomes of some subjects' trials, by configuration and by each axis and level.
#[derive(Clone, Default)]
pub(super) struct Tallies {
    configurations: IndexMap<Configuration, Tally>,
    levels: IndexMap<(usize, usize), Tally>,
    /// All trials of the study, which show how often accidents happen.
    all: Tally,
    is_of_one_subject: bool,
}

impl Tallies {
    /// Those of one of these subjects alone.
    pub fn of_one(&self, basis: &Basis, cells: &Cells) -> Self {
        let own = Self::default().and(basis, [cells].into_iter());
        Self { all: self.all, is_of_one_subject: true, ..own }
    }

    /// With these subjects too. One that never gave a score says nothing of any configuration.
    pub fn and<'a>(
        &self,
        basis: &Basis,
        subjects: impl Iterator<Item = &'a Cells> + Clone,
    ) -> Self {
        let mut tallies = self.clone();
        let cells = subjects.filter(|cells| has_score(cells)).flatten();
        if self.levels.is_empty() && cells.clone().all(|(_, cell)| cell.failures() == 0) {
            return tallies;
        }
        for (configuration, cell) in cells.filter(|(own, _)| basis.space.cost(own) == 1.0) {
            tallies.all.add(cell);
            tallies.configurations.entry(configuration.clone()).or_default().add(cell);
            for (index, axis) in basis.axes.iter().enumerate() {
                if let Some(level) = axis.level(configuration) {
                    tallies.levels.entry((index, level)).or_default().add(cell);
                }
            }
        }
        tallies
    }

    /// The levels that surely fail so much more often than the default's that no gain pays for it.
    pub fn ruinous(&self, basis: &Basis, stake: f64) -> impl Iterator<Item = (usize, usize)> {
        self.levels.keys().copied().filter(move |&level| {
            let risk = self.of_level(basis, level, basis.axes.len());
            risk.is_some_and(|risk| risk.chance > SURE && risk.loss(0.0, stake) > MOST_GAIN)
        })
    }

    /// The clearest contrast with the default: of the whole configuration, or of one of its values.
    /// What it probably breaks comes before what it mends.
    fn risk(&self, basis: &Basis, configuration: &Configuration) -> Option<Risk> {
        let default = basis.space.default_configuration();
        let of_default = self.configurations.get(default);
        if self.levels.is_empty() || configuration == default {
            return None;
        }
        let whole = self.contrast(self.configurations.get(configuration), of_default, 1);
        let changed: Vec<_> = changed_levels(basis, configuration).collect();
        let parts = changed.iter().filter_map(|&level| self.of_level(basis, level, changed.len()));
        whole
            .into_iter()
            .chain(parts)
            .max_by(|a, b| a.is_harmful().cmp(&b.is_harmful()).then(a.chance.total_cmp(&b.chance)))
    }

    fn of_level(&self, basis: &Basis, level: (usize, usize), suspects: usize) -> Option<Risk> {
        let (axis, _) = level;
        let default = (axis, basis.axes[axis].level(basis.space.default_configuration())?);
        if level == default {
            return None;
        }
        self.contrast(self.levels.get(&level), self.levels.get(&default), suspects)
    }

    /// Weighs the ways in which `own`, `default` and the rest of all trials may share their rates.
    /// The more `suspects` there are, the less likely each is.
    fn contrast(
        &self,
        own: Option<&Tally>,
        default: Option<&Tally>,
        suspects: usize,
    ) -> Option<Risk> {
        let (own, default) = (*own?, *default?);
        let both = own.plus(1.0, default);
        if both.failures == 0.0 {
            return None;
        }
        let rarity = suspects as f64 * if self.is_of_one_subject { ON_ONE_SUBJECT } else { 1.0 };
        let odds = |prior: f64, apart: &[Tally]| {
            let rest = apart.iter().fold(self.all, |rest, &tally| rest.plus(-1.0, tally));
            let evidence: f64 = apart.iter().chain([&rest]).map(|tally| tally.evidence()).sum();
            (prior / rarity).ln() + evidence - self.all.evidence()
        };
        let (of_own, of_default) = OWN_RATE;
        let alike = [0.0, odds(of_default, &[both])];
        let unlike = [
            odds(of_own, &[own]),
            odds(of_default, &[default]),
            odds(of_own * of_default, &[own, default]),
        ];
        // These are logarithms, and their powers could overflow.
        let most = alike.iter().chain(&unlike).copied().fold(0.0, f64::max);
        let total = |odds: &[f64]| odds.iter().map(|odds| (odds - most).exp()).sum::<f64>();
        Some(Risk {
            chance: total(&unlike) / (total(&unlike) + total(&alike)),
            rate: own.rate(),
            default_rate: default.rate(),
            variance: own.variance_of_rate() + default.variance_of_rate(),
        })
    }
}

/// How a configuration's failures differ from the default's.
#[derive(Clone, Copy)]
pub(super) struct Risk {
    /// That they differ at all. The rest holds if they do.
    pub chance: f64,
    rate: f64,
    default_rate: f64,
    /// Of the difference of the rates.
    variance: f64,
}

impl Risk {
    /// The risk on the subject with these `cells`, by its `own` tallies or those `shared` by all.
    pub fn of(
        configuration: &Configuration,
        basis: &Basis,
        cells: &Cells,
        [own, shared]: [&Tallies; 2],
    ) -> Option<Self> {
        let own = own.risk(basis, configuration);
        let Some(mut shared) = shared.risk(basis, configuration) else { return own };
        if own.is_some_and(|own| own.chance >= shared.chance) {
            return own;
        }
        let here = |rate: f64, configuration: &Configuration| match cells.get(configuration) {
            Some(cell) => {
                (SHARED_TRIALS * rate + cell.failures() as f64)
                    / (SHARED_TRIALS + cell.trials() as f64)
            }
            None => rate,
        };
        shared.rate = here(shared.rate, configuration);
        shared.default_rate = here(shared.default_rate, basis.space.default_configuration());
        Some(shared)
    }

    fn is_harmful(self) -> bool {
        self.chance > 0.5 && self.rate > self.default_rate
    }

    /// What failures take from `gain`, the lead of its scores over the default's. `stake` is the lead
    /// of the default's scores over a failure.
    pub fn loss(self, gain: f64, stake: f64) -> f64 {
        self.rate * gain + (self.rate - self.default_rate) * stake
    }

    /// That loss in one world that fits the trials.
    pub fn draw_loss(self, gain: f64, stake: f64, rng: &mut impl Rng) -> f64 {
        if !rng.random_bool(self.chance) {
            return 0.0;
        }
        self.loss(gain, stake) + stake * self.variance.sqrt() * rng.sample::<f64, _>(StandardNormal)
    }

    /// The chance that it beats the default, failures included, if `gain` has this variance.
    pub fn better(self, gain: f64, variance: f64, stake: f64) -> f64 {
        let variance = variance * (1.0 - self.rate).powi(2) + self.variance * stake.powi(2);
        let deviation = variance.sqrt().max(f64::MIN_POSITIVE);
        Normal::standard().cdf((gain - self.loss(gain, stake)) / deviation)
    }
}
