//! The files of an array: for each task its work, its results and its log.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sbst_io::write_atomically;
use sbst_traits::Format;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::error::InFile;
use crate::execute::{Command, Generator, Program};
use crate::files::{ARRAY, Log, Position, read_lines};
use crate::{Result, Trial};

/// Version 2 added `programs`, and version 1 reads as it is.
const FORMAT: Format = Format::new("Slurm task", &[|text| Ok(text.to_owned())]);
const RESULTS: &str = "results";
/// The worker comes as arguments, so nothing of the user's is read by the shell.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\" \"task-$SLURM_ARRAY_TASK_ID.json\"\n";
/// Slurm ends a task by signalling all its processes, in any order. A failure is recorded only
/// after this long, by when the worker has died too if that was the cause.
const DOUBT: Duration = Duration::from_secs(1);

/// Trials of a command, or programs with their ids.
#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    pub version: u32,
    pub command: Option<Command>,
    pub trials: Vec<Trial>,
    #[serde(default)]
    pub programs: Vec<(usize, Program)>,
}

impl Task {
    pub fn new() -> Self {
        Self { version: FORMAT.version(), command: None, trials: Vec::new(), programs: Vec::new() }
    }
}

pub(super) struct Tasks {
    folder: PathBuf,
    /// How far each file of results has been read.
    read: HashMap<PathBuf, Position>,
}

impl Tasks {
    pub fn new(parent: &Path) -> Self {
        Self { folder: parent.join(ARRAY), read: HashMap::new() }
    }

    /// Writes an array's files, and returns its script and the number of its tasks.
    pub fn write(&self, tasks: &mut dyn Iterator<Item = Task>) -> Result<(PathBuf, usize)> {
        fs::create_dir_all(&self.folder).in_file(&self.folder)?;
        let mut count = 0;
        for task in tasks {
            let path = self.folder.join(format!("task-{count}.json"));

            fs::write(&path, serde_json::to_vec(&task).in_file(&path)?).in_file(&path)?;
            count += 1;
        }
        let script = self.folder.join("task.sh");
        write_atomically(&script, SCRIPT.as_bytes())?;
        Ok((script, count))
    }

    /// Reports the results that are new since the last call.
    pub fn collect<T: DeserializeOwned>(
        &mut self,
        report: &mut dyn FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        for path in self.files(RESULTS)? {
            let position = self.read.entry(path.clone()).or_default();
            read_lines(&path, position, |(id, result)| report(id, result))?;
        }
        Ok(())
    }

    /// The end of a task's log, for a message.
    pub fn last_words(&self) -> String {
        let last_line = |path: PathBuf| {
            let text = sbst_io::read_text(&path).ok()?;
            Some(format!("{} ends with: {}", path.display(), text.trim_end().lines().next_back()?))
        };
        let words = self.files("log").into_iter().flatten().find_map(last_line);
        words.unwrap_or_else(|| {
            format!("no task wrote a log, so can the nodes see {}?", self.folder.display())
        })
    }

    pub fn exist(&self) -> bool {
        self.folder.exists()
    }

    /// Only for when no job is left, and all results have been collected.
    pub fn clear(&mut self) -> Result<()> {
        self.read.clear();
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder).in_file(&self.folder)
        } else {
            Ok(())
        }
    }

    fn files(&self, extension: &str) -> Result<Vec<PathBuf>> {
        if !self.folder.exists() {
            return Ok(Vec::new());
        }
        let entries =
            fs::read_dir(&self.folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.in_file(&self.folder)?;
        paths.retain(|path| path.extension().is_some_and(|own| own == extension));
        paths.sort();
        Ok(paths)
    }
}

// Inlined so that only a worker compiles the reading of a task.
#[inline]
pub(super) fn run(path: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = sbst_io::read_text(path)?;
    let Versioned { version } = serde_json::from_str(&text).in_file(path)?;
    let text = FORMAT.open(version, &text).in_file(path)?;
    let task: Task = serde_json::from_str(&text).in_file(path)?;
    // Slurm may start a preempted task again.
    let (mut log, mut done) = (Log::open(&path.with_extension(RESULTS))?, HashSet::new());
    log.recover(|(id, _): (usize, IgnoredAny)| {
        done.insert(id);
        Ok(())
    })?;
    for trial in task.trials.iter().filter(|trial| !done.contains(&trial.id)) {
        let Some(command) = &task.command else { break };
        let Some(outcome) = command.run(trial, &())? else { break };
        if outcome.score().is_none() {
            std::thread::sleep(DOUBT);
        }
        log.append(&(trial.id, outcome))?;
    }
    for (id, program) in task.programs.iter().filter(|(id, _)| !done.contains(id)) {
        let Some(ended) = program.run(&()) else { break };
        if ended.failure.is_some() {
            std::thread::sleep(DOUBT);
        }
        log.append(&(id, ended))?;
    }
    log.sync()
}
