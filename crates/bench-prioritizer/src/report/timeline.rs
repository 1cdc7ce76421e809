//! The lasting changes of a history.

use core_metrics::stats::median;
use sbst_report::{Plot, Report, Table, rounded};

use super::changes::{interval_text, short};
use super::markdown::{self, code};
use crate::History;
use crate::detection::Verdict;
use crate::timeline::{Step, Timeline, points};

/// A page draws the benchmarks with the largest changes, up to this many.
const MOST_PLOTS: usize = 60;

impl Timeline {
    /// How many changes there are, and in how many versions.
    pub fn summary(&self) -> String {
        let count = |verdict| self.changes.iter().filter(|step| step.verdict == verdict).count();
        let [slower, faster] = [Verdict::Slower, Verdict::Faster].map(count);
        format!(
            "Lasting changes: {} ({slower} slower, {faster} faster), in {} of {} versions. \
             Benchmarks: {}.",
            self.changes.len(),
            self.by_version().count(),
            self.versions,
            self.benchmarks
        )
    }

    /// A row for each change. A version is named in its first row only.
    pub fn table(&self) -> Table {
        let row = |(place, step): (usize, &Step)| {
            let Step { verdict, ratio, interval, p_value, old, new, unit, benchmark, .. } = step;
            [
                if place == 0 { short(&step.version).to_owned() } else { String::new() },
                verdict.to_string(),
                ratio.map(rounded).unwrap_or_default(),
                interval_text(*interval, *verdict),
                if *p_value < 0.001 { "<0.001".into() } else { format!("{p_value:.3}") },
                rounded(*old),
                rounded(*new),
                unit.clone(),
                benchmark.clone(),
            ]
        };
        let header =
            ["version", "verdict", "ratio", "interval", "p", "old", "new", "unit", "benchmark"];
        Table::new(header, self.by_version().flat_map(|steps| steps.iter().enumerate().map(row)))
    }

    /// A short comment with the latest changes.
    pub fn to_markdown(&self) -> String {
        let row = |step: &Step| {
            let (version, verdict) = (code(short(&step.version)), step.verdict.to_string());
            let values = markdown::values(Some(step.old), Some(step.new), &step.unit);
            [version, code(&step.benchmark), verdict, markdown::percent(step.ratio), values]
        };
        let rows = self.by_version().rev().flatten().map(row).collect();
        let table = markdown::table(["Version", "Benchmark", "Verdict", "Cost", "Value"], rows);
        format!("**{}**{table}", self.summary())
    }

    /// One HTML page with the table, and a plot of each benchmark that changed in `history`.
    pub fn report(&self, history: &History) -> Report {
        let mut page = Report::new("When the benchmarks changed");
        page.text(self.summary());
        if self.changes.is_empty() {
            return page;
        }
        page.heading("By benchmark, from the largest change on");
        let mut steps: Vec<_> = self.changes.iter().collect();
        let size = |step: &Step| step.ratio.map_or(f64::INFINITY, |ratio| ratio.ln().abs());
        steps.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let names: sbst_io::Names = steps.iter().map(|step| &step.benchmark).collect();
        for name in names.iter().take(MOST_PLOTS) {
            page.plot(self.plot(history, name));
        }
        if names.len() > MOST_PLOTS {
            page.text(format!("{} more are only in the table.", names.len() - MOST_PLOTS));
        }
        page.heading("By version").table(self.table());
        page
    }

    /// A benchmark's values, its levels, and the interval of each step.
    pub fn plot(&self, history: &History, benchmark: &str) -> Plot {
        let number = history.benchmarks.find(benchmark);
        let rows = history.rows_of(history.versions.len(), number.into_iter());
        let (unit, points) = number.and_then(|at| points(history, &rows[at])).unwrap_or_default();
        let x = |place: usize| place as f64 + 1.0;
        let steps = self.changes.iter().filter(|step| step.benchmark == benchmark);
        let steps: Vec<_> =
            steps.map(|step| (history.place_of(Some(&step.version)), step)).collect();

        let level_of = |place: usize| steps.partition_point(|&(first, _)| first <= place);
        let mut levels = Vec::new();
        for level in points.chunk_by(|a, b| level_of(a.0) == level_of(b.0)) {
            let values: Vec<_> = level.iter().map(|&(_, value)| value).collect();
            let height = median(&values).unwrap_or(f64::NAN);
            let ends = [x(level[0].0) - 0.5, x(level[level.len() - 1].0) + 0.5];
            levels.extend(ends.map(|end| (end, height)));
        }
        let mut bars = Vec::new();
        for &(first, step) in &steps {
            let (Some(ratio), Some((low, high))) = (step.ratio, step.interval) else { continue };
            // In logarithms the interval is as wide on both sides, whichever way is better.
            let ends = [low, high, f64::NAN].map(|end| step.new * end / ratio);
            bars.extend(ends.map(|end| (x(first) - 0.5, end)));
        }
        let said = |&(first, step): &(usize, &Step)| {
            format!("{} at {} ({})", markdown::percent(step.ratio), x(first), short(&step.version))
        };
        let label = if unit.is_empty() { "value" } else { &unit };
        Plot::new(benchmark, "version, counted from the oldest", label)
            .points("measured", points.iter().map(|&(place, value)| (x(place), value)))
            .line("level", levels)
            .line("interval of the new level", bars)
            .note(format!("Cost: {}", steps.iter().map(said).collect::<Vec<_>>().join("; ")))
    }

    fn by_version(&self) -> impl DoubleEndedIterator<Item = &[Step]> {
        self.changes.chunk_by(|a, b| a.version == b.version)
    }
}
