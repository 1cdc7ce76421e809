//! Any list of commands, on the executors that run trials.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use sbst_io::process::{self, Ending, Finished};
use sbst_traits::{Budget, Deadline, Observer, Progress, StopReason, require};
use serde::{Deserialize, Serialize};

use super::slurm::{Cluster, SlurmSettings};
use super::threads::in_turn;
use crate::Result;
use crate::error::InFile;

/// A program with its arguments, which is never run through a shell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Program {
    pub(super) line: Vec<String>,
    pub(super) directory: PathBuf,
    pub(super) timeout: Option<Duration>,
}

/// How a [`Program`] ended.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ended {
    /// Why it failed, if it did: it could not start, ran out of time, or did not exit with 0.
    pub failure: Option<String>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Program {
    /// The program, and then its arguments. It runs in the current directory, with no time limit.
    pub fn new(line: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let line = line.into_iter().map(Into::into).collect();
        Self { line, directory: ".".into(), timeout: None }
    }

    /// Runs it in this directory, from which a program such as `./generate` is found too.
    pub fn directory(self, directory: impl Into<PathBuf>) -> Self {
        Self { directory: directory.into(), ..self }
    }

    /// Ends its process group after this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    pub(super) fn start(&self, observer: &dyn Observer) -> Result<Finished> {
        require(!self.line.is_empty(), "the command", "empty", "a program and its arguments")?;
        let mut program = PathBuf::from(&self.line[0]);
        if program.components().count() > 1 {
            program = self.directory.join(program).components().collect();
        }
        let mut command = std::process::Command::new(program);
        command.args(&self.line[1..]).current_dir(&self.directory);
        Ok(process::run(&mut command, self.timeout, observer)?)
    }

    /// `None` if `observer` cut it short.
    pub(super) fn run(&self, observer: &dyn Observer) -> Option<Ended> {
        match self.start(observer) {
            Ok(ended) if ended.ending == Ending::Cancelled => None,
            Ok(ended) => {
                let failure = (!ended.succeeded()).then(|| ended.ending.to_string());
                Some(Ended { failure, stdout: ended.stdout, stderr: ended.stderr })
            }
            Err(error) => Some(Ended { failure: Some(error.to_string()), ..Ended::default() }),
        }
    }
}

/// Runs a list of programs, on this machine or on Slurm. One that fails does not stop the others.
///
/// ```
/// use tuning_gain::execute::{Batch, Program};
///
/// let programs = ["--version", "--no-such-option"].map(|flag| Program::new(["cargo", flag]));
/// let ran = Batch::new(programs).threads(2).run()?;
/// assert!(ran.ended[0].as_ref().unwrap().stdout.starts_with("cargo"));
/// assert!(ran.ended[1].as_ref().unwrap().failure.is_some());
/// # Ok::<(), tuning_gain::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Batch<'a> {
    programs: Vec<Program>,
    budget: Budget,
    threads: usize,
    observer: &'a dyn Observer,
}

/// What became of a [`Batch`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ran {
    /// For each program, in order. `None` if it was not begun, or was cut short.
    pub ended: Vec<Option<Ended>>,
    /// `Converged` if all have ended, and otherwise why not.
    pub stop: StopReason,
}

type Report<'a> = dyn Fn(usize, Ended) + Sync + 'a;

impl<'a> Batch<'a> {
    /// These programs, one at a time, with no limit.
    pub fn new(programs: impl IntoIterator<Item = Program>) -> Self {
        let programs = programs.into_iter().collect();
        Self { programs, budget: Budget::unlimited(), threads: 1, observer: &() }
    }

    /// Sets the limit, which can only be a time. Programs that still run by then are ended.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets how many run at a time on this machine; 0 is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Reports each program that has ended, and stops when the observer cancels.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Runs them here. Fails only if a setting cannot work.
    pub fn run(&self) -> Result<Ran> {
        self.run_by(&|programs, clock, report| {
            in_turn(programs.len(), self.threads, clock, &|at, observer| {
                if let Some(ended) = programs[at].run(observer) {
                    report(at, ended);
                }
                Ok(())
            })
        })
    }

    /// Runs them as job arrays; for `worker` and `folder`, see [`Slurm::new`](super::Slurm::new). A
    /// program whose task was preempted runs again. Jobs that an earlier batch left in `folder` are
    /// cancelled. Fails if Slurm refuses the jobs, or if they give no results.
    pub fn run_on_slurm(
        &self,
        settings: SlurmSettings,
        worker: impl IntoIterator<Item = impl Into<String>>,
        folder: impl AsRef<Path>,
    ) -> Result<Ran> {
        let folder = std::path::absolute(&folder).in_file(folder.as_ref())?.join("slurm-batch");
        let cluster = Cluster::new(settings, worker.into_iter().map(Into::into).collect(), folder)?;
        self.run_by(&|programs, clock, report| cluster.run_programs(programs, clock, report))
    }

    fn run_by(&self, executor: &Executor<'_>) -> Result<Ran> {
        let budget = &self.budget;
        budget.time_alone()?;
        let mut programs = self.programs.clone();
        for Program { directory, .. } in &mut programs {
            *directory = std::path::absolute(Path::new(".").join(&directory)).in_file(directory)?;
        }
        let (clock, total) = (Deadline::new(self.observer, budget.time), programs.len() as u64);
        let results = Mutex::new((vec![None; programs.len()], 0));
        executor(&programs, &clock.quiet(), &|at, ended| {
            let (all, done) = &mut *results.lock().expect("no observer has panicked");
            all[at] = Some(ended);
            *done += 1;
            clock.progress(&Progress { done: *done, total: Some(total), best: &[] });
        })?;
        let (ended, done) = results.into_inner().expect("no observer has panicked");
        let cut_short = clock.reason().unwrap_or(StopReason::Cancelled);
        Ok(Ran { ended, stop: if done == total { StopReason::Converged } else { cut_short } })
    }
}

/// Runs programs until an observer cancels, and reports each once, by its place in the list.
type Executor<'a> = dyn Fn(&[Program], &dyn Observer, &Report<'_>) -> Result<()> + 'a;
