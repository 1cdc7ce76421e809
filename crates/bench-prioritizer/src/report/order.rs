//! Orders, and the scores of a walk forward.

use std::collections::HashMap;

use sbst_report::{Plot, Report, Table};

use crate::{Aptec, ChangeKind, History, NextVersion, Order, StopReason, Unit, WalkScores};

/// More lines than this in one plot are hard to tell apart.
const PLOTTED_BENCHMARKS: usize = 5;

impl Order {
    /// One HTML page about this order, which was made from `history` and `next`.
    pub fn report(&self, history: &History, next: &NextVersion) -> Report {
        let mut page = Report::new("Benchmark order");
        page.facts([
            ("Strategy", self.strategy.to_string()),
            ("Benchmarks", self.order.len().to_string()),
            ("Versions", history.versions().len().to_string()),
        ]);
        page.plot(self.plot(history));
        if next.coverage.is_some() && self.front.len() > 1 {
            let row = |aptec: &Aptec| [aptec.coverage, aptec.overlap, aptec.change_history];
            let front: Vec<_> = self.front.iter().map(row).collect();
            page.plot(Plot::fronts(
                "Trade-offs among the objectives (APTEC; less overlap is better)",
                ["coverage", "overlap", "change history"],
                [("front", front), ("this order", vec![row(&self.aptec)])],
            ));
        }
        page.heading("Order").table(self.table());
        page
    }

    /// Which benchmark to run first, and why.
    pub fn summary(&self) -> String {
        match self.order.first() {
            Some(first) => format!("Run {} first: {}.", first.benchmark, first.reason),
            None => "There is nothing to run.".to_owned(),
        }
    }

    /// Each benchmark's place, name and reason.
    pub fn table(&self) -> Table {
        let rows = self.order.iter().zip(1usize..).map(|(ranked, place)| {
            [place.to_string(), ranked.benchmark.clone(), ranked.reason.clone()]
        });
        Table::new(["#", "benchmark", "why"], rows)
    }

    /// How the first benchmarks have changed over `history`.
    pub fn plot(&self, history: &History) -> Plot {
        let first = self.names().take(PLOTTED_BENCHMARKS).map(|name| (name, costs(history, name)));
        let label = "relative to the latest (higher is worse)";
        Plot::history("The first benchmarks", label, history.versions(), first).log_y()
    }
}

impl WalkScores {
    /// One HTML page with the table and both plots.
    pub fn report(&self) -> Report {
        let boxes = self.all().map(|scores| (&scores.strategy, scores.apfd_p.concat()));
        let mut page = Report::new("Benchmark orders, walking forward");
        page.text(self.summary()).table(self.table());
        page.plot(Plot::boxes("Scores over the versions", "APFD-P", boxes)).plot(self.plot());
        page
    }

    /// What was scored.
    pub fn summary(&self) -> String {
        let kind = if self.changes == ChangeKind::Raw { "raw" } else { "significant" };
        let stop = match self.stop {
            StopReason::Converged => String::new(),
            stop => format!(" Stopped early: {stop}."),
        };
        let versions = self.versions.len();
        format!("APFD-P on {kind} changes; higher is better. Versions scored: {versions}.{stop}")
    }

    /// The median and the mean of each strategy.
    pub fn table(&self) -> Table {
        let rows = self.all().map(|of| {
            [of.strategy.clone(), format!("{:.3}", of.median), format!("{:.3}", of.mean)]
        });
        Table::new(["strategy", "median", "mean"], rows)
    }

    /// How much of the change each strategy has found after each share of the suite.
    pub fn plot(&self) -> Plot {
        // The plot adds the origin and the random order itself.
        let curves = self.strategies.iter().chain([&self.oracle]);
        let curves = curves.map(|scores| (&scores.strategy, &scores.detection[1..]));
        Plot::detection_curves("Change found, on average", curves)
    }
}

/// What a benchmark cost in each version, as a multiple of its latest cost; NaN where unknown.
fn costs(history: &History, benchmark: &str) -> Vec<f64> {
    let series = history.series(benchmark);
    let values: Vec<_> =
        series.filter_map(|(version, m)| Some((version, (m.value?, Unit::new(&m.unit))))).collect();
    let Some((_, (latest, unit))) = values.last().cloned() else { return Vec::new() };
    let by_version: HashMap<_, _> = values.into_iter().collect();
    let relative = |version| {
        let (value, own_unit) = by_version.get(version)?;
        let ratio = own_unit.convert(*value, &unit)? / latest;
        Some(if unit.higher_is_better() { ratio.recip() } else { ratio })
    };
    history.versions().map(|version| relative(version).unwrap_or(f64::NAN)).collect()
}
