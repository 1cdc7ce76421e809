//! What is done about gaps and useless columns, before anything is fitted.

use itertools::Itertools;
use ndarray::ArrayView1;
use sbst_traits::some_of;

use crate::data::Dataset;
use crate::error::{Error, Result};
use crate::matrix::share;

/// Each fold must leave a triangle and more to learn from.
const LEAST_INSTANCES: usize = 6;

impl Dataset {
    /// The instances with every result, and the features that vary and lack less than the share
    /// `most_missing`. Each change adds a note.
    pub(crate) fn cleaned(&self, most_missing: f64) -> Result<Self> {
        if self.features.names().is_empty() || self.performance.names().is_empty() {
            return Err(Error::data("an analysis needs at least one feature and one technique"));
        }
        let is_blank = |row: ArrayView1<'_, f64>| row.iter().all(|value| value.is_nan());
        let mut data = self.without("they lack every feature or every result", |row| {
            is_blank(self.features.values().row(row))
                || is_blank(self.performance.values().row(row))
        });
        data = data.with_every_result(most_missing)?;
        if data.instances.len() < LEAST_INSTANCES {
            let (count, notes) = (data.instances.len(), data.notes.join(" "));
            let problem =
                format!("an analysis needs {LEAST_INSTANCES} instances, not {count}. {notes}");
            return Err(Error::data(problem.trim_end()));
        }
        data.drop_features("Left out, with too many values missing", |column| {
            lacks_too_much(column, most_missing)
        });
        data.drop_features("Left out, as the same for every instance", |column| {
            column.iter().filter(|value| !value.is_nan()).all_equal()
        });
        if data.features.names().is_empty() {
            return Err(Error::data(format!("no feature is left. {}", data.notes.join(" "))));
        }
        let gaps = data.features_where(|column| column.iter().any(|value| value.is_nan()));
        data.note_features("Gaps are filled with the median", &gaps);
        Ok(data)
    }

    /// Techniques are compared on equal terms only where all have a result.
    fn with_every_result(&self, most_missing: f64) -> Result<Self> {
        let results = self.performance.values();
        let mut with_gaps = Vec::new();
        for (name, column) in self.performance.names().iter().zip(results.columns()) {
            let missing = column.iter().filter(|value| value.is_nan()).count();
            if lacks_too_much(column, most_missing) {
                let problem = format!(
                    "{missing} of {} results are missing; leave the technique out, or fill in the \
                     worst result where it failed",
                    column.len()
                );
                return Err(Error::column(name, problem));
            }
            with_gaps.extend((missing > 0).then_some(name));
        }
        let reason = format!(
            "they have no result for {}; fill in the worst result if the technique failed there",
            some_of(with_gaps)
        );
        Ok(self.without(&reason, |row| results.row(row).iter().any(|value| value.is_nan())))
    }

    fn without(&self, reason: &str, is_unusable: impl Fn(usize) -> bool) -> Self {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            (0..self.instances.len()).partition(|&row| is_unusable(row));
        let mut data = self.rows(&kept);
        if let Some(&first) = dropped.first() {
            let (count, first) = (dropped.len(), &self.instances[first]);
            data.notes
                .push(format!("Instances left out: {count}, such as `{first}`, as {reason}."));
        }
        data
    }

    fn drop_features(&mut self, note: &str, is_useless: impl Fn(ArrayView1<'_, f64>) -> bool) {
        self.note_features(note, &self.features_where(&is_useless));
        self.features = self.features.columns(&self.features_where(|column| !is_useless(column)));
    }

    fn features_where(&self, holds: impl Fn(ArrayView1<'_, f64>) -> bool) -> Vec<usize> {
        self.features.values().columns().into_iter().positions(holds).collect()
    }

    fn note_features(&mut self, note: &str, features: &[usize]) {
        if !features.is_empty() {
            let names = some_of(features.iter().map(|&at| &self.features.names()[at]));
            self.notes.push(format!("{note}: {names}."));
        }
    }
}

fn lacks_too_much(column: ArrayView1<'_, f64>, most_missing: f64) -> bool {
    let missing = share(column.iter().map(|value| value.is_nan()));
    missing > 0.0 && missing >= most_missing
}
