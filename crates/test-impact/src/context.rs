//! What a runner works in, and how it starts programs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use foldhash::HashSet;
use sbst_io::process::{self, Family, Finished, ProcessError};
use sbst_traits::{Deadline, Observer};

use crate::tree::Tree;
use crate::{Error, Result};

const PAUSE: Duration = Duration::from_millis(2);
/// How long an interrupted runner has to tear its tests down and print what it found.
const GRACE: Duration = Duration::from_secs(5);

/// Where the test runner's own output goes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Echo {
    /// Where the caller's goes.
    #[default]
    AsUsual,
    /// All to standard error, which leaves standard output to the caller.
    StandardError,
    /// Nowhere. If the tests cannot be listed, its last lines are logged as a warning.
    Nowhere,
}

pub struct Context<'a> {
    /// The project's folder, without symbolic links.
    pub root: &'a Path,
    /// The user's command, with at least one word.
    pub command: &'a [OsString],
    pub tree: &'a Tree,
    /// An empty folder outside the project, which is removed afterwards.
    pub scratch: &'a Path,
    pub wants_branches: bool,
    /// The tests to run whose last run could be watched in full. Asking for all tests empties it.
    pub watched: HashSet<&'a str>,
    pub echo: Echo,
    pub deadline: Deadline<'a>,
}

impl Context<'_> {
    /// The user's command with `extra` words put in before the one at `place`, in the project's folder.
    pub fn command_with(&self, place: usize, extra: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..place]).args(extra).args(&self.command[place..]);
        command.current_dir(self.root);
        command
    }

    /// Writes a file under the scratch folder, and gives its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        let folder = path.parent().unwrap_or(self.scratch);
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, content));
        written.map_err(|cause| Error::file(&path, cause))?;
        Ok(path)
    }

    /// Starts a program whose output is for the user. It is ended when the result is dropped.
    pub fn start(&self, command: &mut Command) -> Result<Program> {
        self.start_with(command, |_| {})
    }

    /// Like [`start`](Self::start), where `redirect` may send some of the output elsewhere.
    pub fn start_with(
        &self,
        command: &mut Command,
        redirect: impl FnOnce(&mut Command),
    ) -> Result<Program> {
        let program = command.get_program().display().to_string();
        let family =
            self.spawn(command, redirect).map_err(|cause| ProcessError { program, cause })?;
        Ok(Program { family })
    }

    /// Runs a program whose output is for us alone.
    pub fn ask(&self, command: &mut Command) -> Result<Finished> {
        Ok(process::run(command, None, &self.deadline)?)
    }

    /// Shows `text` as if the runner had printed it.
    pub fn print(&self, text: &str) {
        // The tests' results do not depend on whether anyone still reads this.
        _ = match self.echo {
            Echo::AsUsual => io::stdout().write_all(text.as_bytes()),
            Echo::StandardError => io::stderr().write_all(text.as_bytes()),
            Echo::Nowhere => self.printed().and_then(|mut file| file.write_all(text.as_bytes())),
        };
    }

    /// The end of what the programs printed under [`Echo::Nowhere`].
    pub fn last_words(&self) -> String {
        let printed = fs::read(self.scratch.join("printed")).unwrap_or_default();
        let printed = String::from_utf8_lossy(&printed);
        let lines: Vec<_> =
            printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(4)..].join(" | ")
    }

    fn printed(&self) -> io::Result<File> {
        File::options().create(true).append(true).open(self.scratch.join("printed"))
    }

    fn spawn(
        &self,
        command: &mut Command,
        redirect: impl FnOnce(&mut Command),
    ) -> io::Result<Family> {
        match self.echo {
            Echo::AsUsual => {}
            Echo::StandardError => _ = command.stdout(io::stderr()),
            Echo::Nowhere => {
                let file = self.printed()?;
                command.stdout(file.try_clone()?).stderr(file);
            }
        }
        redirect(command);
        // Outside the terminal's own process group, a read from it would stop the program for good.
        Family::spawn(command.stdin(Stdio::null()))
    }
}

/// A running program with all that it starts.
pub struct Program {
    family: Family,
}

/// Why the wait for a program is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Waited {
    Exited(ExitStatus),
    /// The time was up or the observer cancelled, and the program has been interrupted.
    Stopped,
    /// What was waited for has happened, and the program is still running.
    Ready,
}

impl Waited {
    /// Whether the program ended by itself, and badly.
    pub fn has_failed(self) -> bool {
        matches!(self, Self::Exited(status) if !status.success())
    }
}

impl Program {
    pub fn wait(&mut self, deadline: &Deadline<'_>) -> Waited {
        self.wait_until(deadline, &|| false)
    }

    pub fn wait_until(&mut self, deadline: &Deadline<'_>, is_ready: &dyn Fn() -> bool) -> Waited {
        let start = Instant::now();
        loop {
            if let Ok(Some(status)) = self.family.child.try_wait() {
                return Waited::Exited(status);
            } else if deadline.cancelled() {
                self.family.interrupt(GRACE);
                return Waited::Stopped;
            } else if is_ready() {
                return Waited::Ready;
            }
            std::thread::sleep((start.elapsed() / 200).clamp(PAUSE, 25 * PAUSE));
        }
    }
}
