//! pytest-benchmark's JSON.

use serde::Deserialize;

use super::json::{Number, Text};
use super::{Fork, Occurrences, Reading, Sample};

#[derive(Deserialize)]
pub(super) struct Report {
    #[serde(default)]
    machine_info: Machine,
    benchmarks: Vec<Benchmark>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Machine {
    python_implementation: Text,
    python_version: Text,
}

#[derive(Deserialize)]
struct Benchmark {
    fullname: String,
    stats: Option<Stats>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stats {
    mean: Number,
    stddev: Number,
    rounds: u64,
    /// `--benchmark-save` leaves this out.
    data: Vec<Number>,
}

pub(super) fn from_json(Report { machine_info: machine, benchmarks }: Report) -> Reading {
    let python = format!("{} {}", machine.python_implementation.0, machine.python_version.0);
    let (mut reading, mut occurrences) = (Reading::hiding_failures(), Occurrences::default());
    for Benchmark { fullname, stats } in benchmarks {
        let Stats { mean, stddev, rounds, data } = stats.unwrap_or_default();
        let fork = if !data.is_empty() && data.len() as u64 == rounds {
            Fork::Iterations(data.iter().map(|number| number.0).collect())
        } else {
            Fork::of_deviation(mean.0, stddev.0, rounds)
        };
        reading.add(Sample::new(occurrences.name(&fullname, ""), "s", [fork]), python.trim());
    }
    reading
}
