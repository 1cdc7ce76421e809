//! Every trial that was planned, and how it ended.

use std::collections::HashSet;
use std::path::PathBuf;

use sbst_traits::Seed;

use crate::policy::{Request, SLACK};
use crate::{Error, Outcome, Result, Runs, Space, Subjects, Trial};

/// A study ends early if this many trials on this many subjects fail before any succeeds.
const HOPELESS: (usize, usize) = (12, 5);

pub(crate) struct Entry {
    pub request: Request,
    pub is_check: bool,
    pub outcome: Option<Outcome>,
}

pub(crate) struct Ledger {
    pub entries: Vec<Entry>,
    /// What the strategy may see, and what it may not. They take the entries in their order.
    pub tuning: Runs,
    pub checks: Runs,
    entered: usize,
    /// The cost of the finished trials, and of the checks among them.
    pub spent: f64,
    pub spent_on_checks: f64,
    /// Each subject's trial with the highest score, and the first of equals.
    pub best: Vec<Option<usize>>,
    /// The failures so far and their subjects, until there is a score.
    before_any_score: Option<(usize, HashSet<usize>)>,
    first_seed: u32,
}

impl Ledger {
    pub fn new(space: &Space, subjects: &Subjects, seed: Seed) -> Self {
        let runs = Runs::new(space.clone(), subjects.clone());
        Self {
            entries: Vec::new(),
            tuning: runs.clone(),
            checks: runs,
            entered: 0,
            spent: 0.0,
            spent_on_checks: 0.0,
            best: vec![None; subjects.len()],
            before_any_score: Some(Default::default()),
            first_seed: seed.split(u64::MAX).value() as u32,
        }
    }

    pub fn plan(&mut self, round: Vec<Request>, is_check: bool) {
        self.entries.extend(round.into_iter().map(|request| Entry {
            request,
            is_check,
            outcome: None,
        }));
    }

    /// Counts the outcomes that a journal has put in the entries. If none is a score, the fault
    /// was most likely in the set-up, so they are all tried again.
    #[cfg(feature = "files")]
    pub fn count_restored(&mut self) {
        let has_score = self
            .entries
            .iter()
            .any(|entry| entry.outcome.as_ref().is_some_and(|o| o.score().is_some()));
        for id in 0..self.entries.len() {
            if let Some(outcome) = self.entries[id].outcome.take()
                && has_score
            {
                self.finish(id, outcome);
            }
        }
    }

    pub fn is_waiting(&self, id: usize) -> bool {
        self.entries.get(id).is_some_and(|entry| entry.outcome.is_none())
    }

    /// Enters a waiting trial's outcome, and returns the suite that is no longer needed, if any.
    pub fn finish(&mut self, id: usize, outcome: Outcome) -> Option<PathBuf> {
        let entry = &mut self.entries[id];
        let (subject, cost) =
            (entry.request.subject, self.tuning.space().cost(&entry.request.configuration));
        self.spent += cost;
        self.spent_on_checks += if entry.is_check { cost } else { 0.0 };
        let Some(score) = entry.outcome.insert(outcome).score() else {
            if let Some((failures, subjects)) = &mut self.before_any_score {
                *failures += 1;
                subjects.insert(subject);
            }
            return None;
        };
        self.before_any_score = None;
        let beats =
            |&other: &usize| self.score(other).is_some_and(|theirs| (theirs, id) > (score, other));
        let loser = match self.best[subject].filter(beats) {
            Some(_) => id,
            None => self.best[subject].replace(id)?,
        };
        self.suite(loser).cloned()
    }

    pub fn score(&self, id: usize) -> Option<f64> {
        self.entries[id].outcome.as_ref()?.score()
    }

    pub fn suite(&self, id: usize) -> Option<&PathBuf> {
        match &self.entries[id].outcome {
            Some(Outcome::Suite(_, suite)) => Some(suite),
            _ => None,
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = (&Entry, &str)> {
        self.entries.iter().filter_map(|entry| match &entry.outcome {
            Some(Outcome::Failure(cause)) => Some((entry, cause.as_str())),
            _ => None,
        })
    }

    /// An error if every trial so far has failed, and there were many or `is_over`.
    pub fn check_hope(&self, is_over: bool) -> Result<()> {
        let Some((trials, subjects)) = &self.before_any_score else { return Ok(()) };
        let is_hopeless =
            is_over || (*trials >= HOPELESS.0 && subjects.len() >= HOPELESS.1.min(self.best.len()));
        match is_hopeless.then(|| self.failures().next()).flatten() {
            Some((_, cause)) => {
                Err(Error::NothingWorks { trials: *trials, cause: cause.to_owned() })
            }
            None => Ok(()),
        }
    }

    /// The planned trials without an outcome that `left` pays for, and whether that is all of them.
    pub fn waiting(&self, mut left: f64) -> (Vec<Trial>, bool) {
        let mut trials = Vec::new();
        for id in (self.entered..self.entries.len()).filter(|&id| self.is_waiting(id)) {
            let trial = self.trial(id);
            left -= trial.cost;
            if left < -SLACK {
                return (trials, false);
            }
            trials.push(trial);
        }
        (trials, true)
    }

    /// An odd factor scatters the numbers below 2^31 without repeating one.
    pub fn seed(&self, id: usize) -> u32 {
        (id as u32).wrapping_add(self.first_seed).wrapping_mul(0x9E37_79B1) & (u32::MAX >> 1)
    }

    fn trial(&self, id: usize) -> Trial {
        let (Request { subject, configuration }, space) =
            (&self.entries[id].request, self.tuning.space());
        let subject = self.tuning.subjects().names()[*subject].clone();
        Trial {
            id,
            subject,
            seed: self.seed(id),
            values: space.values(configuration),
            cost: space.cost(configuration),
        }
    }

    /// Passes the outcomes on to the runs. Only for when no waiting trial will end any more.
    pub fn close_round(&mut self) {
        for Entry { request, is_check, outcome } in &self.entries[self.entered..] {
            let runs = if *is_check { &mut self.checks } else { &mut self.tuning };
            if let Some(outcome) = outcome {
                runs.record(request.subject, &request.configuration, outcome.score());
            }
        }
        self.entered = self.entries.len();
    }
}
