//! Criterion's folders, and what it prints.

use std::path::Path;

use sbst_io::{ReadError, read_text};
use serde::Deserialize;

use super::json::decode;
use super::{Fork, Sample};
use crate::Unit;

/// The baseline that holds the latest run.
pub(super) const LATEST: &str = "new";
/// Criterion refuses a smaller sample size.
pub(super) const FEWEST_SAMPLES: u64 = 10;
/// The file of statistics that the samples also give.
pub(super) const ESTIMATES: &str = "estimates.json";

/// Criterion prints and lists only so much of an id, and then `...`.
const TITLE_BYTES: usize = 100;
const UNIT: &str = "ns/iter";
/// The width of a 95% interval, in standard errors.
const INTERVAL_WIDTH: f64 = 3.92;

#[derive(Deserialize)]
struct Identity {
    full_id: String,
    #[serde(default)]
    title: String,
}

#[derive(Deserialize)]
struct Batches {
    iters: Vec<f64>,
    times: Vec<f64>,
}

/// Whether the folder holds one baseline of one benchmark.
pub(super) fn is_baseline(folder: &Path) -> bool {
    ["benchmark.json", "sample.json"].iter().all(|name| folder.join(name).is_file())
}

pub(super) fn read_baseline(folder: &Path) -> Result<Sample, ReadError> {
    let [identity, batches] = ["benchmark.json", "sample.json"].map(|name| folder.join(name));
    let Identity { full_id, title } = decode(&read_text(&identity)?, &identity)?;
    let Batches { iters, times } = decode(&read_text(&batches)?, &batches)?;
    // The title has `#2` after an id that an executable uses twice.
    let name = if title.starts_with(&format!("{full_id} #")) { title } else { full_id };
    if iters.len() != times.len() {
        return Err(ReadError::invalid(&batches, "`iters` and `times` differ in length"));
    }
    let values: Vec<_> = times.iter().zip(iters).map(|(time, iters)| time / iters).collect();
    Ok(Sample::new(name, UNIT, [values]))
}

/// What Criterion shows of an id that is too long for it.
pub(crate) fn cut_id(id: &str) -> Option<&str> {
    (id.len() > TITLE_BYTES).then(|| id[..id.floor_char_boundary(TITLE_BYTES)].trim_end())
}

/// The id in `Benchmarking id: Warming up for 3.0000 s`.
pub(super) fn announced(line: &str) -> Option<&str> {
    Some(line.strip_prefix("Benchmarking ")?.rsplit_once(": Warming up for ")?.0.trim())
}

/// The name, unit and fork in `name  time: [1.1 ns 1.2 ns 1.3 ns]`. A long name has the line above.
pub(super) fn parse_result<'a>(line: &'a str, above: &'a str) -> Option<(&'a str, &'a str, Fork)> {
    let (name, interval) = line.strip_suffix(']')?.rsplit_once("time:")?;
    let inside = interval.trim().strip_prefix('[')?;
    let words: Vec<_> = inside.split_whitespace().collect();
    let [low, mean, high] = words.as_chunks().0 else { return None };
    // A measurement other than time has a unit of its own.
    let [_, own] = *mean;
    let unit = if Unit::new(own).is_comparable(&Unit::new(UNIT)) { UNIT } else { own };
    let in_unit =
        |[value, own]: &[&str; 2]| Unit::new(own).convert(value.parse().ok()?, &Unit::new(unit));
    let error = (in_unit(high)? - in_unit(low)?) / INTERVAL_WIDTH;
    let fork = Fork::Summary { mean: in_unit(mean)?, error, count: FEWEST_SAMPLES };
    Some((if name.is_empty() { above } else { name.trim() }, unit, fork))
}
