//! The output of `go test -bench`, with or without `-json`.

use std::collections::BTreeMap;
use std::path::Path;

use sbst_io::ReadError;
use serde::Deserialize;

use super::{NO_RESULT, Reading, Sample, numbered_lines, rounding_of};

/// How the reason starts for each failure that Go reports.
pub(super) const FAILED: &str = "Go says that it failed";
/// How the lines start with which a test program dies.
const CRASHES: [&str; 3] = ["panic: ", "fatal error: ", "signal: "];
/// Downloads and warnings may come before the first event.
const LINES_BEFORE_EVENTS: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    #[serde(default)]
    package: String,
    #[serde(default)]
    output: String,
}

#[derive(Default)]
struct Log<'a> {
    reading: Reading,
    /// The start of the names.
    package: String,
    system: &'a str,
    /// The system and the kind of processor.
    platform: String,
    /// The last name. What a benchmark prints comes between its name and its result.
    running: Option<&'a str>,
    /// Whether a tab followed that name, which promises a result.
    owes_result: bool,
    /// A crash that no result has followed.
    crash: Option<&'a str>,
    /// Whether a test program has begun and has not yet said `PASS` or `FAIL`.
    owes_verdict: bool,
    /// Whether a benchmark has failed.
    has_failed: bool,
    /// Whether a line is surely Go's.
    is_go: bool,
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Reading, ReadError> {
    let mut log = Log::default();
    for (number, line) in numbered_lines(text) {
        let line = line.trim_start();
        if let Some(package) = line.strip_prefix("pkg: ") {
            log.give_up();
            log.package = format!("{}.", package.trim());
        } else if let Some(system) = line.strip_prefix("goos: ") {
            log.system = system.trim();
        } else if let Some(processor) = line.strip_prefix("goarch: ") {
            log.platform = format!("{} {}", log.system, processor.trim());
            log.owes_verdict = true;
        } else if let Some(model) = line.strip_prefix("cpu: ") {
            log.platform.extend([" ", model.trim()]);
        } else if line.starts_with("FAIL") || line.starts_with("ok ") || line == "PASS" {
            log.add_verdict(line);
        } else {
            log.add_line(line).map_err(|problem| ReadError::line(path, number, problem))?;
        }
    }
    log.end_program();
    // A run that was cut off says nothing of the benchmarks that it did not reach.
    log.reading.hides_failures = log.owes_verdict;
    Ok(if log.is_go { log.reading } else { Reading::default() })
}

impl<'a> Log<'a> {
    fn add_line(&mut self, line: &'a str) -> Result<(), String> {
        let name = line.split_ascii_whitespace().next().filter(|word| is_name(word));
        let rest = &line[name.map_or(0, str::len)..];
        if name.is_some() {
            if self.owes_result {
                self.give_up();
            }
            self.running = name;
            self.owes_result = rest.trim_start_matches(' ').starts_with('\t');
        }
        let rest = rest.trim();
        if CRASHES.iter().any(|start| rest.starts_with(start)) {
            self.crash.get_or_insert(rest);
        } else if rest.starts_with("--- SKIP: ") {
            (self.running, self.owes_result) = (None, false);
        } else if rest.contains(':')
            && let Some((_, failed)) = rest.split_once("--- FAIL: ")
        {
            self.add_failure(failed.split_whitespace().next().unwrap_or_default());
        } else if let Some(running) = self.running
            && let Some((value, unit)) = metric(rest, name.is_some())
        {
            let number: f64 = value.parse().map_err(|_| format!("`{value}` is not a number"))?;
            // Go leaves out the decimals only where they do not matter.
            let rounding = if value.contains('.') { rounding_of(value) } else { 0.0 };
            self.add(Sample { rounding, ..Sample::new(running, unit, [number]) });
            let words: Vec<_> = rest.split_ascii_whitespace().skip(1).collect();
            let others = words.as_chunks::<2>().0.iter().filter(|[_, other]| *other != unit);
            let others = others.filter_map(|[value, unit]| Some((*unit, value.parse().ok()?)));
            let name = format!("{}{running}", self.package);
            self.reading.add_metrics(&name, others, &self.platform);
            (self.crash, self.is_go) = (None, true);
        }
        Ok(())
    }

    fn add_failure(&mut self, failed: &str) {
        if is_name(failed) {
            // This line leaves out the `-8` of the name that is running.
            let name = self.running.filter(|running| running.starts_with(failed));
            self.add(Sample::failed(name.unwrap_or(failed), FAILED));
            self.is_go = true;
        }
    }

    /// Takes `PASS` or `FAIL` from a test program, or `go test`'s line on its package.
    fn add_verdict(&mut self, line: &'a str) {
        let is_of_package = line.starts_with("FAIL\t") || line.starts_with("ok  \t");
        if !is_of_package && !matches!(line.trim_end(), "PASS" | "FAIL") {
            return;
        }
        self.owes_verdict = false;
        if line.starts_with("FAIL") {
            self.end_program();
            // A bare `FAIL` adds nothing to an earlier failure.
            if is_of_package || !self.has_failed && self.reading.failures.is_empty() {
                self.reading.failures.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
            }
            self.is_go |= is_of_package;
        } else {
            self.crash = None;
            self.give_up();
        }
        if is_of_package {
            self.package.clear();
        }
    }

    fn add(&mut self, mut sample: Sample) {
        self.has_failed |= sample.failure.is_some();
        sample.benchmark.insert_str(0, &self.package);
        self.reading.add(sample, &self.platform);
        (self.running, self.owes_result) = (None, false);
    }

    /// Fails the benchmark that is running, if it should have given a result.
    fn give_up(&mut self) {
        let Some(name) = self.running.take() else { return };
        if let Some(crash) = self.crash.take() {
            self.add(Sample::failed(name, format!("{FAILED}: {crash}")));
            self.is_go = true;
        } else if self.owes_result {
            self.add(Sample::failed(name, NO_RESULT));
        }
    }

    fn end_program(&mut self) {
        self.give_up();
        self.reading.failures.extend(self.crash.take().map(str::to_owned));
    }
}

/// The value and unit in `1000  12 ns/op  3 B/op`. Without `ns/op` it is the first metric, which
/// must look like one if the line may be the benchmark's own print.
fn metric(text: &str, follows_name: bool) -> Option<(&str, &str)> {
    let mut words = text.split_ascii_whitespace();
    words.next()?.parse::<u64>().ok()?;
    let words: Vec<_> = words.collect();
    let metrics = words.as_chunks::<2>().0;
    let time = metrics.iter().find(|[_, unit]| *unit == "ns/op");
    let is_metric = |[value, unit]: &&[&str; 2]| {
        value.parse::<f64>().is_ok() && (follows_name || unit.contains('/'))
    };
    time.or(metrics.first().filter(is_metric)).map(|&[value, unit]| (value, unit))
}

pub(super) fn has_events(text: &str) -> bool {
    let mut lines = text.lines().take(LINES_BEFORE_EVENTS);
    lines.find(|line| line.starts_with("{\"")).and_then(event).is_some()
}

fn event(line: &str) -> Option<Event> {
    serde_json::from_str(line).ok()
}

/// Events cut lines apart, and those of different packages may interleave.
pub(super) fn parse_events(text: &str, path: &Path) -> Result<Reading, ReadError> {
    let mut outputs = BTreeMap::<String, String>::new();
    for line in text.lines() {
        match event(line) {
            Some(Event { action, package, output }) if action == "output" => {
                outputs.entry(package).or_default().push_str(&output);
            }
            Some(_) => {}
            // A package that does not build is reported in plain text.
            None => outputs.entry(String::new()).or_default().extend([line, "\n"]),
        }
    }
    parse(&outputs.into_values().collect::<Vec<_>>().join("\n"), path)
}

/// Go's own rule: no lower-case letter follows `Benchmark`.
fn is_name(word: &str) -> bool {
    word.strip_prefix("Benchmark").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}
