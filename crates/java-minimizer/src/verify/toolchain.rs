//! What serves one snapshot after another: a scratch folder, a warm compiler, and the results of
//! work that need not be done twice.

use std::cell::RefCell;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use foldhash::HashMap;
use java_model::{Jdk, files_under};
use sbst_io::process;
use sbst_traits::Observer;
use tempfile::TempDir;

use super::archive;
use super::resident::{self, Compilation, JVM_OPTIONS, Resident, TIMEOUT};
use super::trial::Trial;
use crate::error::at;
use crate::output::put;
use crate::{Error, IndexMap};

/// How many compilations are remembered, each with its class files.
const REMEMBERED: usize = 32;

type ClassFiles = Vec<(PathBuf, Vec<u8>)>;

pub(crate) struct Toolchain {
    pub jdk: Jdk,
    compiler: RefCell<Option<Resident>>,
    compilations: RefCell<IndexMap<u64, (Compilation, ClassFiles)>>,
    /// By the digest of all that a run can see.
    pub(super) trials: RefCell<HashMap<u64, Trial>>,
    /// The last field, so that the compiler has left it when it is removed.
    folder: TempDir,
}

impl Toolchain {
    /// What makes a later compiler start sooner is kept in `cache`.
    pub fn new(
        jdk: Option<&Jdk>,
        cache: Option<&Path>,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let (compilations, trials) = Default::default();
        let jdk = jdk.ok_or(Error::NoJdk)?.clone();
        let folder = TempDir::with_prefix("sbst-").map_err(at(&env::temp_dir()))?;
        let archive =
            cache.and_then(|cache| archive::find_or_make(&jdk, cache, folder.path(), observer));
        // It warms up while the sources are checked out and read.
        let compiler = (jdk.version() >= resident::FIRST_JDK)
            .then(|| Resident::start(&jdk, folder.path(), archive));
        let compiler = RefCell::new(compiler.transpose()?);
        Ok(Self { jdk, compiler, compilations, trials, folder })
    }

    /// From now on, each test runs again even if all that it can see is as before.
    pub fn forget_trials(&self) {
        self.trials.borrow_mut().clear();
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Fills the empty folder `classes`: from memory if `inputs` is the digest of an earlier call,
    /// and otherwise by running `javac` in the scratch folder with the arguments from `prepare`.
    pub(super) fn compile(
        &self,
        inputs: u64,
        classes: &Path,
        prepare: impl FnOnce() -> Result<Vec<OsString>, Error>,
        observer: &dyn Observer,
    ) -> Result<Compilation, Error> {
        let mut known = self.compilations.borrow_mut();
        if let Some((verdict, files)) = known.get(&inputs) {
            files.iter().try_for_each(|(path, bytes)| put(path, bytes))?;
            return Ok(verdict.clone());
        }
        let verdict = self.javac(&prepare()?, observer)?;
        if !matches!(verdict, Compilation::Aborted(_)) {
            let files = files_under(classes, &mut Vec::new())?.into_iter();
            let files = files.map(|path| Ok((path.clone(), fs::read(&path).map_err(at(&path))?)));
            known.insert(inputs, (verdict.clone(), files.collect::<Result<_, Error>>()?));
            if known.len() > REMEMBERED {
                known.shift_remove_index(0);
            }
        }
        Ok(verdict)
    }

    fn javac(&self, arguments: &[OsString], observer: &dyn Observer) -> Result<Compilation, Error> {
        if self.jdk.version() < resident::FIRST_JDK {
            return self.javac_alone(arguments, observer);
        }
        let start = || Resident::start(&self.jdk, self.folder(), None);
        let mut compiler = self.compiler.take().map_or_else(start, Ok)?;
        let verdict = compiler.compile(arguments, observer)?;
        self.compiler.replace((!matches!(verdict, Compilation::Aborted(_))).then_some(compiler));
        Ok(verdict)
    }

    fn javac_alone(
        &self,
        arguments: &[OsString],
        observer: &dyn Observer,
    ) -> Result<Compilation, Error> {
        let mut javac = Command::new(self.jdk.tool("javac"));
        javac.current_dir(self.folder()).args(JVM_OPTIONS.map(|option| format!("-J{option}")));
        let finished = process::run(javac.args(arguments), Some(TIMEOUT), observer)?;
        Ok(if finished.succeeded() {
            Compilation::Accepted
        } else if finished.stderr.contains(": error: ") {
            Compilation::Rejected(finished.stderr)
        } else {
            Compilation::Aborted(format!("{}: {}", finished.ending, finished.last_words()))
        })
    }
}

/// Good only within one process.
pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The files of a class path, each with its size and time, which tell whether it has changed.
pub(crate) fn stamps(classpath: &[PathBuf]) -> Vec<(PathBuf, u64, SystemTime)> {
    let files = classpath.iter().flat_map(|entry| files_under(entry, &mut Vec::new())).flatten();
    let stamps = files.filter_map(|file| {
        let facts = file.metadata().ok()?;
        Some((file.canonicalize().ok()?, facts.len(), facts.modified().ok()?))
    });
    stamps.collect()
}
