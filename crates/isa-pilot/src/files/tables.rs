//! Instances from MATILDA's `metadata.csv`, or from a table of features and one of results.

use std::path::Path;

use itertools::Itertools;
use ndarray::Array2;
use sbst_io::{Grouping, Names, Repetitions};
use sbst_traits::some_of;

use super::sheet::{Rows, Sheet, Wanted, is_among};
use crate::data::{numbered, picked};
use crate::{Columns, Dataset, Error, Result};

/// Columns that show a table to have a row for each technique.
const TECHNIQUES: [&str; 5] = ["technique", "algorithm", "algo", "solver", "tool"];

/// Instances whose results are not known.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Instances {
    /// Their names.
    pub names: Vec<String>,
    /// Their sources, if the table has them.
    pub sources: Option<Vec<String>>,
    /// Their features.
    pub features: Columns,
    skipped: Vec<String>,
    spare_names: Vec<String>,
}

impl Instances {
    /// Reads a table of features: its `feature_` columns, or if it has none, all with numbers.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let sheet = Sheet::open(path.as_ref(), None)?;
        let (features, spare_names) = (sheet.numbers("feature", &[]), sheet.spare_names());
        let Rows { names, sources, mut numbers, skipped, .. } = sheet.read(&[&features], None)?;
        Ok(Self { names, sources, features: numbers.remove(0), skipped, spare_names })
    }
}

impl Dataset {
    /// Reads MATILDA's `metadata.csv`: the columns `instances`, perhaps `source`, `feature_*` and
    /// `algo_*`. Others are ignored.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let sheet = Sheet::open(path.as_ref(), None)?;
        let wanted = [sheet.require_prefixed("feature")?, sheet.require_prefixed("algo")?];
        let Rows { names, sources, mut numbers, groups, .. } =
            sheet.read(&[&wanted[0], &wanted[1]], None)?;
        groups.finish(path.as_ref(), "instances", |_| true)?;
        let data = Self::new(names, numbers.remove(0), numbers.remove(0))?;
        Ok(Self { sources: sources.unwrap_or_default(), ..data })
    }

    /// Joins a table of features, as [`Instances::read`] takes it, with one of results by the
    /// instances' names.
    ///
    /// That has a column for each technique, or the columns `technique` and `value`. Several results
    /// of one technique on one instance are averaged.
    pub fn join(features: impl AsRef<Path>, performance: impl AsRef<Path>) -> Result<Self> {
        Self::join_with(features, performance, &Grouping::default())
    }

    /// As [`join`](Self::join), for results with a column that tells an instance's rows apart.
    /// An instance such as `Stack / monday` has the features of `Stack`.
    pub fn join_with(
        features: impl AsRef<Path>,
        performance: impl AsRef<Path>,
        grouping: &Grouping,
    ) -> Result<Self> {
        let known = Instances::read(&features)?;
        let results = Results::read(performance.as_ref(), grouping)?;
        let mut all_names = Names::default();
        let rows_of =
            known.names.iter().map(|name| all_names.intern(name)).zip(0..).into_group_map();
        let (mut own_rows, mut result_rows, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for (result_row, name) in results.names.iter().enumerate() {
            match rows_of.get(&all_names.intern(name)).map(Vec::as_slice) {
                Some(&[row]) => {
                    own_rows.push(row);
                    result_rows.push(result_row);
                }
                Some(_) => {
                    return Err(Error::file(
                        features.as_ref(),
                        format!("`{name}` has several rows; keep one"),
                    ));
                }
                None => unknown.push(name),
            }
        }
        all_names.point_out_lookalikes("instances");
        if own_rows.is_empty() {
            let (own, theirs) =
                (some_of(known.names.iter().take(2)), some_of(unknown.iter().take(2)));
            let problem = format!(
                "no instance is in the table of features: it has {own}, and this has {theirs}"
            );
            return Err(Error::file(performance.as_ref(), problem));
        }
        let suffixes = picked(&results.suffixes, &result_rows);
        let names = picked(&known.names, &own_rows)
            .into_iter()
            .zip(suffixes)
            .map(|(name, suffix)| name + &suffix);
        let mut data =
            Self::new(names, known.features.rows(&own_rows), results.means.rows(&result_rows))?;
        if let Some(name) = data.column_in_both() {
            let problem = "it is in both tables, as a feature and as a technique; delete one";
            return Err(Error::column(name, problem));
        }
        let own_sources = known.sources.map(|sources| picked(&sources, &own_rows));
        let other_sources = results.sources.map(|sources| picked(&sources, &result_rows));
        data.sources = own_sources.or(other_sources).unwrap_or_default();
        if !unknown.is_empty() {
            data.notes
                .push(format!("Left out, with results but no features: {}.", some_of(unknown)));
        }
        if let unmeasured @ 1.. = known.names.len() - own_rows.iter().unique().count() {
            data.notes
                .push(format!("Instances left out, with features but no results: {unmeasured}."));
        }
        let skipped = [known.skipped, results.skipped].concat();
        if !skipped.is_empty() {
            data.notes.push(format!("Left out, as columns of text: {}.", some_of(skipped)));
        }
        let spare_names = [known.spare_names, results.spare_names].concat();
        if !spare_names.is_empty() {
            data.notes.push(format!("Left out, as further names: {}.", some_of(spare_names)));
        }
        if results.has_repeats {
            data.notes.push("Repeated results of a technique on an instance are averaged.".into());
        }
        if results.gaps_in_means > 0 {
            data.notes.push(format!(
                "Runs without a result, which are left out of those means: {}. If they failed, \
                 write the worst result instead.",
                results.gaps_in_means
            ));
        }
        Ok(data)
    }

    /// A feature with the name and the values of a technique.
    fn column_in_both(&self) -> Option<&String> {
        let (features, results) = (self.features.values(), self.performance.values());
        let mut techniques = self.performance.names().iter().zip(results.columns());
        let shared = techniques.find(|(name, own)| {
            let feature = self.features.names().iter().position(|other| other == *name);
            feature.is_some_and(|at| features.column(at) == own)
        });
        shared.map(|(name, _)| name)
    }
}

/// Each technique's mean on each instance.
struct Results {
    names: Vec<String>,
    suffixes: Vec<String>,
    sources: Option<Vec<String>>,
    means: Columns,
    has_repeats: bool,
    /// The missing results of a technique on an instance on which it has others.
    gaps_in_means: usize,
    skipped: Vec<String>,
    spare_names: Vec<String>,
}

impl Results {
    fn read(path: &Path, grouping: &Grouping) -> Result<Self> {
        let sheet = Sheet::open(path, Some(grouping))?;
        let spare_names = sheet.spare_names();
        let long = sheet.column("technique")?.zip(sheet.column("value")?);
        let wanted = match long {
            Some((_, column)) => {
                vec![Wanted { column, name: "value".into(), may_be_text: false, has_truths: true }]
            }
            None => sheet.numbers("algo", &Repetitions::COUNTERS),
        };
        let rows = sheet.read(&[&wanted], long.map(|(technique, _)| technique))?;
        let cells = &rows.numbers[0];
        let techniques = if long.is_some() { &rows.labels } else { cells.names() };
        let (first_rows, instance_of) = numbered(&rows.instance_of);
        Names::from_iter(techniques).point_out_lookalikes("techniques");
        let (first_columns, technique_of) = numbered(techniques);
        if first_rows.len() * first_columns.len() > 10 * cells.values().len() {
            return Err(Error::file(path, "most techniques have no result on most instances"));
        }
        if long.is_none() && first_rows.len() < rows.names.len() {
            refuse_mixed_techniques(path, &rows)?;
        }

        rows.groups.finish(path, "instances", |factor| rows.accounted.contains(&factor.name))?;

        // Equal runs must give that very result, and the runs' order must not break a tie.
        let values = cells.values();
        let runs = values.indexed_iter().filter(|(_, value)| !value.is_nan());
        let runs = runs.sorted_unstable_by(|a, b| a.1.total_cmp(b.1));
        let mut counts = Array2::<f64>::zeros((first_rows.len(), first_columns.len()));
        let mut means = counts.clone();
        let place = |(row, column): (usize, usize)| {
            [instance_of[row], technique_of[if long.is_some() { row } else { column }]]
        };
        for (cell, value) in runs {
            let at = place(cell);
            counts[at] += 1.0;
            means[at] += (value - means[at]) / counts[at];
        }
        means.zip_mut_with(&counts, |mean, &count| {
            *mean = if count > 0.0 { *mean } else { f64::NAN }
        });
        Ok(Self {
            names: picked(&rows.names, &first_rows),
            suffixes: rows.suffixes,
            sources: rows.sources.as_ref().map(|sources| picked(sources, &first_rows)),
            gaps_in_means: values
                .indexed_iter()
                .filter(|&(cell, value)| value.is_nan() && counts[place(cell)] > 0.0)
                .count(),
            has_repeats: counts.iter().any(|&count| count > 1.0),
            means: Columns::new(picked(techniques, &first_columns), means)?,
            skipped: rows.skipped,
            spare_names,
        })
    }
}

/// Rows of one instance are about to be averaged, which is wrong if they are of several techniques.
fn refuse_mixed_techniques(path: &Path, rows: &Rows) -> Result<()> {
    let numbers = rows.numbers[0].names();
    let mut label = rows.skipped.iter().chain(numbers).find(|name| is_among(&TECHNIQUES, name));
    if numbers.len() == 1 {
        label = label.or(rows.skipped.first());
    }
    let Some(label) = label else { return Ok(()) };
    let problem = format!(
        "an instance has several rows, and `{label}` may name their techniques; if so, the \
         columns must be called `technique` and `value`, and if not, name it in the \
         option `subject` or `pool`"
    );
    Err(Error::file(path, problem))
}
