//! Lists a suite, and runs one target.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use sbst_io::normal_form;
use sbst_io::process::{self, Ending};
use sbst_traits::{Deadline, Observer};
use tempfile::TempDir;

use super::suite::{Harness, Suite, Target};
use crate::harness::{Reader, Results, Sample, families, no_results};
use crate::{Error, History, Result};

/// What a target's processes gave.
pub(super) struct Attempt {
    pub results: Results,
    /// How many of them finished.
    pub forks: usize,
    /// What stopped the next one.
    pub obstacle: Option<Obstacle>,
}

pub(super) enum Obstacle {
    Time,
    Cancelled,
    Failure(String),
}

/// The suite's targets, each once; none if the observer cancels.
pub(super) fn list(
    suite: &Suite,
    history: &History,
    limit: Duration,
    observer: &dyn Observer,
) -> Result<Vec<Target>> {
    let scratch = scratch()?;
    let refuse = |problem| Error::Listing { command: suite.command.join(" "), problem };
    let mut printed = String::new();
    if let Some(mut command) = suite.listing(scratch.path())? {
        let listing = process::run(&mut command, Some(limit), observer)?;
        if listing.ending == Ending::Cancelled {
            return Ok(Vec::new());
        } else if !listing.succeeded() {
            return Err(refuse(format!("{}: {}", listing.ending, listing.last_words())));
        }
        printed = listing.stdout;
    }
    let known: HashSet<_> = history.benchmarks().flat_map(families).collect();
    let mut targets = suite.targets(&printed, scratch.path(), |name| known.contains(name))?;
    let mut seen = HashSet::new();
    targets.iter_mut().for_each(|target| target.name = target.name.trim().to_owned());
    targets.retain(|target| !target.name.is_empty() && seen.insert(target.name.clone()));
    if targets.is_empty() { Err(refuse("it has none".into())) } else { Ok(targets) }
}

/// Runs `forks` processes, one after another, within `limit` in all.
pub(super) fn attempt(
    suite: &Suite,
    target: &Target,
    forks: usize,
    limit: Duration,
    reader: &Reader,
    observer: &dyn Observer,
) -> Result<Attempt> {
    let (clock, scratch) = (Deadline::new(&(), limit), scratch()?);
    let mut attempt = Attempt { results: Results::default(), forks: 0, obstacle: None };
    while attempt.forks < forks && attempt.obstacle.is_none() {
        let output = scratch.path().join(format!("results-{}.json", attempt.forks));
        let mut command = suite.run_of(target, scratch.path(), &output)?;
        let ran = process::run(&mut command, clock.left(), observer)?;
        attempt.obstacle = match ran.ending {
            Ending::TimedOut => Some(Obstacle::Time),
            Ending::Cancelled => Some(Obstacle::Cancelled),
            ending if !ran.succeeded() => {
                Some(Obstacle::Failure(format!("{ending}: {}", ran.last_words())))
            }
            _ => match read(suite, target, reader, &output, &ran.stdout) {
                Ok(results) if !results.failures().is_empty() => {
                    Some(Obstacle::Failure(results.failures().join("; ")))
                }
                Ok(results) => {
                    attempt.results.extend(own_samples(results, target));
                    attempt.forks += 1;
                    None
                }
                Err(error) => Some(Obstacle::Failure(error.to_string())),
            },
        };
    }
    Ok(attempt)
}

/// What one process gave. Nothing is an error, unless the harness says that it skipped the target.
fn read(
    suite: &Suite,
    target: &Target,
    reader: &Reader,
    output: &Path,
    printed: &str,
) -> Result<Results> {
    let source = Path::new("its output");
    if output.is_dir() {
        let stored = reader.read([output]);
        if suite.harness != Harness::Criterion {
            return stored;
        }
        // Executables that share an id overwrite each other in the folder, but both print.
        let shown = reader.recognise(printed, source)?.finish();
        let count = stored.as_ref().map_or(0, |stored| stored.samples().len());
        return if shown.samples().len() > count { Ok(shown) } else { stored };
    }
    let written = output.is_file().then(|| sbst_io::read_text(output)).transpose()?;
    let text = written.as_deref().unwrap_or(printed);
    let reading = reader.recognise(text, source)?;
    if !reading.is_empty() || reading.has_skips || suite.has_skipped(printed) {
        return Ok(reading.finish());
    }
    match suite.harness {
        Harness::Template(_) => {
            let sample = last_number(text, &target.name).ok_or_else(|| no_results(source))?;
            Ok(Results::from_iter([sample]))
        }
        _ => Err(Error::NothingMeasured),
    }
}

fn own_samples(results: Results, target: &Target) -> Vec<Sample> {
    let name = normal_form(&target.name);
    let is_own = |sample: &Sample| families(&sample.benchmark).any(|own| normal_form(own) == name);
    let (own, mut others): (Vec<_>, Vec<_>) = results.into_iter().partition(is_own);
    if !own.is_empty() {
        return own;
    }
    // The next run must be able to tell from a name which target gave it.
    let is_single = others.len() == 1;
    for Sample { benchmark, .. } in &mut others {
        let name = &target.name;
        *benchmark = if is_single { name.clone() } else { format!("{name}/{benchmark}") };
    }
    others
}

fn last_number(text: &str, benchmark: &str) -> Option<Sample> {
    let line = text.trim_end().lines().next_back()?.trim();
    let (value, unit) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let value: f64 = value.parse().ok()?;
    (unit.split_whitespace().count() < 2).then(|| Sample::new(benchmark, unit.trim(), [value]))
}

pub(super) fn scratch() -> Result<TempDir> {
    let refuse = |cause| sbst_io::WriteError { path: std::env::temp_dir(), cause };
    Ok(tempfile::tempdir().map_err(refuse)?)
}
