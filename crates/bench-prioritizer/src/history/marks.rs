//! Where a benchmark's levels begin.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Entry, History};

/// Why a level began.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    /// Nothing before it counts.
    First,
    Slower,
    Faster,
    Accepted,
}

const CAUSES: [(Cause, &str); 4] = [
    (Cause::First, "first"),
    (Cause::Slower, "slower"),
    (Cause::Faster, "faster"),
    (Cause::Accepted, "accepted"),
];

/// A level begins with this many `values`, of which the marked row has the last. The mark stands
/// where the level was noticed, so that recording a version touches no earlier line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub cause: Cause,
    pub values: usize,
}

impl Mark {
    pub const SPELLING: &str =
        "expected `first`, `slower`, `faster` or `accepted`, and then a count such as 4";

    pub fn parse(text: &str) -> Option<Self> {
        let (word, count) = text.split_once(' ')?;
        let cause = CAUSES.iter().find(|(_, own)| *own == word)?.0;
        Some(Self { cause, values: count.parse().ok().filter(|&count| count > 0)? })
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", CAUSES[self.cause as usize].1, self.values)
    }
}

impl History {
    /// Sets or clears the mark of a row.
    pub(crate) fn mark(&mut self, version: &str, benchmark: &str, mark: Option<Mark>) {
        let version = self.version_names.find(version.trim());
        let Some(row) = version.zip(self.benchmarks.find(benchmark.trim())) else { return };
        match mark {
            Some(mark) => self.marks.insert(row, mark),
            None => self.marks.remove(&row),
        };
    }

    /// Each mark with its version and benchmark.
    pub(super) fn named_marks(&self) -> Vec<(String, String, Mark)> {
        let name = |(&(version, benchmark), &mark): (&(usize, usize), &Mark)| {
            (self.version_names[version].to_owned(), self.benchmarks[benchmark].to_owned(), mark)
        };
        self.marks.iter().map(name).collect()
    }

    /// How many versions come before this one. One that the history lacks comes after all.
    pub(crate) fn place_of(&self, version: Option<&str>) -> usize {
        let place = version.and_then(|version| self.version_names.find(version.trim()));
        place.unwrap_or(self.versions.len())
    }

    /// By their numbers, the entries that the `wanted` benchmarks have in the first `versions`.
    pub(crate) fn rows_of(
        &self,
        versions: usize,
        wanted: impl Iterator<Item = usize>,
    ) -> Vec<Vec<(usize, Entry)>> {
        let mut rows = vec![None; self.benchmarks.len()];
        wanted.for_each(|benchmark| rows[benchmark] = Some(Vec::new()));
        for (version, entries) in self.versions[..versions].iter().enumerate() {
            for entry in entries.iter() {
                if let Some(own) = &mut rows[entry.benchmark] {
                    own.push((version, entry));
                }
            }
        }
        rows.into_iter().map(Option::unwrap_or_default).collect()
    }
}
