mod action;
mod asv;
mod changes;
mod entries;
mod file;
mod marks;
mod repeats;
mod store;

use std::collections::{BTreeMap, HashSet};

use sbst_io::{Names, normal_form};
use serde::{Deserialize, Serialize};

pub use self::changes::ChangeKind;
pub(crate) use self::entries::{Entries, Entry};
pub(crate) use self::marks::{Cause, Mark};
pub use self::store::Store;
use crate::{Error, Measurement, Result, Unit};

/// The results of a benchmark suite over versions, oldest first.
///
/// A benchmark has at most one measurement in a version, and may be missing from any.
///
/// ```
/// # use bench_prioritizer::{History, Measurement};
/// let mut history = History::default();
/// history.record("1.0", &[Measurement::new("parse", 120.0, "ns/op")])?;
/// history.record("1.1", &[Measurement::new("parse", 0.15, "us/op")])?;
/// assert!(history.versions().eq(["1.0", "1.1"]));
/// # Ok::<(), bench_prioritizer::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(into = "Versions", try_from = "Versions")]
pub struct History {
    version_names: Names,
    pub(crate) versions: Vec<Entries>,
    pub(crate) benchmarks: Names,
    /// For each benchmark, the latest version that has it, and its place there.
    latest: Vec<(usize, usize)>,
    unit_names: Names,
    pub(crate) units: Vec<Unit>,
    /// By version and benchmark.
    pub(crate) marks: BTreeMap<(usize, usize), Mark>,
    repeated_rows: usize,
}

impl History {
    /// The names of the versions, oldest first.
    pub fn versions(&self) -> impl ExactSizeIterator<Item = &str> {
        self.version_names.iter()
    }

    /// The names of all benchmarks that any version has.
    pub fn benchmarks(&self) -> impl ExactSizeIterator<Item = &str> {
        self.benchmarks.iter()
    }

    /// The measurements of one version; none if there is no such version.
    pub fn measurements(&self, version: &str) -> impl Iterator<Item = Measurement> {
        let entries = self.version_names.find(version).map(|version| self.versions[version].iter());
        entries.into_iter().flatten().map(|entry| self.spell_out(entry))
    }

    /// The measurements of one benchmark with their versions, oldest first.
    pub fn series(&self, benchmark: &str) -> impl Iterator<Item = (&str, Measurement)> {
        let benchmark = self.benchmarks.find(benchmark);
        self.versions().zip(&self.versions).filter_map(move |(version, entries)| {
            Some((version, self.spell_out(entries.get(entries.position(benchmark?)?))))
        })
    }

    /// Adds measurements to a version, which becomes the latest if it is new.
    ///
    /// They replace what the version had for the same benchmarks and leave the rest, so recording
    /// twice counts once, and a suite can be recorded in parts. An error changes nothing.
    pub fn record(&mut self, version: &str, measurements: &[Measurement]) -> Result<()> {
        let version = version.trim();
        let mut names = HashSet::new();
        for Measurement { benchmark, value, error, change, seconds, .. } in measurements {
            let sizes = [error, change, seconds].into_iter().flatten();
            let problem = if version.is_empty() || benchmark.trim().is_empty() {
                "a name is empty"
            } else if !names.insert(normal_form(benchmark.trim())) {
                "it is given twice"
            } else if sizes.clone().chain(value).any(|number| number.is_infinite()) {
                "a number is infinite"
            } else if sizes.clone().any(|&size| size < 0.0) {
                "its error, change or duration is negative"
            } else {
                continue;
            };
            let (version, benchmark) = (version.to_owned(), benchmark.clone());
            return Err(Error::Measurement { version, benchmark, problem: problem.to_owned() });
        }
        for &Measurement { ref benchmark, ref unit, value, error, change, seconds } in measurements
        {
            let (benchmark, unit) = self.intern(benchmark.trim(), unit.trim());
            self.put(version, Entry { benchmark, unit, value, error, change, seconds });
        }
        Ok(())
    }

    /// Gives the past of `old` to `new`, which may have results of its own in other versions.
    /// Renaming a second time does nothing.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        let (old, new) = (old.trim(), new.trim());
        let refuse = |problem| Error::Rename { old: old.to_owned(), new: new.to_owned(), problem };
        let Some(renamed) = self.benchmarks.find(old) else {
            let is_done = self.benchmarks.find(new).is_some();
            return if is_done { Ok(()) } else { Err(refuse("the history has neither".into())) };
        };
        if new.is_empty() {
            return Err(refuse("the new name is empty".into()));
        }
        let mut after = Self::default();
        for (version, entries) in self.versions().zip(&self.versions) {
            for entry in entries.iter() {
                let own = &self.benchmarks[entry.benchmark];
                let name = if entry.benchmark == renamed { new } else { own };
                let (benchmark, unit) = after.intern(name, &self.unit_names[entry.unit]);
                if after.put(version, Entry { benchmark, unit, ..entry }).is_some() {
                    return Err(refuse(format!("version `{version}` has results for both")));
                }
            }
        }
        for (version, own, mark) in self.named_marks() {
            let name = if own == self.benchmarks[renamed] { new } else { &own };
            after.mark(&version, name, Some(mark));
        }
        *self = after;
        Ok(())
    }

    #[inline]
    fn intern(&mut self, benchmark: &str, unit: &str) -> (usize, usize) {
        let unit_number = self.unit_names.intern(unit);
        if unit_number == self.units.len() {
            self.units.push(Unit::new(unit));
        }
        (self.benchmarks.intern(benchmark), unit_number)
    }

    /// Stores an entry whose names were just interned, and returns the one that it replaces.
    #[inline]
    fn put(&mut self, version: &str, entry: Entry) -> Option<Entry> {
        let version = self.version_names.intern(version);
        if version == self.versions.len() {
            if let Some(finished) = self.versions.last_mut() {
                finished.shrink_to_fit();
            }
            self.versions.push(Entries::default());
        }
        let entries = &mut self.versions[version];
        let end = entries.len();
        let place = match self.latest.get_mut(entry.benchmark) {
            Some(&mut (latest, place)) if latest == version => place,
            Some(&mut (latest, _)) if latest > version => {
                entries.position(entry.benchmark).unwrap_or(end)
            }
            Some(latest) => {
                *latest = (version, end);
                end
            }
            None => {
                self.latest.push((version, end));
                end
            }
        };
        let replaced = (place < end).then(|| entries.get(place));
        entries.set(place, entry);
        replaced
    }

    fn spell_out(&self, entry: Entry) -> Measurement {
        let Entry { benchmark, unit, value, error, change, seconds } = entry;
        let (benchmark, unit) = (self.benchmarks[benchmark].into(), self.unit_names[unit].into());
        Measurement { benchmark, value, unit, error, change, seconds }
    }
}

/// A history as serde sees it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Versions {
    Plain(Rows),
    Marked { versions: Rows, levels: Vec<(String, String, Mark)> },
}

type Rows = Vec<(String, Vec<Measurement>)>;

impl From<History> for Versions {
    fn from(history: History) -> Self {
        let spell_out = |version: &str| (version.into(), history.measurements(version).collect());
        let (versions, levels) =
            (history.versions().map(spell_out).collect(), history.named_marks());
        if levels.is_empty() { Self::Plain(versions) } else { Self::Marked { versions, levels } }
    }
}

impl TryFrom<Versions> for History {
    type Error = Error;

    fn try_from(versions: Versions) -> Result<Self> {
        let (versions, levels) = match versions {
            Versions::Plain(versions) => (versions, Vec::new()),
            Versions::Marked { versions, levels } => (versions, levels),
        };
        let mut history = Self::default();
        for (version, measurements) in &versions {
            history.record(version, measurements)?;
        }
        for (version, benchmark, mark) in levels {
            history.mark(&version, &benchmark, Some(mark));
        }
        Ok(history)
    }
}
