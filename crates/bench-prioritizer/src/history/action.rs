//! The `data.js` of github-action-benchmark, and the JSON file that it can keep instead.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use sbst_io::{ReadError, read_text};
use serde::Deserialize;

use super::History;
use crate::harness::Sample;
use crate::harness::action::Bench;
use crate::harness::json::{Number, decode};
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
    /// The action writes milliseconds, but a script that fills in the past may write anything.
    #[serde(default)]
    date: Number,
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
/// Unless every run has a date, the file's order is taken.
pub(super) fn read(path: &Path) -> Result<History> {
    let Data { entries } = decode(json_of(&read_text(path)?), path)?;
    let mut runs: Vec<_> = (entries.iter())
        .flat_map(|(suite, runs)| runs.iter().map(move |run| (suite, run, rows(run))))
        .collect();
    if runs.iter().all(|(_, run, _)| run.date.0.is_finite()) {
        runs.sort_by(|a, b| a.1.date.0.total_cmp(&b.1.date.0));
    }
    let mut suites = HashMap::<_, HashSet<_>>::new();
    for (suite, _, rows) in &runs {
        rows.iter()
            .for_each(|row| _ = suites.entry(row.benchmark.clone()).or_default().insert(*suite));
    }
    let mut history = History::default();
    for (suite, run, mut rows) in runs {
        for row in &mut rows {
            if suites[&row.benchmark].len() > 1 {
                row.benchmark = format!("{} [{suite}]", row.benchmark);
            }
            if run.tool == "customBiggerIsBetter" {
                row.unit = Unit::new(&row.unit).as_score().to_string();
            }
        }
        let refuse = |error: crate::Error| ReadError::invalid(path, error.to_string());
        history.record(&run.commit.id, &rows).map_err(refuse)?;
    }
    Ok(history)
}

fn rows(run: &Run) -> Vec<Measurement> {
    crate::harness::action::samples(&run.benches).iter().map(|it| it.measurement()).collect()
}

impl History {
    /// The action is told which way is better in its workflow, so new results do not say it. They
    /// take that over from their past.
    pub(crate) fn hand_on_directions(&self, samples: &mut [Sample]) {
        if !self.units.iter().any(Unit::is_score) {
            return;
        }
        let entries = self.versions.iter().flat_map(|entries| entries.iter());
        let scores: HashMap<_, _> = (entries.map(|it| (it.benchmark, &self.units[it.unit])))
            .filter(|(_, unit)| unit.is_score())
            .collect();
        for sample in samples {
            let unit = Unit::new(&sample.unit);
            let past = self.benchmarks.find(sample.benchmark.trim()).and_then(|at| scores.get(&at));
            if past.is_some_and(|past| past.is_comparable(&unit)) {
                sample.unit = unit.as_score().to_string();
            }
        }
    }
}
