//! Google Benchmark's JSON.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::json::{Number, Text};
use super::{Fork, Occurrences, Reading, Sample};

#[derive(Deserialize)]
pub(super) struct Report {
    #[serde(default)]
    context: Context,
    benchmarks: Vec<Row>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Context {
    executable: Text,
}

#[derive(Deserialize)]
struct Row {
    name: String,
    run_name: Option<String>,
    /// These two tell apart benchmarks that were registered under one name.
    family_index: Option<u64>,
    per_family_instance_index: Option<u64>,
    aggregate_name: Option<String>,
    repetitions: Option<u64>,
    #[serde(default)]
    real_time: Number,
    time_unit: Option<String>,
    #[serde(default)]
    error_occurred: bool,
    error_message: Option<String>,
    skip_message: Option<String>,
    /// Old releases mark the rows of a fitted complexity only by these two.
    big_o: Option<IgnoredAny>,
    rms: Option<IgnoredAny>,
    /// The counters are among these.
    #[serde(flatten)]
    others: BTreeMap<String, serde_json::Value>,
}

/// The other numbers of a row that are no counters.
const BOOKKEEPING: [&str; 7] = [
    "cpu_time",
    "iterations",
    "threads",
    "repetition_index",
    "total_allocated_bytes",
    "net_heap_growth",
    "max_bytes_used",
];

impl Row {
    fn sample(&self, name: &str, fork: Fork) -> Sample {
        match &self.error_message {
            Some(message) => Sample::failed(name, message),
            None if self.error_occurred => Sample::failed(name, "it reported an error"),
            None => Sample::new(name, self.time_unit.as_deref().unwrap_or("ns"), [fork]),
        }
    }
}

pub(super) fn from_json(Report { context, benchmarks }: Report) -> Reading {
    let executable = &context.executable.0.replace('\\', "/");
    let mut reading = Reading::default();
    reading.has_skips = benchmarks.iter().any(|row| row.skip_message.is_some());
    let (mut names, mut occurrences) = (HashMap::new(), Occurrences::default());
    let mut named = Vec::new();
    for row in &benchmarks {
        let name = row.run_name.as_ref().unwrap_or(&row.name);
        let name = names
            .entry((name, row.family_index, row.per_family_instance_index))
            .or_insert_with(|| occurrences.name(name, ""));
        if row.skip_message.is_none() && row.big_o.is_none() && row.rms.is_none() {
            named.push((name.clone(), row));
        }
    }
    let rows =
        |aggregate| named.iter().filter(move |(_, row)| row.aggregate_name.as_deref() == aggregate);
    for (name, row) in rows(None) {
        reading.add(row.sample(name, row.real_time.0.into()), executable);
        let counters = row.others.iter().filter(|(key, _)| !BOOKKEEPING.contains(&key.as_str()));
        let counters = counters.filter_map(|(key, value)| Some((key.as_str(), value.as_f64()?)));
        reading.add_metrics(name, counters.filter(|_| !row.error_occurred), executable);
    }

    // `--benchmark_report_aggregates_only` leaves nothing else.
    let repeated: HashSet<_> = rows(None).map(|(name, _)| name).collect();
    let deviations: HashMap<_, _> =
        rows(Some("stddev")).map(|(name, row)| (name, row.real_time.0)).collect();
    for (name, row) in rows(Some("mean")).filter(|(name, _)| !repeated.contains(name)) {
        let mean = row.real_time.0;
        let fork = match (deviations.get(name), row.repetitions) {
            (Some(&deviation), Some(count)) => Fork::of_deviation(mean, deviation, count),
            _ => mean.into(),
        };
        reading.add(row.sample(name, fork), executable);
    }
    reading
}
