//! The driver: plans a round, has it run, and records each trial, until the budget is spent.

use sbst_traits::{Deadline, Observer, Progress, StopReason};

use super::books::Books;
use super::{Tuned, Tuner, checks};
use crate::execute::Executor;
use crate::policy::{Funds, Policy, Request, SLACK};
use crate::{Error, Result, Trial};

/// With a time limit alone, the budget is taken to be this many trials until a round has been timed.
/// With any time limit, no more than that are planned at once until then.
const FIRST_GUESS: f64 = 64.0;

pub(super) struct Session<'a> {
    policy: Box<dyn Policy>,
    sizes: Vec<f64>,
    check_share: f64,
    trials: Option<u64>,
    clock: Deadline<'a>,
    /// The trials' worth that the last round did in a second.
    pace: Option<f64>,
    books: Books,
}

impl<'a> Session<'a> {
    pub fn open(
        tuner: &Tuner<'a>,
        policy: Box<dyn Policy>,
        sizes: Vec<f64>,
        check_share: f64,
        trials: Option<u64>,
        clock: Deadline<'a>,
    ) -> Result<Self> {
        Ok(Self {
            policy,
            sizes,
            check_share,
            trials,
            clock,
            pace: None,
            books: Books::open(tuner)?,
        })
    }

    pub fn run(mut self, executor: &mut dyn Executor) -> Result<Tuned> {
        let stop = self.spend(executor);
        self.books.ledger.close_round();
        let closed = self.books.close();
        let stop = stop.and_then(|stop| closed.map(|()| stop))?;
        self.books.ledger.check_hope(stop != StopReason::Cancelled)?;
        let choices = self.policy.choose(&self.books.ledger.tuning)?;
        Ok(Tuned::new(self.books.ledger, choices, stop))
    }

    fn spend(&mut self, executor: &mut dyn Executor) -> Result<StopReason> {
        loop {
            let trials_left =
                self.trials.map_or(f64::INFINITY, |trials| trials as f64 - self.books.ledger.spent);
            if let Some(stop) = self.clock.reason() {
                return Ok(stop);
            }
            let (waiting, is_all) = self.books.ledger.waiting(trials_left);
            if !waiting.is_empty() {
                self.execute(executor, &waiting)?;
                continue;
            } else if !is_all || trials_left < 1.0 - SLACK {
                return Ok(StopReason::Evaluations);
            }
            self.books.ledger.close_round();
            let in_time =
                self.clock.left().zip(self.pace).map(|(time, pace)| pace * time.as_secs_f64());
            let left = in_time
                .unwrap_or(if self.trials.is_some() { trials_left } else { FIRST_GUESS })
                .min(trials_left);
            let (round, is_check) = self.next_round(left)?;
            if self.clock.cancelled() {
                continue;
            } else if round.is_empty() {
                return Ok(if left < 1.0 { StopReason::Time } else { StopReason::Converged });
            }
            self.books.plan(round, is_check)?;
        }
    }

    /// Tuning, until only the reserve for checks is left. If there is nothing to check, that tunes too.
    fn next_round(&mut self, left: f64) -> Result<(Vec<Request>, bool)> {
        let ledger = &self.books.ledger;
        let reserve = (checks::reserve(ledger.spent + left, self.check_share)
            - ledger.spent_on_checks)
            .clamp(0.0, left);
        let is_untimed = self.clock.left().is_some() && self.pace.is_none();
        let at_once = if is_untimed { FIRST_GUESS } else { f64::INFINITY };
        let tune = |policy: &mut dyn Policy, left: f64| {
            let funds = Funds { spent: ledger.spent, left, at_once };
            let mut round =
                if left < 1.0 - SLACK { Vec::new() } else { policy.plan(&ledger.tuning, funds)? };
            funds.afford(ledger.tuning.space(), &mut round);
            Ok::<_, Error>(round)
        };
        let round = tune(&mut *self.policy, left - reserve)?;
        if !round.is_empty() || reserve == 0.0 || self.clock.cancelled() {
            return Ok((round, false));
        }
        let checks = checks::plan(
            &ledger.checks,
            &self.policy.choose(&ledger.tuning)?,
            &self.sizes,
            reserve,
        );
        Ok(if checks.is_empty() { (tune(&mut *self.policy, left)?, false) } else { (checks, true) })
    }

    fn execute(&mut self, executor: &mut dyn Executor, trials: &[Trial]) -> Result<()> {
        let (start, before) = (self.clock.elapsed(), self.books.ledger.spent);
        let (books, clock, total) = (&mut self.books, self.clock, self.trials);
        executor.execute(trials, &clock.quiet(), &mut |id, outcome| {
            books.finish(id, outcome.checked())?;
            clock.progress(&Progress { done: books.ledger.spent as u64, total, best: &[] });
            books.ledger.check_hope(false)
        })?;
        let done = self.books.ledger.spent - before;
        if done == 0.0 && !self.clock.cancelled() {
            return Err(Error::Data("the executor returned without running a trial".into()));
        }
        self.pace = Some(done / (self.clock.elapsed() - start).as_secs_f64().max(1e-9));
        Ok(())
    }
}
