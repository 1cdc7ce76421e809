//! Gathers the attempts at tests as they end, so that their profiles do not fill the disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::SystemTime;

use foldhash::HashMap;

use super::symbols;
use super::traces::Code;
use crate::context::Context;
use crate::runner::{Ran, Results};
use crate::symbol::tidy;
use crate::trace::Seen;
use crate::{Error, Result, Status};

pub struct Attempts<'a> {
    context: &'a Context<'a>,
    code: &'a mut Code,
    /// nextest's name for each test binary.
    binaries: HashMap<&'a Path, &'a str>,
    ended: BufReader<File>,
    tests: BTreeMap<String, Ran>,
    seen: Seen,
}

impl<'a> Attempts<'a> {
    pub fn new(
        context: &'a Context<'a>,
        code: &'a mut Code,
        binaries: HashMap<&'a Path, &'a str>,
    ) -> Result<Self> {
        context.write("runs/.keep", "")?;
        let path = context.write("ended", "")?;
        let ended = BufReader::new(File::open(&path).map_err(|cause| Error::file(&path, cause))?);
        Ok(Self { context, code, binaries, ended, tests: BTreeMap::new(), seen: Seen::default() })
    }

    /// Takes the attempts that have ended since the last call.
    pub fn gather(&mut self) {
        for folder in (&mut self.ended).lines().map_while(Result::ok).collect::<Vec<_>>() {
            self.add(Path::new(&folder));
        }
    }

    /// `has_failed` is nextest's verdict. If we have `stopped` it, the last attempts show nothing.
    pub fn finish(mut self, has_failed: bool, stopped: bool) -> Results {
        if !stopped {
            // What has not ended by now was killed, as for taking too long.
            let folders = fs::read_dir(self.context.scratch.join("runs")).into_iter().flatten();
            folders.flatten().for_each(|entry| _ = self.add(&entry.path()));
        }
        if let Some(version) = self.code.unknown_version {
            log::warn!(
                "this toolchain writes version {version} of LLVM's profiles, which this sbst cannot \
                 read, so its tests run after every change"
            );
        }
        let mut tests: Vec<_> = self.tests.into_values().collect();
        if !has_failed && !stopped {
            // A retry has passed, and the user's settings allow that.
            tests.iter_mut().for_each(|test| test.status = Status::Passed);
        }
        Results { tests, has_failed, seen: self.seen }
    }

    fn add(&mut self, folder: &Path) -> Option<()> {
        let started = fs::read_to_string(folder.join("started")).ok()?;
        let mut words = started.split('\0');
        let binary = self.binaries.get(Path::new(words.next()?))?;
        let own_name = words.find(|word| !word.starts_with("--"))?;
        let name = format!("{binary} {own_name}");
        let test = self.tests.entry(name.clone()).or_insert_with(|| {
            let trace = own_name.split("::").map(symbols::made_test).collect();
            Ran { name, status: Status::Passed, seconds: 0.0, trace, branches: Vec::new() }
        });
        if !fs::read(folder.join("ended")).is_ok_and(|status| status == b"0\n") {
            test.status = Status::Failed;
        }
        let time = |name| folder.join(name).metadata().and_then(|own| own.modified());
        let end = time("ended").unwrap_or(SystemTime::now());
        // The clock of files is coarse, and no process takes no time.
        let taken = end.duration_since(time("started").ok()?).unwrap_or_default();
        test.seconds = taken.as_secs_f64().max(0.001);
        self.code.add(self.context, folder, test, &mut self.seen);
        tidy(&mut test.trace);
        fs::remove_dir_all(folder).ok()
    }
}
