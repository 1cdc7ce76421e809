//! Taking a slowdown as the new level.

use sbst_traits::SettingError;

use super::Gate;
use super::series::Series;
use crate::harness::Sample;
use crate::history::{Cause, Mark};
use crate::{History, Result};

impl Gate {
    /// Accepts the slowdowns of these `benchmarks`, or of all if none is named, and returns the
    /// names of those that have a new level. It is an error if the history lacks a name.
    ///
    /// A slowdown that was reported is accepted with its level. For a suspect of the latest version,
    /// and for any other benchmark that is named, the latest value begins the level.
    pub fn accept(&self, history: &mut History, benchmarks: &[String]) -> Result<Vec<String>> {
        let find = |name: &String| {
            let expected = "one that has a value in the history";
            let refusal = || SettingError::new("the benchmark", format!("`{name}`"), expected);
            history.benchmarks.find(name.trim()).ok_or_else(refusal)
        };
        let mut numbers = benchmarks.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        if benchmarks.is_empty() {
            numbers.extend(0..history.benchmarks.len());
        }
        let suspects = self.latest_suspects(history);
        let rows = history.rows_of(history.versions.len(), numbers.iter().copied());
        let mut accepted = Vec::new();
        for number in numbers {
            let Some(&(version, entry)) = rows[number].iter().rfind(|row| row.1.value.is_some())
            else {
                continue;
            };
            let (name, unit) = (history.benchmarks[number].to_owned(), &history.units[entry.unit]);
            let rule = self.thresholds.rule(self.detector, &name, &unit.to_string());
            let series = Series::new(history, &rows[number], unit, rule.higher_is_better);
            let values = match series.debt() {
                _ if suspects.contains(&name) => 1,
                Some(_) => series.values.len() - series.start(),
                None if benchmarks.is_empty() => continue,
                None => 1,
            };
            history.marks.insert((version, number), Mark { cause: Cause::Accepted, values });
            accepted.push(name);
        }
        Ok(accepted)
    }

    fn latest_suspects(&self, history: &History) -> Vec<String> {
        let Some(latest) = history.versions().last() else { return Vec::new() };
        let rows = history.measurements(latest);
        let samples: Vec<_> =
            rows.map(|row| Sample::new(row.benchmark, row.unit, row.value)).collect();
        let judged = self.judge(history, Some(latest), &samples, &Default::default());
        let changes = judged.into_iter().map(|(change, _)| change);
        let suspects = changes.filter(|change| change.suspect);
        suspects.map(|change| change.benchmark).collect()
    }
}
