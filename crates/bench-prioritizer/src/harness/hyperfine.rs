//! hyperfine's JSON. Each run is a process of its own.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::jmh::list_parameters;
use super::json::{Number, Text};
use super::{Occurrences, Reading, Sample};

#[derive(Deserialize)]
pub(super) struct Report {
    results: Vec<Command>,
}

#[derive(Deserialize)]
struct Command {
    command: String,
    #[serde(default)]
    mean: Number,
    times: Option<Vec<Number>>,
    /// A run that a signal ended has none.
    #[serde(default)]
    exit_codes: Vec<Option<i32>>,
    /// The command need not show them, since they may be for `--prepare` alone.
    #[serde(default)]
    parameters: BTreeMap<String, Text>,
}

pub(super) fn from_json(report: Report) -> Reading {
    let (mut reading, mut occurrences) = (Reading::hiding_failures(), Occurrences::default());
    for Command { command, mean, times, exit_codes, parameters } in report.results {
        let origin = list_parameters(parameters.iter().map(|(key, value)| (&**key, &*value.0)));
        let name = occurrences.name(&command, &origin);
        // A command that gives up early would pass for a fast one.
        let sample = match exit_codes.into_iter().find(|&code| code != Some(0)) {
            Some(Some(code)) => Sample::failed(name, format!("it exited with status {code}")),
            Some(None) => Sample::failed(name, "a signal ended it"),
            None => Sample::new(name, "s", times.unwrap_or(vec![mean]).iter().map(|time| time.0)),
        };
        reading.add(sample, &origin);
    }
    reading
}
