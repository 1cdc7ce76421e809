//! What a run writes to its history.

use std::collections::HashMap;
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

    /// Takes the rows of one target, and stores them unless that has just been done.
    pub fn add(&mut self, rows: Vec<Measurement>, took: Option<Duration>) -> Result<()> {
        let seconds = took.map(|took| (took.as_secs_f64() / rows.len() as f64 * 1e3).ceil() / 1e3);
        self.waiting.extend(rows.into_iter().map(|row| Measurement { seconds, ..row }));
        if took.is_some() && self.pause.cancelled() { self.store() } else { Ok(()) }
    }

    pub fn store(&mut self) -> Result<()> {
        let mut rows = std::mem::take(&mut self.waiting);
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
