use std::path::{Path, PathBuf};

use sbst_io::{WriteLock, write_atomically};

use super::{History, action, asv, file};
use crate::{Error, Measurement, OtherColumns, Result};

/// A [`History`] kept in a text file that diffs well in git.
///
/// Every update replaces the file at once, so a kill loses nothing that was stored, and readers
/// need no lock. Writers take turns, whether they are threads or processes.
///
/// ```
/// # use bench_prioritizer::{Measurement, Store};
/// # let folder = tempfile::tempdir()?;
/// let store = Store::new(folder.path().join("history.csv"));
/// store.record("1.0", &[Measurement::new("parse", 120.0, "ns/op")])?;
/// store.record("1.0", &[Measurement::new("parse", 118.0, "ns/op")])?;
/// assert_eq!(store.load()?.series("parse").count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Store {
    path: PathBuf,
    columns: OtherColumns,
}

impl Store {
    /// The store in this file, which the first update creates.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), columns: OtherColumns::default() }
    }

    /// Says what the other columns of a plain table mean. Such a table is only read.
    #[must_use]
    pub fn with_columns(self, columns: OtherColumns) -> Self {
        Self { columns, ..self }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The history, which is empty while the file is missing or empty.
    pub fn load(&self) -> Result<History> {
        if self.is_new() {
            return Ok(History::default());
        }
        History::read_with(&self.path, &self.columns)
    }

    /// Stores measurements as [`History::record`] does, and returns the whole history.
    pub fn record(&self, version: &str, measurements: &[Measurement]) -> Result<History> {
        self.update(|history| history.record(version, measurements))
    }

    /// Loads the history, changes it and stores it, while other writers wait.
    ///
    /// A plain table becomes a store, unless some of it would be lost.
    pub fn update(&self, change: impl FnOnce(&mut History) -> Result<()>) -> Result<History> {
        if asv::is_results(&self.path) || action::is_data(&self.path) {
            let reason = "it is another tool's; import it into a history of its own".into();
            return Err(Error::WouldLose { path: self.path.clone(), reason });
        }
        let _lock = WriteLock::acquire(&self.path)?;
        let mut history = if self.is_new() { History::default() } else { self.load_all()? };
        change(&mut history)?;
        write_atomically(&self.path, history.to_csv().as_bytes())?;
        Ok(history)
    }

    /// Starts the store with `past`. It is an error if it has a version already.
    pub fn import(&self, past: History) -> Result<History> {
        self.update(|history| {
            if history.versions().len() > 0 {
                let reason = "it has versions already; import into a new file".into();
                return Err(Error::WouldLose { path: self.path.clone(), reason });
            }
            *history = past;
            Ok(())
        })
    }

    fn is_new(&self) -> bool {
        match self.path.metadata() {
            Ok(file) => file.is_file() && file.len() == 0,
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        }
    }

    /// The history, if it is all that the file holds.
    fn load_all(&self) -> Result<History> {
        let (history, table) = file::read(&self.path, &self.columns)?;
        let own_lines = usize::from(file::stated_format(&table).is_some());
        let loss = if let Some(name) = file::other_column(&table) {
            format!("its column `{name}`")
        } else if table.title().lines().count() > own_lines {
            "the text above its header".to_owned()
        } else if table.has_total_row() {
            "its row of totals".to_owned()
        } else if history.repeated_rows() > 0 {
            "the rows that repeat a benchmark within a version".to_owned()
        } else {
            return Ok(history);
        };
        let reason = format!("that would lose {loss}; remove that or use another file");
        Err(Error::WouldLose { path: self.path.clone(), reason })
    }
}
