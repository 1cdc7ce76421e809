//! The tables that Catch2's console reporter prints.
//!
//! A benchmark has a row with its name, samples and iterations, one with its mean and one with its
//! standard deviation. A long name starts on rows of its own.

use std::path::Path;

use sbst_io::ReadError;

use super::{Fork, NO_RESULT, Occurrences, Reading, Sample, numbered_lines, rounding_of};
use crate::Unit;

pub(super) fn parse(text: &str, path: &Path) -> Result<Reading, ReadError> {
    let (mut reading, mut occurrences) = (Reading::hiding_failures(), Occurrences::default());
    let mut lines = numbered_lines(text).peekable();
    let (mut above, mut case, mut failures) = ("", "", Vec::new());
    while let Some((_, line)) = lines.next() {
        if is_rule(above) && !line.is_empty() && lines.peek().is_some_and(|next| is_rule(next.1)) {
            case = line.trim();
        }
        above = line;
        failures.extend(line.trim_end().ends_with(": FAILED:").then(|| line.trim().to_owned()));
        if !(line.starts_with("benchmark name") && line.contains("samples")) {
            continue;
        }
        // `--benchmark-no-analysis` has the mean in the first row, and no others.
        let is_analysed = !line.trim_end().ends_with("mean");
        lines.find(|(_, line)| is_rule(line));
        let mut name = Vec::new();
        while let Some((number, line)) = lines.next_if(|(_, line)| !is_rule(line)) {
            failures.extend(line.trim_end().ends_with(": FAILED:").then(|| line.trim().to_owned()));
            let words: Vec<_> = line.split_whitespace().collect();
            if let Some((start, _)) = line.split_once("Benchmark failed") {
                name.extend(start.split_whitespace());
                reading.add(Sample::failed(name.join(" "), NO_RESULT), case);
                name.clear();
            } else if let [start @ .., samples, iterations, value, unit] = &words[..]
                && let (Ok(count), Ok(_)) = (samples.parse(), iterations.parse::<u64>())
                && let Some(first) = time(&[value, unit])
            {
                name.extend(start);
                let own = occurrences.name(&name.join(" "), case);
                let mut next = || time(&lines.next()?.1.split_whitespace().collect::<Vec<_>>());
                let rows =
                    if is_analysed { next().zip(next().map(Some)) } else { Some((first, None)) };
                let cut = || {
                    ReadError::line(path, number, format!("`{own}` lacks its mean or deviation"))
                };
                let ((mean, rounding), deviation) = rows.ok_or_else(cut)?;
                let fork =
                    deviation.map_or(mean.into(), |it| Fork::of_deviation(mean, it.0, count));
                reading.add(Sample { rounding, ..Sample::new(own, "ns", [fork]) }, case);
                name.clear();
            } else if words.is_empty() {
                name.clear();
            } else {
                name.extend(words);
            }
        }
    }
    Ok(if reading.is_empty() { Reading::default() } else { reading.with_failures(failures) })
}

fn is_rule(line: &str) -> bool {
    line.starts_with("----------") || line.starts_with("==========")
}

/// The time that the words start with, and its rounding, in nanoseconds.
fn time(words: &[&str]) -> Option<(f64, f64)> {
    let [value, unit, ..] = *words else { return None };
    let unit = Unit::new(if unit == "m" { "min" } else { unit });
    let scale = unit.convert(1.0, &Unit::new("ns"))?;
    Some((scale * value.parse::<f64>().ok()?, scale * rounding_of(value)))
}
