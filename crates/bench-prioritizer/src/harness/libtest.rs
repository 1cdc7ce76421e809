//! The lines of libtest's `#[bench]`, which Criterion's `--output-format bencher` imitates.

use super::{Fork, Sample, criterion, rounding_of};

/// The name and the outcome in `test name ... outcome`.
pub(super) fn split(line: &str) -> Option<(&str, &str)> {
    let (name, outcome) = line.strip_prefix("test ")?.rsplit_once(" ...")?;
    Some((name.trim(), outcome.trim()))
}

/// Whether it is the outcome of a plain test, or of one that was left out.
pub(super) fn is_no_benchmark(outcome: &str) -> bool {
    outcome == "ok" || outcome.starts_with("ok <") || outcome.starts_with("ignored")
}

/// `None` for text that is no outcome.
pub(super) fn parse_outcome(name: &str, text: &str) -> Result<Option<Sample>, &'static str> {
    if text == "FAILED" {
        return Ok(Some(Sample::failed(name, "it failed")));
    }
    let Some(result) = text.strip_prefix("bench:") else { return Ok(None) };
    parse_result(name, result).map(Some).ok_or("expected a result like `1,234 ns/iter (+/- 56)`")
}

fn parse_result(name: &str, result: &str) -> Option<Sample> {
    let number = |text: &str| text.replace(',', "").trim().parse::<f64>().ok();
    let (value, rest) = result.split_once("(+/-")?;
    let (value, unit) = value.trim().split_once(char::is_whitespace)?;
    // Criterion prints the standard deviation here. libtest prints the range, which is wider.
    let spread = number(rest.split_once(')')?.0)?;
    let fork = Fork::of_deviation(number(value)?, spread, criterion::FEWEST_SAMPLES);
    Some(Sample { rounding: rounding_of(value), ..Sample::new(name, unit.trim(), [fork]) })
}
