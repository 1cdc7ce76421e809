//! A `javac` that stays running. Most of a short compilation is the JVM's start and warm-up.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use java_model::Jdk;
use sbst_io::process::{Family, ProcessError};
use sbst_traits::{Deadline, Observer};

use super::archive;
use crate::Error;
use crate::error::at;
use crate::output::put;

/// The first JDK whose `java` runs a source file, as that of the resident compiler.
pub(super) const FIRST_JDK: u32 = 11;
pub(super) const TIMEOUT: Duration = Duration::from_secs(600);
pub(super) const JVM_OPTIONS: [&str; 5] = [
    // A short run is quickest without the optimizing compiler.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xss64m",
    "-Duser.language=en",
];
/// Compiling methods sooner and with less inlining shortens the warm-up. Not every JVM has all.
const WARM_UP_OPTIONS: [&str; 5] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:CompileThresholdScaling=0.4",
    "-XX:C1MaxInlineSize=15",
    "-XX:C1MaxInlineLevel=3",
    "-XX:+UseTransparentHugePages",
];
const POLL: Duration = Duration::from_millis(20);

/// How one compilation ended.
#[derive(Clone)]
pub(super) enum Compilation {
    Accepted,
    /// With the messages.
    Rejected(String),
    /// With what went wrong, which says nothing about the sources.
    Aborted(String),
}

pub(super) struct Resident {
    jdk: Jdk,
    folder: PathBuf,
    /// The archive of classes that it was started with.
    archive: Option<PathBuf>,
    jvm: Family,
    statuses: Receiver<String>,
}

/// The resident compiler in `folder`, with further options for its JVM.
pub(super) fn command(jdk: &Jdk, folder: &Path, options: &[OsString]) -> Result<Command, Error> {
    put(&folder.join("Compiler.java"), include_bytes!("java/Compiler.java"))?;
    let mut java = Command::new(jdk.tool("java"));
    java.current_dir(folder).args(JVM_OPTIONS).args(WARM_UP_OPTIONS).args(options);
    java.args(["-cp", ".", "Compiler.java"]);
    Ok(java)
}

impl Resident {
    /// Relative paths in the arguments will be taken from `folder`.
    pub fn start(jdk: &Jdk, folder: &Path, archive: Option<PathBuf>) -> Result<Self, Error> {
        let (java, trouble) = (jdk.tool("java"), folder.join("trouble"));
        let options = archive.as_deref().map(archive::options).unwrap_or_default();
        let mut command = command(jdk, folder, &options)?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(&trouble).map_err(at(&trouble))?);
        let mut jvm = Family::spawn(&mut command)
            .map_err(|cause| ProcessError { program: java.display().to_string(), cause })?;
        let ((sender, statuses), output) = (mpsc::channel(), jvm.child.stdout.take());
        thread::spawn(move || {
            // The JVM's own warnings come the same way.
            let lines = output.into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n'));
            for line in lines.map_while(Result::ok) {
                if let Some(status) = line.strip_prefix(b"javac status ") {
                    _ = sender.send(String::from_utf8_lossy(status).trim().to_owned());
                }
            }
        });
        Ok(Self { jdk: jdk.clone(), folder: folder.into(), archive, jvm, statuses })
    }

    /// After [`Compilation::Aborted`], it is of no more use.
    pub fn compile(
        &mut self,
        arguments: &[OsString],
        observer: &dyn Observer,
    ) -> Result<Compilation, Error> {
        put(&self.folder.join("arguments"), arguments.join(OsStr::new("\0")).as_encoded_bytes())?;
        // If the JVM is gone, the end of its output shows that.
        _ = self.jvm.child.stdin.as_mut().map(|input| input.write_all(b"\n"));
        let timeout = Deadline::new(&(), TIMEOUT);
        let problem = loop {
            match self.statuses.recv_timeout(POLL).as_deref() {
                Ok("0") => return Ok(Compilation::Accepted),
                Ok("1") => return Ok(Compilation::Rejected(self.read("messages"))),
                // It may crash after errors that are worth learning from.
                Ok(_) if self.read("messages").contains(": error: ") => {
                    return Ok(Compilation::Rejected(self.read("messages")));
                }
                Ok(status) => break format!("its status is {status}: {}", self.head("messages")),
                Err(_) if observer.cancelled() => break "it was cancelled".into(),
                Err(RecvTimeoutError::Disconnected) => {
                    // An archive that has been cut short crashes some JVMs.
                    let Some(suspect) = self.archive.take() else {
                        break format!("its JVM ended: {}", self.head("trouble"));
                    };
                    archive::discard(&suspect);
                    *self = Self::start(&self.jdk, &self.folder, None)?;
                    return self.compile(arguments, observer);
                }
                Err(_) if timeout.cancelled() => break "it timed out".into(),
                Err(_) => {}
            }
        };
        Ok(Compilation::Aborted(problem))
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join(name)).unwrap_or_default()).into()
    }

    fn head(&self, name: &str) -> String {
        self.read(name).lines().take(4).collect::<Vec<_>>().join(" | ")
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        // It has nothing to clean up, so it needs no time for that.
        _ = self.jvm.child.kill();
        _ = self.jvm.child.wait();
    }
}
