//! The output of libtest's `#[bench]`, which Criterion's `--output-format bencher` imitates.

use std::collections::HashMap;
use std::path::Path;

use sbst_io::ReadError;

use super::{Fork, Results, Sample, criterion, numbered_lines};

pub(super) fn parse(text: &str, path: &Path) -> Result<Results, ReadError> {
    let mut results = Results::default();
    let mut occurrences = HashMap::new();
    // Warnings can come between a name and its result.
    let mut running = None;
    for (number, line) in numbered_lines(text) {
        let test = line.trim_start().strip_prefix("test ").and_then(|l| l.rsplit_once(" ..."));
        let rest = test.map_or(line, |(_, rest)| rest).trim();
        running = test.map(|(name, _)| name.trim()).or(running);
        if let Some(name) = running.take_if(|_| rest == "FAILED") {
            results.add(Sample::failed(name, "it failed"));
        }
        let (Some(name), Some(result)) = (running, rest.strip_prefix("bench:")) else { continue };
        let (unit, fork) = parse_result(result).ok_or_else(|| {
            ReadError::line(path, number, "expected a result like `1,234 ns/iter (+/- 56)`")
        })?;
        // One run has a name twice only if two programs use it.
        let name = match *occurrences.entry(name).and_modify(|count| *count += 1).or_insert(1) {
            1 => name.to_owned(),
            count => format!("{name} #{count}"),
        };
        results.add(Sample::new(name, unit, [fork]));
        running = None;
    }
    Ok(results)
}

fn parse_result(result: &str) -> Option<(&str, Fork)> {
    let number = |text: &str| text.replace(',', "").trim().parse::<f64>().ok();
    let (value, rest) = result.split_once("(+/-")?;
    let (value, unit) = value.trim().split_once(char::is_whitespace)?;
    // Criterion prints the standard deviation here. libtest prints the range, which is wider.
    let spread = number(rest.split_once(')')?.0)?;
    Some((unit.trim(), Fork::of_deviation(number(value)?, spread, criterion::FEWEST_SAMPLES)))
}
