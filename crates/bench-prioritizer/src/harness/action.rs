//! The `[{name, unit, value}]` of github-action-benchmark.

use std::collections::HashSet;

use serde::Deserialize;

use super::json::{Number, Text};
use super::{Occurrences, Sample};

/// Its `range` has no fixed meaning, so it is not read.
#[derive(Deserialize)]
pub(crate) struct Bench {
    name: String,
    #[serde(default)]
    unit: Text,
    value: Number,
}

pub(crate) fn samples(benches: &[Bench]) -> Vec<Sample> {
    let names: HashSet<_> = benches.iter().map(|bench| bench.name.as_str()).collect();
    let mut occurrences = Occurrences::default();
    let sample = |Bench { name, unit, value }: &Bench| {
        // For Go it lists the whole line as the unit, and then each metric as `name - unit`.
        let unit = unit.0.split('\t').next().unwrap_or_default().trim();
        let owner = name.strip_suffix(&format!(" - {unit}")).filter(|owner| names.contains(owner));
        let name = match owner {
            Some(_) if unit == "ns/op" => return None,
            Some(owner) => &format!("{owner} [{unit}]"),
            // The action stores what its patterns match, and that may be nothing.
            None if name.trim().is_empty() => "(no name)",
            None => name,
        };
        Some(Sample::new(occurrences.name(name.trim(), ""), unit, [value.0]))
    };
    benches.iter().filter_map(sample).collect()
}
