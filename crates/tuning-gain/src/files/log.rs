//! Files of JSON lines that only grow. A line counts once its line break is there, so a kill or a
//! full disk costs at most the line that was being written.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::InFile;
use crate::{Error, Result};

/// Only a power cut needs a sync, and trials quicker than this are cheaper to repeat than to sync.
const SYNC_PAUSE: Duration = Duration::from_secs(1);

/// The end of the last whole line that was read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    bytes: u64,
    lines: u64,
}

/// Reads the whole lines from `position` on.
pub(crate) fn read_lines<T: DeserializeOwned>(
    path: &Path,
    position: &mut Position,
    mut each: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let mut file = BufReader::new(File::open(path).in_file(path)?);
    file.seek(SeekFrom::Start(position.bytes)).in_file(path)?;
    let mut line = Vec::new();
    while file.read_until(b'\n', &mut line).in_file(path)? > 0 && line.ends_with(b"\n") {
        position.bytes += line.len() as u64;
        position.lines += 1;
        let damage =
            |error| Error::file(path, format_args!("line {} is damaged ({error})", position.lines));
        each(serde_json::from_slice(&line).map_err(damage)?)?;
        line.clear();
    }
    Ok(())
}

pub(crate) struct Log {
    file: File,
    path: PathBuf,
    synced: Instant,
    /// After a failed write, another line would run into the torn one.
    is_torn: bool,
}

impl Log {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path).in_file(path)?;
        Ok(Self { file, path: path.to_owned(), synced: Instant::now(), is_torn: false })
    }

    /// Keeps other writers out until this is dropped, on file systems that have locks.
    pub fn lock(&self) -> Result<()> {
        match self.file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::file(&self.path, "another run is using it"))
            }
            _ => Ok(()),
        }
    }

    /// Whether the file starts with `start`, or was cut short within it.
    pub fn starts_like(&self, start: &[u8]) -> Result<bool> {
        let mut found = Vec::new();
        File::open(&self.path)
            .and_then(|file| file.take(start.len() as u64).read_to_end(&mut found))
            .in_file(&self.path)?;
        Ok(start.starts_with(&found))
    }

    /// Reads all lines, and cuts off a torn one at the end.
    pub fn recover<T: DeserializeOwned>(
        &mut self,
        each: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut position = Position::default();
        read_lines(&self.path, &mut position, each)?;
        self.cut_at(position)
    }

    pub fn cut_at(&mut self, position: Position) -> Result<()> {
        File::options()
            .write(true)
            .open(&self.path)
            .and_then(|file| file.set_len(position.bytes))
            .in_file(&self.path)
    }

    pub fn append(&mut self, record: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(record).in_file(&self.path)?;
        line.push(b'\n');
        if std::mem::replace(&mut self.is_torn, true) {
            return Err(Error::file(&self.path, "a write to it has failed; is the disk full?"));
        }
        self.file.write_all(&line).in_file(&self.path)?;
        self.is_torn = false;
        if self.synced.elapsed() >= SYNC_PAUSE { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file.sync_data().in_file(&self.path)
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is just starting has the file open too.
        let _ = self.file.unlock();
    }
}
