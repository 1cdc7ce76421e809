use sbst_traits::Evaluation;
use serde::{Deserialize, Serialize};

use crate::archive::Archive;
use crate::math::{max, min};
use crate::member::{Member, Slot};

/// Notices when a search last made progress.
///
/// A continuous front gains new points for ever, so a point counts only if it beats every earlier
/// milestone by a margin in some objective. The margin is a share of the milestones' range, which
/// is zero for a single objective.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Stagnation {
    milestones: Archive,
    margins: Vec<f64>,
    /// The evaluations at the end of the last generation with progress.
    last_progress: u64,
}

impl Stagnation {
    /// Starts from the `best` evaluations after `now` of them.
    pub fn new(best: &[Evaluation], now: u64) -> Self {
        let mut stagnation =
            Self { milestones: Archive::default(), margins: Vec::new(), last_progress: now };
        stagnation.watch(best, now);
        stagnation
    }

    pub fn evaluations_without_progress(&self, now: u64) -> u64 {
        now.saturating_sub(self.last_progress)
    }

    pub fn watch(&mut self, evaluations: &[Evaluation], generation_end: u64) {
        let mut handicapped = Vec::new();
        for evaluation in evaluations {
            handicapped.clear();
            handicapped.extend_from_slice(evaluation.objectives());
            handicapped.iter_mut().zip(&self.margins).for_each(|(value, margin)| *value += margin);
            if !self.milestones.covers(evaluation.violation(), &handicapped) {
                self.milestones.admit(&Member::new(Slot(0), evaluation));
                self.last_progress = generation_end;
                self.update_margins();
            }
        }
    }

    fn update_margins(&mut self) {
        let columns = self.milestones.columns().iter();
        // Coarser with more objectives, so that about a thousand milestones cover any front.
        let share =
            max(0.01, crate::math::pow(1000.0, -1.0 / (columns.len() as f64 - 1.0).max(1.0)));
        let margin = |column: &[f64]| {
            let (low, high) = column
                .iter()
                .fold((f64::MAX, f64::MIN), |(low, high), &x| (min(low, x), max(high, x)));
            min(share * high - share * low, f64::MAX)
        };
        self.margins = columns.map(margin).collect();
    }
}
