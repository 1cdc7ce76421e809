//! The last word on a run: the suite is judged as a whole, and suspects are measured again.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use sbst_traits::Deadline;

use super::ledger::Ledger;
use super::schedule::Job;
use super::{Runner, Status, TargetRun};
use crate::detection::{Change, Pasts, Verdict};
use crate::harness::{Results, Sample};
use crate::{History, Result};

impl Runner<'_> {
    pub(super) fn confirm(
        &self,
        history: &History,
        jobs: &[Job],
        outcomes: &mut [TargetRun],
        results: &mut Results,
        ledger: &mut Ledger<'_>,
        clock: &Deadline<'_>,
    ) -> Result<()> {
        let mut samples = results.samples().to_vec();
        let places: HashMap<_, _> =
            samples.iter().map(|it| it.benchmark.clone()).zip(0..).collect();
        let mut repeated = HashSet::new();
        let first = self.gate.judge(history, self.version, &samples, &repeated);
        let is_doubtful = |change: &Change| {
            let first = &first[places[&change.benchmark]].0;
            first.suspect || first.verdict == Verdict::Slower
        };
        let pasts = Pasts::before(self.version, history);
        for (job, outcome) in jobs.iter().zip(&mut *outcomes) {
            let left = clock.left().unwrap_or(Duration::MAX);
            let fits = outcome.status == Status::Ran && outcome.seconds <= left.as_secs_f64();
            if !fits || !outcome.changes.iter().any(is_doubtful) {
                continue;
            }
            let (second, again, _) = self.turn(job, left, false)?;
            let took = Duration::from_secs_f64(outcome.seconds);
            outcome.seconds += second.seconds;
            let mut rows = Vec::new();
            for change in &outcome.changes {
                let kept = &mut samples[places[&change.benchmark]];
                let other = again.iter().find(|it| it.benchmark == kept.benchmark);
                let is_whole = |other: &&Sample| other.forks.len() >= kept.forks.len();
                if let Some(other) = other.filter(is_whole).filter(|it| it.mean().is_some())
                    && is_doubtful(change)
                {
                    repeated.insert(other.benchmark.clone());
                    self.keep_better(kept, other);
                }
                rows.push(pasts.row(&self.gate.detector, kept));
            }
            ledger.add(rows, Some(took))?;
        }

        let judged = self.gate.judge(history, self.version, &samples, &repeated);
        for change in outcomes.iter_mut().flat_map(|outcome| &mut outcome.changes) {
            change.clone_from(&judged[places[&change.benchmark]].0);
        }
        let measured = judged.into_iter().filter(|(change, _)| change.new.is_some());
        ledger.marks = measured.map(|(change, mark)| (change.benchmark, mark)).collect();
        *results = samples.into_iter().collect();
        Ok(())
    }

    fn keep_better(&self, kept: &mut Sample, other: &Sample) {
        let rule = self.gate.thresholds.rule(self.gate.detector, &kept.benchmark, &kept.unit);
        let Some(converted) = other.in_unit(&kept.unit) else { return };
        if (converted.mean() > kept.mean()) == rule.higher_is_better {
            *kept = converted;
        }
    }
}
