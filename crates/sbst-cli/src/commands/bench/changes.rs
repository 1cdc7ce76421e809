//! What `diff` and `run` share: the options of change detection, and how changes are shown.

use anyhow::{Context, Result};
use bench_prioritizer::detection::{Change, Detector, Verdict};
use sbst_report::{Plot, Report, Table};

use crate::output::{rounded, table};

const HEADER: [&str; 7] = ["verdict", "ratio", "interval", "old", "new", "unit", "benchmark"];
const VERDICTS: [Verdict; 4] = [Verdict::Slower, Verdict::Faster, Verdict::Unknown, Verdict::Same];

#[derive(clap::Args)]
#[command(next_help_heading = "Detection")]
pub struct DetectionOptions {
    /// The confidence of each interval [default: 99%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    confidence: Option<f64>,
    /// Call a smaller change the same, however significant [default: 1%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_change: Option<f64>,
    /// How far two processes may differ by chance, where a run has only one [default: 25%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    process_noise: Option<f64>,
    /// Hold the confidence for all benchmarks together, and not for each
    #[arg(long)]
    whole_suite: bool,
}

impl DetectionOptions {
    pub fn applied_to(&self, detector: Detector) -> Detector {
        Detector {
            confidence: self.confidence.unwrap_or(detector.confidence),
            min_change: self.min_change.unwrap_or(detector.min_change),
            process_noise: self.process_noise.unwrap_or(detector.process_noise),
            whole_suite: self.whole_suite,
            ..detector
        }
    }
}

/// `5%` or `0.05`. A bare 5 would hide every change below 500%.
fn share(text: &str) -> Result<f64> {
    match text.strip_suffix('%') {
        Some(percent) => Ok(percent.trim().parse::<f64>()? / 100.0),
        None => Some(text.parse()?)
            .filter(|&share| share < 1.0)
            .context("did you mean percent? Add a %"),
    }
}

/// Changes as people read them: slowdowns first, and the largest first.
pub struct Changes<'a>(Vec<&'a Change>);

impl<'a> Changes<'a> {
    pub fn new(changes: impl IntoIterator<Item = &'a Change>) -> Self {
        let mut changes: Vec<_> = changes.into_iter().collect();
        let size = |change: &Change| change.ratio.map_or(0.0, |ratio| ratio.ln().abs());
        changes.sort_by(|a, b| a.verdict.cmp(&b.verdict).then(size(b).total_cmp(&size(a))));
        Self(changes)
    }

    /// A table of all that are not the same, or of `all`, then the counts and why any are unknown.
    pub fn to_text(&self, all: bool) -> String {
        let shown = self.0.iter().filter(|change| all || change.verdict != Verdict::Same);
        let rows: Vec<_> = shown.map(|change| row(change)).collect();
        let mut text = if rows.is_empty() { String::new() } else { table(HEADER, rows) + "\n\n" };
        text += &VERDICTS.map(|v| format!("{} {v}", self.with(v).count())).join(", ");
        let mut reasons: Vec<_> =
            self.with(Verdict::Unknown).map(|change| &change.reason).collect();
        reasons.sort();
        for same in reasons.chunk_by(|a, b| a == b) {
            text += &format!("\n{} unknown: {}", same.len(), crate::output::printable(same[0]));
        }
        text
    }

    pub fn add_to(&self, report: &mut Report) {
        let mut plot =
            Plot::new("New cost over old", "benchmark, as in the table", "ratio").log_y();
        plot = plot.baseline("no change", [(1.0, 1.0), (self.0.len() as f64, 1.0)]);
        // Even without points, so that a verdict has one colour in every report.
        for verdict in VERDICTS {
            let own = (1..).zip(&self.0).filter(|(_, change)| change.verdict == verdict);
            plot = plot.points(verdict, own.filter_map(|(i, c)| Some((f64::from(i), c.ratio?))));
        }
        report.facts(VERDICTS.map(|verdict| (verdict, self.with(verdict).count()))).plot(plot);
        report.table(Table::new(HEADER, self.0.iter().map(|change| row(change))));
        let unknown: Vec<_> =
            self.with(Verdict::Unknown).map(|c| [&c.benchmark, &c.reason]).collect();
        if !unknown.is_empty() {
            report.heading("Unknown").table(Table::new(["benchmark", "why"], unknown));
        }
    }

    fn with(&self, verdict: Verdict) -> impl Iterator<Item = &&Change> {
        self.0.iter().filter(move |change| change.verdict == verdict)
    }
}

fn row(change: &Change) -> [String; 7] {
    let number = |number: Option<f64>| number.map(rounded).unwrap_or_default();
    let interval = change.interval.map(|(low, high)| [low, high].map(rounded).join(" to "));
    [
        change.verdict.to_string(),
        number(change.ratio),
        interval.unwrap_or_default(),
        number(change.old),
        number(change.new),
        change.unit.clone(),
        change.benchmark.clone(),
    ]
}
