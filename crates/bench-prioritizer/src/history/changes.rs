//! How much each benchmark changed from one version to the next.

use serde::{Deserialize, Serialize};

use super::{Entry, History};

/// No real change is this large, and sums of such changes stay finite.
const MAX_PERCENT: f64 = 1e100;

/// What counts as the size of a change, in percent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// `floor(100 · |new / old − 1|)` of two adjacent versions' values, in the newer one's unit.
    Raw,
    /// The history's own [`change`](crate::Measurement::change), as a statistical test found it.
    Significant,
}

impl History {
    /// For each version, the benchmarks that have a change in it, with its size.
    pub(crate) fn changes(&self, kind: ChangeKind) -> impl Iterator<Item = Vec<(usize, f64)>> {
        let mut before: Vec<Option<(usize, Entry)>> = vec![None; self.benchmarks.len()];
        self.versions.iter().enumerate().map(move |(version, entries)| {
            let sized = entries.iter().filter_map(|entry| {
                let size = match kind {
                    ChangeKind::Significant => entry.change,
                    ChangeKind::Raw => before[entry.benchmark]
                        .replace((version, entry))
                        .filter(|&(then, _)| then + 1 == version)
                        .and_then(|(_, old)| self.raw_change(old, entry)),
                };
                Some((entry.benchmark, size?.min(MAX_PERCENT)))
            });
            sized.collect()
        })
    }

    /// Whether any measurement states its significant change.
    pub fn has_significant_changes(&self) -> bool {
        self.changes(ChangeKind::Significant).any(|changes| !changes.is_empty())
    }

    fn raw_change(&self, old: Entry, new: Entry) -> Option<f64> {
        let (mut before, after) = (old.value?, new.value?);
        if old.unit != new.unit {
            before = self.units[old.unit].convert(before, &self.units[new.unit])?;
        }
        (before > 0.0 && after > 0.0).then(|| (100.0 * (after / before - 1.0).abs()).floor())
    }
}
