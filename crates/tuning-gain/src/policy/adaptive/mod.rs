//! The default strategy. Before each round it fits one hierarchical model to all runs so far, and
//! spends the round on what is expected to gain most: racing configurations, or longer runs.
//!
//! # The model
//!
//! A run of subject `s` under configuration `c`, at the default run length, scores
//!
//! ```text
//! score / spread(s) = level(s) + √signal(s) · (vector(c) · effects(s) + interaction(s, c)) + noise
//!
//! effects(s) = ρ · shared + √(1 - ρ²) · own(s)        shared, own(s) ~ N(0, I)
//! interaction ~ N(0, 0.2)                             noise ~ N(0, 1 - signal(s))
//! ```
//!
//! - The *spread* is the standard deviation of the subject's scores, and the unit of most numbers
//!   here. The *level* has a flat prior (`evidence`).
//! - `vector(c)` has a few cosines for each parameter, scaled so that the bracket has a variance of
//!   about 1. With one unordered parameter alone, the interaction has 0.05 of that (`basis`).
//! - The *signal* is the share of the variance that is not noise, and is one of seven values. A
//!   *follower* has `ρ = 0.9`, and a *loner* 0. The signal and `ρ` are the subject's *kind*, and how
//!   common each kind is, is learned with the `shared` effects (`pool`).
//! - The *reach* is the mean of `√signal · ρ` over the kinds: by how many spreads a unit of shared
//!   effect moves a typical subject.
//! - The *stakes* turn spreads into scores. They give each subject's expected spread, from its size
//!   until it has runs, and the *length gain*: the spreads that a run gains if it is e times as long.
//! - Failures have a model of their own (`risk`), in which a subject's *stake* is the lead of its
//!   default over a failure. Values that mostly fail are *barred* (`hazards`).
//! - A *lesson* is the pool, the stakes and the failures before the first trial: vague, or what
//!   other subjects taught, made less certain.
//!
//! # What a trial is worth
//!
//! A subject's *leader* is its candidate with the highest expected score (`belief`). An *upset* is a
//! draw from the posterior in which another is ahead, and the *regret* is the mean lead that upsets
//! have over all draws. The expected gain of a leader that has yet to convince is added, since choosing
//! now would forgo it. Regret falls with the root of the trials, so one more removes a share of it
//! that is in proportion to one over their number. The *patience* is added to that number: the trials
//! that it takes to halve what was unknown at the start. In scores, for one trial:
//!
//! ```text
//! own worth    = spread(s) · regret(s) · working(s)² / (trials(s) + 1 / signal(s))
//! shared worth = Σ spread(s) · reach · shared regret / (all scores + dimensions / reach²)
//! ```
//!
//! `working` is the share of the subject's trials that gave a score, and the *shared regret* is that
//! of the best configuration by the shared effects alone. Each trial of a round goes to the subject
//! with the highest own worth (`race`).
//!
//! # The purchase rule
//!
//! A run that is `k` times as long costs `k` trials, and is worth `spread(s) · length gain · ln k`, or
//! nothing if the length gain is below 0.2. The *purchase* spends all that is left of the budget on
//! such runs, on paper, by worth for cost. Its *price* is the worth for each trial of the best step
//! that it cannot pay for, and its *surplus* is what it leaves over. The round is then:
//!
//! 1. Trials for the surplus, if there is one, and the purchase has all that it wants or nothing.
//! 2. Or else trials, if the purchase has a price, and the own worth of the round's last trial plus
//!    the shared worth is above it. They then gain more than the longer runs that they displace.
//! 3. Or else the purchase's first runs, each with its subject's choice so far.
//!
//! No state is kept between rounds: each is a function of the runs, the lesson, the funds and the
//! seed. Only once time is short is the model fitted more roughly.

mod basis;
mod belief;
mod evidence;
mod gaussian;
mod hazards;
mod pool;
mod race;
mod risk;
mod stakes;

use std::cell::OnceCell;

use sbst_traits::{Deadline, Seed, figure};

use self::basis::Basis;
use self::belief::{Belief, Failures, Prospect};
use self::evidence::Evidence;
use self::hazards::{Barred, default_fails};
use self::pool::{Pool, Posterior};
use self::stakes::{Stakes, lengthenings};
use super::longer::{Purchase, longest_run};
use super::{Choice, Funds, Policy, Request, SLACK, Setup};
use crate::ranking::sizes;
use crate::runs::Cells;
use crate::{Result, Runs};

/// A round is at most this share of the budget, unless it is the shortest there is.
const ROUND_SHARE: f64 = 1.0 / 16.0;
const SHORTEST_ROUND: f64 = 4.0;
/// A default is left only for what is this likely to be better.
const LEAST_CHANCE: f64 = 0.9;
/// Once the subjects together favour another configuration by these odds, the default has no such
/// claim. It stays only where it is ahead, or where the configuration is this unlikely to matter.
const SHARED_ODDS: f64 = 5.0;
const LEAST_CHANCE_TO_MATTER: f64 = 0.3;
/// Longer runs that gain fewer spreads than this are not worth their time.
const LEAST_LENGTH_GAIN: f64 = 0.2;
const SHARED_DRAWS: u32 = 32;

/// Runs of other subjects in the same space. They are fitted once, however many policies start
/// from them.
pub(crate) struct Experience<'a> {
    runs: &'a Runs,
    sizes: Vec<f64>,
    lesson: OnceCell<Lesson>,
}

/// What is known before a study's first trial.
#[derive(Clone)]
struct Lesson {
    pool: Pool,
    stakes: Stakes,
    failures: Failures,
}

impl<'a> Experience<'a> {
    pub fn new(runs: &'a Runs) -> Result<Self> {
        Ok(Self { runs, sizes: sizes(runs.subjects(), None)?, lesson: OnceCell::new() })
    }
}

pub(super) struct Adaptive {
    basis: Basis,
    sizes: Vec<f64>,
    prior: Lesson,
    seed: Seed,
    hurry: Deadline<'static>,
}

/// The model, fitted to some runs.
struct State<'a> {
    basis: &'a Basis,
    runs: &'a Runs,
    evidence: Vec<Evidence>,
    pool: Pool,
    /// Of the subjects whose scores differ.
    posteriors: Vec<Option<Posterior>>,
    newcomer: Posterior,
    failures: Failures,
    /// Whether a subject without runs would leave its default.
    is_default_beaten: bool,
    /// Whether the default fails on most subjects, so that one failure more is no accident.
    is_default_broken: bool,
    stakes: Stakes,
    spreads: Vec<f64>,
    hurry: Deadline<'static>,
}

impl Adaptive {
    pub fn new(setup: &Setup<'_>) -> Self {
        let basis = Basis::new(setup.space);
        let mut prior = Lesson {
            pool: Pool::new(basis.dimensions),
            stakes: Stakes::new(),
            failures: Failures::default(),
        };
        if let Some(Experience { runs, sizes, lesson }) = setup.experience {
            let learn = || {
                let state = State::fit(&basis, &prior, runs, sizes, setup.hurry);
                Lesson {
                    pool: state.pool.remembered(),
                    stakes: state.stakes.remembered(),
                    failures: state.failures,
                }
            };
            prior = lesson.get_or_init(learn).clone();
        }
        Self { basis, sizes: setup.sizes.clone(), prior, seed: setup.seed, hurry: setup.hurry }
    }
}

impl Policy for Adaptive {
    fn plan(&mut self, runs: &Runs, funds: Funds) -> Result<Vec<Request>> {
        let state = State::fit(&self.basis, &self.prior, runs, &self.sizes, self.hurry);
        let seed = self.seed.split(funds.spent as u64);
        // Rounds double at first, so that even a huge budget is not spent blind.
        let opening = funds.spent.max(SHORTEST_ROUND * self.sizes.len() as f64);
        let total = funds.spent + funds.left;
        let size = (total * ROUND_SHARE)
            .min(opening)
            .min(funds.at_once)
            .max(SHORTEST_ROUND)
            .min(funds.left + SLACK);

        let gain = state.length_gain().unwrap_or(0.0);
        let worth: Vec<_> = state.spreads.iter().map(|spread| spread * gain).collect();
        let purchase = Purchase::plan(runs, &worth, funds.left);
        let surplus = (purchase.left + SLACK).min(size) as usize;
        // The three cases of the purchase rule.
        if surplus > 0 && (purchase.price == 0.0 || purchase.requests.is_empty()) {
            return Ok(race::round(&state, surplus, seed).0);
        }
        let (trials, own_worth) = race::round(&state, size as usize, seed);
        if !trials.is_empty()
            && purchase.price > 0.0
            && own_worth + state.shared_worth(seed) > purchase.price
        {
            return Ok(trials);
        }
        let mut room = size;
        let paid = purchase.requests.into_iter().take_while(|request| {
            let has_room = room > 0.0;
            room -= runs.space().cost(&request.configuration);
            has_room
        });
        let tuned = paid.map(|Request { subject, configuration: length }| {
            let configuration =
                runs.space().as_long_as(&state.tuned(subject).configuration, &length);
            Request { subject, configuration }
        });
        Ok(tuned.collect())
    }

    fn choose(&mut self, runs: &Runs) -> Result<Vec<Choice>> {
        let state = State::fit(&self.basis, &self.prior, runs, &self.sizes, self.hurry);
        let of_newcomers = OnceCell::new();
        let choice = |subject| {
            if runs.cells(subject).is_empty() {
                return of_newcomers.get_or_init(|| state.choice(subject)).clone();
            }
            state.choice(subject)
        };
        Ok((0..self.sizes.len()).map(choice).collect())
    }
}

impl<'a> State<'a> {
    fn fit(
        basis: &'a Basis,
        Lesson { pool, stakes, failures }: &Lesson,
        runs: &'a Runs,
        sizes: &[f64],
        hurry: Deadline<'static>,
    ) -> Self {
        let evidence: Vec<_> =
            (0..sizes.len()).map(|subject| Evidence::of(runs, subject, basis)).collect();
        let varies = |evidence: &&Evidence| !evidence.fits.is_empty();
        let (pool, posteriors) = pool.learn(&Vec::from_iter(evidence.iter().filter(varies)), hurry);
        let mut posteriors = posteriors.into_iter();
        let posteriors =
            evidence.iter().map(|own| varies(&own).then(|| posteriors.next()).flatten()).collect();
        let (stakes, spreads) = stakes.learn(runs, &evidence, sizes);
        let known_stakes: Vec<_> = evidence.iter().filter_map(|own| own.stake).collect();
        let all_cells = (0..sizes.len()).map(|subject| runs.cells(subject));
        let failures = Failures {
            barred: Barred::for_all(basis, runs),
            tallies: failures.tallies.and(basis, all_cells.clone()),
            stake: core_metrics::stats::median(&known_stakes).ok().or(failures.stake),
        };
        let newcomer = pool.newcomer();
        let (no_runs, nothing) = (Cells::default(), Evidence::default());
        let is_default_beaten = Belief::new(basis, &no_runs, &nothing, &newcomer, &failures)
            .first_with(|prospect| prospect.better > (SHARED_ODDS * prospect.worse).max(0.5))
            .is_some();
        Self {
            basis,
            runs,
            evidence,
            pool,
            posteriors,
            newcomer,
            failures,
            is_default_beaten,
            is_default_broken: default_fails(basis, all_cells),
            stakes,
            spreads,
            hurry,
        }
    }

    fn belief(&self, subject: usize) -> Belief<'_> {
        let posterior = self.posteriors[subject].as_ref().unwrap_or(&self.newcomer);
        Belief::new(
            self.basis,
            self.runs.cells(subject),
            &self.evidence[subject],
            posterior,
            &self.failures,
        )
    }

    fn length_gain(&self) -> Option<f64> {
        Some(self.stakes.length_gain()).filter(|&gain| gain >= LEAST_LENGTH_GAIN)
    }

    /// What one more trial anywhere is worth to all subjects, through the shared effects.
    fn shared_worth(&self, seed: Seed) -> f64 {
        let (shared, mut rng) = (self.pool.shared(), seed.split(0).rng());
        let best =
            |effects: &_| self.basis.vector(&self.basis.best(effects, &self.failures.barred));
        let leader = best(&shared.mean);
        let draws = (0..SHARED_DRAWS).map(|_| shared.draw(&mut rng));
        let regret = draws.map(|draw| (best(&draw) - &leader).dot(&draw)).sum::<f64>()
            / f64::from(SHARED_DRAWS);
        let scores: usize = self.evidence.iter().map(|evidence| evidence.scores).sum();
        let patience = self.basis.dimensions.max(1) as f64 / self.pool.reach().powi(2);
        self.spreads.iter().sum::<f64>() * self.pool.reach() * regret / (scores as f64 + patience)
    }

    fn convinces(&self, &Prospect { better, worse, .. }: &Prospect) -> bool {
        better > LEAST_CHANCE
            || self.is_default_beaten && better > worse && better + worse > LEAST_CHANCE_TO_MATTER
    }

    /// The choice at the default run length.
    fn tuned(&self, subject: usize) -> Choice {
        let (default, belief) = (self.basis.space.default_configuration(), self.belief(subject));
        let scores = belief.evidence.scores;
        if !belief.allows(default) || self.is_default_broken && belief.cells.is_empty() {
            let is_proven = self.is_default_broken || belief.cells[default].failures() > 1;
            let working =
                belief.race.iter().find(|c| belief.evidence.means.contains_key(&c.configuration));
            let untried = belief.race.iter().find(|c| c.configuration != *default);
            return match if self.is_default_broken { working.or(untried) } else { working } {
                Some(other) if is_proven => Choice::new(&other.configuration, "the default fails"),
                _ => Choice::new(default, "the default failed, and nothing is known to be better"),
            };
        } else if belief.evidence.is_flat() {
            return match belief.first_with(|prospect| prospect.safer > LEAST_CHANCE) {
                Some((safer, _)) => {
                    Choice::new(&safer.configuration, "the default fails more often")
                }
                None => Choice::new(default, format!("all {scores} runs gave the same score")),
            };
        }
        let Some((candidate, prospect)) = belief.first_with(|prospect| self.convinces(prospect))
        else {
            return Choice::new(default, "nothing is known to be better");
        };
        let percent = |chance: f64| (100.0 * chance).floor().min(99.0);
        let mut odds = format!("{}% likely to beat the default", percent(prospect.better));
        if prospect.better <= LEAST_CHANCE {
            odds += &format!(" and {}% to lose", percent(prospect.worse));
        }
        let grounds = match scores {
            0 | 1 => "going by the other subjects".to_owned(),
            _ => format!("for a gain of about {}", figure(prospect.gain * belief.evidence.spread)),
        };
        Choice::new(&candidate.configuration, format!("{odds}, {grounds}"))
    }

    /// A longer run length is kept only for a subject whose longer run was paid for.
    fn choice(&self, subject: usize) -> Choice {
        let tuned = self.tuned(subject);
        let helps =
            self.length_gain().is_some() && lengthenings(self.runs, subject).all(|l| !l.is_futile);
        match longest_run(self.runs, subject) {
            Some(length) if helps => Choice {
                configuration: self.basis.space.as_long_as(&tuned.configuration, length),
                reason: format!("a longer run should pay; at equal length, {}", tuned.reason),
            },
            _ => tuned,
        }
    }
}
