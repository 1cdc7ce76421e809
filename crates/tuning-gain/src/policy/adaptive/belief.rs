//! What is believed of one subject's configurations, in units of its spread.

use nalgebra::DVector;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use statrs::distribution::{ContinuousCDF, Normal};

use super::basis::Basis;
use super::evidence::{Evidence, Mean, SIGNALS};
use super::hazards::Barred;
use super::pool::{KINDS, Posterior, signal_of};
use super::risk::{Risk, Tallies};
use crate::Configuration;
use crate::runs::{Cell, Cells, has_score};

/// How many of the configurations that were tried stay in the race.
const SHORTLIST: usize = 24;
const NEGLIGIBLE: f64 = 1e-4;

pub(super) struct Belief<'a> {
    basis: &'a Basis,
    pub cells: &'a Cells,
    pub evidence: &'a Evidence,
    posterior: &'a Posterior,
    barred: Barred,
    /// Those, and the values that may be run but are not worth proposing.
    shunned: Barred,
    tallies: Tallies,
    failures: &'a Failures,
    /// The lead of the default's scores over a failure.
    stake: f64,
    /// What the default's scores are expected to be.
    baseline: f64,
    /// The candidates, the most promising first. It may be empty if all fail.
    pub race: Vec<Candidate>,
}

/// What the failures of all subjects say.
#[derive(Clone, Default)]
pub(super) struct Failures {
    pub barred: Barred,
    pub tallies: Tallies,
    /// The median of [`Evidence::stake`].
    pub stake: Option<f64>,
}

pub(super) struct Candidate {
    pub configuration: Configuration,
    vector: DVector<f64>,
    mean: Option<Mean>,
    risk: Option<Risk>,
}

/// A candidate's true score: `effects · direction + constant`, plus `on_level` times the error of
/// the subject's level, plus what remains unknown of its interaction.
struct Forecast {
    direction: DVector<f64>,
    constant: f64,
    on_level: f64,
    variance: f64,
}

/// A candidate against the default. What the two chances leave is that of no difference at all.
#[derive(Default)]
pub(super) struct Prospect {
    pub gain: f64,
    pub better: f64,
    pub worse: f64,
    /// The chance that it is better if only failures tell them apart.
    pub safer: f64,
}

impl<'a> Belief<'a> {
    pub fn new(
        basis: &'a Basis,
        cells: &'a Cells,
        evidence: &'a Evidence,
        posterior: &'a Posterior,
        failures: &'a Failures,
    ) -> Self {
        let own = Some(cells).filter(|cells| has_score(cells)).into_iter();
        let barred = failures.barred.and(basis, own);
        let tallies = failures.tallies.of_one(basis, cells);
        // Without any spread, only the sign of a stake matters.
        let stake = evidence.stake.or(failures.stake).unwrap_or(1.0);
        let ruinous = tallies.ruinous(basis, stake).chain(failures.tallies.ruinous(basis, stake));
        let mut belief = Self {
            basis,
            cells,
            evidence,
            posterior,
            shunned: barred.with(ruinous),
            barred,
            tallies,
            failures,
            stake,
            baseline: 0.0,
            race: Vec::new(),
        };
        let mut effects = DVector::zeros(basis.dimensions);
        for (kind, share) in belief.kinds() {
            effects.axpy(
                share * SIGNALS[signal_of(kind)].sqrt(),
                &posterior.effects[kind].mean,
                1.0,
            );
        }
        let default = basis.space.default_configuration();
        belief.baseline = belief.expected(&belief.candidate(default));
        let mut tried: Vec<_> = evidence.means.iter().filter(|(c, _)| belief.allows(c)).collect();
        // A first sieve, so that the model is asked about few of a million configurations.
        let promise = |mean: &Mean| mean.value * mean.count / (mean.count + 1.0);
        tried.sort_by(|a, b| promise(b.1).total_cmp(&promise(a.1)));
        let tried = tried.into_iter().take(SHORTLIST).map(|(configuration, _)| configuration);
        let mut race: Vec<(f64, Candidate)> = Vec::new();
        for configuration in
            [default].into_iter().chain(tried).chain([&basis.best(&effects, &belief.shunned)])
        {
            if belief.allows(configuration)
                && race.iter().all(|(_, c)| c.configuration != *configuration)
            {
                let candidate = belief.candidate(configuration);
                let expected = belief.expected(&candidate);
                race.push((expected - belief.toll(&candidate, expected), candidate));
            }
        }
        race.sort_by(|a, b| b.0.total_cmp(&a.0));
        belief.race = race.into_iter().map(|(_, candidate)| candidate).collect();
        belief
    }

    pub fn allows(&self, configuration: &Configuration) -> bool {
        !self.cells.get(configuration).is_some_and(Cell::mostly_fails)
            && !self.barred.has(self.basis, configuration)
    }

    /// The most promising candidate whose prospect is good enough.
    pub fn first_with(
        &self,
        is_enough: impl Fn(&Prospect) -> bool,
    ) -> Option<(&Candidate, Prospect)> {
        let default = self.basis.space.default_configuration();
        let ahead = self.race.iter().take_while(|candidate| candidate.configuration != *default);
        let mut prospects = ahead.map(|candidate| (candidate, self.against_default(candidate)));
        prospects.find(|(_, prospect)| is_enough(prospect))
    }

    pub fn signal(&self) -> f64 {
        self.kinds().map(|(kind, share)| share * SIGNALS[signal_of(kind)]).sum()
    }

    fn against_default(&self, candidate: &Candidate) -> Prospect {
        let default = self.candidate(self.basis.space.default_configuration());
        let mut prospect = Prospect::default();
        for (kind, share) in self.kinds() {
            let (own, base) = (self.forecast(candidate, kind), self.forecast(&default, kind));
            let (effects, direction) =
                (&self.posterior.effects[kind], own.direction - base.direction);
            let gain = effects.mean.dot(&direction) + own.constant - base.constant;
            let of_level = (own.on_level - base.on_level).powi(2);
            let variance =
                effects.variance_along(&direction) + of_level + own.variance + base.variance;
            let mut better = Normal::standard().cdf(gain / variance.sqrt());
            if let Some(risk) = candidate.risk {
                better += risk.chance * (risk.better(gain, variance, self.stake) - better);
            }
            prospect.gain += share * gain;
            prospect.better += share * better;
            prospect.worse += share * (1.0 - better);
        }
        if let Some(risk) = candidate.risk {
            prospect.gain -= risk.chance * risk.loss(prospect.gain, self.stake);
            prospect.safer = risk.chance * risk.better(0.0, 0.0, self.stake);
            let without_signal = self.posterior.shares[0];
            prospect.better += without_signal * prospect.safer;
            prospect.worse += without_signal * (risk.chance - prospect.safer);
        }
        prospect
    }

    /// What a candidate that scores `score` is expected to lose by failing more than the default.
    fn toll(&self, candidate: &Candidate, score: f64) -> f64 {
        candidate
            .risk
            .map_or(0.0, |risk| risk.chance * risk.loss(score - self.baseline, self.stake))
    }

    /// The best configuration in one world that fits the evidence, and its lead there over the
    /// first in the race. `None` if that is the best, or if all are alike.
    pub fn upset(&self, rng: &mut impl Rng) -> Option<(Configuration, f64)> {
        let kind = Some(rng.sample(WeightedIndex::new(self.posterior.shares).ok()?))
            .filter(|&kind| kind > 0)?;
        let (effects, level) =
            (self.posterior.effects[kind].draw(rng), rng.sample::<f64, _>(StandardNormal));
        // Interactions may hide where the effects do not point, so a stranger runs too.
        let mut outsiders = vec![self.basis.best(&effects, &self.shunned), self.basis.random(rng)];
        outsiders.dedup();
        outsiders
            .retain(|c| self.allows(c) && self.race.iter().all(|known| known.configuration != *c));
        let outsiders: Vec<_> = outsiders.iter().map(|c| self.candidate(c)).collect();
        let mut scored = self.race.iter().chain(&outsiders).map(|candidate| {
            let Forecast { direction, constant, on_level, variance } =
                self.forecast(candidate, kind);
            let own = variance.sqrt() * rng.sample::<f64, _>(StandardNormal);
            let score = effects.dot(&direction) + constant + on_level * level + own;
            let loss = |risk: Risk| risk.draw_loss(score - self.baseline, self.stake, rng);
            (score - candidate.risk.map_or(0.0, loss), candidate)
        });
        let (leading, _) = scored.next()?;
        let (score, rival) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (score > leading).then(|| (rival.configuration.clone(), score - leading))
    }

    /// The kinds with a signal that the subject may well be of, and their chances.
    fn kinds(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        (0..KINDS).zip(self.posterior.shares).skip(1).filter(|&(_, share)| share > NEGLIGIBLE)
    }

    fn candidate(&self, configuration: &Configuration) -> Candidate {
        let mean = self.evidence.means.get(configuration).copied();
        Candidate {
            configuration: configuration.clone(),
            vector: self.basis.vector(configuration),
            mean,
            risk: Risk::of(
                configuration,
                self.basis,
                self.cells,
                [&self.tallies, &self.failures.tallies],
            ),
        }
    }

    fn expected(&self, candidate: &Candidate) -> f64 {
        let of_kind = |(kind, share): (usize, f64)| {
            let forecast = self.forecast(candidate, kind);
            share * (self.posterior.effects[kind].mean.dot(&forecast.direction) + forecast.constant)
        };
        self.kinds().map(of_kind).sum()
    }

    fn forecast(&self, candidate: &Candidate, kind: usize) -> Forecast {
        let signal = SIGNALS[signal_of(kind)];
        let interaction = signal * self.basis.interaction;
        let Some(fit) = self.evidence.fits.get(signal_of(kind)) else {
            let direction = &candidate.vector * signal.sqrt();
            return Forecast { direction, constant: 0.0, on_level: 0.0, variance: interaction };
        };
        // The more runs a configuration has, the more its own mean counts, and the less the effects.
        let trust =
            candidate.mean.map_or(0.0, |mean| interaction / mean.variance(signal, self.basis));
        let mut direction = &candidate.vector - &fit.centre.0;
        direction *= (1.0 - trust) * signal.sqrt();
        Forecast {
            direction,
            constant: candidate.mean.map_or(0.0, |mean| trust * (mean.value - fit.centre.1)),
            on_level: (1.0 - trust) / fit.weight.sqrt(),
            variance: interaction * (1.0 - trust),
        }
    }
}
