//! The default strategy. Before each round it fits one hierarchical model to all runs so far, and
//! spends the round on what is expected to gain most: racing configurations, or longer runs.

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

use sbst_traits::Seed;

use self::basis::Basis;
use self::belief::{Belief, Failures, Verdict};
use self::evidence::Evidence;
use self::hazards::{Barred, default_fails};
use self::pool::{Pool, Posterior};
use self::stakes::{Stakes, lengthenings};
use super::longer::{Purchase, longest_run};
use super::{Choice, Funds, Hurry, Policy, Request, SLACK, Setup, figure};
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
    hurry: Hurry,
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
    hurry: Hurry,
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
        hurry: Hurry,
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
            .first_with(|verdict| verdict.better > (SHARED_ODDS * verdict.worse).max(0.5))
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

    fn convinces(&self, &Verdict { better, worse, .. }: &Verdict) -> bool {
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
            return match working.or(untried.filter(|_| self.is_default_broken)) {
                Some(other) if is_proven => Choice::new(&other.configuration, "the default fails"),
                _ => Choice::new(default, "the default failed, and nothing is known to be better"),
            };
        } else if belief.evidence.is_flat() {
            return match belief.first_with(|verdict| verdict.safer > LEAST_CHANCE) {
                Some((safer, _)) => {
                    Choice::new(&safer.configuration, "the default fails more often")
                }
                None => Choice::new(default, format!("all {scores} runs gave the same score")),
            };
        }
        let Some((candidate, verdict)) = belief.first_with(|verdict| self.convinces(verdict))
        else {
            return Choice::new(default, "nothing is known to be better");
        };
        let percent = |chance: f64| (100.0 * chance).floor().min(99.0);
        let mut odds = format!("{}% likely to beat the default", percent(verdict.better));
        if verdict.better <= LEAST_CHANCE {
            odds += &format!(" and {}% to lose", percent(verdict.worse));
        }
        let grounds = match scores {
            0 | 1 => "going by the other subjects".to_owned(),
            _ => format!("for a gain of about {}", figure(verdict.gain * belief.evidence.spread)),
        };
        Choice::new(&candidate.configuration, format!("{odds}, {grounds}"))
    }

    /// A longer run length is kept only for a subject whose longer run was paid for.
    fn choice(&self, subject: usize) -> Choice {
        let tuned = self.tuned(subject);
        let helps =
            self.length_gain().is_some() && lengthenings(self.runs, subject).all(|l| !l.is_futile);
        match longest_run(self.runs, subject).filter(|_| helps) {
            Some(length) => Choice {
                configuration: self.basis.space.as_long_as(&tuned.configuration, length),
                reason: format!("a longer run should pay; at equal length, {}", tuned.reason),
            },
            None => tuned,
        }
    }
}
