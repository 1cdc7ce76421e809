//! A shell that ends our children once we are gone, since `kill -9` lets us run no code.
//!
//! It sleeps on a pipe that the system closes with us, and only then reads a file that lists the
//! children. So a child costs a few writes to that file, and no further process.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// The guard of all children, which the first one starts.
static SHARED: Mutex<Option<Guard>> = Mutex::new(None);

struct Guard {
    shell: Child,
    list: File,
    targets: Vec<String>,
}

/// While this lives, our death ends the processes of its target.
#[derive(Debug)]
pub(super) struct Guarded {
    target: String,
}

impl Guarded {
    /// Guards the members of a process group.
    pub fn group(leader: &Child) -> Self {
        Self::new(format!("-{}", leader.id()))
    }

    /// Guards the processes that have the variable `mark` in their environment.
    pub fn marked(mark: &str) -> Self {
        Self::new(mark.to_owned())
    }

    fn new(target: String) -> Self {
        update(|targets| targets.push(target.clone()));
        Self { target }
    }

    /// Ends the processes now.
    pub fn end(&self) -> io::Result<()> {
        let mut guard = Guard::start()?;
        guard.targets.push(self.target.clone());
        guard.publish()?;
        // Waiting closes the pipe.
        guard.shell.wait().map(drop)
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        update(|targets| targets.retain(|target| *target != self.target));
    }
}

/// On a system without a shell, children run unguarded.
fn update(change: impl FnOnce(&mut Vec<String>)) {
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if shared.is_none() {
        *shared = Guard::start().ok();
    }
    if let Some(guard) = shared.as_mut() {
        change(&mut guard.targets);
        // This fails only on a full disk, which the child's own output files report.
        let _ = guard.publish();
    }
}

impl Guard {
    fn start() -> io::Result<Self> {
        let list = tempfile::tempfile()?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", include_str!("guard.sh")]).current_dir("/");
        // What ends us by our own group or mark must spare the guard.
        shell.process_group(0).env_clear().envs(std::env::var_os("PATH").map(|own| ("PATH", own)));
        shell.stdin(Stdio::piped()).stdout(list.try_clone()?).stderr(Stdio::null());
        Ok(Self { shell: shell.spawn()?, list, targets: Vec::new() })
    }

    /// The rest of a longer list stays in the file, after the one line that the shell reads.
    fn publish(&self) -> io::Result<()> {
        self.list.write_all_at((self.targets.join(" ") + "\n").as_bytes(), 0)
    }
}
