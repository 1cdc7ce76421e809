//! BenchmarkDotNet's JSON.

use serde::Deserialize;

use super::json::Number;
use super::{Fork, NO_RESULT, Occurrences, Reading, Sample};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Report {
    benchmarks: Vec<Benchmark>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Benchmark {
    full_name: String,
    /// `Class.Method: Job(settings) [parameters]`.
    #[serde(default)]
    display_info: String,
    statistics: Option<Statistics>,
    memory: Option<Memory>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Statistics {
    original_values: Vec<Number>,
    n: u64,
    mean: Number,
    standard_deviation: Number,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Memory {
    bytes_allocated_per_operation: Option<f64>,
}

pub(super) fn from_json(report: Report) -> Reading {
    let (mut reading, mut occurrences) = (Reading::default(), Occurrences::default());
    for Benchmark { full_name, display_info, statistics, memory } in report.benchmarks {
        let job = display_info.split_once(": ").and_then(|(_, rest)| rest.split(" [").next());
        let job = job.unwrap_or_default();
        let name = occurrences.name(&full_name, job);
        let Some(Statistics { original_values, n, mean, standard_deviation }) = statistics else {
            reading.add(Sample::failed(name, NO_RESULT), job);
            continue;
        };
        let fork = match &original_values[..] {
            [] => Fork::of_deviation(mean.0, standard_deviation.0, n),
            values => Fork::Iterations(values.iter().map(|value| value.0).collect()),
        };
        reading.add(Sample::new(&name, "ns", [fork]), job);
        let bytes = memory.and_then(|memory| memory.bytes_allocated_per_operation);
        reading.add_metrics(&name, bytes.map(|bytes| ("B/op", bytes)), job);
    }
    reading
}
