//! What a run writes to its history.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use sbst_io::normal_form;

use crate::{Measurement, Result, Store};

/// Storing rewrites the file. It may take one part in this many of a run's time.
const RUN_TO_STORE: u32 = 20;

pub(super) struct Ledger<'a> {
    destination: Option<(&'a Store, &'a str)>,
    waiting: Vec<Measurement>,
    next_store: Instant,
}

impl<'a> Ledger<'a> {
    pub fn new(destination: Option<(&'a Store, &'a str)>) -> Self {
        Self { destination, waiting: Vec::new(), next_store: Instant::now() }
    }

    /// Takes the rows of one target, and stores them unless that has just been done.
    pub fn add(&mut self, rows: Vec<Measurement>, took: Option<Duration>) -> Result<()> {
        let seconds = took.map(|took| (took.as_secs_f64() / rows.len() as f64 * 1e3).ceil() / 1e3);
        self.waiting.extend(rows.into_iter().map(|row| Measurement { seconds, ..row }));
        if took.is_some() && Instant::now() >= self.next_store { self.store() } else { Ok(()) }
    }

    pub fn store(&mut self) -> Result<()> {
        let mut rows = std::mem::take(&mut self.waiting);
        let Some((store, version)) = self.destination else { return Ok(()) };
        let start = Instant::now();
        store.update(|history| {
            // A second run of a version must not wipe out what the first one found.
            let stored: Vec<_> = history.measurements(version.trim()).collect();
            let with = |has: fn(&Measurement) -> bool| -> HashSet<_> {
                stored
                    .iter()
                    .filter(|row| has(row))
                    .map(|row| normal_form(&row.benchmark))
                    .collect()
            };
            let (valued, present) = (with(|row| row.value.is_some()), with(|_| true));
            rows.retain(|row| {
                let better = if row.seconds.is_some() { &valued } else { &present };
                row.value.is_some() || !better.contains(&normal_form(&row.benchmark))
            });
            history.record(version, &rows)
        })?;
        if !rows.is_empty() {
            self.next_store = Instant::now() + start.elapsed() * RUN_TO_STORE;
        }
        Ok(())
    }
}
