//! The records in `.sbst/`.
//!
//! Each command has its own, in files that start with a hash of its words: `HASH.tests`, and
//! `HASH.2-of-8.tests` for what a shard ran. A file has one line of text with the format's name, its
//! version, the release and a checksum, and then the [`Record`] as postcard writes it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sbst_io::{WriteLock, write_atomically};
use sbst_traits::Format;

use crate::record::Record;
use crate::symbol::Fingerprint;
use crate::tree::Tree;
use crate::{Error, Reason, Result, Shard};

const FORMAT: Format = Format::new("sbst-test-record", &[]);
const RELEASE: &str = env!("CARGO_PKG_VERSION");
const ENDING: &str = ".tests";

pub struct Store {
    folder: PathBuf,
    command: String,
}

/// A record as it was found.
pub struct Stored {
    pub path: PathBuf,
    /// Of how many shards it is one, if it is.
    pub shard_count: Option<u16>,
    pub record: Record,
}

impl Store {
    pub fn new(root: &Path, command: &[OsString]) -> Self {
        let add = |all: Fingerprint, word: &OsString| all.and(word.as_encoded_bytes());
        let hash = command.iter().fold(Fingerprint::default(), add);
        Self { folder: root.join(".sbst"), command: format!("{:016x}", hash.0) }
    }

    /// The store of the command that ran last.
    pub fn latest(root: &Path) -> Result<Self> {
        let folder = root.join(".sbst");
        let age =
            |name: &String| folder.join(name).metadata().and_then(|file| file.modified()).ok();
        let name =
            names(&folder).into_iter().max_by_key(age).ok_or(Error::NoRecord(folder.clone()))?;
        Ok(Self { command: name.split('.').next().unwrap_or_default().into(), folder })
    }

    /// Makes other runs of this command wait.
    pub fn lock(&self) -> Result<WriteLock> {
        fs::create_dir_all(&self.folder).map_err(|cause| Error::file(&self.folder, cause))?;
        let rules = self.folder.join(".gitignore");
        if !rules.exists() {
            write_atomically(rules, b"*\n")?;
        }
        Ok(WriteLock::acquire(self.path(None))?)
    }

    /// The command's records, and the files among them that cannot be read.
    ///
    /// Such a file may have held a failure, so the others are then of no use either.
    pub fn load(&self) -> (Vec<Stored>, Vec<PathBuf>) {
        let (mut records, mut damaged) = (Vec::new(), Vec::new());
        for name in names(&self.folder).into_iter().filter(|name| name.starts_with(&self.command)) {
            let count = name.trim_end_matches(ENDING).split_once("-of-").map(|parts| parts.1);
            let shard_count = count.and_then(|count| count.parse().ok());
            let path = self.folder.join(name);
            match fs::read(&path)
                .map_err(|cause| cause.to_string())
                .and_then(|bytes| decode(&bytes, RELEASE))
            {
                Ok(record) => records.push(Stored { path, shard_count, record }),
                Err(problem) => {
                    log::warn!(
                        "{} cannot be read, so all tests are due: {problem}",
                        path.display()
                    );
                    damaged.push(path);
                }
            }
        }
        if !damaged.is_empty() {
            records
                .iter_mut()
                .for_each(|stored| distrust(&mut stored.record, "a record was damaged"));
        }
        (records, damaged)
    }

    pub fn save(&self, record: &Record, shard: Option<Shard>) -> Result<()> {
        let path = self.path(shard);
        let body = postcard::to_stdvec(record)
            .map_err(|cause| Error::file(&path, std::io::Error::other(cause)))?;
        let checksum = Fingerprint::of(&body).0;
        let head = format!("{} {} {RELEASE} {checksum:016x}\n", FORMAT.name(), FORMAT.version());
        Ok(write_atomically(path, &[head.as_bytes(), &body].concat())?)
    }

    /// Removes files whose content is now in the command's main record.
    pub fn remove(&self, merged: &[PathBuf]) -> Result<()> {
        for path in merged.iter().filter(|&path| *path != self.path(None)) {
            fs::remove_file(path).map_err(|cause| Error::file(path, cause))?;
        }
        Ok(())
    }

    fn path(&self, shard: Option<Shard>) -> PathBuf {
        let part = shard.map(|shard| format!(".{}-of-{}", shard.number(), shard.count()));
        self.folder.join(format!("{}{}{ENDING}", self.command, part.unwrap_or_default()))
    }
}

/// The names of the records in `folder`, in order.
fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(ENDING)).collect();
    names.sort_unstable();
    names
}

fn decode(bytes: &[u8], own_release: &str) -> Result<Record, String> {
    let end = bytes.iter().take(200).position(|&byte| byte == b'\n').ok_or("it is no record")?;
    let (head, body) = (String::from_utf8_lossy(&bytes[..end]), &bytes[end + 1..]);
    let [name, version, release, checksum] = head.split(' ').collect::<Vec<_>>()[..] else {
        return Err("it is no record".into());
    };
    let version = version.parse().map_err(|_| "it is no record")?;
    FORMAT
        .check_name(name)
        .and(FORMAT.check_version(version))
        .map_err(|error| error.to_string())?;
    if checksum != format!("{:016x}", Fingerprint::of(body).0) {
        return Err("it is damaged".into());
    }
    let mut record: Record = postcard::from_bytes(body).map_err(|error| error.to_string())?;
    if release != own_release {
        // Another release may cut the code into other units. Times and failures still hold.
        record.tree = Tree::default();
        distrust(&mut record, "another release of sbst recorded it");
    }
    Ok(record)
}

fn distrust(record: &mut Record, why: &str) {
    let reason = Reason::Unsure(why.into());
    record.tests.values_mut().for_each(|test| _ = test.due.get_or_insert(reason.clone()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    /// A run of `tests/pytest/project` with `--branches`, in which `test_width` failed.
    const VERSION_1: &[u8] = include_bytes!("../tests/records/version-1.tests");
    const TOTAL: &str = "tests/test_cart.py::test_total";
    const WIDTH: &str = "tests/test_shared.py::test_width";

    #[test]
    fn version_1_opens_whole() {
        let record = decode(VERSION_1, "0.1.0").unwrap();
        let due = record.tests.iter().filter_map(|(name, test)| Some((&**name, test.due.clone()?)));
        assert_eq!(due.collect::<Vec<_>>(), [(WIDTH, Reason::Failed)]);
        let (total, units) = (&record.tests[TOTAL], record.tree.units("shop/cart.py"));
        let entered = units.iter().filter(|unit| total.trace.contains(&unit.id));
        let entered: Vec<_> = entered.map(|unit| unit.name.as_str()).collect();
        assert_eq!(entered, ["Cart.__init__", "Cart.add", "Cart.total"]);
        assert!(total.branches.as_ref().is_some_and(|branches| !branches.is_empty()));
        assert!(VERSION_1.ends_with(&postcard::to_stdvec(&record).unwrap()));
    }

    #[test]
    fn a_later_release_keeps_the_times_and_failures_and_runs_everything() {
        let record = decode(VERSION_1, "9.0.0").unwrap();
        assert!(record.tests.values().all(|test| test.due.is_some()));
        assert!(record.tests[TOTAL].past.seconds().is_some_and(|seconds| seconds > 0.0));
        assert_eq!(record.tests[WIDTH].status, Status::Failed);
    }
}
