//! What `cargo bench` prints. One log may hold libtest's lines and Criterion's.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use sbst_io::ReadError;

use super::{NO_RESULT, Occurrences, Reading, Sample, criterion, libtest, numbered_lines};

/// How the lines start that say that a run went wrong.
const FAILURES: [&str; 4] = [
    "error: bench failed",
    "error: could not compile",
    "error: test failed",
    "test result: FAILED",
];

#[derive(Default)]
struct Log<'a> {
    reading: Reading,
    /// The executable that is running, without the hash that differs between versions.
    executable: &'a str,
    /// The same with the number of its run, since a log may hold several runs.
    scope: String,
    runs: HashMap<&'a str, usize>,
    occurrences: Occurrences,
    /// Whether libtest itself is printing, which reports every failure.
    is_in_libtest: bool,
    /// libtest's benchmark whose result has yet to come. Warnings can come between the two.
    running: Option<&'a str>,
    /// What Criterion began to measure, with its executable.
    announced: Vec<(&'a str, &'a str)>,
    measured: HashSet<&'a str>,
    /// A panic that no result has followed.
    panic: Option<&'a str>,
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Reading, ReadError> {
    let text = without_colours(text);
    let (mut log, mut above) = (Log::default(), "");
    for (number, line) in numbered_lines(&text) {
        let line = line.trim();
        if let Some(executable) = executable(line) {
            log.start(executable);
        } else if FAILURES.iter().any(|start| line.starts_with(start)) {
            log.reading.failures.push(line.to_owned());
        } else if let Some(name) = criterion::announced(line) {
            log.announced.push((name, log.executable));
        } else if let Some((name, unit, fork)) = criterion::parse_result(line, above) {
            log.reading.hides_failures = true;
            log.add(name, Sample::new(name, unit, [fork]));
        } else {
            log.add_other(line).map_err(|problem| ReadError::line(path, number, problem))?;
        }
        if !line.is_empty() {
            above = line;
        }
    }
    // Without a result or Cargo's own word, this may be any program's log.
    if log.measured.is_empty() && log.reading.failures.is_empty() {
        return Ok(Reading::default());
    }
    log.end_executable();
    for (name, executable) in log.announced {
        if log.measured.insert(name) {
            log.reading.add(Sample::failed(name, NO_RESULT), executable);
        }
    }
    Ok(log.reading)
}

impl<'a> Log<'a> {
    fn start(&mut self, file: &'a str) {
        self.end_executable();
        let run = self.runs.entry(file).or_default();
        *run += 1;
        self.executable = file.rsplit_once('-').map_or(file, |(name, _)| name);
        self.scope = format!("{} {run}", self.executable);
    }

    fn end_executable(&mut self) {
        // A run that was cut off says nothing of the benchmarks that it did not reach.
        self.reading.hides_failures |= std::mem::take(&mut self.is_in_libtest);
        self.give_up();
        self.reading.failures.extend(self.panic.take().map(str::to_owned));
    }

    fn give_up(&mut self) {
        if let Some(name) = self.running.take() {
            self.add(name, Sample::failed(name, NO_RESULT));
        }
    }

    fn add(&mut self, name: &'a str, mut sample: Sample) {
        if sample.failure.is_none() {
            self.panic = None;
        }
        self.measured.insert(name);
        sample.benchmark = self.occurrences.name(name, &self.scope);
        self.reading.add(sample, self.executable);
    }

    /// Takes a line of libtest, or of a benchmark itself.
    fn add_other(&mut self, line: &'a str) -> Result<(), &'static str> {
        let mut rest = line;
        if let Some((name, outcome)) = libtest::split(line) {
            self.give_up();
            (self.running, rest) = (Some(name), outcome);
        }
        if rest.starts_with("thread 'main'") && rest.contains(" panicked at ") {
            self.panic = Some(rest);
        } else if line.starts_with("test result: ok") {
            (self.running, self.panic, self.is_in_libtest) = (None, None, false);
        } else if line.starts_with("running ") && line.contains(" test") {
            self.is_in_libtest = true;
        } else if libtest::is_no_benchmark(rest) {
            self.running = None;
        } else if let Some(name) = self.running
            && let Some(sample) = libtest::parse_outcome(name, rest)?
        {
            self.running = None;
            self.reading.hides_failures |= !self.is_in_libtest;
            self.add(name, sample);
        }
        Ok(())
    }
}

/// The file's name in `Running benches/parse.rs (target/release/deps/parse-0123abcd)`.
fn executable(line: &str) -> Option<&str> {
    let path = line.strip_prefix("Running ")?.trim_end_matches(')');
    let (folder, file) = path.rsplit_once(['/', '\\'])?;
    folder.ends_with("deps").then_some(file)
}

/// CI often has Cargo colour its output, which then has codes such as `ESC[1m`.
fn without_colours(text: &str) -> Cow<'_, str> {
    let Some((start, coloured)) = text.split_once("\x1b[") else { return text.into() };
    let mut plain = start.to_owned();
    for part in coloured.split("\x1b[") {
        plain += part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, rest)| rest);
    }
    plain.into()
}
