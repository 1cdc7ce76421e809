//! Rounds as Slurm job arrays. The driver and the tasks share only files, each with one writer.

mod queue;
mod tasks;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sbst_traits::{Deadline, Observer, require};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::queue::Queue;
use self::tasks::{Task, Tasks};
use super::{Command, Ended, Executor, Finished, Program};
use crate::{Error, Result, Trial};

/// After this many arrays in a row that give no result, something is wrong with the jobs themselves.
const MOST_FRUITLESS: usize = 3;
/// The queue is asked less often the longer the wait has been.
const PAUSES: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(60));
/// A controller that restarts is back within this time.
const LONGEST_SILENCE: Duration = Duration::from_secs(900);

/// How trials are submitted: the `[slurm]` table of a study file.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SlurmSettings {
    /// Further arguments of `sbatch`, such as `--partition=short` or `--time=4:00:00`.
    pub options: Vec<String>,
    /// The most tasks in an array. The default, 1,000, is within Slurm's default `MaxArraySize`.
    pub tasks: usize,
    /// The most trials that one task runs, one after another. The default is 100.
    pub trials_per_task: usize,
}

impl Default for SlurmSettings {
    fn default() -> Self {
        Self { options: Vec::new(), tasks: 1_000, trials_per_task: 100 }
    }
}

impl SlurmSettings {
    /// The tasks of the next array: as many as are allowed, and so as short as can be. Trials that
    /// do not fit wait for the array after it.
    pub fn pack<'a, T>(&self, trials: &'a [T]) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
        let size = trials.len().div_ceil(self.tasks.max(1)).min(self.trials_per_task);
        trials.chunks(size.max(1)).take(self.tasks)
    }
}

/// Runs a [`Command`]'s trials as job arrays, one array at a time.
///
/// Trials that a cancelled or preempted task left undone are submitted again. If the driver dies,
/// the jobs go on, and the next one picks up their results. A cancellation cancels them.
#[derive(Debug)]
pub struct Slurm {
    command: Command,
    cluster: Cluster,
}

impl Slurm {
    /// `folder` is the study's, which the nodes must see under the same path. `worker` is a command
    /// that calls [`run_task`](Self::run_task) with one more argument, such as `sbst tune task`.
    /// Fails if a setting is 0.
    pub fn new(
        command: Command,
        settings: SlurmSettings,
        worker: impl IntoIterator<Item = impl Into<String>>,
        folder: impl AsRef<Path>,
    ) -> Result<Self> {
        let worker = worker.into_iter().map(Into::into).collect();
        let folder = crate::files::Folder::at(folder.as_ref())?.slurm();
        Ok(Self { command, cluster: Cluster::new(settings, worker, folder)? })
    }

    /// What a node does: runs the trials or programs of a task's file that have no result yet.
    /// Fails if that file cannot be read, or the results cannot be written.
    pub fn run_task(task: impl AsRef<Path>) -> Result<()> {
        tasks::run(task.as_ref())
    }
}

impl Executor for Slurm {
    fn execute(
        &mut self,
        trials: &[Trial],
        observer: &dyn Observer,
        finished: &mut Finished<'_>,
    ) -> Result<()> {
        let ids: Vec<_> = trials.iter().map(|trial| trial.id).collect();
        let task = |places: &[usize]| Task {
            command: Some(self.command.clone()),
            trials: places.iter().map(|&at| trials[at].clone()).collect(),
            ..Task::new()
        };
        let result = self.cluster.work_off(&ids, &task, observer, finished);
        if matches!(result, Err(Error::NothingWorks { .. } | Error::GeneratorChanged { .. })) {
            // These trials are to be tried again, so they must not be found again.
            self.cluster.abandon()?;
        }
        result
    }
}

/// Submits arrays until each piece of work has a result.
#[derive(Debug)]
pub(super) struct Cluster {
    settings: SlurmSettings,
    worker: Vec<String>,
    folder: PathBuf,
}

impl Cluster {
    pub fn new(settings: SlurmSettings, worker: Vec<String>, folder: PathBuf) -> Result<Self> {
        require(settings.tasks > 0, "`tasks`", 0, "at least 1")?;
        require(settings.trials_per_task > 0, "`trials_per_task`", 0, "at least 1")?;
        Ok(Self { settings, worker, folder })
    }

    pub fn run_programs(
        &self,
        programs: &[Program],
        observer: &dyn Observer,
        report: &dyn Fn(usize, Ended),
    ) -> Result<()> {
        // What is left there may be of another list.
        self.abandon()?;
        let task = |places: &[usize]| Task {
            programs: places.iter().map(|&at| (at, programs[at].clone())).collect(),
            ..Task::new()
        };
        self.work_off(&Vec::from_iter(0..programs.len()), &task, observer, &mut |at, ended| {
            report(at, ended);
            Ok(())
        })
    }

    /// Cancels the jobs, and drops their results.
    fn abandon(&self) -> Result<()> {
        let mut tasks = Tasks::new(&self.folder);
        if tasks.exist() {
            let queue = Queue::of(&self.folder, &self.settings.options)?;
            queue.cancel()?;
            wait(&queue, &(), &mut || Ok(()))?;
        }
        tasks.clear()
    }

    /// `task` describes the work at some places of `ids`. Each id is reported at most once.
    fn work_off<T: DeserializeOwned>(
        &self,
        ids: &[usize],
        task: &dyn Fn(&[usize]) -> Task,
        observer: &dyn Observer,
        finished: &mut dyn FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let mut queue = Queue::of(&self.folder, &self.settings.options)?;
        let mut reported = HashSet::new();
        let (mut tasks, mut fruitless) = (Tasks::new(&self.folder), 0);
        let mut waiting = Vec::from_iter(0..ids.len());
        loop {
            let mut report =
                |id, result| if reported.insert(id) { finished(id, result) } else { Ok(()) };
            wait(&queue, observer, &mut || tasks.collect(&mut report))?;
            let before = waiting.len();
            waiting.retain(|&at| !reported.contains(&ids[at]));
            if observer.cancelled() {
                return Ok(());
            } else if waiting.len() < before {
                fruitless = 0;
            } else if fruitless == MOST_FRUITLESS {
                let words = tasks.last_words();
                return Err(Error::Slurm(format!(
                    "{fruitless} arrays in a row ended without a result; {words}"
                )));
            }
            tasks.clear()?;
            if waiting.is_empty() {
                return Ok(());
            }
            let (script, count) = tasks.write(&mut self.settings.pack(&waiting).map(task))?;
            queue.submit(&script, count, &self.settings.options, &self.worker)?;
            fruitless += 1;
        }
    }
}

/// Collects results until the queue has none of our jobs. A cancellation cancels them first.
fn wait(
    queue: &Queue,
    observer: &dyn Observer,
    collect: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let clock = Deadline::new(observer, None);
    let mut answered = Duration::ZERO;
    loop {
        let is_busy = queue.is_busy()?;
        collect()?;
        match is_busy {
            Ok(false) => return Ok(()),
            Ok(true) => answered = clock.elapsed(),
            Err(words) if clock.elapsed() - answered > LONGEST_SILENCE => {
                return Err(Error::Slurm(format!(
                    "squeue keeps failing ({words}); the jobs go on, so start again later"
                )));
            }
            Err(_) => {}
        }
        let pause = Deadline::new(&(), (clock.elapsed() / 20).clamp(PAUSES.0, PAUSES.1));
        while !pause.cancelled() {
            if observer.cancelled() {
                return queue.cancel().and_then(|()| collect());
            }
            std::thread::sleep(PAUSES.0 / 5);
        }
    }
}
