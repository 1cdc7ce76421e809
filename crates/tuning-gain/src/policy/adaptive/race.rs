//! Sharing a round of trials among the subjects, and picking the configuration of each.

use std::cell::OnceCell;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rand::Rng;
use sbst_traits::{Observer, Seed};

use super::State;
use super::belief::Belief;
use super::hazards::default_fails;
use crate::policy::Request;
use crate::runs::has_score;
use crate::{Configuration, IndexMap};

const REGRET_DRAWS: u32 = 24;
/// All subjects without runs have one outlook, so its error would not average out.
const NEWCOMER_DRAWS: u32 = 192;
/// No subject is ever quite settled, and none is expected to regret more than this many spreads.
const REGRETS: (f64, f64) = (1e-3, 1.0);
const RIVALS: usize = 3;
const RIVAL_DRAWS: usize = 12;

/// One subject's place in the queue for trials.
struct Entrant<'a> {
    /// Worked out only if the subject comes to the front.
    outlook: OnceCell<Rc<Outlook<'a>>>,
    trials: usize,
    planned: IndexMap<Configuration, usize>,
}

struct Outlook<'a> {
    belief: Belief<'a>,
    /// The expected loss, in spreads, from choosing now.
    regret: f64,
    /// Whether the leader has yet to prove itself against the default.
    is_unproven: bool,
    /// The trials that halve what is unknown of a configuration.
    patience: f64,
}

/// Up to `count` trials, and the gain that is expected of the last one.
///
/// A subject's regret falls with the root of its trials, so one more is worth about its regret
/// over their number. Each trial goes to the subject in which it is worth most.
pub(super) fn round(state: &State<'_>, count: usize, seed: Seed) -> (Vec<Request>, f64) {
    let subjects = 0..state.spreads.len();
    let trials = |subject| state.runs.short(subject).map(|(_, cell)| cell.trials()).sum();
    let enter = |subject| Entrant {
        outlook: OnceCell::new(),
        trials: trials(subject),
        planned: IndexMap::default(),
    };
    let mut entrants: Vec<_> = subjects.clone().map(enter).collect();
    let worth = |subject: usize, entrant: &Entrant<'_>| {
        let (regret, patience) =
            entrant.outlook.get().map_or((REGRETS.1, 1.0), |o| (o.regret, o.patience));
        let done = entrant.trials - entrant.planned.values().sum::<usize>();
        let working = (state.evidence[subject].scores + 1) as f64 / (done + 1) as f64;
        // A first trial says nothing without a second, so the two count as one.
        let worth = state.spreads[subject] * regret * working.powi(2)
            / (entrant.trials.max(1) as f64 + patience);
        // Positive floats are in the order of their bits.
        (worth.to_bits(), std::cmp::Reverse(subject))
    };
    let mut queue: BinaryHeap<_> =
        subjects.map(|subject| worth(subject, &entrants[subject])).collect();
    let (mut requests, mut last_worth, mut rng) = (Vec::new(), 0.0, seed.rng());
    let of_newcomers = OnceCell::new();
    while requests.len() < count
        && !state.hurry.cancelled()
        && let Some((bits, std::cmp::Reverse(subject))) = queue.pop()
    {
        let entrant = &mut entrants[subject];
        if let Some(outlook) = entrant.outlook.get() {
            let configuration = pick(state, outlook, entrant, &mut rng);
            *entrant.planned.entry(configuration.clone()).or_default() += 1;
            entrant.trials += 1;
            requests.push(Request { subject, configuration });
            last_worth = f64::from_bits(bits);
        } else if state.runs.cells(subject).is_empty() {
            let shared =
                of_newcomers.get_or_init(|| outlook(state, subject, NEWCOMER_DRAWS, &mut rng));
            entrant.outlook.get_or_init(|| Rc::clone(shared));
        } else {
            entrant.outlook.get_or_init(|| outlook(state, subject, REGRET_DRAWS, &mut rng));
        }
        queue.push(worth(subject, entrant));
    }
    (requests, last_worth)
}

fn outlook<'a>(
    state: &'a State<'_>,
    subject: usize,
    draws: u32,
    rng: &mut impl Rng,
) -> Rc<Outlook<'a>> {
    let belief = state.belief(subject);
    let losses = (0..draws).filter_map(|_| belief.upset(rng)).map(|(_, lead)| lead);
    let can_compare =
        belief.evidence.spread > 0.0 && !default_fails(state.basis, [belief.cells].into_iter());
    let prospect = belief.first_with(|_| can_compare).map(|(_, prospect)| prospect);
    let forgone =
        prospect.filter(|prospect| !state.convinces(prospect)).map(|prospect| prospect.gain);
    let regret = losses.sum::<f64>() / f64::from(draws) + forgone.unwrap_or(0.0);
    Rc::new(Outlook {
        regret: regret.clamp(REGRETS.0, REGRETS.1),
        is_unproven: forgone.is_some(),
        patience: belief.signal().max(0.05).recip(),
        belief,
    })
}

/// The least tried of the leader and a few configurations that might beat it. One that cannot win
/// any more is drawn no more, which is the race. Each subject starts with its default, which gets
/// a second chance if it fails.
fn pick(
    state: &State<'_>,
    Outlook { belief, is_unproven, .. }: &Outlook<'_>,
    entrant: &Entrant<'_>,
    rng: &mut impl Rng,
) -> Configuration {
    let default = state.basis.space.default_configuration();
    let trials = |configuration: &Configuration| {
        belief.cells.get(configuration).map_or(0, |cell| cell.trials())
            + entrant.planned.get(configuration).unwrap_or(&0)
    };
    let has_failed_once = belief.cells.get(default).is_some_and(|cell| cell.mostly_fails());
    if trials(default) <= usize::from(has_failed_once) {
        return default.clone();
    }
    let leader = belief.race.first().map(|leader| leader.configuration.clone());
    let rivals = (0..RIVAL_DRAWS).filter_map(|_| belief.upset(rng)).map(|(rival, _)| rival);
    let mut field: Vec<_> = leader.into_iter().chain(rivals.take(RIVALS)).collect();
    field.extend(is_unproven.then(|| default.clone()));
    // Without a rival or any variation, only something new can teach us more.
    if field.len() < 2 || belief.evidence.spread == 0.0 {
        let strangers = (0..RIVAL_DRAWS).map(|_| state.basis.random(rng));
        field.extend(strangers.filter(|c| belief.allows(c) || !has_score(belief.cells)));
    }
    field.into_iter().min_by_key(trials).unwrap_or_else(|| default.clone())
}
