//! What `sbst anneal` found, with energies in the user's own sign.

use std::path::Path;

use qubo_anneal::{Improvement, Label, Model, SampleSet, StopReason, Vartype};
use sbst_report::{Plot, Report, rounded};
use serde::Serialize;

const ONES_SHOWN: usize = 30;
const ENERGIES_SHOWN: usize = 1_000;

#[derive(Serialize)]
pub struct Document<'a> {
    variables: usize,
    couplers: usize,
    vartype: Vartype,
    maximized: bool,
    reads: u64,
    stop: StopReason,
    optimal: bool,
    /// The mean energy of random values.
    random_energy: f64,
    target: Option<f64>,
    improvements: Vec<Improvement>,
    best: Best<'a>,
    /// Absent where they are the indices.
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Vec<Label>>,
    /// Each sample's energy, best first, after the number of reads that gave it or a better one.
    #[serde(skip)]
    spread: Vec<(f64, f64)>,
}

#[derive(Serialize)]
struct Best<'a> {
    energy: f64,
    /// The reads that ended at this energy.
    hits: u64,
    sample: &'a [i8],
}

impl<'a> Document<'a> {
    /// `sign` is -1 if `model` is the negation of the user's.
    pub fn new(model: &Model, found: &'a SampleSet, sign: f64, target: Option<f64>) -> Self {
        // Adding zero turns -0 into 0.
        let shown = |energy: f64| sign * energy + 0.0;
        let (best, mut reads) = (found.best(), 0);
        let improvements = found.improvements.iter();
        let spread = found.samples().iter().take(ENERGIES_SHOWN).map(|sample| {
            reads += sample.occurrences;
            (reads as f64, shown(sample.energy))
        });
        let is_indexed = model.labels().zip(0usize..).all(|(label, index)| label == index.into());
        Self {
            variables: model.variables(),
            couplers: model.couplers().len(),
            vartype: model.vartype(),
            maximized: sign < 0.0,
            reads: found.reads,
            stop: found.stop,
            optimal: found.optimal,
            random_energy: shown(model.mean_energy()),
            target,
            improvements: improvements
                .map(|&step| Improvement { energy: shown(step.energy), ..step })
                .collect(),
            best: Best { energy: shown(best.energy), hits: found.best_hits, sample: &best.values },
            labels: (!is_indexed).then(|| model.labels().collect()),
            spread: spread.collect(),
        }
    }

    fn summary(&self) -> String {
        let Self { variables, couplers, reads, random_energy, .. } = self;
        let Best { energy, hits, .. } = self.best;
        let extreme = if self.maximized { "highest" } else { "lowest" };
        let how = match self.stop {
            _ if self.optimal => "This is proven optimal.".to_owned(),
            StopReason::Evaluations => format!("{hits} of {reads} reads found it."),
            StopReason::Converged => format!("{hits} of {reads} reads agreed on it."),
            stop => format!("{hits} of {reads} reads found it, and then {stop}."),
        };
        let is_missed = |&target: &f64| {
            self.stop != StopReason::Target
                && if self.maximized { energy < target } else { energy > target }
        };
        let missed = self
            .target
            .filter(is_missed)
            .map(|target| format!("\nThe target of {target:?} was not reached."));
        format!(
            "The {extreme} energy found is {energy:?}. {how}{}\n\
             The model has {variables} variables and {couplers} couplers; random values average {}.",
            missed.unwrap_or_default(),
            rounded(*random_energy)
        )
    }

    pub fn describe(&self) -> String {
        let ones: Vec<_> =
            (0..self.variables).filter(|&index| self.best.sample[index] == 1).collect();
        let name = |&index: &usize| {
            self.labels.as_ref().map_or(index.to_string(), |all| all[index].to_string())
        };
        let names: Vec<_> = ones.iter().take(ONES_SHOWN).map(name).collect();
        let rest = match ones.len() {
            0 => "none".to_owned(),
            count if count > ONES_SHOWN => {
                format!(" and {} more; --json gives all values", count - ONES_SHOWN)
            }
            _ => String::new(),
        };
        format!("{}\n\nSet to 1: {}{rest}", self.summary(), names.join(", "))
    }

    pub fn page(&self, file: &Path) -> String {
        let steps = self.improvements.iter().map(|step| (step.read as f64, step.energy));
        let steps: Vec<_> = steps.chain([(self.reads as f64, self.best.energy)]).collect();
        let mut progress =
            Plot::new("The best energy so far", "read", "energy").steps("best", steps);
        if let Some(target) = self.target {
            progress = progress.baseline("target", [(1.0, target), (self.reads as f64, target)]);
        }
        let spread =
            Plot::new("The energies that reads ended at", "reads as good or better", "energy");
        let mut report = Report::new(file.file_name().unwrap_or_default().display());
        report.text(self.describe());
        // One read, as of an exact solve, would be one dot.
        if self.reads > 1 {
            report.plot(progress).plot(spread.points("", self.spread.iter().copied()));
        }
        report.to_html()
    }
}
