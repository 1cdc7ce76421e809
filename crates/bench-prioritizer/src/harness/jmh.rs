//! JMH's JSON and CSV.

use std::collections::BTreeMap;

use core_metrics::stats::{Welch, mean};
use sbst_io::{Column, ReadError, Table};
use serde::Deserialize;

use super::json::{Number, Text};
use super::{Fork, Reading, Sample};

pub(super) const COLUMNS: [&str; 4] = ["Benchmark", "Mode", "Score", "Unit"];

/// The bytes that `-prof gc` finds allocated for each operation. Its fractions are the harness's.
pub(super) const ALLOCATED: &str = "gc.alloc.rate.norm";

/// The confidence of the error that JMH states.
const CONFIDENCE: f64 = 0.999;
/// The CSV has six decimals, however small the score.
const CSV_STEP: f64 = 1e-6;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Run {
    benchmark: String,
    mode: String,
    threads: Option<f64>,
    forks: Option<u64>,
    measurement_iterations: Option<u64>,
    #[serde(default)]
    params: BTreeMap<String, Text>,
    #[serde(default)]
    jdk_version: Text,
    jvm_args: Option<Vec<String>>,
    primary_metric: Metric,
    #[serde(default)]
    secondary_metrics: BTreeMap<String, Secondary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Secondary {
    #[serde(default)]
    raw_data: Vec<Vec<Number>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metric {
    #[serde(default)]
    score: Number,
    #[serde(default)]
    score_error: Number,
    score_unit: String,
    #[serde(default)]
    raw_data: Vec<Vec<Number>>,
    /// By fork and iteration, each value with its count.
    #[serde(default)]
    raw_data_histogram: Vec<Vec<Vec<(f64, f64)>>>,
}

pub(super) fn from_json(runs: Vec<Run>) -> Reading {
    let mut reading = Reading::hiding_failures();
    for run in runs {
        let Metric { score, score_error, score_unit, raw_data, raw_data_histogram } =
            run.primary_metric;
        let plain =
            raw_data.iter().map(|fork| Fork::Iterations(fork.iter().map(|n| n.0).collect()));
        let sampled = raw_data_histogram.iter().map(|fork| Fork::of_histograms(fork));
        let mut forks: Vec<_> = plain.chain(sampled).collect();
        if forks.is_empty() {
            let iterations = run.measurement_iterations.unwrap_or(2);
            let count = iterations.saturating_mul(run.forks.unwrap_or(1).max(1));
            forks.push(summary(score.0, score_error.0, count));
        }
        let parameters = run.params.iter().map(|(key, value)| (key.as_str(), value.0.as_str()));
        let name = with_mode(with_parameters(&run.benchmark, parameters), &run.mode, run.threads);
        let runtime =
            format!("{} {}", run.jdk_version.0, run.jvm_args.unwrap_or_default().join(" "));
        reading.add(Sample::new(&name, score_unit, forks), runtime.trim());
        for (metric, Secondary { raw_data }) in run.secondary_metrics {
            // Older releases put a middle dot first.
            let unit = match metric.trim_start_matches('·') {
                ALLOCATED => "B/op",
                "instructions" | "instructions:u" => "instructions/op",
                _ => continue,
            };
            let values = raw_data.iter().map(|fork| fork.iter().map(|n| n.0).collect::<Vec<_>>());
            let means = values.filter_map(|values| Some((unit, mean(&values).ok()?.round())));
            reading.add_metrics(&name, means, runtime.trim());
        }
    }
    reading
}

pub(super) fn from_table(mut table: Table, columns: [Column; 4]) -> Result<Reading, ReadError> {
    let [benchmark, mode, score, unit] = columns;
    let (threads, samples) = (table.column("Threads")?, table.column("Samples")?);
    let titled = |start: &str| -> Vec<(String, Column)> {
        let rest = |name: &str| {
            let (own, rest) = name.split_at_checked(start.len())?;
            own.eq_ignore_ascii_case(start).then(|| rest.trim().to_owned())
        };
        table.columns().filter_map(|(column, name)| Some((rest(name)?, column))).collect()
    };
    let (parameters, error) = (titled("Param:"), titled("Score Error").pop().map(|(_, c)| c));

    let mut reading = Reading::hiding_failures();
    while let Some(row) = table.next_row()? {
        let number = |column: Option<Column>| column.map_or(Ok(None), |c| row.optional_number(c));
        // Read on every row: each number can settle which decimal mark the table has.
        let (score, error) = (number(Some(score))?, number(error)?);
        let method = row.text(benchmark)?;
        // Percentiles and profilers' results follow a colon or, in older releases, a middle dot.
        if method.contains([':', '·']) {
            continue;
        }
        let values = parameters.iter().map(|(key, column)| (key.as_str(), row.get(*column)));
        let name = with_mode(with_parameters(method, values), row.text(mode)?, number(threads)?);
        let count = number(samples)?.map_or(2, |count| count as u64);
        let fork = score.map(|score| summary(score, error.unwrap_or(f64::NAN), count));
        // The first releases printed all digits.
        let has_more_digits = score.is_some_and(|score| format!("{score:.6}").parse() != Ok(score));
        let rounding = if has_more_digits { 0.0 } else { CSV_STEP / 2.0 };
        reading.add(Sample { rounding, ..Sample::new(name, row.get(unit), fork) }, "");
    }
    Ok(reading)
}

/// `method(a=1, b="x,y")`. CSV cannot tell an empty value from none, so neither does the name.
pub(crate) fn with_parameters<'a>(
    method: &str,
    parameters: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let list = list_parameters(parameters);
    if list.is_empty() { method.to_owned() } else { format!("{method}({list})") }
}

/// `a=1, b="x,y"`, by name.
pub(super) fn list_parameters<'a>(
    parameters: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let trimmed = parameters.into_iter().map(|(key, value)| (key, value.trim()));
    let sorted: BTreeMap<_, _> = trimmed.filter(|(_, value)| !value.is_empty()).collect();
    let spell = |(key, value): (&str, &str)| match value.contains([',', '"', ')']) {
        true => format!("{key}={value:?}"),
        false => format!("{key}={value}"),
    };
    sorted.into_iter().map(spell).collect::<Vec<_>>().join(", ")
}

/// The mode is always there, so that a name does not depend on what else was run.
pub(super) fn with_mode(name: String, mode: &str, threads: Option<f64>) -> String {
    match threads.filter(|&threads| threads > 1.0) {
        Some(threads) => format!("{name} [{mode}, {threads} threads]"),
        None => format!("{name} [{mode}]"),
    }
}

pub(super) fn summary(mean: f64, margin: f64, count: u64) -> Fork {
    let unit_error = Welch::of_estimates(0.0, [(1.0, count as f64 - 1.0), (0.0, 1.0)]);
    match unit_error.interval(CONFIDENCE) {
        Ok((_, critical)) if count > 1 && margin >= 0.0 => {
            Fork::Summary { mean, error: margin / critical, count }
        }
        _ => mean.into(),
    }
}
