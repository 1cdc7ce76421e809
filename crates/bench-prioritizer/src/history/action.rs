//! The `data.js` of github-action-benchmark, and the JSON file that it can keep instead.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use sbst_io::{ReadError, read_text};
use serde::Deserialize;

use super::History;
use crate::harness::action::Bench;
use crate::harness::json::decode;
use crate::{Measurement, Result, Unit};

const ASSIGNMENT: &str = "window.BENCHMARK_DATA";

#[derive(Deserialize)]
struct Data {
    /// By the name of the suite.
    entries: BTreeMap<String, Vec<Run>>,
}

#[derive(Deserialize)]
struct Run {
    commit: Commit,
    date: f64,
    #[serde(default)]
    tool: String,
    benches: Vec<Bench>,
}

#[derive(Deserialize)]
struct Commit {
    id: String,
}

pub(super) fn is_data(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let name = name.trim_end_matches(".gz");
    // A table may have any name, and reading it twice would cost a large history dearly.
    (name.ends_with(".js") || name.ends_with(".json"))
        && read_text(path).is_ok_and(|text| json_of(&text).trim_start().starts_with('{'))
}

fn json_of(text: &str) -> &str {
    let value = text.trim_start().strip_prefix(ASSIGNMENT).and_then(|rest| rest.split_once('='));
    value.map_or(text, |(_, json)| json.trim_end().trim_end_matches(';'))
}

/// A version is a commit, in the order of the runs. Of several runs of a commit, the last counts.
pub(super) fn read(path: &Path) -> Result<History> {
    let Data { entries } = decode(json_of(&read_text(path)?), path)?;
    let mut runs: Vec<_> = (entries.iter())
        .flat_map(|(suite, runs)| runs.iter().map(move |run| (suite, run, rows(run))))
        .collect();
    runs.sort_by(|a, b| a.1.date.total_cmp(&b.1.date));
    let mut suites = HashMap::<_, HashSet<_>>::new();
    for (suite, _, rows) in &runs {
        rows.iter()
            .for_each(|row| _ = suites.entry(row.benchmark.clone()).or_default().insert(*suite));
    }
    let mut history = History::default();
    let mut reversed = None;
    for (suite, run, mut rows) in runs {
        for row in &mut rows {
            if suites[&row.benchmark].len() > 1 {
                row.benchmark = format!("{} [{suite}]", row.benchmark);
            }
            if run.tool == "customBiggerIsBetter" && !Unit::new(&row.unit).higher_is_better() {
                reversed.get_or_insert_with(|| row.unit.clone());
            }
        }
        let refuse = |error: crate::Error| ReadError::invalid(path, error.to_string());
        history.record(&run.commit.id, &rows).map_err(refuse)?;
    }
    if let Some(unit) = reversed {
        log::warn!("more of `{unit}` is better there; say `better = \"higher\"` in the thresholds");
    }
    Ok(history)
}

fn rows(run: &Run) -> Vec<Measurement> {
    crate::harness::action::samples(&run.benches).iter().map(|it| it.measurement()).collect()
}
