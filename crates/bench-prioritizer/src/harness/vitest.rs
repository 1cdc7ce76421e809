//! What `vitest bench --outputJson` writes.

use serde::Deserialize;

use super::json::Number;
use super::{Fork, Occurrences, Reading, Sample};

#[derive(Deserialize)]
pub(super) struct Report {
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Group {
    /// The file, relative to the project, and the suites in it.
    full_name: String,
    benchmarks: Vec<Benchmark>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Benchmark {
    name: String,
    #[serde(default)]
    mean: Number,
    #[serde(default)]
    sd: Number,
    #[serde(default)]
    sample_count: u64,
}

pub(super) fn from_json(report: Report) -> Reading {
    let (mut reading, mut occurrences) = (Reading::hiding_failures(), Occurrences::default());
    for Group { full_name, benchmarks } in report.files.into_iter().flat_map(|file| file.groups) {
        for Benchmark { name, mean, sd, sample_count } in benchmarks {
            let name = occurrences.name(&format!("{full_name} > {name}"), "");
            reading
                .add(Sample::new(name, "ms", [Fork::of_deviation(mean.0, sd.0, sample_count)]), "");
        }
    }
    reading
}
