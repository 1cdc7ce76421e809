//! The results of airspeed velocity: `benchmarks.json`, and a folder for each machine with a file
//! for each commit and environment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sbst_io::{ReadError, read_text};
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::History;
use crate::harness::json::{Number, decode, without_bare_nan};
use crate::{Measurement, Result};

const INDEX: &str = "benchmarks.json";

#[derive(Deserialize)]
struct Run {
    commit_hash: String,
    /// That of the commit.
    date: f64,
    #[serde(default)]
    env_name: String,
    /// From asv's format 2 on, each result is a list of these.
    result_columns: Option<Vec<String>>,
    results: BTreeMap<String, Value>,
}

pub(super) fn is_results(path: &Path) -> bool {
    path.join(INDEX).is_file()
}

pub(super) fn read(root: &Path) -> Result<History> {
    let index = root.join(INDEX);
    let benchmarks: Value = decode(&without_bare_nan(&read_text(&index)?), &index)?;
    let mut runs = Vec::new();
    for entry in WalkDir::new(root).min_depth(2).max_depth(2).sort_by_file_name() {
        let path = entry.map_err(|error| ReadError::io(root, error.into()))?.into_path();
        if path.extension().is_none_or(|own| own != "json") || path.ends_with("machine.json") {
            continue;
        }
        let run: Run = decode(&without_bare_nan(&read_text(&path)?), &path)?;
        let machine = path.parent().and_then(Path::file_name).unwrap_or_default().display();
        let rows = run.rows(&benchmarks).map_err(|problem| ReadError::invalid(&path, problem))?;
        runs.push((run.date, run.commit_hash, format!("{machine}/{}", run.env_name), rows));
    }
    if runs.is_empty() {
        return Err(ReadError::invalid(root, "asv has no results of any machine there").into());
    }
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let has_several = runs.iter().map(|run| &run.2).collect::<BTreeSet<_>>().len() > 1;
    let mut history = History::default();
    for (_, commit, origin, mut rows) in runs {
        if has_several {
            rows.iter_mut().for_each(|row| row.benchmark += &format!(" [{origin}]"));
        }
        history.record(&commit, &rows)?;
    }
    Ok(history)
}

impl Run {
    fn rows(&self, benchmarks: &Value) -> Result<Vec<Measurement>, String> {
        let mut rows = Vec::new();
        for (name, result) in &self.results {
            let field = |key: &str| match &self.result_columns {
                Some(columns) => result.get(columns.iter().position(|own| own == key)?),
                None if result.is_object() => result.get(key),
                None => Some(result).filter(|_| key == "result"),
            };
            let values = match field("result") {
                Some(Value::Array(values)) => &values[..],
                None | Some(Value::Null) => continue,
                Some(single) => std::slice::from_ref(single),
            };
            let parameters = field("params").map(Vec::<Vec<String>>::deserialize).transpose();
            let parameters = parameters.map_err(|error| format!("`{name}`: {error}"))?;
            let names = variants(name, &parameters.unwrap_or_default(), values.len())
                .ok_or_else(|| format!("the results of `{name}` do not match its parameters"))?;
            let unit = benchmarks[name]["unit"].as_str().unwrap_or(usual_unit(name));
            rows.extend(names.into_iter().zip(values).map(|(benchmark, value)| {
                let value = Some(Number::from(value.clone()).0).filter(|value| value.is_finite());
                Measurement { benchmark, value, unit: unit.into(), ..Measurement::default() }
            }));
        }
        Ok(rows)
    }
}

/// `name(a, b)` for each of `count` combinations; the last parameter varies fastest.
fn variants(name: &str, parameters: &[Vec<String>], count: usize) -> Option<Vec<String>> {
    let all = parameters.iter().try_fold(1_usize, |all, values| all.checked_mul(values.len()))?;
    let variant = |mut place: usize| {
        let mut chosen = Vec::new();
        for values in parameters.iter().rev() {
            chosen.insert(0, values[place % values.len()].as_str());
            place /= values.len();
        }
        if chosen.is_empty() { name.to_owned() } else { format!("{name}({})", chosen.join(", ")) }
    };
    (all == count).then(|| (0..count).map(variant).collect())
}

/// The index lacks the benchmarks that were removed. asv tells their kind by the same prefixes.
fn usual_unit(name: &str) -> &'static str {
    match name.rsplit('.').next().and_then(|function| function.split('_').next()) {
        Some("time" | "timeraw") => "seconds",
        Some("mem" | "peakmem") => "bytes",
        _ => "",
    }
}
