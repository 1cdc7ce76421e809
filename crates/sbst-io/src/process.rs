//! Child processes, whose arguments no shell reads, and with nothing left running afterwards.

#[cfg(unix)]
mod family;
#[cfg(unix)]
mod guard;

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use sbst_traits::Observer;

#[cfg(unix)]
pub use self::family::Family;

/// The variables with which a git hook would point a child's `git` at the caller's repository.
pub const GIT_LOCATIONS: [&str; 5] =
    ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];
/// A process that prints more than this, 256 MiB, is stopped.
pub const MAX_OUTPUT_BYTES: u64 = 256 << 20;

/// This much more needs a new block of the disk.
const BLOCK_BYTES: usize = 4096;
const PAUSES: (Duration, Duration) = (Duration::from_micros(200), Duration::from_millis(20));

/// A program could not be started or watched.
#[derive(Debug, thiserror::Error)]
#[error("cannot run `{program}`: {cause}")]
pub struct ProcessError {
    /// The program.
    pub program: String,
    /// What the system said.
    pub cause: io::Error,
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// By itself, or through a signal from elsewhere.
    Exited(ExitStatus),
    /// Its time was up.
    TimedOut,
    /// The observer asked to stop.
    Cancelled,
    /// It printed more than [`MAX_OUTPUT_BYTES`].
    TooMuchOutput,
}

/// A process that has ended.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output, with U+FFFD for what is not UTF-8.
    pub stdout: String,
    /// Its standard error, likewise.
    pub stderr: String,
    /// The wall-clock time, at most a hundredth or 200 µs too long.
    pub elapsed: Duration,
}

impl Finished {
    /// Whether it exited with status 0.
    pub fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// The last lines of standard output and of standard error, for a message.
    pub fn last_words(&self) -> String {
        let tail = |text: &str| {
            let lines = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
            let mut lines: Vec<_> = lines
                .take(4)
                .map(|line| line[..line.floor_char_boundary(200)].to_owned())
                .collect();
            lines.reverse();
            lines
        };
        let lines = [tail(&self.stdout), tail(&self.stderr)].concat();
        if lines.is_empty() { "it printed nothing".into() } else { lines.join(" | ") }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "it ended with {status}"),
            Self::TimedOut => f.write_str("it timed out"),
            Self::Cancelled => f.write_str("it was cancelled"),
            Self::TooMuchOutput => write!(f, "it printed over {MAX_OUTPUT_BYTES} bytes"),
        }
    }
}

/// Runs `command` with empty input until it ends, `timeout` passes or the observer cancels.
///
/// On Unix it leads a process group of its own, and the whole group has been killed when this
/// returns. If the caller dies first, even by `kill -9`, a sleeping `/bin/sh` kills it. On Linux a
/// stop or that death also ends descendants that left the group, by a variable `SBST_CHILD_…` that
/// they inherit. Outside Unix only the process itself is ended.
///
/// ```
/// # use std::{process::Command, time::Duration};
/// let timeout = Some(Duration::from_secs(60));
/// let cargo = sbst_io::process::run(Command::new(env!("CARGO")).arg("-V"), timeout, &())?;
/// assert!(cargo.succeeded() && cargo.stdout.starts_with("cargo"));
/// # Ok::<(), sbst_io::process::ProcessError>(())
/// ```
pub fn run(
    command: &mut Command,
    timeout: Option<Duration>,
    observer: &dyn Observer,
) -> Result<Finished, ProcessError> {
    watch(command, timeout, observer).map_err(|cause| ProcessError {
        program: command.get_program().display().to_string(),
        cause,
    })
}

fn watch(
    command: &mut Command,
    timeout: Option<Duration>,
    observer: &dyn Observer,
) -> io::Result<Finished> {
    // Unlike a pipe, a file never fills up, and a daemon that inherits it cannot keep us waiting.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let start = Instant::now();
    let mut family = Family::spawn(command)?;
    let ending = loop {
        let status = family.child.try_wait()?;
        if stdout.metadata()?.len() + stderr.metadata()?.len() > MAX_OUTPUT_BYTES {
            break Ending::TooMuchOutput;
        } else if let Some(status) = status {
            break Ending::Exited(status);
        } else if observer.cancelled() {
            break Ending::Cancelled;
        } else if timeout.is_some_and(|timeout| start.elapsed() >= timeout) {
            break Ending::TimedOut;
        }
        sleep((start.elapsed() / 100).clamp(PAUSES.0, PAUSES.1));
    };
    let elapsed = start.elapsed();
    drop(family);
    let finished =
        Finished { ending, stdout: read_back(&stdout)?, stderr: read_back(&stderr)?, elapsed };
    check_room(&stdout).map(|()| finished)
}

/// On a full disk the output is cut short, and would pass for another result or for a failure.
fn check_room(mut file: &File) -> io::Result<()> {
    file.write_all(&[0; BLOCK_BYTES]).map_err(|cause| {
        let folder = std::env::temp_dir();
        let problem = format!("its output cannot be kept in {}: {cause}", folder.display());
        io::Error::new(cause.kind(), problem)
    })
}

fn read_back(mut file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A child, ended on drop.
#[cfg(not(unix))]
#[derive(Debug)]
pub struct Family {
    /// The child itself.
    pub child: std::process::Child,
}

#[cfg(not(unix))]
impl Family {
    /// Starts the command.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()? })
    }

    /// Ends the child, as there is no gentler way here.
    pub fn interrupt(&mut self, _grace: Duration) {
        let _ = self.child.kill();
    }
}

#[cfg(not(unix))]
impl Drop for Family {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
