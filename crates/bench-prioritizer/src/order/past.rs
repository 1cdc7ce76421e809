//! A history read from its start up to some version.

use std::collections::VecDeque;
use std::iter::Peekable;
use std::sync::Arc;

use super::forecast::learning::{LESSONS, Lesson};
use super::forecast::{Signals, Trend, percent};
use crate::history::Entries;
use crate::{ChangeKind, History};

type Changes<'a> = Box<dyn Iterator<Item = Vec<(usize, f64)>> + 'a>;

/// What the versions so far say about each benchmark. A walk forward never reads one twice.
pub(super) struct Past<'a> {
    pub history: &'a History,
    /// How many versions have been read.
    pub versions: usize,
    /// By the history's numbers of the benchmarks.
    pub records: Vec<Record>,
    /// What the latest versions have taught, oldest first.
    pub lessons: VecDeque<Arc<Lesson>>,
    /// The changes of the next version, and of all after it.
    changes: Peekable<Changes<'a>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    /// The latest version that has the benchmark.
    pub last_seen: Option<usize>,
    pub change_sum: f64,
    pub change_count: usize,
    pub trend: Trend,
}

impl Record {
    /// 0 if there has been none.
    pub fn mean_change(&self) -> f64 {
        self.change_sum / self.change_count.max(1) as f64
    }
}

impl<'a> Past<'a> {
    pub fn new(history: &'a History, kind: ChangeKind) -> Self {
        let changes: Changes<'a> = Box::new(history.changes(kind));
        let records = vec![Record::default(); history.benchmarks.len()];
        Self {
            history,
            versions: 0,
            records,
            lessons: VecDeque::new(),
            changes: changes.peekable(),
        }
    }

    /// What the next version will show: benchmarks by number, with the size of their change.
    pub fn coming_changes(&mut self) -> &[(usize, f64)] {
        self.changes.peek().map_or(&[], Vec::as_slice)
    }

    /// Reads on until `versions` of them have been read.
    pub fn advance_to(&mut self, versions: usize) {
        for entries in self.history.versions.iter().take(versions).skip(self.versions) {
            if self.versions + LESSONS >= versions {
                self.lessons.push_back(Arc::new(self.lesson(entries)));
                self.lessons.drain(..self.lessons.len().saturating_sub(LESSONS));
            }
            for entry in entries.iter() {
                let record = &mut self.records[entry.benchmark];
                record.last_seen = Some(self.versions);
                record.trend.observe(entry, &self.history.units);
            }
            for (benchmark, size) in self.changes.next().unwrap_or_default() {
                self.records[benchmark].change_sum += size;
                self.records[benchmark].change_count += 1;
            }
            self.versions += 1;
        }
    }

    /// The signals of the benchmarks that were just seen, with their raw changes in `next`.
    fn lesson(&self, next: &Entries) -> Lesson {
        let history = self.history;
        let mut changes: Vec<_> = (next.iter())
            .filter_map(|entry| {
                let Record { last_seen, trend, .. } = &self.records[entry.benchmark];
                let (unit, old) =
                    trend.latest.filter(|_| *last_seen == self.versions.checked_sub(1))?;
                let new = history.units[entry.unit].convert(entry.value?, &history.units[unit])?;
                let size = percent((new / old).ln());
                (new > 0.0).then(|| (&history.benchmarks[entry.benchmark], trend, size))
            })
            .collect();
        // The order of a file's rows must not reach the result.
        changes.sort_unstable_by_key(|&(name, ..)| name);
        let (names, trends): (Vec<_>, Vec<_>) = changes.iter().map(|it| (it.0, it.1)).unzip();
        let signals = Signals::of(&names, &trends, &history.units);
        signals.iter().zip(changes).map(|(own, (_, trend, size))| (own.row(trend), size)).collect()
    }
}
