//! Scoring the choices on seeds that did not choose them.

use core_metrics::stats::{mean, variance};

use crate::policy::{Choice, Request, SLACK};
use crate::ranking::descending;
use crate::{Configuration, Runs};

/// A subject is checked with this many runs of its choice and of its default at a time, the fewest
/// that show their variance.
const BLOCK: usize = 2;

/// The part of a budget to set aside.
pub(super) fn reserve(total: f64, share: f64) -> f64 {
    let block = 2.0 * BLOCK as f64;
    block * (total * share / block + SLACK).floor()
}

/// Checks of the subjects that leave their default, evenly and the largest first, within `left`.
pub(super) fn plan(
    checks: &Runs,
    choices: &[Choice],
    sizes: &[f64],
    mut left: f64,
) -> Vec<Request> {
    let (space, mut requests) = (checks.space(), Vec::new());
    let default = space.default_configuration();
    let done = |subject: usize| checks.trials(subject, &choices[subject].configuration);
    let changed =
        descending(sizes).into_iter().filter(|&subject| choices[subject].configuration != *default);
    let mut queue: Vec<_> = changed.collect();
    queue.sort_by_key(|&subject| done(subject));
    while !queue.is_empty() {
        queue.retain(|&subject| {
            let pair = [&choices[subject].configuration, default];
            let cost = BLOCK as f64 * (space.cost(pair[0]) + 1.0);
            let fits = cost <= left + SLACK;
            if fits {
                left -= cost;
                let block = pair.into_iter().cycle().take(2 * BLOCK);
                requests.extend(block.map(|c| Request { subject, configuration: c.clone() }));
            }
            fits
        });
    }
    requests
}

/// What a choice gained over the default in its checks, and the variance of that figure. A check
/// that failed is worth `failure`.
pub(super) fn gain(
    checks: &Runs,
    subject: usize,
    choice: &Configuration,
    failure: f64,
) -> Option<(f64, f64)> {
    let estimate = |configuration| {
        let cell = checks.cells(subject).get::<Configuration>(configuration)?;
        let scores = &Vec::from_iter(cell.worths(failure));
        Some((mean(scores).ok()?, variance(scores).ok()? / scores.len() as f64))
    };
    let default =
        Some(checks.space().default_configuration()).filter(|&default| default != choice)?;
    let (own, default) = (estimate(choice)?, estimate(default)?);
    Some((own.0 - default.0, own.1 + default.1))
}
