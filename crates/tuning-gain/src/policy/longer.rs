//! Spending a budget on longer runs, whose gain is taken to grow with the logarithm of their length.

use sbst_traits::require;

use super::{Choice, Funds, Policy, Request, SLACK};
use crate::{Configuration, Result, Runs, Space};

/// The longer runs that a budget buys.
pub(super) struct Purchase {
    /// The default configuration at each subject's length, the largest gain first.
    pub requests: Vec<Request>,
    /// The gain for each trial's worth of the best step that was not bought; 0 if all were.
    pub price: f64,
    pub left: f64,
}

impl Purchase {
    /// Buys each subject at most one run, by gain for cost. `worth` is what a subject gains when its
    /// length grows by a factor of e.
    pub fn plan(runs: &Runs, worth: &[f64], mut left: f64) -> Self {
        let ladder = ladder(runs.space());
        let mut steps = Vec::new();
        for (subject, &worth) in worth.iter().enumerate() {
            if worth > 0.0 && runs.long(subject).next().is_none() {
                let rated =
                    ladder.iter().enumerate().map(|(at, step)| (worth * step.rate, subject, at));
                steps.extend(rated);
            }
        }
        steps.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut heights, mut order, mut price) = (vec![0; worth.len()], Vec::new(), 0.0f64);
        for (rate, subject, at) in steps {
            if heights[subject] == at && ladder[at].cost <= left + SLACK {
                left -= ladder[at].cost;
                heights[subject] += 1;
                order.extend((at == 0).then_some(subject));
            } else {
                price = price.max(rate);
            }
        }
        let request = |subject: usize| Request {
            subject,
            configuration: ladder[heights[subject] - 1].length.clone(),
        };
        Self { requests: order.into_iter().map(request).collect(), price, left }
    }
}

struct Step {
    length: Configuration,
    /// Beyond that of the step before.
    cost: f64,
    rate: f64,
}

/// The lengths worth stopping at, with falling gain for cost.
fn ladder(space: &Space) -> Vec<Step> {
    let (mut steps, mut reached) = (Vec::new(), (0.0, 0.0));
    let lengths = space.longer_defaults();
    let step = |length: &Configuration, (cost, gain): (f64, f64)| {
        let total = space.cost(length);
        Step {
            length: length.clone(),
            cost: total - cost,
            rate: (total.ln() - gain) / (total - cost),
        }
    };
    while let Some(next) = (lengths.iter().filter(|length| space.cost(length) > reached.0))
        .map(|length| step(length, reached))
        .max_by(|a, b| a.rate.total_cmp(&b.rate))
    {
        reached = (space.cost(&next.length), space.cost(&next.length).ln());
        steps.push(next);
    }
    steps
}

/// The longest run of a subject that gave a score.
pub(super) fn longest_run(runs: &Runs, subject: usize) -> Option<&Configuration> {
    let working = runs.long(subject).filter(|(_, cell)| !cell.mostly_fails());
    let cost = |configuration| runs.space().cost(configuration);
    working.map(|(configuration, _)| configuration).max_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Runs the default configuration for longer, and tunes nothing.
pub(super) struct LongerRuns {
    worth: Vec<f64>,
}

impl LongerRuns {
    pub fn new(space: &Space, worth: Vec<f64>) -> Result<Self> {
        let expected = "one with a longer run length, since this strategy tunes nothing else";
        require(!space.longer_defaults().is_empty(), "the space", "of one run length", expected)?;
        Ok(Self { worth })
    }
}

impl Policy for LongerRuns {
    fn plan(&mut self, runs: &Runs, funds: Funds) -> Result<Vec<Request>> {
        Ok(Purchase::plan(runs, &self.worth, funds.left).requests)
    }

    fn choose(&mut self, runs: &Runs) -> Result<Vec<Choice>> {
        let choose = |subject| match longest_run(runs, subject) {
            Some(longer) => Choice::new(longer, "the budget paid for a longer run"),
            None => Choice::new(runs.space().default_configuration(), "it got no longer run"),
        };
        Ok((0..self.worth.len()).map(choose).collect())
    }
}
