//! A child and all that it starts, on Unix.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::guard::Guarded;

/// How long a process has to clean up after SIGTERM.
const GRACE: Duration = Duration::from_millis(500);
const PAUSE: Duration = Duration::from_millis(20);

/// A child and its descendants, ended on drop or when the caller dies.
///
/// They share a process group. Those that leave it, as under `setsid` or `timeout`, still inherit a
/// mark in their environment.
#[derive(Debug)]
pub struct Family {
    /// The child itself.
    pub child: Child,
    marked: Guarded,
    _group: Guarded,
}

impl Family {
    /// Starts the command, for a child that you talk to. [`run`](super::run) does for any other.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // The mark must differ between runs with the same seed, and reaches no result.
        let mark = format!("SBST_CHILD_{:016X}", RandomState::new().hash_one(()));
        // It is guarded first, so that the child is never unguarded.
        let marked = Guarded::marked(&mark);
        let child = command.process_group(0).env(&mark, "1").spawn();
        command.env_remove(&mark);
        let child = child?;
        Ok(Self { _group: Guarded::group(&child), marked, child })
    }

    /// Interrupts them as Ctrl-C would, and gives the child up to `grace` to end.
    pub fn interrupt(&mut self, grace: Duration) {
        self.signal(Signal::INT, grace);
    }

    fn signal(&mut self, signal: Signal, grace: Duration) {
        let start = Instant::now();
        // Signalling fails only when nothing is left to signal.
        let _ = kill_process_group(Pid::from_child(&self.child), signal);
        while self.is_running() && start.elapsed() < grace {
            sleep(PAUSE);
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let is_cut_short = self.is_running();
        self.signal(Signal::TERM, GRACE);
        self.signal(Signal::KILL, Duration::ZERO);
        let _ = self.child.kill();
        let _ = self.child.wait();
        // A program that ends by itself may leave a daemon on purpose, as build tools do.
        if is_cut_short {
            let _ = self.marked.end();
        }
    }
}
