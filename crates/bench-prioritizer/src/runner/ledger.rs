//! What a run writes to its history.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use sbst_io::normal_form;
use sbst_traits::{Deadline, Observer};

use crate::history::Mark;
use crate::{Measurement, Result, Store};

/// Storing rewrites the file. It may take one part in this many of a run's time.
const RUN_TO_STORE: u32 = 20;

pub(super) struct Ledger<'a> {
    destination: Option<(&'a Store, &'a str)>,
    waiting: Vec<Measurement>,
    /// The levels that benchmarks begin, or do not.
    pub marks: Vec<(String, Option<Mark>)>,
    /// Until it ends, rows wait.
    pause: Deadline<'static>,
}

impl<'a> Ledger<'a> {
    pub fn new(destination: Option<(&'a Store, &'a str)>) -> Self {
        let pause = Deadline::new(&(), Duration::ZERO);
        Self { destination, waiting: Vec::new(), marks: Vec::new(), pause }
    }

    /// Takes the rows of one target, and stores them unless that has just been done. The rows of a
    /// second measurement replace those of the first.
    pub fn add(&mut self, rows: Vec<Measurement>, took: Option<Duration>) -> Result<()> {
        let seconds = took.map(|took| (took.as_secs_f64() / rows.len() as f64 * 1e3).ceil() / 1e3);
        self.waiting.extend(rows.into_iter().map(|row| Measurement { seconds, ..row }));
        if took.is_some() && self.pause.cancelled() { self.store() } else { Ok(()) }
    }

    pub fn store(&mut self) -> Result<()> {
        let (mut rows, mut seen) = (std::mem::take(&mut self.waiting), HashSet::new());
        rows.reverse();
        rows.retain(|row| seen.insert(row.benchmark.clone()));
        rows.reverse();
        let Some((store, version)) = self.destination else { return Ok(()) };
        let clock = Deadline::new(&(), None);
        store.update(|history| {
            // A second run of a version must not wipe out what the first one found.
            let has_value: HashMap<_, _> = (history.measurements(version.trim()))
                .map(|row| (normal_form(&row.benchmark).into_owned(), row.value.is_some()))
                .collect();
            rows.retain(|row| match has_value.get(&*normal_form(&row.benchmark)) {
                None => true,
                Some(false) => row.value.is_some() || row.seconds.is_some(),
                Some(true) => row.value.is_some(),
            });
            history.record(version, &rows)?;
            self.marks.iter().for_each(|(benchmark, mark)| history.mark(version, benchmark, *mark));
            Ok(())
        })?;
        if !rows.is_empty() {
            self.pause = Deadline::new(&(), clock.elapsed() * RUN_TO_STORE);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_measurement_replaces_a_row_that_still_waits() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path().join("history.csv"));
        let mut ledger = Ledger::new(Some((&store, "1")));
        for value in [3.0, 2.0] {
            ledger.add(vec![Measurement::new("a", value, "ms")], None).unwrap();
        }
        ledger.store().unwrap();
        assert!(store.load().unwrap().series("a").map(|(_, row)| row.value).eq([Some(2.0)]));
    }
}
