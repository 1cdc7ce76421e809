//! The settings of a call.

use std::ffi::OsString;
use std::path::PathBuf;

use sbst_traits::{Budget, Observer};

use crate::{Echo, Outcome, Result, Shard, Within, call};

/// Runs those tests of `command`, in the current folder, that a change can have broken.
pub fn run(command: impl IntoIterator<Item: Into<OsString>>) -> Result<Outcome> {
    Tests::new(command).run()
}

/// The tests of one command, such as `pytest -q`, and how to choose among them.
#[derive(Clone)]
#[must_use]
pub struct Tests<'a> {
    pub(crate) command: Vec<OsString>,
    pub(crate) folder: PathBuf,
    pub(crate) wants_all: bool,
    pub(crate) wants_branches: bool,
    pub(crate) ignored: Vec<String>,
    pub(crate) shard: Option<Shard>,
    pub(crate) within: Option<Within>,
    pub(crate) echo: Echo,
    pub(crate) budget: Budget,
    pub(crate) threads: usize,
    pub(crate) observer: &'a dyn Observer,
}

impl<'a> Tests<'a> {
    /// `command` is the program and its arguments, as you would run all tests. No shell reads them.
    pub fn new(command: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            folder: ".".into(),
            wants_all: false,
            wants_branches: false,
            ignored: Vec::new(),
            shard: None,
            within: None,
            echo: Echo::default(),
            budget: Budget::unlimited(),
            threads: 0,
            observer: &(),
        }
    }

    /// The project's folder, in which the command runs and `.sbst/` lies. The default is the current one.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Takes every test as due.
    pub fn all(self, wants_all: bool) -> Self {
        Self { wants_all, ..self }
    }

    /// Also records the branches that each test takes, for [`recorded_suite`](crate::recorded_suite).
    /// Tests that have none recorded are then due.
    pub fn branches(self, wants_branches: bool) -> Self {
        Self { wants_branches, ..self }
    }

    /// Files that matter only to tests that are seen to read them, as globs such as `*.md`.
    pub fn ignore(mut self, globs: impl IntoIterator<Item: Into<String>>) -> Self {
        self.ignored.extend(globs.into_iter().map(Into::into));
        self
    }

    /// Takes only one part of the due tests. All parts must start from the same record.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Takes only the likeliest to fail that fit this limit. The others stay due.
    pub fn within(self, limit: Within) -> Self {
        Self { within: Some(limit), ..self }
    }

    /// Where the runner's own output goes.
    pub fn echo(self, echo: Echo) -> Self {
        Self { echo, ..self }
    }

    /// A time after which the runner is interrupted. Tests that have not ended stay due.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The threads that read the project's files. The default, 0, is the caller's rayon pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// May cancel the run, which keeps the results so far.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Chooses the tests, runs them and updates the record.
    ///
    /// If the runner is unknown or a tool for watching it is missing, that is logged as a warning and
    /// the command runs as it is.
    pub fn run(&self) -> Result<Outcome> {
        call::make(self, true)
    }

    /// Only chooses the tests. They are built or loaded to list them, but the record stays as it is.
    pub fn select(&self) -> Result<Outcome> {
        call::make(self, false)
    }
}
