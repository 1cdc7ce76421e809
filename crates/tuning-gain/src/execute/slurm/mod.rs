//! Rounds as Slurm job arrays. The driver and the tasks share only files, each with one writer.

mod queue;
mod tasks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sbst_traits::{Observer, require};
use serde::Deserialize;

use self::queue::Queue;
use self::tasks::Tasks;
use super::{Command, Executor, Finished};
use crate::{Error, Outcome, Result, Trial};

/// After this many arrays in a row that give no result, something is wrong with the jobs themselves.
const MOST_FRUITLESS: usize = 3;
/// The queue is asked less often the longer the wait has been.
const PAUSES: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(60));
/// A controller that restarts is back within this time.
const LONGEST_SILENCE: Duration = Duration::from_secs(900);

/// How trials are submitted: the `[slurm]` table of a study file.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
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
    settings: SlurmSettings,
    worker: Vec<String>,
    folder: PathBuf,
}

impl Slurm {
    /// `folder` is the study's, which the nodes must see under the same path. `worker` is a command
    /// that calls [`run_task`](Self::run_task) with one more argument, such as `sbst tune task`.
    pub fn new(
        command: Command,
        settings: SlurmSettings,
        worker: impl IntoIterator<Item = impl Into<String>>,
        folder: impl AsRef<Path>,
    ) -> Result<Self> {
        require(settings.tasks > 0, "`tasks`", 0, "at least 1")?;
        require(settings.trials_per_task > 0, "`trials_per_task`", 0, "at least 1")?;
        let worker = worker.into_iter().map(Into::into).collect();
        Ok(Self {
            command,
            settings,
            worker,
            folder: crate::files::Folder::at(folder.as_ref())?.slurm(),
        })
    }

    /// What a node does: runs the trials of a task's file that have no result yet.
    pub fn run_task(task: impl AsRef<Path>) -> Result<()> {
        tasks::run(task.as_ref())
    }

    fn work_off(
        &self,
        queue: &mut Queue,
        trials: &[Trial],
        observer: &dyn Observer,
        finished: &mut Finished<'_>,
    ) -> Result<()> {
        let mut waiting: BTreeMap<_, _> = trials.iter().map(|trial| (trial.id, trial)).collect();
        let (mut tasks, mut fruitless) = (Tasks::new(&self.folder), 0);
        loop {
            let before = waiting.len();
            let mut report = |id, outcome: Outcome| {
                waiting.remove(&id);
                finished(id, outcome)
            };
            wait(queue, observer, &mut || tasks.collect(&mut report))?;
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
            let left: Vec<_> = waiting.values().copied().collect();
            let (script, count) = tasks.write(&self.command, self.settings.pack(&left))?;
            queue.submit(&script, count, &self.settings.options, &self.worker)?;
            fruitless += 1;
        }
    }
}

impl Executor for Slurm {
    fn execute(
        &mut self,
        trials: &[Trial],
        observer: &dyn Observer,
        finished: &mut Finished<'_>,
    ) -> Result<()> {
        let mut queue = Queue::of(&self.folder, &self.settings.options)?;
        let result = self.work_off(&mut queue, trials, observer, finished);
        if matches!(result, Err(Error::NothingWorks { .. } | Error::GeneratorChanged { .. })) {
            // These trials are to be tried again, so they must not be found again.
            queue.cancel()?;
            wait(&queue, &(), &mut || Ok(()))?;
            Tasks::new(&self.folder).clear()?;
        }
        result
    }
}

/// Collects results until the queue has none of our jobs. A cancellation cancels them first.
fn wait(
    queue: &Queue,
    observer: &dyn Observer,
    collect: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let (start, mut answered) = (Instant::now(), Instant::now());
    loop {
        let is_busy = queue.is_busy()?;
        collect()?;
        match is_busy {
            Ok(false) => return Ok(()),
            Ok(true) => answered = Instant::now(),
            Err(words) if answered.elapsed() > LONGEST_SILENCE => {
                return Err(Error::Slurm(format!(
                    "squeue keeps failing ({words}); the jobs go on, so start again later"
                )));
            }
            Err(_) => {}
        }
        let next = Instant::now() + (start.elapsed() / 20).clamp(PAUSES.0, PAUSES.1);
        while Instant::now() < next {
            if observer.cancelled() {
                return queue.cancel().and_then(|()| collect());
            }
            std::thread::sleep(PAUSES.0 / 5);
        }
    }
}
