use std::fmt::Display;

use core_metrics::Points;
use sbst_traits::figure;

use super::{Mark, Plot};
use crate::table::cells;

/// More lines than this between parallel axes are only a blur.
const MOST_BUNDLED: usize = 400;

impl Plot {
    /// For each named order, the share from 0 to 1 that it has found after each of its items, as
    /// `core_metrics::ranking::detection_curve` gives it. A random order is drawn beside them.
    pub fn detection_curves(
        title: impl Display,
        curves: impl IntoIterator<Item = (impl Display, impl AsRef<[f64]>)>,
    ) -> Self {
        let mut plot = Self::new(title, "share of the suite run (%)", "share detected (%)");
        for (name, curve) in curves {
            let count = curve.as_ref().len() as f64;
            let shares = [&0.0].into_iter().chain(curve.as_ref());
            let percent = |(run, share): (usize, &f64)| (100.0 * run as f64 / count, 100.0 * share);
            plot = plot.steps(name, shares.enumerate().map(percent));
        }
        plot.baseline("random order, expected", [(0.0, 0.0), (100.0, 100.0)])
    }

    /// A box for each named group, from top to bottom. It spans the quartiles, its whiskers reach
    /// the last values within 1.5 box lengths, and values beyond those are drawn singly.
    pub fn boxes(
        title: impl Display,
        value_label: impl Display,
        groups: impl IntoIterator<Item = (impl Display, impl AsRef<[f64]>)>,
    ) -> Self {
        let groups =
            groups.into_iter().map(|(name, all)| (name.to_string(), all.as_ref().to_vec()));
        Self { groups: groups.collect(), ..Self::new(title, value_label, "") }
    }

    /// Named series with a value for each of `versions`, NaN where there is none.
    /// To [`highlight`](Self::highlight) a value, give its version's index as `x`.
    pub fn history(
        title: impl Display,
        value_label: impl Display,
        versions: impl IntoIterator<Item = impl Display>,
        series: impl IntoIterator<Item = (impl Display, impl AsRef<[f64]>)>,
    ) -> Self {
        let mut plot = Self::new(title, "version", value_label);
        plot.x.names = cells(versions);
        series.into_iter().fold(plot, |plot, (name, all)| plot.line(name, numbered(all.as_ref())))
    }

    /// Named runs, each as the pairs of evaluations spent and best value so far.
    pub fn convergence(
        title: impl Display,
        value_label: impl Display,
        runs: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item = (f64, f64)>)>,
    ) -> Self {
        let plot = Self::new(title, "evaluations", value_label);
        runs.into_iter().fold(plot, |plot, (name, progress)| plot.steps(name, progress))
    }

    /// Named fronts, each as rows with a value for each of `objectives`.
    ///
    /// Two objectives give a scatter plot. With any other number each row is a line across
    /// parallel axes, which are scaled to the range of all fronts together.
    pub fn fronts(
        title: impl Display,
        objectives: impl IntoIterator<Item = impl Display>,
        fronts: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item = impl AsRef<[f64]>>)>,
    ) -> Self {
        let objectives = cells(objectives);
        let (mut sizes, mut values, mut unusable) = (Vec::new(), Vec::new(), 0);
        for (name, rows) in fronts {
            let mut size = 0;
            for row in rows {
                let row = row.as_ref();
                if row.len() == objectives.len() && row.iter().all(|value| value.is_finite()) {
                    values.extend_from_slice(row);
                    size += 1;
                } else {
                    unusable += 1;
                }
            }
            sizes.push((name.to_string(), size));
        }
        let all = Points::new(objectives.len(), values).unwrap_or_default();
        let plot = if let [x, y] = &objectives[..] {
            let mut pairs = all.rows().map(|row| (row[0], row[1]));
            let add = |plot: Self, (name, size)| plot.points(name, pairs.by_ref().take(size));
            sizes.into_iter().fold(Self::new(title, x, y), add)
        } else {
            Self::parallel_axes(title, objectives, &all, sizes)
        };
        match unusable {
            0 => plot,
            _ => {
                plot.note(format!("Left out for lack of a finite value: {unusable} of the points."))
            }
        }
    }

    fn parallel_axes(
        title: impl Display,
        objectives: Vec<String>,
        all: &Points,
        sizes: Vec<(String, usize)>,
    ) -> Self {
        let mut plot = Self::new(title, "objective", "place in the objective's range");
        let scaled = all.normalized();
        let mut rows = scaled.rows();
        let step = all.len().div_ceil(MOST_BUNDLED).max(1);
        for (name, size) in sizes {
            let front: Vec<&[f64]> = rows.by_ref().take(size).collect();
            let lines = front.into_iter().step_by(step);
            let gap = [(f64::NAN, f64::NAN)];
            // A single point, such as the chosen one, must stand out from the bundles.
            let mark = if size == 1 { Mark::Line } else { Mark::Bundle };
            plot = plot.add(name, mark, lines.flat_map(|row| numbered(row).chain(gap)));
        }
        let range = |(name, (low, high)): (&String, (f64, f64))| {
            format!("{name}: {} to {}", figure(low), figure(high))
        };
        let ranges: Vec<String> = objectives.iter().zip(all.bounds()).map(range).collect();
        plot.notes.extend((!ranges.is_empty()).then(|| ranges.join("; ")));
        plot.notes.extend((step > 1).then(|| format!("One point in {step} is drawn.")));
        plot.x.names = objectives;
        plot
    }
}

fn numbered(values: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    values.iter().enumerate().map(|(index, &value)| (index as f64, value))
}
